"""One mark on one page, and the shapes by which every export draws it."""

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
from paragraph_py.ink.line_width import sheet_scale

Kind = Literal["highlight", "underline", "note", "ink"]
KINDS: tuple[Kind, ...] = ("highlight", "underline", "note", "ink")

NOTE_SIDE = 16  # points on A4: a note's icon, about a line and a half of print
UNDERLINE_SHARE = 0.08  # of the height of a line of print: about the stem of a letter
COLUMN = 3  # times as tall as wide: vertical writing, which is marked along its right side
LONG_QUOTE = 4  # characters
NAMED_LENGTH = 60  # characters of a mark's words, in a message
# A speech bubble and its lines of writing, in a unit square.
_BUBBLE = np.array([(0, 0), (1, 0), (1, 0.75), (0.45, 0.75), (0.2, 1), (0.2, 0.75), (0, 0.75)])
_WRITING = np.array([[(0.2, 0.26), (0.8, 0.26)], [(0.2, 0.49), (0.62, 0.49)]])


class MarksError(ParagraphError):
    """Marks cannot be read or exported."""


class MarksWarning(UserWarning):
    """Marks were exported, but for some that their document no longer has a place for."""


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
    anchor: dict[str, Any] | None = None  # by which it is found in another edition
    corrected: str = ""  # the words under it, if this edition has changed them
    unplaced: str = ""  # the SHA-256 of an edition that has no place for it
    title: str = ""  # of the document

    @property
    def rgb(self) -> bytes:
        """Red, green and blue, from 0 to 255."""
        return bytes.fromhex(self.colour[1:])


@dataclass(frozen=True)
class Line:
    """A path to stroke with a round nib."""

    points: Points  # two or more
    width: float


def guessed_undersides(mark: Mark) -> Points:
    """(N, 2) towards the side of each rectangle that is underlined, where no text is at hand."""
    width, height = (mark.rects[:, 2:] - mark.rects[:, :2]).T
    # Several letters in a row are wider than they are high.
    is_long = len(mark.rects) == 1 and len(mark.quote) >= LONG_QUOTE
    return np.where((height > (1 if is_long else COLUMN) * width)[:, None], (1.0, 0), (0, 1.0))


def text_corners(rects: Floats, undersides: Points) -> Floats:
    """(N, 4, 2) top left, top right, bottom left and bottom right, as each one's text stands."""
    turns = np.rint(np.arctan2(-undersides[:, 0], undersides[:, 1]) / (np.pi / 2)).astype(np.intp)
    clockwise = rects[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    return clockwise[np.arange(len(rects))[:, None], np.add.outer(turns, [0, 1, 3, 2]) % 4]


def lines_of(mark: Mark, undersides: Points | None = None) -> list[Line]:
    """What draws ink, or an underline along the `undersides` of its rectangles."""
    if mark.kind == "ink":
        # Viewers draw nothing for a path of one point, and a dot for two at one place.
        return [Line(mark.points.repeat(2 if len(mark.points) == 1 else 1, axis=0), mark.width)]
    lines = []
    sides = guessed_undersides(mark) if undersides is None else undersides
    for corners in text_corners(mark.rects, sides):
        up = UNDERLINE_SHARE * (corners[0] - corners[2])
        lines.append(Line(np.sort(corners[2:], axis=0) + up / 2, float(np.abs(up).max())))
    return lines


def note_icon(mark: Mark) -> tuple[Points, list[Line]]:
    """A bubble that points at the start of what a note is about, and the lines written in it."""
    side = NOTE_SIDE * sheet_scale(mark.size)
    corner = np.clip(mark.rects[0, :2] - side * _BUBBLE[4], 0, np.subtract(mark.size, side))
    return corner + side * _BUBBLE, [Line(corner + side * row, side / 16) for row in _WRITING]


def described(mark: Mark) -> str:
    """What to call a mark in a message."""
    words = " ".join((mark.text or mark.quote).split())
    quoted = f" “{words[:NAMED_LENGTH]}{'…' * (len(words) > NAMED_LENGTH)}”" if words else ""
    return f"the {mark.kind}{quoted} on page {mark.label}"


def by_page(marks: Iterable[Mark]) -> dict[tuple[str, int], list[Mark]]:
    """Marks by document and page, in that order; those of one page keep theirs."""
    pages: dict[tuple[str, int], list[Mark]] = {}
    for mark in marks:
        pages.setdefault((mark.document, mark.page), []).append(mark)
    return dict(sorted(pages.items()))


def checksum(path: Path) -> str:
    """The SHA-256 of a file, as a pack and a mark record it."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def decimal(number: float) -> str:
    """A number for SVG or PDF, which has no exponents, finer than any printer."""
    return f"{number:.4f}".rstrip("0").rstrip(".")
