"""Fitting paper that is not flat: each point is predicted by the pairs nearest to it."""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.fit import FLAT_RADIUS, STIFFNESS, Fit, is_plausible
from paragraph_py.alignment.pairing import Pairs
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.alignment.warp import Warp, local_shifts
from paragraph_py.geometry import area_scales, fit_homography, project

ROUNDS = 14
MIN_ANCHORS = 8
BENT_GAIN = 1.04  # times the pairs of a flat fit, before bending is believed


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
