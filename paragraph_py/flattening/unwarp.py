"""Resample a photograph onto its page's own rectangle."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.warp import Warp
from paragraph_py.geometry import Floats, Mask

Image = NDArray[np.uint8]  # (H, W, C)

GRID_SPACING = 8  # pixels between the nodes at which the warp is computed exactly
BAND_PIXELS = 200_000  # processed at a time, to bound memory


def interpolate_grid(nodes: Floats, rows: Floats, columns: Floats) -> Floats:
    """Interpolate (R, C, ...) values linearly, at fractional rows and columns."""
    for axis, coordinates in enumerate((rows, columns)):
        coordinates = coordinates.clip(0, nodes.shape[axis] - 1)
        low = coordinates.astype(np.intp)
        share = (coordinates - low).astype(np.float32).reshape(-1, *[1] * (nodes.ndim - 1 - axis))
        first = nodes.take(low, axis)
        nodes = first + (nodes.take(low + 1, axis, mode="clip") - first) * share
    return nodes


def downsample(image: Image, factor: int) -> Image:
    """Average square blocks of pixels, dropping any rows and columns that are left over."""
    if factor == 1:
        return image
    height, width = (side // factor * factor for side in image.shape[:2])
    rows = sum(image[n:height:factor, :width].astype(np.uint32) for n in range(factor))
    sums = sum(np.asarray(rows)[:, n::factor] for n in range(factor))
    return np.asarray((sums + factor**2 // 2) // factor**2, np.uint8)


def _sample_bilinear(image: Image, x: Floats, y: Floats) -> Floats:
    """Sample an image bilinearly. The origin is at the corner of the first pixel."""
    height, width, channels = image.shape
    x, y = (x - 0.5).clip(0, width - 1), (y - 0.5).clip(0, height - 1)
    left, top = x.astype(np.int32), y.astype(np.int32)
    across, down = (each.astype(np.float32)[..., None] for each in (x - left, y - top))
    pixels, first = image.reshape(-1, channels), top * width + left

    def along_row(at: NDArray[np.int32]) -> Floats:
        here = pixels.take(at, 0, mode="clip").astype(np.float32)
        return here + (pixels.take(at + 1, 0, mode="clip") - here) * across

    upper = along_row(first)
    return upper + (along_row(first + width) - upper) * down


def unwarp(photo: Image, warp: Warp, scale: float, shape: tuple[int, int]) -> tuple[Image, Mask]:
    """Return the flat image of a page, resampled from a photograph of it.

    Args:
        photo: (H, W, C).
        warp: from the page to the photograph.
        scale: pixels of the result per page unit.
        shape: the result's rows and columns.

    Returns:
        The image, and a mask of the pixels that lie within the photograph.
    """
    ys, xs = (np.arange(side // GRID_SPACING + 2) * (GRID_SPACING / scale) for side in shape)
    nodes = warp.to_frame(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2))
    size = np.array(photo.shape[1::-1])
    nodes = nodes.clip(-size, 2 * size).astype(np.float32).reshape(len(ys), len(xs), 2)

    # Downsample a much finer photograph first, or thin strokes would fall between the samples.
    steps = np.hypot(*(nodes[1:, 1:] - nodes[:-1, :-1]).T).T / (GRID_SPACING * 2**0.5)
    inside = ((nodes[1:, 1:] > 0) & (nodes[1:, 1:] < size)).all(axis=2)
    factor = int(np.clip(np.median(steps[inside]) + 0.25, 1, size.min())) if inside.any() else 1
    small = np.ascontiguousarray(downsample(photo, factor))

    page, visible = np.empty((*shape, photo.shape[2]), np.uint8), np.empty(shape, np.bool_)
    rows, columns = ((np.arange(side) + 0.5) / GRID_SPACING for side in shape)
    for top in range(0, shape[0], step := BAND_PIXELS // shape[1] + 1):
        band = slice(top, top + step)
        x, y = np.moveaxis(interpolate_grid(nodes, rows[band], columns), 2, 0)
        visible[band] = (x > 0) & (y > 0) & (x < size[0]) & (y < size[1])
        page[band] = _sample_bilinear(small, x / factor, y / factor) + np.float32(0.5)
    return page, visible
