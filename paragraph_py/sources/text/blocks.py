"""Blocks of text: which line lies under which, in a paragraph, a column or a table's cell."""

from __future__ import annotations

import re
from bisect import bisect_right

import numpy as np

from paragraph_py.geometry import Floats, Indices
from paragraph_py.sources.text.glyphs import Glyphs

SEARCHED = 24  # segments after each, for the one under it: a row of a wide table
# Lengths are in ems.
LEADING = 0.6, 2.7  # from one baseline to the next: up to double spacing
SIZE_RATIO = 1.15  # at most, between the type of two lines of a block
RAGGED = 1.6  # by which a full line of Chinese or Japanese may fall short of its margin
NARROWEST, WIDE = 9.5, 20  # a column of those, and one so wide that two even lines are no accident
PROSE = 12  # the narrowest column that is justified
FLUSH = 0.1  # between the ends of justified lines
SLACK = 1.5  # by which a word must fit at a line's end, for it to be sure that it would have
_SEGMENT = re.compile("[^\t\n]+")


class Blocks:
    """A page's segments: its lines, cut at gutters. Each is measured in its own direction."""

    def __init__(self, text: str, rows: Indices, glyphs: Glyphs, page: tuple[float, float]) -> None:
        """`rows` are the glyphs of the characters of `text`, and `page` is a width and a height."""
        self.spans = [found.span() for found in _SEGMENT.finditer(text)]
        self._firsts = [start for start, _ in self.spans]
        self._rows, self._glyphs = rows, glyphs
        starts, stops = np.array(self.spans).T
        # The largest of three glyphs is not a footnote's number.
        some = rows[np.stack([starts, (starts + stops) // 2, stops - 1])]
        usual = some[glyphs.sizes[some].argsort(axis=0)[1], np.arange(len(starts))]
        self.sizes, self._ways = glyphs.sizes[usual], glyphs.directions[usual]
        (x, y), (cos, sin) = glyphs.origins[usual].T, self._ways.T
        self._baselines = y * cos - x * sin
        ends = rows[np.stack([starts, stops - 1])]
        along = (glyphs.origins[ends] * self._ways).sum(axis=2)
        self.starts, self.ends = along.min(axis=0), (along + glyphs.advances[ends]).max(axis=0)
        self._middles = self._ways @ np.divide(page, 2)  # of the page, along each
        self.below = self._nearest_below()
        self.above = np.full(len(starts) + 1, -1)
        self.above[self.below[::-1]] = np.arange(len(starts))[::-1]

    def _nearest_below(self) -> Indices:
        """For each segment, the first in the next line of its block, or -1."""
        own = np.arange(len(self.spans))[:, None]
        others = np.minimum(own + np.arange(1, SEARCHED + 1), len(own) - 1)
        steps = (self._baselines[others] - self._baselines[own]) / self.sizes[own]
        fits = (steps > LEADING[0]) & (steps < LEADING[1])
        fits &= (self.starts[others] < self.ends[own]) & (self.ends[others] > self.starts[own])
        fits &= (self._ways[others] * self._ways[own]).sum(axis=2) > 0.999
        nearest = np.where(fits, np.rint(2 * steps), np.inf).argmin(axis=1)
        return np.where(fits.any(axis=1), others[own[:, 0], nearest], -1)

    def at(self, place: int) -> int:
        """The segment that holds a character."""
        return bisect_right(self._firsts, place) - 1

    def are_alike(self, first: int, second: int) -> bool:
        """Whether two segments run the same way, in type of about the same size."""
        small, large = sorted(self.sizes[[first, second]].tolist())
        return bool(large < SIZE_RATIO * small and self._ways[first] @ self._ways[second] > 0.999)

    def following(self, segment: int) -> int:
        """Where a segment's text may go on: under it, or atop the next column. Otherwise -1."""
        if (after := segment + 1) == len(self.spans):
            return -1
        # The spaces of a justified line may be as wide as gutters.
        if self.is_wrap(segment) and self.is_justified(segment, self.starts[after]):
            return after
        if self.below[segment] >= 0:
            return int(self.below[segment])
        drop = (self._baselines[after] - self._baselines[segment]) / self.sizes[segment]
        if not self.are_alike(segment, after):
            return -1
        is_beside = self.starts[after] > self.ends[segment]
        return after if is_beside and drop < -LEADING[0] else -1

    def is_justified(self, segment: int, left: float | None = None) -> bool:
        """Whether a segment ends just where one near it does, which starts at some `left` too."""
        near = np.arange(max(segment - SEARCHED, 0), min(segment + SEARCHED, len(self.spans)))
        size, start = self.sizes[segment], self.starts[segment] if left is None else left
        is_flush = np.abs(self.ends[near] - self.ends[segment]) < FLUSH * size
        is_whole = self.starts[near] < min(start + RAGGED * size, self.ends[segment] - PROSE * size)
        return bool((is_flush & is_whole & (near != segment)).any())

    def is_wrap(self, segment: int) -> bool:
        """Whether the next segment starts a line that lies lower, and further back."""
        after, size = segment + 1, self.sizes[segment]
        drop = (self._baselines[after] - self._baselines[segment]) / size
        return bool(LEADING[0] < drop < LEADING[1] and self.starts[after] < self.ends[segment])

    def _margin(self, segment: int) -> float:
        """The furthest that a segment, or its neighbours in its block, reach."""
        near = (int(self.above[segment]), segment, int(self.below[segment]))
        return max(float(self.ends[n]) for n in near if n >= 0 and self.are_alike(segment, n))

    def has_room(self, segment: int, start: int, stop: int) -> bool:
        """Whether some characters would have fitted at the end of a segment."""
        width = self._glyphs.advances[self._rows[start:stop]].sum()
        return bool(
            self.ends[segment] + width + SLACK * self.sizes[segment] < self._margin(segment)
        )

    def is_full(self, segment: int) -> bool:
        """Whether a line of ideographs reaches a margin, so that it ended for want of room."""
        start, end, size = self.starts[segment], self.ends[segment], self.sizes[segment]
        if end - start < NARROWEST * size or end + RAGGED * size < self._margin(segment):
            return False
        near = slice(max(segment - 4 * SEARCHED, 0), segment + 4 * SEARCHED)
        is_long: Floats = self.ends[near] - self.starts[near] >= NARROWEST * size
        is_level = self._ways[near] @ self._ways[segment] > 0.999
        even = np.count_nonzero(is_level & (is_long > 0) & (abs(self.ends[near] - end) < size))
        # Margins are about as wide on both sides of a page.
        mirrored = 2 * self._middles[segment] - self.starts[near][is_level].min()
        return bool(even >= (2 if end - start > WIDE * size else 3) or end + 2 * size > mirrored)
