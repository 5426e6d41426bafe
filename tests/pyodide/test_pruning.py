import gzip
import io
import zipfile

import pytest

from bundle.in_pyodide.bytecode import compile_all
from bundle.in_pyodide.compile_engine import reachable_modules
from paragraph_py.hosting.assets import asset

LIBRARY = {
    "numpy/__init__.py": "def __getattr__(name):\n import numpy.fft, numpy.ma",
    "numpy/fft/__init__.py": "from . import _native",
    "numpy/fft/_native.cpython-314-wasm32-emscripten.so": "",
    "numpy/ma/__init__.py": "",
    "pydoc.py": "",
    "wave.py": "",
}


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("import numpy, math", "numpy"),
        ("class A:\n def f(self):\n  import wave", "wave"),
        ("def f():\n return np.fft.rfft", "numpy numpy.fft numpy.fft._native"),
        ("from numpy.ma import masked", "numpy numpy.ma"),
        ("import pydoc", "pydoc"),
        ("def help():\n import pydoc", ""),
        ("if TYPE_CHECKING:\n import numpy\nelse:\n import wave", "wave"),
        ("if __name__ == '__main__':\n import wave", ""),
        ("if sys.platform == 'win32':\n import numpy\nelse:\n import wave", "wave"),
    ],
)
def test_a_module_is_kept_only_if_a_browser_could_import_it(tmp_path, source, kept):
    files = [(name, text.encode()) for name, text in {**LIBRARY, "root.py": source}.items()]
    modules = compile_all(files, tmp_path / "out.zip", optimize=0)
    assert reachable_modules({"root"}, modules) == {"root", *kept.split()}


def test_the_engine_leaves_out_what_a_scan_never_runs():
    def packages(part):
        content = gzip.decompress(asset(f"runtime/{part}.gz").read_bytes())
        return {name.split("/")[1] for name in zipfile.ZipFile(io.BytesIO(content)).namelist()}

    desktop = {"cli", "hosting", "service"}
    assert {"browser", "recognition", "tracking"} <= packages("engine")
    assert packages("engine").isdisjoint({"indexing", "studio", *desktop})
    assert {"indexing", "marks", "sources", "studio"} <= packages("studio")
    assert packages("studio").isdisjoint(desktop)
