"""How high the camera is over the paper."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from paragraph_py.geometry import IDENTITY, Matrix, project
from paragraph_py.recognition.match import Match


def height_at(match: Match, tip: ArrayLike, to_match: Matrix = IDENTITY) -> float:
    """The page's units in a pixel at the tip, which grows in proportion to the distance.

    It is taken across the slope, where the pen's tilt does not foreshorten the paper. For the tip
    of another frame, `to_match` takes that frame to the match's.
    """
    pixels = np.asarray(tip, np.float64) + np.array([[0, 0], [1, 0], [0, 1]])
    places = match.to_page(project(to_match, pixels))
    (a, b), (c, d) = (places[1:] - places[0]).tolist()
    return float(abs(np.hypot(a + d, b - c) - np.hypot(a - d, b + c)) / 2)
