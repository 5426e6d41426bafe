"""Pages that crash, hang or exhaust a worker, as a PDF can make PDFium do. The width picks how."""

import os
import time
from pathlib import Path

import numpy as np

from paragraph_py.indexing.extraction.layers import page_layers

CRASH, HANG, HOG, RAISE, GATED = range(301, 306)  # points


def extract(page, gate):
    """A gated page makes the file `gate.reached`, with our parent's id, and waits for `gate`."""
    width = round(page.size[0])
    if width == CRASH:
        os.abort()
    if width == HANG:
        time.sleep(3600)
    if width == HOG:
        np.empty(8 << 30, np.uint8)
    if width == RAISE:
        raise ZeroDivisionError("a library's bug")
    if width == GATED:
        Path(f"{gate}.new").write_text(str(os.getppid()))
        Path(f"{gate}.new").replace(f"{gate}.reached")
        wait_for(Path(gate).exists)
    return page_layers(page, "standard")


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def install(setattr, gate="gate"):
    """Make indexing use `extract`."""
    from dataclasses import replace
    from functools import partial

    from paragraph_py import api

    recipe = api._recipe("rings", "standard")
    recipe = replace(recipe, extract=partial(extract, gate=os.path.abspath(gate)))  # noqa: PTH100
    setattr(api, "_recipe", lambda *_: recipe)


if __name__ == "__main__":  # the command line, with these hazards
    import sys

    from paragraph_py.cli.main import main
    from support import hazards

    hazards.install(setattr)
    sys.exit(main())
