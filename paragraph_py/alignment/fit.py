"""A fit: one layer of a page, aligned with one view of a frame."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.alignment.pairing import Pairing
from paragraph_py.alignment.warp import Bend, Crumple, Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Blobs
from paragraph_py.geometry import (
    Floats,
    Indices,
    Mask,
    Matrix,
    Points,
    area_scales,
    fit_homography,
    foreshortening,
    project,
    sort_floats,
    squared_lengths,
)

MIN_PAIRS = 4  # that fix a homography
MAX_FORESHORTENING = 6.0  # foreshortening: a tilt of 80 degrees
STIFFNESS = 0.02  # see `fit_homography`
FLAT_RADIUS = 16.0  # sigmas over which bent paper is still about flat


def is_plausible(matrix: Matrix, xy: Points) -> bool:
    """Whether a camera could see (N, 2) points through a homography. False pairs collapse one."""
    middle = xy.sum(axis=0) / len(xy)
    is_ahead = (xy @ matrix[2, :2]).min() + matrix[2, 2] > 0
    return bool(is_ahead and foreshortening(matrix, middle) < MAX_FORESHORTENING)


@dataclass(frozen=True, eq=False)
class Fit:
    """The point pairs that were found, and where they predict every point of the layer."""

    pairing: Pairing
    page_rows: Indices  # (P,) paired points
    view_rows: Indices  # (P,) their blobs
    page_to_view: Matrix
    predicted: Points  # (N, 2) every point of the layer, in the view
    bend: Bend | None = None  # that the paper was known to have
    nonrigid: bool = False  # each point follows the pairs nearest to it, and not the homography

    def __len__(self) -> int:
        return len(self.page_rows)

    @property
    def points(self) -> Blobs:
        """The layer's points."""
        return self.pairing.points

    @property
    def view(self) -> BlobSet:
        """The frame's blobs."""
        return self.pairing.view

    @cached_property
    def on_page(self) -> Points:
        """(P, 2) the paired points."""
        return self.points.xy[self.page_rows]

    @cached_property
    def in_view(self) -> Points:
        """(P, 2) the paired blobs."""
        return self.view.blobs.xy[self.view_rows]

    @cached_property
    def expected_areas(self) -> Floats:
        """(N,) the area that each point of the layer should have in the view."""
        return self.points.areas * area_scales(self.page_to_view, self.points.xy)

    def paired(self) -> tuple[Mask, Mask]:
        """Mark the (N,) points, and the (F,) blobs, that are in a pair. The masks are new."""
        points, blobs = np.zeros(len(self.points), np.bool_), np.zeros(len(self.view), np.bool_)
        points[self.page_rows] = blobs[self.view_rows] = True
        return points, blobs

    def squared_errors(self) -> Floats:
        """Return the (P,) squared distances, in the view, from the pairs' predictions to blobs."""
        return squared_lengths(self.predicted[self.page_rows] - self.in_view)

    @cached_property
    def _view_to_page(self) -> Matrix:
        return np.linalg.inv(self.page_to_view)

    def back_to_page(self, xy: Points) -> Points:
        """Map (N, 2) points of the view back to the page, by the homography alone."""
        return project(self._view_to_page, xy)

    def spread(self, parts: int) -> Floats:
        """Return the pairs' (2,) extent on the page, ignoring one in `parts` at each end."""
        outer = len(self) // parts
        low, high = sort_floats(self.on_page)[[outer, -1 - outer]]
        return high - low

    def overlaps(self, size: tuple[float, float], warp: Warp) -> bool:
        """Whether over a quarter of the pairs lie where a warp puts a page of this size."""
        return bool(warp.covers(size, self.view.in_frame(self.in_view)).sum() > len(self) / 4)

    def displacement(self, warp: Warp) -> float:
        """Return the pairs' median distance from where a warp puts them, in the page's unit."""
        if not len(self):
            return math.inf
        flat = project(np.linalg.inv(warp.page_to_frame), self.view.in_frame(self.in_view))
        return math.sqrt(np.median(squared_lengths(flat - self.on_page)))

    @cached_property
    def warp(self) -> Warp:
        """The map from the page to the frame."""
        if not self.nonrigid:
            return Warp(self.view.to_frame @ self.page_to_view, self.bend)
        matrix = fit_homography(self.on_page, self.in_view, STIFFNESS)
        if not is_plausible(matrix, self.points.xy):
            matrix = self.page_to_view  # which has less perspective
        shifts = project(np.linalg.inv(matrix), self.in_view) - self.on_page
        crumple = Crumple(self.on_page, shifts, FLAT_RADIUS * self.points.sigma)
        return Warp(self.view.to_frame @ matrix, crumple)
