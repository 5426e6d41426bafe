"""The engine as the worker calls it."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.geometry import Indices, Points
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack.store import Store
from paragraph_py.recognition import delaunay
from paragraph_py.recognition.live import LiveSearch
from paragraph_py.recognition.match import Result
from paragraph_py.recognition.search import recognise


def _through(delaunator: Callable[[Any], Any]) -> delaunay.Triangulator:
    from pyodide.ffi import to_js

    def triangles(points: Points) -> Indices:
        found = delaunator(to_js(np.ascontiguousarray(points, np.float64).reshape(-1)))
        return np.frombuffer(found.to_bytes(), np.uint32).astype(np.intp).reshape(-1, 3)

    return triangles


class Engine:
    """Packs, and a frame for JavaScript to fill."""

    def __init__(
        self, pack_paths: Iterable[str], delaunator: Callable[[Any], Any] | None = None
    ) -> None:
        """Open the packs. `delaunator` takes x0, y0, x1, y1... to corners of triangles."""
        stores = [Store.open(path) for path in pack_paths]
        self._stores = [store for store in stores if store.method == DEFAULT_METHOD]
        self._reference: Callable[[NDArray[np.uint8]], Result] | None = None
        if others := [store for store in stores if store.method != DEFAULT_METHOD]:
            from paragraph_py.reference import retrieval

            self._reference = partial(retrieval.recognise, others)
        self._live = LiveSearch(self._stores)
        self._frame = np.zeros((1, 1, 4), np.uint8)
        if delaunator and not find_spec("scipy"):
            self.triangulator = "delaunator"
            delaunay.triangulate = _through(delaunator)
        else:
            self.triangulator = "scipy"
        delaunay.warm_up()

    def frame(self, width: int, height: int) -> NDArray[np.uint8]:
        """The (H, W, 4) buffer that `find` reads; the same one until the size changes."""
        if self._frame.shape[:2] != (height, width):
            self._frame = np.zeros((height, width, 4), np.uint8)
        return self._frame

    def _search(self, live: bool) -> Result:
        """Try the packs of the default method first, since that is far quicker."""
        if self._reference and not self._stores:
            return self._reference(self._frame)
        result = self._live.next(self._frame) if live else recognise(self._stores, self._frame)
        if result.matches or not self._reference:
            return result
        second = self._reference(self._frame)
        return replace(second if second.matches else result, ms=result.ms + second.ms)

    def find(self, live: bool) -> str:
        """Recognise the frame, as JSON. A `live` one is one of a video's."""
        return json.dumps(self._search(live).as_json())
