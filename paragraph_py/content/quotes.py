"""Finding words on a page, as a person would type or paste them."""

from __future__ import annotations

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice

from paragraph_py.content.words import Word

MAX_PLACES = 1000  # of one quote on a page, beyond which they are not counted
_ALIKE = str.maketrans(
    dict.fromkeys('‘’‚‛`´ʼ′‹›“”„‟«»″"', "'") | {"ı": "i", "ـ": None}  # the last stretches Arabic
)


def _folded(text: str) -> str:
    """Without what print and typing differ in: case, spaces, ligatures, dashes, kinds of quote."""
    plain = unicodedata.normalize("NFKD", text.translate(_ALIKE)).casefold().replace("''", "'")
    return "".join(
        c
        for c in plain
        if not (c.isspace() or c == "−" or unicodedata.category(c) in ("Pd", "Cf", "Cc"))
    )


class Concordance:
    """A page's words, ready to be searched."""

    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        pieces = [_folded(word) for word in words]
        self._text = "".join(pieces)
        self._ends = list(accumulate(map(len, pieces)))

    def _is_edge(self, at: int) -> bool:
        """Whether a word, or the punctuation around one, starts or ends here."""
        before = bisect_left(self._ends, at)
        if at == 0 or self._ends[before] == at:
            return True
        return not all(c.isalnum() or unicodedata.combining(c) for c in self._text[at - 1 : at + 1])

    def find(self, quote: str) -> list[Sequence[Word]]:
        """Each run of words that reads as the quote; parts of words only if no whole ones do."""
        wanted = _folded(quote)
        starts, at = [], self._text.find(wanted) if wanted else -1
        while at >= 0:
            starts.append(at)
            at = self._text.find(wanted, at + len(wanted))
        spans = [(at, at + len(wanted)) for at in starts]
        whole = list(islice((s for s in spans if all(map(self._is_edge, s))), MAX_PLACES))
        # Hyphens join words, and in some scripts spaces do not part them.
        inside = [s for s in spans[:MAX_PLACES] if self._is_part(*s, quote)]
        return [self._run(*span) for span in whole or inside]

    def _run(self, start: int, stop: int) -> Sequence[Word]:
        return self.words[bisect_right(self._ends, start) : bisect_left(self._ends, stop) + 1]

    def _is_part(self, start: int, stop: int, quote: str) -> bool:
        """Whether a match is more than letters that happen to meet across a space."""
        gaps = sum(bool(word.after) for word in self._run(start, stop)[:-1])
        return gaps < len(quote.split())
