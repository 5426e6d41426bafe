"""The measurements that the verifier's model takes, and those that come from the pairs alone."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.alignment.pairing import KeypointPairing
from paragraph_py.alignment.warp import Crumple
from paragraph_py.features.keypoints import AREA, BITS, Keypoints, hamming
from paragraph_py.geometry import foreshortening, squared_distances, squared_lengths, with_ones

SIMILARITY_CAP = 2.4  # a correlation of 0.93
MAX_BREADTH = 60.0  # sigmas: 25 mm of book print
STRAIGHT = 0.45  # sigmas, root mean square
SAMPLED_PAIRS = 60  # at most, in `count_places`, which only has to tell few from many


class Measurements(NamedTuple):
    """The inputs of the verifier's model."""

    pairs: float  # the logarithm of the number of pairs
    distinct: float  # the same, without those of a repeated pattern, such as a column of dates
    recall: float  # the share of the page's points in view that are found
    precision: float  # the share of the blobs on the page that are its points
    local_recall: float  # the recall near the pairs, which a finger elsewhere does not lower
    similarity: float  # of the pairs' areas, or of their codes
    capped_similarity: float  # the same, up to the level that any true fit reaches
    error: float  # of the pairs, root mean square, in units of the pairing's noise
    breadth: float  # the logarithm of the pairs' spread across their narrower way, in sigmas
    replaced: float  # the share of the print in view that has other print in its place
    local_replaced: float  # the same near the pairs, where it only shows the view's poor quality
    worst_region: float  # the root of the log-likelihood ratio that some one region is replaced
    # Those two again, by the surest signs alone: extra words on the lines of missing ones, or
    # missing keypoints that lay in pictures.
    surely_replaced: float
    sure_worst_region: float
    bent: float  # 0 to 1: the page is creased, and what is missing may only be out of place
    flat_worst_region: float  # `worst_region`, discounted as far as a bend could explain it
    # The surest two again, for print with pairs all round it, which no bend can have misplaced.
    enclosed_replaced: float
    enclosed_worst_region: float
    extent: float  # the logarithm of the points in view: with more, a bad region is likelier
    foreshortened: float  # the logarithm of the page's foreshortening in the frame
    scanned: float  # 1 if the page is a picture from an image file, which is less like its print
    # By how much both recall and precision fall short of what so clear a view should reach. Hiding
    # print lowers only the one, and adding ink only the other.
    mismatch: float


def _is_reflowed(fit: Fit) -> bool:
    """Whether lines of print have only moved up or down, as between two settings of one text.

    Paper that bends also comes nearer in places, so no one perspective keeps its columns straight.
    """
    seen = fit.in_view - fit.in_view.mean(axis=0)
    across, down = (
        np.linalg.lstsq(np.hstack([with_ones(seen), seen * axis[:, None]]), axis)[1].sum()
        for axis in (fit.on_page - fit.on_page.mean(axis=0)).T / fit.points.sigma
    )
    return bool(across < len(fit) * STRAIGHT**2 and down > 4 * across)


def _similarity(fit: Fit) -> float:
    """Measure how alike the pairs are: by their codes, or by the correlation of their areas.

    Words are long and short, so their areas correlate. Dots and figures pair with any others.
    """
    ours, theirs = fit.points, fit.view.blobs
    if isinstance(ours, Keypoints) and isinstance(theirs, Keypoints):
        distances = hamming(ours.codes[fit.page_rows], theirs.codes[fit.view_rows])
        return math.log(BITS / 2 / (distances.sum() / len(fit) + 1))
    # Both are taken on the page, since perspective would make any two sets shrink together.
    expected = np.log(ours.areas[fit.page_rows])
    scales = np.maximum(fit.expected_areas[fit.page_rows], 1e-9) / ours.areas[fit.page_rows]
    seen = np.log(theirs.areas[fit.view_rows] / scales)
    expected, seen = expected - expected.sum() / len(fit), seen - seen.sum() / len(fit)
    correlation = expected @ seen / (math.sqrt((expected @ expected) * (seen @ seen)) + 1e-9)
    return -math.log(1.02 - max(correlation, 0))


def _count_distinct(fit: Fit) -> int:
    if isinstance(fit.pairing, KeypointPairing):
        # In a repeated pattern, a keypoint is as like many others as the one that it paired with.
        best_match = np.zeros(len(fit.view), np.intp)
        best_match[fit.pairing.code_matches[1]] = fit.pairing.code_matches[0]
        return int((best_match[fit.view_rows] == fit.page_rows).sum()) + 1
    columns = (fit.on_page[:, 0] / (2 * fit.points.sigma)).astype(np.intp)
    sizes = (4 * np.log(fit.points.areas[fit.page_rows] / fit.points.sigma**2)).astype(np.intp)
    return len(set((columns * 64 + sizes).tolist()))


def count_places(fit: Fit) -> float:
    """Count the separate places of paired keypoints. One corner gives several, at every scale."""
    rows = fit.page_rows[:: len(fit) // SAMPLED_PAIRS + 1]
    xy, squared_sigmas = fit.points.xy[rows], fit.points.areas[rows] / AREA
    together = squared_distances(xy, xy) <= np.maximum(squared_sigmas[:, None], squared_sigmas)
    return float((1 / together.sum(axis=1)).sum())


def measure_pairs(fit: Fit) -> dict[str, float]:
    """Return the measurements that need only the pairs."""
    if len(fit) < MIN_PAIRS:
        return {}
    errors = squared_lengths(fit.predicted[fit.page_rows] - fit.in_view)
    middle = fit.on_page.sum(axis=0) / len(fit)
    return {
        "pairs": math.log(len(fit)),
        "distinct": math.log(_count_distinct(fit)),
        "similarity": (similarity := _similarity(fit)),
        "capped_similarity": min(similarity, SIMILARITY_CAP),
        "error": math.sqrt((errors / fit.pairing.noise(fit.view_rows) ** 2).sum() / len(fit)),
        "breadth": math.log(min(fit.spread(8).min() / fit.points.sigma + 1, MAX_BREADTH)),
        "bent": float(isinstance(fit.bend, Crumple) or (fit.nonrigid and not _is_reflowed(fit))),
        "foreshortened": math.log(
            min(foreshortening(fit.view.to_frame @ fit.page_to_view, middle), 9)
        ),
    }
