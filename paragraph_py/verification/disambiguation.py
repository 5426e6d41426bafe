"""Between pages that share most of what is in view, what differs decides."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.alignment.pairing import Pairing
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.frame import Frame, ScaledImage
from paragraph_py.geometry import Points, area_scales, project
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.verification.evidence import far_from_pairs
from paragraph_py.verification.verifier import Hypothesis, ScoredFit, verify_at
from paragraph_py.verification.views import align, blur_in_frame, rectify_page
from paragraph_py.verification.word_changes import count_replaced

SAME_SCALE = 0.15  # in the logarithm of two layers' blurs, as the frame sees them
# Of a large family the best few are compared, and all with about as many words, or keypoints.
FINALISTS, FINAL_SHARES = 6, (0.97, 0.5)
# Standard deviations by which one page must lead another, in a sign test on what only one of them
# explains: for words, and for keypoints.
MIN_LEADS = (1.4, 2.5)
OWN_SHARE = 0.45  # of the rate at which its other points are found; chance finds a few
TIE_MARGIN = 0.15  # of agreement, within which pages that have no layer in common are tied
MIN_OWN = 6  # points in view that a page has and its rival lacks, before they must be seen


@dataclass(frozen=True, eq=False)
class Detection:
    """What a frame shows in one place."""

    hypothesis: Hypothesis
    alternatives: tuple[Page, ...] = ()  # that nothing in view tells from its page

    @property
    def page(self) -> Page:
        """The page."""
        return self.hypothesis.page

    @property
    def fit(self) -> Fit:
        """The fit that places it best."""
        return self.hypothesis.best.fit


def count_pairs(layer: PageLayer, view: BlobSet, warp: Warp) -> int:
    """How many of a layer's points have a blob just where a warp puts them in the frame."""
    warp = warp.then(np.linalg.inv(view.to_frame))
    points, matrix = layer.points, warp.page_to_frame
    areas = points.areas * area_scales(matrix, points.xy)
    pairing = Pairing.of(points, layer.page.size, view)
    return len(pairing.pair(warp.to_frame(points.xy), areas, matrix)[0])


def _on_page(fit: Fit, xy: Points) -> Points:
    return project(np.linalg.inv(fit.page_to_view), xy)


class _Comparison:
    """Several pages, fitted to one close-up."""

    def __init__(self, image: ScaledImage, findings: dict[Page, ScoredFit]) -> None:
        self.findings, self._image = findings, image
        self._by_keypoints = any(each.layer.is_keypoints for each in findings.values())
        self._missing = {page: self._on_bare_paper(each) for page, each in findings.items()}

    def _on_bare_paper(self, finding: ScoredFit) -> int:
        if self._by_keypoints:
            return 0
        fit = finding.fit
        printed = fit.in_view[:: len(fit) // 200 + 1]
        return int(self._image.is_bare(fit.predicted[finding.evidence.lost], printed).sum())

    def votes(self, page: Page, other: Page) -> int:
        """Count what speaks for a page and not for another."""
        ours, theirs = self.findings[page], self.findings[other]
        only = (
            ours.fit.view.stable[ours.fit.view_rows]
            & ~theirs.evidence.accounted[ours.fit.view_rows]
        )
        if self._by_keypoints:
            # Two pages keep different keypoints of the same print, so only whole regions count.
            only &= far_from_pairs(theirs.fit, _on_page(theirs.fit, ours.fit.in_view))
        return int(only.sum()) + max(self._missing[other] - self._missing[page], 0)

    def _unseen(self, page: Page) -> int:
        """Count a page's keypoints in whole regions that the view does not show."""
        if not self._by_keypoints:
            return 0
        finding = self.findings[page]
        return int(far_from_pairs(finding.fit, finding.fit.points.xy[finding.evidence.lost]).sum())

    def lead(self, page: Page, other: Page) -> int:
        """By how much one page is the likelier, even if what is unseen may only be hidden."""
        votes = self.votes(page, other) - self.votes(other, page)
        votes -= (self._missing[other] - self._missing[page]) // 2  # a finger can look like paper
        return votes + self._unseen(other) - self._unseen(page)

    def beats(self, page: Page, other: Page) -> bool:
        """Whether the view shows one page rather than another."""
        ours, theirs = self.votes(page, other), self.votes(other, page)
        # A page cannot win while whole regions of its own are not seen.
        theirs += max(self._unseen(page) - self._unseen(other), 0)
        lead = MIN_LEADS[self._by_keypoints]
        return ours - theirs > lead * math.sqrt(ours + theirs)

    def lacks_its_own(self, page: Page, other: Page) -> bool:
        """Whether the view has what two pages share, and other print where they differ.

        It is then a third copy of their template, which the pack does not hold.
        """
        ours, theirs = self.findings[page], self.findings[other].fit
        if page.layers[-1].is_picture:  # its own blobs may be of a picture, and not show
            return False
        inside = theirs.view.contains(theirs.predicted)
        drawn = Blobs(theirs.predicted, theirs.expected_areas, theirs.view.blobs.sigma)
        rival = BlobSet(drawn.subset(inside & (theirs.predicted > 0).all(axis=1)), (0, 0))
        rows, distances = rival.nearest_blob(ours.fit.predicted)
        own = (distances > 1) | ~rival.has_area(rows, ours.fit.expected_areas)
        found, lost = ours.evidence.found, ours.evidence.lost
        # Points under a finger are lost too, but then nothing else is in their place.
        replaced = count_replaced(ours.fit, own & lost, ours.evidence.strays)
        replaced += min(self._missing[page], 2 * replaced)  # a line that is shorter than its own
        usual = found[~own].sum() / ((found | lost)[~own].sum() + 1)
        return bool(
            replaced >= MIN_OWN
            and (own & found).sum() < OWN_SHARE * usual * (own & (found | lost)).sum()
        )


def corresponding_layers(
    known: ScoredFit, stage: PageLayer, warps: Mapping[Page, Warp]
) -> dict[Page, PageLayer]:
    """Each page's layer that the frame sees as it sees `stage`, a layer of a page that is known."""
    middle = known.fit.view.in_frame(known.fit.in_view.mean(axis=0)[None])

    def blur(layer: PageLayer, warp: Warp) -> float:
        flat = Warp(warp.page_to_frame)
        return math.log(blur_in_frame(layer, flat, flat.to_page(middle)))

    wanted = blur(stage, known.fit.warp)
    return {
        page: layer
        for page, warp in warps.items()
        for layer in page.layers
        if layer.points.ink is stage.points.ink
        and (
            stage.points.ink in (Ink.KEYPOINTS, Ink.LETTERS)
            or abs(blur(layer, warp) - wanted) < SAME_SCALE
        )
    }


def _agreement(verdict: Detection) -> float:
    measured = verdict.hypothesis.telling[0].evidence.measurements
    return min(measured.recall, measured.precision)


def disambiguate(frame: Frame, first: Hypothesis, rivals: Mapping[Page, Warp]) -> Detection | None:
    """Find which of some pages the frame shows, and those that nothing in view tells from it.

    They are compared by the layer that shows best. Those that are still level are then compared
    by each other layer in turn.
    """
    fit, layers = first.best.fit, first.page.layers
    warps = {first.page: fit.warp, **rivals}
    level, leads, compared = set(warps), dict.fromkeys(warps, 0), {first.page: first.best.layer}
    for number, stage in enumerate(
        dict.fromkeys([first.telling[0].layer, layers[0], layers[-1], *layers])
    ):
        like = corresponding_layers(
            first.best, stage, {p: w for p, w in warps.items() if p in level}
        )
        beside = [(like[page], warps[page]) for page in like if page != first.page][:FINALISTS]
        if len(like) < 2 or (image := rectify_page(frame, stage, fit.warp, beside)) is None:
            continue
        view = image.view()
        counts = {page: count_pairs(like[page], view, warps[page]) for page in like}
        ranked = sorted(counts.values(), reverse=True)
        needed = max(
            min(ranked[:FINALISTS][-1], FINAL_SHARES[stage.is_keypoints] * ranked[0]), MIN_PAIRS
        )
        fits = {p: align(like[p], view, warps[p]) for p in like if counts[p] >= needed}
        findings = {
            p: ScoredFit.of(like[p], each) for p, each in fits.items() if len(each) >= MIN_PAIRS
        }
        if not any(each.shared > 0.5 for each in findings.values()):
            continue  # the frame does not show this layer
        level -= like.keys() - findings.keys()
        comparison = _Comparison(image, findings)
        finalists = sorted(findings, key=lambda page: -len(findings[page].fit))[:FINALISTS]
        for page in findings:
            compared.setdefault(page, like[page])
            leads[page] += comparison.lead(page, finalists[0])
            if any(
                comparison.beats(other, page)
                or (not number and comparison.lacks_its_own(page, other))
                for other in finalists
                if other != page
            ):
                level.discard(page)

    def verified(page: Page) -> Hypothesis | None:
        if page == first.page:
            return first
        layer = compared.get(page) or next(iter(page.layers), None)
        return verify_at(frame, page, warps[page], layer) if layer else None

    ranking = sorted(level & compared.keys(), key=lambda page: (-leads[page], page.index))
    # A rival with no layer in common stands or falls by its own evidence.
    alone = sorted(level - compared.keys(), key=lambda page: page.index)
    detections = [
        Detection(each) for page in alone if (each := verified(page)) and each.is_accepted
    ]
    if ranking and (leader := verified(ranking[0])):
        detections.append(Detection(leader, tuple(ranking[1:])))
    if not detections:
        return None
    best, *others = sorted(detections, key=lambda each: -_agreement(each))
    tied = [each for each in others if _agreement(each) > _agreement(best) - TIE_MARGIN]
    copies = [page for page in warps if page != best.page and page.is_copy_of(best.page)]
    level_pages = (page for each in tied for page in (each.page, *each.alternatives))
    return Detection(
        best.hypothesis, tuple(dict.fromkeys([*best.alternatives, *level_pages, *copies]))
    )
