"""Which marks belong to a PDF, and where. Marks on a wrong document are worse than none."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from paragraph_py.editions.anchor_json import Json
from paragraph_py.editions.edition import Edition
from paragraph_py.editions.marks import (
    anchor_of,
    at_original_place,
    belongs_to_document,
    place_mark,
)
from paragraph_py.marks.file import mark_entry, read_mark
from paragraph_py.marks.mark import Mark, MarksError, by_page, checksum, described
from paragraph_py.marks.pdf_edition import pdf_edition, pdf_page_size
from paragraph_py.sources.document_names import find_document_name
from paragraph_py.sources.pdf.source import PdfSource

SIZE_TOLERANCE = 1.0  # points; programs round A4 differently
CONVINCING_LETTERS = 20  # about four quoted words, found again, are no coincidence
MAX_LISTED = 5  # documents in one message
MAX_NAMED = 50  # marks in one message
_PLACE = ("page", "label", "size", "sha256", "rects", "points", "width")
# What browsers and this export add to the name of a copy.
_COPY = re.compile(r"(?: ?\(\d+\)|-marked)+(?=\.pdf$)")


class UncertainError(MarksError):
    """The PDF has the marks' pages, but seems to be another. Naming the document overrules it."""


@dataclass
class PdfMarks:
    """The marks of one PDF."""

    placed: list[Mark] = field(default_factory=list)  # each where it lies in this PDF
    unplaced: list[Mark] = field(default_factory=list)  # of another edition, with no place here

    @property
    def notice(self) -> str:
        """Which marks have no place, if any."""
        names = list(dict.fromkeys(map(described, self.unplaced)))
        return f"this edition has no place for {_listed(names, MAX_NAMED)}" if names else ""


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _misfit(source: PdfSource, marks: Sequence[Mark]) -> str:
    """Why the marks cannot lie on this PDF's pages; empty if they can."""
    for (_, number), on_page in by_page(marks).items():
        if number > len(source):
            return f"it ends at page {len(source)}, and page {number} is marked"
        size = np.array(pdf_page_size(source, number - 1))
        for mark in on_page:
            if np.abs(size - mark.size).max() > SIZE_TOLERANCE:
                sizes = (" × ".join(f"{side:.0f}" for side in each) for each in (size, mark.size))
                return "its page {} measures {}, and the marked one {}".format(number, *sizes)
    return ""


def _shared_ending(document: str, path: Path) -> int:
    """How many of the last parts of a document's name end the path too."""
    wanted = _folded(document).split("/")[::-1]
    parts = [_folded(part) for part in path.absolute().parts[::-1]]
    if parts[0] != wanted[0]:
        parts[0] = _COPY.sub("", parts[0])
    differing = (count for count, (a, b) in enumerate(zip(wanted, parts)) if a != b)
    return next(differing, min(len(wanted), len(parts)))


def _listed(names: Sequence[str], most: int = MAX_LISTED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def marks_of_document(marks: Sequence[Mark], document: str) -> list[Mark]:
    """The marks of one document. Raises `MarksError` if there are none."""
    names = sorted({mark.document for mark in marks})
    if name := find_document_name(document, names):
        return [mark for mark in marks if mark.document == name]
    raise MarksError(f"{document}: has no marks; there are marks on {_listed(names)}.")


def _likeliest(marks: Sequence[Mark], path: Path, sha256: str) -> list[Mark]:
    """The marks of the document with this checksum, or else with this name, or of the only one."""
    if names := {mark.document for mark in marks if _in_file(mark, sha256)}:
        return [mark for mark in marks if mark.document in names]
    endings = {name: _shared_ending(name, path) for name in {mark.document for mark in marks}}
    longest = max(endings.values())
    best = sorted(name for name, count in endings.items() if count == longest)
    if len(best) > 1:
        raise MarksError(
            f"{path}: the marks are on {_listed(best)}; give one of those PDFs, or say which this "
            "is with --document."
        )
    return marks_of_document(marks, best[0])


def _in_file(mark: Mark, sha256: str) -> Mark | None:
    """A mark where it is, or was made, in the file that has this checksum."""
    if mark.sha256 == sha256:
        return mark
    if mark.anchor and mark.anchor.get("made", {}).get("sha256") == sha256:
        return read_mark(at_original_place(mark_entry(mark)) | {"corrected": None})
    return None


def _moved(mark: Mark, place: Json, sha256: str) -> Mark:
    entry = mark_entry(replace(mark, corrected="", unplaced=""))
    if mark.anchor:  # which describes the place where the mark was made
        made = {key: value for key, value in at_original_place(entry).items() if key in _PLACE}
        entry["anchor"] = mark.anchor | {"made": made}
    return read_mark(entry | place | {"sha256": sha256})


class _Placer:
    """Puts the marks of other files into one PDF."""

    def __init__(self, source: PdfSource, path: Path, sha256: str, *, insisted: bool) -> None:
        self._source, self._path, self._sha256, self._insisted = source, path, sha256, insisted
        self._edition: Callable[[], Edition] = cache(lambda: pdf_edition(source))

    def _can_seek(self, mark: Mark) -> bool:
        return bool(mark.anchor or (anchor_of(mark_entry(mark)) and self._edition().has_text))

    def _doubt(self, marks: Sequence[Mark], found: Sequence[Mark], sought: int) -> str:
        """Why the PDF seems not to be that of one file's marks; empty if it seems to be."""
        is_named = bool(_shared_ending(marks[0].document, self._path))
        anchored = (mark_entry(mark) for mark in marks if mark.anchor)
        if any(belongs_to_document(each, self._edition(), same_name=is_named) for each in anchored):
            return ""
        if any(mark.anchor for mark in marks) or 2 * len(found) < sought:
            return "other words lie under the marks"
        if sum(len(mark.quote) for mark in found) >= CONVINCING_LETTERS:
            return ""
        if not is_named:
            return "it has another name"
        if marks[0].sha256:
            return "it has changed since it was indexed, or is another file of that name"
        return ""

    def place(self, marks: Sequence[Mark]) -> dict[Mark, Mark | None]:
        """Each of one file's marks as it lies here. Raises `MarksError` if they are not its own."""
        name, moved = marks[0].document, dict[Mark, Mark | None]()
        for mark in filter(self._can_seek, marks):
            place = place_mark(mark_entry(mark), self._edition())
            moved[mark] = _moved(mark, place, self._sha256) if place else None
        if not moved and (misfit := _misfit(self._source, marks)):
            raise MarksError(f"{self._path}: is not the marked {name}: {misfit}; give that PDF.")
        found = [mark for mark, new in moved.items() if new]
        if not self._insisted and (doubt := self._doubt(marks, found, len(moved))):
            raise UncertainError(
                f"{self._path}: seems not to be the marked {name}: {doubt}; give that PDF, or "
                "insist with --document and that name."
            )
        # A mark with nothing to seek it by stays, unless the others show that print has moved.
        changed = [old.page for old, new in moved.items() if not (new and _is_unmoved(old, new))]
        first_changed = min(changed, default=np.inf)
        for mark in marks:
            if mark not in moved:
                stays = mark.page < first_changed and not _misfit(self._source, [mark])
                moved[mark] = mark if stays else None
        return moved


def _is_unmoved(old: Mark, new: Mark) -> bool:
    shapes = [np.append(mark.rects, mark.points) for mark in (old, new)]
    is_alike = old.page == new.page and len(shapes[0]) == len(shapes[1])
    return is_alike and bool(np.abs(shapes[0] - shapes[1]).max() <= SIZE_TOLERANCE)


def find_pdf_marks(
    marks: Sequence[Mark], source: PdfSource, path: Path, document: str | None
) -> PdfMarks:
    """The marks of a PDF and of its other editions. Raises `MarksError` if none has a place.

    Args:
        marks: one or more, of any documents.
        source: the PDF, open.
        path: the PDF's.
        document: its name in the marks, on the user's word.
    """
    sha256 = checksum(path)
    chosen = marks_of_document(marks, document) if document else _likeliest(marks, path, sha256)
    places = {mark: known for mark in chosen if (known := _in_file(mark, sha256))}
    if misfit := _misfit(source, [*places.values()]):
        raise MarksError(
            f"{path}: is not the marked {chosen[0].document}: {misfit}; give that PDF."
        )
    # The rest may be from several editions, or from other files of that name.
    files: dict[str, list[Mark]] = {}
    for mark in chosen:
        if mark not in places:
            files.setdefault(mark.sha256, []).append(mark)
    placer, refusals = _Placer(source, path, sha256, insisted=bool(document)), []
    found: dict[Mark, Mark | None] = dict(places)
    for made in files.values():
        try:
            found |= placer.place(made)
        except MarksError as refusal:
            refusals.append(refusal)
    if not found:
        raise max(refusals, key=lambda refusal: isinstance(refusal, UncertainError))
    own = PdfMarks()
    for mark in filter(found.__contains__, chosen):
        (own.placed if found[mark] else own.unplaced).append(found[mark] or mark)
    if not own.placed:
        raise MarksError(f"{path}: {own.notice}; give the PDF that was marked, or export as SVG.")
    return own
