"""Seeds to a pose: pair the points that the pose predicts, refit, and reach further."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.neighbours import nearest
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
    squared_lengths,
    with_ones,
)
from paragraph_py.recognition import delaunay
from paragraph_py.recognition.seeds import Seeds
from paragraph_py.recognition.target import Page, Target
from paragraph_py.recognition.view import View
from paragraph_py.recognition.warp import Crumple, Warp, local_shifts

MISS = 1.7  # sigmas between a point and its blob, at most: 0.7 mm for book print
MIN_PAIRS = 8
BACKERS = 2  # of a paired blob's neighbours must be paired too
DRIFT = 0.35  # of the distance between two seeds: how far one's pose may miss the other
LEAP = 2.5  # a round reaches this many times as far as the pairs already spread
FLAT_ROUNDS = 7
BENT_ROUNDS = 14
BENT_GAIN = 1.08  # times the pairs of a flat fit, before bending is believed
LEAPERS = 300  # unpaired points that look for their blobs further off
LEAP_REACH = 30.0  # sigmas: 12 mm for book print
LEAP_AREA_RATIO = 1.4
COMPANIONS, LEAP_BACKING = 7, 4
REACH = 16.0  # sigmas over which bent paper is still about flat
STIFFNESS = 0.02  # see `fit_homography`


@dataclass(frozen=True)
class Fit:
    """One layer of a page, laid over a view."""

    target: Target
    view: View
    page_rows: Indices  # (P,) paired points
    view_rows: Indices  # (P,) their blobs
    page_to_view: Matrix
    predicted: Points  # (N, 2) every point of the layer, in the view
    bent: bool = False

    def __len__(self) -> int:
        return len(self.page_rows)

    @property
    def page(self) -> Blobs:
        """The layer's points."""
        return self.target.blobs

    @cached_property
    def frame_sigma(self) -> float:
        """The view's blur in the frame's pixels, about where the pairs are."""
        middle = self.in_view.sum(axis=0, keepdims=True) / len(self)
        return self.view.blobs.sigma * math.sqrt(abs(area_scales(self.view.to_frame, middle)[0]))

    @property
    def squeeze(self) -> float:
        """How foreshortened the page is in the view, about where the pairs are."""
        return foreshortening(self.page_to_view, self.on_page.sum(axis=0) / len(self))

    def spread(self, parts: int) -> Floats:
        """(2,) the pairs' width and height on the page, less one in `parts` of them at each end."""
        outer = len(self) // parts
        low, high = np.sort(self.on_page, axis=0)[[outer, -1 - outer]]
        return high - low

    @cached_property
    def expected_areas(self) -> Floats:
        """(N,) the area that each point of the layer should have in the view."""
        return self.page.areas * area_scales(self.page_to_view, self.page.xy)

    def overlaps(self, warp: Warp, page: Page) -> bool:
        """Whether the pairs lie, in good part, where another page has been put."""
        return bool(
            page.covers(warp.page_to_frame, self.view.in_frame(self.in_view)).sum() > len(self) / 4
        )

    def warp(self) -> Warp:
        """The map from the page to the frame."""
        matrix = self.view.to_frame @ self.page_to_view
        if not self.bent:
            return Warp(matrix)
        shifts = project(np.linalg.inv(self.page_to_view), self.in_view) - self.on_page
        return Warp(matrix, Crumple(self.on_page, shifts, REACH * self.page.sigma))

    @property
    def on_page(self) -> Points:
        """(P, 2) the paired points."""
        return self.page.xy[self.page_rows]

    @property
    def in_view(self) -> Points:
        """(P, 2) the paired blobs."""
        return self.view.blobs.xy[self.view_rows]


def agreeing(page: Blobs, view: View, seeds: Seeds) -> Seeds:
    """Keep the seeds that could lie on one sheet with the best of them."""
    on_page, in_view = page.xy[seeds.page_rows[:, 0]], view.blobs.xy[seeds.view_rows[:, 0]]
    misses = squared_lengths(with_ones(on_page) @ seeds.affines - in_view)
    apart = squared_lengths(in_view - in_view[:, None])
    agree = misses < DRIFT**2 * apart + (2 * MISS * view.blobs.sigma) ** 2
    agree &= agree.T
    rows = agree[(agree @ seeds.backing).argmax()].nonzero()[0]
    slack = MISS * view.blobs.sigma
    return seeds.subset(rows[delaunay.uncrossed(on_page[rows], in_view[rows], slack)])


def pair(
    view: View, predicted: Points, areas: Floats, allowed: Mask | bool = True
) -> tuple[Indices, Indices]:
    """Pair points with the blobs at their predicted places, where neighbours pair as well."""
    rows, distances = view.at(predicted)
    points = ((distances < MISS**2) & view.alike(rows, areas) & allowed).nonzero()[0]
    partner = np.zeros(len(view), np.intp) - 1
    partner[rows[points]] = points
    paired = partner >= 0
    blobs = paired.nonzero()[0]
    blobs = blobs[paired[view.neighbours[blobs]].sum(axis=1) >= BACKERS]
    return partner[blobs], blobs


def _robust_homography(source: Points, target: Points, sigma: float) -> tuple[Matrix, Mask]:
    """Fit, shedding the worst pairs until the rest agree."""
    kept = np.ones(len(source), np.bool_)
    for _ in range(FLAT_ROUNDS):
        matrix = fit_homography(source[kept], target[kept], STIFFNESS)
        misses = squared_lengths(project(matrix, source) - target)
        worst = misses[kept].max()
        fewer = misses < max(worst / 4, (MISS * sigma) ** 2)
        if worst < (2 * MISS * sigma) ** 2 or fewer.sum() < MIN_PAIRS:
            break
        kept = fewer
    return matrix, kept


def _within_leap(paired: Points, xy: Points, sigma: float) -> Mask:
    """Mark the points inside the pairs' own ellipse, enlarged."""
    centre = paired.sum(axis=0) / len(paired)
    offsets = paired - centre
    (xx, both), (_, yy) = (offsets.T @ offsets / len(paired)).tolist()
    xx, yy = xx + (8 * sigma) ** 2, yy + (8 * sigma) ** 2
    x, y = (xy - centre).T
    limit = (2 * LEAP) ** 2 * (xx * yy - both * both)
    inside: Mask = x * (yy * x - 2 * both * y) + xx * y * y < limit
    return inside


def grow_flat(target: Target, view: View, points: Indices, blobs: Indices) -> Fit:
    """Grow from a few pairs under one homography."""
    page = target.blobs
    matrix, kept = _robust_homography(page.xy[points], view.blobs.xy[blobs], view.blobs.sigma)
    points, most = points[kept], 0
    for _ in range(FLAT_ROUNDS):
        predicted = project(matrix, page.xy)
        allowed = _within_leap(page.xy[points], page.xy, page.sigma)
        points, blobs = pair(view, predicted, page.areas * area_scales(matrix, page.xy), allowed)
        if len(points) < MIN_PAIRS or len(points) <= 1.03 * most:
            break
        most = len(points)
        matrix = fit_homography(page.xy[points], view.blobs.xy[blobs], STIFFNESS)
    return Fit(target, view, points, blobs, matrix, predicted)


def grow_bent(target: Target, view: View, points: Indices, blobs: Indices) -> Fit:
    """Grow from some pairs, each point following the pairs nearest to it."""
    page, most = target.blobs, 0
    for _ in range(BENT_ROUNDS):
        anchors, seen = page.xy[points], view.blobs.xy[blobs]
        matrix = fit_homography(anchors, seen, len(points) * STIFFNESS)
        flat = project(matrix, page.xy)
        reach = REACH * page.sigma
        shifts = local_shifts(anchors, seen - flat[points], page.xy, reach, leave_out=True)
        predicted = flat + shifts
        areas = page.areas * area_scales(matrix, page.xy)
        points, blobs = pair(view, predicted, areas)
        if len(points) < MIN_PAIRS or len(points) <= 1.01 * most:
            break
        most = len(points)
    return Fit(target, view, points, blobs, matrix, predicted, bent=True)


def unbend(flat: Fit, points: Indices, blobs: Indices) -> Fit:
    """Let the page bend, from a flat fit and the pairs that seeded it, if that explains more."""
    points, first = np.unique(np.concatenate([flat.page_rows, points]), return_index=True)
    bent = grow_bent(flat.target, flat.view, points, np.concatenate([flat.view_rows, blobs])[first])
    return bent if len(bent) > BENT_GAIN * len(flat) else flat


def leap(fit: Fit) -> Fit:
    """Cross folds and gaps, beyond which the pose is out by more than a pairing allows.

    Each unpaired point tries the unpaired blobs around its predicted place. One is right if the
    same shift also pairs most of the point's neighbours.
    """
    page, view = fit.page, fit.view
    free = np.ones(len(view), np.bool_)
    free[fit.view_rows] = False
    lost = np.ones(len(page), np.bool_)
    lost[fit.page_rows] = False
    points, blobs = lost.nonzero()[0], free.nonzero()[0]
    points = points[:: len(points) // LEAPERS + 1]
    if min(len(points), len(blobs)) <= COMPANIONS:
        return fit
    areas = fit.expected_areas
    dx, dy = (view.blobs.xy[blobs, i] - fit.predicted[points, i, None] for i in (0, 1))
    source, choice = (dx * dx + dy * dy < (LEAP_REACH * view.blobs.sigma) ** 2).nonzero()
    alike = view.alike(blobs[choice], areas[points[source]], LEAP_AREA_RATIO)
    source, choice = source[alike], blobs[choice[alike]]

    companions = nearest(page.xy, COMPANIONS, points)[source]
    shifts = view.blobs.xy[choice] - fit.predicted[points[source]]
    rows, distances = view.at(fit.predicted[companions] + shifts[:, None])
    paired = (distances < (1.3 * MISS) ** 2) & view.alike(rows, areas[companions], LEAP_AREA_RATIO)
    backing = (paired & free[rows] & lost[companions]).sum(axis=1)
    best = np.zeros(len(points), backing.dtype)
    np.maximum.at(best, source, backing)
    top = backing == best[source]
    # In a table several shifts fit equally well, and then none is believed.
    chosen = top & (backing >= LEAP_BACKING) & (np.bincount(source, top, len(points))[source] == 1)
    if not chosen.any():
        return fit
    paired = paired[chosen]
    new_points = np.concatenate([points[source[chosen]], companions[chosen][paired]])
    return unbend(fit, new_points, np.concatenate([choice[chosen], rows[chosen][paired]]))
