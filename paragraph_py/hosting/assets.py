"""The files that the wheel's build put into bundled/: the app, its runtime and the sample."""

import json
from pathlib import Path

from paragraph_py.errors import ParagraphError

BUNDLED = Path(__file__).with_name("bundled")


def asset(name: str) -> Path:
    """Return the path of a bundled file or folder. Raises `ParagraphError` if it is missing."""
    path = BUNDLED / name
    if not path.exists():
        raise ParagraphError(
            f"{path}: this part of pARagraph is missing. Install pARagraph again, or in a "
            "checkout run `python build_tools/dev.py build`."
        )
    return path


def read_folder(name: str) -> dict[str, bytes]:
    """Return the files below a bundled folder, by their relative paths."""
    folder = asset(name)
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def read_json(name: str) -> dict[str, str]:
    """Return the object in a bundled JSON file."""
    return dict(json.loads(asset(name).read_bytes()))
