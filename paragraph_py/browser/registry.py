"""The packs that the worker scans against, and the only record of which of their bytes are here.

A read of absent bytes raises `MissingBytesError`, so no result depends on what has arrived.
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

Standing = Literal["plain", "preferred", "alone"]

CACHED_RANGES = 32  # of a section, held at once: more pages than a view and its neighbours have


class _Resident(Section):
    """A section that lies whole in memory, and is filled in piece by piece."""

    def __init__(self, pack: str, name: str, bounds: Iterable[int]) -> None:
        """`bounds` are where its smallest pieces start, and its length."""
        self._names, self._bounds = (pack, name), np.array(bounds, np.int64)
        super().__init__(np.zeros(self._bounds[-1], np.uint8).data)
        self._absent = np.ones(len(self._bounds) - 1, np.bool_)
        self._whole = not len(self)

    def add_bytes(self, start: int, data: JsBytes) -> None:
        data.assign_to(self.data[start : start + len(data)])
        first, last = self._bounds.searchsorted([start, start + len(data)])
        self._absent[first:last] = False
        self._whole = not self._absent.any()

    def need(self, start: int, stop: int) -> None:
        if not self._whole:
            self.need_many(np.array([start]), np.array([stop]))

    def need_many(self, starts: Indices, stops: Indices) -> None:
        if self._whole:
            return
        first, last = self._bounds.searchsorted(starts, "right"), self._bounds.searchsorted(stops)
        absent_before = np.append(0, self._absent.cumsum())
        lacking = (absent_before[last] > absent_before[first - 1]) & (stops > starts)
        if lacking.any():
            raise MissingBytesError(
                *self._names, np.stack([starts, stops], axis=1)[lacking].tolist()
            )


class _Cached(Section):
    """A section that is never in memory, but for the ranges that were last read."""

    def __init__(self, pack: str, name: str, length: int) -> None:
        super().__init__(b"")
        self._names, self._length = (pack, name), length
        self._held: dict[tuple[int, int], bytes] = {}

    def __len__(self) -> int:
        return self._length

    def add_bytes(self, start: int, data: JsBytes) -> None:
        if len(self._held) >= CACHED_RANGES:
            del self._held[next(iter(self._held))]
        self._held[start, start + len(data)] = data.to_bytes()

    def read(self, start: int, stop: int) -> memoryview:
        start, stop = int(start), min(int(stop), self._length)
        if start >= stop:
            return self.data
        if (start, stop) not in self._held:
            raise MissingBytesError(*self._names, [[start, stop]])
        self._held[start, stop] = self._held.pop((start, stop))  # now the last to be dropped
        return memoryview(self._held[start, stop])


class PackRegistry:
    """Packs by their ids."""

    def __init__(self) -> None:
        self.stores: list[Store] = []  # a new list after each change
        self._sections: dict[str, dict[str, _Resident | _Cached]] = {}
        self._open: dict[str, Store] = {}
        self._standings: dict[str, Standing] = {}
        self._marking: MarkPlacer | None = None

    def allocate(self, pack: str, plan: str) -> None:
        """Make room for a pack: `{"resident": {section: bounds}, "cached": {section: length}}`."""
        resident, cached = map(json.loads(plan).get, ("resident", "cached"))
        self._sections[pack] = {
            **{name: _Resident(pack, name, bounds) for name, bounds in resident.items()},
            **{name: _Cached(pack, name, length) for name, length in cached.items()},
        }

    def add_bytes(self, pack: str, section: str, start: int, data: JsBytes) -> None:
        """Take in bytes that were fetched."""
        self._sections[pack][section].add_bytes(start, data)

    @returns_json
    def open(self, pack: str, name: str, standing: Standing) -> None:
        """Begin to scan a pack whose table has been given.

        One that is "alone" hides all others. One that is "preferred" hides any that has no document
        of its own, so that a page in both is not its own rival, and shows the preferred hotspots.
        """
        with as_pack_error(name):
            self._open[pack] = Store(Sections(self._sections[pack], name))
        self._standings[pack] = standing
        self._arrange()

    def remove(self, pack: str) -> None:
        """Stop scanning a pack, and free its memory."""
        self._sections.pop(pack, None)
        self._open.pop(pack, None)
        self._standings.pop(pack, None)
        self._marking = None  # it may hold the pack
        self._arrange()

    def _arrange(self) -> None:
        newest_first = list(reversed(self._standings.items()))
        alone = [pack for pack, standing in newest_first if standing == "alone"]
        preferred = [pack for pack, standing in newest_first if standing == "preferred"]
        self.stores, covered = [], set[str]()
        for pack in alone[:1] or dict.fromkeys([*preferred, *self._open]):
            digests = {document.sha256 for document in self._open[pack].documents}
            if not digests or digests - covered:
                self.stores.append(self._open[pack])
            if pack in preferred:
                covered |= digests - {""}

    def name_of(self, store: Store) -> str:
        """The id of one of `stores`."""
        return next(pack for pack, each in self._open.items() if each is store)

    @returns_json
    def page_content(self, pack: str, index: int) -> object:
        """A page's words and hotspots."""
        return page_json(self._open[pack], index)

    @returns_json
    def find_text(self, pack: str, index: int, typed: str) -> object:
        """The first and last word of each place on a page that has what was typed."""
        return search_words(page_words(self._open[pack], index), typed)

    @returns_json
    def page_info(self, pack: str, index: int) -> dict[str, Any]:
        """A page's document, its place there and its words' centroids."""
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
    def query_marks(self, pack: str, index: int, question: str, marks: str) -> object:
        """Call the method of `Marking` that `question` names, on marks that are given as JSON."""
        from paragraph_py.editions.mark_placer import MarkPlacer  # a scan starts without it

        self._marking = self._marking or MarkPlacer()
        return getattr(self._marking, question)(self._open[pack], index, json.loads(marks))

    @returns_json
    def media_type(self, pack: str, name: str, beginning: JsBytes) -> str:
        """A media file's type, once it is seen to begin as its name says."""
        mime, title = media_type(name), self._open[pack].sections.name
        with as_pack_error(title):
            if mime and name.endswith(detect_format(beginning.to_bytes(), mime.partition("/")[0])):
                return mime
        raise damaged_error(title, "a media file is not what its name says")

    @returns_json
    def sanitise_model(self, pack: str, file: JsBytes, take: Callable[[bytes], None]) -> None:
        """Check a model as its author's was checked, and call `take` with what may be shown."""
        from paragraph_py.content.metadata import strip_metadata  # a scan starts without it

        with as_pack_error(self._open[pack].sections.name):
            take(strip_metadata(file.to_bytes(), "glb"))
