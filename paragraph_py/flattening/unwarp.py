"""Redrawing a photograph on its page's own rectangle."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.warp import Warp
from paragraph_py.geometry import Floats, Mask

Image = NDArray[np.uint8]  # (H, W, C)

NODE_PIXELS = 8  # between the places at which the warp is worked out
BAND_PIXELS = 200_000  # that are drawn at a time, to bound memory


def enlarged(nodes: Floats, rows: Floats, columns: Floats) -> Floats:
    """Interpolate (R, C, ...) values linearly, at fractional rows and columns."""
    for axis, places in enumerate((rows, columns)):
        places = places.clip(0, nodes.shape[axis] - 1)
        low = places.astype(np.intp)
        share = (places - low).astype(np.float32).reshape(-1, *[1] * (nodes.ndim - 1 - axis))
        first = nodes.take(low, axis)
        nodes = first + (nodes.take(low + 1, axis, mode="clip") - first) * share
    return nodes


def shrunk(image: Image, factor: int) -> Image:
    """Average blocks of pixels, less any rows and columns that are left over."""
    if factor == 1:
        return image
    height, width = (side // factor * factor for side in image.shape[:2])
    rows = sum(image[n:height:factor, :width].astype(np.uint32) for n in range(factor))
    sums = sum(np.asarray(rows)[:, n::factor] for n in range(factor))
    return np.asarray((sums + factor**2 // 2) // factor**2, np.uint8)


def _sampled(image: Image, x: Floats, y: Floats) -> Floats:
    """Bilinear, with the origin at the corner of the first pixel."""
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


def unwarped(photo: Image, warp: Warp, scale: float, shape: tuple[int, int]) -> tuple[Image, Mask]:
    """Draw a page from a photograph of it.

    Args:
        photo: (H, W, C).
        warp: from the page to the photograph.
        scale: pixels of the result in the page's unit.
        shape: its rows and columns.

    Returns:
        The page, and (rows, columns) where the photograph takes it in.
    """
    ys, xs = (np.arange(side // NODE_PIXELS + 2) * (NODE_PIXELS / scale) for side in shape)
    nodes = warp.to_frame(np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2))
    size = np.array(photo.shape[1::-1])
    nodes = nodes.clip(-size, 2 * size).astype(np.float32).reshape(len(ys), len(xs), 2)

    # A photograph that is far finer than the result would lose thin strokes between the samples.
    steps = np.hypot(*(nodes[1:, 1:] - nodes[:-1, :-1]).T).T / (NODE_PIXELS * 2**0.5)
    inside = ((nodes[1:, 1:] > 0) & (nodes[1:, 1:] < size)).all(axis=2)
    factor = int(np.clip(np.median(steps[inside]) + 0.25, 1, size.min())) if inside.any() else 1
    small = np.ascontiguousarray(shrunk(photo, factor))

    page, seen = np.empty((*shape, photo.shape[2]), np.uint8), np.empty(shape, np.bool_)
    rows, columns = ((np.arange(side) + 0.5) / NODE_PIXELS for side in shape)
    for top in range(0, shape[0], step := BAND_PIXELS // shape[1] + 1):
        band = slice(top, top + step)
        x, y = np.moveaxis(enlarged(nodes, rows[band], columns), 2, 0)
        seen[band] = (x > 0) & (y > 0) & (x < size[0]) & (y < size[1])
        page[band] = _sampled(small, x / factor, y / factor) + np.float32(0.5)
    return page, seen
