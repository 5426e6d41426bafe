"""Repairing anchors whose text has the right letters, but is split into words at the wrong places.

The first release put spaces inside the words of Indian scripts, of pointed Hebrew and of
letter-spaced headings, and it doubled Thai syllables. Readers have stored anchors with that text.
"""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import replace
from itertools import accumulate, pairwise

from paragraph_py.editions.anchor import Anchor, Selector
from paragraph_py.editions.text import join_tokens, tokenize

LONGEST_WORD = 40  # characters
UNKNOWN_COST = 2.5  # of keeping a token that an edition lacks, where one that it has costs 1
MOVED_COST = 0.1  # of a new boundary, so that the old boundaries win a tie
_DOUBLED = re.compile("([ก-ฮ][\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]+)(.{1,2}?)\\1")


def _word_boundaries(tokens: list[str], vocabulary: Container[str]) -> list[int]:
    """Return the offsets, ends included, that split tokens' letters into fewest known words."""
    letters, old = "".join(tokens), [0, *accumulate(map(len, tokens))]
    starts = dict(zip(old[1:], old))
    best = {0: (0.0, 0)}  # for each boundary: the least cost up to it, and the one before
    for stop in range(1, len(letters) + 1):
        known = range(max(stop - LONGEST_WORD, 0), stop)
        options = [(1.0, start) for start in known if letters[start:stop] in vocabulary]
        options += [(UNKNOWN_COST, starts[stop])] if stop in starts else []
        moved = MOVED_COST * (stop not in starts)
        if costs := [
            (best[start][0] + cost + moved, start) for cost, start in options if start in best
        ]:
            best[stop] = min(costs)
    boundaries = [len(letters)]
    while boundaries[-1]:
        boundaries.append(best[boundaries[-1]][1])
    return boundaries[::-1]


def _respace_selector(selector: Selector, vocabulary: Container[str]) -> Selector:
    texts = selector.before, selector.words, selector.after
    parts = [tokenize(_DOUBLED.sub(r"\1\2", text)) for text in texts]
    first, last, _ = accumulate(len("".join(part)) for part in parts)
    tokens = [token for part in parts for token in part]
    letters, boundaries = "".join(tokens), _word_boundaries(tokens, vocabulary)
    new: tuple[list[str], ...] = [], [], []
    for start, stop in pairwise(boundaries):
        new[(stop > first) + (start >= last)].append(letters[start:stop])
    before, words, after = map(join_tokens, new)
    return replace(selector, before=before, words=words, after=after)


def respace_anchor(anchor: Anchor, vocabulary: Container[str]) -> Anchor | None:
    """Return an anchor split into an edition's own words, or None if it already is."""
    old, new = anchor.quote, _respace_selector(anchor.quote, vocabulary)
    if (old.before, old.words, old.after) == (new.before, new.words, new.after):
        return None
    repetitions = (
        replace(each, selector=_respace_selector(each.selector, vocabulary))
        for each in anchor.repetitions
    )
    return replace(anchor, quote=new, repetitions=tuple(repetitions))
