"""The measurements that the verifier's model takes, and those that come from the pairs alone."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.alignment.pairing import KeypointPairing
from paragraph_py.alignment.warp import Crumple
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import AREA, BITS, Keypoints, hamming
from paragraph_py.geometry import foreshortening, squared_distances, with_ones

SIMILARITY_CAP = 2.4  # a correlation of 0.93
MAX_BREADTH = 60.0  # sigmas: 25 mm of book print
STRAIGHT = 0.45  # sigmas, root mean square
MOSTLY_DISTINCT = 0.6  # of the pairs, on a page of prose
ALIKE_IN_LINE = 3  # words of one size, that a line of prose has by chance; letters have far more
SAMPLED_KEYPOINTS = 60  # at most, in `count_places`, which only has to tell few from many


class Measurements(NamedTuple):
    """The inputs of the verifier's model."""

    pairs: float  # the logarithm of the number of pairs
    distinct: float  # the same, without those of a repeated pattern, such as a column of dates
    repeated: float  # from 0 for prose to 1 for a pattern, which fits other patterns in many ways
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
    # Those two again, from the pixels, by the surest signs alone: extra words on the lines of
    # missing ones that no hand covers, or missing keypoints that lay in pictures.
    surely_replaced: float
    sure_worst_region: float
    bare_worst_region: float  # the same, with any extra words, and points missing from bare paper
    extent: float  # the logarithm of the points in view: with more, a bad region is likelier
    foreshortened: float  # the logarithm of the page's foreshortening in the frame
    bent: float  # 0 to 1: the page is creased, and what is missing may only be out of place
    curled: float  # 0 to 1: how far a smooth bend is from flat
    # Each of these is 1 or 0.
    nonrigid: float  # see `Fit`
    small: float  # the points are letters, or their cores
    scanned: float  # the page is a picture from an image file, which is less like its print
    illustrated: float  # the page has pictures, which both add blobs and hide them
    in_place: float  # what did not pair was looked for again in the view's pixels
    # The logarithms of counts, for words and letters.
    missing: float  # points
    extra: float  # blobs
    missing_rows: float  # missing points in rows that have no pair all across the page
    extra_rows: float  # and extra blobs
    extra_lines: float  # extra blobs that stand in lines, as handwriting seldom does
    foreign: float  # unexplained words that stand in lines, with no pair beside them
    overrunning: float  # those of them that run on through the page's top or bottom edge
    beside_lines: float  # missing points with a line of unexplained words just above or below
    displaced: float  # those of them with no pair beside them
    overwritten: float  # missing points with no pair, but an extra blob, on their own line
    enclosed: float  # missing points between lines with pairs, which no bend can have misplaced
    rewritten: float  # missing points on lines where they, and the extra blobs, outnumber the pairs
    worst_line: float  # the most by which both do so on any one line
    # And of missing points, from the pixels.
    inked: float  # those that show some print
    shaded: float  # those that are darker than the paper, as a hand is
    bare: float  # those that show neither, but the paper itself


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


def _compare_codes(fit: Fit, pairing: KeypointPairing) -> tuple[float, float]:
    """Return how many pairs of keypoints are distinct, and how alike their codes are."""
    ours, theirs = fit.points, fit.view.blobs
    assert isinstance(ours, Keypoints) and isinstance(theirs, Keypoints)
    # In a repeated pattern, a keypoint is as like many others as the one that it paired with.
    best_match = np.zeros(len(fit.view), np.intp)
    best_match[pairing.code_matches[1]] = pairing.code_matches[0]
    distinct = int((best_match[fit.view_rows] == fit.page_rows).sum()) + 1
    distances = hamming(ours.codes[fit.page_rows], theirs.codes[fit.view_rows])
    return distinct, math.log(BITS / 2 / (distances.sum() / len(fit) + 1))


def _compare_areas(fit: Fit) -> tuple[float, float]:
    """Return how many pairs of blobs are distinct, and how well their areas correlate.

    Words are long and short, so their areas correlate. Dots and figures pair with any others. Any
    two tables have columns that are alike, so in both results the blobs of one size in one column
    count only once. A line of like characters fits such a column too, if it is turned.
    """
    areas, sigma = fit.points.areas[fit.page_rows], fit.points.sigma
    sizes = (4 * np.log(areas / sigma**2)).astype(np.intp)
    patterns = (fit.on_page.T / (2 * sigma)).astype(np.intp) * 64 + sizes
    in_column, in_line = (np.bincount(each)[each] for each in patterns - patterns.min())
    weights = 1 / np.maximum(in_column, 0 if fit.points.ink.is_small else in_line / ALIKE_IN_LINE)
    distinct = float(weights.sum())
    # Both are taken on the page, since perspective would make any two sets shrink together.
    scales = np.maximum(fit.expected_areas[fit.page_rows], 1e-9) / areas
    logs = np.log([areas, fit.view.blobs.areas[fit.view_rows] / scales])
    logs -= (logs @ weights / distinct)[:, None]
    (expected, both), (_, seen) = ((logs * weights) @ logs.T).tolist()
    correlation = both / (math.sqrt(expected * seen) + 1e-9)
    return distinct, -math.log(1.02 - max(correlation, 0))


def count_places(keypoints: Blobs) -> float:
    """Count the separate places of keypoints. One corner gives several, at every scale."""
    rows = slice(None, None, len(keypoints) // SAMPLED_KEYPOINTS + 1)
    xy, squared_sigmas = keypoints.xy[rows], keypoints.areas[rows] / AREA
    together = squared_distances(xy, xy) <= np.maximum(squared_sigmas[:, None], squared_sigmas)
    return float((1 / together.sum(axis=1)).sum())


def measure_pairs(fit: Fit) -> dict[str, float]:
    """Return the measurements that need only the pairs, and 0 for all the others."""
    blank = dict.fromkeys(Measurements._fields, 0.0)
    if len(fit) < MIN_PAIRS:
        return blank
    errors = fit.squared_errors()
    middle = fit.on_page.sum(axis=0) / len(fit)
    if isinstance(fit.pairing, KeypointPairing):
        distinct, similarity = _compare_codes(fit, fit.pairing)
    else:
        distinct, similarity = _compare_areas(fit)
    return blank | {
        "pairs": math.log(len(fit)),
        "distinct": math.log(distinct),
        "repeated": max(1 - distinct / len(fit) / MOSTLY_DISTINCT, 0),
        "similarity": similarity,
        "capped_similarity": min(similarity, SIMILARITY_CAP),
        "error": math.sqrt((errors / fit.pairing.noise(fit.view_rows) ** 2).sum() / len(fit)),
        "breadth": math.log(min(fit.spread(8).min() / fit.points.sigma + 1, MAX_BREADTH)),
        "bent": float(isinstance(fit.bend, Crumple) or (fit.nonrigid and not _is_reflowed(fit))),
        "foreshortened": math.log(
            min(foreshortening(fit.view.to_frame @ fit.page_to_view, middle), 9)
        ),
    }
