"""The paper's shape, once its page is known: flat, curled or crumpled, whichever fits best."""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.curl import fit_curl
from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.pairing import MISS
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.neighbours import nearest
from paragraph_py.geometry import Points, project, squared_lengths

# Square sigmas by which neighbouring pairs miss alike. On flat paper each misses in its own way.
WARPED = 0.03
CURL_PAIRS = 30  # fewer could be bent to fit anything
BROAD = 0.2  # of the page's longer side: 6 cm of A4
SAMPLE = 100  # pairs that are compared with their neighbours
CURL_ROUNDS = 3
CURL_GAIN = 1.02  # times the closeness of the fit that it would replace


def is_broad(fit: Fit) -> bool:
    """Whether the pairs take in enough paper for its shape to matter, and to be measured."""
    return bool(fit.spread(10).max() > BROAD * max(fit.pairing.size))


def is_warped(fit: Fit) -> bool:
    """Whether the pairs miss their places as they would if the paper had another shape."""
    if len(fit) < CURL_PAIRS:
        return False
    misses = (fit.in_view - fit.predicted[fit.page_rows]).T / fit.pairing.noise(fit.view_rows)
    some = np.arange(0, len(fit), len(fit) // SAMPLE + 1)
    around = misses[:, nearest(fit.on_page, 3, some)].sum(axis=2)
    return bool(np.vdot(misses[:, some], around) > 3 * WARPED * len(some))


def _closeness(fit: Fit, predicted: Points) -> float:
    """Count the points that land on their blobs, each by how nearly it does."""
    points, blobs = fit.pairing.pair(predicted, fit.expected_areas, fit.page_to_view)
    misses = squared_lengths(predicted[points] - fit.view.blobs.xy[blobs])
    return float((1 - misses / (MISS * fit.pairing.noise(blobs)) ** 2).sum())


def _curled(fit: Fit) -> tuple[Warp, Points]:
    """The best curl, and where it puts the layer's points in the view."""
    xy, size, matrix = fit.points.xy, fit.pairing.size, fit.page_to_view
    seen = project(np.linalg.inv(matrix), fit.view.blobs.xy)
    points, blobs = fit.page_rows, fit.view_rows
    curl, _ = min(
        (fit_curl(size, across, xy[points], seen[blobs]) for across in (0, 1)),
        key=lambda fitted: fitted[1],
    )
    for _ in range(CURL_ROUNDS):
        predicted, before = project(matrix, xy + curl(xy)), len(points)
        points, blobs = fit.pairing.backed(fit.pairing.pair(predicted, fit.expected_areas, matrix))
        if len(points) <= before:
            break
        curl, _ = fit_curl(size, curl.across, xy[points], seen[blobs])
    return Warp(fit.view.to_frame @ matrix, curl), predicted


def shaped(fit: Fit) -> Warp:
    """The map from the page to the frame that follows the paper most closely."""
    if not is_broad(fit):
        return Warp(fit.warp.page_to_frame) if fit.nonrigid else fit.warp
    if not (fit.nonrigid or is_warped(fit)):
        return fit.warp
    if len(fit) >= CURL_PAIRS:
        warp, predicted = _curled(fit)
        # A crumpled fit is looser than a curl by nature, so it must be plainly better.
        gain = 1 / CURL_GAIN if fit.nonrigid else CURL_GAIN
        if _closeness(fit, predicted) > gain * _closeness(fit, fit.predicted):
            return warp
    return fit.warp
