"""Points and rectangles on a page. A rectangle is (left, top, right, bottom)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from paragraph_py.content.words import Rect
from paragraph_py.geometry import Floats, Mask, Points


def rect_centres(rects: Sequence[Rect] | Floats) -> Points:
    """Return the (N, 2) centres of rectangles."""
    return np.reshape(rects, (-1, 2, 2)).mean(axis=1)


def points_inside(points: Points, rects: Iterable[Rect]) -> Mask:
    """Return (N,) whether each of (N, 2) points lies in any of some rectangles."""
    left, top, right, bottom = np.reshape(list(rects), (-1, 4)).T[:, :, None]
    x, y = points.T
    return np.asarray(((x >= left) & (x <= right) & (y >= top) & (y <= bottom)).any(axis=0))


def is_centre_inside(rect: Rect, others: Iterable[Rect]) -> bool:
    """Return whether a rectangle's centre lies in any of some others."""
    x, y = (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2
    return any(left <= x <= right and top <= y <= bottom for left, top, right, bottom in others)
