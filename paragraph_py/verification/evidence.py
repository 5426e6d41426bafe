"""Measuring a fit: what speaks for the page, and what in view speaks against it.

Ink that is added to the page, such as handwriting, leaves blobs without points. Print that is
hidden, by a finger or by blur, leaves points without blobs. Neither says anything. Only where both
lie together has the page's print been replaced by other print.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.features.blobs import SPECK_AREA, Ink
from paragraph_py.features.keypoints import BITS, Keypoints, hamming
from paragraph_py.geometry import (
    Floats,
    Indices,
    Mask,
    Points,
    foreshortening,
    project,
    squared_lengths,
    within,
)

PAGE_MARGIN = 0.02  # of the page's longer side, where its edge and the desk make blobs
WORD_HEIGHT = 5.0  # sigmas
REGROUPED_MISS = 2.0  # sigmas between a word and the centroid of its pieces
MAX_REGROUPED = 500  # lost points or stray blobs; with more, the page does not fit in any case
WORD_CELL = (20.0, 10.0)  # sigmas: a short word, and a line
PICTURE_CELLS, MAX_CELLS = 24, 120  # along a page's longer side
WINDOWS = ((5, 2), (5, 5), (9, 8))  # cells across and down: part of a line, a passage, a picture
# Of the points of a passage that has been replaced; chance pairs the rest.
REPLACED_WORDS, REPLACED_KEYPOINTS = 0.7, 0.98


class Measurements(NamedTuple):
    """What the verifier's model is given."""

    pairs: float  # the logarithm of their number
    distinct: float  # the same, counting once the like blobs of a column, such as dates
    recall: float  # the share of the page's points in view that are found
    precision: float  # the share of the blobs on the page that are its points
    local_recall: float  # the recall near the pairs, which a finger elsewhere does not lower
    likeness: float  # of the pairs' areas, or of their codes
    miss: float  # of the pairs, root mean square, in units of the pairing's noise
    breadth: float  # the logarithm of the pairs' spread across their narrower way, in sigmas
    replaced: float  # the share of the print in view that other print stands in place of
    local_replaced: float  # the same near the pairs, where it is only the view's poor quality
    passage: float  # the root of the log-likelihood ratio that some one region is replaced
    nonrigid: float  # 1 or 0
    squeeze: float  # the logarithm of the page's foreshortening in the frame


@dataclass(frozen=True)
class Evidence:
    """A layer beside a view of it."""

    found: Mask  # (N,) points in view that have a blob, or some pieces, or a share in one
    lost: Mask  # (N,) the others in view, but for specks
    accounted: Mask  # (F,) blobs that are the page's points, or pieces or mergers of them
    strays: Mask  # (F,) the others that lie on the page, but for specks
    measurements: Measurements

    @property
    def misfit(self) -> int:
        """The points in view that have no blob, and the blobs on the page that have no point."""
        return int(np.count_nonzero(self.lost) + np.count_nonzero(self.strays))


def _regrouped(parts: Points, sizes: Floats, wholes: Points, areas: Floats) -> tuple[Mask, Mask]:
    """Mark the blobs that are pieces of other blobs, and those others. Lengths are in sigmas."""
    reach = areas / (2 * WORD_HEIGHT) + 1
    dx, dy = parts[:, :1] - wholes[:, 0], parts[:, 1:] - wholes[:, 1]
    apart = np.maximum(np.abs(dx) / reach, np.abs(dy) * (2 / WORD_HEIGHT))
    owners, inside = apart.argmin(axis=1), apart.min(axis=1) < 1
    sizes = sizes * inside
    ink, x, y = (np.bincount(owners, each, len(areas)) for each in (sizes, *(parts.T * sizes)))
    misses = squared_lengths(np.stack([x, y], axis=1) - wholes * ink[:, None])
    whole = (misses < (REGROUPED_MISS * ink) ** 2) & (2 * ink > areas) & (ink < 1.5 * areas)
    whole &= np.bincount(owners, inside, len(areas)) > 1
    return inside & whole[owners], whole


def _mended(fit: Fit, points: Indices, blobs: Indices) -> tuple[Indices, Indices]:
    """Of some unpaired points and blobs, those that only a split or a merger keeps apart."""
    if not 0 < min(len(points), len(blobs)) <= max(len(points), len(blobs)) < MAX_REGROUPED:
        return points[:0], blobs[:0]
    # On the page, lines of print are level.
    to_page, sigma = np.linalg.inv(fit.page_to_view), fit.points.sigma
    ours = project(to_page, fit.predicted[points]) / sigma, fit.points.areas[points] / sigma**2
    unit = fit.expected_areas[points].sum() / ours[1].sum()
    theirs = project(to_page, fit.view.blobs.xy[blobs]) / sigma, fit.view.blobs.areas[blobs] / unit
    (merged, mergers), (pieces, split) = _regrouped(*ours, *theirs), _regrouped(*theirs, *ours)
    return points[merged | split], blobs[mergers | pieces]


def _window_counts(fit: Fit, groups: list[Points]) -> list[Indices]:
    """For each of `WINDOWS`: (G, W) how many places of each group lie in it, wherever it is put."""
    extent = max(fit.pairing.size)
    cell = np.maximum(np.multiply(WORD_CELL, fit.points.sigma), extent / MAX_CELLS)
    cell = np.full(2, extent / PICTURE_CELLS) if fit.points.ink is Ink.KEYPOINTS else cell
    x, y = (np.concatenate(groups) / cell).astype(np.intp).T
    x, y = x - (x.min() - 1), y - (y.min() - 1)
    shape = (
        len(groups),
        max(int(y.max()), WINDOWS[-1][1]) + 1,
        max(int(x.max()), WINDOWS[-1][0]) + 1,
    )
    group = np.arange(len(groups)).repeat([len(each) for each in groups])
    sums = np.bincount((group * shape[1] + y) * shape[2] + x, minlength=math.prod(shape))
    sums = sums.reshape(shape).cumsum(axis=1).cumsum(axis=2)
    bands = ((sums[:, down:] - sums[:, :-down], across) for across, down in WINDOWS)
    return [(band[..., n:] - band[..., :-n]).reshape(len(groups), -1) for band, n in bands]


def _regions(fit: Fit, found: Points, lost: Points, strays: Points) -> tuple[float, ...]:
    """The local recall, and the three measurements of replaced print, given places on the page."""
    counts = _window_counts(fit, [found, lost, strays])
    agreed, unseen, _ = counts[1]
    clashes = [np.minimum(each[1], each[2]) for each in counts]
    total, clashing = int(agreed.sum()), int(clashes[1].sum())
    local_recall = float(agreed @ (agreed / (agreed + unseen + 1))) / (total + 1)
    usual = float(agreed @ (clashes[1] / (agreed + clashes[1] + 1))) / (total + 1)
    # A scan statistic (Kulldorff): the best case that any one window makes for being replaced.
    changed = REPLACED_KEYPOINTS if fit.points.ink is Ink.KEYPOINTS else REPLACED_WORDS
    noise = min(usual + 0.03, changed - 0.2)
    against, in_favour = math.log(changed / noise), math.log((1 - changed) / (1 - noise))
    passage = max(
        float((against * clash + in_favour * each[0]).max(initial=0))
        for clash, each in zip(clashes, counts, strict=True)
    )
    return local_recall, clashing / (total + clashing + 1), usual, math.sqrt(passage)


def _likeness(fit: Fit) -> float:
    """Words are long and short, and so are their blobs; dots and figures pair with any others."""
    ours, theirs = fit.points, fit.view.blobs
    if isinstance(ours, Keypoints) and isinstance(theirs, Keypoints):
        distances = hamming(ours.codes[fit.page_rows], theirs.codes[fit.view_rows])
        return math.log(BITS / 2 / (distances.sum() / len(fit) + 1))
    expected = np.log(np.maximum(fit.expected_areas[fit.page_rows], 1e-9))
    seen = np.log(theirs.areas[fit.view_rows])
    expected, seen = expected - expected.sum() / len(fit), seen - seen.sum() / len(fit)
    correlation = expected @ seen / (math.sqrt((expected @ expected) * (seen @ seen)) + 1e-9)
    return -math.log(1.02 - max(correlation, 0))


def _distinct(fit: Fit) -> int:
    columns = (fit.on_page[:, 0] / (2 * fit.points.sigma)).astype(np.intp)
    sizes = (4 * np.log(fit.points.areas[fit.page_rows] / fit.points.sigma**2)).astype(np.intp)
    return len(set((columns * 64 + sizes).tolist()))


def _tells(fit: Fit) -> tuple[Mask, Mask]:
    """Mark the points, and the blobs, that are large enough to be expected on the other side."""
    points, blobs = fit.points, fit.view.blobs
    if points.ink is not Ink.KEYPOINTS:
        return (
            points.areas > SPECK_AREA * points.sigma**2,
            blobs.areas > SPECK_AREA * blobs.sigma**2,
        )
    if not len(blobs):
        return np.zeros(len(points), np.bool_), np.zeros(0, np.bool_)
    return fit.expected_areas > blobs.areas.min(), blobs.areas > fit.expected_areas.min()


def weigh(fit: Fit) -> Evidence:
    """Compare a layer with the view that it has been fitted to."""
    pairing, blobs, size = fit.pairing, fit.view.blobs, fit.pairing.size
    found, accounted = np.zeros(len(fit.points), np.bool_), np.zeros(len(blobs), np.bool_)
    found[fit.page_rows] = accounted[fit.view_rows] = True
    lost, strays = _tells(fit)
    lost &= pairing.uncut(fit.predicted, fit.expected_areas) & ~found
    on_page = project(np.linalg.inv(fit.page_to_view), blobs.xy)
    inside = within(on_page, size, PAGE_MARGIN * max(size)) & ~accounted
    strays &= inside & pairing.uncut(blobs.xy, blobs.areas)
    if fit.points.ink is not Ink.KEYPOINTS:
        points, pieces = _mended(fit, lost.nonzero()[0], inside.nonzero()[0])
        found[points] = accounted[pieces] = True
        lost[points] = strays[pieces] = False

    values = dict.fromkeys(Measurements._fields, 0.0)
    agreed, unseen, foreign = (int(np.count_nonzero(each)) for each in (found, lost, strays))
    if agreed + unseen:
        regions = _regions(fit, fit.points.xy[found], fit.points.xy[lost], on_page[strays])
        values |= zip(("local_recall", "replaced", "local_replaced", "passage"), regions)
    if len(fit) >= MIN_PAIRS:
        misses = squared_lengths(fit.predicted[fit.page_rows] - fit.in_view)
        middle = fit.on_page.sum(axis=0) / len(fit)
        values |= {
            "pairs": math.log(len(fit)),
            "distinct": math.log(_distinct(fit)),
            "recall": agreed / (agreed + unseen),
            "precision": agreed / (agreed + foreign),
            "likeness": _likeness(fit),
            "miss": math.sqrt((misses / pairing.noise(fit.view_rows) ** 2).sum() / len(fit)),
            "breadth": math.log(min(fit.spread(8).min() / fit.points.sigma + 1, 60)),
            "nonrigid": float(fit.nonrigid),
            "squeeze": math.log(
                min(foreshortening(fit.view.to_frame @ fit.page_to_view, middle), 50)
            ),
        }
    return Evidence(found, lost, accounted, strays, Measurements(**values))
