"""How large ink is on a page."""

from __future__ import annotations

import math

NIB = 1.1  # points: 0.4 mm, a ballpoint's line
A4_DIAGONAL = 1031  # points


def sheet_scale(size: tuple[float, float]) -> float:
    """How many times larger than A4 in points a page is, in its own unit."""
    return math.hypot(*size) / A4_DIAGONAL


def ink_width(size: tuple[float, float], unit: str) -> float:
    """A line's width in a page's unit. The paper of an image is unknown, and A4 is the guess."""
    return NIB if unit == "pt" else NIB * sheet_scale(size)
