"""Runs the pen for the worker. web/screens/pen/protocol.js describes the messages."""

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
MAX_COARSE_NAMES = 3  # documents to name, of those whose packs lack the detail for a pen
# Calibration ends here. That is stricter than for a recording, as a reader can keep moving the pen.
ENOUGH_VIEWS, ENOUGH_ERROR = 10, MAX_ERROR / 2
_NO_POINTS = np.empty((0, 2))


class PenSession:
    """A pen, and a record of the ink that the screen already has, so that only changes are sent."""

    def __init__(self, stores: Sequence[Store]) -> None:
        self._stores = stores
        self._pen: Pen | None = None
        self._calibrator: Calibrator | None = None
        self._advice: Json = {}
        self._open_stroke: tuple[str, Points] | None = None  # its id, and its points as sent
        self.reason: str | None = None

    def _stroke_change(self, stroke: Stroke, name: str, sent: Points) -> tuple[Json | None, Points]:
        """Return how a stroke differs from the points `sent`, if it does, and all of its points.

        The change may start before the end of `sent`, since smoothing moves the last few points.
        """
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

    def _ink_changes(self, pen: Pen, time: float) -> Json:
        """Return the strokes' changes since the last frame, and the id of the one being written."""
        changes = []
        for number, stroke in enumerate(pen.strokes):
            # An id includes the time, so that it is not repeated after the worker restarts.
            name, sent = (number == 0 and self._open_stroke) or (f"{time}/{number}", _NO_POINTS)
            change, points = self._stroke_change(stroke, name, sent)
            changes += [change] if change else []
            self._open_stroke = name, points
        del pen.strokes[: len(pen.strokes) - pen.writing]  # the screen keeps finished ones
        self._open_stroke = self._open_stroke if pen.writing else None
        return {"strokes": changes, "writing": self._open_stroke and self._open_stroke[0]}

    def _calibrate(self, matches: Sequence[Match], size: tuple[int, int]) -> Json:
        """Add a frame to the calibration. Return its progress, and any result or advice."""
        if self._calibrator is None:
            self._calibrator, self._advice = Calibrator(size), {}
        # A page with no inliers is tracked by optical flow alone, and so has drifted.
        if matches and matches[0].inliers and self._calibrator.add(matches[0]):
            try:
                calibration, diagonal = self._calibrator.result(), math.hypot(*size)
                self._advice = {}
                if (
                    calibration.views >= ENOUGH_VIEWS
                    and calibration.error < ENOUGH_ERROR * diagonal
                ):
                    tip = np.divide(calibration.tip, size).tolist()
                    self._advice = {"tip": tip, "contact": calibration.contact * diagonal}
            except CalibrationError as error:
                self._advice = {"advice": f"pen.{error.code}"}
        return {"views": len(self._calibrator), **self._advice}

    def update(
        self, frame: NDArray[np.uint8], time: float, options: Json
    ) -> tuple[list[Match], Json]:
        """Process a frame. Return its matches, the one under the tip first, and the pen's reply."""
        coarse = (d.name for s in self._stores if s.detail != "fine" for d in s.documents)
        reply: Json = {"usable": False, "coarse": list(islice(coarse, MAX_COARSE_NAMES))}
        try:
            pen = self._pen = self._pen or Pen(self._stores)
        except ParagraphError as error:
            self.reason = str(error)
            return [], reply | {"position": None, "height": None, "strokes": [], "writing": None}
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
            reply["calibration"] = self._calibrate(matches, size)
        else:
            self._calibrator = None
        height = pen.height and pen.height * diagonal
        reply |= {"usable": True, "position": pen.position, "height": height}
        return matches, reply | self._ink_changes(pen, time)
