"""The map from a page to a picture of it: a homography, bent to follow curls and folds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from paragraph_py.geometry import (
    Mask,
    Matrix,
    Points,
    project,
    squared_distances,
    squared_lengths,
    within,
)

MAX_ANCHORS = 400  # more add time, not accuracy
BATCH = 2048  # points at a time, to bound memory
STIFFNESS = 0.3  # square reaches of spread that anchors need before their slope is believed
INVERSE_STEPS = 16
FADE = 5.0  # reaches from the nearest anchor, at which half of a crumple is left
CONVERGED = 0.01  # of the page's unit

# From (N, 2) places on the page to what to add to them, in its unit, before the homography.
Bend = Callable[[Points], Points]


def local_shifts(
    anchors: Points, shifts: Points, xy: Points, reach: float, growing: bool = False
) -> Points:
    """Interpolate shifts that are known at anchors to other points, by moving least squares.

    Args:
        anchors: (M, 2).
        shifts: (M, 2).
        xy: (N, 2) places.
        reach: anchors nearer than this count about equally.
        growing: ignore an anchor at the very place, so that a false one cannot vouch for itself,
            and carry the shifts on to any distance. Otherwise they fade away from the anchors.

    Returns:
        (N, 2) shifts.
    """
    step = len(anchors) // MAX_ANCHORS + 1
    centre = anchors.sum(axis=0) / len(anchors)
    from_anchors, from_places = (anchors[::step] - centre) / reach, (xy - centre) / reach
    (ax, ay), (x, y) = from_anchors.T, from_places.T
    u, v = shifts[::step].T
    ones = np.ones_like(ax)
    terms = [ones, ax, ay, ax * ax, ax * ay, ay * ay, u, v, ax * u, ax * v, ay * u, ay * v]
    weights = squared_distances(from_anchors, from_places)
    if growing:
        weights[weights < 1e-6] = 1e6
    weights += 1
    least = weights.min(axis=0)
    np.divide(least, weights, out=weights)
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
    fading = 1 if growing else 1 + (least.astype(np.float64) / FADE**2) ** 2
    spread: Points = ((mean + slope / det) / fading).T
    return spread


@dataclass(frozen=True, eq=False)
class Crumple:
    """A `Bend` of any shape, interpolated from anchors."""

    anchors: Points  # (M, 2) on the page
    shifts: Points  # (M, 2) on the page
    reach: float

    def __call__(self, xy: Points) -> Points:
        return np.concatenate(
            [
                local_shifts(self.anchors, self.shifts, xy[i : i + BATCH], self.reach)
                for i in range(0, len(xy), BATCH)
            ]
        )


@dataclass(frozen=True)
class Warp:
    """The map from a page to a frame. Without a bend, the page is flat."""

    page_to_frame: Matrix
    bend: Bend | None = None

    def bent(self, xy: Points) -> Points:
        """Apply only the bend to (N, 2) points on the page."""
        return xy + self.bend(xy) if self.bend and len(xy) else xy

    def shifted(self, shift: Points) -> Warp:
        """Return the warp of another page, whose points plus `shift` are this page's."""
        moved, bend = np.eye(3), self.bend
        moved[:2, 2] = shift
        return Warp(self.page_to_frame @ moved, (lambda xy: bend(xy + shift)) if bend else None)

    def then(self, matrix: Matrix) -> Warp:
        """Return this warp followed by a homography."""
        return Warp(matrix @ self.page_to_frame, self.bend)

    def covers(self, size: tuple[float, float], xy: Points, reach: float = 0.0) -> Mask:
        """Mark the (N, 2) frame points that lie on a flat page of this size, or within `reach`."""
        return within(project(np.linalg.inv(self.page_to_frame), xy), size, -reach)

    def to_frame(self, xy: Points) -> Points:
        """Map (N, 2) points from the page to the frame."""
        return project(self.page_to_frame, self.bent(xy))

    def to_page(self, xy: Points) -> Points:
        """Map (N, 2) points from the frame to the page. A bend is inverted by iteration."""
        flat = guess = project(np.linalg.inv(self.page_to_frame), xy)
        if self.bend and len(xy):
            for _ in range(INVERSE_STEPS):
                guess, last = flat - self.bend(guess), guess
                if squared_lengths(guess - last).max() < CONVERGED**2:
                    break
        return guess
