"""Which of a reader's marks belong to a PDF. Marks on a wrong document are worse than none."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from paragraph_py.geometry import project
from paragraph_py.marks.mark import Mark, MarksError, by_page, checksum
from paragraph_py.sources.names import named
from paragraph_py.sources.pdf import PdfSource

SIZE_TOLERANCE = 1.0  # points; programs round A4 differently
QUOTE_MARGIN = 2.0  # points around a mark in which its words are looked for
RUN = 3  # letters in a row: enough to tell texts apart, in any script and word order
CONVINCING_RUNS = 20  # about four words, in their place, are no coincidence
MAX_QUOTES = 200  # that are compared; more would only take time
MAX_LISTED = 5  # documents in one message
# What browsers and this export add to the name of a copy.
_COPY = re.compile(r"(?: ?\(\d+\)|-marked)+(?=\.pdf$)")


class UncertainError(MarksError):
    """The PDF has the marks' pages, but seems to be another. Naming the document overrules it."""


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _runs(text: str) -> set[str]:
    """Runs of letters, each the same backwards: PDFs store right-to-left text either way."""
    letters = "".join(filter(str.isalnum, _folded(text)))
    runs = (letters[start : start + RUN] for start in range(len(letters) - RUN + 1))
    return {min(run, run[::-1]) for run in runs}


def _quotes(source: PdfSource, marks: Sequence[Mark]) -> Iterator[tuple[set[str], set[str]]]:
    """For each mark that quotes words: their runs, and those that the PDF has in that place."""
    quoting = [mark for mark in marks if mark.quote and len(mark.rects)][:MAX_QUOTES]
    for (_, number), on_page in by_page(quoting).items():
        page = source.loaded(number - 1)
        to_user, text = np.linalg.inv(source.to_page(page)), page.get_textpage()
        for mark in on_page:
            box = np.array([mark.rects[:, :2].min(axis=0), mark.rects[:, 2:].max(axis=0)])
            corners = project(to_user, box + np.array([[-QUOTE_MARGIN], [QUOTE_MARGIN]]))
            there = text.get_text_bounded(*corners.min(axis=0), *corners.max(axis=0))
            yield _runs(mark.quote), _runs(there)


def _misfit(source: PdfSource, marks: Sequence[Mark]) -> str:
    """Why the marks cannot lie on this PDF's pages; empty if they can."""
    for (_, number), on_page in by_page(marks).items():
        if number > len(source):
            return f"it ends at page {len(source)}, and page {number} is marked"
        page = source.loaded(number - 1)
        corners = project(source.to_page(page), np.reshape(page.get_bbox(), (2, 2)))
        size = np.abs(corners[1] - corners[0])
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


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MAX_LISTED:,} more" if len(names) > MAX_LISTED else ""
    return ", ".join(names[:MAX_LISTED]) + more


def of_document(marks: Sequence[Mark], document: str) -> list[Mark]:
    """The marks of one document. Raises `MarksError` if there are none."""
    names = sorted({mark.document for mark in marks})
    if name := named(document, names):
        return [mark for mark in marks if mark.document == name]
    raise MarksError(f"{document}: has no marks; there are marks on {_listed(names)}.")


def _likeliest(marks: Sequence[Mark], path: Path, sha256: str) -> list[Mark]:
    """The marks of the document with this checksum, or else with this name, or of the only one."""
    if names := {mark.document for mark in marks if mark.sha256 == sha256}:
        return [mark for mark in marks if mark.document in names]
    endings = {name: _shared_ending(name, path) for name in {mark.document for mark in marks}}
    longest = max(endings.values())
    best = sorted(name for name, count in endings.items() if count == longest)
    if len(best) > 1:
        raise MarksError(
            f"{path}: the marks are on {_listed(best)}; give one of those PDFs, or say which this "
            "is with --document."
        )
    return of_document(marks, best[0])


def _doubt(source: PdfSource, marks: Sequence[Mark], path: Path) -> str:
    """Why a PDF seems not to be that of marks which lack its checksum; empty if it seems to be."""
    quoted = found = 0
    for runs, there in _quotes(source, marks):
        quoted, found = quoted + len(runs), found + len(runs & there)
    if 2 * found < quoted:
        return "other words lie under the marks"
    if found >= CONVINCING_RUNS:
        return ""
    if not _shared_ending(marks[0].document, path):
        return "it has another name"
    if marks[0].sha256:
        return "it has changed since it was indexed, or is another file of that name"
    return ""


def belonging(
    marks: Sequence[Mark], source: PdfSource, path: Path, document: str | None
) -> list[Mark]:
    """The marks that were made on a PDF. Raises `MarksError` if none were.

    Args:
        marks: one or more, of any documents.
        source: the PDF, open.
        path: the PDF's.
        document: its name in the marks, on the user's word; then only its pages must fit.
    """
    sha256 = checksum(path)
    chosen = of_document(marks, document) if document else _likeliest(marks, path, sha256)
    # Marks under one name may be from several editions, or from namesakes.
    editions: dict[str, list[Mark]] = {}
    for mark in chosen:
        editions.setdefault(mark.sha256, []).append(mark)
    refusals: dict[str, MarksError] = {}
    for edition, made in editions.items():
        name = made[0].document
        if misfit := _misfit(source, made):
            refusals[edition] = MarksError(
                f"{path}: is not the marked {name}: {misfit}; give that PDF."
            )
        elif not document and edition != sha256 and (doubt := _doubt(source, made, path)):
            refusals[edition] = UncertainError(
                f"{path}: seems not to be the marked {name}: {doubt}; give that PDF, or insist "
                "with --document and that name."
            )
    if len(refusals) == len(editions):
        raise max(refusals.values(), key=lambda refusal: isinstance(refusal, UncertainError))
    return [mark for mark in chosen if mark.sha256 not in refusals]
