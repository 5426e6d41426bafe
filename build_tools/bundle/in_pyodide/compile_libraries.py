"""Compile the standard library and each wheel in /wheels to a zip in /out."""

import json
import os
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from .bytecode import Module, compile_all

# Of no use at run time: test suites, type stubs, and what it takes to compile extensions.
UNUSED = re.compile(r"/$|/tests/|_tests\.|/include/|/src/(?!packaging/)|\.(a|pxd|pyi|pyx)$")
# Without docstrings and asserts, as `python -OO` runs.
OPTIMIZE = 2


def entries(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            if not UNUSED.search(name):
                yield name, archive.read(name)


def main() -> None:
    sources = {path.name.partition("-")[0]: path for path in Path("/wheels").glob("*.whl")}
    sources["stdlib"] = next(Path(os.__file__).parents[1].glob("python*.zip"))
    modules: dict[str, Module] = {}
    for name, path in sources.items():
        modules |= compile_all(entries(path), Path(f"/out/{name}.zip"), OPTIMIZE)
    Path("/out/modules.json").write_text(json.dumps(modules), "utf-8")
