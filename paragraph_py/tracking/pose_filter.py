"""Removing jitter from a pose, without lag."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.geometry import Matrix, Points, project

# Sigmas by which a pose jitters on a still page, times the root of its pairs: blobs split and join.
JITTER = 1.1
REAL_MOVE = 4.0  # times that jitter: a move this large is followed at once
MIN_GAIN = 0.04  # of a smaller one is followed each frame


def rms_distance(first: Matrix, second: Matrix, xy: Points) -> float:
    """Return the root mean square distance between where two poses put (N, 2) points."""
    apart = project(first, xy) - project(second, xy)
    return math.sqrt(np.vdot(apart, apart) / len(xy))


class PoseFilter:
    """Averages poses that differ only by noise, and passes any real move straight through.

    So the result never lags by more than the noise allows, however fast the page moves.
    """

    def __init__(self, pose: Matrix) -> None:
        self.pose, self.moving = pose, True
        self._averaged = 0.0  # frames' worth

    def update(self, pose: Matrix, paired: Points, sigma: float) -> None:
        """Add a pose that was fitted to (N, 2) points on the page, at a blur of `sigma` pixels."""
        noise = JITTER * sigma / math.sqrt(len(paired))
        realness = min(rms_distance(self.pose, pose, paired) / (REAL_MOVE * noise), 1) ** 4
        self._averaged = min(self._averaged * (1 - realness) + 1, 1 / MIN_GAIN)
        gain = max(1 / self._averaged, realness)
        # Homographies blend in proportion once they give the same depth to the same place.
        middle = np.append(paired.sum(axis=0) / len(paired), 1)
        old, new = (each / (each[2] @ middle) for each in (self.pose, pose))
        self.pose, self.moving = old + gain * (new - old), realness == 1
