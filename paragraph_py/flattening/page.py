"""Flatten a photograph of a page, given its match."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.flattening.lighting import correct_illumination
from paragraph_py.flattening.refinement import refine_warp
from paragraph_py.flattening.unwarp import unwarp
from paragraph_py.geometry import Points
from paragraph_py.pack.page import Page

# A page that was indexed from an image has no size on paper, so its pixels are taken as 150 dpi.
UNITS_PER_INCH = {"pt": 72, "px": 150}
# The side is in pixels: the most that Safari's canvas holds.
DEFAULT_DPI, MAX_DEFAULT_SIDE = 150, 4096
MIN_PICTURE_KEYPOINTS = 20  # fewer are just a logo
MAX_PIXELS = 150_000_000  # A0 at 300 dpi has 140 million


def default_dpi(size: tuple[float, float]) -> float:
    """Return 150, or less for a poster, since no photograph has that many pixels."""
    return min(DEFAULT_DPI, UNITS_PER_INCH["pt"] * MAX_DEFAULT_SIDE / max(size))


def flat_shape(page: Page, dpi: float) -> tuple[float, tuple[int, int]]:
    """Return the flat image's pixels per page unit, and its (rows, columns)."""
    scale, (width, height) = dpi / UNITS_PER_INCH[page.document.unit], page.size
    if not (scale > 0 and width * height * scale**2 <= MAX_PIXELS):
        raise ValueError(
            f"dpi is a positive number that gives at most {MAX_PIXELS:,} pixels, not {dpi}."
        )
    return scale, (max(round(height * scale), 1), max(round(width * scale), 1))


def _has_pictures(page: Page) -> bool:
    """Return whether a page has pictures. Keypoints among sparse words do not count."""
    return any(
        layer.points.in_picture.sum() >= MIN_PICTURE_KEYPOINTS
        if isinstance(layer.points, Keypoints)
        else layer.is_picture_blobs
        for layer in page.layers
    )


def flatten(page: Page, warp: Warp, photo: NDArray[np.uint8], dpi: float) -> NDArray[np.uint8]:
    """Return the page as a flat, evenly lit image. See `Match.flatten`."""
    scale, shape = flat_shape(page, dpi)
    warp = refine_warp(page, warp, Frame(photo))
    flat, visible = unwarp(np.atleast_3d(photo)[..., :3], warp, scale, shape)
    if trim := page.document.trim(page.name.page):  # beyond it, the photograph shows the desk
        left, top, right, bottom = (max(round(side * scale), 0) for side in trim)
        visible[:top] = visible[bottom:] = visible[:, :left] = visible[:, right:] = False
    words: Points = np.zeros((0, 2))
    if page.layers and (first := page.layers[0]).points.ink is Ink.DARK:
        words = first.points.xy[first.lined] * scale
    correct_illumination(flat, visible, words, _has_pictures(page))
    return flat if photo.ndim == 3 else flat[..., 0]
