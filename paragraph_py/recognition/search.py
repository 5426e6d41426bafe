"""A frame to its pages: vote, seed, grow, and look closer only where the case is open."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paragraph_py.extraction.blobs import Ink
from paragraph_py.geometry import Indices, project
from paragraph_py.keys.rings import describe
from paragraph_py.pack.store import Store
from paragraph_py.recognition.attempts import STEADY, Attempt, worth_making
from paragraph_py.recognition.evidence import PLAIN_PAIRS, is_plain, is_varied, weigh
from paragraph_py.recognition.frame import Frame, Look
from paragraph_py.recognition.growth import MIN_PAIRS, Fit, agreeing, grow_flat, unbend
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.reasons import explain
from paragraph_py.recognition.rivals import settle
from paragraph_py.recognition.seeds import Seeds, find_seeds
from paragraph_py.recognition.target import Page, Target
from paragraph_py.recognition.verify import Case, examine
from paragraph_py.recognition.view import NEIGHBOURS, View
from paragraph_py.recognition.votes import Effort, vote
from paragraph_py.recognition.warp import Warp

SHORTLIST = 3  # layers of one view that are grown
MIN_SUPPORT = 4  # see `Seeds.support`
RIVAL_SUPPORT = 0.3  # of the leader's
MAX_RIVALS = 12  # beside the leader's family
PROMISING = 12  # pairs, before a close-up is worth taking
BEYOND_DOUBT = 0.7  # agreement, in a view that has not been redrawn
SECOND_PAGE = 30  # blobs outside the pages found, before another page is looked for
LARGEST_WORD = 400.0  # square sigmas; the grain of a desk makes larger blobs
MAX_PAGES = 2
LOG = []


@dataclass(frozen=True)
class _Lead:
    store: Store
    seeds: Seeds

    @property
    def page(self) -> Page:
        return Page(self.store, int(self.store.layer_pages[self.seeds.layer]))

    def grow(self, view: View) -> tuple[Fit, Indices, Indices]:
        """Give the flat fit, and the pairs that seeded it."""
        target = Target.load(self.store, self.seeds.layer)
        seeds = agreeing(target.blobs, view, self.seeds)
        points, blobs = seeds.page_rows.reshape(-1), seeds.view_rows.reshape(-1)
        return grow_flat(target, view, points, blobs), points, blobs


def _match(fit: Fit, alternatives: Sequence[Page] = ()) -> Match:
    page = fit.target.page
    name, title = page.name, page.store.locate(page.index)[0].title
    others = tuple(dict.fromkeys(other.name for other in alternatives if other.name != name))
    return Match(
        name.document, name.page, name.label, title, len(fit), page.size, fit.warp(), others
    )


class Search:
    """The search of one frame."""

    def __init__(self, stores: Sequence[Store], image: NDArray[np.uint8]) -> None:
        self._start = time.perf_counter()
        self._stores = stores
        self.frame = Frame(image)
        self._matches: list[Match] = []
        self._examined: dict[tuple[Page, float, Ink], int] = {}
        self._most_blobs = 0

    def _leads(self, view: View, effort: Effort) -> list[_Lead]:
        if len(view) <= NEIGHBOURS:
            return []
        centres = np.arange(0, len(view), -(-len(view) // effort.centres))
        rings = describe(view.blobs, centres, view.neighbours[centres, : effort.among])
        leads = [
            _Lead(store, seeds)
            for store in self._stores
            for seeds in find_seeds(store, view, rings, vote(store, rings, effort))
            if seeds.support >= MIN_SUPPORT
        ]
        return sorted(leads, key=lambda lead: -lead.seeds.support)

    def _worth_examining(self, fit: Fit) -> bool:
        """Not if this layer has been turned down before from as good a start."""
        key = (fit.target.page, fit.page.sigma, fit.page.ink)
        if len(fit) < max(PROMISING, 1.25 * self._examined.get(key, 0)) or not is_varied(fit):
            return False
        self._examined[key] = len(fit)
        return True

    def _cases(self, fit: Fit) -> Iterator[Case]:
        """Examine the layer that was found and then, if it showed promise, the page's others."""
        case = examine(self.frame, fit.target, fit.warp())
        if case is None:
            return
        yield case
        if case.evidence.confirmed < 2 * PROMISING:
            return
        for target in fit.target.page.layers():
            same = (target.blobs.sigma, target.blobs.ink) == (fit.page.sigma, fit.page.ink)
            # A bent page is worth a second close-up, from the better start that the first gave.
            if (case.fit.bent or not same) and (other := examine(self.frame, target, case.fit.warp())):
                yield other

    def _rivals(self, case: Case) -> dict[Page, Warp]:
        """The pages that might show the same: those with votes from close up, and its family."""
        page, warp = case.fit.target.page, case.fit.warp()
        rivals = {other: warp.shifted(shift) for other, shift in page.family()}
        view = case.close.view
        leads = self._leads(view, STEADY)
        for lead in leads[:MAX_RIVALS]:
            if lead.page != page and lead.seeds.support >= 0.1 * leads[0].seeds.support:
                fit = unbend(*lead.grow(view))
                if len(fit) >= max(MIN_PAIRS, 0.5 * len(case.fit)):
                    rivals[lead.page] = fit.warp()
        return rivals

    def _judge(self, fit: Fit) -> Match | None:
        best = None
        for case in self._cases(fit):
            LOG.append(
                (
                    case.fit.target.page.name,
                    round(case.fit.page.sigma, 1),
                    case.fit.bent,
                    case.evidence,
                    case.margin,
                )
            )
            best = case if best is None or case.margin > best.margin else best
            if best.margin >= 0:
                break
        if best is None or best.evidence.confirmed < PROMISING or not best.evidence.agreement:
            return None
        rivals = self._rivals(best)
        verdict = settle(self.frame, best, rivals) if rivals else (best, [])
        return _match(verdict[0].fit, verdict[1]) if verdict and verdict[0].margin >= 0 else None

    def _find(self, look: Look, view: View, effort: Effort) -> Match | None:
        leads = self._leads(view, effort)
        for lead in leads[:SHORTLIST]:
            page, needed = lead.page, RIVAL_SUPPORT * lead.seeds.support
            alone = not page.family() and all(
                other.page == page or other.seeds.support < needed for other in leads
            )
            flat, points, blobs = lead.grow(view)
            if alone and is_plain(flat, self.frame):
                return _match(flat)
            fit = unbend(flat, points, blobs)
            if alone and len(fit) >= PLAIN_PAIRS and (
                (fit.bent and is_plain(fit, self.frame))
                or weigh(fit, look, self.frame).share(1) >= BEYOND_DOUBT
            ):
                return _match(fit)
            if self._worth_examining(fit) and (match := self._judge(fit)):
                return match
        return None

    def _beyond(self, view: View) -> View:
        """What is left of a view outside the pages found."""
        outside = view.blobs.areas < LARGEST_WORD * view.blobs.sigma**2
        for match in self._matches:
            on_page = project(np.linalg.inv(match.homography), view.in_frame(view.blobs.xy))
            outside &= np.abs(on_page / match.size - 0.5).max(axis=1) > 0.5
        return View(view.blobs.subset(outside), view.to_frame)

    def attempt(self, attempt: Attempt) -> bool:
        """Look at the frame in one way; say whether that found a page."""
        look = attempt.look(self.frame)
        view = look.at(attempt.boldness)
        if attempt.ink is Ink.DARK:
            self._most_blobs = max(self._most_blobs, len(view))
        match = self._find(look, view, attempt.effort)
        while match and not any(match.name == found.name for found in self._matches):
            self._matches.append(match)
            if len(self._matches) == MAX_PAGES or len(rest := self._beyond(view)) < SECOND_PAGE:
                break
            match = self._find(look, rest, STEADY)
        return bool(self._matches)

    def result(self) -> Result:
        """What has been found so far."""
        matches = sorted(self._matches, key=lambda match: -match.inliers)
        reason = None if matches else explain(self.frame, self._most_blobs)
        return Result(matches, reason, 1000 * (time.perf_counter() - self._start))


def recognise(stores: Sequence[Store], image: NDArray[np.uint8]) -> Result:
    """Find the pages in an image, making every attempt that it takes."""
    search = Search(stores, image)
    any(map(search.attempt, worth_making(search.frame)))
    return search.result()
