"""From leads to a page or none, looking closer only while the case stays open."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from paragraph_py.features.blobs import Ink
from paragraph_py.pack.store import Store
from paragraph_py.recognition.attempts import FRAGMENT, STEADY, THOROUGH
from paragraph_py.recognition.evidence import is_plain, is_varied, weigh
from paragraph_py.recognition.frame import Frame, Look
from paragraph_py.recognition.growth import MIN_PAIRS, Fit
from paragraph_py.recognition.leads import Lead, find_leads
from paragraph_py.recognition.rivals import settle
from paragraph_py.recognition.target import Page
from paragraph_py.recognition.verify import Case, examine
from paragraph_py.recognition.warp import Warp

PROMISING = 10  # pairs, before a close-up is worth taking
AMPLE = 40  # pairs; with fewer, a page is never accepted at a glance or by one layer's rivals
AMPLE_SEEDS = 5
RIVAL_SUPPORT = 0.2  # of a lead's, for another page to be in the running at a glance
CLOSE_RIVAL_SUPPORT = 0.1  # and from close up
MAX_RIVALS = 12  # leads of one close-up, beside the page's family
SURE = 0.76  # share of the evidence that ends the search
MAX_SQUEEZE = 1.6  # foreshortening at which a view, not redrawn, misplaces its blobs
RETRY_GAIN = 1.25  # times the pairs of a start that was turned down


class Verdict(NamedTuple):
    """A page accepted, and those that nothing in view tells from it."""

    fit: Fit
    alternatives: Sequence[Page] = ()
    open_case: Case | None = None  # where so much is unexplained that another page may do better


class Judge:
    """Weighs the leads of one frame, and remembers what it has turned down."""

    def __init__(self, stores: Sequence[Store], frame: Frame) -> None:
        self._stores, self._frame = stores, frame
        self._examined: dict[tuple[Page, float, Ink], int] = {}
        self._refuted: set[Page] = set()
        self._barred: set[Page] = set()  # refuted in another version of the frame

    def copy(self) -> Judge:
        """A judge who remembers what this one does now."""
        other = Judge(self._stores, self._frame)
        other._examined, other._barred = dict(self._examined), self._barred
        other._refuted = set(self._refuted)
        return other

    def look_at(self, frame: Frame) -> None:
        """Judge from now on by this version of the frame."""
        if frame is not self._frame:
            self._frame, self._examined, self._barred = frame, {}, set(self._refuted)

    def decide(self, look: Look, leads: Sequence[Lead], most: int) -> Verdict | None:
        """Accept the first of the `most` best leads that the evidence bears out."""
        for lead in leads[:most]:
            fit = self._at_a_glance(lead, look) if self._unrivalled(lead, leads) else None
            if fit and self._well_voted(lead):
                return Verdict(fit)
            if self._worth_examining(lead.fit) and (verdict := self._from_close(lead.fit, leads)):
                return verdict
        return None

    def review(self, look: Look, fit: Fit, leads: Sequence[Lead]) -> Verdict | None:
        """Judge a page that is being followed, from close up, and failing it the frame's leads."""
        others = [lead for lead in leads if lead.page != fit.target.page]
        return self._from_close(fit, leads) or self.decide(look, others, STEADY.leads)

    def has_refuted(self, page: Page) -> bool:
        """Whether the frame has been seen to show print that a page lacks."""
        return page in self._refuted

    def _unrivalled(self, lead: Lead, leads: Sequence[Lead]) -> bool:
        # A glance at a blurrier view must not overrule what a close-up has turned down.
        if lead.page in self._refuted:
            return False
        needed = RIVAL_SUPPORT * lead.seeds.support
        rivals = (other.page != lead.page and other.seeds.support >= needed for other in leads)
        return not (any(rivals) or lead.page.family())

    def _well_voted(self, lead: Lead) -> bool:
        """Whether a look-alike would have shown. Among a few hits, it may be absent by luck."""
        if len(lead.seeds.backing) >= AMPLE_SEEDS:
            return True
        leads = find_leads(self._stores, lead.view, THOROUGH)
        return (
            bool(leads)
            and leads[0].page == lead.page
            and len(leads[0].seeds.backing) >= AMPLE_SEEDS
            and self._unrivalled(leads[0], leads)
        )

    def _at_a_glance(self, lead: Lead, look: Look) -> Fit | None:
        letters = lead.flat.page.ink.is_small  # which pair with other letters too readily
        if letters or (len(lead.flat) and lead.flat.squeeze > MAX_SQUEEZE):
            return None
        if len(lead.flat) >= AMPLE and is_plain(lead.flat, self._frame):
            return lead.flat
        fit = lead.fit
        if len(fit) < AMPLE:
            return None
        plain = fit.bent and is_plain(fit, self._frame)
        return fit if plain or weigh(fit, look, self._frame).share(1) >= SURE else None

    def _worth_examining(self, fit: Fit) -> bool:
        key = (fit.target.page, fit.page.sigma, fit.page.ink)
        if len(fit) < max(PROMISING, RETRY_GAIN * self._examined.get(key, 0)) or not is_varied(fit):
            return False
        self._examined[key] = len(fit)
        return True

    def _cases(self, fit: Fit) -> list[Case]:
        """Examine the layer that was found and, while that leaves doubt, the page's others."""
        first = examine(self._frame, fit.target, fit.warp())
        if first is None or not first.evidence.agreement or first.evidence.confirmed < PROMISING:
            return []
        cases = [first]
        for target in fit.target.page.layers():
            if any(case.margin >= 0 and case.evidence.confirmed >= AMPLE for case in cases):
                break
            same = (target.blobs.sigma, target.blobs.ink) == (fit.page.sigma, fit.page.ink)
            # A bent page is worth a second close-up, from the better start that the first gave.
            if first.fit.bent or not same:
                cases += filter(None, [examine(self._frame, target, first.fit.warp())])
        return cases

    def _rivals(self, cases: Sequence[Case], leads: Sequence[Lead]) -> dict[Page, Warp]:
        """The pages that might show the same: those with votes, and the page's family."""
        fit = cases[0].fit
        page, warp = fit.target.page, fit.warp()
        rivals = {other: warp.shifted(shift) for other, shift in page.family()}
        effort = STEADY if len(fit) > 2 * AMPLE else FRAGMENT
        for found in (leads, *(find_leads(self._stores, c.close.view, effort) for c in cases)):
            for lead in found[:MAX_RIVALS]:
                if (
                    lead.page != page
                    and lead.seeds.support >= CLOSE_RIVAL_SUPPORT * found[0].seeds.support
                    and len(lead.fit) >= max(MIN_PAIRS, 0.4 * len(fit))
                    and is_varied(lead.fit)
                    and lead.fit.overlaps(warp, page)
                ):
                    rivals[lead.page] = lead.fit.warp()
        return rivals

    def _from_close(self, fit: Fit, leads: Sequence[Lead]) -> Verdict | None:
        if fit.target.page in self._barred:
            return None
        cases = sorted(self._cases(fit), key=lambda case: -case.margin)
        if not cases:
            return None
        if cases[0].refuted:
            self._refuted.add(fit.target.page)
        # Even a page that is turned down may lead, through its rivals, to the right one.
        rivals = self._rivals(cases[:2], leads)
        return self._settle(cases[0], rivals)

    def _settle(self, case: Case, rivals: Mapping[Page, Warp]) -> Verdict | None:
        settled = settle(self._frame, case, rivals) if rivals else (case, [])
        if settled is None or settled[0].margin < 0:
            return None
        winner, level = settled
        return Verdict(winner.fit, level, None if winner.evidence.share(1) >= SURE else winner)

    def between(self, held: Verdict, new: Verdict) -> Verdict | None:
        """Choose between an open case and a later verdict for another page."""
        fit = held.fit
        if held.open_case is None or not new.fit.overlaps(fit.warp(), fit.target.page):
            return held
        return self._settle(held.open_case, {new.fit.target.page: new.fit.warp()})
