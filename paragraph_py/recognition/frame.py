"""A frame, and the views that can be taken of it. Pixels go no further than this module."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.blobs import Blobs, Ink, Pyramid, ScaleLevel
from paragraph_py.features.components import Components
from paragraph_py.features.leaders import without_leaders
from paragraph_py.features.resample import doubled, resample
from paragraph_py.features.rules import without_rules
from paragraph_py.features.shadows import evenly_lit
from paragraph_py.geometry import Floats, Indices, Mask, Matrix, Points, project
from paragraph_py.recognition.view import IDENTITY, View

REDRAWN = ScaleLevel(0, 6)  # the blur of a redrawn view: enough to hide nearest-pixel sampling
SHARP, LETTER_SIGMA = ScaleLevel(0, 4), 2.2  # the same for letters, and the pixels in their sigma
RULE_LENGTH, RULE_DEPTH = 32, 6  # pixels and grey levels; square-on, rules lie level again
MAX_REDRAWN = 4_000_000  # pixels
# Other thresholds, as times the usual one; firm blobs must survive the first.
THRESHOLD, GLYPH_THRESHOLD = (2.0, 0.5, 3.3), (1.3, 0.7)
FAINT = 0.4
FIRM_MISS = 0.7  # sigmas that a firm blob may move when the threshold does


def _within(xy: Points, size: tuple[int, int], margin: float | Floats = 0.0) -> Mask:
    x, y = xy.T
    return (x > margin) & (y > margin) & (x < size[0] - margin) & (y < size[1] - margin)


class Frame:
    """One picture from a camera or a file."""

    def __init__(self, image: NDArray[np.uint8]) -> None:
        if image.dtype != np.uint8 or not image.size or image.shape[2:] not in ((), (3,), (4,)):
            raise ValueError(
                "An image is a uint8 array of shape (H, W), (H, W, 3) or (H, W, 4), "
                f"not {image.dtype} of shape {image.shape}."
            )
        if image.ndim < 2:
            raise ValueError(f"An image has rows and columns, not the shape {image.shape}.")
        # Green is most of luminance and a sensor's sharpest channel, in RGB and BGR alike.
        self.pyramid = Pyramid(image if image.ndim == 2 else image[..., 1])
        self.height, self.width = image.shape[:2]
        self._looks: dict[tuple[ScaleLevel, Ink], Look] = {}

    def holds(self, xy: Points, margin: float | Floats = 0.0) -> Mask:
        """Mark the (N, 2) places that lie in the frame, at least `margin` pixels from its edge."""
        return _within(xy, (self.width, self.height), margin)

    @cached_property
    def shadowless(self) -> Frame:
        """The same frame, evenly lit."""
        return Frame(evenly_lit(self.pyramid.grey(0)[: self.height, : self.width]))

    def as_is(self, rung: ScaleLevel, ink: Ink = Ink.DARK) -> Look:
        """The frame as it is, at one scale."""
        if (rung, ink) not in self._looks:
            self._looks[rung, ink] = Look(self, self.pyramid, rung, ink)
        return self._looks[rung, ink]

    @property
    def looks(self) -> list[Look]:
        """The looks that have been taken of the frame as it is."""
        return list(self._looks.values())

    @cached_property
    def _doubled(self) -> Pyramid:
        return Pyramid(doubled(self.pyramid.grey(0)[: self.height, : self.width]))

    def enlarged(self, rung: ScaleLevel, ink: Ink) -> Look:
        """The frame at twice its size, for print of a few pixels, which whole pixels distort."""
        return Look(self, self._doubled, rung, ink, np.diag([0.5, 0.5, 1]))

    def redrawn(self, plane_to_frame: Matrix, area: Points, sigma: float, ink: Ink) -> Look:
        """Redraw the frame as if seen square-on to a plane in it.

        Args:
            plane_to_frame: where the plane lies.
            area: (N, 2) places on the plane that the close-up must take in.
            sigma: the blur, in the plane's unit.
            ink: what to look for.
        """
        low, high = area.min(axis=0) - 12 * sigma, area.max(axis=0) + 12 * sigma
        rung, pixels = (SHARP, LETTER_SIGMA) if ink is Ink.LETTERS else (REDRAWN, REDRAWN.sigma)
        unit = max(sigma / pixels, math.sqrt((high - low).prod() / MAX_REDRAWN))
        width, height = (np.ceil((high - low) / unit / 8) * 8).astype(int).tolist()
        to_frame = plane_to_frame @ np.array([[unit, 0, low[0]], [0, unit, low[1]], [0, 0, 1]])
        image = resample(self.pyramid, to_frame, width, height)
        image = without_rules(image, RULE_LENGTH * (3 if rung is SHARP else 1), RULE_DEPTH)
        return Look(self, Pyramid(image), rung, ink, to_frame)


class Look:
    """A frame at one scale, as it is or redrawn, and its blobs at any threshold."""

    def __init__(
        self,
        frame: Frame,
        pyramid: Pyramid,
        rung: ScaleLevel,
        ink: Ink,
        to_frame: Matrix = IDENTITY,
    ) -> None:
        # Not the frame itself, which holds us: the cycle would keep its pixels past the search.
        self._frame_size = frame.width, frame.height
        self._pyramid, self._to_frame = pyramid, to_frame
        self._rung, self._ink = rung, ink
        self._others = GLYPH_THRESHOLD if ink.is_small else THRESHOLD
        self._views: dict[float, View] = {}

    def at(self, threshold: float) -> View:
        """The blobs that stand out by this many times the usual contrast."""
        if threshold not in self._views:
            self._views[threshold] = self._take(self._rung, threshold)
        return self._views[threshold]

    def has(self, view: View) -> bool:
        """Whether a view was taken from this look."""
        return view in self._views.values()

    def _take(self, rung: ScaleLevel, threshold: float) -> View:
        blobs = self._pyramid.blobs(rung, self._ink, threshold)
        if self._to_frame is not IDENTITY:
            blobs = blobs.subset(_within(project(self._to_frame, blobs.xy), self._frame_size))
        return View(without_leaders(blobs), self._to_frame)

    @property
    def view(self) -> View:
        """The blobs at the usual threshold."""
        return self.at(1.0)

    @cached_property
    def views(self) -> list[View]:
        """The usual view, then those of other thresholds and a wider blur that show anything."""
        others = [*map(self.at, self._others), self._take(self._rung.coarser, FAINT)]
        return [self.view, *(view for view in others if len(view))]

    def _twins(self, view: View, blobs: Blobs) -> tuple[Indices, Mask]:
        rows, distances = view.at(blobs.xy)
        return rows, (distances < FIRM_MISS**2) & view.alike(rows, blobs.areas)

    @cached_property
    def firm(self) -> View:
        """The blobs that stay as they are at the next threshold: print, not creases or noise."""
        blobs = self.view.blobs
        return View(blobs.subset(self._twins(self.views[:2][-1], blobs)[1]), self._to_frame)

    @cached_property
    def twins(self) -> list[tuple[Indices, Mask]]:
        """For each of `views`: which of its blobs each firm blob is, and whether it is any."""
        return [self._twins(view, self.firm.blobs) for view in self.views]

    @cached_property
    def _patches(self) -> Components:
        return Components(self._pyramid.mask(self._rung.coarser, self._ink, FAINT))

    def patches(self, xy: Points) -> tuple[Indices, Floats]:
        """The patch of ink at each of (N, 2) places, or -1, and the area of every patch.

        Patches are taken with a wider blur and a faint threshold, which join a broken word.
        """
        scale = 2**self._rung.coarser.level
        return self._patches.at(xy / scale), self._patches.areas * scale**2

    def brightness(self, xy: Points) -> Floats:
        """How like bare paper each of (N, 2) places is, from 0 to 255."""
        grey = self._pyramid.brightness(xy, self._rung.level + 2)
        return 255 - grey if self._ink is Ink.LIGHT else grey
