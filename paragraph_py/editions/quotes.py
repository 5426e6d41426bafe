"""Finding a place by its words.

Print repeats itself: a catalogue has the same footer on every page. So an anchor records its
repetitions, and a candidate must fit the anchor clearly better than it fits any of those. This is
the cross-check of feature matching, made possible without the old edition.

Being the best candidate is not enough either, since the right place may have been deleted. The
text around the candidate must also continue as it did around the quote.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from paragraph_py.editions.alignment import Alignment, Extension, Pattern
from paragraph_py.editions.anchor import Anchor, Location, Repetition, Selector
from paragraph_py.editions.edition import Edition, bigram_keys
from paragraph_py.editions.rects import is_centre_inside
from paragraph_py.editions.text import join_tokens
from paragraph_py.geometry import Floats

CONTEXT = 24  # tokens stored on each side of a quote: about two lines
SKETCH, REPETITION_SKETCH = 32, 8  # phrases stored of a page: they give a share to about a tenth
# The most similar are stored, and the nearest, which an edit can join to the anchor's context.
MAX_REPETITIONS = 6
SEEDS = 32  # a long quote is sought by this many of its bigrams, the rarest
COMPARED = 64  # tokens around a quote's start, by which candidates are ranked
SHORTLIST = 12  # candidates that are aligned
# Scores are in tokens. These are added for having the page's phrases, and the old position.
PAGE_WEIGHT, PLACE_WEIGHT = 4.0, 1.0
EVIDENCE = 6  # matching tokens make a place a candidate
EVIDENCE_ALONE = 10  # matching tokens identify a place, if nothing contradicts them
PASSAGE = 18  # matching tokens in a row within a paragraph: more than any stock phrase has
MAJORITY = 0.6  # of a paragraph that is shorter than that, or of the context, must match
NEIGHBOURS = 3  # tokens of its paragraph, at least, must surround a corrected quote
DISTINCTIVE_LETTERS = 10  # a quote this long, of two words or more, needs no context to be found
MIN_MARGIN_SHARE = 0.3  # of the margin that the right place could have over another
TIE = 0.2  # scores this close are equal: it is less than any one token weighs
SAME_SIZE = 0.1  # a word whose height has changed by a smaller share was only rounded differently


@dataclass(frozen=True, eq=False)
class _Candidate:
    alignment: Alignment
    page: int  # that has most of its tokens
    tokens: tuple[int, ...]  # of that page

    @property
    def span(self) -> tuple[int, int]:
        return self.alignment.tokens[0], self.alignment.tokens[-1] + 1


class _Search:
    """The search for one selector in one edition."""

    def __init__(self, selector: Selector, edition: Edition) -> None:
        self.selector, self.edition, self.pattern = selector, edition, Pattern(selector)
        self.shares = edition.phrases.shares(selector.sketch, len(edition.pages))
        self.perfect_score = float(self.pattern.weights.sum()) + PAGE_WEIGHT + PLACE_WEIGHT
        self._scores: dict[_Candidate, float] = {}

    def is_in_place(self, candidate: _Candidate) -> bool:
        page = self.edition.pages[candidate.page]
        return is_centre_inside(page.box_of(candidate.tokens[0]), [self.selector.box])

    def score(self, candidate: _Candidate) -> float:
        if candidate not in self._scores:
            self._scores[candidate] = self._compute_score(candidate)
        return self._scores[candidate]

    def _compute_score(self, candidate: _Candidate) -> float:
        # Slides that add a line each hold all of the one before, so the amount of text counts too.
        letters = self.selector.letters, self.edition.pages[candidate.page].text.letters
        return (
            self.pattern.agreement(self.edition.ids, *candidate.span)
            + PAGE_WEIGHT * float(self.shares[candidate.page]) * min(letters) / max(letters)
            + PLACE_WEIGHT * self.is_in_place(candidate)
        )

    def margin(self, repetition: Selector, candidate: _Candidate) -> float:
        """Return how much better a candidate fits this selector than a repetition's.

        The two scores are scaled to the same length.
        """
        other = _Search(repetition, self.edition)
        other_score = other.score(candidate) * self.perfect_score / other.perfect_score
        return self.score(candidate) - other_score

    def _seeds(self, expected_page: int) -> list[tuple[int, int]]:
        """Return pairs of equal tokens at or beside the quote, the most promising first."""
        pattern, edition = self.pattern, self.edition
        keys = bigram_keys(pattern.ids)
        old_tokens = np.arange(max(pattern.start - 2, 0), min(pattern.stop + 1, len(keys)))
        counts = edition.bigrams.counts(keys[old_tokens])
        old_tokens = old_tokens[counts > 0][counts[counts > 0].argsort(kind="stable")[:SEEDS]]
        new_tokens = edition.bigrams.rows(keys[old_tokens])
        old_tokens = old_tokens.repeat(edition.bigrams.counts(keys[old_tokens]))
        if not pattern.has_breaks and 0 < pattern.length <= 3:  # none of its bigrams may be left
            more = (edition.ids == pattern.ids[pattern.start]).nonzero()[0]
            old_tokens = np.append(old_tokens, np.full_like(more, pattern.start))
            new_tokens = np.append(new_tokens, more)
        # One seed for each offset between the two sequences; in the quote, if there is one.
        is_context = (old_tokens < pattern.start) | (old_tokens >= pattern.stop)
        order = np.lexsort((is_context, new_tokens - old_tokens))
        order = order[np.diff((new_tokens - old_tokens)[order], prepend=-len(pattern.ids) - 1) != 0]
        old_tokens, new_tokens = old_tokens[order], new_tokens[order]
        first = np.clip(old_tokens - COMPARED // 2, 0, max(len(pattern.ids) - COMPARED, 0))
        rows = first[:, None] + np.arange(min(COMPARED, len(pattern.ids)))
        compared = edition.ids.take(rows + (new_tokens - old_tokens)[:, None], mode="clip")
        pages = edition.starts.searchsorted(new_tokens, "right") - 1
        rough_scores: Floats = ((compared == pattern.ids[rows]) * pattern.weights[rows]).sum(axis=1)
        rough_scores += PAGE_WEIGHT * self.shares[pages]
        best = np.lexsort((np.abs(pages - expected_page), -rough_scores.round(1)))[:SHORTLIST]
        # The expected page is always tried, however many others have the same words.
        expected = (pages == expected_page).nonzero()[0]
        expected = expected[(-rough_scores[expected]).argsort(kind="stable")[: SHORTLIST // 2]]
        chosen = list(dict.fromkeys([*best.tolist(), *expected.tolist()]))
        return list(zip(old_tokens[chosen].tolist(), new_tokens[chosen].tolist()))

    def _candidate(self, alignment: Alignment) -> _Candidate:
        pages = [self.edition.page_of(token) for token in alignment.tokens]
        [(page, _)] = Counter(pages).most_common(1)
        start = int(self.edition.starts[page])
        on_page = (token - start for token, n in zip(alignment.tokens, pages) if n == page)
        return _Candidate(alignment, page, tuple(on_page))

    def is_certain(self, candidate: _Candidate) -> bool:
        """Return whether a candidate is the selector's passage, not one that shares a phrase.

        If the passage was deleted, a wrong candidate has no competitor, and new text is not among
        the anchor's repetitions. So the candidate needs enough evidence of its own.
        """
        alignment, pattern = candidate.alignment, self.pattern
        if not pattern.has_context:
            return self._is_credible(candidate)
        sides = pattern.extensions(self.edition.ids, *candidate.span)
        # A few words may recur within their own context, which only repetitions would show.
        is_short = pattern.length < EVIDENCE and alignment.adjacent < NEIGHBOURS
        is_loose = not alignment.is_exact or (is_short and not pattern.has_breaks)
        if is_loose and any(side.is_shifted for side in sides):
            return False
        in_paragraph = alignment.kept + sum(side.paragraph_score for side in sides)
        in_context = alignment.kept + sum(side.score for side in sides)
        # The next paragraph counts too, but only for an anchor that has recorded its repetitions.
        may_use_more = pattern.has_breaks and alignment.is_exact and in_paragraph >= EVIDENCE
        if (in_context if may_use_more else in_paragraph) >= PASSAGE:
            return True
        # With less evidence, the rest of its paragraph must not differ.
        if not all(side.ends_old or side.ends_new for side in sides):
            return False
        is_mostly_there = 2 * in_paragraph > len(alignment.tokens)
        if not (alignment.is_exact or (is_mostly_there and self._is_credible(candidate))):
            return False
        if in_context >= EVIDENCE_ALONE:
            return True
        return self._is_whole_paragraph(candidate, sides, in_paragraph)

    def _is_whole_paragraph(
        self, candidate: _Candidate, sides: Sequence[Extension], in_paragraph: int
    ) -> bool:
        """Return whether a candidate is all of a short paragraph, which may have moved."""
        if self.pattern.has_breaks:
            was_whole = all(side.ends_old for side in sides)
        else:
            was_whole = in_paragraph >= EVIDENCE and candidate.alignment.context_share >= MAJORITY
        return was_whole and all(side.ends_new for side in sides) and self._is_credible(candidate)

    def _is_credible(self, candidate: _Candidate) -> bool:
        """Return whether a candidate is similar enough to be a repetition or a runner-up."""
        alignment, pattern, selector = candidate.alignment, self.pattern, self.selector
        is_distinctive = alignment.is_exact and pattern.length > 1
        is_distinctive &= len(selector.words) >= DISTINCTIVE_LETTERS or not selector.words.isascii()
        if not pattern.has_context:
            on_its_page = self.edition.pages[candidate.page].number == selector.page
            in_place = on_its_page and self.is_in_place(candidate)
            return is_distinctive or in_place or alignment.evidence >= EVIDENCE
        paragraph, is_flanked = int((pattern.weights == 1).sum()), alignment.flanks == 2
        if not alignment.evidence:  # one heading in the place of another is no correction
            return False
        # The paragraphs around it are still there if its own was deleted, so it must fill the gap.
        fills_gap = is_flanked or (alignment.is_exact and alignment.flanks > 0)
        if alignment.context_share >= MAJORITY and fills_gap:
            return True
        neighbours = alignment.evidence - alignment.kept
        if not alignment.is_exact:  # a few of its words prove nothing, so neighbours must agree
            has_neighbours = neighbours >= max(MAJORITY * (paragraph - pattern.length), NEIGHBOURS)
            is_mostly_kept = alignment.kept >= max(EVIDENCE_ALONE, MAJORITY * pattern.length)
            return has_neighbours or is_mostly_kept
        is_attached = is_flanked or (alignment.flanks > 0 and neighbours > 1)
        if alignment.evidence >= MAJORITY * paragraph and is_attached:
            return True
        return is_distinctive or (neighbours >= EVIDENCE and alignment.flanks > 0)

    def candidates(self, expected_page: int) -> list[tuple[float, _Candidate]]:
        """Return the places that could be the selector's, with their scores, best first."""
        seeds = self._seeds(expected_page)
        aligned = (self.pattern.align(self.edition.ids, *seed) for seed in seeds)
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


def make_selector(edition: Edition, page: int, first: int, last: int) -> Selector:
    """Return the selector of a page's tokens from `first` to `last`, both included."""
    source = edition.pages[page]
    tokens = source.tokens
    return Selector(
        source.number,
        join_tokens(tokens[max(first - CONTEXT, 0) : first]),
        join_tokens(tokens[first : last + 1]),
        join_tokens(tokens[last + 1 : last + 1 + CONTEXT]),
        source.box_of(first),
        source.text.letters,
        edition.rarest_phrases(page)[0][:SKETCH],
    )


def find_repetitions(
    selector: Selector, edition: Edition, page: int, first: int
) -> tuple[Repetition, ...]:
    """Return the other places that fit a selector, which starts at a page's token `first`."""
    start = int(edition.starts[page]) + first
    search = _Search(selector, edition)
    found = [candidate for _, candidate in search.candidates(page)]
    nearest = sorted(found, key=lambda candidate: abs(candidate.span[0] - start))
    if not nearest or nearest[0].span[0] != start:
        return ()
    chosen = dict.fromkeys([*nearest[: MAX_REPETITIONS // 2 + 1], *found])
    original, *others = list(chosen)[: MAX_REPETITIONS + 1]
    repetitions = []
    for other in others:
        repetition = make_selector(edition, other.page, other.tokens[0], other.tokens[-1])
        repetition = replace(repetition, sketch=repetition.sketch[:REPETITION_SKETCH])
        repetitions.append(Repetition(repetition, round(search.margin(repetition, original), 2)))
    return tuple(repetitions)


def _choose_candidate(
    anchor: Anchor, search: _Search, expected_page: int, known_page: int | None
) -> _Candidate | None:
    """Return the candidate that is clearly the anchor's place, if there is one."""
    found = search.candidates(expected_page)
    selector = anchor.quote
    if not search.pattern.has_context:  # a quote alone, as other programs write them
        has_old_number = search.edition.pages[expected_page].number == selector.page
        known_page = expected_page if has_old_number else None
        found = [pair for pair in found if pair[1].alignment.is_exact] or found
    # A footer's repetitions are on other pages, so knowing its page settles it.
    on_known_page = [each for _, each in found if each.page == known_page]
    if all(repetition.selector.page != selector.page for repetition in anchor.repetitions):
        best = on_known_page[:1] if search.pattern.has_context else on_known_page
        in_place = next(filter(search.is_in_place, best), None)
        if (
            in_place
            and (anchor.repetitions or not anchor.has_all_repetitions)
            and all(search.margin(each.selector, in_place) > -TIE for each in anchor.repetitions)
        ):
            return in_place
    if not found:
        return None
    (score, winner), *others = found
    if not search.is_certain(winner):
        return None
    for other, runner_up in others:
        may_be_repetition = not anchor.has_all_repetitions and search.is_certain(runner_up)
        required = MIN_MARGIN_SHARE * (search.perfect_score - other) if may_be_repetition else 0
        if score - other < max(required, TIE):
            return None
    for each in anchor.repetitions:
        if search.margin(each.selector, winner) < max(MIN_MARGIN_SHARE * each.margin, TIE):
            return None
    return winner


def locate_by_words(
    anchor: Anchor, edition: Edition, expected_page: int, known_page: int | None
) -> Location | None:
    """Find an anchor's words, or return None.

    `expected_page` and `known_page` are as in `locating.locate_anchor`.
    """
    search = _Search(anchor.quote, edition)
    if not (found := _choose_candidate(anchor, search, expected_page, known_page)):
        return None
    page, old = edition.pages[found.page], anchor.quote.box
    new, scale = page.box_of(found.tokens[0]), max(page.size) / max(anchor.size)
    if old[3] > old[1] and new[3] > new[1]:
        heights = (new[3] - new[1]) / (old[3] - old[1])
        scale = next((s for s in (1, scale) if abs(heights / s - 1) < SAME_SIZE), heights)
    dx, dy = new[0] - scale * old[0], new[1] - scale * old[1]
    if anchor.in_margin:
        dx = (page.size[0] / anchor.size[0] - scale) * old[0]
    return Location(found.page, scale, (dx, dy), found.tokens, not found.alignment.is_exact)
