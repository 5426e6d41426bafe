"""Points and rectangles on a page. A rectangle is (left, top, right, bottom)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from paragraph_py.content.words import Rect
from paragraph_py.geometry import Mask, Points


def rect_centres(rects: Sequence[Rect]) -> Points:
    """Return the (N, 2) centres of rectangles."""
    return np.reshape(rects, (-1, 2, 2)).mean(axis=1)


def points_inside(points: Points, rects: Iterable[Rect]) -> Mask:
    """Return (N,) whether each of (N, 2) points lies in any of some rectangles."""
    boxes = np.reshape(list(rects), (-1, 1, 2, 2))
    within = (points >= boxes[:, :, 0]) & (points <= boxes[:, :, 1])
    return np.asarray(within.all(axis=2).any(axis=0))


def is_centre_inside(rect: Rect, others: Iterable[Rect]) -> bool:
    """Return whether a rectangle's centre lies in any of some others."""
    return bool(points_inside(rect_centres([rect]), others)[0])
