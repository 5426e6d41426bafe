"""One edition of a document: its pages, and the indexes that find print in them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial, wraps
from typing import Any, TypeVar, TypeVarTuple

import numpy as np
from numpy.typing import NDArray

from paragraph_py.content.hotspots import Size
from paragraph_py.content.pages import page_size
from paragraph_py.content.words import Rect, Word, join_words, unpack_words
from paragraph_py.editions.rects import points_inside, rect_centres
from paragraph_py.editions.text import Hashes, Ids, PageText, tokenize
from paragraph_py.geometry import Floats, Indices, Points
from paragraph_py.pack.damage import as_pack_error
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import index_within_runs

CACHED_PAGES = 32  # whose words are kept unpacked
MIN_UNIQUE_PHRASES = 30  # identify a page: more than a page number and a date make

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


@lru_cache(CACHED_PAGES)
def _unpack_words(packed: bytes) -> tuple[list[Word], Floats, Points]:
    """Return a page's words, their (N, 4) rectangles and their (N, 2) centres."""
    with as_pack_error("pack"):
        words = unpack_words(packed)
    rects = np.reshape([word.rect for word in words], (-1, 4))
    return words, rects, rect_centres(rects)


_tokenize_page = lru_cache(CACHED_PAGES)(tokenize)


@dataclass(frozen=True, eq=False)
class EditionPage:
    """A page of an edition. Its words and blobs are each read once, when first needed."""

    number: int  # in the file, from 1
    label: str
    size: Size
    read_words: Callable[[], bytes]  # packed, as a pack holds them
    read_layers: Callable[[], list[Points]]  # the blobs' centroids, the words' layer first

    @cached_property
    def packed_words(self) -> bytes:
        """The words as stored, which are equal if the words and their places are."""
        return self.read_words()

    @property
    def words(self) -> list[Word]:
        """The words, in reading order."""
        return _unpack_words(self.packed_words)[0]

    @property
    def word_rects(self) -> Floats:
        """The (N, 4) rectangles of `words`."""
        return _unpack_words(self.packed_words)[1]

    @property
    def tokens(self) -> Sequence[str]:
        """The folded text of each token."""
        return _tokenize_page(self.text.folded)

    @cached_property
    def text(self) -> PageText:
        """The words as tokens and phrases."""
        return PageText(self.words)

    @cached_property
    def layers(self) -> list[Points]:
        """(N, 2) centroids for each layer, as shares of the page's longer side."""
        return [xy / max(self.size) for xy in self.read_layers()]

    @property
    def points(self) -> Points:
        """The first of `layers`; empty on a blank page."""
        return self.layers[0] if self.layers else np.empty((0, 2))

    def tokens_under(self, rects: Iterable[Rect]) -> list[int]:
        """Return the tokens that have a word whose centre is in some rectangles."""
        inside_before = np.append(
            0, points_inside(_unpack_words(self.packed_words)[2], rects).cumsum()
        )
        starts, stops = self.text.spans.T
        return (inside_before[stops] > inside_before[starts]).nonzero()[0].tolist()

    def text_under(self, rects: Iterable[Rect]) -> str:
        """Return the words of the tokens under some rectangles, on one line."""
        return " ".join(join_words(self.words, self.words_of(self.tokens_under(rects))).split())

    def words_of(self, tokens: Iterable[int]) -> list[int]:
        """Return the indices in `words` of some tokens' words."""
        spans = self.text.spans[list(tokens)].tolist()
        return sorted({index for start, stop in spans for index in range(start, stop)})

    def box_of(self, token: int) -> Rect:
        """Return the rectangle of a token's first word."""
        return self.words[self.text.spans[token, 0]].rect


def _blob_layers(store: Store, page: int) -> list[Points]:
    """Return the (N, 2) centroids of each layer of blobs on a page of a pack."""
    layers = (n for n in store.layers_of(page) if not store.is_keypoints[n])
    return [store.blobs(layer).xy for layer in layers]


def stored_pages(store: Store, document_index: int) -> list[EditionPage]:
    """Return the pages of one of a pack's documents."""
    document = store.documents[document_index]
    return [
        EditionPage(
            number,
            document.label(number),
            page_size(store, page),
            partial(store.content, "text", page),
            partial(_blob_layers, store, page),
        )
        for number, page in zip(document.page_numbers, store.page_range(document_index))
    ]


class InvertedIndex:
    """An index from keys to the rows that have them."""

    def __init__(self, keys: NDArray[Any], rows: Indices) -> None:
        order = keys.argsort()
        self._keys, self._rows = keys[order], rows[order]

    @classmethod
    def of(cls, keys_by_row: Sequence[NDArray[Any]]) -> InvertedIndex:
        """Build the index, given each row's keys."""
        rows = np.arange(len(keys_by_row), dtype=np.int32).repeat([*map(len, keys_by_row)])
        return cls(np.concatenate(keys_by_row), rows)

    def counts(self, keys: NDArray[Any]) -> Indices:
        """Return how many rows have each key."""
        return self._keys.searchsorted(keys, "right") - self._keys.searchsorted(keys)

    def rows(self, keys: NDArray[Any]) -> Indices:
        """Return the rows that have each key, for one key after another."""
        counts = self.counts(keys)
        return self._rows[self._keys.searchsorted(keys).repeat(counts) + index_within_runs(counts)]

    def shares(self, keys: NDArray[Any], row_count: int) -> Floats:
        """Return the (row_count,) share of the keys that each row has."""
        return np.bincount(self.rows(keys), minlength=row_count) / max(len(keys), 1)


def bigram_keys(ids: Ids) -> Ids:
    """Return a key for each two consecutive tokens."""
    return ids[:-1] * 1_000_003 + ids[1:]


def cached_in_edition(
    function: Callable[[Edition, *Arguments], Result],
) -> Callable[[Edition, *Arguments], Result]:
    """Cache a function's results in the edition that is its first argument.

    `functools.cache` would keep the edition, and so its whole pack, in memory for ever.
    """

    @wraps(function)
    def cached(edition: Edition, /, *arguments: *Arguments) -> Result:
        if (key := (function, arguments)) not in edition.cache:
            edition.cache[key] = function(edition, *arguments)
        result: Result = edition.cache[key]
        return result

    return cached


class Edition:
    """Pages of one file, in order. Tokens are indexed through all the pages.

    `is_complete` says that these are all of the file's pages.
    """

    def __init__(self, pages: Sequence[EditionPage], *, is_complete: bool = True) -> None:
        self.pages, self.is_complete = pages, is_complete
        self.cache: dict[object, Any] = {}  # see `cached_in_edition`

    @cached_property
    def starts(self) -> Indices:
        """(pages + 1,) each page's first token, and the end of the last."""
        return np.cumsum([0, *(len(page.text.ids) for page in self.pages)])

    @cached_property
    def ids(self) -> Ids:
        """The ids of all the tokens."""
        return np.concatenate([page.text.ids for page in self.pages])

    @cached_property
    def has_text(self) -> bool:
        """Whether any page has words."""
        return any(page.packed_words for page in self.pages)

    @cached_property
    def vocabulary(self) -> set[str]:
        """The text of every distinct token."""
        return {token for page in self.pages for token in page.tokens}

    @cached_property
    def bigrams(self) -> InvertedIndex:
        """An index from a bigram's key to the tokens where it starts."""
        return InvertedIndex(bigram_keys(self.ids), np.arange(len(self.ids) - 1, dtype=np.int32))

    @cached_property
    def phrases(self) -> InvertedIndex:
        """An index from a phrase's hash to the pages that have it."""
        return InvertedIndex.of([page.text.phrases for page in self.pages])

    def page_of(self, token: int) -> int:
        """Return the index of the page that has a token."""
        return int(self.starts.searchsorted(token, "right")) - 1

    @cached_in_edition
    def rarest_phrases(self, page: int) -> tuple[Hashes, bool]:
        """Return a page's phrases that fewest pages have, and whether they identify it."""
        hashes = self.pages[page].text.phrases
        counts = self.phrases.counts(hashes)
        rarest = hashes[counts == counts.min(initial=len(self.pages))]
        return rarest, bool((counts == 1).sum() >= MIN_UNIQUE_PHRASES)
