"""Compile our code in /source, and work out which modules the engine can reach.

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

from .bytecode import OPTIMIZE, Module, compile_all

# C code imports these on demand, with no import statement to follow.
IMPORTED_FROM_C = [
    *("_pylong", "_strptime", "_sysconfigdata_*", "copyreg", "numpy._core.*", "numpy.exceptions"),
    *("encodings.ascii", "encodings.cp437", "encodings.latin_1", "encodings.utf_*"),
    "encodings.*unicode_escape",
]
# A library's function imports these only for a console, a test run, a process or the network, or
# as a slow fallback for C code. They are kept all the same if the engine itself imports them.
NOT_FOLLOWED = {
    *("_pyrepl", "argparse", "getopt", "optparse", "pdb", "pydoc", "rlcompleter", "webbrowser"),
    *("doctest", "numpy.lib.recfunctions", "numpy.testing", "py_compile", "unittest"),
    *("concurrent.futures.interpreter", "concurrent.futures.process", "multiprocessing"),
    *("email", "http", "plistlib", "tarfile", "urllib.request"),
    *("_pydatetime", "_pyio", "statistics"),
}
# The engine is these, and what they import.
ENGINE = ("paragraph_py.browser.*", "paragraph_py.api", "paragraph_py.reference.retrieval")
# These make packs and export marks. An import inside a function does not add them to the engine.
STUDIO_ONLY = {
    *("paragraph_py.indexing", "paragraph_py.sources", "paragraph_py.reference.storage"),
    *("paragraph_py.marks", "paragraph_py.site", "paragraph_py.studio"),
    *("paragraph_py.content.hotspot_json", "paragraph_py.content.hotspot_file"),
    "paragraph_py.content.overrides",
}


def with_parents(name: str) -> list[str]:
    """Return ["a", "a.b"] for "a.b"."""
    parts = name.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]


def reachable_modules(
    roots: set[str], modules: dict[str, Module], not_followed: set[str] = NOT_FOLLOWED
) -> set[str]:
    """Return the modules that `roots` may import, directly or not.

    An import inside a function is ignored if it names one of the packages in `not_followed`.
    """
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
            pending += [each for each in lazy if not_followed.isdisjoint(with_parents(each))]
    return kept


def main() -> None:
    source, our_zip = Path("/source"), Path("/out/ours.zip")
    paths = sorted(path for path in source.rglob("*") if path.is_file())
    files = [(path.relative_to(source).as_posix(), path.read_bytes()) for path in paths]
    ours = compile_all(files, our_zip, OPTIMIZE)
    entries = {name for pattern in ENGINE for name in fnmatch.filter(ours, pattern)}
    engine = [ours[name] for name in sorted(reachable_modules(entries, ours, STUDIO_ONLY))]
    data = [name for name, _ in files if name.endswith(".json")]  # the engine's fitted numbers
    engine_files = [each["file"] for each in engine] + data
    Path("/out/engine.json").write_text(json.dumps(engine_files), "utf-8")

    for path in (Path("/libraries/numpy.zip"), our_zip):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(site.getsitepackages()[0])
    importlib.invalidate_caches()
    importlib.import_module("paragraph_py.browser.engine")

    libraries: dict[str, Module] = json.loads(Path("/libraries/modules.json").read_bytes())
    roots = set(sys.modules)
    roots.update(name for module in engine for name in module["eager"] + module["lazy"])
    roots.update(name for pattern in IMPORTED_FROM_C for name in fnmatch.filter(libraries, pattern))
    needed = sorted(libraries[name]["file"] for name in reachable_modules(roots, libraries))
    Path("/out/needed.json").write_text(json.dumps(needed), "utf-8")
