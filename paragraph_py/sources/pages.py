"""What every kind of source gives to indexing."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from paragraph_py.features.lanes import Grey

POINTS_PER_MM = 72 / 25.4
WORD_SIGMA_MM = 0.42  # the blur that runs the letters of book print into words
A4_MM2 = 210 * 297
POSTER_MM2 = 1.8 * A4_MM2  # takes in A3 and tabloid
PIXELS_PER_MM = 4.95  # puts that blur on a rung of the ladder, with the glyphs' rung below it
MIN_PIXELS = 1_000_000  # small pages are enlarged to this
MAX_PIXELS = 8_000_000  # A2 at PIXELS_PER_MM has 6.1 million; a zoom above 2 raises it
MAX_SIDE = 32_000  # pixels; a sliver's short side is padded, which would multiply its area


@dataclass(frozen=True)
class PageImage:
    """A page as pixels."""

    grey: Grey
    size: tuple[float, float]  # width and height in the page's unit: PDF points, or pixels
    scale: float  # pixels of `grey` in that unit
    usual_sigma: float  # pixels of blur that would suit book print
    scanned: bool = False
    poster: bool = False  # a large sheet, whose print may be of any size, and of several
    missing_fonts: tuple[str, ...] = ()  # for want of which some of the page's text is not drawn


class Imposition(NamedTuple):
    """The fields of a `Document` that say how its pages stand to the printed ones."""

    trims: tuple[tuple[float, float, float, float], ...] = ()
    spreads: bool = False


class Source(Protocol):
    """An open PDF or image."""

    unit: str  # of places on its pages: "pt" or "px"
    locked: bool  # whether it needs a password

    def __len__(self) -> int: ...

    def title(self) -> str:
        """The title in the file's properties, if any."""

    def language(self) -> str:
        """The tag of the language that the file says it is in, if any."""

    def labels(self) -> tuple[str, ...]:
        """Each page's printed label, or none where they are just the numbers."""

    def imposition(self) -> Imposition:
        """How its pages stand to the printed ones."""

    def page(self, index: int, zoom: float = 1) -> PageImage:
        """Give a page, counted from 0."""


def working_scale(size: tuple[float, float], wanted: float, zoom: float = 1) -> float:
    """Keep a page's pixels within bounds, in whole steps of the ladder."""
    wanted *= zoom
    pixels = size[0] * size[1] * wanted**2
    if pixels < MIN_PIXELS:
        wanted *= 2 ** (math.ceil(math.log2(MIN_PIXELS / pixels)) / 2)
    else:
        wanted *= min(1.0, math.sqrt(MAX_PIXELS * max(zoom / 2, 1) ** 2 / pixels))
    return min(wanted, MAX_SIDE / max(size))
