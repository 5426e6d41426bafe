"""From a frame to its pages: propose, align and verify, in one way of looking after another."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.shape import VISIBLY_WARPED, fit_shape
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import SPECK_AREA, Blobs, Ink
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Matrix, lattice, project, within
from paragraph_py.options import SPREAD_DASH
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.pack.store import Store
from paragraph_py.recognition import reasons
from paragraph_py.recognition.competitors import find_competitors, is_reprint
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.schedule import (
    LIKELY_ATTEMPTS,
    STANDARD,
    Attempt,
    schedule,
    useful_attempts,
)
from paragraph_py.retrieval.candidates import Candidate, propose
from paragraph_py.retrieval.votes import RetrievalOptions
from paragraph_py.verification.disambiguation import Detection, disambiguate
from paragraph_py.verification.verifier import (
    ACCEPTED,
    SURE,
    Hypothesis,
    ScoredFit,
    cross_check,
    score_best_shape,
    verify,
)

MAX_PAGES = 6  # in one frame
MIN_START = 8  # pairs; no page has been verified from fewer
RETRY_GAIN = 1.25  # times the pairs of a start on the same layer that has been turned down
OUTDONE = 1.5  # times the pairs of a page, in one that may be in its place
MIRRORED_ATTEMPTS = 2
MOSTLY = 0.65  # of the paper in view
_LATTICE = lattice(0.05, 0.95, 12)
MIN_REST = (25, 70)  # blobs, or keypoints, beside the pages found, before another is sought there


def _is_too_sparse(blobs: Blobs) -> bool:
    """Whether there is too little for a page. The grain of a desk gives mostly specks."""
    if blobs.ink is Ink.KEYPOINTS:
        return len(blobs) < MIN_REST[1]
    return int(np.count_nonzero(blobs.areas > SPECK_AREA * blobs.sigma**2)) < MIN_REST[0]


def _label_in_view(page: Page, warp: Warp, frame: Frame) -> str:
    """A page's label. Of a spread's two printed pages, it names the one that is mostly in view."""
    label = page.name.label
    if not (page.document.spreads and SPREAD_DASH in label):
        return label
    x, y = project(np.linalg.inv(warp.page_to_frame), _LATTICE * frame.size).T
    x = x[within(np.stack([x, y], axis=1), page.size)]
    on_right = np.count_nonzero(x > page.size[0] / 2)
    left, _, right = label.partition(SPREAD_DASH)
    return (
        right if on_right > MOSTLY * len(x) else left if on_right < (1 - MOSTLY) * len(x) else label
    )


def make_match(
    page: Page,
    warp: Warp,
    inliers: int,
    alternatives: Iterable[Page],
    confidence: float,
    frame: Frame,
) -> Match:
    """Say where a page is in a frame."""
    name = page.name
    others = dict.fromkeys(other.name for other in alternatives if other.name != name)
    return Match(
        *(name.document, name.page, _label_in_view(page, warp, frame), page.document.title),
        *(inliers, page.size, warp, tuple(others)),
        confidence=confidence,
        store=page.store,
        index=page.index,
        frame_size=frame.size,
        trim=page.document.trim(name.page),
    )


class Search:
    """The search of one frame.

    It notes what it has learned of a page only when all the bytes for that have been read. So if a
    call raises for want of a pack's bytes, it can be made again once they are there.

    Attributes:
        verdicts: the pages accepted so far.
        refused: the pages that have been turned down, once for each place where one was tried.
        placed: other pages that are known to be in the frame, with their warps.
        rivals: the pages that have been compared, with their warps.
        ties: pages that an earlier frame could not tell apart, each with its map to one plane.
            They are compared again, even if no key now leads to them.
        has_room: whether the last view had as much print beside the pages as on one of them.
    """

    def __init__(self, stores: Sequence[Store], frame: Frame) -> None:
        self._start = time.perf_counter()
        self.stores, self.frame = stores, frame
        self.detections: list[Detection] = []
        self.placed: list[tuple[Page, Warp]] = []
        self.rivals: dict[Page, Warp] = {}
        self.ties: list[dict[Page, Matrix]] = []
        self.refused: list[Hypothesis] = []
        self._started: dict[PageLayer, int] = {}  # the most pairs that each was verified from
        # Look-alikes that were compared, and a fit in a place that showed none of them.
        self._ruled_out: list[tuple[set[Page], Fit]] = []
        self._made = 0  # attempts of the schedule
        self.has_room = False

    def _taken(self) -> list[tuple[Page, Warp]]:
        return [*self.placed, *((each.page, each.fit.warp) for each in self.detections)]

    def _is_free(self, fit: Fit) -> bool:
        return not any(fit.overlaps(page.size, warp) for page, warp in self._taken())

    def is_refuted(self, page: Page) -> bool:
        """Whether the frame surely shows other print in place of a page's."""
        return any(each.page == page and each.is_refuted(1 - ACCEPTED) for each in self.refused)

    def _known(self, finding: ScoredFit) -> Hypothesis:
        """What earlier looks have shown of a finding's page in that same place."""
        return next((h for h in self.refused if h.is_at(finding)), Hypothesis(finding.layer.page))

    def _rivals_of(
        self, hypothesis: Hypothesis, candidates: Sequence[Candidate]
    ) -> dict[Page, Warp]:
        page, warp = hypothesis.page, hypothesis.best.fit.warp
        rivals = {
            other: Warp(warp.page_to_frame @ np.linalg.inv(tie[page]) @ to_plane)
            for tie in self.ties
            if page in tie
            for other, to_plane in tie.items()
            if other != page
        } | find_competitors(self.stores, hypothesis, candidates)
        self.rivals |= {**rivals, page: warp}
        return rivals

    def _judge(self, first: ScoredFit, candidates: Sequence[Candidate]) -> bool:
        """Verify a page, and accept it or a near-duplicate that does better, or neither."""
        page, earlier = first.layer.page, self._known(first)
        hypothesis = verify(self.frame, earlier, first)
        # Even a page that is turned down may lead, through its rivals, to the right one.
        likely = hypothesis.shared >= ACCEPTED
        rivals = self._rivals_of(hypothesis, candidates) if likely else {}
        verdict = disambiguate(self.frame, hypothesis, rivals) if rivals else Detection(hypothesis)
        if verdict is None or verdict.page != page:
            hypothesis = replace(hypothesis, outvoted=True)
        if verdict and verdict.page != page:
            known = self._known(verdict.hypothesis.best)
            if known.findings:
                merged = reduce(Hypothesis.including, verdict.hypothesis.findings, known)
                merged = replace(merged, both=merged.both or verdict.hypothesis.both)
                verdict = replace(verdict, hypothesis=cross_check(self.frame, merged))
        self.refused = [*(each for each in self.refused if each is not earlier), hypothesis]
        if verdict is None:
            self._ruled_out.append(({page, *rivals}, hypothesis.best.fit))
        elif verdict.hypothesis.is_accepted and not self._is_outdone(verdict):
            self.refused = [
                each for each in self.refused if not each.is_at(verdict.hypothesis.best)
            ]
            self._accept(verdict)
            return True
        return False

    def _is_ruled_out(self, page: Page, fit: Fit) -> bool:
        """Whether a view as good has shown that print to be of the page's template, and no more.

        To compare many look-alikes again and again would let one through by chance.
        """
        return any(
            page in pages
            and len(fit) < RETRY_GAIN * len(other)
            and fit.overlaps(page.size, other.warp)
            for pages, other in self._ruled_out
        )

    def _is_outdone(self, verdict: Detection) -> bool:
        """Whether a page that only just fell short explains far more of the same print."""
        return self._is_ruled_out(verdict.page, verdict.fit) or any(
            other.page != verdict.page
            and other.confidence > 0.5
            and len(other.best.fit) > OUTDONE * len(verdict.fit)
            and verdict.fit.overlaps(other.page.size, other.best.fit.warp)
            for other in self.refused
        )

    def _accept(self, new: Detection) -> None:
        """Add a page. Of two that claim each other's print, the one that explains more stays."""
        clashing = [
            each
            for each in self.detections
            if each.fit.overlaps(new.page.size, new.fit.warp)
            and new.fit.overlaps(each.page.size, each.fit.warp)
        ]
        best = max([*clashing, new], key=lambda each: each.hypothesis.best.odds.shared)
        self.detections = [*(each for each in self.detections if each not in clashing), best]

    def _find_one(self, view: BlobSet, options: RetrievalOptions) -> bool:
        """Accept the first of a view's best few candidates that is borne out."""
        taken = {page for page, _ in self._taken()}
        candidates = [
            each for each in propose(self.stores, view, options) if each.page not in taken
        ]
        for candidate in candidates[: options.candidates]:
            layer, fit = candidate.layer, candidate.fit
            needed = max(MIN_START, RETRY_GAIN * self._started.get(layer, 0))
            if len(fit) >= needed and self._is_free(fit):
                accepted = self._judge(score_best_shape(layer, fit, candidate.pairs), candidates)
                self._started[layer] = len(fit)
                if accepted:
                    return True
        return False

    def find_in(self, view: BlobSet, options: RetrievalOptions = STANDARD) -> None:
        """Find a view's pages one by one, each in what the others leave of it."""
        while len(taken := self._taken()) < MAX_PAGES:
            rest = view
            if taken:
                xy = view.in_frame(view.blobs.xy)
                rest = view.subset(~np.any([w.covers(page.size, xy) for page, w in taken], axis=0))
                self.has_room = len(rest) * len(taken) > len(view) - len(rest)
            if (taken and _is_too_sparse(rest.blobs)) or not self._find_one(rest, options):
                break
        reprints = [v for v in self.detections if is_reprint(self.frame, v.hypothesis, taken)]
        for verdict in reprints:
            self.detections.remove(verdict)
            self.refused.append(replace(verdict.hypothesis, outvoted=True))

    def attempt(self, attempt: Attempt) -> bool:
        """Look at the frame in one way, and say whether any page has now been found."""
        if attempt.suits(self.stores):
            view = attempt.view(self.frame)
            self.find_in(view, attempt.options_for(view))
        return bool(self.detections)

    def review(self, lock: ScoredFit) -> None:
        """Judge a page that tracking has placed, and failing it the view's other candidates."""
        if not self._judge(lock, propose(self.stores, lock.fit.view, STANDARD)):
            self.find_in(lock.fit.view)

    def similar(self) -> list[Page]:
        """The pages of which the frame shows another version, the likest first."""
        versions = [h for h in self.refused if h.is_similar and self._is_free(h.best.fit)]
        versions.sort(key=lambda each: -each.best.odds.shared)
        return list(dict.fromkeys(each.page for each in versions))

    def reason(self) -> str:
        """Why no page was found."""
        if similar := self.similar():
            return reasons.another_version(similar[0].name.label)
        return reasons.explain_no_match(self.frame)

    def is_mirrored(self) -> bool:
        """Whether a page is found, without much effort, in the frame's mirror image."""
        search = Search(self.stores, self.frame.mirrored)
        return any(map(search.attempt, schedule(self.frame)[:MIRRORED_ATTEMPTS]))

    def _match(self, verdict: Detection) -> Match:
        fit, confidence = verdict.fit, verdict.hypothesis.confidence
        warp = fit_shape(fit, VISIBLY_WARPED).warp
        return make_match(
            verdict.page, warp, len(fit), verdict.alternatives, confidence, self.frame
        )

    def finish(self) -> Result:
        """Make every attempt that it takes. If a pack's bytes are absent, call again to go on."""
        for attempt in islice(useful_attempts(self.frame), self._made, None):
            found = self.attempt(attempt)
            self._made += 1
            # Pages that are small in the frame, such as cards, may each need another attempt.
            if (found and not self.has_room) or (
                self._made >= LIKELY_ATTEMPTS and (found or self.similar())
            ):
                break
        matches = sorted(
            map(self._match, self.detections),
            key=lambda match: (-min(match.confidence, SURE), -match.inliers),
        )
        similar, reason = [page.name for page in self.similar()], None
        if not matches:
            reason = reasons.MIRRORED if not similar and self.is_mirrored() else self.reason()
        return Result(matches, reason, 1000 * (time.perf_counter() - self._start), similar)


def recognise(stores: Sequence[Store], image: NDArray[np.uint8]) -> Result:
    """Find the pages in an image."""
    start = time.perf_counter()
    result = Search(stores, Frame(image)).finish()
    return replace(result, ms=1000 * (time.perf_counter() - start))
