"""Measuring a fit: the evidence for its page, and the evidence that the view shows other print.

Ink that is added to the page, such as handwriting, leaves extra blobs. Print that is hidden, by a
finger or by blur, leaves missing points. Neither alone is evidence against the page. Where both lie
together, the page's print has been replaced by other print; `lines` counts those that do not.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.shape import is_broad
from paragraph_py.features.blobs import SPECK_AREA, Ink
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.features.text_lines import SURE_NEIGHBOURS, in_lines
from paragraph_py.geometry import Indices, Mask, Points, area_scales, squared_distances
from paragraph_py.pack.page import PageLayer
from paragraph_py.verification.keypoint_changes import keypoint_changes
from paragraph_py.verification.measurements import Measurements, measure_pairs
from paragraph_py.verification.regions import Tally, is_on_page
from paragraph_py.verification.word_changes import word_changes

MIN_BLUR = 0.6  # pixels of the frame, in a layer's sigma: finer print cannot be made out
MIN_KEYPOINT_AREA = 100.0  # square pixels of the frame, in a keypoint that it can show
SMOOTH, ROUGH = 0.55, 0.75  # `error` on paper that is flat, and on paper that only seems so
ROUGH_PAIRS = 80  # fewer are as likely to be loose by chance
DEEP_CURL = 6.0  # sigmas between the furthest shifts of its pairs
UNPLACED = 0.3  # of a bent page's points are missing, when its shape is least well known
FEW_POINTS = 4  # the weight of the whole layer's recall, in `with_recall_of`
REGION = 12.0  # sigmas of a layer of keypoints: a thirtieth of its page


@dataclass(frozen=True)
class Evidence:
    """How a layer's N points and a view's F blobs account for each other."""

    found: Mask  # (N,) points in view that have a blob, even if it has split or merged
    missing: Mask  # (N,) the other points in view, except specks
    explained: Mask  # (F,) blobs that are the page's points, or pieces or mergers of them
    extra: Mask  # (F,) the other blobs on the page, except specks
    measurements: Measurements

    @property
    def mismatches(self) -> int:
        """The number of missing points and extra blobs."""
        return int(np.count_nonzero(self.missing) + np.count_nonzero(self.extra))

    def with_recall_of(self, points: Mask) -> Evidence:
        """Return a copy whose recall is that of some points, if enough of them are in view."""
        found, missing = (np.count_nonzero(each & points) for each in (self.found, self.missing))
        recall = (found + FEW_POINTS * self.measurements.recall) / (found + missing + FEW_POINTS)
        return replace(self, measurements=self.measurements._replace(recall=float(recall)))


def _curl_depth(fit: Fit) -> float:
    """Return how far a fit's bend is from flat, from 0 to 1. Flat pages may get a slight one."""
    if not (fit.bend and len(fit)):
        return 0.0
    shifts = fit.bend(fit.on_page[:: len(fit) // ROUGH_PAIRS + 1])
    return min(float(np.ptp(shifts, axis=0).max()) / fit.points.sigma / DEEP_CURL, 1.0)


def _detectable(fit: Fit, foreshortened: float) -> tuple[Mask, Mask]:
    """Mark the points, and the blobs, that are large enough to be expected on the other side."""
    points, blobs = fit.points, fit.view.blobs
    if points.ink is Ink.KEYPOINTS:
        in_frame = points.areas * area_scales(fit.view.to_frame @ fit.page_to_view, points.xy)
        seen = (fit.expected_areas > blobs.areas.min(initial=np.inf)) & (
            in_frame > MIN_KEYPOINT_AREA * foreshortened
        )
        return seen, blobs.areas > fit.expected_areas[seen].min(initial=np.inf)
    solid = points.areas > SPECK_AREA * points.sigma**2
    if len(fit):  # as paper recedes, it is foreshortened more, besides being smaller
        scales = np.abs(area_scales(fit.view.to_frame @ fit.page_to_view, points.xy))
        usual = scales[fit.page_rows].sum() / len(fit)
        solid &= (
            scales > usual * (MIN_BLUR / points.sigma / math.sqrt(usual / foreshortened)) ** 1.5
        )
    return solid, blobs.areas > SPECK_AREA * blobs.sigma**2


def _tally(fit: Fit, foreshortened: float) -> Tally:
    """Classify the points and the blobs by the pairs alone."""
    pairing, blobs = fit.pairing, fit.view.blobs
    found, explained = fit.paired()
    missing, extra = _detectable(fit, foreshortened)
    missing &= pairing.uncut(fit.predicted, fit.expected_areas) & ~found
    on_page = fit.back_to_page(blobs.xy)
    extra &= is_on_page(on_page, pairing.size) & ~explained & pairing.uncut(blobs.xy, blobs.areas)
    return Tally(found, missing, explained, extra, on_page)


def _set_pictures_aside(fit: Fit, tally: Tally, pictures: PageLayer) -> Indices:
    """Count nothing in the page's pictures as a missing or an extra word. Keypoints judge those.

    A picture leaves a few stray points among a page's words, and blobs that differ in every view.
    Return those blobs.
    """
    keypoints, words = pictures.points, fit.points.xy[in_lines(fit.points, SURE_NEIGHBOURS)]
    assert isinstance(keypoints, Keypoints)

    def are_pictured(xy: Points) -> Mask:
        to_picture, to_word = (
            squared_distances(xy, others).min(axis=1, initial=np.inf)
            for others in (keypoints.xy[keypoints.in_picture], words)
        )
        return to_picture < np.minimum(to_word, (2 * REGION * keypoints.sigma) ** 2)

    tally.missing[tally.missing] = ~are_pictured(fit.points.xy[tally.missing])
    blobs = tally.extra.nonzero()[0][are_pictured(tally.on_page[tally.extra])]
    tally.extra[blobs], tally.explained[blobs] = False, True
    return blobs


def gather_evidence(
    fit: Fit, scanned: bool = False, pictures: PageLayer | None = None, in_place: bool = False
) -> Evidence:
    """Compare a layer with the view that it has been fitted to.

    Args:
        fit: the layer, aligned with the view.
        scanned: see `Measurements`.
        pictures: the page's layer of keypoints, if it has one.
        in_place: consult the view's pixels, if it has any. Words are sought at other thresholds,
            and keypoints that did not pair are described where they should be.
    """
    values = measure_pairs(fit)
    tally = _tally(fit, math.exp(values["foreshortened"]))
    pixels = fit.view.pixels if in_place else None
    if isinstance(fit.points, Keypoints):
        values |= keypoint_changes(fit, fit.points, tally, pixels)
    elif pictures and pixels:  # a glance does without keypoints, which may have to be downloaded
        pictured = _set_pictures_aside(fit, tally, pictures)
        values |= word_changes(fit, tally, pixels)
        tally.explained[pictured] = False  # they may still be the words of a competitor
    else:
        values |= word_changes(fit, tally, pixels)
    found, missing, extra = (
        int(np.count_nonzero(each)) for each in (tally.found, tally.missing, tally.extra)
    )
    roughness = min((values["error"] - SMOOTH) / (ROUGH - SMOOTH), 1)
    roughness *= min(len(fit) / ROUGH_PAIRS, 1) * (roughness > 0 and is_broad(fit))
    unplaced = min(missing / (found + missing + 1) / UNPLACED, 1)
    values |= {
        "recall": found / (found + missing + 1),
        "precision": found / (found + extra + 1),
        "extent": math.log(found + missing + 1),
        "bent": min(max(values["bent"], roughness), 1) * unplaced,
        "curled": _curl_depth(fit),
        "nonrigid": float(fit.nonrigid),
        "small": float(fit.points.ink.is_small),
        "scanned": float(scanned),
        "illustrated": float(pictures is not None),
        "in_place": float(pixels is not None),
    }
    return Evidence(*tally[:4], Measurements(**values))


def far_from_pairs(fit: Fit, xy: Points) -> Mask:
    """Mark the (N, 2) points on the page that have no pair of keypoints near them."""
    nearest = squared_distances(xy, fit.on_page).min(axis=1, initial=np.inf)
    return nearest > (REGION * fit.points.sigma) ** 2


def are_vouched_for(fit: Fit, evidence: Evidence, xy: Points) -> Mask:
    """Mark the (N, 2) points on the page whose print a fit of keypoints has already checked.

    Those are near a pair, or their nearest keypoint is close by, in a picture, and was found in
    place. Among words that is too weak a test, since any two lines of print have similar codes.
    """
    assert isinstance(fit.points, Keypoints)
    is_shown = evidence.found & fit.points.in_picture
    distances = squared_distances(xy, fit.points.xy)
    is_near = distances.min(axis=1) < (REGION * fit.points.sigma) ** 2
    return (is_near & is_shown[distances.argmin(axis=1)]) | ~far_from_pairs(fit, xy)
