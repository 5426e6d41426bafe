"""The optional dependencies (extras), and the error for one that is not installed."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from paragraph_py.errors import ParagraphError

# The start of the error message, by the extra's name in pyproject.toml.
NEEDS = {
    "dask": "--scheduler needs Dask",
    "dissertation": "The dissertation's methods need scikit-image",
    "heic": "Reading HEIC needs pillow-heif",
    "server": "The search server needs FastAPI and uvicorn",
    "video": "Reading a video needs PyAV",
}


@contextmanager
def requires_extra(extra: str) -> Iterator[None]:
    """Turn an `ImportError` in the block into an error with the command that installs `extra`."""
    try:
        yield
    except ImportError as error:
        if sys.platform == "emscripten":  # a browser has only the wheels that its site gives it
            raise ParagraphError(f"{NEEDS[extra]}, which this site does not have.") from error
        from paragraph_py.installation import install_command

        raise ParagraphError(
            f"{NEEDS[extra]}; install the {extra} extra with `{install_command(extra)}`."
        ) from error
