import gzip
import importlib.util
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from bundle.downloads import node_packages
from bundle.runtime import run_in_pyodide
from paragraph_py.hosting.assets import asset

ROOT = Path(__file__).parents[2]
ENGINE_TESTS = """
    tests/test_geometry.py tests/features tests/pack tests/recognition
    tests/alignment tests/verification tests/retrieval
    tests/tracking tests/ink/test_smoothing.py
"""
RUNTIME_FILES = "stdlib.zip stdlib-whole.zip numpy.zip numpy-rest.zip engine.zip delaunator.js"
PYTEST_PACKAGES = ["_pytest", "iniconfig", "packaging", "pluggy", "pygments", "pytest"]


@pytest.fixture
def run_pytest(tmp_path):
    runtime, tools = tmp_path / "runtime", tmp_path / "tools"
    runtime.mkdir()
    for file in RUNTIME_FILES.split():
        compressed = asset(f"runtime/{Path(file).stem}.gz").read_bytes()
        (runtime / file).write_bytes(gzip.decompress(compressed))
    for name in PYTEST_PACKAGES:
        shutil.copytree(Path(importlib.util.find_spec(name).origin).parent, tools / name)
    shutil.copy(importlib.util.find_spec("py").origin, tools)

    def run(project, paths):
        (runtime / "paths.txt").write_text(paths)
        script, stdlib = Path(__file__).with_name("run_pytest.py"), runtime / "stdlib-whole.zip"
        folders = {"runtime": runtime, "tools": tools, "project": project}
        run_in_pyodide(node_packages(), stdlib, script, **folders)

    return run


def test_the_engines_tests_pass_on_the_pruned_runtime(run_pytest, capfd):
    run_pytest(ROOT, ENGINE_TESTS)
    assert re.search(r"\d+ passed", capfd.readouterr().out)


def test_an_import_of_a_pruned_module_fails_the_run(run_pytest, tmp_path, capfd):
    (tmp_path / "test_mistake.py").write_text(
        "import paragraph_py.geometry as engine\n"
        "def test_hidden_import():\n"
        "    import wave\n"
        "    exec('import numpy; numpy.fft', vars(engine))\n"
    )
    with pytest.raises(subprocess.CalledProcessError):
        run_pytest(tmp_path, "test_mistake.py")
    assert "pruned modules: ['numpy.fft']" in capfd.readouterr().err
