"""Taking the hotspots that someone wrote from one version of a document to the next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.content.actions import Action, page_action
from paragraph_py.content.checks import MistakeError
from paragraph_py.content.hotspots import (
    Hotspot,
    PageHotspots,
    pack_hotspots,
    read_rects,
    unpack_hotspots,
)
from paragraph_py.content.pages import page_hotspots, page_words
from paragraph_py.content.quotes import Concordance
from paragraph_py.content.words import Rect, Word, bounds, line_rects, unpack_words
from paragraph_py.errors import PackError
from paragraph_py.indexing.pages import Pages, runs_of
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import places

PHRASE = 3  # words in a row, by which a page or a place on it is known again
MIN_SHARED = 0.15  # of a page's points and phrases, on the page that is its new version
COMMON = 20  # pages; a point or a phrase that is on more says nothing


@dataclass
class Carried:
    """A new version's pages with the hotspots on them, and what the author should know."""

    runs: list[Pages]
    doubtful: set[int] = field(default_factory=set)  # new pages, from 1, that changed under some
    unplaced: list[dict[str, Any]] = field(default_factory=list)  # as in a hotspot file


def _edited(store: Store, place: int) -> Iterator[tuple[int, PageHotspots]]:
    """A document's pages whose hotspots someone has set to other than the PDF's links."""
    for page in range(*store.first_pages[place : place + 2].tolist()):
        if store.content("hotspots", page):
            hotspots = page_hotspots(store, page)
            if hotspots.shown != hotspots.links:
                yield page, hotspots


def is_authored(store: Store, place: int) -> bool:
    """Whether anyone has set a document's hotspots."""
    return any(_edited(store, place))


def _entry(store: Store, page: int, hotspot: Hotspot) -> dict[str, Any]:
    document, number = store.locate(page)
    return {"document": document.name, "page": number} | hotspot.stored()


def authored_entries(store: Store, place: int) -> list[dict[str, Any]]:
    """A document's authored hotspots, as a hotspot file has them."""
    return [
        _entry(store, page, hotspot)
        for page, hotspots in _edited(store, place)
        for hotspot in hotspots.shown
        if hotspot not in hotspots.links
    ]


def _packed(store: Store, hotspots: PageHotspots) -> bytes:
    try:
        return pack_hotspots(hotspots)
    except MistakeError as error:
        raise PackError(f"{store.sections.name}: too many hotspots meet: {error}.") from error


def _features(points: bytes, words: Sequence[Word]) -> NDArray[np.int64]:
    phrases = [hash(phrase) for phrase in zip(*(words[at:] for at in range(PHRASE)))]
    codes = np.frombuffer(points, "<u4").astype(np.int64)
    return np.unique(np.append(codes, np.array(phrases, np.int64)))


def _successors(old: list[NDArray[np.int64]], new: list[NDArray[np.int64]]) -> dict[int, int]:
    """For each old page, the new one with most of its features, or else the one in its place."""
    features = np.concatenate(new)
    order = features.argsort()
    features, owners = features[order], np.arange(len(new)).repeat([*map(len, new)])[order]
    found = {}
    for page, own in enumerate(old):
        starts = features.searchsorted(own)
        lengths = features.searchsorted(own, "right") - starts
        lengths[lengths > COMMON] = 0
        shared = np.bincount(owners[starts.repeat(lengths) + places(lengths)], minlength=len(new))
        if shared.max() > MIN_SHARED * len(own):
            best = (shared == shared.max()).nonzero()[0]
            found[page] = int(best[np.abs(best - page).argmin()])
    free = set(range(min(len(old), len(new)))) - found.keys() - set(found.values())
    return found | {page: page for page in free}


def _inside(word: Word, rect: Rect) -> bool:
    left, top, right, bottom = word.rect
    return rect[0] < (left + right) / 2 < rect[2] and rect[1] < (top + bottom) / 2 < rect[3]


class _Carrier:
    def __init__(self, store: Store, place: int, document: Document, runs: Sequence[Pages]) -> None:
        self._document = document
        self._store, self._first = store, int(store.first_pages[place])
        stop = int(store.first_pages[place + 1])
        self._before = [
            each for run in runs_of(store, self._first, stop, ()) for each in run.prints()
        ]
        self._after = [each for run in runs for each in run.prints()]
        self.sizes = [size for run in runs for size in run.sizes.tolist()]
        texts = [text for run in runs for text in run.content["text"]]
        self._text = cache(lambda page: Concordance(unpack_words(texts[page])))
        self._successors = _successors(
            [_features(points, self._old_words(page)) for page, points in enumerate(self._before)],
            [_features(points, unpack_words(text)) for points, text in zip(self._after, texts)],
        )

    def _old_words(self, page: int) -> list[Word]:
        return page_words(self._store, self._first + page)

    def _by_quote(self, hotspot: Hotspot, near: int) -> tuple[int, tuple[Rect, ...]] | None:
        """The quote's place on the page where it should be, or else its only place anywhere."""
        if near < len(self.sizes) and (found := self._text(near).find(hotspot.quote)):
            lines = [line_rects(words) for words in found]
            return near, min(
                lines, key=lambda r: np.abs(np.subtract(bounds(r), hotspot.rect)).sum()
            )
        pages = range(len(self.sizes))
        anywhere = [(p, words) for p in pages for words in self._text(p).find(hotspot.quote)]
        return (anywhere[0][0], line_rects(anywhere[0][1])) if len(anywhere) == 1 else None

    def _by_words(self, hotspot: Hotspot, old: int, new: int) -> tuple[Rect, ...] | None:
        """A drawn hotspot goes with the words under it."""
        under = [word for word in self._old_words(old) if _inside(word, hotspot.rect)][:PHRASE]
        found = self._text(new).find(" ".join(under))
        if len(found) != 1:
            return None
        dx, dy = np.subtract(found[0][0].rect[:2], under[0].rect[:2]).tolist()
        return tuple((r[0] + dx, r[1] + dy, r[2] + dx, r[3] + dy) for r in hotspot.rects)

    def _place(self, hotspot: Hotspot, old: int) -> tuple[int, tuple[Rect, ...], bool] | None:
        """Its new page and rectangles, and whether those are sure."""
        new = self._successors.get(old)
        if new is not None and self._before[old] == self._after[new]:
            return new, hotspot.rects, True
        if hotspot.quote and (new is None or self._text(new).words):
            found = self._by_quote(hotspot, len(self.sizes) if new is None else new)
            return (*found, True) if found else None
        if new is None:
            return None
        moved = self._by_words(hotspot, old, new)
        return new, moved or hotspot.rects, bool(moved)

    def _renumbered(self, action: Action) -> Action:
        page = self._successors[action["page"] - 1] + 1
        return page_action(page, self._document.label(page))

    def move(self, hotspot: Hotspot, old: int) -> tuple[int, Hotspot, bool] | None:
        """A hotspot of an old page as it should be in the new version, if it has a place."""
        if (placed := self._place(hotspot, old)) is None:
            return None
        page, rects, sure = placed
        try:
            actions = [self._renumbered(a) if a["kind"] == "page" else a for a in hotspot.actions]
            rects = read_rects(rects, self.sizes[page])
        except (KeyError, MistakeError):  # it leads to a page that is gone, or lies off its own
            return None
        return page, replace(hotspot, rects=rects, actions=actions), sure


def _link_key(link: Hotspot) -> tuple[str, object]:
    return link.title, link.actions[0].get("href")


def carry(store: Store, place: int, document: Document, runs: list[Pages]) -> Carried:
    """Put the authored hotspots of one of a pack's documents on the pages of its new version."""
    carrier, carried = _Carrier(store, place, document, runs), Carried([])
    first, stop = store.first_pages[place : place + 2].tolist()
    before = [page_hotspots(store, page) for page in range(first, stop)]
    old_links = [(link, link in page.shown) for page in before for link in page.links]
    # Links that the author took away stay away, and so do new ones if none was left.
    hidden = {_link_key(link) for link, shown in old_links if not shown}
    hidden -= {_link_key(link) for link, shown in old_links if shown}
    linked = not old_links or any(shown for _, shown in old_links)
    packed = [data for run in runs for data in run.content["hotspots"]]
    links = [unpack_hotspots(data, size).links for data, size in zip(packed, carrier.sizes)]
    shown = [[link for link in page if linked and _link_key(link) not in hidden] for page in links]
    for old, page in enumerate(before):
        for hotspot in (each for each in page.shown if each not in page.links):
            if moved := carrier.move(hotspot, old):
                new, hotspot, sure = moved
                shown[new].append(hotspot)
                carried.doubtful |= set() if sure else {new + 1}
            else:
                carried.unplaced.append(_entry(store, first + old, hotspot))
    pages = (_packed(store, PageHotspots(*page)) for page in zip(shown, links))
    for run in runs:
        hotspots = [next(pages) for _ in range(len(run))]
        carried.runs.append(replace(run, content={**run.content, "hotspots": hotspots}))
    return carried


def united(copies: Sequence[tuple[Store, int]]) -> bytes:
    """The hotspots of a page that several packs have, each given with the page's number there."""
    packed = {store.content("hotspots", page) for store, page in copies}
    if len(packed) == 1:
        return packed.pop()
    pages = [page_hotspots(store, page) for store, page in copies]
    edited = [page for page in pages if page.shown != page.links] or pages[:1]
    shown = {hotspot.key(): hotspot for page in edited for hotspot in page.shown}
    return _packed(copies[0][0], PageHotspots(list(shown.values()), pages[0].links))
