"""Detecting that a page has been turned to one that looks much like it."""

from __future__ import annotations

from collections.abc import Sequence

from paragraph_py.alignment.warp import Warp
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import project
from paragraph_py.pack.page import Page
from paragraph_py.pack.store import Store
from paragraph_py.recognition.schedule import QUICK
from paragraph_py.retrieval.candidates import propose
from paragraph_py.verification.disambiguation import corresponding_layers
from paragraph_py.verification.evidence import gather_evidence
from paragraph_py.verification.hypothesis import Hypothesis
from paragraph_py.verification.scoring import SURE, ScoredFit
from paragraph_py.verification.verifier import score_in_frame, unchecked_layers
from paragraph_py.verification.views import align

SLACK, SLACK_SHARE = (
    2.5,
    0.06,
)  # blobs, and of the pairs: how far noise alone changes the mismatches
MEMORY = 0.3  # the weight of each lock in the running baseline
MAX_FALL = 2.0  # in the logarithm of the odds that the page is intact, below the baseline
MAX_COMPARED = 6  # of a large group: those nearest in the pack, to which a reader would turn
CROSS_CHECK_EVERY = 5  # frames, between checks of the pictures of a page followed by its words
NEW_IN_VIEW = 0.2  # of the pairs have come into view, before the page is compared with others again


class PageChangeDetector:
    """Watches one track. Fingers and blur spoil a fit too, but then no other page does better."""

    def __init__(self, lock: ScoredFit) -> None:
        """Take a lock in which the page is certain as the baseline for those that follow."""
        self._mismatches, self._intact = float(lock.evidence.mismatches), lock.odds.intact
        self._compared_pose, self._frames = lock.fit.warp.page_to_frame, 0

    def skip(self) -> None:
        """Count a frame in which the print was not paired."""
        self._frames += 1

    def _has_better_competitor(
        self, stores: Sequence[Store], lock: ScoredFit, warp: Warp, allow_tie: bool
    ) -> bool:
        """Whether another page explains the view better or, unless `allow_tie`, equally well."""
        page, fit = lock.layer.page, lock.fit
        group = sorted(page.near_duplicates(), key=lambda each: abs(each[0].index - page.index))
        competitors: dict[Page, Warp] = {
            p: warp.shifted(shift) for p, shift in group[:MAX_COMPARED]
        }
        for other in propose(stores, fit.view, QUICK)[:MAX_COMPARED]:
            if other.page != page and len(other.fit) > len(fit) / 2:
                competitors.setdefault(other.page, other.fit.warp)
        layers = corresponding_layers(lock, lock.layer, competitors)
        own = lock.evidence.mismatches + (0 if allow_tie else 1)
        # With no layer in common, only a rectified view can tell.
        return (len(layers) < len(competitors) and not allow_tie) or any(
            gather_evidence(align(layer, fit.view, competitors[competitor])).mismatches < own
            for competitor, layer in layers.items()
        )

    def needs_review(
        self, stores: Sequence[Store], frame: Frame, lock: ScoredFit, warp: Warp, ambiguous: bool
    ) -> bool:
        """Whether the page should be verified afresh in this frame before it is shown."""
        rise, fall = lock.evidence.mismatches - self._mismatches, self._intact - lock.odds.intact
        self._mismatches += MEMORY * rise
        self._intact -= MEMORY * fall
        self._frames += 1
        if fall > MAX_FALL and lock.intact < SURE:
            return True
        if self._frames >= CROSS_CHECK_EVERY:
            self._frames = 0
            others = unchecked_layers(frame, Hypothesis(lock.layer.page, (lock,)))
            fits = (score_in_frame(frame, layer, warp) for layer in others)
            if any(each.must_show and each.intact < 0.5 for each in fits):
                return True
        worsened = rise > SLACK + SLACK_SHARE * len(lock.fit)
        seen = frame.contains(project(self._compared_pose, lock.fit.on_page))
        fresh = seen.sum() < (1 - NEW_IN_VIEW) * len(seen)
        if not (worsened or fresh):
            return False
        self._compared_pose = lock.fit.warp.page_to_frame
        allow_tie = not worsened or ambiguous
        return bool(ambiguous and fresh) or self._has_better_competitor(
            stores, lock, warp, allow_tie
        )
