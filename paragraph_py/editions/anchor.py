"""The record of a place on a page, and the place that it leads to in another edition."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from paragraph_py.content.hotspots import Size
from paragraph_py.content.words import DECIMALS, Rect
from paragraph_py.editions.text import Hashes
from paragraph_py.geometry import Floats, Points


def _no_hashes() -> Hashes:
    return np.empty(0, np.uint32)


@dataclass(frozen=True, eq=False)
class Selector:
    """Some words and their context, like the W3C's text quote selector. The text is folded."""

    page: int  # from 1
    before: str
    words: str
    after: str
    box: Rect  # of the first of `words`
    letters: int = 0  # on the page
    sketch: Hashes = field(default_factory=_no_hashes)  # a sample of the page's rarest phrases


@dataclass(frozen=True, eq=False)
class Twin:
    """Another place in the same edition that could be taken for an anchor's."""

    selector: Selector
    lead: float  # by which the anchor's own selector outscores this one at the anchor's place


@dataclass(frozen=True, eq=False)
class Anchor:
    """All that is needed to find a place again, without the edition that it was in."""

    quote: Selector  # the words at the place, or else the nearest one
    size: Size  # of the page
    twins: tuple[Twin, ...] = ()
    all_twins: bool = False  # whether they were sought in the whole document
    document: Hashes = field(default_factory=_no_hashes)  # a sample of its phrases
    # (N, 2) blobs in the page's unit: the nearest first, and then some from all over the page.
    landmarks: Points = field(default_factory=lambda: np.empty((0, 2)))
    repeated: bool = False  # the nearest landmarks are arranged alike somewhere else
    pictorial: bool = False  # blobs say more about the place than words do
    margin: bool = False  # it lies beside the text, and so does not follow a word along its line
    covered: str | None = None  # the folded words under a mark, if they are known


@dataclass(frozen=True)
class Location:
    """Where an anchor's place is now."""

    page: int  # its place in the edition's `pages`
    scale: float = 1.0
    shift: tuple[float, float] = (0.0, 0.0)
    tokens: tuple[int, ...] = ()  # of that page, if it was found by its words
    corrected: bool = False  # they are not all the words that were there

    def move(self, coordinates: Floats) -> Floats:
        """Take (N, 2) points or (N, 4) rectangles from the old page to the new one."""
        moved = np.reshape(coordinates, (-1, 2)) * self.scale + self.shift
        return moved.round(DECIMALS).reshape(np.shape(coordinates))
