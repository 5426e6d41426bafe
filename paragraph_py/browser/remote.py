"""The worker's side of a search server: what to ask, and whether an excerpt is safe to open.

web/engine/worker/remote/remote-search.js does the asking.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from paragraph_py.browser.bridge import JsBytes, returns_json
from paragraph_py.browser.engine import Engine, Packs
from paragraph_py.browser.query import queries, query_json
from paragraph_py.features.frame import Frame
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.damage import as_pack_error, require
from paragraph_py.pack.store import DOCUMENTS, KEYS, Store
from paragraph_py.recognition.schedule import LIKELY_ATTEMPTS, QUICK, Attempt, schedule
from paragraph_py.recognition.search import Search

LIVE_VIEWS = 2  # in a video's query: taking them delays that frame
NAME = "The search server's answer"
# An excerpt is a few pages, so its limits are far below a pack's, and no frame waits long for one.
MAX_JSON = 1 << 20  # bytes of names, or of the directory
MAX_PAGES = 64
MAX_LAYERS = 64  # of a page
MAX_LAYER_POINTS = 200_000


def live_attempts(attempts: Sequence[Attempt], turn: int) -> list[Attempt]:
    """A query's share of the schedule: every other one is from its head, which finds most pages."""
    part = attempts[LIKELY_ATTEMPTS:] if turn % 2 else attempts[:LIKELY_ATTEMPTS]
    part = [attempt for attempt in part if attempt.options is not QUICK]
    return [part[(turn // 2 * LIVE_VIEWS + step) % len(part)] for step in range(LIVE_VIEWS)]


class QueryBuilder:
    """Makes queries of the grey picture that the engine has."""

    def __init__(self, engine: Engine, packs: Packs) -> None:
        self._engine, self._packs = engine, packs
        self._queries: Iterator[str] = iter(())

    @returns_json
    def video_query(self, turn: int) -> str:
        """A video's query, counted from 0; empty if the packs that are here know these points.

        A video's frame gets only some of the attempts, and these may not have been among them.
        """
        stores = [store for store in self._packs.stores if store.method == DEFAULT_METHOD]
        search = Search(stores, Frame(self._engine.image))
        attempts = live_attempts(schedule(search.frame), turn)
        if stores and any(map(search.attempt, attempts)):
            return ""
        return query_json(search.frame, attempts)

    def photo_query(self, turn: int) -> str:
        """A photo's queries in turn, from 0; empty when there are no more."""
        if not turn:
            self._queries = queries(self._engine.image)
        return next(self._queries, "")

    def restart_search(self) -> None:
        """New pages have come, so the video's search goes back to its likeliest attempts."""
        self._engine.reset()

    def has_packs(self) -> bool:
        """Whether there is anything here to search."""
        return bool(self._packs.stores)

    def check_excerpt(self, data: JsBytes) -> None:
        """Raise `PackError` unless these bytes are a pack of an excerpt's size."""
        file = data.to_bytes()
        with as_pack_error(NAME):
            require(container.head_size(file) <= MAX_JSON, "its directory is too long")
            sections = container.parse(file, NAME)
            for name in (DOCUMENTS, KEYS):
                stream = zlib.decompressobj()
                stream.decompress(sections[name], MAX_JSON)
                require(stream.eof, "its names are too long")
            store = Store(sections)
            require(store.method == DEFAULT_METHOD, "its method is not a server's")
            small = (
                len(store.pages) <= MAX_PAGES
                and np.bincount(store.layer_pages).max(initial=0) <= MAX_LAYERS
                and store.layers["points"].max(initial=0) <= MAX_LAYER_POINTS
            )
            require(small, "it is too large")
