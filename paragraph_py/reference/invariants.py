"""The dissertation's three invariants.

Each takes (f, ...) places as complex numbers, x + iy, measured from the point being described.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from paragraph_py.geometry import Floats

Spokes = NDArray[np.complex64]

_TINY = 1e-6  # added to a divisor: words do lie in a line


def _area(a: Spokes, b: Spokes, c: Spokes) -> Floats:
    """Return twice the area of a triangle."""
    area: Floats = np.abs(((b - a).conj() * (c - a)).imag)
    return area


def area_ratio(spokes: Spokes) -> Floats:
    """Return A(a,c,d) / A(a,b,c), which affine maps preserve."""
    a, b, c, d = spokes
    return _area(a, c, d) / (_area(a, b, c) + _TINY)


def cross_ratio(spokes: Spokes) -> Floats:
    """Return A(a,b,c) A(a,d,e) / (A(a,b,d) A(a,c,e)), which homographies preserve."""
    a, b, c, d, e = spokes
    return _area(a, b, c) * _area(a, d, e) / (_area(a, b, d) * _area(a, c, e) + _TINY)


def srif(spokes: Spokes) -> Floats:
    """Return the angle between two spokes times their ratio, which similarities preserve."""
    a, b = spokes
    lengths = np.abs(spokes)
    value: Floats = np.abs(np.angle(a.conj() * b)) * lengths.max(0) / (lengths.min(0) + _TINY)
    return value
