"""Decide which marks belong to a PDF, and where.

Marks on the wrong document are worse than none.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from paragraph_py.editions.anchor_json import Json
from paragraph_py.editions.edition import Edition
from paragraph_py.editions.file_names import common_suffix_length
from paragraph_py.editions.marks import (
    anchor_of,
    at_original_place,
    belongs_to_document,
    place_mark,
)
from paragraph_py.marks.file import mark_entry, read_mark
from paragraph_py.marks.mark import Mark, MarksError, describe_mark, file_sha256, group_by_page
from paragraph_py.marks.pdf_edition import pdf_edition, pdf_page_size
from paragraph_py.sources.document_names import find_document_name
from paragraph_py.sources.pdf.source import PdfSource

SIZE_TOLERANCE = 1.0  # points; programs round A4 differently
CONVINCING_LETTERS = 20  # finding about four quoted words again is no coincidence
MAX_LISTED_DOCUMENTS = 5  # in one message
MAX_LISTED_MARKS = 50  # in one message
_POSITION_KEYS = ("page", "label", "size", "sha256", "rects", "points", "width")


class UncertainError(MarksError):
    """The PDF has the marks' pages, but seems to be another document.

    Naming the document overrides this. web/marks/export.jsx tests for this class by its name.
    """


@dataclass
class PdfMarks:
    """The marks that belong to one PDF."""

    placed: list[Mark] = field(default_factory=list)  # each at its position in this PDF
    # Made on another edition, and not found in this one.
    unplaced: list[Mark] = field(default_factory=list)

    @property
    def notice(self) -> str:
        """A message that lists the unplaced marks, or "" if there are none."""
        names = list(dict.fromkeys(map(describe_mark, self.unplaced)))
        return (
            f"this edition has no place for {_format_list(names, MAX_LISTED_MARKS)}"
            if names
            else ""
        )


def _page_mismatch(source: PdfSource, marks: Sequence[Mark]) -> str:
    """Return why this PDF's page count or page sizes do not fit the marks, or "" if they do."""
    for (_, number), on_page in group_by_page(marks).items():
        if number > len(source):
            return f"it ends at page {len(source)}, and page {number} is marked"
        size = np.array(pdf_page_size(source, number - 1))
        for mark in on_page:
            if np.abs(size - mark.size).max() > SIZE_TOLERANCE:
                sizes = (" × ".join(f"{side:.0f}" for side in each) for each in (size, mark.size))
                return "its page {} measures {}, and the marked one {}".format(number, *sizes)
    return ""


def _common_suffix_length(document: str, path: Path) -> int:
    """Return how many trailing parts a document's name shares with a path."""
    return common_suffix_length(document, path.absolute().parts, may_be_copy=True)


def _format_list(names: Sequence[str], most: int = MAX_LISTED_DOCUMENTS) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def marks_of_document(marks: Sequence[Mark], document: str) -> list[Mark]:
    """Return the marks of one document. Raises `MarksError` if there are none."""
    names = sorted({mark.document for mark in marks})
    if name := find_document_name(document, names):
        return [mark for mark in marks if mark.document == name]
    raise MarksError(f"{document}: has no marks; there are marks on {_format_list(names)}.")


def _marks_of_likeliest_document(marks: Sequence[Mark], path: Path, sha256: str) -> list[Mark]:
    """Return the marks of the document with this hash, or else this name, or of the only one."""
    if names := {mark.document for mark in marks if _position_in_file(mark, sha256)}:
        return [mark for mark in marks if mark.document in names]
    endings = {
        name: _common_suffix_length(name, path) for name in {mark.document for mark in marks}
    }
    longest = max(endings.values())
    best = sorted(name for name, count in endings.items() if count == longest)
    if len(best) > 1:
        raise MarksError(
            f"{path}: the marks are on {_format_list(best)}; give one of those PDFs, or say "
            "which this is with --document."
        )
    return marks_of_document(marks, best[0])


def _position_in_file(mark: Mark, sha256: str) -> Mark | None:
    """Return a mark as it is, or was made, in the file with this hash; None if it never was."""
    if mark.sha256 == sha256:
        return mark
    if mark.anchor and mark.anchor.get("made", {}).get("sha256") == sha256:
        return read_mark(at_original_place(mark_entry(mark)) | {"corrected": None})
    return None


def _move_mark(mark: Mark, place: Json, sha256: str) -> Mark:
    entry = mark_entry(replace(mark, corrected="", unplaced=""))
    if mark.anchor:  # an anchor describes the position where the mark was made
        made = {
            key: value for key, value in at_original_place(entry).items() if key in _POSITION_KEYS
        }
        entry["anchor"] = mark.anchor | {"made": made}
    return read_mark(entry | place | {"sha256": sha256})


class _MarkMapper:
    """Maps marks that were made on other files, such as earlier editions, onto one PDF."""

    def __init__(self, source: PdfSource, path: Path, sha256: str, *, insisted: bool) -> None:
        self._source, self._path, self._sha256, self._insisted = source, path, sha256, insisted
        self._edition: Callable[[], Edition] = cache(lambda: pdf_edition(source))

    def _can_search(self, mark: Mark) -> bool:
        return bool(mark.anchor or (anchor_of(mark_entry(mark)) and self._edition().has_text))

    def _reason_for_doubt(self, marks: Sequence[Mark], found: Sequence[Mark], searched: int) -> str:
        """Return why the PDF seems to be a different document from the marks', or ""."""
        is_named = bool(_common_suffix_length(marks[0].document, self._path))
        anchored = (mark_entry(mark) for mark in marks if mark.anchor)
        if any(belongs_to_document(each, self._edition(), same_name=is_named) for each in anchored):
            return ""
        if any(mark.anchor for mark in marks) or 2 * len(found) < searched:
            return "other words lie under the marks"
        if sum(len(mark.quote) for mark in found) >= CONVINCING_LETTERS:
            return ""
        if not is_named:
            return "it has another name"
        if marks[0].sha256:
            return "it has changed since it was indexed, or is another file of that name"
        return ""

    def map_marks(self, marks: Sequence[Mark]) -> dict[Mark, Mark | None]:
        """Map each of one file's marks to its position here, or to None if it has none.

        Raises `MarksError` if the marks were made on a different document.
        """
        name, moved = marks[0].document, dict[Mark, Mark | None]()
        for mark in filter(self._can_search, marks):
            place = place_mark(mark_entry(mark), self._edition())
            moved[mark] = _move_mark(mark, place, self._sha256) if place else None
        if not moved and (mismatch := _page_mismatch(self._source, marks)):
            raise MarksError(f"{self._path}: is not the marked {name}: {mismatch}; give that PDF.")
        found = [mark for mark, new in moved.items() if new]
        if not self._insisted and (doubt := self._reason_for_doubt(marks, found, len(moved))):
            raise UncertainError(
                f"{self._path}: seems not to be the marked {name}: {doubt}; give that PDF, or "
                "insist with --document and that name."
            )
        # A mark with no anchor or quote stays where it is, unless other marks show that the text
        # moved.
        changed = [old.page for old, new in moved.items() if not (new and _is_unmoved(old, new))]
        first_changed = min(changed, default=np.inf)
        for mark in marks:
            if mark not in moved:
                stays = mark.page < first_changed and not _page_mismatch(self._source, [mark])
                moved[mark] = mark if stays else None
        return moved


def _is_unmoved(old: Mark, new: Mark) -> bool:
    shapes = [np.append(mark.rects, mark.points) for mark in (old, new)]
    is_same_shape = old.page == new.page and len(shapes[0]) == len(shapes[1])
    return is_same_shape and bool(np.abs(shapes[0] - shapes[1]).max() <= SIZE_TOLERANCE)


def find_pdf_marks(
    marks: Sequence[Mark], source: PdfSource, path: Path, document: str | None
) -> PdfMarks:
    """Return the marks made on a PDF or its other editions, each mapped onto this one.

    Raises `MarksError` if none of them can be placed.

    Args:
        marks: one or more, of any documents.
        source: the PDF, open.
        path: the PDF's path.
        document: its name in the marks, if the user gave one; that overrides any doubt.
    """
    sha256 = file_sha256(path)
    chosen = (
        marks_of_document(marks, document)
        if document
        else _marks_of_likeliest_document(marks, path, sha256)
    )
    exact = {mark: known for mark in chosen if (known := _position_in_file(mark, sha256))}
    if mismatch := _page_mismatch(source, [*exact.values()]):
        raise MarksError(
            f"{path}: is not the marked {chosen[0].document}: {mismatch}; give that PDF."
        )
    # The rest may be from several editions, or from other files of that name.
    files: dict[str, list[Mark]] = {}
    for mark in chosen:
        if mark not in exact:
            files.setdefault(mark.sha256, []).append(mark)
    mapper, errors = _MarkMapper(source, path, sha256, insisted=bool(document)), []
    found: dict[Mark, Mark | None] = dict(exact)
    for of_one_file in files.values():
        try:
            found |= mapper.map_marks(of_one_file)
        except MarksError as error:
            errors.append(error)
    if not found:
        raise max(errors, key=lambda error: isinstance(error, UncertainError))
    pdf_marks = PdfMarks()
    for mark in filter(found.__contains__, chosen):
        (pdf_marks.placed if found[mark] else pdf_marks.unplaced).append(found[mark] or mark)
    if not pdf_marks.placed:
        raise MarksError(
            f"{path}: {pdf_marks.notice}; give the PDF that was marked, or export as SVG."
        )
    return pdf_marks
