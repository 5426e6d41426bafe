"""The exports as the documents' worker calls them: bytes in, bytes out."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from paragraph_py.marks.export import write_pdf
from paragraph_py.marks.file import parse_marks
from paragraph_py.marks.svg import marks_svg

_NAME = "The marks"  # in messages


def svg(marks: bytes) -> bytes:
    """Draw the marks of a marks file."""
    return marks_svg(parse_marks(marks, _NAME))


def pdf(marks: bytes, original: str, document: str, password: str) -> tuple[bytes, int, str]:
    """A copy of a PDF with its marks, their number, and which have no place in it.

    The last two arguments may be empty.
    """
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy.pdf")
        own = write_pdf(parse_marks(marks, _NAME), original, copy, document, password or None)
        return copy.read_bytes(), len(own.placed), own.notice
