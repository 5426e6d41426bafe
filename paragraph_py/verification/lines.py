"""Counting missing points and extra blobs by the lines of print that they lie on.

On a page that quotes another, as a new edition or a translation does, whole lines differ, and
often fall where the other page is blank. Noise, fingers and creases pay no heed to lines.
"""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.warp import local_shifts
from paragraph_py.features.blobs import SPECK_AREA
from paragraph_py.features.text_lines import LINE_TOLERANCE, count_near
from paragraph_py.geometry import Floats, Points, sort_floats
from paragraph_py.verification.regions import Tally

STRIP = 100.0  # sigmas along the lines, over which even bent paper keeps them about straight
UNBEND_REACH = 10.0  # sigmas: see `local_shifts`
STRIP_STEP = 1e5  # sigmas, more than any page is high
SAME_ROW, NEXT_ROW = 4.0, 8.0  # sigmas up or down the page
PARAGRAPH = 60.0  # sigmas: the height of a short one
LINE_WORDS = 3  # in one strip of a line, at least
EDGE = 0.07  # of a page's height, to each side of its top and bottom edges


def _count_overrunning(heights: Floats, height: float) -> int:
    """Count the words that run on through a page's top or bottom edge.

    Words on only one side of an edge do not count: they may be a note, or another sheet.
    """
    edges = np.array([[0], [height]]) + EDGE * height * np.array([-1, 0, 1])
    return int(np.diff(np.sort(heights).searchsorted(edges)).min(axis=1).sum())


def _unbent_blobs(fit: Fit, tally: Tally) -> Points:
    """Return the (F, 2) places of the view's blobs on the page, with the paper laid flat."""
    in_view = tally.found | tally.missing
    if not ((fit.nonrigid or fit.bend) and in_view.any()):
        return tally.on_page
    bent, reach = fit.back_to_page(fit.predicted[in_view]), UNBEND_REACH * fit.points.sigma
    shifts = fit.points.xy[in_view] - bent
    return tally.on_page + local_shifts(bent, shifts, tally.on_page, reach, growing=True)


def count_by_lines(fit: Fit, tally: Tally) -> dict[str, float]:
    """Count how a layer of words or letters differs from its view; see `Measurements`."""
    sigma = fit.points.sigma * (2 if fit.points.ink.is_small else 1)  # about that of words
    (width, height), blobs = fit.pairing.size, fit.view.blobs
    x, y = np.concatenate([_unbent_blobs(fit, tally), fit.points.xy[tally.missing]]).T / sigma
    # The page is cut into upright strips, laid end to end, so that a line is a short stretch.
    places = x // STRIP * STRIP_STEP + y
    pairs, pair_rows = sort_floats(places[fit.view_rows]), sort_floats(y[fit.view_rows])
    is_word = ~tally.explained & (blobs.areas > SPECK_AREA * blobs.sigma**2)
    rows = (is_word & (np.abs(tally.on_page[:, 0] - width / 2) < width / 2)).nonzero()[0]
    rows = rows[places[rows].argsort()]
    words, is_extra, gaps = places[rows], tally.extra[rows], places[len(blobs) :]

    level, near = (count_near(words, words, reach) for reach in (LINE_TOLERANCE, SAME_ROW))
    is_lined = (level >= LINE_WORDS) & (2 * near <= 3 * level)
    foreign = sigma * y[rows[is_lined & (count_near(words, pairs, SAME_ROW) == 0)]]
    is_alone = count_near(gaps, pairs, SAME_ROW) == 0
    is_beside = count_near(gaps, words[is_lined], NEXT_ROW) > 0
    sides = (gaps + each * PARAGRAPH / 2 for each in (-1, 1))
    above, below = (count_near(side, pairs, PARAGRAPH / 2) > 0 for side in sides)
    paired, gone, added = (
        count_near(gaps, each, LINE_TOLERANCE)
        for each in (pairs, sort_floats(gaps), words[is_extra])
    )
    clashes = np.minimum(gone, added)
    masks = {
        "missing": tally.missing,
        "extra": tally.extra,
        "missing_rows": count_near(y[len(blobs) :], pair_rows, SAME_ROW) == 0,
        "extra_rows": count_near(y[rows[is_extra]], pair_rows, SAME_ROW) == 0,
        "extra_lines": is_lined & is_extra,
        "foreign": (foreign > 0) & (foreign < height),
        "beside_lines": is_beside,
        "displaced": is_beside & is_alone,
        "overwritten": is_alone & (added > 0),
        "enclosed": is_alone & above & below,
        "rewritten": clashes > paired,
    }
    counts = {name: int(np.count_nonzero(mask)) for name, mask in masks.items()}
    counts["worst_line"] = int((clashes - paired).max(initial=0))
    counts["overrunning"] = _count_overrunning(foreign, height) if len(foreign) else 0
    return {name: math.log1p(count) for name, count in counts.items()}
