"""Lines for a terminal."""

from __future__ import annotations

import sys
import unicodedata
from typing import TextIO

BAD_INPUT = 2
_UNSAFE = ("Cc", "Cs", "Zl", "Zp")  # control codes, undecodable bytes and line breaks


def say(line: str, stream: TextIO | None = None) -> None:
    """Print one line. Names and titles come from files, and must not drive the terminal."""
    stream = stream or sys.stdout
    safe = "".join(ascii(c)[1:-1] if unicodedata.category(c) in _UNSAFE else c for c in line)
    encoding = stream.encoding or "utf-8"
    print(safe.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def complain(error: Exception) -> None:
    """Report bad input."""
    say(f"paragraph: {error}", sys.stderr)


def counted(number: int, noun: str) -> str:
    """`3 pages`, `1 page`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
