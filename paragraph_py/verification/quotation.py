"""Telling a page from another that quotes it, as a new edition or a translation does.

The quoted passage fits well, and the rest of each page often falls where the other is blank, so
that none of it seems replaced. Either half of that has an innocent cause: a note in the margin, or
a card laid on the page. Together they seldom have one, and nor do lines that run off the page.
"""

from __future__ import annotations

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.features.blob_set import Pixels
from paragraph_py.features.blobs import SPECK_AREA, Blobs
from paragraph_py.features.text_lines import SURE_NEIGHBOURS, in_lines
from paragraph_py.geometry import Floats, Points, squared_distances
from paragraph_py.verification.regions import Tally

LEAST_SHARE = 0.08  # of the points found; any view has as many missing points and extra blobs
EDGE = 0.07  # of a page's height, to each side of its top and bottom edges
SAME_ROW = 4.0  # sigmas up or down the page
PASSAGE = np.array([35.0, 7.0])  # sigmas along and across the lines, around a pair
SHADED_PAPER = 0.9  # times as bright as the nearest pair: paper a few lines away may be darker


def _bare_share(
    fit: Fit, tally: Tally, pairs: Points, sigma: float, pixels: Pixels | None
) -> float:
    """Return the share of the page's ink that is missing from bare paper, in rows with no pair."""
    rows = tally.missing.nonzero()[0]
    paired, y = np.sort(pairs[:, 1]), fit.back_to_page(fit.predicted[rows])[:, 1]
    above, below = (paired.searchsorted(y + side * SAME_ROW * sigma) for side in (-1, 1))
    rows = rows[above == below]
    if pixels and len(rows):
        xy = fit.predicted[rows]
        rows = rows[pixels.is_bare(xy, fit.in_view, SHADED_PAPER) & ~pixels.is_glare(xy)]
    bare = fit.points.areas[rows].sum()
    return float(bare / (bare + fit.points.areas[tally.found].sum()))


def _foreign_heights(fit: Fit, tally: Tally, pairs: Points, sigma: float) -> Floats:
    """Return the page's y for each of the view's words that stand in lines, away from any pair.

    They count above and below the page too, where another page's print may well fall.
    """
    blobs, x = fit.view.blobs, tally.on_page[:, 0]
    rows = (x > 0) & (x < fit.pairing.size[0]) & (blobs.areas > SPECK_AREA * blobs.sigma**2)
    words = Blobs(tally.on_page[rows], blobs.areas[rows], sigma)
    xy = words.xy[in_lines(words, SURE_NEIGHBOURS) & ~tally.explained[rows]]
    distances = squared_distances(xy / (sigma * PASSAGE), pairs / (sigma * PASSAGE))
    return xy[distances.min(axis=1) > 1, 1]


def _count_overrunning(heights: Floats, height: float) -> int:
    """Count the words that run on through a page's top or bottom edge, as no note on it can.

    Words on only one side of the edge may be a note, or another sheet under the page.
    """
    edges = np.array([[0], [height]]) + EDGE * height * np.array([-1, 0, 1])
    return 2 * int(np.diff(np.sort(heights).searchsorted(edges)).min(axis=1).sum())


def measure_quotation(fit: Fit, tally: Tally, pixels: Pixels | None) -> float:
    """Rate from 0 to 1 the signs that the paired passages stand on some other page.

    It is the fourth root of the product of two shares, since the first few lines tell most: that
    of the foreign words, and that of the print which shows them to be no note. Without pixels,
    every missing point is taken to be on bare paper.
    """
    found, missing, extra = map(np.count_nonzero, (tally.found, tally.missing, tally.extra))
    if not len(fit) or missing + extra <= LEAST_SHARE * found:
        return 0.0
    sigma = fit.points.sigma * (2 if fit.points.ink.is_small else 1)  # about that of words
    pairs, height = tally.on_page[fit.view_rows], fit.pairing.size[1]
    bare = _bare_share(fit, tally, pairs, sigma, pixels)
    at_edge = np.abs(tally.on_page[tally.extra, 1] / height - 0.5) > 0.5 - EDGE
    if not (bare or at_edge.any()):
        return 0.0
    heights = _foreign_heights(fit, tally, pairs, sigma)
    foreign, overrunning = (
        n / (n + found) for n in (len(heights), _count_overrunning(heights, height))
    )
    return float(foreign * max(bare, overrunning)) ** 0.25
