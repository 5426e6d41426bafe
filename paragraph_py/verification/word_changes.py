"""Finding where the words of a view differ from those of a page, and whether they are replaced."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.features.blob_set import Pixels
from paragraph_py.geometry import Floats, Indices, Mask, Points, area_scales
from paragraph_py.verification.lines import count_by_lines
from paragraph_py.verification.regions import Tally, compare_regions, is_on_page
from paragraph_py.verification.split_words import Words, are_pieces, find_splits

MAX_COMPARED = 600  # missing points or extra blobs; with more, the page does not fit in any case
MAX_UNPAIRED = 12  # missing points for each pair; with more, a few splits would change nothing
WORD_CELL = (20.0, 10.0)  # sigmas: a short word, and a line
LINE = (25.0, 1.2)  # sigmas along and across a line of print, within which a word replaces another
SHADED = 0.85  # times as bright as the nearest pair, at most
BARE_PAPER = (0.97, 1.6)  # in the same unit: between a finger and glare
VARIANT_ERROR = 1.2  # sigmas; tighter than pairing, since each threshold is one more chance
FOLD_ERROR, FOLD_AREA_RATIO = 3.0, 1.4  # the first in sigmas
MAX_CELLS = 120  # along a page's longer side
RATES = (0.05, 0.7)  # see `compare_regions`


def is_bare_paper(brightness: Floats) -> Mask:
    """Mark the places without ink whose `Pixels.relative_brightness` is that of the paper."""
    return (brightness > BARE_PAPER[0]) & (brightness < BARE_PAPER[1])


def _on_page(fit: Fit, points: Indices, blobs: Indices, on_page: Points) -> tuple[Words, Words]:
    """Map some of a layer's points, and some of the view's blobs, to the upright page."""
    sigma = fit.points.sigma
    xy = fit.back_to_page(fit.predicted[points])
    scales = np.abs(area_scales(fit.page_to_view, on_page[blobs])) + 1e-9
    return (
        Words.in_sigmas(xy, fit.points.areas[points], sigma),
        Words.in_sigmas(on_page[blobs], fit.view.blobs.areas[blobs] / scales, sigma),
    )


def _are_comparable(points: Indices, blobs: Indices) -> bool:
    return 0 < min(len(points), len(blobs)) <= max(len(points), len(blobs)) < MAX_COMPARED


def _split_or_merged(
    fit: Fit, points: Indices, blobs: Indices, on_page: Points
) -> tuple[Indices, Indices]:
    """Return the unpaired points and blobs that only a split or a merger keeps apart."""
    if not _are_comparable(points, blobs) or len(points) > MAX_UNPAIRED * len(fit):
        return points[:0], blobs[:0]
    ours, theirs = _on_page(fit, points, blobs, on_page)
    (merged, mergers), (pieces, split) = find_splits(ours, theirs), find_splits(theirs, ours)
    return points[merged | split], blobs[mergers | pieces]


def _partly_hidden(fit: Fit, points: Indices, blobs: Indices, on_page: Points) -> Indices:
    """Return the unpaired blobs that may be what a finger or a shadow leaves of a word."""
    if not _are_comparable(points, blobs):
        return blobs[:0]
    ours, theirs = _on_page(fit, points, blobs, on_page)
    return blobs[are_pieces(theirs, ours)]


def _on_lines(fit: Fit, points: Mask, xy: Points) -> Points:
    """Return those of (N, 2) blobs on the page that sit on the line of one of some points."""
    x, y = fit.back_to_page(fit.predicted[points][:MAX_COMPARED]).T
    along, across = (each * fit.points.sigma for each in LINE)
    return xy[((np.abs(xy[:, :1] - x) < along) & (np.abs(xy[:, 1:] - y) < across)).any(axis=1)]


def _look_again(fit: Fit, tally: Tally) -> None:
    """Seek missing words beside folds, and at other thresholds, where they split differently."""
    found, missing, explained, extra, on_page = tally
    if fit.bend:  # which rounds a sharp fold off, and so misplaces the words beside it a little
        rows, distances = fit.view.nearest_blob(fit.predicted)
        is_near = missing & extra[rows] & (distances < FOLD_ERROR**2)
        is_near &= fit.view.has_area(rows, fit.expected_areas, FOLD_AREA_RATIO)
        found[is_near], explained[rows[is_near]], extra[rows[is_near]] = True, True, False
    for other in fit.view.variants:
        rows, distances = other.nearest_blob(fit.predicted)
        found |= missing & (distances < VARIANT_ERROR**2) & other.has_area(rows, fit.expected_areas)
    missing &= ~found
    extra &= fit.view.stable
    extra[_partly_hidden(fit, missing.nonzero()[0], extra.nonzero()[0], on_page)] = False


def word_changes(fit: Fit, tally: Tally, pixels: Pixels | None) -> dict[str, float]:
    """Count words that have only split or merged as found, and measure replaced print.

    Args:
        fit: a layer of blobs, aligned with a view.
        tally: its points and the view's blobs, classified by the pairs alone. It is amended.
        pixels: the view's, if they are to be consulted.
    """
    xy, size = fit.points.xy, fit.pairing.size
    found, missing, explained, extra, on_page = tally
    unpaired = is_on_page(on_page, size) & ~explained
    points, pieces = _split_or_merged(fit, missing.nonzero()[0], unpaired.nonzero()[0], on_page)
    found[points] = explained[pieces] = True
    missing[points] = extra[pieces] = False
    cell = np.maximum(np.multiply(WORD_CELL, fit.points.sigma), max(size) / MAX_CELLS)
    values, inked = {}, missing
    if pixels and len(fit):
        _look_again(fit, tally)
        inked, brightness = np.zeros(len(xy), np.bool_), np.ones(len(xy))
        inked[missing] = pixels.is_inked(fit.predicted[missing])
        brightness[missing] = pixels.relative_brightness(fit.predicted[missing], fit.in_view)
        shaded, bare = brightness < SHADED, missing & ~inked & is_bare_paper(brightness)
        exposed = inked & ~shaded
        lined = _on_lines(fit, exposed, on_page[extra])
        surest = compare_regions(xy[found], xy[exposed], lined, cell, RATES)
        erased = compare_regions(xy[found], xy[exposed | bare], on_page[extra], cell, RATES)
        values = {
            "surely_replaced": surest.replaced,
            "sure_worst_region": surest.worst_region,
            "inked": math.log1p(inked.sum()),
            "shaded": math.log1p(shaded.sum()),
            "bare": math.log1p(bare.sum()),
            "bare_worst_region": erased.worst_region,
        }
    regions = compare_regions(xy[found], xy[inked], on_page[extra], cell, RATES)
    return values | regions._asdict() | count_by_lines(fit, tally)
