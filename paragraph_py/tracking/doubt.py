"""Noticing that a page has been turned to one that looks much like it."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from paragraph_py.alignment.warp import Warp
from paragraph_py.geometry import Matrix, area_scales, project
from paragraph_py.pack.page import Page, Target
from paragraph_py.pack.store import Store
from paragraph_py.recognition.evidence import WORD_AREA
from paragraph_py.recognition.growth import MISS
from paragraph_py.recognition.leads import find_leads
from paragraph_py.recognition.schedule import QUICK
from paragraph_py.tracking.lock import Lock, uncut

SLACK, SLACK_SHARE = 2.5, 0.06  # blobs, and of the pairs: how far noise alone moves the misfit
MEMORY = 0.3  # of each frame's misfit goes into what counts as usual
RELATIVES = 6  # of a large family: those nearest in the pack, to which a reader would turn
SAME_BLUR = 1.15  # between two layers that one view can show
PASSAGE, PASSAGE_SHARE = 8, 0.15  # words, and of the pairs: a passage that the page does not have


def _misfit(lock: Lock, target: Target, warp: Warp) -> int:
    """Count a layer's points in view that have no blob, and the blobs on it that have no point."""
    view, points = lock.fit.view, target.blobs
    predicted = warp.to_frame(points.xy)
    blobs, distances = view.at(predicted)
    areas = points.areas * area_scales(warp.page_to_frame, points.xy)
    paired = (distances < MISS**2) & view.alike(blobs, areas)
    visible = uncut(lock.frame, predicted, areas, view.blobs.sigma)
    return int((visible & ~paired).sum() + lock.on_page.sum() - lock.on_page[blobs[paired]].sum())


def _foreign(lock: Lock) -> int:
    """Count the words on the page among which nothing pairs."""
    fit, blobs = lock.fit, lock.fit.view.blobs
    paired = np.zeros(len(blobs), np.bool_)
    paired[fit.view_rows] = True
    strays = (lock.on_page & ~paired & (blobs.areas > WORD_AREA * blobs.sigma**2)).nonzero()[0]
    return int((paired[fit.view.neighbours[strays]].sum(axis=1) <= 1).sum())


class Doubt:
    """Watches one track. Fingers and blur spoil a fit too, but then no other page does better."""

    def __init__(self) -> None:
        self._usual: float | None = None
        self._foreign = 0  # as many as the page was last confirmed with
        self._pairs = 0  # in the last frame
        self._compared_at: Matrix = np.eye(3)

    def settle(self, lock: Lock) -> None:
        """Take a frame in which the page is sure as the measure of those to come."""
        self._usual, self._foreign = float(lock.misfit), _foreign(lock)
        self._compared_at, self._pairs = lock.fit.page_to_view, len(lock.fit)

    def _worsened(self, lock: Lock) -> bool:
        rise = lock.misfit - (self._usual or 0.0)
        self._usual = lock.misfit - (1 - MEMORY) * rise
        return rise > SLACK + SLACK_SHARE * len(lock.fit)

    def _new_sight(self, lock: Lock) -> bool:
        """Whether a fifth of what is paired has come into view since the last comparison."""
        seen = lock.frame.holds(project(self._compared_at, lock.fit.on_page))
        return bool(seen.sum() < 0.8 * len(seen))

    def _outdone(self, stores: Sequence[Store], lock: Lock, warp: Warp, level: bool) -> bool:
        """Whether another page explains the view better or, unless that is known, as well."""
        target = lock.fit.target
        page, blobs = target.page, target.blobs
        family = sorted(page.family(), key=lambda relative: abs(relative[0].index - page.index))
        rivals: dict[Page, Warp] = {p: warp.shifted(shift) for p, shift in family[:RELATIVES]}
        for lead in find_leads(stores, lock.fit.view, QUICK)[:RELATIVES]:
            if lead.page != page and len(lead.flat) > len(lock.fit) / 2:
                rivals.setdefault(lead.page, lead.flat.warp())
        if not rivals:
            return False
        own = _misfit(lock, target, warp) + (0 if level else 1)
        for rival, place in rivals.items():
            misfits = [
                _misfit(lock, layer, place)
                for layer in rival.layers()
                if layer.blobs.ink == blobs.ink
                and 1 / SAME_BLUR < layer.blobs.sigma / blobs.sigma < SAME_BLUR
            ]
            # With no layer in common, only a close-up can tell.
            if min(misfits) < own if misfits else not level:
                return True
        return False

    def arises(self, stores: Sequence[Store], lock: Lock, warp: Warp, ambiguous: bool) -> bool:
        """Whether this frame should be recognised afresh before its page is believed."""
        if self._usual is None:
            self.settle(lock)
        worsened, fresh = self._worsened(lock), self._new_sight(lock)
        lost, self._pairs = max(self._pairs - len(lock.fit), 0), len(lock.fit)
        if not (worsened or fresh):
            return False
        self._compared_at = lock.fit.page_to_view
        if ambiguous and fresh:
            return True
        foreign, known = _foreign(lock), self._foreign
        self._foreign = foreign
        # Blur makes strays of what paired before; new print comes on top of it.
        passage = foreign - known >= PASSAGE + min(lost, PASSAGE_SHARE * len(lock.fit))
        return passage or self._outdone(stores, lock, warp, level=not worsened or ambiguous)
