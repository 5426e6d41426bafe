"""Search a page's words, for a hotspot's quote or for what a reader types into Find."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, islice

from paragraph_py.content.words import Rect, Word, rects_overlap

MAX_OCCURRENCES = 1000  # of one search on one page; any more are ignored
_QUOTES = re.compile("['\"`´ʼ′″‹›«»\u2018-\u201f]+")
_DASHES = re.compile("[-\u2010-\u2015\u2212\u05be\uff0d]")
# Spaces, soft hyphens, joining and direction marks, and the Arabic tatweel.
_INVISIBLE = re.compile("[\\s\xad\u0640\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# Accents, Hebrew points, Arabic vowels and the tatweel.
_DIACRITICS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u0640]")
_SEPARATORS = re.compile(f"[\\s/]|{_DASHES.pattern}")
_THAI = re.compile("[\u0e00-\u0e7f]")

WordRange = tuple[int, int]  # the indices of the first and the last word, in reading order


@lru_cache(maxsize=1 << 14)
def fold_word(word: str) -> str:
    """Return a word without case, accents, ligatures or punctuation.

    Readers have stored anchors that hold this folded text, so it may not change.
    """
    plain = _DIACRITICS.sub("", unicodedata.normalize("NFKD", word))
    lower = unicodedata.normalize("NFC", plain).lower().replace("ς", "σ").replace("ß", "ss")
    return "".join(c for c in lower if unicodedata.category(c)[0] in "LNM")


def _inner_rect(left: float, top: float, right: float, bottom: float) -> Rect:
    """Shrink a line's rectangle, so that it touches no neighbouring word's."""
    inset = min(right - left, bottom - top) / 3
    return left + inset, top + inset, right - inset, bottom - inset


def is_legacy_reading(quote: str, words: Sequence[Word], rects: Sequence[Rect]) -> bool:
    """Return whether a quote may be how an older indexer read the words in `rects`.

    The first release doubled some letters, and put others out of order, so only digits must
    match exactly. A Thai word may extend far beyond the rectangles.
    """
    inner_rects = [_inner_rect(*rect) for rect in rects]
    covered = (
        word for word in words if any(rects_overlap(word.rect, inner) for inner in inner_rects)
    )
    old, new = fold_word(quote), fold_word("".join(covered))
    digits = [re.sub(r"\D", "", text) for text in (old, new)]
    has_letters = set(old) <= set(new) if _THAI.search(old) else set(old) == set(new)
    return bool(old) and has_letters and digits[0] in digits[1]


def _normalise_quote(text: str) -> list[str]:
    """Split text at dashes, and remove case, spaces, ligatures and styles of quotation mark."""
    plain = unicodedata.normalize("NFKD", _QUOTES.sub("'", text)).casefold()
    return _DASHES.split(_INVISIBLE.sub("", plain))


def _normalise_query(text: str) -> list[str]:
    """Split text at dashes, slashes and spaces, and fold each part with `fold_word`."""
    return [fold_word(part) for part in _SEPARATORS.split(text)]


def _ends_in_space(word: Word) -> bool:
    """Return whether a space follows a word.

    A line break counts as one, except after a hyphen or in a caseless script such as Chinese.
    """
    last = word[-1:]
    may_run_on = bool(_DASHES.match(last)) or (last.isalpha() and last.lower() == last.upper())
    return word.after == " " or (word.after == "\n" and not may_run_on)


class WordIndex:
    """A page's words, normalised and joined into one string for searching."""

    def __init__(
        self, words: Sequence[Word], normalise: Callable[[str], list[str]] = _normalise_quote
    ) -> None:
        """`normalise` normalises a word, and splits it wherever a search may also start or end."""
        self.words = words
        folded = [normalise(word) for word in words]
        parts = [part for word in folded for part in word]
        self._text = "".join(parts)
        # Of each word, in the joined string.
        self.ends = list(accumulate(sum(map(len, word)) for word in folded))
        self.breaks = {0, *accumulate(map(len, parts))}  # between all parts of words
        # Half of a hyphenated word is not a word. A Chinese character is, although no space follows
        # it.
        self._word_boundaries = self.breaks - {
            end for word, end in zip(words, self.ends) if not word.after and word[-1:].islower()
        }

    def occurrences(self, needle: str, accept: Callable[[int, int], bool]) -> Iterator[WordRange]:
        """Yield each occurrence of normalised text whose start and stop offsets `accept` allows."""
        start = self._text.find(needle) if needle else -1
        while start >= 0:
            stop = start + len(needle)
            if is_found := accept(start, stop):
                yield bisect_right(self.ends, start), bisect_left(self.ends, stop)
            start = self._text.find(needle, stop if is_found else start + 1)

    def _are_boundaries(self, boundaries: Container[int], *offsets: int) -> bool:
        """Return whether each offset is at a word boundary, or next to punctuation."""
        return all(
            offset in boundaries
            or not all(
                c.isalnum() or unicodedata.combining(c) for c in self._text[offset - 1 : offset + 1]
            )
            for offset in offsets
        )

    def find(self, quote: str) -> list[Sequence[Word]]:
        """Return the words of each occurrence of a quote.

        Parts of words match only if no whole words do.
        """
        needle = "".join(_normalise_quote(quote))
        # Caseless scripts often join words too: Thai joins all of them, and Arabic its articles.
        caseless = needle == needle.upper() and any(map(str.isalpha, needle))
        part_boundaries = range(len(self._text) + 1) if caseless else self.breaks
        for boundaries in (self._word_boundaries, part_boundaries):
            runs = islice(
                self.occurrences(needle, partial(self._are_boundaries, boundaries)), MAX_OCCURRENCES
            )
            if found := [self.words[first : last + 1] for first, last in runs]:
                return found
        return []


def search_words(words: Sequence[Word], typed: str) -> list[WordRange]:
    """Return each range of words that contains what a reader has typed, even mid-word.

    Case, accents and punctuation do not matter. A space and a dash stand for each other, and a
    dash may be left out: "thirty five", "thirty-five" and "thirtyfive" all find "thirty-five".
    """
    page, parts = WordIndex(words, _normalise_query), _normalise_query(typed)
    needle = "".join(parts)
    gaps = set(accumulate(map(len, parts))) - {0, len(needle)}
    spaces = {end for word, end in zip(words, page.ends) if _ends_in_space(word)}

    def accept(start: int, stop: int) -> bool:
        typed_gaps = {start + gap for gap in gaps}
        return spaces.intersection(range(start + 1, stop)) <= typed_gaps <= page.breaks

    # A word that contains the text twice is listed once.
    return list(dict.fromkeys(islice(page.occurrences(needle, accept), MAX_OCCURRENCES)))
