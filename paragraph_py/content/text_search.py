"""Finding words on a page: a hotspot's quote, and what a reader types into Find."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, islice

from paragraph_py.content.words import Rect, Word, rects_overlap

MAX_PLACES = 1000  # of one quote on a page, beyond which they are not counted
_QUOTES = re.compile("['\"`´ʼ′″‹›«»\u2018-\u201f]+")
_DASHES = re.compile("[-\u2010-\u2015\u2212\u05be\uff0d]")
# Spaces, soft hyphens, marks of joining and direction, and the stroke that stretches Arabic.
_UNSEEN = re.compile("[\\s\xad\u0640\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
# Accents, Hebrew points, Arabic vowels and the tatweel.
_OPTIONAL_SIGNS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\u0640]")
_GAPS = re.compile(f"[\\s/]|{_DASHES.pattern}")
_THAI = re.compile("[\u0e00-\u0e7f]")

Run = tuple[int, int]  # the first and the last of some words in reading order


@lru_cache(maxsize=1 << 14)
def fold_word(word: str) -> str:
    """Return a word without case, accents, ligatures or punctuation.

    Readers have stored anchors that hold this folded text, so it may not change.
    """
    plain = _OPTIONAL_SIGNS.sub("", unicodedata.normalize("NFKD", word))
    lower = unicodedata.normalize("NFC", plain).lower().replace("ς", "σ").replace("ß", "ss")
    return "".join(c for c in lower if unicodedata.category(c)[0] in "LNM")


def _core(left: float, top: float, right: float, bottom: float) -> Rect:
    """The part of a line's rectangle that no neighbouring word's reaches."""
    inset = min(right - left, bottom - top) / 3
    return left + inset, top + inset, right - inset, bottom - inset


def is_legacy_reading(quote: str, words: Sequence[Word], rects: Sequence[Rect]) -> bool:
    """Whether a quote may be an earlier indexer's reading of the words at some rectangles.

    The first release doubled some letters, and put others out of order, so only figures must
    agree in full. A word of Thai may reach far beyond the rectangles.
    """
    cores = [_core(*rect) for rect in rects]
    there = (word for word in words if any(rects_overlap(word.rect, core) for core in cores))
    old, new = fold_word(quote), fold_word("".join(there))
    figures = [re.sub(r"\D", "", text) for text in (old, new)]
    has_letters = set(old) <= set(new) if _THAI.search(old) else set(old) == set(new)
    return bool(old) and has_letters and figures[0] in figures[1]


def _quoted_parts(text: str) -> list[str]:
    """The parts between dashes, without case, spaces, ligatures or kinds of quotation mark."""
    plain = unicodedata.normalize("NFKD", _QUOTES.sub("'", text)).casefold()
    return _DASHES.split(_UNSEEN.sub("", plain))


def _typed_parts(text: str) -> list[str]:
    """The parts between dashes, slashes and spaces, folded."""
    return [fold_word(part) for part in _GAPS.split(text)]


def _ends_in_space(word: Word) -> bool:
    """A line's end is no space after a hyphen, nor need it be in a script such as Chinese."""
    last = word[-1:]
    may_run_on = bool(_DASHES.match(last)) or (last.isalpha() and last.lower() == last.upper())
    return word.after == " " or (word.after == "\n" and not may_run_on)


class Concordance:
    """A page's words, ready to be searched."""

    def __init__(
        self, words: Sequence[Word], parts_of: Callable[[str], list[str]] = _quoted_parts
    ) -> None:
        self.words = words
        folded = [parts_of(word) for word in words]
        parts = [part for word in folded for part in word]
        self._text = "".join(parts)
        self.ends = list(accumulate(sum(map(len, word)) for word in folded))
        self.breaks = {0, *accumulate(map(len, parts))}
        # The halves of a hyphenated word are no words. Chinese characters, which run on too, are.
        self._edges = self.breaks - {
            end for word, end in zip(words, self.ends) if not word.after and word[-1:].islower()
        }

    def runs(self, wanted: str, fits: Callable[[int, int], bool]) -> Iterator[Run]:
        """The places of some folded letters, where `fits` takes their start and stop."""
        start = self._text.find(wanted) if wanted else -1
        while start >= 0:
            stop = start + len(wanted)
            if is_found := fits(start, stop):
                yield bisect_right(self.ends, start), bisect_left(self.ends, stop)
            start = self._text.find(wanted, stop if is_found else start + 1)

    def _are_edges(self, edges: Container[int], *places: int) -> bool:
        """Whether a word, or the punctuation around one, starts or ends at each place."""
        return all(
            at in edges
            or not all(c.isalnum() or unicodedata.combining(c) for c in self._text[at - 1 : at + 1])
            for at in places
        )

    def find(self, quote: str) -> list[Sequence[Word]]:
        """Each run of words that reads as the quote; parts of words only if no whole ones do."""
        wanted = "".join(_quoted_parts(quote))
        # Scripts that have no capitals often join words too, as Thai does, and Arabic its articles.
        caseless = wanted == wanted.upper() and any(map(str.isalpha, wanted))
        for edges in (self._edges, range(len(self._text) + 1) if caseless else self.breaks):
            runs = islice(self.runs(wanted, partial(self._are_edges, edges)), MAX_PLACES)
            if found := [self.words[first : last + 1] for first, last in runs]:
                return found
        return []


def search_words(words: Sequence[Word], typed: str) -> list[Run]:
    """Each run of words that has what a reader has typed so far, even inside a word.

    Case, accents and punctuation do not matter. A space and a dash stand for each other, and a
    dash may be left out: "thirty five", "thirty-five" and "thirtyfive" all find "thirty-five".
    """
    page, parts = Concordance(words, _typed_parts), _typed_parts(typed)
    wanted = "".join(parts)
    gaps = set(accumulate(map(len, parts))) - {0, len(wanted)}
    spaces = {end for word, end in zip(words, page.ends) if _ends_in_space(word)}

    def fits(start: int, stop: int) -> bool:
        typed_gaps = {start + gap for gap in gaps}
        return spaces.intersection(range(start + 1, stop)) <= typed_gaps <= page.breaks

    # A word that has the letters twice is one place.
    return list(dict.fromkeys(islice(page.runs(wanted, fits), MAX_PLACES)))
