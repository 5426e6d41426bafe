"""Finding words on a page, as a person would type or paste them."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, islice

from paragraph_py.content.words import Word

MAX_PLACES = 1000  # of one quote on a page, beyond which they are not counted
_QUOTES = re.compile("['\"`´ʼ′″‹›«»\u2018-\u201f]+")
_DASHES = re.compile("[-\u2010-\u2015\u2212\u05be\uff0d]")
# Spaces, soft hyphens, marks of joining and direction, and the stroke that stretches Arabic.
_UNSEEN = re.compile("[\\s\xad\u0640\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def _folded(text: str) -> list[str]:
    """The parts between dashes, without case, spaces, ligatures or kinds of quotation mark."""
    plain = unicodedata.normalize("NFKD", _QUOTES.sub("'", text)).casefold()
    return _DASHES.split(_UNSEEN.sub("", plain))


class Concordance:
    """A page's words, ready to be searched."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        folded = [_folded(word) for word in words]
        parts = [part for word in folded for part in word]
        self._text = "".join(parts)
        self._ends = list(accumulate(sum(map(len, word)) for word in folded))
        self._breaks = {0, *accumulate(map(len, parts))}
        # The halves of a hyphenated word are no words. Chinese characters, which run on too, are.
        self._edges = self._breaks - {
            end for word, end in zip(words, self._ends) if not word.after and word[-1:].islower()
        }

    def _is_edge(self, at: int, edges: Container[int]) -> bool:
        """Whether a word, or the punctuation around one, starts or ends here."""
        around = self._text[at - 1 : at + 1]
        return at in edges or not all(c.isalnum() or unicodedata.combining(c) for c in around)

    def _runs(self, wanted: str, edges: Container[int]) -> Iterator[Sequence[Word]]:
        start = self._text.find(wanted) if wanted else -1
        while start >= 0:
            stop = start + len(wanted)
            fits = self._is_edge(start, edges) and self._is_edge(stop, edges)
            if fits:
                first, last = bisect_right(self._ends, start), bisect_left(self._ends, stop)
                yield self.words[first : last + 1]
            start = self._text.find(wanted, stop if fits else start + 1)

    def find(self, quote: str) -> list[Sequence[Word]]:
        """Each run of words that reads as the quote; parts of words only if no whole ones do."""
        wanted = "".join(_folded(quote))
        # Scripts that have no capitals often join words too, as Thai does, and Arabic its articles.
        caseless = wanted == wanted.upper() and any(map(str.isalpha, wanted))
        for edges in (self._edges, range(len(self._text) + 1) if caseless else self._breaks):
            if found := list(islice(self._runs(wanted, edges), MAX_PLACES)):
                return found
        return []
