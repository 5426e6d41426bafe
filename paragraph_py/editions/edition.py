"""One edition of a document: its pages, and the indexes by which print is found in them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.content.hotspots import Size
from paragraph_py.content.pages import page_size
from paragraph_py.content.words import Rect, Word, join_words, unpack_words
from paragraph_py.editions.text import Hashes, Ids, PageText, tokenize
from paragraph_py.geometry import Floats, Indices, Mask, Points
from paragraph_py.pack.damage import as_pack_error
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import index_within_runs

UNPACKED_PAGES = 32  # whose words are kept at hand
MIN_OWN_PHRASES = 30  # more than a page number and a date make


@lru_cache(UNPACKED_PAGES)
def _unpacked(packed: bytes) -> tuple[list[Word], Points]:
    with as_pack_error("pack"):
        words = unpack_words(packed)
    return words, np.reshape([word.rect for word in words], (-1, 2, 2)).mean(axis=1)


def inside(points: Points, rects: Iterable[Rect]) -> Mask:
    """(N,) whether each of (N, 2) points lies in any of some rectangles."""
    boxes = np.reshape(list(rects), (-1, 1, 2, 2))
    within = (points >= boxes[:, :, 0]) & (points <= boxes[:, :, 1])
    return np.asarray(within.all(axis=2).any(axis=0))


@dataclass(frozen=True, eq=False)
class EditionPage:
    """A page, whose words and blobs are each read once, when they are first needed."""

    number: int  # in the file, from 1
    label: str
    size: Size
    read_words: Callable[[], bytes]  # packed, as a pack holds them
    read_layers: Callable[[], list[Points]]  # the blobs' centroids, the words' layer first

    @cached_property
    def packed_words(self) -> bytes:
        """Equal for pages that have the same words in the same places."""
        return self.read_words()

    @property
    def words(self) -> list[Word]:
        """In reading order."""
        return _unpacked(self.packed_words)[0]

    @cached_property
    def text(self) -> PageText:
        """Its tokens and phrases."""
        return PageText(self.words)

    @cached_property
    def layers(self) -> list[Points]:
        """(N, 2) centroids for each layer, as shares of the page's longer side."""
        return [xy / max(self.size) for xy in self.read_layers()]

    @property
    def points(self) -> Points:
        """The first of `layers`; none on a blank page."""
        return self.layers[0] if self.layers else np.empty((0, 2))

    def tokens_under(self, rects: Iterable[Rect]) -> list[int]:
        """The tokens that have the middle of a word in some rectangles."""
        before = np.append(0, inside(_unpacked(self.packed_words)[1], rects).cumsum())
        starts, stops = self.text.spans.T
        return (before[stops] > before[starts]).nonzero()[0].tolist()

    def text_under(self, rects: Iterable[Rect]) -> str:
        """The words of those tokens, on one line."""
        return " ".join(join_words(self.words, self.words_of(self.tokens_under(rects))).split())

    def words_of(self, tokens: Iterable[int]) -> list[int]:
        """The places in `words` of some tokens."""
        spans = self.text.spans[list(tokens)].tolist()
        return sorted({at for start, stop in spans for at in range(start, stop)})

    def box_of(self, token: int) -> Rect:
        """The rectangle of a token's first word."""
        return self.words[self.text.spans[token, 0]].rect


def blob_layers(store: Store, page: int) -> list[Points]:
    """The centroids of each layer of blobs on a page of a pack."""
    layers = (n for n in store.layers_of(page) if not store.is_keypoints[n])
    return [store.blobs(layer).xy for layer in layers]


def stored_pages(store: Store, place: int) -> list[EditionPage]:
    """The pages of one of a pack's documents."""
    document, first = store.documents[place], int(store.first_pages[place])
    return [
        EditionPage(
            number,
            document.label(number),
            page_size(store, page),
            partial(store.content, "text", page),
            partial(blob_layers, store, page),
        )
        for number, page in enumerate(range(first, first + document.pages), document.skipped + 1)
    ]


class Postings:
    """An inverted index, from keys to the rows that have them."""

    def __init__(self, keys: NDArray[Any], rows: Indices) -> None:
        order = keys.argsort()
        self._keys, self._rows = keys[order], rows[order]

    @classmethod
    def of(cls, keys_by_row: Sequence[NDArray[Any]]) -> Postings:
        """Index the keys of each row."""
        rows = np.arange(len(keys_by_row), dtype=np.int32).repeat([*map(len, keys_by_row)])
        return cls(np.concatenate(keys_by_row), rows)

    def counts(self, keys: NDArray[Any]) -> Indices:
        """How many rows have each key."""
        return self._keys.searchsorted(keys, "right") - self._keys.searchsorted(keys)

    def rows(self, keys: NDArray[Any]) -> Indices:
        """The rows that have each key, one key after another."""
        counts = self.counts(keys)
        return self._rows[self._keys.searchsorted(keys).repeat(counts) + index_within_runs(counts)]

    def shares(self, keys: NDArray[Any], row_count: int) -> Floats:
        """(row_count,) the share of the keys that each row has."""
        return np.bincount(self.rows(keys), minlength=row_count) / max(len(keys), 1)


def bigrams(ids: Ids) -> Ids:
    """A key for each two tokens in a row."""
    return ids[:-1] * 1_000_003 + ids[1:]


class Edition:
    """Pages of one file, in order. Their tokens are numbered through all of them."""

    def __init__(self, pages: Sequence[EditionPage], *, is_whole: bool = True) -> None:
        self.pages, self.is_whole = pages, is_whole

    @cached_property
    def starts(self) -> Indices:
        """(pages + 1,) each page's first token, and the end of the last."""
        return np.cumsum([0, *(len(page.text.ids) for page in self.pages)])

    @cached_property
    def ids(self) -> Ids:
        """All of the tokens."""
        return np.concatenate([page.text.ids for page in self.pages])

    @cached_property
    def has_text(self) -> bool:
        """Whether any page has words."""
        return any(page.packed_words for page in self.pages)

    @cached_property
    def vocabulary(self) -> set[str]:
        """Every token that it has."""
        return {token for page in self.pages for token in tokenize(page.text.folded)}

    @cached_property
    def bigrams(self) -> Postings:
        """From two tokens in a row to where they start."""
        return Postings(bigrams(self.ids), np.arange(len(self.ids) - 1, dtype=np.int32))

    @cached_property
    def phrases(self) -> Postings:
        """From a phrase's hash to its pages."""
        return Postings.of([page.text.phrases for page in self.pages])

    def page_of(self, token: int) -> int:
        """The place in `pages` of the page that has a token."""
        return int(self.starts.searchsorted(token, "right")) - 1

    def rarest_phrases(self, page: int) -> tuple[Hashes, bool]:
        """A page's phrases that fewest pages have, and whether they are enough to know it by."""
        hashes = self.pages[page].text.phrases
        counts = self.phrases.counts(hashes)
        rarest = hashes[counts == counts.min(initial=len(self.pages))]
        return rarest, bool((counts == 1).sum() >= MIN_OWN_PHRASES)
