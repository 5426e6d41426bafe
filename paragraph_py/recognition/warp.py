"""The map from a page to a picture of it: a homography, bent to follow curls and folds."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from paragraph_py.geometry import Matrix, Points, project, squared_lengths

MAX_ANCHORS = 400  # more add time, not accuracy
BATCH = 2048  # points at a time, to bound memory
STIFFNESS = 0.3  # square reaches of spread that anchors need before their slope is believed
INVERSE_STEPS = 8


def local_shifts(
    anchors: Points, shifts: Points, xy: Points, reach: float, leave_out: bool = False
) -> Points:
    """Spread shifts known at anchors to other places, by moving least squares.

    Args:
        anchors: (M, 2).
        shifts: (M, 2).
        xy: (N, 2) places.
        reach: anchors nearer than this count about equally.
        leave_out: ignore an anchor at the very place, so that a false one cannot vouch for itself.

    Returns:
        (N, 2) shifts.
    """
    step = len(anchors) // MAX_ANCHORS + 1
    centre = anchors.sum(axis=0) / len(anchors)
    ax, ay = ((anchors[::step] - centre) / reach).T
    x, y = ((xy - centre) / reach).T
    u, v = shifts[::step].T
    ones = np.ones_like(ax)
    terms = [ones, ax, ay, ax * ax, ax * ay, ay * ay, u, v, ax * u, ax * v, ay * u, ay * v]
    weights = ax.astype(np.float32)[:, None] - x.astype(np.float32)
    weights *= weights
    dy = ay.astype(np.float32)[:, None] - y.astype(np.float32)
    dy *= dy
    weights += dy
    if leave_out:
        weights[weights < 1e-6] = 1e6
    weights += 1
    np.divide(weights.min(axis=0), weights, out=weights)
    weights *= weights * weights
    moments = (np.array(terms, np.float32) @ weights).astype(np.float64)
    moments /= moments[0]
    _, mx, my, xx, xy_, yy = moments[:6]
    mean = moments[6:8]
    xx, xy_, yy = xx - mx * mx + STIFFNESS, xy_ - mx * my, yy - my * my + STIFFNESS
    dx, dy = x - mx, y - my
    det = xx * yy - xy_ * xy_
    slope = (moments[8:10] - mx * mean) * (yy * dx - xy_ * dy)
    slope += (moments[10:12] - my * mean) * (xx * dy - xy_ * dx)
    spread: Points = (mean + slope / det).T
    return spread


@dataclass(frozen=True)
class Warp:
    """Page to frame. Without anchors, the page is flat."""

    page_to_frame: Matrix
    anchors: Points | None = None  # (M, 2) on the page
    shifts: Points | None = None  # (M, 2) on the page: what to add before the homography
    reach: float = 1.0

    def _shifts(self, xy: Points) -> Points:
        if self.anchors is None or self.shifts is None or not len(xy):
            return np.zeros_like(xy)
        return np.concatenate(
            [
                local_shifts(self.anchors, self.shifts, xy[i : i + BATCH], self.reach)
                for i in range(0, len(xy), BATCH)
            ]
        )

    def shifted(self, shift: Points) -> Warp:
        """The warp of a page on which adding `shift` to a place gives this page's."""
        moved = np.eye(3)
        moved[:2, 2] = shift
        anchors = None if self.anchors is None else self.anchors - shift
        return Warp(self.page_to_frame @ moved, anchors, self.shifts, self.reach)

    def to_frame(self, xy: Points) -> Points:
        """(N, 2) places on the page to the frame."""
        return project(self.page_to_frame, xy + self._shifts(xy))

    def to_page(self, xy: Points) -> Points:
        """(N, 2) places in the frame to the page."""
        flat = guess = project(np.linalg.inv(self.page_to_frame), xy)
        if self.anchors is not None and len(xy):
            for _ in range(INVERSE_STEPS):
                guess, last = flat - self._shifts(guess), guess
                if squared_lengths(guess - last).max() < (1e-3 * self.reach) ** 2:
                    break
        return guess
