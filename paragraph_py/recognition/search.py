"""From a frame to its pages: propose, align and verify, in one way of looking after another."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.alignment.shape import shaped
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.frame import Frame
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.pack.store import Store
from paragraph_py.recognition import reasons
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.schedule import STEADY, THOROUGH, Attempt, first_attempts, schedule
from paragraph_py.retrieval.candidates import Candidate, propose
from paragraph_py.retrieval.votes import Effort
from paragraph_py.verification.disambiguation import Verdict, disambiguate
from paragraph_py.verification.verifier import ACCEPTED, Hypothesis, inspect, verify

MOST_PAGES = 6  # in one frame
AMPLE_SEEDS = 5  # among fewer hits, a page's near-duplicate may be absent by luck
RIVAL_SUPPORT, RIVAL_PAIRS = 0.1, 0.4  # of a page's, for another page to be compared with it
MAX_RIVALS = 12  # candidates of one view, beside the page's family
RETRY_GAIN = 1.25  # times the pairs of a start on the same layer that has been turned down
MIN_REST = 20  # blobs beside the pages that have been found, before another page is sought there


def match_of(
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
        *(name.document, name.page, name.label, page.document.title),
        *(inliers, page.size, warp, tuple(others)),
        confidence=confidence,
        store=page.store,
        index=page.index,
        frame_size=frame.size,
    )


def overlaps(fit: Fit, page: Page, warp: Warp) -> bool:
    """Whether a fit's pairs lie, in good part, where a warp puts a page."""
    return bool(warp.covers(page.size, fit.view.in_frame(fit.in_view)).sum() > len(fit) / 4)


@dataclass(frozen=True)
class Progress:
    """What is known of a frame. It is replaced whole, so a step that raises can be taken again."""

    verdicts: tuple[Verdict, ...]  # that have been accepted
    refused: dict[Page, Hypothesis]
    started: dict[PageLayer, int]  # the most pairs that each layer has been verified from


class Search:
    """The search of one frame."""

    def __init__(self, stores: Sequence[Store], frame: Frame) -> None:
        self._start = time.perf_counter()
        self.stores, self.frame = stores, frame
        self._progress, self._made = Progress((), {}, {}), 0
        self._rest = 0.0  # the last view's blobs off the pages found, for each that is on one

    @property
    def verdicts(self) -> Sequence[Verdict]:
        """The pages accepted so far."""
        return self._progress.verdicts

    def has_refuted(self, page: Page) -> bool:
        """Whether the frame has been seen to show other print in place of a page's."""
        return page in self._progress.refused and self._progress.refused[page].intact < 0.5

    def _rivals(self, hypothesis: Hypothesis, candidates: Sequence[Candidate]) -> dict[Page, Warp]:
        """The pages that might show the same: the page's family, and those with votes."""
        page, fit = hypothesis.page, hypothesis.best.fit
        rivals = {other: fit.warp.shifted(shift) for other, shift in page.near_duplicates()}
        own = [each for each in candidates if each.page == page and each.view is fit.view]
        lists = [candidates]
        if not (own and len(own[0].seeds.weights) >= AMPLE_SEEDS):
            lists.append(propose(self.stores, fit.view, THOROUGH))
        for found in lists:
            for other in found[:MAX_RIVALS]:
                if (
                    other.page != page
                    and other.seeds.support >= RIVAL_SUPPORT * found[0].seeds.support
                    and len(other.fit) >= max(2 * MIN_PAIRS, RIVAL_PAIRS * len(found[0].fit))
                    and overlaps(other.fit, page, fit.warp)
                ):
                    finding = inspect(other.layer, other.fit, other.pairs)
                    if finding.shared > 0.5:
                        rivals[other.page] = finding.fit.warp
        return rivals

    def _decide(
        self, frame: Frame, hypothesis: Hypothesis, candidates: Sequence[Candidate]
    ) -> Verdict | None:
        """Accept a verified page, or a near-duplicate of it that does better, or neither."""
        refused = {hypothesis.page: hypothesis}
        # Even a page that is turned down may lead, through its rivals, to the right one.
        rivals = self._rivals(hypothesis, candidates) if hypothesis.shared >= ACCEPTED else {}
        verdict = disambiguate(frame, hypothesis, rivals) if rivals else Verdict(hypothesis)
        if verdict is None:
            refused = {hypothesis.page: replace(hypothesis, outvoted=True)}
        elif verdict.hypothesis.is_accepted and not self.has_refuted(verdict.page):
            self._progress = replace(self._progress, verdicts=(*self.verdicts, verdict))
            return verdict
        self._progress = replace(self._progress, refused=self._progress.refused | refused)
        return None

    def _search_view(self, frame: Frame, view: BlobSet, effort: Effort) -> Verdict | None:
        """Accept the first of a view's best few candidates that is borne out."""
        found = {page for each in self.verdicts for page in (each.page, *each.alternatives)}
        candidates = [c for c in propose(self.stores, view, effort) if c.page not in found]
        for candidate in candidates[: effort.candidates]:
            page, layer, fit = candidate.page, candidate.layer, candidate.fit
            if len(fit) < max(MIN_PAIRS, RETRY_GAIN * self._progress.started.get(layer, 0)):
                continue
            if any(overlaps(fit, each.page, each.fit.warp) for each in self.verdicts):
                continue
            known = self._progress.refused.get(page, Hypothesis(page))
            hypothesis = verify(frame, known, inspect(layer, fit, candidate.pairs))
            if hypothesis.is_accepted:
                refused = {p: each for p, each in self._progress.refused.items() if p != page}
                self._progress = replace(self._progress, refused=refused)
            verdict = self._decide(frame, hypothesis, candidates)
            started = self._progress.started | {layer: len(fit)}
            self._progress = replace(self._progress, started=started)
            if verdict:
                return verdict
        return None

    def search_beside(
        self, view: BlobSet, effort: Effort = STEADY, placed: Sequence[tuple[Page, Warp]] = ()
    ) -> None:
        """Find the pages in a view, one by one, beside those accepted and any others `placed`."""
        while len(pages := [*placed, *((v.page, v.fit.warp) for v in self.verdicts)]) < MOST_PAGES:
            rest = view
            if pages:
                xy = view.in_frame(view.blobs.xy)
                rest = view.subset(~np.any([w.covers(page.size, xy) for page, w in pages], axis=0))
                self._rest = len(rest) * len(pages) / (len(view) - len(rest) + 1)
                if len(rest) < MIN_REST:
                    return
            if not self._search_view(self.frame, rest, effort):
                return

    def attempt(self, attempt: Attempt) -> bool:
        """Look at the frame in one way, and say whether any page has now been found."""
        if attempt.suits(self.stores):
            view = attempt.view(self.frame)
            self.search_beside(view, attempt.effort_for(view))
        return bool(self.verdicts)

    def confirm(self, hypothesis: Hypothesis) -> None:
        """Judge a page that was placed by tracking, against its rivals and the view's others."""
        view = hypothesis.best.fit.view
        if not self._decide(self.frame, hypothesis, propose(self.stores, view, STEADY)):
            self._search_view(self.frame, view, STEADY)

    def similar(self) -> list[Page]:
        """The pages of which the frame shows another version, the likest first."""
        versions = [
            each
            for each in self._progress.refused.values()
            if each.is_similar
            and not any(overlaps(each.best.fit, v.page, v.fit.warp) for v in self.verdicts)
        ]
        return [each.page for each in sorted(versions, key=lambda each: -len(each.best.fit))]

    def reason(self) -> str:
        """Why no page was found."""
        if similar := self.similar():
            return reasons.ANOTHER_VERSION.format(similar[0].name.label)
        return reasons.explain(self.frame)

    def _is_mirrored(self) -> bool:
        search = Search(self.stores, self.frame.mirrored)
        return any(map(search.attempt, first_attempts(search.frame)))

    def finish(self) -> Result:
        """Make every attempt that it takes. If a pack's bytes are absent, call again to go on."""
        firsts = len(first_attempts(self.frame))
        for attempt in schedule(self.frame)[self._made :]:
            # Pages that are small in the frame, such as cards, may each need another attempt.
            if self.verdicts and (self._rest < 1 or self._made > firsts + 2):
                break
            self.attempt(attempt)
            self._made += 1
        matches = [
            match_of(
                v.page,
                shaped(v.fit),
                len(v.fit),
                v.alternatives,
                v.hypothesis.confidence,
                self.frame,
            )
            for v in self.verdicts
        ]
        matches.sort(key=lambda match: -match.inliers)
        similar = [page.name for page in self.similar()]
        reason = None
        if not matches:
            reason = reasons.MIRRORED if not similar and self._is_mirrored() else self.reason()
        return Result(matches, reason, 1000 * (time.perf_counter() - self._start), similar)


def recognise(stores: Sequence[Store], image: NDArray[np.uint8]) -> Result:
    """Find the pages in an image."""
    start = time.perf_counter()
    result = Search(stores, Frame(image)).finish()
    return replace(result, ms=1000 * (time.perf_counter() - start))
