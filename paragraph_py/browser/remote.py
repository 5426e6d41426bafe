"""Builds the worker's queries for a search server, and checks the excerpts that come back.

web/engine/worker/remote/remote-search.js decides when to send them.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from paragraph_py.browser.bridge import JsBytes, returns_json
from paragraph_py.browser.engine import Engine, OpenPacks
from paragraph_py.browser.query import queries, query_json
from paragraph_py.features.frame import Frame
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.damage import as_pack_error, require
from paragraph_py.pack.store import DOCUMENTS, KEYS, Store
from paragraph_py.recognition.schedule import LIKELY_ATTEMPTS, QUICK, Attempt, schedule
from paragraph_py.recognition.search import Search

VIEWS_PER_VIDEO_QUERY = 2  # few, since extracting their points delays that frame
EXCERPT_NAME = "The search server's answer"
# An excerpt is a few pages, so its limits are far below a pack's, and no frame waits long for one.
MAX_JSON_BYTES = 1 << 20  # of the directory, and of each section of names
MAX_PAGES = 64
MAX_LAYERS = 64  # of a page
MAX_LAYER_POINTS = 200_000


def _video_attempts(attempts: Sequence[Attempt], index: int) -> list[Attempt]:
    """Choose the attempts for a video's query of this index, cycling through the schedule.

    Every other query draws on the schedule's first few attempts, which find most pages.
    """
    part = attempts[LIKELY_ATTEMPTS:] if index % 2 else attempts[:LIKELY_ATTEMPTS]
    part = [attempt for attempt in part if attempt.options is not QUICK]
    return [
        part[(index // 2 * VIEWS_PER_VIDEO_QUERY + step) % len(part)]
        for step in range(VIEWS_PER_VIDEO_QUERY)
    ]


class QueryBuilder:
    """Builds queries from the engine's current frame."""

    def __init__(self, engine: Engine, packs: OpenPacks) -> None:
        self._engine, self._packs = engine, packs
        self._queries: Iterator[str] = iter(())

    @returns_json
    def video_query(self, index: int) -> str:
        """Return a video's query of this index, from 0, or "" if an open pack matches its points.

        The open packs are tried first, since a video's frame gets only a few attempts, and these
        may not have been among them.
        """
        stores = [store for store in self._packs.stores if store.method == DEFAULT_METHOD]
        search = Search(stores, Frame(self._engine.image))
        attempts = _video_attempts(schedule(search.frame), index)
        if stores and any(map(search.attempt, attempts)):
            return ""
        return query_json(search.frame, attempts)

    def photo_query(self, index: int) -> str:
        """Return a photo's next query, or "" after the last. An index of 0 starts a new photo."""
        if not index:
            self._queries = queries(self._engine.image)
        return next(self._queries, "")

    def restart_search(self) -> None:
        """Send the video's search back to its likeliest attempts, as new pages have arrived."""
        self._engine.reset()

    def has_packs(self) -> bool:
        """Return whether any pack is open."""
        return bool(self._packs.stores)

    def check_excerpt(self, data: JsBytes) -> None:
        """Raise `PackError` unless the bytes are a valid pack within the limits of an excerpt."""
        file = data.to_bytes()
        with as_pack_error(EXCERPT_NAME):
            require(container.head_size(file) <= MAX_JSON_BYTES, "its directory is too long")
            sections = container.parse(file, EXCERPT_NAME)
            for name in (DOCUMENTS, KEYS):
                stream = zlib.decompressobj()
                stream.decompress(sections[name], MAX_JSON_BYTES)
                require(stream.eof, "its names are too long")
            store = Store(sections)
            require(store.method == DEFAULT_METHOD, "its method is not a server's")
            is_small = (
                len(store.pages) <= MAX_PAGES
                and np.bincount(store.layer_pages).max(initial=0) <= MAX_LAYERS
                and store.layers["points"].max(initial=0) <= MAX_LAYER_POINTS
            )
            require(is_small, "it is too large")
