"""The paper's shape, once its page is known: flat, curled or crumpled, whichever fits best."""

from __future__ import annotations

import numpy as np

from paragraph_py.geometry import Points, project
from paragraph_py.recognition.curl import fit_curl
from paragraph_py.recognition.growth import MISS, Fit, pair
from paragraph_py.recognition.warp import Warp

# Square sigmas by which neighbouring pairs miss alike. On flat paper each misses in its own way.
WARPED = 0.03
CURL_PAIRS = 30  # fewer could be bent to fit anything
BROAD = 0.2  # of the page's longer side: 6 cm of A4
CURL_ROUNDS = 3
CURL_GAIN = 1.02  # times the closeness of the fit that it would replace


def is_broad(fit: Fit) -> bool:
    """Whether the pairs take in enough paper for its shape to matter, and to be measured."""
    return bool(fit.spread(10).max() > BROAD * max(fit.target.page.size))


def is_warped(fit: Fit) -> bool:
    """Whether the pairs miss their places as they would if the paper had another shape."""
    misses = np.zeros((len(fit.view), 2))
    misses[fit.view_rows] = fit.in_view - fit.predicted[fit.page_rows]
    around = misses[fit.view.neighbours[:, :3]].sum(axis=1)
    return bool(np.vdot(misses, around) > 3 * WARPED * len(fit) * fit.view.blobs.sigma**2)


def _closeness(fit: Fit, predicted: Points) -> float:
    """Count the points that land on their blobs, each by how nearly it does."""
    rows, distances = fit.view.at(predicted)
    return float(np.maximum(1 - distances / MISS**2, 0) @ fit.view.alike(rows, fit.expected_areas))


def _curled(fit: Fit) -> tuple[Warp, Points]:
    """The best curl, and where it puts the layer's points in the view."""
    xy, size, matrix = fit.page.xy, fit.target.page.size, fit.page_to_view
    seen = project(np.linalg.inv(matrix), fit.view.blobs.xy)
    points, blobs = fit.page_rows, fit.view_rows
    curl, _ = min(
        (fit_curl(size, across, xy[points], seen[blobs]) for across in (0, 1)),
        key=lambda fitted: fitted[1],
    )
    for _ in range(CURL_ROUNDS):
        predicted, before = project(matrix, xy + curl(xy)), len(points)
        points, blobs = pair(fit.view, predicted, fit.expected_areas)
        if len(points) <= before:
            break
        curl, _ = fit_curl(size, curl.across, xy[points], seen[blobs])
    return Warp(fit.view.to_frame @ matrix, curl), predicted


def shaped(fit: Fit) -> Warp:
    """The map from the page to the frame that follows the paper most closely."""
    if not ((fit.bent or is_warped(fit)) and is_broad(fit)):
        return Warp(fit.view.to_frame @ fit.page_to_view)
    if len(fit) >= CURL_PAIRS:
        warp, predicted = _curled(fit)
        # A crumpled fit is looser than a curl by nature, so it must be plainly better.
        gain = 1 / CURL_GAIN if fit.bent else CURL_GAIN
        if _closeness(fit, predicted) > gain * _closeness(fit, fit.predicted):
            return warp
    return fit.warp()
