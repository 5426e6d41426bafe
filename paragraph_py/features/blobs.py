"""Blobs: patches of ink that a blur has run together into words or letters."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Self

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask, Points

MIN_AREA = 1.5  # square sigmas; smaller blobs come and go with noise
SPECK_AREA = 14.0  # square sigmas. A few specks are punctuation, which helps,
LETTER_AREA = 50.0  # square sigmas, of a largish letter; so sigma is 0.16 mm in book print
MAX_LETTER = 15.0  # times a largish letter's area; a larger blob is no letter


class Ink(IntEnum):
    """The kinds of feature. Packs store these numbers."""

    DARK = 0
    LIGHT = 1  # print on a dark ground
    GLYPHS = 2  # only the cores of dark print, so that letters stand apart
    LETTERS = 3  # dark print without a blur: whole letters, the same from any near viewpoint
    KEYPOINTS = 4  # extrema of any tone, with codes: see keypoints.py

    @property
    def is_small(self) -> bool:
        """Whether the blobs are letters or parts of letters, which any two pages have in common."""
        return self in (Ink.GLYPHS, Ink.LETTERS)

    @property
    def contrast(self) -> float:
        """The share of the surrounding brightness by which such ink stands out in a photograph."""
        return (0.03, 0.03, 0.105, 0.18)[self]


@dataclass(frozen=True)
class Blobs:
    """The centroids and areas of an image's blobs. Matching needs nothing else of the image."""

    xy: Points  # (N, 2) centroids
    areas: Floats  # (N,) in the square of the centroids' unit
    sigma: float  # the blur that made them, in the centroids' unit
    ink: Ink = Ink.DARK

    def __len__(self) -> int:
        return len(self.areas)

    def subset(self, rows: Indices | Mask) -> Blobs:
        """Return some of the blobs."""
        return Blobs(self.xy[rows], self.areas[rows], self.sigma, self.ink)

    def scaled(self, factor: float) -> Self:
        """Return the same blobs with all lengths multiplied by `factor`."""
        areas = self.areas * factor**2
        return replace(self, xy=self.xy * factor, areas=areas, sigma=self.sigma * factor)


def letter_blobs(xy: Points, areas: Floats) -> Blobs:
    """Make `Blobs` of letters. No blur made them, so their sigma is derived from their size."""
    usual, ordered = LETTER_AREA, np.sort(areas)
    if len(areas):  # the median by ink, so that dots count for little, but no blot for much
        ink = np.minimum(ordered, 2 * ordered[len(areas) * 19 // 20]).cumsum()
        usual = float(ordered[ink.searchsorted(ink[-1] / 2)])
    square = usual / LETTER_AREA
    blobs = Blobs(xy, areas, math.sqrt(square), Ink.LETTERS)
    return blobs.subset((areas > MIN_AREA * square) & (areas < MAX_LETTER * usual))
