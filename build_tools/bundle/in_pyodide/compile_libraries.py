"""Compile the standard library and wheels in /wheels to a zip in /out."""

import json
import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from .bytecode import OPTIMIZE, Module, compile_all

# Of no use at run time: test suites, type stubs, and what it takes to compile extensions.
UNUSED = re.compile(r"/$|/tests/|_tests\.|/include/|/src/(?!packaging/)|\.(a|pxd|pyi|pyx)$")
# pypdfium2 stays a wheel, which micropip installs in the documents' worker.
COMPILED = ("micropip", "numpy")


def runtime_files(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if not UNUSED.search(name):
                yield name, archive.read(name)


def main() -> None:
    sources = {name: next(Path("/wheels").glob(f"{name}-*.whl")) for name in COMPILED}
    sources["stdlib"] = next(Path(os.__file__).parents[1].glob("python*.zip"))
    modules: dict[str, Module] = {}
    for name, path in sources.items():
        modules |= compile_all(runtime_files(path), Path(f"/out/{name}.zip"), OPTIMIZE)
    Path("/out/modules.json").write_text(json.dumps(modules), "utf-8")
