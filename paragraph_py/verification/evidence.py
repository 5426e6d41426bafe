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
from paragraph_py.alignment.pairing import KeypointPairing
from paragraph_py.alignment.shape import is_broad
from paragraph_py.alignment.warp import Crumple
from paragraph_py.features.blobs import SPECK_AREA, Ink
from paragraph_py.features.keypoints import BITS, Keypoints, hamming
from paragraph_py.geometry import (
    Indices,
    Mask,
    Points,
    area_scales,
    foreshortening,
    project,
    squared_lengths,
    with_ones,
    within,
)
from paragraph_py.verification.in_place import look_in_place, nearest_is_lost
from paragraph_py.verification.regions import are_enclosed, compare_regions
from paragraph_py.verification.regrouping import Words, are_pieces, regrouped

PAGE_MARGIN = 0.02  # of the page's longer side, where its edge and the desk make blobs
MIN_BLUR = 0.6  # pixels of the frame, in a layer's sigma: finer print cannot be made out
MIN_SPOT = 100.0  # square pixels of the frame, in a keypoint that it can show
MAX_COMPARED = 600  # lost points or stray blobs; with more, the page does not fit in any case
WORD_CELL = (20.0, 10.0)  # sigmas: a short word, and a line
PICTURE_CELLS, MAX_CELLS = 24, 120  # along a page's longer side
LINE = (25.0, 1.2)  # sigmas along and across a line of print, within which a word replaces another
# See `compare_regions`.
WORD_RATES, KEYPOINT_RATES, IN_PLACE_RATES = (0.05, 0.7), (0.4, 0.98), (0.15, 0.8)
VARIANT_MISS = 1.2  # sigmas; tighter than pairing, since each threshold is one more chance
VARIED = 2.4  # a correlation of 0.93
SMOOTH, ROUGH = 0.55, 0.75  # `miss` on paper that is flat, and on paper that only seems so
ROUGH_PAIRS = 80  # fewer are as likely to be loose by chance
DEEP_CURL = 6.0  # sigmas between the furthest shifts of its pairs
UNPLACED = 0.3  # of a bent page's points are lost, when its shape is least well known
AGREEMENT = 0.45  # recall or precision, which nearly every view of the right page reaches
MOSTLY_DISTINCT = 0.6  # of the pairs, on a page of prose
REGION = 12.0  # sigmas of a layer of keypoints: a thirtieth of its page
ENCLOSURE = 60.0  # sigmas: a short paragraph
BROAD = 60.0  # sigmas: 25 mm of book print
STRAIGHT = 0.45  # sigmas, root mean square


class Measurements(NamedTuple):
    """What the verifier's model is given."""

    pairs: float  # the logarithm of their number
    distinct: float  # the same, without those of a repeated pattern, such as a column of dates
    recall: float  # the share of the page's points in view that are found
    precision: float  # the share of the blobs on the page that are its points
    local_recall: float  # the recall near the pairs, which a finger elsewhere does not lower
    likeness: float  # of the pairs' areas, or of their codes
    varied: float  # the same, up to what any true fit has: no number of pairs makes up for less
    miss: float  # of the pairs, root mean square, in units of the pairing's noise
    breadth: float  # the logarithm of the pairs' spread across their narrower way, in sigmas
    replaced: float  # the share of the print in view that other print stands in place of
    local_replaced: float  # the same near the pairs, where it is only the view's poor quality
    passage: float  # the root of the log-likelihood ratio that some one region is replaced
    # Those two again, by the surest signs alone: stray words that sit on the lines of lost ones,
    # or lost keypoints that lay in pictures.
    surely_replaced: float
    sure_passage: float
    bent: float  # 0 to 1: the page is creased, and so much is lost that it may only be out of place
    flat_passage: float  # `passage`, as far as the paper is flat or the print is enclosed
    # The surest two again, for print with pairs all round it: no bend leaves its place open.
    enclosed_replaced: float
    enclosed_passage: float
    extent: float  # the logarithm of the points in view: among more, chance makes a larger passage
    squeeze: float  # the logarithm of the page's foreshortening in the frame
    scanned: float  # 1 if the page is a picture from an image file, which is less like its print
    # By how much both recall and precision fall short of `AGREEMENT`. Hiding print lowers only
    # the one, and adding ink only the other.
    mismatch: float


@dataclass(frozen=True)
class Evidence:
    """A layer beside a view of it."""

    found: Mask  # (N,) points in view that have a blob, or some pieces, or a share in one
    lost: Mask  # (N,) the others in view, but for specks
    accounted: Mask  # (F,) blobs that are the page's points, or pieces or mergers of them
    strays: Mask  # (F,) the others that lie on the page, but for specks
    measurements: Measurements
    in_place: bool  # keypoints that did not pair were looked for in the pixels, and count as found

    @property
    def misfit(self) -> int:
        """The points in view that have no blob, and the blobs on the page that have no point."""
        return int(np.count_nonzero(self.lost) + np.count_nonzero(self.strays))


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


def _curl_depth(fit: Fit) -> float:
    """0 to 1: how far a fit's bend is from flat. A flat page may be given a slight one."""
    if not (fit.bend and len(fit)):
        return 0.0
    shifts = fit.bend(fit.on_page[:: len(fit) // ROUGH_PAIRS + 1])
    return min(float(np.ptp(shifts, axis=0).max()) / fit.points.sigma / DEEP_CURL, 1.0)


def _upright(fit: Fit, points: Indices, blobs: Indices, on_page: Points) -> tuple[Words, Words]:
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


def _mended(fit: Fit, points: Indices, blobs: Indices, on_page: Points) -> tuple[Indices, Indices]:
    """Of some unpaired points and blobs, those that only a split or a merger keeps apart."""
    if not _are_comparable(points, blobs):
        return points[:0], blobs[:0]
    ours, theirs = _upright(fit, points, blobs, on_page)
    (merged, mergers), (pieces, split) = regrouped(ours, theirs), regrouped(theirs, ours)
    return points[merged | split], blobs[mergers | pieces]


def _cut(fit: Fit, points: Indices, blobs: Indices, on_page: Points) -> Indices:
    """Of some unpaired blobs, those that may be what a finger or a shadow leaves of a point."""
    if not _are_comparable(points, blobs):
        return blobs[:0]
    ours, theirs = _upright(fit, points, blobs, on_page)
    return blobs[are_pieces(theirs, ours)]


def _on_lines(fit: Fit, points: Mask, xy: Points) -> Points:
    """Of (N, 2) blobs, taken back to the page, those that sit on the line of one of some points."""
    rows = points.nonzero()[0][:MAX_COMPARED]
    x, y = project(np.linalg.inv(fit.page_to_view), fit.predicted[rows]).T
    along, across = (each * fit.points.sigma for each in LINE)
    return xy[((np.abs(xy[:, :1] - x) < along) & (np.abs(xy[:, 1:] - y) < across)).any(axis=1)]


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
    if isinstance(fit.pairing, KeypointPairing):
        # In a repeated pattern, a keypoint is as like many others as the one that it paired with.
        likest = np.zeros(len(fit.view), np.intp)
        likest[fit.pairing.alike[1]] = fit.pairing.alike[0]
        return int((likest[fit.view_rows] == fit.page_rows).sum()) + 1
    columns = (fit.on_page[:, 0] / (2 * fit.points.sigma)).astype(np.intp)
    sizes = (4 * np.log(fit.points.areas[fit.page_rows] / fit.points.sigma**2)).astype(np.intp)
    return len(set((columns * 64 + sizes).tolist()))


def _tells(fit: Fit, squeeze: float) -> tuple[Mask, Mask]:
    """Mark the points, and the blobs, that are large enough to be expected on the other side."""
    points, blobs = fit.points, fit.view.blobs
    if points.ink is Ink.KEYPOINTS:
        in_frame = points.areas * area_scales(fit.view.to_frame @ fit.page_to_view, points.xy)
        seen = (fit.expected_areas > blobs.areas.min(initial=np.inf)) & (
            in_frame > MIN_SPOT * squeeze
        )
        return seen, blobs.areas > fit.expected_areas[seen].min(initial=np.inf)
    solid = points.areas > SPECK_AREA * points.sigma**2
    if len(fit):  # as paper recedes, it is foreshortened more, besides being smaller
        scales = np.abs(area_scales(fit.view.to_frame @ fit.page_to_view, points.xy))
        usual = scales[fit.page_rows].sum() / len(fit)
        solid &= scales > usual * (MIN_BLUR / points.sigma / math.sqrt(usual / squeeze)) ** 1.5
    return solid, blobs.areas > SPECK_AREA * blobs.sigma**2


def _of_pairs(fit: Fit) -> dict[str, float]:
    """The measurements that the pairs alone give."""
    if len(fit) < MIN_PAIRS:
        return {}
    misses = squared_lengths(fit.predicted[fit.page_rows] - fit.in_view)
    middle = fit.on_page.sum(axis=0) / len(fit)
    return {
        "pairs": math.log(len(fit)),
        "distinct": math.log(_distinct(fit)),
        "likeness": (likeness := _likeness(fit)),
        "varied": min(likeness, VARIED),
        "miss": math.sqrt((misses / fit.pairing.noise(fit.view_rows) ** 2).sum() / len(fit)),
        "breadth": math.log(min(fit.spread(8).min() / fit.points.sigma + 1, BROAD)),
        "bent": float(isinstance(fit.bend, Crumple) or (fit.nonrigid and not _is_reflowed(fit))),
        "squeeze": math.log(min(foreshortening(fit.view.to_frame @ fit.page_to_view, middle), 9)),
    }


def weigh(
    fit: Fit, scanned: bool = False, among_pictures: bool = False, variants: bool = False
) -> Evidence:
    """Compare a layer with the view that it has been fitted to.

    Args:
        fit: the layer, over the view.
        scanned: see `Measurements`.
        among_pictures: the page has pictures, which are full of stray blobs.
        variants: count against the page only what is steady, and no other threshold mends.
    """
    pairing, layer, blobs, size = fit.pairing, fit.points, fit.view.blobs, fit.pairing.size
    values = dict.fromkeys(Measurements._fields, 0.0) | _of_pairs(fit)
    found, accounted = np.zeros(len(layer), np.bool_), np.zeros(len(blobs), np.bool_)
    found[fit.page_rows] = accounted[fit.view_rows] = True
    lost, strays = _tells(fit, math.exp(values["squeeze"]))
    lost &= pairing.uncut(fit.predicted, fit.expected_areas) & ~found
    on_page = project(np.linalg.inv(fit.page_to_view), blobs.xy)
    inside = within(on_page, size, PAGE_MARGIN * max(size)) & ~accounted
    strays &= inside & pairing.uncut(blobs.xy, blobs.areas)
    in_place = False
    if isinstance(layer, Keypoints):
        cell, rates = np.full(2, max(size) / PICTURE_CELLS), KEYPOINT_RATES
        if variants and (pixels := fit.view.pixels):
            shown, changed = look_in_place(fit, layer, pixels, lost)
            strays[strays] = nearest_is_lost(layer.xy, changed, on_page[strays])
            strays &= fit.view.steady
            found, lost, rates, in_place = found | shown, changed, IN_PLACE_RATES, True
        exposed = lost
        sure = (
            layer.xy[found & layer.in_picture],
            layer.xy[lost & layer.in_picture],
            on_page[strays],
        )
    else:
        cell = np.maximum(np.multiply(WORD_CELL, layer.sigma), max(size) / MAX_CELLS)
        points, pieces = _mended(fit, lost.nonzero()[0], inside.nonzero()[0], on_page)
        found[points] = accounted[pieces] = True
        lost[points] = strays[pieces] = False
        for other in fit.view.variants if variants else ():
            rows, distances = other.at(fit.predicted)
            found |= lost & (distances < VARIANT_MISS**2) & other.alike(rows, fit.expected_areas)
            lost &= ~found
            strays &= fit.view.steady
        if variants:
            strays[_cut(fit, lost.nonzero()[0], strays.nonzero()[0], on_page)] = False
        exposed = lost.copy()
        if variants and (pixels := fit.view.pixels):  # under a finger, no print stands in its place
            exposed[lost] = pixels.is_inked(fit.predicted[lost])
        lined = _on_lines(fit, exposed, on_page[strays]) if variants else on_page[:0]
        sure, rates = (layer.xy[found], layer.xy[exposed], lined), WORD_RATES

    regions = compare_regions(layer.xy[found], layer.xy[exposed], on_page[strays], cell, rates)
    surest = enclosed = compare_regions(*sure, cell, rates) if variants else regions
    if variants and not isinstance(layer, Keypoints):
        between = are_enclosed(sure[1][:MAX_COMPARED], fit.on_page, ENCLOSURE * layer.sigma)
        enclosed = compare_regions(sure[0], sure[1][:MAX_COMPARED][between], sure[2], cell, rates)
    regions = surest if among_pictures and not isinstance(layer, Keypoints) else regions
    agreed, unseen, foreign = (int(np.count_nonzero(each)) for each in (found, lost, strays))
    roughness = min((values["miss"] - SMOOTH) / (ROUGH - SMOOTH), 1)
    roughness *= min(len(fit) / ROUGH_PAIRS, 1) * (roughness > 0 and is_broad(fit))
    unplaced = min(unseen / (agreed + unseen + 1) / UNPLACED, 1)
    values["bent"] = min(max(values["bent"], roughness), 1) * unplaced
    # A curl is too smooth to pair print by chance, but beyond its pairs it too is only a guess.
    adrift = max(values["bent"], unplaced * _curl_depth(fit))
    # Any two tables can be bent to fit each other in places, so that excuses nothing.
    variety = min(math.exp(values["distinct"] - values["pairs"]) / MOSTLY_DISTINCT, 1) ** 2
    values |= regions._asdict() | {
        "recall": agreed / (agreed + unseen + 1),
        "precision": agreed / (agreed + foreign + 1),
        "mismatch": max(AGREEMENT - agreed / (agreed + min(unseen, foreign) + 1), 0),
        "surely_replaced": surest.replaced,
        "sure_passage": surest.passage,
        "flat_passage": max(regions.passage * (1 - adrift * variety), enclosed.passage * variants),
        "enclosed_replaced": enclosed.replaced,
        "enclosed_passage": enclosed.passage,
        "extent": math.log(agreed + unseen + 1),
        "scanned": float(scanned),
    }
    return Evidence(found, lost, accounted, strays, Measurements(**values), in_place)


def replaced_among(fit: Fit, evidence: Evidence, points: Mask) -> int:
    """How many of some points are lost, and have a steady stray on their line in their place."""
    strays = fit.view.blobs.xy[evidence.strays & fit.view.steady]
    lost = points & evidence.lost
    lined = _on_lines(fit, lost, project(np.linalg.inv(fit.page_to_view), strays))
    return min(int(lost.sum()), len(lined))


def apart_from_pairs(fit: Fit, xy: Points) -> Mask:
    """Mark the (N, 2) places on the page that have no pair of keypoints near them."""
    nearest = squared_lengths(xy[:, None] - fit.on_page).min(axis=1, initial=np.inf)
    return nearest > (REGION * fit.points.sigma) ** 2
