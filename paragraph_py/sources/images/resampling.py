"""Resample a decoded image to a page. This uses only numpy, since the browser has no Pillow."""

from __future__ import annotations

import math
import os

import numpy as np

from paragraph_py.errors import SourceError
from paragraph_py.features.lanes import Grey
from paragraph_py.sources.pages import A4_MM2, MAX_SIDE, PIXELS_PER_MM, WORD_SIGMA_MM, PageImage

MAX_IMAGE_PIXELS = 210_000_000  # phones reach 200 million; A2 at 600 dpi has 139 million
MAX_IMAGE_SIDE = 65_535  # pixels: the most that a JPEG can have
MAX_TIFF_PAGES = 5_000  # seeking to a page reads through all those before it
HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
LARGE_SHEET_SCALE = 0.6  # a scan that would shrink more may be a large sheet of small print
CUBIC_RADIUS = 2  # pixels on each side that a bicubic filter reads


def too_many_pixels_error(path: str | os.PathLike[str]) -> SourceError:
    """Return the error for an image that exceeds the size limits."""
    return SourceError(
        f"{path}: the image has over {MAX_IMAGE_PIXELS // 10**6} megapixels, or over "
        f"{MAX_IMAGE_SIDE:,} pixels a side; make it smaller."
    )


def check_image_size(path: str | os.PathLike[str], size: tuple[int, int]) -> None:
    """Refuse an image by the width and height in its header, before it is decoded."""
    if size[0] * size[1] > MAX_IMAGE_PIXELS or max(size) > MAX_IMAGE_SIDE:
        raise too_many_pixels_error(path)


def _scale_as_a4(size: tuple[int, int]) -> float:
    """Return the scale that brings a scan to `PIXELS_PER_MM`, assuming that its paper is A4."""
    return math.sqrt(A4_MM2 / (size[0] * size[1])) * PIXELS_PER_MM


def working_size(size: tuple[int, int], zoom: float = 1) -> tuple[int, int]:
    """Return the width and height at which an image of this size is indexed."""
    as_a4 = _scale_as_a4(size)
    scale = min(as_a4 * (max(zoom, 2) if as_a4 < LARGE_SHEET_SCALE else zoom), MAX_SIDE / max(size))
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def _resample_rows(grey: Grey, count: int) -> Grey:
    """Resample an image to `count` rows, as Pillow's bicubic filter does."""
    if count == len(grey):
        return grey
    step = len(grey) / count
    spread = max(step, 1)
    centres = (np.arange(count) + 0.5) * step
    radius = math.ceil(CUBIC_RADIUS * spread)
    rows = centres.astype(np.int32) + np.arange(-radius, radius + 1)[:, None]
    distance = np.abs(rows + 0.5 - centres) / spread
    near = (1.5 * distance - 2.5) * distance**2 + 1
    far = ((2.5 - 0.5 * distance) * distance - 4) * distance + 2
    weights = np.where(distance < 1, near, far) * (distance < CUBIC_RADIUS)
    weights *= (rows >= 0) & (rows < len(grey))
    weights = (weights / weights.sum(axis=0)).astype(np.float32)
    grey = np.ascontiguousarray(grey)
    total = np.full((count, grey.shape[1]), 0.5, np.float32)
    for row, weight in zip(rows, weights):
        total += grey.take(row, axis=0, mode="clip") * weight[:, None]
    return total.clip(0, 255, out=total).astype(np.uint8)


def make_page_image(grey: Grey, size: tuple[int, int], zoom: float = 1) -> PageImage:
    """Return a scan or a photograph as a page to index.

    Args:
        grey: (H, W) upright pixels on white, at any scale; `working_size` is quickest.
        size: the whole image's upright width and height, which become the page's coordinates.
        zoom: as for `working_size`.
    """
    width, height = working_size(size, zoom)
    grey = np.ascontiguousarray(_resample_rows(_resample_rows(grey, height).T, width).T)
    scale = max(width, height) / max(size)
    sigma = WORD_SIGMA_MM * PIXELS_PER_MM * scale / _scale_as_a4(size)
    return PageImage(grey, size, scale, sigma, scanned=True)
