"""Sequence alignment of a quote and its context with one stretch of an edition's tokens."""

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

Pairs = list[tuple[int, int]]  # of equal tokens: the old one's index, and the new one's

MAX_INSERTED = 60  # tokens that may have come in between, such as a footer and the next header
SURE_RUN = 3  # equal tokens in a row are paired however far they have moved
MAX_CORRECTED = 3  # tokens that one correction may replace, and that it may add
OTHER_PARAGRAPH_WEIGHT = 0.25  # of context in another paragraph, which may move independently
DISPLACED_WEIGHT = 0.6  # of a token whose distance from the quote has changed
SHIFT_COST = 2  # of a token that was inserted or deleted; one that was replaced costs 1
LONG_REMAINDER = 8  # tokens of a quote are enough to place it when one of its ends is gone
_BREAK = hash(BREAK)


def _common_prefix_length(old: Iterable[int], new: Iterable[int]) -> int:
    return int(sum(takewhile(bool, map(operator.eq, old, new))))


def pair_equal_runs(
    old: Sequence[object], new: Sequence[object], min_length: int = 1
) -> dict[int, int]:
    """Map indices in `old` to those in `new`, for shared runs of `min_length` items or more."""
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    return {a + n: b + n for a, b, size in blocks if size >= min_length for n in range(size)}


def pair_tokens(old: Sequence[int], new: Sequence[int]) -> Pairs:
    """Pair the equal tokens of two sequences that start together, leaving out chance pairs."""
    # A common prefix is paired in place, even if a repetition further on would match for longer.
    same = _common_prefix_length(old, new)
    pairs: Pairs = [(step, step) for step in range(same)]
    if same in (len(old), len(new)):  # the usual case, in which the text has not changed
        return pairs
    old_end = new_end = same
    for a, b, size in SequenceMatcher(None, old[same:], new[same:], False).get_matching_blocks():
        i, j = same + a, same + b
        is_near = i - old_end <= MAX_CORRECTED and j - new_end <= 2 * MAX_CORRECTED
        if size >= SURE_RUN or (size and is_near):
            pairs += ((i + step, j + step) for step in range(size))
            old_end, new_end = i + size, j + size
    return _without_detours(pairs)


def _without_detours(pairs: Pairs) -> Pairs:
    """Drop each lone pair whose offset differs from that which both its neighbours have.

    Two corrected words explain such a pair as well as a deletion and an insertion do.
    """
    offsets = [0, *(j - i for i, j in pairs), None]
    steps = zip(pairs, offsets, offsets[1:], offsets[2:])
    return [pair for pair, before, offset, after in steps if not before == after != offset]


def _context_weights(outward: Ids) -> Floats:
    """Return the weight of each token of context, given from the quote outward."""
    breaks = outward == _BREAK
    return np.where(breaks.cumsum() > 0, OTHER_PARAGRAPH_WEIGHT, 1.0) * ~breaks


def _splits_quote(between: Ids, replaced: int) -> bool:
    """Return whether tokens inserted in a quote are more than a correction or a page break."""
    breaks = between == _BREAK
    is_page_break = (breaks[1:] & breaks[:-1]).any() and breaks[0] and breaks[-1]
    if is_page_break or breaks.all():
        return False
    return bool(breaks.any()) or len(between) > replaced + MAX_CORRECTED


@dataclass(frozen=True)
class Extension:
    """How far the context on one side of a quote still matches, allowing for corrections."""

    score: int  # equal tokens, less the cost of the differences between them
    paragraph_score: int  # the part of `score` that is from the quote's own paragraph
    is_shifted: bool  # whether words were inserted or deleted right beside the quote
    ends_old: bool  # whether the match reaches the end of the old paragraph, or of the context
    ends_new: bool  # whether it reaches the end of the new paragraph


def _paragraph_length(outward: Ids) -> int:
    return int(np.append(outward == _BREAK, True).argmax())


def _extend(old: Ids, new: Ids) -> Extension:
    """Extend a match outward to its best score, as BLAST does. Paragraph breaks are ignored."""
    old_end, new_end = _paragraph_length(old), _paragraph_length(new)
    pairs = pair_tokens(old[old != _BREAK].tolist(), new[new != _BREAK].tolist())
    score, best, paragraph_score = 0, (0, -1, -1), 0
    for (last_i, last_j), (i, j) in pairwise([(-1, -1), *pairs]):
        fewer, more = sorted((i - last_i - 1, j - last_j - 1))
        if more > MAX_CORRECTED:
            break
        score += 1 - fewer - SHIFT_COST * (more - fewer)
        best = max(best, (score, i, j))
        paragraph_score = best[0] if i < old_end and j < new_end else paragraph_score
    score, i, j = best
    is_shifted = any(a != b for a, b in pairs[:SURE_RUN] if a <= i and a < old_end)
    return Extension(
        score,
        paragraph_score,
        is_shifted,
        old_end - i <= MAX_CORRECTED,
        new_end - j <= MAX_CORRECTED,
    )


@dataclass(frozen=True)
class Alignment:
    """A quote, aligned with one place in an edition."""

    tokens: list[int]  # of the edition, ascending: the quote's own, and those that correct them
    is_exact: bool  # whether they are just the quote's
    kept: int  # how many of the quote's tokens are there
    evidence: int  # how many tokens of the quote and of the rest of its paragraph are there
    flanks: int  # how many of the quote's two neighbours are still right beside it
    adjacent: int  # tokens of context that follow on from the quote unchanged, on both sides
    context_share: float  # of all the context's tokens that are there


class Pattern:
    """A selector's tokens: context, then the quote from `start` up to `stop`, then context.

    Methods that take `ids` compare it with those tokens of an edition.
    """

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

    def _pair_leftward(self, ids: Ids, old: int, new: int) -> Pairs:
        window = ids[max(new - old - MAX_INSERTED, 0) : new]
        pairs = pair_tokens(self.ids[:old][::-1].tolist(), window[::-1].tolist())
        return [(old - 1 - i, new - 1 - j) for i, j in reversed(pairs)]

    def _pair_rightward(self, ids: Ids, old: int, new: int) -> Pairs:
        window = ids[new : new + len(self.ids) - old + MAX_INSERTED]
        return [
            (old + i, new + j) for i, j in pair_tokens(self.ids[old:].tolist(), window.tolist())
        ]

    def agreement(self, ids: Ids, start: int, stop: int) -> float:
        """Return the weight of the tokens that match, with the quote at `ids[start:stop]`."""
        within = pair_tokens(self.ids[self.start : self.stop].tolist(), ids[start:stop].tolist())
        parts = (
            (self._pair_leftward(ids, self.start, start), start - self.start),
            ([(self.start + i, start + j) for i, j in within], start - self.start),
            (self._pair_rightward(ids, self.stop, stop), stop - self.stop),
        )
        # A token that is found only after a jump may belong to a repetition nearby.
        return sum(
            float(self.weights[i])
            * (1 if abs(j - i - offset) <= MAX_CORRECTED else DISPLACED_WEIGHT)
            for pairs, offset in parts
            for i, j in pairs
        )

    def _count_adjacent(self, ids: Ids, start: int, stop: int) -> int:
        sides = (
            (self.ids[: self.start][::-1], ids[max(start - self.start, 0) : start][::-1]),
            (self.ids[self.stop :], ids[stop : stop + len(self.ids) - self.stop]),
        )
        return sum(
            _common_prefix_length(old[old != _BREAK], new[new != _BREAK]) for old, new in sides
        )

    def extensions(self, ids: Ids, start: int, stop: int) -> tuple[Extension, Extension]:
        """Return the left and right extensions, with the quote at `ids[start:stop]`."""
        before, after = self.ids[: self.start], self.ids[self.stop :]
        return (
            _extend(before[::-1], ids[max(start - len(before) - MAX_INSERTED, 0) : start][::-1]),
            _extend(after, ids[stop : stop + len(after) + MAX_INSERTED]),
        )

    def _has_flank(self, found: set[int], first: int, step: int) -> bool:
        """Return whether the context from `first` outward is found, not just by chance."""
        return first in found and (self.ids[first] == _BREAK or first + step in found)

    def _correction(self, ids: Ids, found: set[int], old: range, new: range) -> range | None:
        """Return the tokens that correct the quote's part of a gap, or None if it is more.

        `old` and `new` are the gap's tokens in the pattern and in the edition.
        """
        if self.has_context and not self.has_breaks:  # a break beside the gap may have been there
            words = [token for token in new if ids[token] != _BREAK]
            new = range(words[0], words[-1] + 1) if words else new
        is_small = len(new) <= len(old) + MAX_CORRECTED and _BREAK not in ids[new.start : new.stop]
        if self.start < old.start and old.stop < self.stop:
            return new if is_small else range(0)
        flanked = (old.start > self.start or self._has_flank(found, old.start - 1, -1)) and (
            old.stop < self.stop or self._has_flank(found, old.stop, 1)
        )
        outside = max(self.start - old.start, 0), max(old.stop - self.stop, 0)
        if flanked and not new and not any(outside):
            return new
        if not (flanked and is_small and len(old) <= MAX_CORRECTED):
            return None
        return new[outside[0] : max(len(new) - outside[1], 0)]

    def align(self, ids: Ids, old: int, new: int) -> Alignment | None:
        """Grow an alignment from one pair of equal tokens; None if the quote is not there."""
        pairs = [*self._pair_leftward(ids, old, new), (old, new)]
        pairs += self._pair_rightward(ids, old + 1, new + 1)
        found = {i for i, _ in pairs}
        tokens = [j for i, j in pairs if self.start <= i < self.stop and self.weights[i]]
        quote_tokens, kept, explained = tuple(tokens), len(tokens), set(found)
        for (i, j), (next_i, next_j) in pairwise(pairs):
            gap = range(i + 1, next_i)
            if gap.start < self.stop and gap.stop > self.start:
                is_within = self.start < gap.start and gap.stop < self.stop
                before = bisect_right(quote_tokens, j)
                is_short = min(before, kept - before) < LONG_REMAINDER // 2
                if is_within and is_short and _splits_quote(ids[j + 1 : next_j], len(gap)):
                    return None
                replacement = self._correction(ids, found, gap, range(j + 1, next_j))
                if replacement is not None:
                    tokens += replacement
                    explained.update(gap)
        tokens.sort()
        if not tokens:
            return None
        for end, token, step in ((self.start, tokens[0], -1), (self.stop - 1, tokens[-1], 1)):
            if end in explained or kept >= LONG_REMAINDER:
                continue
            # Without context, only the position can show that an end was corrected: see `quotes`.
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
            adjacent=self._count_adjacent(ids, tokens[0], tokens[-1] + 1),
            context_share=(int(np.count_nonzero(weights)) - kept) / max(context, 1),
        )
