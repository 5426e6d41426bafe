"""Bring paragraph_py/hosting/bundled/ up to date: `python -m bundle`, in build_tools/."""

import json
from pathlib import Path

from filelock import FileLock

from bundle import app, downloads, runtime
from bundle.licences import notices
from bundle.stages import BUILD_TOOLS, CACHE, ROOT, stage, tree

BUNDLED = ROOT / "paragraph_py" / "hosting" / "bundled"


def sample() -> Path:
    def make(out: Path) -> None:
        from booklet import build_booklet, build_hotspots, font_licences

        build_booklet(out / "booklet.pdf")
        build_hotspots(out)
        fonts = {family: path.read_text("utf-8") for family, path in font_licences().items()}
        (out / "notices.json").write_text(json.dumps(fonts), "utf-8")

    return stage("sample", [BUILD_TOOLS / "booklet", ROOT / "static" / "booklet"], make)


def mirror(files: dict[str, bytes], folder: Path) -> None:
    """Make `folder` hold exactly `files`, leaving alone those that are already right."""
    present = tree(folder)
    for name in present.keys() - files.keys():
        (folder / name).unlink()
    for name, content in files.items():
        if present.get(name) != content:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def main() -> None:
    node, wheels = downloads.node_packages(), downloads.wasm_wheels()
    folders = {
        "app": app.build(node),
        "runtime": runtime.build(node, wheels),
        "distributions": downloads.metadata(wheels),
        "sample": tree(sample()),
    }
    files = {f"{top}/{name}": data for top in folders for name, data in folders[top].items()}
    files["notices.json"] = json.dumps(notices(node)).encode()
    mirror(files, BUNDLED)


if __name__ == "__main__":
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        main()
