"""Anchors whose words were parted in other places, though their letters are the same.

The first release put spaces inside the words of Indian scripts, of pointed Hebrew and of
letter-spaced headings, and doubled Thai syllables. Readers have stored anchors that hold them.
"""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import replace
from itertools import accumulate, pairwise

from paragraph_py.editions.anchor import Anchor, Selector
from paragraph_py.editions.text import join, tokenize

LONGEST_WORD = 40  # characters
UNKNOWN_COST = 2.5  # of keeping a token that an edition lacks, where one that it has costs 1
MOVED_COST = 0.1  # of a gap that was not there, so that the old gaps win a tie
_DOUBLED = re.compile("([ก-ฮ][\u0e31\u0e34-\u0e3a\u0e47-\u0e4e]+)(.{1,2}?)\\1")


def _gaps(tokens: list[str], vocabulary: Container[str]) -> list[int]:
    """Where to part some tokens' letters, from 0 to their end, into the fewest known words."""
    letters, old = "".join(tokens), [0, *accumulate(map(len, tokens))]
    starts = dict(zip(old[1:], old))
    best = {0: (0.0, 0)}  # for each gap, the least cost up to it, and the gap before
    for stop in range(1, len(letters) + 1):
        known = range(max(stop - LONGEST_WORD, 0), stop)
        ways = [(1.0, start) for start in known if letters[start:stop] in vocabulary]
        ways += [(UNKNOWN_COST, starts[stop])] if stop in starts else []
        moved = MOVED_COST * (stop not in starts)
        if costs := [(best[at][0] + cost + moved, at) for cost, at in ways if at in best]:
            best[stop] = min(costs)
    gaps = [len(letters)]
    while gaps[-1]:
        gaps.append(best[gaps[-1]][1])
    return gaps[::-1]


def _respaced(selector: Selector, vocabulary: Container[str]) -> Selector:
    texts = selector.before, selector.words, selector.after
    parts = [tokenize(_DOUBLED.sub(r"\1\2", text)) for text in texts]
    first, last, _ = accumulate(len("".join(part)) for part in parts)
    tokens = [token for part in parts for token in part]
    letters, gaps = "".join(tokens), _gaps(tokens, vocabulary)
    new: tuple[list[str], ...] = [], [], []
    for start, stop in pairwise(gaps):
        new[(stop > first) + (start >= last)].append(letters[start:stop])
    before, words, after = map(join, new)
    return replace(selector, before=before, words=words, after=after)


def respaced(anchor: Anchor, vocabulary: Container[str]) -> Anchor | None:
    """An anchor in an edition's own words, or None if it has those already."""
    old, new = anchor.quote, _respaced(anchor.quote, vocabulary)
    if (old.before, old.words, old.after) == (new.before, new.words, new.after):
        return None
    twins = (replace(twin, selector=_respaced(twin.selector, vocabulary)) for twin in anchor.twins)
    return replace(anchor, quote=new, twins=tuple(twins))
