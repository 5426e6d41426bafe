"""A quick command imports only what it needs, since importing would take most of its time."""

import subprocess
import sys

import pytest

HEAVY = {
    *("asyncio", "av", "cryptography", "distributed", "fastapi", "filelock", "multiprocessing"),
    *("packaging", "pi_heif", "pillow_heif", "pydantic", "pypdfium2", "resvg_py", "scipy"),
    *("segno", "skimage", "tqdm", "uvicorn", "importlib.metadata", "numpy.ma", "numpy.random"),
    *("PIL.ImageDraw", "PIL.ImageFont"),
    *(f"paragraph_py.{name}" for name in ("flattening", "hosting", "indexing", "ink", "marks")),
    *(f"paragraph_py.{name}" for name in ("reference", "service", "tracking")),
}
SEARCHING = {"PIL", "paragraph_py.recognition", "paragraph_py.verification"}


@pytest.mark.parametrize(
    ("command", "also_unwanted"),
    [
        ("--help", {"numpy", *SEARCHING}),
        ("info guide.pack", SEARCHING),
        ("hotspots guide.pack", SEARCHING),
        ("find guide.pack 2.jpg", set()),
    ],
)
def test_a_quick_command_imports_no_heavy_module(inputs, command, also_unwanted):
    program = [sys.executable, "-X", "importtime", "-m", "paragraph_py", *command.split()]
    result = subprocess.run(program, capture_output=True, check=True, cwd=inputs.folder)
    imported = {line.split("|")[-1].strip() for line in result.stderr.decode().splitlines()}
    assert "paragraph_py.cli.main" in imported
    assert imported & (HEAVY | also_unwanted) == set()
