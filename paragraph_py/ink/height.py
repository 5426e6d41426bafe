"""Measure the camera's height above the paper."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from paragraph_py.geometry import IDENTITY, Matrix, project
from paragraph_py.recognition.match import Match


def height_at(match: Match, tip: ArrayLike, frame_to_match: Matrix = IDENTITY) -> float:
    """Return the page units per pixel at the tip, which is proportional to the camera's height.

    This is the smaller singular value of the Jacobian, which the pen's tilt does not foreshorten.
    For the tip of another frame, `frame_to_match` maps that frame to the match's.
    """
    pixels = np.asarray(tip, np.float64) + np.array([[0, 0], [1, 0], [0, 1]])
    positions = match.to_page(project(frame_to_match, pixels))
    (a, b), (c, d) = (positions[1:] - positions[0]).tolist()
    return float(abs(np.hypot(a + d, b - c) - np.hypot(a - d, b + c)) / 2)
