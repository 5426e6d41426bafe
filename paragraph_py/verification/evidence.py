"""Measuring a fit: what speaks for the page, and what in view speaks against it.

Ink that is added to the page, such as handwriting, leaves blobs without points. Print that is
hidden, by a finger or by blur, leaves points without blobs. Neither says anything. Only where both
lie together has the page's print been replaced by other print.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.shape import is_broad
from paragraph_py.features.blobs import SPECK_AREA, Ink
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.geometry import (
    Mask,
    Points,
    area_scales,
    project,
    squared_lengths,
)
from paragraph_py.verification.keypoint_changes import keypoint_changes
from paragraph_py.verification.measurements import Measurements, measure_pairs
from paragraph_py.verification.regions import Tally, is_on_page
from paragraph_py.verification.word_changes import word_changes

MIN_BLUR = 0.6  # pixels of the frame, in a layer's sigma: finer print cannot be made out
MIN_KEYPOINT_AREA = 100.0  # square pixels of the frame, in a keypoint that it can show
SMOOTH, ROUGH = 0.55, 0.75  # `miss` on paper that is flat, and on paper that only seems so
ROUGH_PAIRS = 80  # fewer are as likely to be loose by chance
DEEP_CURL = 6.0  # sigmas between the furthest shifts of its pairs
UNPLACED = 0.3  # of a bent page's points are lost, when its shape is least well known
AGREEMENT = 0.45  # recall or precision, which nearly every view of the right page reaches
MOSTLY_DISTINCT = 0.6  # of the pairs, on a page of prose
FEW_POINTS = 4
REGION = 12.0  # sigmas of a layer of keypoints: a thirtieth of its page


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

    def with_recall_of(self, points: Mask) -> Evidence:
        """Measure the recall of some points alone, as far as enough of them are in view."""
        found, lost = (np.count_nonzero(each & points) for each in (self.found, self.lost))
        recall = (found + FEW_POINTS * self.measurements.recall) / (found + lost + FEW_POINTS)
        return replace(self, measurements=self.measurements._replace(recall=float(recall)))


def _curl_depth(fit: Fit) -> float:
    """0 to 1: how far a fit's bend is from flat. A flat page may be given a slight one."""
    if not (fit.bend and len(fit)):
        return 0.0
    shifts = fit.bend(fit.on_page[:: len(fit) // ROUGH_PAIRS + 1])
    return min(float(np.ptp(shifts, axis=0).max()) / fit.points.sigma / DEEP_CURL, 1.0)


def _detectable(fit: Fit, squeeze: float) -> tuple[Mask, Mask]:
    """Mark the points, and the blobs, that are large enough to be expected on the other side."""
    points, blobs = fit.points, fit.view.blobs
    if points.ink is Ink.KEYPOINTS:
        in_frame = points.areas * area_scales(fit.view.to_frame @ fit.page_to_view, points.xy)
        seen = (fit.expected_areas > blobs.areas.min(initial=np.inf)) & (
            in_frame > MIN_KEYPOINT_AREA * squeeze
        )
        return seen, blobs.areas > fit.expected_areas[seen].min(initial=np.inf)
    solid = points.areas > SPECK_AREA * points.sigma**2
    if len(fit):  # as paper recedes, it is foreshortened more, besides being smaller
        scales = np.abs(area_scales(fit.view.to_frame @ fit.page_to_view, points.xy))
        usual = scales[fit.page_rows].sum() / len(fit)
        solid &= scales > usual * (MIN_BLUR / points.sigma / math.sqrt(usual / squeeze)) ** 1.5
    return solid, blobs.areas > SPECK_AREA * blobs.sigma**2


def _tally(fit: Fit, squeeze: float) -> Tally:
    """Sort the points and the blobs by the pairs alone."""
    pairing, blobs = fit.pairing, fit.view.blobs
    found, accounted = np.zeros(len(fit.points), np.bool_), np.zeros(len(blobs), np.bool_)
    found[fit.page_rows] = accounted[fit.view_rows] = True
    lost, strays = _detectable(fit, squeeze)
    lost &= pairing.uncut(fit.predicted, fit.expected_areas) & ~found
    on_page = project(np.linalg.inv(fit.page_to_view), blobs.xy)
    strays &= is_on_page(on_page, pairing.size) & ~accounted & pairing.uncut(blobs.xy, blobs.areas)
    return Tally(found, lost, accounted, strays, on_page)


def gather_evidence(
    fit: Fit, scanned: bool = False, among_pictures: bool = False, variants: bool = False
) -> Evidence:
    """Compare a layer with the view that it has been fitted to.

    Args:
        fit: the layer, over the view.
        scanned: see `Measurements`.
        among_pictures: the page has pictures, which are full of stray blobs.
        variants: count against the page only what is steady, and no other threshold mends.
    """
    values = dict.fromkeys(Measurements._fields, 0.0) | measure_pairs(fit)
    tally = _tally(fit, math.exp(values["squeeze"]))
    pixels = fit.view.pixels if variants and isinstance(fit.points, Keypoints) else None
    if isinstance(fit.points, Keypoints):
        regions, surest, enclosed = keypoint_changes(fit, fit.points, tally, pixels)
    else:
        regions, surest, enclosed = word_changes(fit, tally, among_pictures, variants)
    found, lost, accounted, strays, _ = tally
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
    return Evidence(found, lost, accounted, strays, Measurements(**values), pixels is not None)


def far_from_pairs(fit: Fit, xy: Points) -> Mask:
    """Mark the (N, 2) places on the page that have no pair of keypoints near them."""
    nearest = squared_lengths(xy[:, None] - fit.on_page).min(axis=1, initial=np.inf)
    return nearest > (REGION * fit.points.sigma) ** 2
