"""Fitting a homography: pair the points that the pose predicts, refit, and reach further."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS, Fit, is_plausible
from paragraph_py.alignment.pairing import MAX_ERROR, Pairing, Pairs
from paragraph_py.alignment.warp import Warp
from paragraph_py.geometry import (
    Floats,
    Indices,
    Mask,
    Matrix,
    Points,
    area_scales,
    project,
    sort_floats,
    squared_lengths,
)

ROUNDS, SEED_ROUNDS = 8, 2  # of pairing and refitting; and before that, of fitting weak seeds
RELIABLE_SEEDS = 40  # pairs of seeds: a pose from so many is not led astray by chance pairs
FIRST_MAX_ERROR = 2.4  # units of `Pairing.noise`: the reach of a first pairing
ROBUST_SCALE = 0.5  # in those units: a pair with this error, or the median's if more, counts half
CONVERGED = 0.3  # in those units, root mean square: points that move less would pair as before
MIN_GROWTH = 1.03  # times the pairs of the round before, while a fit is still growing
GROWTH_RADIUS = 5.0  # standard deviations of the pairs so far, within which a round may pair
# The pull towards the pose as it is, in pairs' worth. It decides what the pairs leave open, as
# when they lie in a line or close together.
DAMPING = 0.02 * np.eye(8)
MIN_DAMPING_RADIUS = 50.0  # sigmas over which that pull is felt: a smaller patch shows no tilt
SAMPLE = 40  # values that stand for all in a median: sorting is slow in WebAssembly


def sampled_median(values: Floats) -> Floats:
    """Return the median of a sample of the values, along the first axis."""
    some = sort_floats(values[:: len(values) // SAMPLE + 1])
    return some[len(some) // 2]


def correcting_homography(pairing: Pairing, predicted: Points, blobs: Indices) -> Matrix:
    """Fit the homography that takes (P, 2) predicted points to their blobs, robustly."""
    view = pairing.view.blobs
    seen, noise = view.xy.take(blobs, axis=0), pairing.noise(blobs)
    offsets = seen - predicted
    errors = squared_lengths(offsets - sampled_median(offsets)) / noise**2
    weights = (view.sigma / noise) ** 2 / (
        1 + errors / max(float(sampled_median(errors)), ROBUST_SCALE**2)
    )
    centre = predicted.sum(axis=0) / len(blobs)
    source = (predicted - centre).T
    radius = max(math.sqrt(np.vdot(source, source) / len(blobs)), MIN_DAMPING_RADIUS * view.sigma)
    source, offsets = source / radius, offsets.T / radius
    columns = np.zeros((9, 2, len(blobs)))
    columns[0:2, 0] = columns[3:5, 1] = source
    columns[2, 0] = columns[5, 1] = 1
    columns[6:8] = source[:, None] * -(source + offsets)
    columns[8] = offsets
    normal = (columns[:8] * weights).reshape(8, -1) @ columns.reshape(9, -1).T
    a, b, c, d, e, f, g, h = np.linalg.solve(normal[:, :8] + DAMPING, normal[:, 8]).tolist()
    x, y = centre.tolist()
    to_unit = np.array([[1, 0, -x], [0, 1, -y], [0, 0, radius]])
    from_unit = np.array([[1, 0, x / radius], [0, 1, y / radius], [0, 0, 1 / radius]])
    return from_unit @ np.array([[1 + a, b, c], [d, 1 + e, f], [g, h, 1]]) @ to_unit


def _refit(pairing: Pairing, matrix: Matrix, xy: Points, blobs: Indices) -> Matrix:
    """Improve a homography on (P, 2) paired points, unless the result would be implausible."""
    better = correcting_homography(pairing, project(matrix, xy), blobs) @ matrix
    return better if is_plausible(better, xy) else matrix


def _within_growth_region(paired: Points, xy: Points, sigma: float) -> Mask:
    """Mark the points inside an enlarged ellipse around those already paired."""
    centre = paired.sum(axis=0) / len(paired)
    offsets = paired - centre
    (xx, both), (_, yy) = (offsets.T @ offsets / len(paired)).tolist()
    xx, yy = xx + (8 * sigma) ** 2, yy + (8 * sigma) ** 2
    x, y = (xy - centre).T
    inside: Mask = x * (yy * x - 2 * both * y) + xx * y * y < GROWTH_RADIUS**2 * (
        xx * yy - both * both
    )
    return inside


def fit_planar(pairing: Pairing, guess: Warp, seeds: Pairs | None = None) -> Fit:
    """Pair a layer with a view and fit a homography, keeping any bend that `guess` has.

    Args:
        pairing: a layer and a view.
        guess: from the page to the view. Without seeds it must be right to about a letter.
        seeds: a few pairs, most of them true, to grow outwards from.
    """
    layer, matrix = pairing.points, guess.page_to_frame
    xy, allowed = guess.bent(layer.xy), None
    is_weak = seeds is not None and len(seeds[0]) < RELIABLE_SEEDS
    if seeds:
        for _ in range(SEED_ROUNDS if is_weak else 1):
            matrix = _refit(pairing, matrix, xy[seeds[0]], seeds[1])
        allowed = _within_growth_region(xy[seeds[0]], xy, layer.sigma)
    predicted, reach, most = project(matrix, xy), FIRST_MAX_ERROR, 0
    for _ in range(ROUNDS):
        areas = layer.areas * area_scales(matrix, xy)
        points, blobs = pairing.pair(predicted, areas, matrix, allowed, reach)
        if is_weak:
            points, blobs = pairing.confirmed((points, blobs))
        if len(points) < MIN_PAIRS:
            break
        before, paired = predicted.take(points, axis=0), xy.take(points, axis=0)
        matrix = _refit(pairing, matrix, paired, blobs)
        predicted = project(matrix, xy)
        moves = squared_lengths(predicted[points] - before) / pairing.noise(blobs) ** 2
        covers_view = allowed is None or allowed[pairing.view.contains(predicted)].all()
        if len(points) <= MIN_GROWTH * most or (
            covers_view and moves.sum() < CONVERGED**2 * len(points)
        ):
            break
        most, reach = len(points) * (reach == MAX_ERROR), MAX_ERROR
        if allowed is not None:
            allowed = _within_growth_region(paired, xy, layer.sigma)
    errors = squared_lengths(predicted[points] - pairing.view.blobs.xy[blobs])
    near = errors < (MAX_ERROR * pairing.noise(blobs)) ** 2
    return Fit(pairing, points[near], blobs[near], matrix, predicted, guess.bend)
