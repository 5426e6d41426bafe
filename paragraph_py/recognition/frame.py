"""A frame, and the views that can be taken of it. Pixels go no further than this module."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from paragraph_py.extraction.blobs import FRAME_CONTRAST, Blobs, Pyramid, Rung
from paragraph_py.extraction.components import Components
from paragraph_py.extraction.resample import resample
from paragraph_py.geometry import Floats, Indices, Mask, Matrix, Points, project
from paragraph_py.keys.leaders import without_leaders
from paragraph_py.recognition.view import View

REDRAWN = Rung(0, 6)  # the blur of a redrawn view: enough to hide nearest-pixel sampling
MAX_REDRAWN = 4_000_000  # pixels
OTHER_CONTRASTS = (0.06, 0.012, 0.10)  # the first is the one that firm blobs must survive
FIRM_MISS = 0.7  # sigmas that a firm blob may move when the threshold does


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
        self._views: dict[tuple[Rung, bool, float], View] = {}

    def holds(self, xy: Points, margin: float = 0.0) -> Mask:
        """Mark the (N, 2) places that lie in the frame, at least `margin` pixels from its edge."""
        x, y = xy.T
        return (x > margin) & (y > margin) & (x < self.width - margin) & (y < self.height - margin)

    def view(self, rung: Rung, light: bool = False, contrast: float = FRAME_CONTRAST) -> View:
        """The frame as it is, at one scale."""
        if (key := (rung, light, contrast)) not in self._views:
            self._views[key] = View(without_leaders(self.pyramid.blobs(rung, light, contrast)))
        return self._views[key]

    def close_up(self, plane_to_frame: Matrix, area: Points, sigma: float, light: bool) -> CloseUp:
        """Redraw the frame as if seen square-on to a plane in it.

        Args:
            plane_to_frame: where the plane lies.
            area: (N, 2) places on the plane that the close-up must take in.
            sigma: the blur, in the plane's unit.
            light: look for light print on dark.
        """
        low, high = area.min(axis=0) - 12 * sigma, area.max(axis=0) + 12 * sigma
        unit = max(sigma / REDRAWN.sigma, math.sqrt((high - low).prod() / MAX_REDRAWN))
        width, height = (np.ceil((high - low) / unit / 8) * 8).astype(int).tolist()
        to_frame = plane_to_frame @ np.array([[unit, 0, low[0]], [0, unit, low[1]], [0, 0, 1]])
        image = resample(self.pyramid, to_frame, width, height)
        return CloseUp(self, Pyramid(image), to_frame, light)


class CloseUp:
    """A frame redrawn at one even scale, and its blobs at several thresholds."""

    def __init__(self, frame: Frame, pyramid: Pyramid, to_frame: Matrix, light: bool) -> None:
        self._frame, self._pyramid, self._to_frame, self._light = frame, pyramid, to_frame, light
        self.view = self._at(FRAME_CONTRAST)

    def _at(self, contrast: float) -> View:
        blobs = self._pyramid.blobs(REDRAWN, self._light, contrast)
        blobs = blobs.subset(self._frame.holds(project(self._to_frame, blobs.xy)))
        return View(without_leaders(blobs), self._to_frame)

    @cached_property
    def views(self) -> list[View]:
        """The usual view, and then those of the other thresholds that show anything."""
        return [self.view, *(view for view in map(self._at, OTHER_CONTRASTS) if len(view))]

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
    def patches(self) -> Components:
        """The ink at the faintest threshold, where the pieces of a broken word have joined."""
        return Components(self._pyramid.ink(REDRAWN, self._light, min(OTHER_CONTRASTS)))

    def brightness(self, xy: Points) -> Floats:
        """How like bare paper each of (N, 2) places is, from 0 to 255."""
        grey = self._pyramid.brightness(xy, 2)
        return 255 - grey if self._light else grey
