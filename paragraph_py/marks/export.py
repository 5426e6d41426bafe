"""Writing marks out: as a marks file, as SVG, or into a copy of their PDF."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable, Sequence
from contextlib import closing
from pathlib import Path

from paragraph_py.marks.file import marks_json
from paragraph_py.marks.mark import Mark, MarksError, by_page, checksum
from paragraph_py.marks.svg import marks_svg
from paragraph_py.pack.atomic import replacing, writing

FilePath = str | os.PathLike[str]


def check_distinct(output: FilePath, original: FilePath) -> None:
    """Refuse an output that is an input, by any link or spelling."""
    try:
        # `realpath` first, as writing does: it gets past a folder that is missing before "..".
        same = Path(os.path.realpath(output)).samefile(original)
    except OSError:  # one of them is not there; whoever opens it will say so
        return
    if same:
        raise MarksError(f"{output}: would overwrite {original}; name another output file.")


def _write(path: FilePath, content: bytes | memoryview, marks: Sequence[Mark]) -> None:
    target = Path(os.path.realpath(path))
    with writing(path):
        if target.is_file() and checksum(target) in {mark.sha256 for mark in marks}:
            raise MarksError(f"{path}: is a marked original; name another output file.")
        with replacing(path) as file:
            file.write(content)


def save_marks(marks: Iterable[Mark], path: FilePath) -> None:
    """Write a marks file, which the app can import. Raises `ParagraphError`."""
    marks = list(marks)
    _write(path, marks_json(marks), marks)


def save_svg(marks: Iterable[Mark], path: FilePath) -> None:
    """Draw marks as SVG, one marked page below another. Raises `ParagraphError`."""
    marks = list(marks)
    _write(path, marks_svg(marks), marks)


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
        marks: of any documents; those of others are left out.
        original: the PDF that was marked. It is never changed.
        path: for the copy.
        document: the PDF's name in the marks, to insist that it is that one.
        password: for a PDF that needs one; the copy needs it too.

    Returns:
        The marks that the copy has.
    """
    import pypdfium2 as pdfium

    from paragraph_py.marks.annotations import annotate, stray_page
    from paragraph_py.marks.identity import belonging
    from paragraph_py.sources.files import open_source
    from paragraph_py.sources.pdf import PdfSource

    check_distinct(path, original)
    if not (marks := list(marks)):
        raise MarksError(f"{original}: there are no marks to put into it; make some first.")
    with closing(open_source(Path(original), password)) as source:
        if not isinstance(source, PdfSource):
            raise MarksError(f"{original}: is not a PDF; export the marks on an image as SVG.")
        own = belonging(marks, source, Path(original), document)
        with pdfium.PdfDocument(Path(original), password) as pdf:
            for (_, number), on_page in by_page(own).items():
                with closing(pdf[number - 1]) as page:
                    annotate(page, source.to_page(source.loaded(number - 1)), on_page)
            if stray := stray_page(pdf, own):
                raise MarksError(
                    f"{original}: page {stray} shares its annotations with a marked page, and "
                    "would show its marks; print the PDF to a new one and use that, or export SVG."
                )
            # Appending keeps a signature valid; rewriting also mends a damaged file.
            signed = pdfium.raw.FPDF_GetSignatureCount(pdf) > 0
            # To memory, since PDFium would not notice that a disk is full.
            copy = io.BytesIO()
            try:
                pdf.save(copy, flags=pdfium.raw.FPDF_INCREMENTAL if signed else 0)
            except pdfium.PdfiumError as error:
                raise MarksError(f"{original}: is too damaged to copy; export as SVG.") from error
    _write(path, copy.getbuffer(), marks)
    return own
