"""A reader's marks: read and write their file, and export them as SVG or into their PDF."""

from paragraph_py.marks.export import save_marks, save_pdf, save_svg
from paragraph_py.marks.file import read_marks
from paragraph_py.marks.mark import Mark, MarksError, MarksWarning
from paragraph_py.marks.strokes import ink_marks

__all__ = [
    "Mark",
    "MarksError",
    "MarksWarning",
    "ink_marks",
    "read_marks",
    "save_marks",
    "save_pdf",
    "save_svg",
]
