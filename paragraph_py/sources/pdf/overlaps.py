"""Find overlaps among many boxes by rasterising them. A scatter plot has too many pairs to list."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask

OVERLAP_TOLERANCE = 1.0  # pixels by which boxes may overlap and still count as separate
MAX_PAIRWISE_BOXES = 700  # up to this many, comparing every pair is quicker than rasterising
COLOURS = 8  # the bits of a byte


def _pixel_slices(
    boxes: Floats, shape: tuple[int, ...], inset: float
) -> Iterator[tuple[slice, slice]]:
    """Yield the pixels whose centres lie more than `inset` inside each of (N, 4) boxes."""
    inner = np.rint(boxes + np.multiply(inset, [1, 1, -1, -1])).clip(0, max(shape))
    for left, top, right, bottom in inner.astype(np.intp).tolist():
        yield slice(top, bottom), slice(left, right)


def overlap_mask(boxes: Floats, shape: tuple[int, ...]) -> Mask:
    """Return a mask of `shape` that is True where any two of (N, 4) pixel boxes overlap."""
    if len(boxes) <= MAX_PAIRWISE_BOXES:  # most boxes overlap no other, and need no rasterising
        left, top, right, bottom = boxes.T
        meet = (left < right[:, None] - OVERLAP_TOLERANCE / 2) & (
            top < bottom[:, None] - OVERLAP_TOLERANCE / 2
        )
        meet &= meet.T
        np.fill_diagonal(meet, False)
        boxes = boxes[meet.any(axis=1)]
    cores, touched, common = (np.zeros(shape, np.bool_) for _ in range(3))
    inner = _pixel_slices(boxes, shape, OVERLAP_TOLERANCE / 2)
    for core, whole in zip(inner, _pixel_slices(boxes, shape, -0.5)):
        if np.count_nonzero(cores[core]):
            common[whole] |= touched[whole]
        cores[core] = touched[whole] = True
    return common


def colour_boxes(boxes: Floats, shape: tuple[int, ...]) -> Indices:
    """Colour (N, 4) boxes greedily, so that overlapping ones differ. Return (N,) colours.

    If the colours run out, the last one is shared.
    """
    used, colours = np.zeros(shape, np.uint8), []
    for core in _pixel_slices(boxes, shape, OVERLAP_TOLERANCE / 2):
        taken = int(np.bitwise_or.reduce(used[core], axis=None))
        colours.append(next((n for n in range(COLOURS) if not taken >> n & 1), COLOURS - 1))
        used[core] |= 1 << colours[-1]
    return np.array(colours, np.intp)
