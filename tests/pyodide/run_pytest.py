"""Run the engine's tests inside Pyodide, on the bytecode and the numpy that a site ships.

pytest and the tests need modules that are pruned from a site's runtime, so all modules are there.
The run fails if it is the engine that imports a pruned one.
"""

import builtins
import importlib
import site
import sys
import zipfile
from pathlib import Path


def modules_in(*archives):
    return {
        name.partition(".")[0].removesuffix("/__init__").replace("/", ".")
        for archive in archives
        for name in zipfile.ZipFile(f"/runtime/{archive}.zip").namelist()
        if name.endswith((".pyc", ".so"))
    }


def watch_imports(engine, kept, pruned):
    """Return a set that fills with the pruned modules which the engine imports, even indirectly."""
    missed, real_import = set(), builtins.__import__

    def engine_is_calling(frame):
        while frame and frame.f_globals.get("__name__") in kept:
            frame = frame.f_back
        return frame and frame.f_globals.get("__name__") in engine

    def watched_import(name, globals=None, locals=None, fromlist=(), level=0):
        module = real_import(name, globals, locals, fromlist, level)
        full = module.__name__ if fromlist else name
        names = pruned & {full, *(f"{full}.{each}" for each in fromlist or ())}
        if names and engine_is_calling(sys._getframe(1)):
            missed.update(names)
        return module

    builtins.__import__ = watched_import
    return missed


def use_delaunator():
    """Triangulate with Delaunator, as a site does."""
    from pyodide.code import run_js

    from paragraph_py.browser.engine import Engine
    from paragraph_py.retrieval import delaunay

    source = Path("/runtime/delaunator.js").read_text().replace("export default", "const Mesh =")
    delaunator = run_js(f"(() => {{ {source}; return (xy) => new Mesh(xy).triangles; }})()")
    Engine([], delaunator)
    assert delaunay.triangulate.__module__ == Engine.__module__


def main():
    for name in ("numpy", "numpy-rest", "engine"):
        zipfile.ZipFile(f"/runtime/{name}.zip").extractall(site.getsitepackages()[0])
    sys.path += ["/tools", "/project/tests"]
    importlib.invalidate_caches()
    kept = modules_in("stdlib", "numpy")
    pruned = modules_in("stdlib-whole", "numpy-rest") - kept
    missed = watch_imports(modules_in("engine"), kept, pruned)
    use_delaunator()

    import pytest

    import paragraph_py

    assert paragraph_py.__file__.endswith(".pyc")
    # Tests make their packs with modules that the engine does not have.
    for name in sorted(modules_in("engine")):
        folder = Path("/project", *name.split("."))
        if name.startswith("paragraph_py") and folder.is_dir():
            importlib.import_module(name).__path__.append(str(folder))
    options = ["-q", "-p", "no:cacheprovider", "-p", "no:faulthandler", "--capture=sys"]
    paths = [f"/project/{line}" for line in Path("/runtime/paths.txt").read_text().split()]
    assert pytest.main([*options, "-o", "pythonpath=", *paths]) == pytest.ExitCode.OK
    assert not missed, f"The engine imports pruned modules: {sorted(missed)}"
