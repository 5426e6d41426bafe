"""Lining a quote and its context up with one stretch of an edition's tokens."""

from __future__ import annotations

import operator
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

import numpy as np

from paragraph_py.editions.anchor import Selector
from paragraph_py.editions.text import BREAK, Ids, token_ids, tokenize
from paragraph_py.geometry import Floats

Pairs = list[tuple[int, int]]  # equal tokens: the old one's place, and the new one's

SLACK = 60  # tokens that may have come in between, such as a footer and the next page's header
SURE_RUN = 3  # equal tokens in a row, which count however far they have moved
CORRECTION = 3  # tokens that one correction may replace, and that it may add
OTHER_BLOCK = 0.25  # the weight of context in another paragraph, which may well move on its own
DISPLACED = 0.6  # of its weight, for a token that is further from the quote than it was, or nearer
SHIFT_COST = 2  # tokens, for a word that came or went; one that was replaced costs one
LONG_REMAINDER = 8  # tokens of a quote that stand for it when one of its ends is gone
_BREAK = hash(BREAK)


def _same_start(old: Iterable[int], new: Iterable[int]) -> int:
    return int(sum(takewhile(bool, map(operator.eq, old, new))))


def chain(old: Sequence[int], new: Sequence[int]) -> Pairs:
    """Pair the tokens of two sequences that begin at the same place, leaving out chance pairs."""
    # What agrees from the start is paired there, though a repetition further on may agree longer.
    same = _same_start(old, new)
    pairs: Pairs = [(step, step) for step in range(same)]
    old_end = new_end = same
    for a, b, size in SequenceMatcher(None, old[same:], new[same:], False).get_matching_blocks():
        i, j = same + a, same + b
        is_near = i - old_end <= CORRECTION and j - new_end <= 2 * CORRECTION
        if size >= SURE_RUN or (size and is_near):
            pairs += ((i + step, j + step) for step in range(size))
            old_end, new_end = i + size, j + size
    return _without_detours(pairs)


def _without_detours(pairs: Pairs) -> Pairs:
    """Leave out a lone pair that is out of step with both its neighbours, which are in step.

    Corrections of the words there explain it as well as a deletion and an insertion do.
    """
    offsets = [0, *(j - i for i, j in pairs), None]
    steps = zip(pairs, offsets, offsets[1:], offsets[2:])
    return [pair for pair, before, own, after in steps if not before == after != own]


def _context_weights(outward: Ids) -> Floats:
    breaks = outward == _BREAK
    return np.where(breaks.cumsum() > 0, OTHER_BLOCK, 1.0) * ~breaks


def _parts(between: Ids, replaced: int) -> bool:
    """Whether tokens that have come into a quote are more than a correction or a page break."""
    breaks = between == _BREAK
    is_page_break = (breaks[1:] & breaks[:-1]).any() and breaks[0] and breaks[-1]
    if is_page_break or breaks.all():
        return False
    return bool(breaks.any()) or len(between) > replaced + CORRECTION


@dataclass(frozen=True)
class Extension:
    """How far the context on one side of a quote runs on as it did, but for corrections."""

    score: int  # equal tokens, less those that differ between them
    own: int  # the part of that score which is within the quote's paragraph
    is_shifted: bool  # words have come or gone right beside the quote
    ends_old: bool  # it reaches the end of the old paragraph, or of the context
    ends_new: bool  # it reaches the end of the new paragraph


def _paragraph(outward: Ids) -> int:
    return int(np.append(outward == _BREAK, True).argmax())


def _extend(old: Ids, new: Ids) -> Extension:
    """Extend a match outward to its best score, as BLAST does. Breaks may have come or gone."""
    old_end, new_end = _paragraph(old), _paragraph(new)
    pairs = chain(old[old != _BREAK].tolist(), new[new != _BREAK].tolist())
    score, best, own = 0, (0, -1, -1), 0
    for (last_i, last_j), (i, j) in pairwise([(-1, -1), *pairs]):
        fewer, more = sorted((i - last_i - 1, j - last_j - 1))
        if more > CORRECTION:
            break
        score += 1 - fewer - SHIFT_COST * (more - fewer)
        best = max(best, (score, i, j))
        own = best[0] if i < old_end and j < new_end else own
    score, i, j = best
    is_shifted = any(a != b for a, b in pairs[:SURE_RUN] if a <= i and a < old_end)
    return Extension(score, own, is_shifted, old_end - i <= CORRECTION, new_end - j <= CORRECTION)


@dataclass(frozen=True)
class Alignment:
    """What stands for a quote at one place of an edition."""

    tokens: list[int]  # of the edition, ascending: the quote's own, and those that correct them
    is_exact: bool
    kept: int  # of the quote's tokens
    evidence: int  # tokens found, of the quote and the rest of its paragraph
    flanks: int  # of its two neighbours that are still right beside it
    adjacent: int  # tokens of context that run on from it unchanged, on both sides together
    context_share: float


class Pattern:
    """A selector's tokens: context, quote from `start` to `stop`, and context."""

    def __init__(self, selector: Selector) -> None:
        texts = selector.before, selector.words, selector.after
        before, words, after = (token_ids(tokenize(text)) for text in texts)
        self.ids = np.concatenate([before, words, after])
        self.start, self.stop = len(before), len(before) + len(words)
        self.weights = np.concatenate(
            [_context_weights(before[::-1])[::-1], words != _BREAK, _context_weights(after)]
        )
        self.length = int((words != _BREAK).sum())
        self.has_breaks = _BREAK in self.ids  # the first release's anchors have none
        self.has_context = len(self.ids) > len(words)

    def _leftward(self, ids: Ids, old: int, new: int) -> Pairs:
        window = ids[max(new - old - SLACK, 0) : new]
        pairs = chain(self.ids[:old][::-1].tolist(), window[::-1].tolist())
        return [(old - 1 - i, new - 1 - j) for i, j in reversed(pairs)]

    def _rightward(self, ids: Ids, old: int, new: int) -> Pairs:
        window = ids[new : new + len(self.ids) - old + SLACK]
        return [(old + i, new + j) for i, j in chain(self.ids[old:].tolist(), window.tolist())]

    def agreement(self, ids: Ids, start: int, stop: int) -> float:
        """The weight of the tokens that agree, if the quote is put from `start` to `stop`."""
        within = chain(self.ids[self.start : self.stop].tolist(), ids[start:stop].tolist())
        parts = (
            (self._leftward(ids, self.start, start), start - self.start),
            ([(self.start + i, start + j) for i, j in within], start - self.start),
            (self._rightward(ids, self.stop, stop), stop - self.stop),
        )
        # A token that is found only after a jump may belong to a repetition nearby.
        return sum(
            float(self.weights[i]) * (1 if abs(j - i - offset) <= CORRECTION else DISPLACED)
            for pairs, offset in parts
            for i, j in pairs
        )

    def _adjacent(self, ids: Ids, start: int, stop: int) -> int:
        sides = (
            (self.ids[: self.start][::-1], ids[max(start - self.start, 0) : start][::-1]),
            (self.ids[self.stop :], ids[stop : stop + len(self.ids) - self.stop]),
        )
        return sum(_same_start(old[old != _BREAK], new[new != _BREAK]) for old, new in sides)

    def extensions(self, ids: Ids, start: int, stop: int) -> tuple[Extension, Extension]:
        """To the left and to the right, if the quote is put from `start` to `stop`."""
        before, after = self.ids[: self.start], self.ids[self.stop :]
        return (
            _extend(before[::-1], ids[max(start - len(before) - SLACK, 0) : start][::-1]),
            _extend(after, ids[stop : stop + len(after) + SLACK]),
        )

    def _flanks(self, found: set[int], first: int, step: int) -> bool:
        """Whether the context from `first` outward is there, and not just one word by chance."""
        return first in found and (self.ids[first] == _BREAK or first + step in found)

    def _replacement(self, ids: Ids, found: set[int], old: range, new: range) -> range | None:
        """The tokens that correct the quote's part of a gap; None if the gap is no correction."""
        if self.has_context and not self.has_breaks:  # a break beside the gap may have been there
            words = [token for token in new if ids[token] != _BREAK]
            new = range(words[0], words[-1] + 1) if words else new
        is_small = len(new) <= len(old) + CORRECTION and _BREAK not in ids[new.start : new.stop]
        if self.start < old.start and old.stop < self.stop:
            return new if is_small else range(0)
        flanked = (old.start > self.start or self._flanks(found, old.start - 1, -1)) and (
            old.stop < self.stop or self._flanks(found, old.stop, 1)
        )
        outside = max(self.start - old.start, 0), max(old.stop - self.stop, 0)
        if flanked and not new and not any(outside):
            return new
        if not (flanked and is_small and len(old) <= CORRECTION):
            return None
        return new[outside[0] : max(len(new) - outside[1], 0)]

    def align(self, ids: Ids, old: int, new: int) -> Alignment | None:
        """Grow an alignment from one pair of equal tokens. None if it leaves the quote in doubt."""
        pairs = [*self._leftward(ids, old, new), (old, new)]
        pairs += self._rightward(ids, old + 1, new + 1)
        found = {i for i, _ in pairs}
        tokens = [j for i, j in pairs if self.start <= i < self.stop and self.weights[i]]
        own, kept, settled = tuple(tokens), len(tokens), set(found)
        for (i, j), (next_i, next_j) in pairwise(pairs):
            gap = range(i + 1, next_i)
            if gap.start < self.stop and gap.stop > self.start:
                is_within = self.start < gap.start and gap.stop < self.stop
                before = bisect_right(own, j)
                is_short = min(before, kept - before) < LONG_REMAINDER // 2
                if is_within and is_short and _parts(ids[j + 1 : next_j], len(gap)):
                    return None
                replacement = self._replacement(ids, found, gap, range(j + 1, next_j))
                if replacement is not None:
                    tokens += replacement
                    settled.update(gap)
        tokens.sort()
        if not tokens:
            return None
        for end, token, step in ((self.start, tokens[0], -1), (self.stop - 1, tokens[-1], 1)):
            if end in settled or kept >= LONG_REMAINDER:
                continue
            # Without context, only the place can show that an end was corrected: see `quotes`.
            if not self.has_context and kept == self.length - 1 > 1 and ids[token + step] != _BREAK:
                tokens = sorted([*tokens, token + step])
            elif ids[token + step] != _BREAK or 2 * kept < self.length:
                return None
        if 2 * len(tokens) < self.length and kept < LONG_REMAINDER:
            return None
        weights = self.weights[list(found)]
        context = int(np.count_nonzero(self.weights)) - self.length
        return Alignment(
            tokens,
            is_exact=kept == len(tokens) == self.length,
            kept=kept,
            evidence=int((weights == 1).sum()),
            flanks=len({(self.start - 1, tokens[0] - 1), (self.stop, tokens[-1] + 1)} & set(pairs)),
            adjacent=self._adjacent(ids, tokens[0], tokens[-1] + 1),
            context_share=(int(np.count_nonzero(weights)) - kept) / max(context, 1),
        )
