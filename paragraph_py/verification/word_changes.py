"""Where the words of a view differ from those of a page, and whether they have been replaced."""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.geometry import (
    Indices,
    Mask,
    Points,
    area_scales,
    project,
)
from paragraph_py.verification.regions import (
    Changes,
    Tally,
    are_enclosed,
    compare_regions,
    is_on_page,
)
from paragraph_py.verification.split_words import Words, are_pieces, find_splits

MAX_COMPARED = 600  # lost points or stray blobs; with more, the page does not fit in any case
WORD_CELL = (20.0, 10.0)  # sigmas: a short word, and a line
LINE = (25.0, 1.2)  # sigmas along and across a line of print, within which a word replaces another
VARIANT_ERROR = 1.2  # sigmas; tighter than pairing, since each threshold is one more chance
ENCLOSURE = 60.0  # sigmas: a short paragraph
MAX_CELLS = 120  # along a page's longer side
RATES = (0.05, 0.7)  # see `compare_regions`


def _on_page(fit: Fit, points: Indices, blobs: Indices, on_page: Points) -> tuple[Words, Words]:
    """Some of a layer's points, and some of the view's blobs, side by side on the page."""
    sigma = fit.points.sigma
    xy = project(np.linalg.inv(fit.page_to_view), fit.predicted[points])
    scales = np.abs(area_scales(fit.page_to_view, on_page[blobs])) + 1e-9
    return (
        Words(xy / sigma, fit.points.areas[points] / sigma**2),
        Words(on_page[blobs] / sigma, fit.view.blobs.areas[blobs] / scales / sigma**2),
    )


def _are_comparable(points: Indices, blobs: Indices) -> bool:
    return 0 < min(len(points), len(blobs)) <= max(len(points), len(blobs)) < MAX_COMPARED


def _split_or_merged(
    fit: Fit, points: Indices, blobs: Indices, on_page: Points
) -> tuple[Indices, Indices]:
    """Of some unpaired points and blobs, those that only a split or a merger keeps apart."""
    if not _are_comparable(points, blobs):
        return points[:0], blobs[:0]
    ours, theirs = _on_page(fit, points, blobs, on_page)
    (merged, mergers), (pieces, split) = find_splits(ours, theirs), find_splits(theirs, ours)
    return points[merged | split], blobs[mergers | pieces]


def _partly_hidden(fit: Fit, points: Indices, blobs: Indices, on_page: Points) -> Indices:
    """Of some unpaired blobs, those that may be what a finger or a shadow leaves of a point."""
    if not _are_comparable(points, blobs):
        return blobs[:0]
    ours, theirs = _on_page(fit, points, blobs, on_page)
    return blobs[are_pieces(theirs, ours)]


def _on_lines(fit: Fit, points: Mask, xy: Points) -> Points:
    """Of (N, 2) blobs, taken back to the page, those that sit on the line of one of some points."""
    rows = points.nonzero()[0][:MAX_COMPARED]
    x, y = project(np.linalg.inv(fit.page_to_view), fit.predicted[rows]).T
    along, across = (each * fit.points.sigma for each in LINE)
    return xy[((np.abs(xy[:, :1] - x) < along) & (np.abs(xy[:, 1:] - y) < across)).any(axis=1)]


def word_changes(fit: Fit, tally: Tally, among_pictures: bool, variants: bool) -> Changes:
    """Excuse, in the tally, the words that have only split or merged, and judge the others.

    Args:
        fit: a layer of blobs, over a view.
        tally: its points and the view's blobs, by the pairs alone.
        among_pictures: see `weigh`.
        variants: see `weigh`.
    """
    xy, sigma, view = fit.points.xy, fit.points.sigma, fit.view
    found, lost, accounted, strays, on_page = tally
    cell = np.maximum(np.multiply(WORD_CELL, sigma), max(fit.pairing.size) / MAX_CELLS)
    unpaired = is_on_page(on_page, fit.pairing.size) & ~accounted
    points, pieces = _split_or_merged(fit, lost.nonzero()[0], unpaired.nonzero()[0], on_page)
    found[points] = accounted[pieces] = True
    lost[points] = strays[pieces] = False
    if not variants:
        regions = compare_regions(xy[found], xy[lost], on_page[strays], cell, RATES)
        return Changes(regions, regions, regions)

    for other in view.variants:
        rows, distances = other.nearest_blob(fit.predicted)
        found |= lost & (distances < VARIANT_ERROR**2) & other.has_area(rows, fit.expected_areas)
    lost &= ~found
    strays &= view.stable
    strays[_partly_hidden(fit, lost.nonzero()[0], strays.nonzero()[0], on_page)] = False
    exposed = lost.copy()
    if view.pixels:  # under a finger, no print stands in a word's place
        exposed[lost] = view.pixels.is_inked(fit.predicted[lost])
    lined, compared = _on_lines(fit, exposed, on_page[strays]), xy[exposed][:MAX_COMPARED]
    between = compared[are_enclosed(compared, fit.on_page, ENCLOSURE * sigma)]
    surest = compare_regions(xy[found], xy[exposed], lined, cell, RATES)
    enclosed = compare_regions(xy[found], between, lined, cell, RATES)
    if among_pictures:
        return Changes(surest, surest, enclosed)
    regions = compare_regions(xy[found], xy[exposed], on_page[strays], cell, RATES)
    return Changes(regions, surest, enclosed)


def count_replaced(fit: Fit, lost: Mask, strays: Mask) -> int:
    """How many of some lost points have a steady stray on their line in their place."""
    xy = fit.view.blobs.xy[strays & fit.view.stable]
    lined = _on_lines(fit, lost, project(np.linalg.inv(fit.page_to_view), xy))
    return min(int(lost.sum()), len(lined))
