"""The recognition pipeline: propose candidates, align them, verify them and disambiguate.

`Search.finish` runs the attempts of the `schedule` in turn, and `LiveSearch` spreads them over a
video's frames. Each attempt takes one view of the frame through `Search.find_in`.
"""

from __future__ import annotations

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.shape import VISIBLY_WARPED, fit_shape
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import SPECK_AREA, Blobs, Ink
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Matrix, Points
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.pack.store import Store
from paragraph_py.recognition import reasons
from paragraph_py.recognition.competitors import count_print, find_competitors, is_reprint
from paragraph_py.recognition.match import Match, Result, make_match
from paragraph_py.recognition.rejections import Rejections, adds_to
from paragraph_py.recognition.schedule import (
    LIKELY_ATTEMPTS,
    QUICK,
    STANDARD,
    Attempt,
    schedule,
    useful_attempts,
)
from paragraph_py.retrieval.candidates import Candidate, propose
from paragraph_py.retrieval.votes import RetrievalOptions
from paragraph_py.verification.disambiguation import Detection, disambiguate
from paragraph_py.verification.hypothesis import ACCEPTED, Hypothesis
from paragraph_py.verification.scoring import SURE, ScoredFit, is_hopeless, score_best_shape
from paragraph_py.verification.verifier import cross_check, verify

MAX_PAGES = 6  # in one frame
MIRRORED_ATTEMPTS = 2  # that are made on the mirror image of a photo
WHOLE_PICTURE = 0.9  # the recall of a picture, below which its mirror image is tried too
MIRRORED_SUPPORT = 12  # of a candidate in flipped blobs, before the pixels are flipped too
# Another page is sought beside those found only if this many features are left.
MIN_REST_BLOBS, MIN_REST_KEYPOINTS = 25, 70


def _is_too_sparse(blobs: Blobs) -> bool:
    """Whether there are too few features for a page. The grain of a desk gives mostly specks."""
    if blobs.ink is Ink.KEYPOINTS:
        return len(blobs) < MIN_REST_KEYPOINTS
    return int(np.count_nonzero(blobs.areas > SPECK_AREA * blobs.sigma**2)) < MIN_REST_BLOBS


class Search:
    """The search of one frame.

    It records what it has learned of a page only once all the bytes for that have been read. So
    if a call raises because a pack's bytes are not downloaded yet, it can simply be made again.

    Attributes:
        detections: the pages accepted so far.
        rejections: the pages rejected so far.
        placed: other pages that are known to be in the frame, with their warps.
        compared: the pages that have been compared with competitors, with their warps.
        ties: groups of pages that an earlier frame could not tell apart, each page with its map
            to one plane. They are compared again, even if no key now leads to them.
    """

    def __init__(self, stores: Sequence[Store], frame: Frame) -> None:
        self._start = time.perf_counter()
        self.stores, self.frame = stores, frame
        self.detections: list[Detection] = []
        self.rejections = Rejections()
        self.placed: list[tuple[Page, Warp]] = []
        self.compared: dict[Page, Warp] = {}
        self.ties: list[dict[Page, Matrix]] = []
        self._rooms: dict[int, bool] = {}  # `has_room`, by the number of pages known
        self._verified: dict[PageLayer, list[Fit]] = {}  # the fits that each was verified from
        self._made: set[Attempt] = set()

    @property
    def has_room(self) -> bool:
        """Whether more print lies outside the known pages than on an average one of them.

        The view that showed the last of them decides, since another may not show this print at all.
        """
        return self._rooms.get(len(self._taken()), False)

    def finish(self) -> Result:
        """Make as many attempts as are needed. After missing bytes, call it again to go on."""
        for attempt in useful_attempts(self.frame):
            if attempt in self._made:
                continue
            found = self.attempt(attempt)
            self._made.add(attempt)
            # Pages that are small in the frame, such as cards, may each need another attempt.
            if (found and not self.has_room) or (
                len(self._made) >= LIKELY_ATTEMPTS and (found or self.similar())
            ):
                break
        similar = [page.name for page in self.similar()]
        is_mirrored = not similar and self.is_mirrored()
        matches = sorted(
            map(self._match, () if is_mirrored else self.detections),
            key=lambda match: (-min(match.confidence, SURE), -match.inliers),
        )
        reason = reasons.MIRRORED if is_mirrored else None if matches else self.reason()
        return Result(matches, reason, 1000 * (time.perf_counter() - self._start), similar)

    def attempt(self, attempt: Attempt) -> bool:
        """Search one view of the frame, and return whether any page has now been found."""
        if attempt.suits(self.stores):
            view = attempt.view(self.frame)
            self.find_in(view, attempt.options_for(view))
        return bool(self.detections)

    def find_in(self, view: BlobSet, options: RetrievalOptions = STANDARD) -> None:
        """Find a view's pages one by one, each among the blobs that the others leave."""
        while len(taken := self._taken()) < MAX_PAGES:
            rest = view
            if taken:
                xy = view.in_frame(view.blobs.xy)
                is_taken = np.any([warp.covers(page.size, xy) for page, warp in taken], axis=0)
                rest = view.subset(~is_taken)
                if len(taken) not in self._rooms:
                    self._rooms[len(taken)] = self._shows_more_print(xy[~is_taken], xy[is_taken])
            if (taken and _is_too_sparse(rest.blobs)) or not self._find_one(rest, options):
                break
        reprints = [d for d in self.detections if is_reprint(self.frame, d.hypothesis, taken)]
        for detection in reprints:
            self.detections.remove(detection)
            self.rejections.add(replace(detection.hypothesis, outvoted=True))

    def _shows_more_print(self, outside: Points, inside: Points) -> bool:
        """Whether more features lie outside the known pages than on each, and are not the desk."""
        usual = len(inside) / len(self._taken())
        if len(outside) <= usual or not usual:
            return len(outside) > usual
        return count_print(self.frame, outside, inside) > usual / 2  # some of any page is faint

    def review(self, lock: ScoredFit) -> None:
        """Verify a page that tracking has placed, and if it fails, search the same view."""
        if not self._verify(lock, propose(self.stores, lock.fit.view, STANDARD)):
            self.find_in(lock.fit.view)

    def _find_one(self, view: BlobSet, options: RetrievalOptions) -> bool:
        """Propose candidates, and align and verify the best few until one is accepted."""
        taken = {page for page, _ in self._taken()}
        candidates = [c for c in propose(self.stores, view, options) if c.page not in taken]
        for candidate in candidates[: options.candidates]:
            layer, fit = candidate.layer, candidate.fit
            if self._is_worth_verifying(layer, fit):
                accepted = self._verify(score_best_shape(layer, fit, candidate.pairs), candidates)
                tried = [*self._verified.get(layer, []), fit]
                self._verified[layer] = [] if self.rejections.is_in_doubt(layer.page) else tried
                if accepted:
                    return True
        return False

    def _is_worth_verifying(self, layer: PageLayer, fit: Fit) -> bool:
        """Whether a fit is more than chance, and shows something that earlier ones did not."""
        if is_hopeless(layer, fit) or self.rejections.rules_out(layer.page, fit):
            return False
        return adds_to(fit, self._verified.get(layer, [])) and self._is_free(fit)

    def _verify(self, scored: ScoredFit, candidates: Sequence[Candidate]) -> bool:
        """Verify a fit's page, and accept it, or a competitor that does better, or neither."""
        earlier = self.rejections.known(scored)
        hypothesis = verify(self.frame, earlier, scored)
        # Even a page that is rejected may lead, through its competitors, to the right one.
        competitors = self._competitors(hypothesis, candidates)
        detection = disambiguate(self.frame, hypothesis, competitors)
        if detection is None or detection.page != hypothesis.page:
            hypothesis = replace(hypothesis, outvoted=True)
            detection = detection and self._with_earlier_evidence(detection)
        self.rejections.add(hypothesis, replacing=earlier)
        if detection is None or (competitors and detection.hypothesis.is_refuted(1 - ACCEPTED)):
            self.rejections.add_group({hypothesis.page, *competitors}, hypothesis.best.fit)
            return False
        if not detection.hypothesis.is_accepted or self.rejections.contradict(detection):
            return False
        self._accept(detection)
        return True

    def _competitors(
        self, hypothesis: Hypothesis, candidates: Sequence[Candidate]
    ) -> dict[Page, Warp]:
        """Return the pages to compare a hypothesis with, including those that it was tied with."""
        if hypothesis.shared < ACCEPTED:
            return {}
        page, warp = hypothesis.page, hypothesis.best.fit.warp
        competitors = {
            other: Warp(warp.page_to_frame @ np.linalg.inv(tie[page]) @ to_plane)
            for tie in self.ties
            if page in tie
            for other, to_plane in tie.items()
            if other != page
        } | find_competitors(self.stores, hypothesis, candidates)
        self.compared |= {**competitors, page: warp}
        return competitors

    def _with_earlier_evidence(self, detection: Detection) -> Detection:
        """Add to a competitor that has won whatever earlier views have shown of it."""
        new = detection.hypothesis
        known = self.rejections.known(new.best)
        if not known.fits:
            return detection
        merged = reduce(Hypothesis.including, new.fits, known)
        merged = replace(merged, cross_checked=merged.cross_checked or new.cross_checked)
        return replace(detection, hypothesis=cross_check(self.frame, merged))

    def _accept(self, new: Detection) -> None:
        """Add a page. Of two that claim each other's print, the one that explains more stays."""
        self.rejections.withdraw(new)
        clashing = [
            each
            for each in self.detections
            if each.fit.overlaps(new.page.size, new.fit.warp)
            and new.fit.overlaps(each.page.size, each.fit.warp)
        ]
        best = max([*clashing, new], key=lambda each: each.hypothesis.best.odds.shared)
        self.detections = [*(each for each in self.detections if each not in clashing), best]

    def _taken(self) -> list[tuple[Page, Warp]]:
        """Return the pages that are known to be in the frame, whether tracked or just found."""
        return [*self.placed, *((each.page, each.fit.warp) for each in self.detections)]

    def _is_free(self, fit: Fit) -> bool:
        return not any(fit.overlaps(page.size, warp) for page, warp in self._taken())

    def _match(self, detection: Detection) -> Match:
        page, fit, confidence = detection.page, detection.fit, detection.hypothesis.confidence
        warp = fit_shape(fit, VISIBLY_WARPED).warp
        return make_match(page, warp, len(fit), detection.alternatives, confidence, self.frame)

    def similar(self) -> list[Page]:
        """Return the pages of which the frame shows another version, the most similar first."""
        versions = [h for h in self.rejections if h.is_similar and self._is_free(h.best.fit)]
        versions.sort(key=lambda each: -each.best.odds.shared)
        return list(dict.fromkeys(each.page for each in versions))

    def reason(self) -> str:
        """Say why no page was found."""
        if similar := self.similar():
            return reasons.another_version(similar[0].name.label)
        return reasons.explain_no_match(self.frame)

    def _may_show_mirrored(self, attempt: Attempt) -> bool:
        """Look an attempt's blobs up flipped, which costs far less than detecting them again."""
        if attempt.ink is Ink.KEYPOINTS:  # whose codes cannot be flipped
            return True
        blobs = attempt.view(self.frame).blobs
        flipped = replace(blobs, xy=blobs.xy * (-1, 1) + (self.frame.width, 0))
        candidates = propose(self.stores, BlobSet(flipped, self.frame.size), attempt.options)
        return bool(candidates) and candidates[0].seeds.support >= MIRRORED_SUPPORT

    def _best_recall(self) -> float:
        """Return the most that is found of any accepted page. Words count as found in full."""
        fits = (each.hypothesis.main for each in self.detections)
        recalls = (f.evidence.measurements.recall if f.layer.is_keypoints else 1.0 for f in fits)
        return max(recalls, default=0.0)

    def is_mirrored(self) -> bool:
        """Whether the first few attempts find a page in the frame's mirror image, and more of it.

        Illustrators flip a figure to use it again, so even a mirrored photo may fit a page in part.
        """
        if (recall := self._best_recall()) >= WHOLE_PICTURE:
            return False
        first = schedule(self.frame)[:MIRRORED_ATTEMPTS]
        attempts = (each for each in first if each.options is not QUICK)
        is_found = any(map(self._in_mirror.attempt, filter(self._may_show_mirrored, attempts)))
        return is_found and self._in_mirror._best_recall() > recall

    @cached_property
    def _in_mirror(self) -> Search:
        return Search(self.stores, self.frame.mirrored)


def recognise(stores: Sequence[Store], image: NDArray[np.uint8]) -> Result:
    """Find the pages in an image."""
    start = time.perf_counter()
    result = Search(stores, Frame(image)).finish()
    return replace(result, ms=1000 * (time.perf_counter() - start))
