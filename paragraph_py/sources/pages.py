"""The interface that every source offers to indexing, and the resolution of a page's image."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from paragraph_py.features.lanes import Grey

POINTS_PER_MM = 72 / 25.4
WORD_SIGMA_MM = 0.42  # the blur that merges the letters of book print into word blobs
A4_MM2 = 210 * 297
POSTER_MM2 = 1.8 * A4_MM2  # a larger page is a poster; A3 and tabloid are included
PIXELS_PER_MM = 4.95  # puts that blur on a scale level, with the glyphs' level just below it
MIN_PIXELS = 1_000_000  # small pages are enlarged to this
MAX_PIXELS = 8_000_000  # A2 at PIXELS_PER_MM has 6.1 million; a zoom above 2 raises it
MAX_SIDE = 32_000  # pixels; a very thin page's short side is padded, which would multiply its area


@dataclass(frozen=True)
class PageImage:
    """A page as a greyscale image, with its geometry."""

    grey: Grey
    size: tuple[float, float]  # width and height in the page's unit: PDF points, or pixels
    scale: float  # pixels of `grey` per page unit
    usual_sigma: float  # the blur, in pixels, that would suit book print
    scanned: bool = False
    poster: bool = False  # a large sheet, whose print may be of any size, or of several sizes
    missing_fonts: tuple[str, ...] = ()  # fonts whose absence left some of the text undrawn


class Imposition(NamedTuple):
    """The fields of a `Document` that relate its pages to the printed ones."""

    trims: tuple[tuple[float, float, float, float], ...] = ()
    spreads: bool = False


class Source(Protocol):
    """An open PDF or image."""

    unit: str  # of page coordinates: "pt" or "px"
    locked: bool  # whether it needs a password

    def __len__(self) -> int: ...

    def title(self) -> str:
        """Return the title in the file's properties, or ""."""

    def language(self) -> str:
        """Return the language tag that the file declares, or ""."""

    def labels(self) -> tuple[str, ...]:
        """Return each page's printed label, or () if they are just the page numbers."""

    def imposition(self) -> Imposition:
        """Return the pages' trim boxes, and whether they are two-page spreads."""

    def page(self, index: int, zoom: float = 1) -> PageImage:
        """Return a page, counted from 0, at `zoom` times the usual resolution."""


def working_scale(size: tuple[float, float], scale: float, zoom: float = 1) -> float:
    """Return the pixels per page unit to render at: `scale * zoom`, kept within the limits.

    A small page is enlarged by whole scale levels.
    """
    scale *= zoom
    pixels = size[0] * size[1] * scale**2
    if pixels < MIN_PIXELS:
        scale *= 2 ** (math.ceil(math.log2(MIN_PIXELS / pixels)) / 2)
    else:
        scale *= min(1.0, math.sqrt(MAX_PIXELS * max(zoom / 2, 1) ** 2 / pixels))
    return min(scale, MAX_SIDE / max(size))
