"""The engine as the worker calls it."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.util import find_spec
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


def _through(delaunator: Callable[[Any], Any]) -> delaunay.Triangulator:
    from pyodide.ffi import to_js

    def triangles(points: Points) -> Indices:
        found = delaunator(to_js(np.ascontiguousarray(points, np.float64).reshape(-1)))
        return np.frombuffer(found.to_bytes(), np.uint32).astype(np.intp).reshape(-1, 3)

    return triangles


class Packs(Protocol):
    """The packs that are being scanned for, which may change between frames."""

    @property
    def stores(self) -> Sequence[Store]: ...

    def name_of(self, store: Store) -> str: ...


class Engine:
    """Packs, and a frame for JavaScript to fill."""

    def __init__(self, packs: Packs, delaunator: Callable[[Any], Any] | None = None) -> None:
        """`delaunator` takes x0, y0, x1, y1... to corners of triangles."""
        self._packs = packs
        self._stores: list[Store] = []  # of the default method; shared with the tracker and pen
        self._others: list[Store] = []
        self._frame = np.zeros((1, 1, 4), np.uint8)
        self._halvings: LazyPyramid | None = None  # in place of that
        self._unfinished: Search | None = None  # of the frame, and waiting for a pack's bytes
        self.reset()
        if delaunator:
            has_scipy = find_spec("scipy")
            delaunay.triangulate = delaunay.scipy_triangles if has_scipy else _through(delaunator)
        delaunay.warm_up()

    def reset(self) -> None:
        """Forget the pages being followed."""
        self._tracker = MultiPageTracker(self._stores)
        self._pen: Any = None
        self._lens: Any = None

    def frame_buffer(self, width: int, height: int, channels: int = 4) -> NDArray[np.uint8]:
        """The buffer that `find` reads, of grey or RGBA; the same one until its shape changes."""
        self._unfinished = self._halvings = None
        shape = (height, width) if channels == 1 else (height, width, channels)
        if self._frame.shape != shape:
            self._frame = np.zeros(shape, np.uint8)
        return self._frame

    def set_lazy_frame(self, width: int, height: int, read: Callable[[int], Any]) -> None:
        """Have `find` read a frame through a function instead: see `LazyPyramid`."""
        self._unfinished, self._halvings = None, LazyPyramid(width, height, read)

    @property
    def image(self) -> NDArray[np.uint8]:
        """All of the frame's pixels."""
        return Frame(self._halvings).grey if self._halvings else self._frame

    def _sort_stores(self) -> None:
        stores = self._packs.stores
        self._stores[:] = [store for store in stores if store.method == DEFAULT_METHOD]
        self._others = [store for store in stores if store.method != DEFAULT_METHOD]

    def _or_others(self, result: Result) -> Result:
        """The packs of the default method come first, since that is far quicker."""
        if result.matches or not self._others:
            return result
        from paragraph_py.reference import retrieval

        second = retrieval.recognise(self._others, self.image)
        better = second if second.matches or not self._stores else result
        return replace(better, ms=result.ms + second.ms)

    def _write(self, time: float, options: dict[str, Any]) -> tuple[Result, dict[str, Any]]:
        start = perf_counter()
        if self._pen is None:
            from paragraph_py.browser.pen import PenSession

            self._pen = PenSession(self._stores)
        matches, ink = self._pen.update(self.image, time, options)
        result = Result(matches, self._pen.reason, 1000 * (perf_counter() - start))
        return result, {"tracked": bool(matches), "pen": ink}

    def _follow(self, time: float, debug: bool) -> tuple[Result, dict[str, Any]]:
        self._tracker.uses_key_frames = not debug  # which shows each frame's blobs
        step = self._tracker.step(self._halvings or self._frame, time)
        more: dict[str, Any] = {"tracked": step.tracked, "moving": step.moving}
        result = step.result
        if self._others and not step.placed:
            result = self._or_others(replace(result, matches=[]))
        if debug:
            more["debug"] = debug_json(step.frame, step.fits, step.stages)
        return result, more

    def _recognise(self, debug: bool) -> tuple[Result, dict[str, Any]]:
        search = self._unfinished = self._unfinished or Search(self._stores, Frame(self.image))
        result = self._or_others(search.finish())
        self._unfinished = None
        if not debug:
            return result, {}
        fits = [verdict.fit for verdict in search.detections]
        return result, {"debug": debug_json(search.frame, fits, {"search": result.ms})}

    @returns_json
    def find(self, options_json: str) -> dict[str, Any]:
        """Read the frame, given JSON of `live`, `time`, `debug`, `pen`, `loading`, `pose`, `focal`.

        While a pack's points are `loading`, no second page is sought beside one that is followed,
        since each such search would hold the frame up for a download.
        """
        options = json.loads(options_json)
        self._sort_stores()
        time = checked_time(options.get("time"))
        if options.get("pen") is not None:
            result, more = self._write(time, options["pen"])
        elif options.get("live"):
            self._tracker.seeks_more_pages = not options.get("loading")
            result, more = self._follow(time, bool(options.get("debug")))
        else:
            result, more = self._recognise(bool(options.get("debug")))
        answer = {"tracked": False, "moving": True, **result.as_json(), **more}
        answer["unknown"] = result.reason == UNKNOWN
        if isinstance(result.reason, Reason):
            answer["phrase"] = {"key": f"hint.{result.reason.code}", "values": result.reason.values}
        for match, plain in zip(result.matches, answer["matches"], strict=True):
            assert match.store
            plain |= {
                "pack": self._packs.name_of(match.store),
                "index": match.index,
                "unit": match.store.locate(match.index)[0].unit,
                "bend": bend_json(match.warp.bend, match.size) if match.warp.bend else None,
            }
        if options.get("pose"):
            self._add_poses(answer, result, options)
        return answer

    def _add_poses(self, answer: dict[str, Any], result: Result, options: dict[str, Any]) -> None:
        from paragraph_py.tracking.focal_length import FocalEstimator

        pixels = self._halvings
        size = (pixels.width, pixels.height) if pixels else self._frame.shape[1::-1]
        # A photo may be from any camera.
        if not (options.get("live") and self._lens and self._lens.frame_size == size):
            self._lens = FocalEstimator(size)
        poses = self._lens.poses(result.matches, options.get("focal") or None)
        answer["focal"] = self._lens.focal.length
        for pose, plain in zip(poses, answer["matches"], strict=True):
            plain["pose"] = pose.tolist()
