"""Following a page by its pixels, from the last frame in which its print was paired.

That costs a fraction of pairing the print again. It is trusted only while the page looks just as it
did, so a turn to a similar page, or a finger, still has the print paired in that very frame.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from paragraph_py.alignment.warp import Warp
from paragraph_py.geometry import Floats, Matrix, with_ones
from paragraph_py.tracking.flow import CELL, Edges, Thumbnail, coarse_motions, subsample

SAMPLES, MIN_SAMPLES = 240, 40  # edges on the page
BARE_SAMPLES = 500  # places on the page that have no print
MIN_CORRELATION = 0.95  # see `Alignment`: at this scale, two pages of one layout reach 0.87
STEPS = 12  # at most: a steady hand needs two or three
MIN_SEEN = 0.82  # of the edges; by then there is as much new print in view, to be checked
INKED = -0.06  # the contrast of faint print
MAX_CHANGES = 3  # edges that have gone, or bare places that have ink: a few words make more


class KeyFrame:
    """A frame in which a page's place is known."""

    def __init__(self, thumbnail: Thumbnail, size: tuple[float, float], warp: Warp) -> None:
        self._thumbnail, self._size, self._warp = thumbnail, size, warp
        self._to_page = np.linalg.inv(warp.page_to_frame)

    @cached_property
    def _samples(self) -> tuple[Edges, Floats]:
        """The page's edges, and (3, N) bare points on it. Its surroundings may move differently."""
        plane = self._thumbnail.fine
        pixels, is_edge = plane.steepest
        on_page = self._warp.covers(self._size, plane.places(pixels))
        # A cell's steepest pixel lies towards the nearest print, and its middle does not.
        cells = plane.places(subsample(pixels[on_page & ~is_edge], BARE_SAMPLES)) / plane.to_frame
        bare = ((cells - 2) // CELL * CELL + 2 + CELL / 2) * plane.to_frame
        return Edges(plane, subsample(pixels[on_page & is_edge], SAMPLES)), with_ones(bare).T.copy()

    def place(self, thumbnail: Thumbnail, guess: Matrix) -> Matrix | None:
        """Refine a guess at the page's pose in a later frame; None if the page has changed."""
        if min(thumbnail.shape) < 8 * CELL or len(self._samples[0]) < MIN_SAMPLES:
            return None
        (edges, bare), start = self._samples, guess @ self._to_page
        found = edges.align(thumbnail.fine, start, STEPS)
        if (
            found.correlation < MIN_CORRELATION
        ):  # a jolt takes the page further than the fine scale reaches
            for rough in coarse_motions(self._thumbnail.coarse, thumbnail.coarse, start):
                if (
                    found := edges.align(thumbnail.fine, rough.motion, STEPS)
                ).correlation >= MIN_CORRELATION:
                    break
        if found.correlation < MIN_CORRELATION or found.seen < MIN_SEEN or not found.is_isotropic:
            return None
        contrasts, seen = thumbnail.fine.read(found.motion, bare)
        changes = found.lost + np.count_nonzero(contrasts * seen < INKED)
        return found.motion @ self._warp.page_to_frame if changes <= MAX_CHANGES else None
