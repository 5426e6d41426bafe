"""Which of many boxes overlap."""

from __future__ import annotations

from collections import defaultdict
from itertools import count

import numpy as np

from paragraph_py.geometry import Floats, Indices

BATCH = 1 << 18  # pairs compared at a time, which bounds the memory


def shared(a: Floats, b: Floats) -> Floats:
    """(N, 4) what pairs of boxes have in common; inside out where they have nothing."""
    return np.concatenate([np.maximum(a[:, :2], b[:, :2]), np.minimum(a[:, 2:], b[:, 2:])], axis=1)


def overlapping(boxes: Floats, least: float) -> Indices:
    """(P, 2) rows of (N, 4) boxes that share more than `least` both in width and in height."""
    order = boxes[:, 1].argsort()
    left, top, right, bottom = np.ascontiguousarray(boxes[order].T)
    # Going down the page, a box can meet only the next few: those that begin before it ends.
    rows = np.arange(len(order))
    reach = np.maximum(top.searchsorted(bottom - least) - rows - 1, 0)
    pairs = [np.zeros((0, 2), np.intp)]
    for some in np.split(rows, np.diff(reach.cumsum() // BATCH).nonzero()[0] + 1):
        counts = reach[some]
        a = some.repeat(counts)
        b = np.arange(len(a)) + (some + 1 + counts - counts.cumsum()).repeat(counts)
        meet = np.minimum(right[a], right[b]) - np.maximum(left[a], left[b]) > least
        meet &= bottom[b] - top[b] > least
        pairs.append(order[np.stack([a[meet], b[meet]], axis=1)])
    return np.concatenate(pairs)


def apart(boxes: Floats, least: float) -> Indices:
    """(N,) a small number for each box, that no box which overlaps it has: a greedy colouring."""
    earlier = defaultdict(list)
    for first, second in np.sort(overlapping(boxes, least), axis=1).tolist():
        earlier[second].append(first)
    colours = [0] * len(boxes)
    for row in sorted(earlier):
        taken = {colours[other] for other in earlier[row]}
        colours[row] = next(colour for colour in count() if colour not in taken)
    return np.array(colours, np.intp)
