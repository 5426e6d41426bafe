"""Scanning a page's regions for clashes: missing points and extra blobs that lie together."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask, Points, within

PAGE_MARGIN = 0.02  # of the page's longer side, where its edge and the desk make blobs
WINDOWS = ((5, 2), (5, 5), (9, 8))  # cells across and down: part of a line, a passage, a picture


class Regions(NamedTuple):
    """The measurements of one scan. `Measurements` explains the fields."""

    local_recall: float = 0.0
    replaced: float = 0.0
    local_replaced: float = 0.0
    worst_region: float = 0.0


class Tally(NamedTuple):
    """The masks of `Evidence`, while they are still being amended in place."""

    found: Mask
    missing: Mask
    explained: Mask
    extra: Mask
    on_page: Points  # (F, 2) the view's blobs, taken back to the page


def is_on_page(xy: Points, size: tuple[float, float]) -> Mask:
    """Mark the (N, 2) places that lie on a page, clear of its edge."""
    return within(xy, size, PAGE_MARGIN * max(size))


def _window_counts(groups: list[Points], cell: Floats) -> list[Indices]:
    """For each of `WINDOWS`, count each group's points at every position: (groups, positions)."""
    x, y = (np.concatenate(groups) / cell).astype(np.intp).T
    x, y = x - (x.min() - 1), y - (y.min() - 1)
    columns, rows = (max(int(each.max()), n) + 1 for each, n in zip((x, y), WINDOWS[-1]))
    group = np.arange(len(groups)).repeat([len(each) for each in groups])
    sums = np.bincount((group * rows + y) * columns + x, minlength=len(groups) * rows * columns)
    sums = sums.reshape(-1, rows, columns).cumsum(axis=1).cumsum(axis=2)
    bands = ((sums[:, down:] - sums[:, :-down], across) for across, down in WINDOWS)
    return [(band[..., n:] - band[..., :-n]).reshape(len(groups), -1) for band, n in bands]


def compare_regions(
    found: Points, missing: Points, extra: Points, cell: Floats, rates: tuple[float, float]
) -> Regions:
    """Count clashes: in each window, the missing points or the extra blobs, whichever are fewer.

    Args:
        found: (N, 2) places on the page.
        missing: (M, 2) on the page.
        extra: (E, 2) blobs, mapped to the page.
        cell: (2,) the width and height of a cell of the windows.
        rates: the shares of points that clash in the best view, and where print is replaced.
    """
    if not len(found) + len(missing):
        return Regions()
    counts = _window_counts([found, missing, extra], cell)
    found_counts, missing_counts, _ = counts[1]
    clashes = [np.minimum(each[1], each[2]) for each in counts]
    total, clashing = int(found_counts.sum()), int(clashes[1].sum())
    local_recall = float(found_counts @ (found_counts / (found_counts + missing_counts + 1))) / (
        total + 1
    )
    usual = float(found_counts @ (clashes[1] / (found_counts + clashes[1] + 1))) / (total + 1)
    # A scan statistic (Kulldorff): the best case that any one window makes for being replaced.
    least, changed = rates
    noise = min(max(usual, least), 0.8 * changed)
    against, in_favour = math.log(changed / noise), math.log((1 - changed) / (1 - noise))
    worst_region = max(
        float((against * clash + in_favour * each[0]).max(initial=0))
        for clash, each in zip(clashes, counts, strict=True)
    )
    return Regions(local_recall, clashing / (total + clashing + 1), usual, math.sqrt(worst_region))
