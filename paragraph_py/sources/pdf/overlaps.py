"""Where many boxes overlap. They are painted, since a scatter plot's pairs are too many to list."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask

TOUCH = 1.0  # pixels by which boxes may overlap and still count as apart
FEW = 700  # boxes: comparing every pair of so many is quicker than painting them
COLOURS = 8  # the bits of a byte


def _slices(boxes: Floats, shape: tuple[int, ...], inset: float) -> Iterator[tuple[slice, slice]]:
    """The pixels whose middles lie more than `inset` inside each of (N, 4) boxes."""
    inner = np.rint(boxes + np.multiply(inset, [1, 1, -1, -1])).clip(0, max(shape))
    for left, top, right, bottom in inner.astype(np.intp).tolist():
        yield slice(top, bottom), slice(left, right)


def overlaps(boxes: Floats, shape: tuple[int, ...]) -> Mask:
    """A picture of some shape, True where two of (N, 4) boxes, in its pixels, overlap."""
    if len(boxes) <= FEW:  # most overlap none, and need no painting
        left, top, right, bottom = boxes.T
        meet = (left < right[:, None] - TOUCH / 2) & (top < bottom[:, None] - TOUCH / 2)
        meet &= meet.T
        np.fill_diagonal(meet, False)
        boxes = boxes[meet.any(axis=1)]
    cores, touched, common = (np.zeros(shape, np.bool_) for _ in range(3))
    for core, whole in zip(_slices(boxes, shape, TOUCH / 2), _slices(boxes, shape, -0.5)):
        if np.count_nonzero(cores[core]):
            common[whole] |= touched[whole]
        cores[core] = touched[whole] = True
    return common


def apart(boxes: Floats, shape: tuple[int, ...]) -> Indices:
    """(N,) a colour for each box. Boxes that overlap share none, but for the last."""
    used, colours = np.zeros(shape, np.uint8), []
    for core in _slices(boxes, shape, TOUCH / 2):
        taken = int(np.bitwise_or.reduce(used[core], axis=None))
        colours.append(next((n for n in range(COLOURS) if not taken >> n & 1), COLOURS - 1))
        used[core] |= 1 << colours[-1]
    return np.array(colours, np.intp)
