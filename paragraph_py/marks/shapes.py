"""The geometry with which every export draws a mark: ink, underlines and a note's icon."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from paragraph_py.geometry import Floats, Points
from paragraph_py.ink.line_width import sheet_scale
from paragraph_py.marks.mark import Mark

NOTE_ICON_SIDE = 16  # points on A4: about a line and a half of print
UNDERLINE_SHARE = 0.08  # an underline's thickness, of the line's height: about a letter's stem
VERTICAL_ASPECT = 3  # height over width, above which a rectangle is taken for vertical writing
MIN_LONG_QUOTE = 4  # characters
# A speech bubble and its lines of writing, in a unit square.
_BUBBLE = np.array([(0, 0), (1, 0), (1, 0.75), (0.45, 0.75), (0.2, 1), (0.2, 0.75), (0, 0.75)])
_BUBBLE_LINES = np.array([[(0.2, 0.26), (0.8, 0.26)], [(0.2, 0.49), (0.62, 0.49)]])


@dataclass(frozen=True)
class Polyline:
    """A path to stroke with round caps and joins."""

    points: Points  # two or more
    width: float


def guess_underline_directions(mark: Mark) -> Points:
    """Return (N, 2) vectors towards the side to underline, guessed from each rectangle's shape.

    Horizontal text is underlined below, and vertical writing on its right.
    """
    width, height = (mark.rects[:, 2:] - mark.rects[:, :2]).T
    # Several letters in a row are wider than they are high.
    is_long = len(mark.rects) == 1 and len(mark.quote) >= MIN_LONG_QUOTE
    return np.where(
        (height > (1 if is_long else VERTICAL_ASPECT) * width)[:, None], (1.0, 0), (0, 1.0)
    )


def text_corners(rects: Floats, underline_directions: Points) -> Floats:
    """Return (N, 4, 2) top left, top right, bottom left and bottom right, as the text reads."""
    x, y = underline_directions.T
    turns = np.rint(np.arctan2(-x, y) / (np.pi / 2)).astype(np.intp)
    clockwise = rects[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    return clockwise[np.arange(len(rects))[:, None], np.add.outer(turns, [0, 1, 3, 2]) % 4]


def mark_polylines(mark: Mark, underline_directions: Points | None = None) -> list[Polyline]:
    """Return the polylines that draw a mark of ink, or an underline."""
    if mark.kind == "ink":
        # Viewers draw nothing for a path of one point, and a dot for two at one place.
        return [Polyline(mark.points.repeat(2 if len(mark.points) == 1 else 1, axis=0), mark.width)]
    lines = []
    directions = (
        guess_underline_directions(mark) if underline_directions is None else underline_directions
    )
    for corners in text_corners(mark.rects, directions):
        up = UNDERLINE_SHARE * (corners[0] - corners[2])
        lines.append(Polyline(np.sort(corners[2:], axis=0) + up / 2, float(np.abs(up).max())))
    return lines


def note_icon(mark: Mark) -> tuple[Points, list[Polyline]]:
    """Return the outline of a speech bubble that points at a note's start, and the lines in it."""
    side = NOTE_ICON_SIDE * sheet_scale(mark.size)
    corner = np.clip(mark.rects[0, :2] - side * _BUBBLE[4], 0, np.subtract(mark.size, side))
    lines = [Polyline(corner + side * row, side / 16) for row in _BUBBLE_LINES]
    return corner + side * _BUBBLE, lines


def format_number(number: float) -> str:
    """Format a number for SVG or PDF: without an exponent, and finer than any printer."""
    return f"{number:.4f}".rstrip("0").rstrip(".")
