"""The tests' simulated camera, pen and documents, which benchmarks use to make their inputs.

They are imported by name, because the tests have no type annotations for mypy to follow.
"""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

camera: Any = import_module("support.camera")
handwriting: Any = import_module("support.handwriting")
layouts: Any = import_module("support.layouts")
marking: Any = import_module("support.marking")
models: Any = import_module("support.models")
pdfs: Any = import_module("support.pdfs")
sheets: Any = import_module("support.sheets")
videos: Any = import_module("support.videos")
