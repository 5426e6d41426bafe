"""A reader's marks: their file, and their export to SVG and into the PDF that they were made on."""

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
