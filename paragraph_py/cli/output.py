"""Print lines safely to any terminal, and word the phrases that several commands use."""

from __future__ import annotations

import io
import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from paragraph_py.recognition.match import PageName

BAD_INPUT = 2  # the exit status
# Unicode's categories of control codes, undecodable bytes and line breaks.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")


def print_line(line: str, stream: TextIO | None = None) -> None:
    """Print one line, with control codes escaped: a file's name or title could hold any."""
    safe = "".join(
        ascii(c)[1:-1] if unicodedata.category(c) in _UNSAFE_CATEGORIES else c for c in line
    )
    print(safe, file=stream, flush=True)


def print_status(line: str) -> None:
    """Print a line that is not part of the command's result, to standard error."""
    print_line(line, sys.stderr)


def print_error(error: Exception | str) -> None:
    print_status(f"paragraph: {error}")


def _flush(stream: TextIO) -> None:
    try:
        stream.flush()
    except OSError:
        # Python would try again as it exits, print a traceback, and change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


@contextmanager
def checked_output() -> Iterator[None]:
    """Prepare both output streams, and raise `OSError` if what the block printed is not written."""
    with ExitStack() as stack:
        for name in ("stdout", "stderr"):
            if getattr(sys, name) is None:  # the caller closed it, and so wants none
                setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
            stream = getattr(sys, name)
            if isinstance(stream, io.TextIOWrapper):
                # On Windows, a pipe or a file gets a code page that lacks most characters.
                stream.reconfigure(errors="backslashreplace")
            stack.callback(_flush, stream)
        yield


def pluralise(number: int, noun: str) -> str:
    """Return a phrase such as "3 pages" or "1 page"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def describe_page(name: PageName) -> str:
    """Return a phrase such as "guide.pdf, page 12 (labelled x)"."""
    label = "" if name.label == str(name.page) else f" (labelled {name.label})"
    return f"{name.document}, page {name.page}{label}"
