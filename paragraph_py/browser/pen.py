"""The pen as the worker calls it. web/screens/pen/protocol.js describes the messages."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.errors import ParagraphError
from paragraph_py.geometry import Points
from paragraph_py.ink.calibration import MAX_ERROR, CalibrationError, Calibrator
from paragraph_py.ink.line_width import ink_width
from paragraph_py.ink.pen import Pen
from paragraph_py.ink.strokes import Stroke
from paragraph_py.pack.store import Store
from paragraph_py.recognition.match import Match

Json = dict[str, Any]
DECIMALS = 2  # of a page's unit: 0.004 mm
MAX_NAMED = 3  # documents whose packs are too coarse
# A reader who is still moving the pen can do better than what a recording must be content with.
ENOUGH_VIEWS, ENOUGH_ERROR = 10, MAX_ERROR / 2
_NOTHING = np.empty((0, 2))


class PenSession:
    """A pen, and what the page has been told of its ink, so that only changes are sent."""

    def __init__(self, stores: Sequence[Store]) -> None:
        self._stores = stores
        self._pen: Pen | None = None
        self._calibrator: Calibrator | None = None
        self._advice: Json = {}
        self._growing: tuple[str, Points] | None = None  # a stroke's id, and its points as sent
        self.reason: str | None = None

    def _growth(self, stroke: Stroke, name: str, sent: Points) -> tuple[Json | None, Points]:
        """What has changed in a stroke; smoothing moves the last few points that were sent."""
        points = stroke.points.round(DECIMALS)
        common = min(len(points), len(sent))
        start = int(np.append((points[:common] != sent[:common]).any(axis=1), True).argmax())
        if start == len(points) == len(sent):
            return None, points
        assert stroke.match.store
        unit = stroke.match.store.locate(stroke.match.index)[0].unit
        page = {"document": stroke.document, "page": stroke.page}
        change = {"start": start, "points": points[start:].tolist()}
        return {"id": name, "width": ink_width(stroke.size, unit), **page, **change}, points

    def _ink(self, pen: Pen, time: float) -> Json:
        changes = []
        for number, stroke in enumerate(pen.strokes):
            # By the time, so that no id comes again after the worker has restarted.
            name, sent = (number == 0 and self._growing) or (f"{time}/{number}", _NOTHING)
            change, points = self._growth(stroke, name, sent)
            changes += [change] if change else []
            self._growing = name, points
        del pen.strokes[: len(pen.strokes) - pen.writing]  # the page keeps the finished ones
        self._growing = self._growing if pen.writing else None
        return {"strokes": changes, "writing": self._growing and self._growing[0]}

    def _calibrate(self, matches: Sequence[Match], size: tuple[int, int]) -> Json:
        if self._calibrator is None:
            self._calibrator, self._advice = Calibrator(size), {}
        # A page that is carried by the picture's motion alone has drifted.
        if matches and matches[0].inliers and self._calibrator.add(matches[0]):
            try:
                found, diagonal = self._calibrator.result(), math.hypot(*size)
                self._advice = {}
                if found.views >= ENOUGH_VIEWS and found.error < ENOUGH_ERROR * diagonal:
                    tip = np.divide(found.tip, size).tolist()
                    self._advice = {"tip": tip, "contact": found.contact * diagonal}
            except CalibrationError as error:
                self._advice = {"advice": f"pen.{error.code}"}
        return {"views": len(self._calibrator), **self._advice}

    def update(
        self, frame: NDArray[np.uint8], time: float, options: Json
    ) -> tuple[list[Match], Json]:
        """Take the next frame; give its pages, the one under the tip first, and the answer."""
        coarse = (d.name for s in self._stores if s.detail != "fine" for d in s.documents)
        answer: Json = {"usable": False, "coarse": list(islice(coarse, MAX_NAMED))}
        try:
            pen = self._pen = self._pen or Pen(self._stores)
        except ParagraphError as error:
            self.reason = str(error)
            return [], answer | {"position": None, "height": None, "strokes": [], "writing": None}
        size = frame.shape[1], frame.shape[0]
        diagonal = math.hypot(*size)
        pen.tip = tip = np.multiply(options.get("tip", (0.5, 0.5)), size)
        pen.contact = options["contact"] / diagonal if options.get("contact") else None
        matches = pen.update(frame, time=time, down=options.get("down", True))
        self.reason = pen.reason
        if pen.position and len(matches) > 1:
            place = pen.position
            matches = sorted(matches, key=lambda m: math.dist(m.to_page(tip)[0], place))
        if options.get("calibrate"):
            answer["calibration"] = self._calibrate(matches, size)
        else:
            self._calibrator = None
        height = pen.height and pen.height * diagonal
        answer |= {"usable": True, "position": pen.position, "height": height}
        return matches, answer | self._ink(pen, time)
