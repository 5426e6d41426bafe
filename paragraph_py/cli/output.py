"""Lines for a terminal."""

from __future__ import annotations

import os
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

BAD_INPUT = 2
_UNSAFE = ("Cc", "Cs", "Zl", "Zp")  # control codes, undecodable bytes and line breaks


def say(line: str, stream: TextIO | None = None) -> None:
    """Print one line. Names and titles come from files, and must not drive the terminal."""
    stream = stream or sys.stdout
    safe = "".join(ascii(c)[1:-1] if unicodedata.category(c) in _UNSAFE else c for c in line)
    encoding = stream.encoding or "utf-8"
    print(safe.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def complain(error: Exception | str) -> None:
    """Report bad input."""
    say(f"paragraph: {error}", sys.stderr)


def _flush(stream: TextIO) -> None:
    try:
        stream.flush()
    except OSError:
        # Python would try again as it exits, print a traceback, and change the exit status.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


@contextmanager
def checked_output() -> Iterator[None]:
    """Raise `OSError` at the end of a block if what it printed could not be written."""
    with ExitStack() as stack:
        for name in ("stdout", "stderr"):
            if getattr(sys, name) is None:  # the caller closed it, and so wants none
                setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
            stack.callback(_flush, getattr(sys, name))
        yield


def counted(number: int, noun: str) -> str:
    """`3 pages`, `1 page`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
