"""Disambiguation: choosing among pages that share most of the print in view, by what differs."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.alignment.shape import fit_shape
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import (
    Mask,
    Points,
    area_scales,
    fit_homography,
    project,
    squared_lengths,
    within,
)
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.verification.evidence import far_from_pairs
from paragraph_py.verification.hypothesis import Hypothesis
from paragraph_py.verification.scoring import ScoredFit
from paragraph_py.verification.verifier import verify_at
from paragraph_py.verification.views import align, count_pairs, rectify_page
from paragraph_py.verification.word_changes import is_bare_paper

SAME_SCALE = 0.15  # in the logarithm of two layers' blurs, as the frame sees them
# Of a large group the best few are compared, and so are all with about as many words, or keypoints.
FINALISTS, FINAL_SHARES = 6, (0.97, 0.5)
# Standard deviations by which one page must lead another, in a sign test on what only one of them
# explains: for words, and for keypoints.
MIN_LEADS = (1.4, 2.5)
OWN_SHARE = 0.35  # of the rate at which its other points are paired; chance pairs a few
AGREEMENT = 0.45  # recall or precision, which nearly every view of the right page reaches
TIE_MARGIN = 0.15  # of agreement, within which pages that have no layer in common are tied
MIN_OWN = 6  # points in view that a page has and its competitor lacks, before they must be seen


@dataclass(frozen=True, eq=False)
class Detection:
    """The page that a frame shows in one place."""

    hypothesis: Hypothesis
    alternatives: tuple[Page, ...] = ()  # that look the same in all that is in view

    @property
    def page(self) -> Page:
        """The page that was detected."""
        return self.hypothesis.page

    @property
    def fit(self) -> Fit:
        """The fit that places the page best."""
        return self.hypothesis.best.fit


def _own_points(ours: Fit, theirs: Fit) -> Mask:
    """Mark the points of one fit's layer that another's lacks. Both must be fitted to one view.

    The blobs that both have paired lay one page on the other, whatever the paper's shape.
    """
    _, in_ours, in_theirs = np.intersect1d(ours.view_rows, theirs.view_rows, return_indices=True)
    if len(in_ours) < MIN_PAIRS:
        return np.ones(len(ours.points), np.bool_)
    source, target, points = theirs.on_page[in_theirs], ours.on_page[in_ours], theirs.points
    matrix = fit_homography(source, target, len(source))
    misses = squared_lengths(project(matrix, source) - target) / ours.points.sigma**2
    matrix = fit_homography(source, target, len(source), 1 / (1 + misses) ** 2)
    areas = points.areas * area_scales(matrix, points.xy)
    laid = Blobs(project(matrix, points.xy), areas, ours.points.sigma)
    overlay = BlobSet(laid.subset(within(laid.xy, ours.pairing.size)), (0, 0))
    rows, distances = overlay.nearest_blob(ours.points.xy)
    return (distances > 1) | ~overlay.has_area(rows, ours.points.areas)


class _Comparison:
    """Several pages, each fitted to the same rectified view."""

    def __init__(self, fits: dict[Page, ScoredFit]) -> None:
        self.fits = fits
        self._by_keypoints = any(each.layer.is_keypoints for each in fits.values())
        self._bare = {page: self._on_bare_paper(each) for page, each in fits.items()}

    def _on_bare_paper(self, scored: ScoredFit) -> int:
        fit = scored.fit
        if self._by_keypoints or not fit.view.pixels:
            return 0
        missing = fit.predicted[scored.evidence.missing]
        blank = missing[~fit.view.pixels.is_inked(missing)]
        ratios = fit.view.pixels.relative_brightness(blank, fit.in_view)
        return int(np.count_nonzero(is_bare_paper(ratios)))

    def _seen(self, page: Page, other: Page) -> int:
        """Count the blobs in view that are one page's and not another's."""
        ours, theirs = self.fits[page], self.fits[other]
        rows = ours.fit.view_rows
        only = ours.fit.view.stable[rows] & ~theirs.evidence.explained[rows]
        if self._by_keypoints:
            # Two pages keep different keypoints of the same print, so only whole regions count.
            only &= far_from_pairs(theirs.fit, theirs.fit.back_to_page(ours.fit.in_view))
        return int(only.sum())

    def votes(self, page: Page, other: Page) -> int:
        """Count the print that speaks for a page, and the bare paper that speaks against another.

        A finger can look like bare paper, but nothing looks like words by chance. So the paper
        does not count if the view shows many words that only the other page has.
        """
        seen, absent = self._seen(page, other), max(self._bare[other] - self._bare[page], 0)
        if absent and self._seen(other, page) > 2 * seen + MIN_OWN:
            return seen
        return seen + absent

    def _unseen(self, page: Page) -> int:
        """Count a page's keypoints in whole regions that the view does not show."""
        if not self._by_keypoints:
            return 0
        scored = self.fits[page]
        return int(far_from_pairs(scored.fit, scored.fit.points.xy[scored.evidence.missing]).sum())

    def lead(self, page: Page, other: Page) -> int:
        """Return by how many votes one page leads another, counting unseen print against a page."""
        votes = self.votes(page, other) - self.votes(other, page)
        votes -= (self._bare[other] - self._bare[page]) // 2  # a finger can look like paper
        return votes + self._unseen(other) - self._unseen(page)

    def beats(self, page: Page, other: Page) -> bool:
        """Whether one page leads another by a significant margin."""
        ours, theirs = self.votes(page, other), self.votes(other, page)
        # A page cannot win while whole regions of its own are not seen.
        theirs += max(self._unseen(page) - self._unseen(other), 0)
        lead = MIN_LEADS[self._by_keypoints]
        return ours - theirs > lead * math.sqrt(ours + theirs)

    def lacks_own_print(self, page: Page, other: Page) -> bool:
        """Whether the view has what two pages share, but other print where they differ.

        It is then a third copy of their template, which the pack does not hold, or the paper's
        shape has been mistaken just where it would tell them apart.
        """
        ours = self.fits[page]
        if page.layers[-1].is_picture:  # its own blobs may be of a picture, and not show
            return False
        fit, found, missing = ours.fit, ours.evidence.found, ours.evidence.missing
        own = _own_points(fit, self.fits[other].fit)
        # Points under a finger are missing too, but then nothing else is in their place.
        own_missing = (own & missing).sum()
        replaced = min(own_missing, (ours.evidence.extra & fit.view.stable).sum())
        replaced += min(self._bare[page], 2 * replaced)  # a line that is shorter than its own
        exposed = (own & found).sum() + min(replaced, own_missing)
        # Only pairs count, since other words on the same lines often seem to be splits or mergers.
        paired = own[fit.page_rows].sum()
        usual = (len(fit) - paired) / ((~own & (found | missing)).sum() + 1)
        return bool(replaced >= MIN_OWN and paired < OWN_SHARE * usual * exposed)


def _log_scale(warp: Warp, place: Points) -> float:
    """Return the logarithm of a page's scale at a (1, 2) place in the frame.

    The bend counts too, since two fits of the same paper may share it out differently between
    their bends and their homographies.
    """
    corners = warp.to_page(place + np.eye(3, 2))
    return -0.5 * math.log(abs(np.linalg.det(corners[:2] - corners[2])) + 1e-12)


def corresponding_layers(
    known: ScoredFit, stage: PageLayer, warps: Mapping[Page, Warp]
) -> dict[Page, PageLayer]:
    """Return each page's layer that has the kind and, in the frame, the scale of `stage`.

    Args:
        known: a fit of the page that `stage` belongs to.
        stage: the layer by which the pages are to be compared.
        warps: where each page would lie in the frame.
    """
    ink = stage.points.ink
    layers = [layer for page in warps for layer in page.layers if layer.points.ink is ink]
    if ink in (Ink.KEYPOINTS, Ink.LETTERS):
        return {layer.page: layer for layer in layers}
    middle = known.fit.view.in_frame(known.fit.in_view.mean(axis=0)[None])
    scales = {page: _log_scale(warp, middle) for page, warp in warps.items()}
    wanted = math.log(stage.points.sigma) + _log_scale(known.fit.warp, middle)
    return {
        layer.page: layer
        for layer in layers
        if abs(math.log(layer.points.sigma) + scales[layer.page] - wanted) < SAME_SCALE
    }


def _compare_by_layer(
    frame: Frame, stage: PageLayer, layers: dict[Page, PageLayer], warps: Mapping[Page, Warp]
) -> _Comparison | None:
    """Fit the likeliest of several pages to one rectified view; None if it does not show them."""
    beside = [(layers[each], warps[each]) for each in layers if each != stage.page][:FINALISTS]
    view = rectify_page(frame, stage, warps[stage.page], beside)
    if view is None:
        return None
    counts = {each: count_pairs(layers[each], view, warps[each]) for each in layers}
    ranked = sorted(counts.values(), reverse=True)
    needed = max(
        min(ranked[:FINALISTS][-1], FINAL_SHARES[stage.is_keypoints] * ranked[0]), MIN_PAIRS
    )
    aligned = {p: align(layers[p], view, warps[p]) for p in layers if counts[p] >= needed}
    if warps[stage.page].bend:
        # Where the pages differ, the first one's shape rests on chance pairs.
        aligned = {page: fit_shape(fit) for page, fit in aligned.items()}
    fits = {p: ScoredFit.of(layers[p], fit) for p, fit in aligned.items() if len(fit) >= MIN_PAIRS}
    return _Comparison(fits) if any(each.shared > 0.5 for each in fits.values()) else None


def _eliminate(
    frame: Frame, first: Hypothesis, warps: Mapping[Page, Warp]
) -> tuple[dict[Page, PageLayer], list[Page]]:
    """Compare pages layer by layer, and drop each one that another beats.

    Returns:
        The pages that were compared and not beaten, best first, each with its first layer to be
        compared; and the pages that have no layer like any of the first page's.
    """
    own = first.page.layers
    remaining, leads, compared = set(warps), dict.fromkeys(warps, 0), {first.page: first.best.layer}
    stages = dict.fromkeys([first.checked[0].layer, own[0], own[-1], *own])
    for number, stage in enumerate(stages):
        in_play = {page: warp for page, warp in warps.items() if page in remaining}
        layers = corresponding_layers(first.best, stage, in_play)
        comparison = _compare_by_layer(frame, stage, layers, warps) if len(layers) > 1 else None
        if comparison is None:
            continue
        fits = comparison.fits
        remaining -= layers.keys() - fits.keys()
        finalists = sorted(fits, key=lambda page: -len(fits[page].fit))[:FINALISTS]
        for page in fits:
            compared.setdefault(page, layers[page])
            leads[page] += comparison.lead(page, finalists[0])
            others = [other for other in finalists if other != page]
            if any(comparison.beats(other, page) for other in others) or (
                not number and any(comparison.lacks_own_print(page, other) for other in others)
            ):
                remaining.discard(page)
    ranking = sorted(remaining & compared.keys(), key=lambda page: (-leads[page], page.index))
    uncompared = sorted(remaining - compared.keys(), key=lambda page: page.index)
    return {page: compared[page] for page in ranking}, uncompared


def _agreement(detection: Detection) -> float:
    measured = detection.hypothesis.checked[0].evidence.measurements
    return min(measured.recall, measured.precision)


def disambiguate(
    frame: Frame, first: Hypothesis, competitors: Mapping[Page, Warp]
) -> Detection | None:
    """Decide which of a page and its competitors the frame shows; None if it is none of them.

    The pages are compared by the layer that shows best. Those that are still tied are compared by
    each other layer in turn, and any that stay tied become the detection's alternatives.
    """
    if not competitors:
        return Detection(first)
    warps = {first.page: first.best.fit.warp, **competitors}
    unbeaten, uncompared = _eliminate(frame, first, warps)

    def verified(page: Page) -> Hypothesis | None:
        if page == first.page:
            return first
        layer = unbeaten.get(page) or next(iter(page.layers), None)
        return verify_at(frame, page, warps[page], layer) if layer else None

    # A competitor with no layer in common stands or falls by its own evidence.
    detections = [Detection(h) for h in map(verified, uncompared) if h and h.is_accepted]
    if (ranking := list(unbeaten)) and (leader := verified(ranking[0])):
        detections.append(Detection(leader, tuple(ranking[1:])))
    if not detections:
        return None
    best, *others = sorted(detections, key=lambda each: -_agreement(each))
    # What several pages share, others may share too, so the rest of the view must agree as well.
    measured = best.hypothesis.main.evidence.measurements
    if max(measured.recall, measured.precision) < AGREEMENT:
        return None
    close = [each for each in others if _agreement(each) > _agreement(best) - TIE_MARGIN]
    tied = [*best.alternatives, *(p for each in close for p in (each.page, *each.alternatives))]
    if close and first.page not in (best.page, *tied):  # these may have layers in common
        return disambiguate(frame, best.hypothesis, {page: warps[page] for page in tied})
    copies = [page for page in warps if page != best.page and page.is_copy_of(best.page)]
    return Detection(best.hypothesis, tuple(dict.fromkeys([*tied, *copies])))
