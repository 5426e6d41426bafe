"""Finding a place by its words.

Print repeats itself: a catalogue has the same footer on every page. So an anchor records its twins,
and a candidate must fit the anchor clearly better than it fits any of them. This is the cross-check
of feature matching, made possible without the old edition. Being the best is not enough either,
since the right place may be gone: the passage must run on from the quote as it did.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paragraph_py.content.words import Rect
from paragraph_py.editions.alignment import Alignment, Extension, Pattern
from paragraph_py.editions.anchor import Anchor, Location, Selector, Twin
from paragraph_py.editions.edition import Edition, bigrams, inside
from paragraph_py.editions.text import join, tokenize
from paragraph_py.geometry import Floats

CONTEXT = 24  # tokens kept on each side: about two lines
SKETCH, TWIN_SKETCH = 32, 8  # phrases kept of a page: enough to tell a share to about a tenth
MAX_TWINS = 6  # the likest, and the nearest, which an edit can join to the anchor's context
SEEDS = 32  # of a long quote's bigrams, the rarest
COMPARED = 64  # tokens around a quote's start, by which candidates are ranked
SHORTLIST = 12  # candidates that are aligned
# Scores are in tokens. These are added for the page's phrases, and for lying in the old place.
PAGE_WEIGHT, PLACE_WEIGHT = 4.0, 1.0
# Tokens that make a place a candidate, and that identify it if nothing speaks against it.
EVIDENCE, EVIDENCE_ALONE = 6, 10
PASSAGE = 18  # tokens of one paragraph in a row: more than stock phrases have
MOST = 0.6  # of a paragraph that is shorter than that, or of the context
NEIGHBOURS = 3  # tokens of its paragraph, at least, that must surround a corrected quote
TELLING_LETTERS = 10  # of two words or more, which may be found without their context
LEAD = 0.3  # of the lead that the right place could have over another
TIE = 0.2  # less than any one token weighs
SAME_SIZE = 0.1  # a word whose height has changed by less has only been rounded differently


@dataclass(frozen=True, eq=False)
class _Candidate:
    alignment: Alignment
    page: int  # that has most of it
    tokens: tuple[int, ...]  # of that page

    @property
    def span(self) -> tuple[int, int]:
        return self.alignment.tokens[0], self.alignment.tokens[-1] + 1


def _is_in(word: Rect, box: Rect) -> bool:
    return bool(inside(np.reshape(word, (1, 2, 2)).mean(axis=1), [box])[0])


class _Search:
    """One selector in one edition."""

    def __init__(self, selector: Selector, edition: Edition) -> None:
        self.selector, self.edition, self.pattern = selector, edition, Pattern(selector)
        self.shares = edition.phrases.shares(selector.sketch, len(edition.pages))
        self.perfect = float(self.pattern.weights.sum()) + PAGE_WEIGHT + PLACE_WEIGHT

    def is_in_place(self, candidate: _Candidate) -> bool:
        page = self.edition.pages[candidate.page]
        return _is_in(page.box_of(candidate.tokens[0]), self.selector.box)

    def score(self, candidate: _Candidate) -> float:
        # Slides that add a line each hold all of the one before, so the amount of text counts too.
        letters = self.selector.letters, self.edition.pages[candidate.page].text.letters
        return (
            self.pattern.agreement(self.edition.ids, *candidate.span)
            + PAGE_WEIGHT * float(self.shares[candidate.page]) * min(letters) / max(letters)
            + PLACE_WEIGHT * self.is_in_place(candidate)
        )

    def lead(self, twin: Selector, candidate: _Candidate) -> float:
        """By how much a candidate fits this selector better than a twin, whatever their lengths."""
        other = _Search(twin, self.edition)
        return self.score(candidate) - other.score(candidate) * self.perfect / other.perfect

    def _seeds(self, near: int) -> list[tuple[int, int]]:
        """Pairs of equal tokens at or beside the quote, those whose surroundings agree first."""
        pattern, edition = self.pattern, self.edition
        keys = bigrams(pattern.ids)
        olds = np.arange(max(pattern.start - 2, 0), min(pattern.stop + 1, len(keys)))
        counts = edition.bigrams.counts(keys[olds])
        olds = olds[counts > 0][counts[counts > 0].argsort(kind="stable")[:SEEDS]]
        news = edition.bigrams.rows(keys[olds])
        olds = olds.repeat(edition.bigrams.counts(keys[olds]))
        if not pattern.has_breaks and 0 < pattern.length <= 3:  # none of its bigrams may be left
            more = (edition.ids == pattern.ids[pattern.start]).nonzero()[0]
            olds, news = np.append(olds, np.full_like(more, pattern.start)), np.append(news, more)
        # One seed for each offset between the two sequences; in the quote, if there is one.
        order = np.lexsort(((olds < pattern.start) | (olds >= pattern.stop), news - olds))
        order = order[np.diff((news - olds)[order], prepend=-len(pattern.ids) - 1) != 0]
        olds, news = olds[order], news[order]
        first = np.clip(olds - COMPARED // 2, 0, max(len(pattern.ids) - COMPARED, 0))
        rows = first[:, None] + np.arange(min(COMPARED, len(pattern.ids)))
        there = edition.ids.take(rows + (news - olds)[:, None], mode="clip")
        pages = edition.starts.searchsorted(news, "right") - 1
        rough: Floats = ((there == pattern.ids[rows]) * pattern.weights[rows]).sum(axis=1)
        rough += PAGE_WEIGHT * self.shares[pages]
        best = np.lexsort((np.abs(pages - near), -rough.round(1)))[:SHORTLIST]
        # The expected page always gets a hearing, however many others have the same words.
        at_home = (pages == near).nonzero()[0]
        at_home = at_home[(-rough[at_home]).argsort(kind="stable")[: SHORTLIST // 2]]
        chosen = list(dict.fromkeys([*best.tolist(), *at_home.tolist()]))
        return list(zip(olds[chosen].tolist(), news[chosen].tolist()))

    def _candidate(self, alignment: Alignment) -> _Candidate:
        pages = [self.edition.page_of(token) for token in alignment.tokens]
        [(page, _)] = Counter(pages).most_common(1)
        start = int(self.edition.starts[page])
        own = (token - start for token, at in zip(alignment.tokens, pages) if at == page)
        return _Candidate(alignment, page, tuple(own))

    def is_certain(self, candidate: _Candidate) -> bool:
        """Whether a place is the selector's own passage, and not another that has a phrase of it.

        A deleted passage leaves no rival, and new text is no twin, so the place must prove itself.
        """
        found, pattern = candidate.alignment, self.pattern
        if not pattern.has_context:
            return self._is_credible(candidate)
        sides = pattern.extensions(self.edition.ids, *candidate.span)
        # A few words may come again within their own context, which only twins would tell.
        is_short = pattern.length < EVIDENCE and found.adjacent < NEIGHBOURS
        is_loose = not found.is_exact or (is_short and not pattern.has_breaks)
        if is_loose and any(side.is_shifted for side in sides):
            return False
        own = found.kept + sum(side.own for side in sides)
        agreed = found.kept + sum(side.score for side in sides)
        # The next paragraph can vouch too, but only an anchor that knows its twins may rely on it.
        may_borrow = pattern.has_breaks and found.is_exact and own >= EVIDENCE
        if (agreed if may_borrow else own) >= PASSAGE:
            return True
        # With less, nothing else in its paragraph may speak against it.
        if not all(side.ends_old or side.ends_new for side in sides):
            return False
        if not (found.is_exact or (2 * own > len(found.tokens) and self._is_credible(candidate))):
            return False
        return agreed >= EVIDENCE_ALONE or self._is_whole(candidate, sides, own)

    def _is_whole(self, candidate: _Candidate, sides: Sequence[Extension], own: int) -> bool:
        """Whether a place is all of a short paragraph, which may have moved on its own."""
        if self.pattern.has_breaks:
            was_whole = all(side.ends_old for side in sides)
        else:
            was_whole = own >= EVIDENCE and candidate.alignment.context_share >= MOST
        return was_whole and all(side.ends_new for side in sides) and self._is_credible(candidate)

    def _is_credible(self, candidate: _Candidate) -> bool:
        """Whether a place is like enough to be a twin or a rival."""
        found, pattern, selector = candidate.alignment, self.pattern, self.selector
        is_telling = found.is_exact and pattern.length > 1
        is_telling &= len(selector.words) >= TELLING_LETTERS or not selector.words.isascii()
        if not pattern.has_context:
            on_its_page = self.edition.pages[candidate.page].number == selector.page
            in_place = on_its_page and self.is_in_place(candidate)
            return is_telling or in_place or found.evidence >= EVIDENCE
        paragraph, is_flanked = int((pattern.weights == 1).sum()), found.flanks == 2
        if not found.evidence:  # one heading in the place of another is no correction
            return False
        # The paragraphs around it are still there if its own was deleted, so it must fill the gap.
        if found.context_share >= MOST and (is_flanked or (found.is_exact and found.flanks)):
            return True
        neighbours = found.evidence - found.kept
        if not found.is_exact:  # a few of its words prove nothing, so their neighbours must agree
            is_held = neighbours >= max(MOST * (paragraph - pattern.length), NEIGHBOURS)
            return is_held or found.kept >= max(EVIDENCE_ALONE, MOST * pattern.length)
        if found.evidence >= MOST * paragraph and (
            is_flanked or is_telling or (found.flanks and neighbours > 1)
        ):
            return True
        return is_telling or (neighbours >= EVIDENCE and found.flanks > 0)

    def candidates(self, near: int) -> list[tuple[float, _Candidate]]:
        """The places that could be the selector's, with their scores, the best first."""
        aligned = (self.pattern.align(self.edition.ids, *seed) for seed in self._seeds(near))
        found = (self._candidate(alignment) for alignment in aligned if alignment)
        places = {each.span: each for each in found}.values()
        scored = [(self.score(c), c) for c in places if self._is_credible(c) or self.is_certain(c)]
        distinct: list[tuple[float, _Candidate]] = []
        taken: set[int] = set()
        # Of two alignments that are as good, the one that keeps the quote's length is the likelier.
        scored.sort(key=lambda pair: abs(len(pair[1].alignment.tokens) - self.pattern.length))
        for score, candidate in sorted(scored, key=lambda pair: -pair[0]):
            if taken.isdisjoint(candidate.alignment.tokens):
                distinct.append((score, candidate))
                taken.update(candidate.alignment.tokens)
        return distinct


def selector_of(edition: Edition, page: int, first: int, last: int) -> Selector:
    """Select a page's tokens from `first` to `last`, both included."""
    own = edition.pages[page]
    tokens = tokenize(own.text.folded)
    return Selector(
        own.number,
        join(tokens[max(first - CONTEXT, 0) : first]),
        join(tokens[first : last + 1]),
        join(tokens[last + 1 : last + 1 + CONTEXT]),
        own.box_of(first),
        own.text.letters,
        edition.rarest_phrases(page)[0][:SKETCH],
    )


def twins_of(selector: Selector, edition: Edition, page: int, first: int) -> tuple[Twin, ...]:
    """The nearest other places that fit a selector, which starts at a page's token `first`."""
    start = int(edition.starts[page]) + first
    search = _Search(selector, edition)
    found = [candidate for _, candidate in search.candidates(page)]
    nearest = sorted(found, key=lambda candidate: abs(candidate.span[0] - start))
    if not nearest or nearest[0].span[0] != start:
        return ()
    own, *others = list(dict.fromkeys([*nearest[: MAX_TWINS // 2 + 1], *found]))[: MAX_TWINS + 1]
    twins = []
    for other in others:
        twin = selector_of(edition, other.page, other.tokens[0], other.tokens[-1])
        twin = replace(twin, sketch=twin.sketch[:TWIN_SKETCH])
        twins.append(Twin(twin, round(search.lead(twin, own), 2)))
    return tuple(twins)


def _choose(anchor: Anchor, search: _Search, near: int, home: int | None) -> _Candidate | None:
    found = search.candidates(near)
    selector = anchor.quote
    if not search.pattern.has_context:  # a quote alone, as other programs write them
        home = near if search.edition.pages[near].number == selector.page else None
        found = [pair for pair in found if pair[1].alignment.is_exact] or found
    # A footer's twins are on other pages, so knowing its page settles it.
    at_home = [each for _, each in found if each.page == home]
    if all(twin.selector.page != selector.page for twin in anchor.twins):
        best = at_home[:1] if search.pattern.has_context else at_home
        in_place = next(filter(search.is_in_place, best), None)
        if (
            in_place
            and (anchor.twins or not anchor.all_twins)
            and all(search.lead(twin.selector, in_place) > -TIE for twin in anchor.twins)
        ):
            return in_place
    if not found:
        return None
    (score, winner), *others = found
    if not search.is_certain(winner):
        return None
    for other, rival in others:
        may_be_twin = not anchor.all_twins and search.is_certain(rival)
        if score - other < max(LEAD * (search.perfect - other) * may_be_twin, TIE):
            return None
    if any(search.lead(t.selector, winner) < max(LEAD * t.lead, TIE) for t in anchor.twins):
        return None
    return winner


def by_words(anchor: Anchor, edition: Edition, near: int, home: int | None) -> Location | None:
    """Find an anchor's words. `near` and `home` are as `locating.locate` has them."""
    if not (found := _choose(anchor, _Search(anchor.quote, edition), near, home)):
        return None
    page, old = edition.pages[found.page], anchor.quote.box
    new, scale = page.box_of(found.tokens[0]), max(page.size) / max(anchor.size)
    if old[3] > old[1] and new[3] > new[1]:
        heights = (new[3] - new[1]) / (old[3] - old[1])
        scale = next((s for s in (1, scale) if abs(heights / s - 1) < SAME_SIZE), heights)
    dx, dy = new[0] - scale * old[0], new[1] - scale * old[1]
    if anchor.margin:
        dx = (page.size[0] / anchor.size[0] - scale) * old[0]
    return Location(found.page, scale, (dx, dy), found.tokens, not found.alignment.is_exact)
