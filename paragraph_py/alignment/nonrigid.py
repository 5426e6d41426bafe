"""Fitting paper that is not flat: each point is predicted by the pairs nearest to it."""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.fit import FLAT_RADIUS, STIFFNESS, Fit, is_plausible
from paragraph_py.alignment.pairing import MAX_ERROR, Pairs
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.alignment.warp import Warp, local_shifts
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import area_scales, fit_homography, project

ROUNDS = 14
MIN_ANCHORS = 8
BENT_GAIN = 1.04  # times the pairs of a flat fit, before bending is believed
FOLD_SAMPLES = 300  # unpaired points that look for their blobs further off
MAX_FOLD_SHIFT = 30.0  # sigmas: 12 mm for book print
FOLD_AREA_RATIO = 1.4
FOLD_NEIGHBOURS, MIN_CONFIRMING = 7, 4  # that try a point's shift; and that it must pair


def fit_nonrigid(fit: Fit, more: Pairs | None = None) -> Fit:
    """Grow a fit's pairs, and any `more`, over bent paper. Return the simplest good fit.

    That may be a better planar fit, since on a sparse page `fit_planar` can stall.
    """
    pairing, layer, most = fit.pairing, fit.points, 0
    points, blobs = fit.page_rows, fit.view_rows
    if more is not None:
        points, first = np.unique(np.concatenate([points, more[0]]), return_index=True)
        blobs = np.concatenate([blobs, more[1]])[first]
    if len(points) < MIN_ANCHORS:
        return fit
    for _ in range(ROUNDS):
        anchors, seen = layer.xy[points], fit.view.blobs.xy[blobs]
        matrix = fit_homography(anchors, seen, len(points) * STIFFNESS)
        if not is_plausible(matrix, anchors):
            return fit
        predicted = project(matrix, layer.xy)
        shifts = seen - predicted[points]
        predicted += local_shifts(
            anchors, shifts, layer.xy, FLAT_RADIUS * layer.sigma, growing=True
        )
        areas = layer.areas * area_scales(matrix, layer.xy)
        points, blobs = pairing.confirmed(pairing.pair(predicted, areas, matrix))
        if len(points) < MIN_ANCHORS or len(points) <= 1.01 * most:
            break
        most = len(points)
    if len(points) <= max(BENT_GAIN * len(fit), MIN_ANCHORS):
        return fit
    flat = fit_planar(pairing, Warp(matrix), (points, blobs))
    if BENT_GAIN * len(flat) >= len(points):
        return flat
    return Fit(pairing, points, blobs, matrix, predicted, nonrigid=True)


def cross_folds(fit: Fit) -> Fit:
    """Extend a fit across folds and gaps, beyond which its predictions are too far out to pair.

    Each unpaired point tries the unpaired blobs around its predicted place. One is right if the
    same shift also pairs most of the point's neighbours.
    """
    page, view = fit.points, fit.view
    free = np.ones(len(view), np.bool_)
    free[fit.view_rows] = False
    unpaired = np.ones(len(page), np.bool_)
    unpaired[fit.page_rows] = False
    points, blobs = unpaired.nonzero()[0], free.nonzero()[0]
    points = points[:: len(points) // FOLD_SAMPLES + 1]
    if min(len(points), len(blobs)) <= FOLD_NEIGHBOURS:
        return fit
    areas = fit.expected_areas
    dx, dy = (view.blobs.xy[blobs, i] - fit.predicted[points, i, None] for i in (0, 1))
    source, choice = (dx * dx + dy * dy < (MAX_FOLD_SHIFT * view.blobs.sigma) ** 2).nonzero()
    alike = view.has_area(blobs[choice], areas[points[source]], FOLD_AREA_RATIO)
    source, choice = source[alike], blobs[choice[alike]]

    neighbours = nearest(page.xy, FOLD_NEIGHBOURS, points)[source]
    shifts = view.blobs.xy[choice] - fit.predicted[points[source]]
    rows, distances = view.nearest_blob(fit.predicted[neighbours] + shifts[:, None])
    paired = (distances < (1.3 * MAX_ERROR) ** 2) & view.has_area(
        rows, areas[neighbours], FOLD_AREA_RATIO
    )
    confirming = (paired & free[rows] & unpaired[neighbours]).sum(axis=1)
    best = np.zeros(len(points), confirming.dtype)
    np.maximum.at(best, source, confirming)
    top = confirming == best[source]
    # In a table several shifts fit equally well, and then none is believed.
    chosen = (
        top & (confirming >= MIN_CONFIRMING) & (np.bincount(source, top, len(points))[source] == 1)
    )
    if not chosen.any():
        return fit
    paired = paired[chosen]
    new_points = np.concatenate([points[source[chosen]], neighbours[chosen][paired]])
    return fit_nonrigid(fit, (new_points, np.concatenate([choice[chosen], rows[chosen][paired]])))
