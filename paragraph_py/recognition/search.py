"""A frame to its pages: one way of looking after another, until one finds a page."""

from __future__ import annotations

import time
from collections.abc import Sequence
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from paragraph_py.pack.store import Store
from paragraph_py.recognition.attempts import STEADY, Attempt, usual_view, worth_making
from paragraph_py.recognition.frame import Frame, Look
from paragraph_py.recognition.growth import Fit
from paragraph_py.recognition.judge import Judge, Verdict
from paragraph_py.recognition.leads import find_leads
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.reasons import explain
from paragraph_py.recognition.shape import shaped
from paragraph_py.recognition.target import Page
from paragraph_py.recognition.view import View
from paragraph_py.recognition.warp import Warp

PATIENCE = 5  # further attempts to find a better page than one accepted with much unexplained
SECOND_PAGE = 25  # words outside the page found, before another page is looked for
WORD_AREAS = (20.0, 400.0)  # square sigmas; the grain of a desk makes smaller and larger blobs


def match_of(
    page: Page, warp: Warp, inliers: int, alternatives: Sequence[Page], frame: Frame
) -> Match:
    """Say where a page is in a frame."""
    name = page.name
    others = dict.fromkeys(other.name for other in alternatives if other.name != name)
    return Match(
        *(name.document, name.page, name.label, page.document.title),
        *(inliers, page.size, warp, tuple(others)),
        store=page.store,
        index=page.index,
        frame_size=(frame.width, frame.height),
    )


class Search:
    """The search of one frame."""

    def __init__(self, stores: Sequence[Store], image: NDArray[np.uint8]) -> None:
        self._start = time.perf_counter()
        self.stores = stores
        self.frame = Frame(image)
        self._judge = Judge(stores, self.frame)
        self._first: Verdict | None = None
        self._second: Verdict | None = None
        self._patience, self._made = PATIENCE, 0

    def _facing(self, first: Fit, look: Look, view: View) -> Verdict | None:
        """Look for a second page in what the first leaves of the view, as in an open book."""
        page, warp, blobs = first.target.page, first.warp(), view.blobs
        outside = ~page.covers(warp.page_to_frame, view.in_frame(blobs.xy))
        areas = blobs.areas[outside] / blobs.sigma**2
        if ((areas > WORD_AREAS[0]) & (areas < WORD_AREAS[1])).sum() < SECOND_PAGE:
            return None
        leads = find_leads(self.stores, View(blobs.subset(outside), view.to_frame), STEADY)
        second = self._judge.decide(
            look, [lead for lead in leads if lead.page != page], STEADY.leads
        )
        if second is None or second.fit.target.page == page or second.fit.overlaps(warp, page):
            return None
        return second

    def attempt(self, attempt: Attempt) -> bool:
        """Look at the frame in one way; say whether the search is over."""
        if not attempt.suits(self.stores):
            return False
        frame = self.frame.shadowless if attempt.shadowless else self.frame
        self._judge.look_at(frame)
        look = attempt.look(frame)
        view = attempt.view(frame, look)
        effort, held = attempt.effort_for(view), self._first
        leads = find_leads(self.stores, view, effort)
        if held:
            self._patience -= 1
            known = (held.fit.target.page, *held.alternatives)
            leads = [lead for lead in leads if lead.page not in known]
        verdict = self._judge.decide(look, leads, effort.leads)
        if verdict and held is None:
            self._first, self._second = verdict, self._facing(verdict.fit, look, view)
        elif verdict and held and verdict.fit.target.page != held.fit.target.page:
            self._first = self._judge.between(held, verdict)
        return self._first is not None and not (self._first.open_case and self._patience > 0)

    def _look_of(self, fit: Fit) -> Look:
        """The look that a tracker's fit was made in."""
        return next(look for look in self.frame.looks if look.has(fit.view))

    def beside(self, fit: Fit) -> None:
        """Look for a page beside one that is being followed."""
        self._second = self._facing(fit, self._look_of(fit), fit.view)

    def confirm(self, fit: Fit) -> bool:
        """Recognise a followed page afresh; false if the frame shows print that it lacks."""
        leads = find_leads(self.stores, fit.view, STEADY)
        verdict = self._judge.review(self._look_of(fit), fit, leads)
        if self._first is None:
            self._first = verdict
        else:
            self._second = verdict
        return verdict is not None or not self._judge.has_refuted(fit.target.page)

    @property
    def found(self) -> bool:
        """Whether a page has been accepted, if only until a better one turns up."""
        return self._first is not None

    @property
    def verdicts(self) -> list[Verdict]:
        """The pages accepted so far."""
        return [verdict for verdict in (self._first, self._second) if verdict]

    def reason(self) -> str:
        """Why no page was found."""
        return explain(self.frame, len(usual_view(self.frame)))

    def result(self) -> Result:
        """What has been found so far."""
        matches = [
            match_of(v.fit.target.page, shaped(v.fit), len(v.fit), v.alternatives, self.frame)
            for v in (self.verdicts if self.found else ())
        ]
        matches.sort(key=lambda match: -match.inliers)
        reason = None if matches else self.reason()
        return Result(matches, reason, 1000 * (time.perf_counter() - self._start))

    def finish(self) -> Result:
        """Make every attempt that it takes. If a pack's bytes are absent, call again to go on."""
        for attempt in islice(worth_making(self.frame), self._made, None):
            before = self._judge.copy(), self._patience, self._first
            try:
                if self.attempt(attempt):
                    break
            except Exception:
                self._judge, self._patience, self._first = before
                raise
            self._made += 1
        return self.result()


def recognise(stores: Sequence[Store], image: NDArray[np.uint8]) -> Result:
    """Find the pages in an image."""
    return Search(stores, image).finish()
