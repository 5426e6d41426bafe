"""The packs that the worker has open. It is the only record of which of their bytes have come.

Reading bytes that have not raises `MissingBytesError`, so no result depends on what was downloaded.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from paragraph_py.browser.bridge import JsBytes, MissingBytesError, returns_json
from paragraph_py.content import page_json
from paragraph_py.content.media import detect_format, media_type
from paragraph_py.content.pages import page_words
from paragraph_py.content.text_search import search_words
from paragraph_py.geometry import Indices
from paragraph_py.pack.damage import as_pack_error, damaged_error
from paragraph_py.pack.sections import Section, Sections
from paragraph_py.pack.store import Store

if TYPE_CHECKING:
    from paragraph_py.editions.mark_placer import MarkPlacer

Priority = Literal["plain", "preferred", "alone"]

MAX_CACHED_RANGES = 32  # per section: more than the pages in view and their neighbours


class _ResidentSection(Section):
    """A section that is allocated in full, and is filled in as its pieces are downloaded."""

    def __init__(self, pack: str, name: str, bounds: Iterable[int]) -> None:
        """`bounds` are the offsets of its smallest pieces, followed by its length."""
        self._names, self._bounds = (pack, name), np.array(bounds, np.int64)
        super().__init__(np.zeros(self._bounds[-1], np.uint8).data)
        self._is_missing = np.ones(len(self._bounds) - 1, np.bool_)
        self._is_complete = not len(self)

    def add_bytes(self, start: int, data: JsBytes) -> None:
        data.assign_to(self.data[start : start + len(data)])
        first, last = self._bounds.searchsorted([start, start + len(data)])
        self._is_missing[first:last] = False
        self._is_complete = not self._is_missing.any()

    def need(self, start: int, stop: int) -> None:
        if not self._is_complete:
            self.need_many(np.array([start]), np.array([stop]))

    def need_many(self, starts: Indices, stops: Indices) -> None:
        if self._is_complete:
            return
        first, last = self._bounds.searchsorted(starts, "right"), self._bounds.searchsorted(stops)
        missing_before = np.append(0, self._is_missing.cumsum())
        is_incomplete = (missing_before[last] > missing_before[first - 1]) & (stops > starts)
        if is_incomplete.any():
            raise MissingBytesError(
                *self._names, np.stack([starts, stops], axis=1)[is_incomplete].tolist()
            )


class _CachedSection(Section):
    """A section of which only the most recently read ranges are in memory."""

    def __init__(self, pack: str, name: str, length: int) -> None:
        super().__init__(b"")
        self._names, self._length = (pack, name), length
        self._ranges: dict[tuple[int, int], bytes] = {}

    def __len__(self) -> int:
        return self._length

    def add_bytes(self, start: int, data: JsBytes) -> None:
        if len(self._ranges) >= MAX_CACHED_RANGES:
            del self._ranges[next(iter(self._ranges))]
        self._ranges[start, start + len(data)] = data.to_bytes()

    def read(self, start: int, stop: int) -> memoryview:
        start, stop = int(start), min(int(stop), self._length)
        if start >= stop:
            return self.data
        if (start, stop) not in self._ranges:
            raise MissingBytesError(*self._names, [[start, stop]])
        self._ranges[start, stop] = self._ranges.pop((start, stop))  # most recently used
        return memoryview(self._ranges[start, stop])


class PackRegistry:
    """The open packs, by id, and the worker's queries about their pages.

    The worker opens a pack with `allocate`, `add_bytes` for each piece of its table, and `open`. A
    page is named by its pack's id and its index in that pack.
    """

    def __init__(self) -> None:
        self.stores: list[Store] = []  # those to search; replaced after each change
        self._sections: dict[str, dict[str, _ResidentSection | _CachedSection]] = {}
        self._open: dict[str, Store] = {}
        self._priorities: dict[str, Priority] = {}
        self._mark_placer: MarkPlacer | None = None

    def allocate(self, pack: str, plan: str) -> None:
        """Create a pack's empty sections.

        Args:
            pack: its id.
            plan: JSON of `{"resident": {section: bounds}, "cached": {section: length}}`.
        """
        resident, cached = map(json.loads(plan).get, ("resident", "cached"))
        self._sections[pack] = {
            **{name: _ResidentSection(pack, name, bounds) for name, bounds in resident.items()},
            **{name: _CachedSection(pack, name, length) for name, length in cached.items()},
        }

    def add_bytes(self, pack: str, section: str, start: int, data: JsBytes) -> None:
        """Copy downloaded bytes into a section."""
        self._sections[pack][section].add_bytes(start, data)

    @returns_json
    def open(self, pack: str, name: str, priority: Priority) -> None:
        """Start searching a pack, once its table's bytes have been added.

        Args:
            pack: its id.
            name: what error messages call it.
            priority: "alone" hides all other packs. "preferred" hides any pack whose documents it
                has too, so that a page in both does not compete with itself, and shows the
                preferred pack's hotspots.
        """
        with as_pack_error(name):
            self._open[pack] = Store(Sections(self._sections[pack], name))
        self._priorities[pack] = priority
        self._choose_stores()

    def remove(self, pack: str) -> None:
        """Stop searching a pack, and free its memory."""
        self._sections.pop(pack, None)
        self._open.pop(pack, None)
        self._priorities.pop(pack, None)
        self._mark_placer = None  # it may refer to the pack
        self._choose_stores()

    def _choose_stores(self) -> None:
        """Set `stores` to the open packs that no other hides."""
        newest_first = list(reversed(self._priorities.items()))
        alone = [pack for pack, priority in newest_first if priority == "alone"]
        preferred = [pack for pack, priority in newest_first if priority == "preferred"]
        self.stores, covered = [], set[str]()
        for pack in alone[:1] or dict.fromkeys([*preferred, *self._open]):
            hashes = {document.sha256 for document in self._open[pack].documents}
            if not hashes or hashes - covered:
                self.stores.append(self._open[pack])
            if pack in preferred:
                covered |= hashes - {""}

    def name_of(self, store: Store) -> str:
        """Return the id of one of `stores`."""
        return next(pack for pack, each in self._open.items() if each is store)

    @returns_json
    def page_content(self, pack: str, index: int) -> object:
        """Return a page's words and hotspots."""
        return page_json(self._open[pack], index)

    @returns_json
    def find_text(self, pack: str, index: int, query: str) -> object:
        """Return the first and last word of each occurrence of `query` on a page."""
        return search_words(page_words(self._open[pack], index), query)

    @returns_json
    def page_info(self, pack: str, index: int) -> dict[str, Any]:
        """Return a page's document, number, label and size, and the points of its first layer."""
        store = self._open[pack]
        document, page = store.locate(index)
        layers = store.layers_of(index)
        return {
            "document": document.name,
            "title": document.title,
            "language": document.language,
            "sha256": document.sha256,
            "pages": document.pages,
            "earlier": document.earlier,
            "page": page,
            "label": document.label(page),
            "size": store.pages[index].tolist(),
            "points": store.blobs(layers[0]).xy.tolist() if layers else [],
        }

    @returns_json
    def query_marks(self, pack: str, index: int, method: str, marks: str) -> object:
        """Call a method of `MarkPlacer`, by its name, on a page and the JSON of some marks."""
        from paragraph_py.editions.mark_placer import MarkPlacer  # not needed to start a scan

        self._mark_placer = self._mark_placer or MarkPlacer()
        return getattr(self._mark_placer, method)(self._open[pack], index, json.loads(marks))

    @returns_json
    def media_type(self, pack: str, name: str, header: JsBytes) -> str:
        """Return a media file's type, after checking that its header matches its name's suffix."""
        mime, title = media_type(name), self._open[pack].sections.name
        with as_pack_error(title):
            if mime and name.endswith(detect_format(header.to_bytes(), mime.partition("/")[0])):
                return mime
        raise damaged_error(title, "a media file is not what its name says")

    @returns_json
    def sanitise_model(self, pack: str, file: JsBytes, receive: Callable[[bytes], None]) -> None:
        """Check and strip a 3D model as indexing does, and call `receive` with the result."""
        from paragraph_py.content.metadata import strip_metadata  # not needed to start a scan

        with as_pack_error(self._open[pack].sections.name):
            receive(strip_metadata(file.to_bytes(), "glb"))
