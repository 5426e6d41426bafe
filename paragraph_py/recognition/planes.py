"""Guesses at the paper's plane, by which a frame is rectified before any page is known."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame
from paragraph_py.features.pyramid import ScaleLevel
from paragraph_py.features.tilt import MIN_LETTERS, estimate_tilt, frame_to_plane
from paragraph_py.geometry import Matrix, Points, lattice, project

STEEP = 1.55  # the tangent of a tilt of 57 degrees; much less needs no undoing
READABLE = 0.55  # times the scale at the frame's middle: smaller words have run together
_LATTICE = lattice(0, 1, 9)


def _unit(radians: float) -> np.ndarray:
    return np.array([math.cos(radians), math.sin(radians)])


class SteepPlane(NamedTuple):
    """Print that is tilted steeply.

    Distant letters run together, so their sizes show roughly which way it is tilted, but not how
    much.
    """

    letters: ScaleLevel  # at which they are measured
    turn: float  # degrees from that way

    def in_frame(self, frame: Frame) -> tuple[Matrix, Points]:
        """Return the map from the frame to the plane, and (N, 2) plane points to include."""
        letters = frame.view(self.letters, Ink.LETTERS).blobs
        x, y = estimate_tilt(letters, *frame.size) if len(letters) >= MIN_LETTERS else (0, 1)
        slope = STEEP * _unit(math.atan2(y, x) + math.radians(self.turn))
        matrix, xy = frame_to_plane(slope, *frame.size), _LATTICE * frame.size
        return matrix, project(matrix, xy[xy @ matrix[2, :2] + matrix[2, 2] > READABLE])


class CentralCrop(NamedTuple):
    """A picture in the middle of the frame, whose surroundings would take most of the keypoints.

    Nothing in a picture shows its tilt, so any stretch is a blind guess, without perspective.
    """

    share: float  # of the frame's width and height
    stretch: float = 1.0
    direction: float = 0.0  # degrees, of the stretch

    def in_frame(self, frame: Frame) -> tuple[Matrix, Points]:
        """Return the map from the frame to the plane, and (N, 2) plane points to include."""
        along = np.append(_unit(math.radians(self.direction)), 0)
        matrix = np.eye(3) + (self.stretch - 1) * np.outer(along, along)
        return matrix, project(matrix, ((_LATTICE - 0.5) * self.share + 0.5) * frame.size)
