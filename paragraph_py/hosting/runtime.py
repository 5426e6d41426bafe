"""The parts of site.json that say how to start Python: for scanning, and for the studio."""

from collections.abc import Callable
from typing import Any

from paragraph_py.hosting.assets import asset, read_json

Json = dict[str, Any]
AddHashed = Callable[[str, bytes], Json]  # takes a URL with `{}` for the hash, and the content

PDF_VIEWER = ("pdfjs", "pdfjs-worker", "pdfjs-cmaps", "pdfjs-decoders")


def runtime_entries(add_hashed: AddHashed, template: bytes, *, for_wheels: bool) -> Json:
    """Add the files that web/runtime/start.js loads, and return "runtime" and "workshop".

    `template` is the zip of the app from which the studio makes its sites.
    """

    def add(name: str) -> Json:
        # Some hosts would mark a ".gz" file as encoded, and the browser would unzip it unasked.
        return add_hashed(f"runtime/{name}.{{}}.bin", asset(f"runtime/{name}.gz").read_bytes())

    def python_entry(stdlib: str, *packages: str) -> Json:
        return {
            **{name: add(name) for name in ("loader", "module", "wasm", "delaunator")},
            "stdlib": add(stdlib),
            "packages": [add(name) for name in ("numpy", "engine", *packages)],
            "info": read_json("runtime/info.json"),
        }

    # A wheel may import any module, so a runtime that installs wheels is not pruned.
    unpruned = ("stdlib-whole", "numpy-rest", "micropip")
    wheels = sorted(asset("runtime").glob("*.whl"))
    return {
        "runtime": python_entry(*unpruned) if for_wheels else python_entry("stdlib"),
        # The studio's. Saved copies of the first release's site.json have it under this key.
        "workshop": {
            "runtime": python_entry(*unpruned, "studio"),
            "wheels": [add_hashed(f"wheels/{{}}/{w.name}", w.read_bytes()) for w in wheels],
            "tools": {
                **{name: add(name) for name in ("tiff", "heif", "zip", "models")},
                **{name: add(name) for name in PDF_VIEWER},
                "template": add_hashed("runtime/template.{}.bin", template),
            },
        },
    }
