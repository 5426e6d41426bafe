"""A page's words in the form in which editions are compared: tokens, and hashed phrases.

Readers have stored anchors that hold this folded text and these hashes, so neither may change.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from paragraph_py.content.text_search import fold_word
from paragraph_py.content.words import Word

Hashes = NDArray[np.uint32]
Ids = NDArray[np.int64]

BREAK = "\n"  # the token between two blocks of text, and at both ends of a page
PHRASE_LENGTH = 12  # characters: two or three words, which unrelated pages seldom share
BLOCK_GAP = 1.25  # times a page's line spacing; a wider step starts a new block
_FNV_OFFSET, _FNV_PRIME = 0x811C9DC5, 0x1000193
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so each character is a token.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fdf\u3005-\u30ff\u31f0-\u31ff\u3400-\u9fff"
    "\uf900-\ufaff\U00020000-\U000323af"
)
_TOKEN = re.compile(f"[\n{_UNSPACED}]|[^\\s{_UNSPACED}]+")
_NEEDLESS_SPACE = re.compile(f"(?<=[\n{_UNSPACED}]) | (?=[\n{_UNSPACED}])")
_SPACED = re.compile(f"[^\n{_UNSPACED}]")
_HYPHENS = tuple("-\xad\u2010")


def fold_text(text: str) -> str:
    """Return running text with each word folded: without case, accents or punctuation."""
    return join_tokens(token for word in text.split() for token in tokenize(fold_word(word)))


def tokenize(folded: str) -> list[str]:
    """Split folded text into tokens."""
    return _TOKEN.findall(folded)


def join_tokens(tokens: Iterable[str]) -> str:
    """Return the folded text that `tokenize` splits into these."""
    return _NEEDLESS_SPACE.sub("", " ".join(tokens))


def token_ids(tokens: Sequence[str]) -> Ids:
    """Return a number for each token. The numbers are valid only within one process."""
    return np.fromiter(map(hash, tokens), np.int64, len(tokens))


def phrase_hashes(folded: str) -> Hashes:
    """Return the sorted, distinct FNV-1a hashes of every `PHRASE_LENGTH` UTF-16 units."""
    units = np.frombuffer(folded.encode("utf-16-le"), "<u2")
    count = max(len(units) - PHRASE_LENGTH + 1, 0)
    hashes = np.full(count, _FNV_OFFSET, np.uint32)
    for offset in range(PHRASE_LENGTH):
        hashes = (hashes ^ units[offset : offset + count]) * np.uint32(_FNV_PRIME)
    hashes.sort()
    return hashes[np.append(True, hashes[1:] != hashes[:-1])[:count]]


def _block_starts(words: Sequence[Word]) -> set[int]:
    """Return the indices of the words that begin a paragraph, a column or a caption."""
    line_starts = [
        index for index, word in enumerate(words) if not index or word.line != words[index - 1].line
    ]
    if len(line_starts) < 2:
        return set()
    _, tops, _, bottoms = np.array([words[index].rect for index in line_starts]).T
    steps, heights = np.abs(np.diff(bottoms)), (bottoms - tops)[1:]
    # The lower quartile is the spacing within paragraphs, even where most are short.
    downward = np.sort(steps[2 * steps > heights])
    spacing = downward[len(downward) // 4] if len(downward) else np.inf
    return {
        index for index, step in zip(line_starts[1:], steps.tolist()) if step > BLOCK_GAP * spacing
    }


def _continues_in_next_word(word: Word) -> bool:
    """Return whether the next word is the rest of this one, as after a hyphen."""
    hyphenated = word.after == "\n" and word.endswith(_HYPHENS) and word[-2:-1].isalpha()
    return hyphenated or not word.after


class PageText:
    """The tokens of a page. It keeps no `Word`, since a whole book's would take too much memory."""

    def __init__(self, words: Sequence[Word]) -> None:
        tokens, spans = [BREAK], [[0, 0]]
        starts, is_continued = _block_starts(words), False
        for index, word in enumerate(words):
            if index in starts and not is_continued and tokens[-1] != BREAK:
                tokens.append(BREAK)
                spans.append([0, 0])
            pieces = tokenize(fold_word(word))
            if is_continued and pieces and _SPACED.match(pieces[0]) and _SPACED.match(tokens[-1]):
                tokens[-1] += pieces.pop(0)
                spans[-1][1] = index + 1
            elif is_continued and not pieces and tokens[-1] != BREAK:  # trailing punctuation
                spans[-1][1] = index + 1
            tokens += pieces
            spans += ([index, index + 1] for _ in pieces)
            is_continued = _continues_in_next_word(word) and spans[-1][1] == index + 1
        if tokens[-1] != BREAK:
            tokens.append(BREAK)
            spans.append([0, 0])
        plain = join_tokens(token for token in tokens if token != BREAK)
        self.folded = join_tokens(tokens)
        self.ids = token_ids(tokens)
        self.spans = np.array(spans, np.int32)  # (tokens, 2): each one's words, start and stop
        self.letters = len(plain)
        self.phrases = phrase_hashes(plain)
