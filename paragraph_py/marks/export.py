"""Write marks as a marks file, as SVG, or into a copy of their PDF."""

from __future__ import annotations

import io
import os
import warnings
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.marks.file import marks_json
from paragraph_py.marks.mark import Mark, MarksError, MarksWarning, file_sha256, group_by_page
from paragraph_py.marks.overwrite_checks import check_distinct, check_replaceable
from paragraph_py.marks.svg import marks_svg
from paragraph_py.pack.atomic import atomic_write, explain_write_errors

if TYPE_CHECKING:
    from paragraph_py.marks.identity import PdfMarks

FilePath = str | os.PathLike[str]


def _check_output(
    path: FilePath, suffix: str, marks: Sequence[Mark], password: str | None = None
) -> None:
    """Raise `MarksError` if writing to `path` would destroy an original or an unrelated file."""
    target = Path(os.path.realpath(path))
    with explain_write_errors(path):
        if target.is_file() and file_sha256(target) in {mark.sha256 for mark in marks}:
            raise MarksError(f"{path}: is a marked original; name another output file.")
    check_replaceable(path, suffix, password)


def _write_file(path: FilePath, content: bytes | memoryview) -> None:
    with explain_write_errors(path), atomic_write(path) as file:
        file.write(content)


def save_marks(marks: Iterable[Mark], path: FilePath) -> None:
    """Write a marks file, which the app can import. Raises `ParagraphError`."""
    marks = list(marks)
    _check_output(path, ".json", marks)
    _write_file(path, marks_json(marks))


def save_svg(marks: Iterable[Mark], path: FilePath) -> None:
    """Draw marks as SVG, one marked page below another. Raises `ParagraphError`."""
    marks = list(marks)
    _check_output(path, ".svg", marks)
    _write_file(path, marks_svg(marks))


def save_pdf(
    marks: Iterable[Mark],
    original: FilePath,
    path: FilePath,
    *,
    document: str | None = None,
    password: str | None = None,
) -> list[Mark]:
    """Write a copy of a PDF, with its marks as annotations. Raises `ParagraphError`.

    Args:
        marks: of any documents; those of others are left out. Marks made on another edition
            move to their words, and a `MarksWarning` lists any whose words are gone.
        original: the PDF that was marked. It is never changed.
        path: for the copy.
        document: the PDF's name in the marks, to insist that it is that one.
        password: for a PDF that needs one; the copy needs it too.

    Returns:
        The marks that were written, each at its position in the copy.
    """
    pdf_marks = write_pdf(marks, original, path, document, password)
    if pdf_marks.notice:
        warnings.warn(MarksWarning(f"{original}: {pdf_marks.notice}."), stacklevel=2)
    return pdf_marks.placed


def write_pdf(
    marks: Iterable[Mark],
    original: FilePath,
    path: FilePath,
    document: str | None,
    password: str | None,
) -> PdfMarks:
    """Do what `save_pdf` does, but return the unplaced marks too, instead of warning."""
    import pypdfium2 as pdfium

    from paragraph_py.marks.annotations import add_annotations, find_page_with_stray_mark
    from paragraph_py.marks.identity import find_pdf_marks
    from paragraph_py.marks.text_orientation import underline_directions_on
    from paragraph_py.sources.formats import open_source
    from paragraph_py.sources.pdf.source import PdfSource, load_pdf

    check_distinct(path, original)
    if not (marks := list(marks)):
        raise MarksError(f"{original}: there are no marks to put into it; make some first.")
    _check_output(path, ".pdf", marks, password)
    with closing(open_source(Path(original), password)) as source:
        if not isinstance(source, PdfSource):
            raise MarksError(f"{original}: is not a PDF; export the marks on an image as SVG.")
        pdf_marks = find_pdf_marks(marks, source, Path(original), document)
        with load_pdf(Path(original), password)[0] as pdf:
            for (_, number), on_page in group_by_page(pdf_marks.placed).items():
                with closing(pdf[number - 1]) as page:
                    user_to_page = source.user_to_page(source.load_page(number - 1))
                    add_annotations(
                        page, user_to_page, on_page, underline_directions_on(source, number - 1)
                    )
            if stray := find_page_with_stray_mark(pdf, pdf_marks.placed):
                raise MarksError(
                    f"{original}: page {stray} shares its annotations with a marked page, and "
                    "would show its marks; print the PDF to a new one and use that, or export SVG."
                )
            # Appending keeps a signature valid. Otherwise rewrite, which also repairs a damaged
            # file.
            signed = pdfium.raw.FPDF_GetSignatureCount(pdf) > 0
            # Save to memory, since PDFium would not notice a full disk.
            copy = io.BytesIO()
            try:
                pdf.save(copy, flags=pdfium.raw.FPDF_INCREMENTAL if signed else 0)
            except pdfium.PdfiumError as error:
                raise MarksError(f"{original}: is too damaged to copy; export as SVG.") from error
    _write_file(path, copy.getbuffer())
    return pdf_marks
