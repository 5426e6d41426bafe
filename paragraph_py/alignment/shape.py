"""Choosing the paper's shape once its page is known: flat, curled or crumpled."""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.curl import Curl, fit_best_curl, fit_curl
from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.pairing import MAX_ERROR
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import project

# The covariance of neighbouring pairs' errors, in square sigmas. On flat paper it is about 0.
WARPED = 0.03
VISIBLY_WARPED = 0.05  # with less, a curl would hardly move the page
CURL_PAIRS = 30  # fewer could be bent to fit anything
BROAD = 0.2  # of the page's longer side: 6 cm of A4
SAMPLE = 50  # pairs that are compared with their neighbours
CURL_ROUNDS = 6
CURL_GAIN = 1.02  # times the score of the fit that it would replace


def is_broad(fit: Fit) -> bool:
    """Whether the pairs cover enough paper for its shape to matter, and to be measured."""
    return bool(fit.spread(10).max() > BROAD * max(fit.pairing.size))


def is_warped(fit: Fit, least: float = WARPED) -> bool:
    """Whether neighbouring pairs have correlated errors, which shows that the shape is wrong."""
    if len(fit) < CURL_PAIRS:
        return False
    errors = (fit.in_view - fit.predicted[fit.page_rows]).T / fit.pairing.noise(fit.view_rows)
    some = np.arange(0, len(fit), len(fit) // SAMPLE + 1)
    around = errors[:, nearest(fit.on_page, 3, some)].sum(axis=2)
    return bool(np.vdot(errors[:, some], around) > 3 * least * len(some))


def _fit_score(fit: Fit) -> float:
    """Count the pairs, each weighted by how near its point lands to its blob."""
    errors = fit.squared_errors()
    return float(
        np.maximum(1 - errors / (MAX_ERROR * fit.pairing.noise(fit.view_rows)) ** 2, 0).sum()
    )


def _grow_curl(fit: Fit) -> Fit:
    """Fit a curl, and then pair and refit for as long as that adds pairs."""
    pairing, xy, matrix = fit.pairing, fit.points.xy, fit.page_to_view
    seen = fit.back_to_page(fit.view.blobs.xy)
    points, blobs = fit.page_rows, fit.view_rows
    curl, _ = fit_best_curl(pairing.size, xy[points], seen[blobs])
    for round_number in range(CURL_ROUNDS):
        if round_number:
            curl, _ = fit_curl(pairing.size, curl.across, xy[points], seen[blobs])
        predicted, before = project(matrix, xy + curl(xy)), len(points)
        areas = fit.expected_areas * curl.stretches(xy)
        points, blobs = pairing.confirmed(pairing.pair(predicted, areas, matrix))
        if len(points) <= before:
            break
    return Fit(pairing, points, blobs, matrix, predicted, curl)


def fit_shape(fit: Fit, least: float = WARPED) -> Fit:
    """Return a curled fit if that follows the paper more closely, and otherwise the same fit."""
    was_curled = isinstance(fit.bend, Curl)
    if len(fit) < CURL_PAIRS or not (
        (was_curled or fit.nonrigid or is_warped(fit, least)) and is_broad(fit)
    ):
        return fit
    # A crumpled fit is looser than a curl by nature, so it must be plainly better.
    curled, gain = (
        _grow_curl(fit),
        1 / CURL_GAIN if fit.nonrigid else 1 if was_curled else CURL_GAIN,
    )
    return curled if _fit_score(curled) > gain * _fit_score(fit) else fit
