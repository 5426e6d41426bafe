"""The width of a pen's ink on a page."""

from __future__ import annotations

import math

BALLPOINT_WIDTH = 1.1  # points: 0.4 mm
A4_DIAGONAL = 1031  # points


def sheet_scale(size: tuple[float, float]) -> float:
    """Return a page's diagonal, in its own unit, over that of A4 in points."""
    return math.hypot(*size) / A4_DIAGONAL


def ink_width(size: tuple[float, float], unit: str) -> float:
    """Return a line's width in a page's unit. An image's paper size is assumed to be A4."""
    return BALLPOINT_WIDTH if unit == "pt" else BALLPOINT_WIDTH * sheet_scale(size)
