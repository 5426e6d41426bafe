"""From a photograph and its match to the flat page."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.flattening.lighting import even_out
from paragraph_py.flattening.refinement import refine_warp
from paragraph_py.flattening.unwarp import unwarped
from paragraph_py.geometry import Points
from paragraph_py.pack.page import Page

# A page that was indexed from an image has no size on paper. Its own pixels are taken for this.
UNITS_PER_INCH = {"pt": 72, "px": 150}
USUAL_DPI, USUAL_SIDE = 150, 4096  # the pixels are as many as Safari's canvas holds
PICTURE_KEYPOINTS = 20  # fewer are of a logo
MAX_PIXELS = 150_000_000  # A0 at 300 dpi has 140 million


def default_dpi(size: tuple[float, float]) -> float:
    """150, or less for a poster, which no photograph has the pixels for."""
    return min(USUAL_DPI, UNITS_PER_INCH["pt"] * USUAL_SIDE / max(size))


def flat_shape(page: Page, dpi: float) -> tuple[float, tuple[int, int]]:
    """The flat page's pixels in the page's unit, and its rows and columns."""
    scale, (width, height) = dpi / UNITS_PER_INCH[page.document.unit], page.size
    if not (scale > 0 and width * height * scale**2 <= MAX_PIXELS):
        raise ValueError(
            f"dpi is a positive number that gives at most {MAX_PIXELS:,} pixels, not {dpi}."
        )
    return scale, (max(round(height * scale), 1), max(round(width * scale), 1))


def _has_pictures(page: Page) -> bool:
    """A page of few words has keypoints too, but among its words."""
    return any(
        layer.points.in_picture.sum() >= PICTURE_KEYPOINTS
        if isinstance(layer.points, Keypoints)
        else layer.is_picture_blobs
        for layer in page.layers
    )


def flatten(page: Page, warp: Warp, photo: NDArray[np.uint8], dpi: float) -> NDArray[np.uint8]:
    """See `Match.flatten`."""
    scale, shape = flat_shape(page, dpi)
    warp = refine_warp(page, warp, Frame(photo))
    flat, seen = unwarped(np.atleast_3d(photo)[..., :3], warp, scale, shape)
    if trim := page.document.trim(page.name.page):  # beyond which the photograph shows the desk
        left, top, right, bottom = (max(round(side * scale), 0) for side in trim)
        seen[:top] = seen[bottom:] = seen[:, :left] = seen[:, right:] = False
    words: Points = np.zeros((0, 2))
    if page.layers and (first := page.layers[0]).points.ink is Ink.DARK:
        words = first.points.xy[first.lined] * scale
    even_out(flat, seen, words, _has_pictures(page))
    return flat if photo.ndim == 3 else flat[..., 0]
