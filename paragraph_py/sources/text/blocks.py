"""Page layout: which line lies under which, within a paragraph, a column or a table cell."""

from __future__ import annotations

import re
from bisect import bisect_right

import numpy as np

from paragraph_py.geometry import Floats, Indices
from paragraph_py.sources.text.glyphs import Glyphs

SEARCH_WINDOW = 24  # segments searched for the one below; enough for a row of a wide table
# Lengths are in ems.
LINE_SPACING = 0.6, 2.7  # from one baseline to the next: up to double spacing
MAX_SIZE_RATIO = 1.15  # between the font sizes of two lines of one block
MAX_SHORTFALL = 1.6  # by which a full line of Chinese or Japanese may stop short of its margin
MIN_CJK_COLUMN = 9.5  # the narrowest column of Chinese or Japanese
WIDE_CJK_COLUMN = 20  # in one this wide, two lines of equal length are no accident
MIN_JUSTIFIED_COLUMN = 12  # the narrowest column that is justified
FLUSH_TOLERANCE = 0.1  # between the ends of justified lines
FIT_MARGIN = 1.5  # the spare room needed to be sure that a word would have fitted on a line
_SEGMENT = re.compile("[^\t\n]+")


class Blocks:
    """A page's segments, which are its lines cut at gutters, each measured in its own direction."""

    def __init__(self, text: str, rows: Indices, glyphs: Glyphs, page: tuple[float, float]) -> None:
        """`rows` gives each character's row in `glyphs`, and `page` is the width and height."""
        self.spans = [found.span() for found in _SEGMENT.finditer(text)]
        self._start_offsets = [start for start, _ in self.spans]
        self._rows, self._glyphs = rows, glyphs
        starts, stops = np.array(self.spans).T
        # The median size of three glyphs is not that of a footnote number.
        samples = rows[np.stack([starts, (starts + stops) // 2, stops - 1])]
        typical = samples[glyphs.sizes[samples].argsort(axis=0)[1], np.arange(len(starts))]
        self.sizes, self._directions = glyphs.sizes[typical], glyphs.directions[typical]
        (x, y), (cos, sin) = glyphs.origins[typical].T, self._directions.T
        self._baselines = y * cos - x * sin
        ends = rows[np.stack([starts, stops - 1])]
        along = (glyphs.origins[ends] * self._directions).sum(axis=2)
        self.starts, self.ends = along.min(axis=0), (along + glyphs.advances[ends]).max(axis=0)
        self._page_centres = self._directions @ np.divide(page, 2)  # along each segment's direction
        self.below = self._nearest_below()
        self.above = np.full(len(starts) + 1, -1)
        self.above[self.below[::-1]] = np.arange(len(starts))[::-1]

    def _nearest_below(self) -> Indices:
        """Return, for each segment, the first segment on the next line of its block, or -1."""
        own = np.arange(len(self.spans))[:, None]
        others = np.minimum(own + np.arange(1, SEARCH_WINDOW + 1), len(own) - 1)
        steps = (self._baselines[others] - self._baselines[own]) / self.sizes[own]
        fits = (steps > LINE_SPACING[0]) & (steps < LINE_SPACING[1])
        fits &= (self.starts[others] < self.ends[own]) & (self.ends[others] > self.starts[own])
        fits &= (self._directions[others] * self._directions[own]).sum(axis=2) > 0.999
        nearest = np.where(fits, np.rint(2 * steps), np.inf).argmin(axis=1)
        return np.where(fits.any(axis=1), others[own[:, 0], nearest], -1)

    def segment_at(self, offset: int) -> int:
        """Return the segment that holds the character at an offset in the text."""
        return bisect_right(self._start_offsets, offset) - 1

    def have_same_style(self, first: int, second: int) -> bool:
        """Return whether two segments have the same direction, and about the same font size."""
        small, large = sorted(self.sizes[[first, second]].tolist())
        return bool(
            large < MAX_SIZE_RATIO * small
            and self._directions[first] @ self._directions[second] > 0.999
        )

    def next_segment(self, segment: int) -> int:
        """Return where a segment's text may continue (below it, or atop the next column), or -1."""
        if (after := segment + 1) == len(self.spans):
            return -1
        # The spaces of a justified line may be as wide as gutters.
        if self.wraps_to_next(segment) and self.is_justified(segment, self.starts[after]):
            return after
        if self.below[segment] >= 0:
            return int(self.below[segment])
        drop = (self._baselines[after] - self._baselines[segment]) / self.sizes[segment]
        if not self.have_same_style(segment, after):
            return -1
        is_beside = self.starts[after] > self.ends[segment]
        return after if is_beside and drop < -LINE_SPACING[0] else -1

    def is_justified(self, segment: int, left: float | None = None) -> bool:
        """Return whether a nearby full-width segment ends exactly where this one does.

        That one must start at about `left`, which by default is where this one starts.
        """
        near = np.arange(
            max(segment - SEARCH_WINDOW, 0), min(segment + SEARCH_WINDOW, len(self.spans))
        )
        size, start = self.sizes[segment], self.starts[segment] if left is None else left
        is_flush = np.abs(self.ends[near] - self.ends[segment]) < FLUSH_TOLERANCE * size
        is_whole = self.starts[near] < min(
            start + MAX_SHORTFALL * size, self.ends[segment] - MIN_JUSTIFIED_COLUMN * size
        )
        return bool((is_flush & is_whole & (near != segment)).any())

    def wraps_to_next(self, segment: int) -> bool:
        """Return whether the following segment starts a new line, lower down and further back."""
        after, size = segment + 1, self.sizes[segment]
        drop = (self._baselines[after] - self._baselines[segment]) / size
        return bool(
            LINE_SPACING[0] < drop < LINE_SPACING[1] and self.starts[after] < self.ends[segment]
        )

    def _margin(self, segment: int) -> float:
        """Return the furthest end of a segment and its neighbours above and below."""
        near = (int(self.above[segment]), segment, int(self.below[segment]))
        return max(float(self.ends[n]) for n in near if n >= 0 and self.have_same_style(segment, n))

    def has_room(self, segment: int, start: int, stop: int) -> bool:
        """Return whether the text from `start` to `stop` would have fitted after a segment."""
        width = self._glyphs.advances[self._rows[start:stop]].sum()
        return bool(
            self.ends[segment] + width + FIT_MARGIN * self.sizes[segment] < self._margin(segment)
        )

    def reaches_margin(self, segment: int) -> bool:
        """Return whether a line of ideographs reaches the margin, and so ended by wrapping."""
        start, end, size = self.starts[segment], self.ends[segment], self.sizes[segment]
        is_narrow = end - start < MIN_CJK_COLUMN * size
        if is_narrow or end + MAX_SHORTFALL * size < self._margin(segment):
            return False
        near = slice(max(segment - 4 * SEARCH_WINDOW, 0), segment + 4 * SEARCH_WINDOW)
        is_long: Floats = self.ends[near] - self.starts[near] >= MIN_CJK_COLUMN * size
        is_level = self._directions[near] @ self._directions[segment] > 0.999
        aligned = np.count_nonzero(is_level & (is_long > 0) & (abs(self.ends[near] - end) < size))
        # Margins are about as wide on both sides of a page.
        mirrored = 2 * self._page_centres[segment] - self.starts[near][is_level].min()
        return bool(
            aligned >= (2 if end - start > WIDE_CJK_COLUMN * size else 3)
            or end + 2 * size > mirrored
        )
