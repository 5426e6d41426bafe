"""Finds the pages in each frame that the worker passes in, and returns the result as JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from paragraph_py.browser.bridge import returns_json
from paragraph_py.browser.lazy_pyramid import LazyPyramid
from paragraph_py.browser.overlay import bend_json, debug_json
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import Indices, Points
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack.store import Store
from paragraph_py.recognition.match import Result
from paragraph_py.recognition.reasons import UNKNOWN, Reason
from paragraph_py.recognition.search import Search
from paragraph_py.retrieval import delaunay
from paragraph_py.tracking.multi_page import MultiPageTracker
from paragraph_py.tracking.tracker import checked_time

Json = dict[str, Any]


def _wrap_delaunator(delaunator: Callable[[Any], Any]) -> delaunay.Triangulator:
    """Adapt JavaScript's Delaunator, which takes flat arrays, to numpy points and triangles."""
    from pyodide.ffi import to_js

    def triangles(points: Points) -> Indices:
        found = delaunator(to_js(np.ascontiguousarray(points, np.float64).reshape(-1)))
        return np.frombuffer(found.to_bytes(), np.uint32).astype(np.intp).reshape(-1, 3)

    return triangles


class OpenPacks(Protocol):
    """The packs to search, which may change between frames."""

    @property
    def stores(self) -> Sequence[Store]: ...

    def name_of(self, store: Store) -> str: ...


class Engine:
    """Holds the current frame, and the state that a video carries from one frame to the next.

    For each frame, the worker calls `frame_buffer` or `set_lazy_frame`, and then `find`.
    """

    def __init__(self, packs: OpenPacks, delaunator: Callable[[Any], Any] | None = None) -> None:
        """`delaunator` maps the coordinates x0, y0, x1, y1... to the indices of triangles."""
        self._packs = packs
        self._stores: list[Store] = []  # of the default method; shared with the tracker and pen
        self._reference_stores: list[Store] = []  # of the dissertation's methods
        self._frame = np.zeros((1, 1), np.uint8)
        self._lazy_frame: LazyPyramid | None = None  # if set, it replaces `_frame`
        self._pending_search: Search | None = None  # interrupted by missing pack bytes
        self.reset()
        if delaunator:
            delaunay.triangulate = _wrap_delaunator(delaunator)

    def reset(self) -> None:
        """Forget the earlier frames: the tracked pages, the pen and the focal length."""
        self._tracker = MultiPageTracker(self._stores)
        self._pen: Any = None
        self._focal_estimator: Any = None

    def frame_buffer(self, width: int, height: int) -> NDArray[np.uint8]:
        """Return the (height, width) grey buffer that the worker fills with the next frame."""
        self._pending_search = self._lazy_frame = None
        if self._frame.shape != (height, width):
            self._frame = np.zeros((height, width), np.uint8)
        return self._frame

    def set_lazy_frame(self, width: int, height: int, read: Callable[[int], Any]) -> None:
        """Set the next frame to one whose pixels are read on demand: see `LazyPyramid`."""
        self._pending_search, self._lazy_frame = None, LazyPyramid(width, height, read)

    @property
    def image(self) -> NDArray[np.uint8]:
        """The current frame in grey, at its full size."""
        return Frame(self._lazy_frame).grey if self._lazy_frame else self._frame

    def _refresh_stores(self) -> None:
        """Pick up the packs that have been opened or closed since the last frame."""
        stores = self._packs.stores
        self._stores[:] = [store for store in stores if store.method == DEFAULT_METHOD]
        self._reference_stores = [store for store in stores if store.method != DEFAULT_METHOD]

    def _try_reference_methods(self, result: Result) -> Result:
        """If `result` has no match, search the packs of the dissertation's far slower methods."""
        if result.matches or not self._reference_stores:
            return result
        from paragraph_py.reference import retrieval

        fallback = retrieval.recognise(self._reference_stores, self.image)
        better = fallback if fallback.matches or not self._stores else result
        return replace(better, ms=result.ms + fallback.ms)

    def _update_pen(self, time: float, options: Json) -> tuple[Result, Json]:
        """Pass a frame to the pen. Return its pages, and the reply's extra fields."""
        start = perf_counter()
        if self._pen is None:
            from paragraph_py.browser.pen import PenSession

            self._pen = PenSession(self._stores)
        matches, ink = self._pen.update(self.image, time, options)
        result = Result(matches, self._pen.reason, 1000 * (perf_counter() - start))
        return result, {"tracked": bool(matches), "pen": ink}

    def _track(self, time: float, debug: bool) -> tuple[Result, Json]:
        """Track a video's pages, searching if need be. Also return the reply's extra fields."""
        self._tracker.uses_key_frames = not debug  # the debug view needs each frame's blobs
        step = self._tracker.step(self._lazy_frame or self._frame, time)
        extras: Json = {"tracked": step.tracked, "moving": step.moving}
        result = step.result
        if self._reference_stores and not step.placed:
            result = self._try_reference_methods(replace(result, matches=[]))
        if debug:
            extras["debug"] = debug_json(step.frame, step.fits, step.stages)
        return result, extras

    def _search_photo(self, debug: bool) -> tuple[Result, Json]:
        """Search a still picture with every attempt. Also return the reply's extra fields."""
        # If pack bytes are missing, the worker calls again, and the search resumes where it was.
        search = self._pending_search or Search(self._stores, Frame(self.image))
        self._pending_search = search
        result = self._try_reference_methods(search.finish())
        self._pending_search = None
        if not debug:
            return result, {}
        fits = [detection.fit for detection in search.detections]
        return result, {"debug": debug_json(search.frame, fits, {"search": result.ms})}

    @returns_json
    def find(self, options_json: str) -> Json:
        """Find the pages in the current frame.

        Args:
            options_json: a `FindOptions` of web/engine/protocol.js, and also `loading`, which is
                true while a pack's points are being downloaded.
        """
        options = json.loads(options_json)
        self._refresh_stores()
        time = checked_time(options.get("time"))
        if options.get("pen") is not None:
            result, extras = self._update_pen(time, options["pen"])
        elif options.get("live"):
            # Each search for a further page would hold the frame up for a download.
            self._tracker.seeks_more_pages = not options.get("loading")
            result, extras = self._track(time, bool(options.get("debug")))
        else:
            result, extras = self._search_photo(bool(options.get("debug")))
        return self._reply(result, extras, options)

    def _reply(self, result: Result, extras: Json, options: Json) -> Json:
        """Convert a result to a `Result` of web/engine/protocol.js."""
        reply = {"tracked": False, "moving": True, **result.as_json(), **extras}
        reply["unknown"] = result.reason == UNKNOWN
        if isinstance(result.reason, Reason):
            reply["phrase"] = {"key": f"hint.{result.reason.code}", "values": result.reason.values}
        for match, match_json in zip(result.matches, reply["matches"], strict=True):
            assert match.store
            match_json |= {
                "pack": self._packs.name_of(match.store),
                "index": match.index,
                "unit": match.store.locate(match.index)[0].unit,
                "bend": bend_json(match.warp.bend, match.size) if match.warp.bend else None,
            }
        if options.get("pose"):
            self._add_poses(reply, result, options)
        return reply

    def _add_poses(self, reply: Json, result: Result, options: Json) -> None:
        """Add each match's 3D pose, and the focal length, to a reply."""
        from paragraph_py.tracking.focal_length import FocalEstimator

        lazy = self._lazy_frame
        size = (lazy.width, lazy.height) if lazy else self._frame.shape[::-1]
        # A video's frames share an estimate of the focal length. A photo may be from any camera.
        if not (
            options.get("live")
            and self._focal_estimator
            and self._focal_estimator.frame_size == size
        ):
            self._focal_estimator = FocalEstimator(size)
        poses = self._focal_estimator.poses(result.matches, options.get("focal") or None)
        reply["focal"] = self._focal_estimator.focal.length
        for pose, match_json in zip(poses, reply["matches"], strict=True):
            match_json["pose"] = pose.tolist()
