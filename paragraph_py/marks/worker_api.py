"""The exports as the browser's documents worker calls them: bytes in, bytes out."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory

from paragraph_py.marks.export import write_pdf
from paragraph_py.marks.file import parse_marks
from paragraph_py.marks.svg import marks_svg

_NAME = "The marks"  # what errors call the file


def svg(marks: bytes) -> bytes:
    """Return an SVG of the marks in a marks file."""
    return marks_svg(parse_marks(marks, _NAME))


def pdf(marks: bytes, original: str, document: str, password: str) -> tuple[bytes, int, str]:
    """Return a copy of a PDF with its marks, their count, and a notice of any left out.

    `document` and `password` may be empty.
    """
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy.pdf")
        pdf_marks = write_pdf(parse_marks(marks, _NAME), original, copy, document, password or None)
        return copy.read_bytes(), len(pdf_marks.placed), pdf_marks.notice
