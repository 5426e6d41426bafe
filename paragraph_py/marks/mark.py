"""The `Mark` type, and the errors of reading and exporting marks."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import numpy as np

from paragraph_py.errors import ParagraphError
from paragraph_py.geometry import Floats, Points

Kind = Literal["highlight", "underline", "note", "ink"]
KINDS: tuple[Kind, ...] = ("highlight", "underline", "note", "ink")

MAX_DESCRIBED_LENGTH = 60  # characters of a mark's words that a message quotes


class MarksError(ParagraphError):
    """Marks cannot be read or exported."""


class MarksWarning(UserWarning):
    """Some marks were not exported, because this edition no longer has their words."""


@dataclass(frozen=True, eq=False)
class Mark:
    """A highlight, an underline, a note or a stroke of ink, in its page's coordinates."""

    id: str
    document: str
    page: int  # from 1
    label: str  # as printed
    size: tuple[float, float]  # of the page
    kind: Kind
    colour: str  # #rrggbb
    created: datetime | None = None
    rects: Floats = field(default_factory=lambda: np.empty((0, 4)))  # left, top, right, bottom
    points: Points = field(default_factory=lambda: np.empty((0, 2)))  # of ink
    width: float = 0.0  # of ink
    text: str = ""  # of a note
    quote: str = ""  # the words under the mark
    sha256: str = ""  # of the document, where that is known
    edited: datetime | None = None
    anchor: dict[str, Any] | None = None  # the context by which it is found in another edition
    corrected: str = ""  # the words under it, if this edition has changed them
    unplaced: str = ""  # the SHA-256 of an edition in which it could not be found
    title: str = ""  # of the document

    @property
    def rgb(self) -> bytes:
        """Red, green and blue, from 0 to 255."""
        return bytes.fromhex(self.colour[1:])


def describe_mark(mark: Mark) -> str:
    """Return a phrase that identifies a mark in a message."""
    words = " ".join((mark.text or mark.quote).split())
    quoted = (
        f" “{words[:MAX_DESCRIBED_LENGTH]}{'…' * (len(words) > MAX_DESCRIBED_LENGTH)}”"
        if words
        else ""
    )
    return f"the {mark.kind}{quoted} on page {mark.label}"


def group_by_page(marks: Iterable[Mark]) -> dict[tuple[str, int], list[Mark]]:
    """Group marks by (document, page), sorted by that key. Each page's keep their order."""
    pages: dict[tuple[str, int], list[Mark]] = {}
    for mark in marks:
        pages.setdefault((mark.document, mark.page), []).append(mark)
    return dict(sorted(pages.items()))


def file_sha256(path: Path) -> str:
    """Return the SHA-256 of a file, as a pack and a mark record it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
