"""Anchors, which record a place on a page, and the locations that they lead to elsewhere."""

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
    """A quote and its context, like the W3C's text quote selector. The text is folded."""

    page: int  # from 1
    before: str
    words: str
    after: str
    box: Rect  # of the first of `words`
    letters: int = 0  # how many the page has
    sketch: Hashes = field(default_factory=_no_hashes)  # a sample of the page's rarest phrases


@dataclass(frozen=True, eq=False)
class Repetition:
    """Another place in the same edition whose words could be mistaken for an anchor's."""

    selector: Selector
    margin: float  # by which the anchor's selector outscores this one at the anchor's own place


@dataclass(frozen=True, eq=False)
class Anchor:
    """Everything that is needed to find a place again, without the edition that it was in."""

    quote: Selector  # the words at the place, or else the nearest word
    size: Size  # of the page
    repetitions: tuple[Repetition, ...] = ()
    has_all_repetitions: bool = False  # whether they were sought in the whole document
    document: Hashes = field(default_factory=_no_hashes)  # a sample of the document's phrases
    # (N, 2) blobs in the page's unit: the nearest first, and then some from all over the page.
    landmarks: Points = field(default_factory=lambda: np.empty((0, 2)))
    landmarks_repeat: bool = False  # whether the nearest ones are arranged alike somewhere else
    is_pictorial: bool = False  # whether blobs identify the place better than words do
    in_margin: bool = False  # if so, it does not follow its word along the line
    covered: str | None = None  # the folded words under a mark, if they are known


@dataclass(frozen=True)
class Location:
    """Where an anchor's place is in an edition: a page, and the transform onto it."""

    page: int  # an index into the edition's `pages`
    scale: float = 1.0
    shift: tuple[float, float] = (0.0, 0.0)
    tokens: tuple[int, ...] = ()  # of that page, if it was found by its words
    corrected: bool = False  # whether the words there have changed

    def move(self, coordinates: Floats) -> Floats:
        """Transform (N, 2) points or (N, 4) rectangles from the old page to the new one."""
        moved = np.reshape(coordinates, (-1, 2)) * self.scale + self.shift
        return moved.round(DECIMALS).reshape(np.shape(coordinates))
