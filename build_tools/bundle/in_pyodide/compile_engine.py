"""Compile the engine in /source, and work out which library modules it can reach.

A module is kept if starting Pyodide and importing the engine loads it, or if an import statement
in a kept module names it, inside a function or not. So a lazy import needs no upkeep here.
"""

import fnmatch
import importlib
import json
import site
import sys
import zipfile
from pathlib import Path

from .bytecode import Module, compile_all

# C code imports these on demand, with no import statement to follow.
IMPORTED_FROM_C = [
    *("_pylong", "_strptime", "_sysconfigdata_*", "copyreg", "numpy._core.*", "numpy.exceptions"),
    *("encodings.ascii", "encodings.cp437", "encodings.latin_1", "encodings.utf_*"),
    "encodings.*unicode_escape",
]
# A library's function imports these only for a console, a test run, a process or the network, or
# as a slow twin of C code. They are kept all the same if the engine itself imports them.
NOT_FOLLOWED = {
    *("_pyrepl", "argparse", "getopt", "optparse", "pdb", "pydoc", "rlcompleter", "webbrowser"),
    *("doctest", "numpy.lib.recfunctions", "numpy.testing", "py_compile", "unittest"),
    *("concurrent.futures.interpreter", "concurrent.futures.process", "multiprocessing"),
    *("email", "http", "plistlib", "tarfile", "urllib.request"),
    *("_pydatetime", "_pyio", "statistics"),
}


def with_parents(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]


def reachable(roots: set[str], modules: dict[str, Module]) -> set[str]:
    kept: set[str] = set()
    pending = list(roots)
    while pending:
        for name in with_parents(pending.pop()):
            if name in kept or name not in modules:
                continue
            kept.add(name)
            pending += modules[name]["eager"]
            # numpy's own `__getattr__` names every subpackage, but imports only one that is named.
            lazy = [] if name == "numpy" else modules[name]["lazy"]
            pending += [each for each in lazy if NOT_FOLLOWED.isdisjoint(with_parents(each))]
    return kept


def main() -> None:
    source, engine_zip = Path("/source"), Path("/out/engine.zip")
    paths = sorted(path for path in source.rglob("*") if path.is_file())
    files = [(path.relative_to(source).as_posix(), path.read_bytes()) for path in paths]
    engine = compile_all(files, engine_zip, optimize=0)

    for path in (Path("/libraries/numpy.zip"), engine_zip):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(site.getsitepackages()[0])
    importlib.invalidate_caches()
    importlib.import_module("paragraph_py.browser.engine")

    libraries: dict[str, Module] = json.loads(Path("/libraries/modules.json").read_bytes())
    roots = set(sys.modules)
    roots.update(name for module in engine.values() for name in module["eager"] + module["lazy"])
    roots.update(name for pattern in IMPORTED_FROM_C for name in fnmatch.filter(libraries, pattern))
    needed = sorted(libraries[name]["file"] for name in reachable(roots, libraries))
    Path("/out/needed.json").write_text(json.dumps(needed), "utf-8")
