"""Follow the tip by optical flow while its page is not recognised, so that no ink is lost."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from paragraph_py.geometry import IDENTITY, Matrix
from paragraph_py.tracking.flow import Thumbnail
from paragraph_py.tracking.odometer import Odometer

# See `Odometer.place`. Letters tell pages apart well, and the ink grows between frames.
MIN_CORRELATION = 0.86
MAX_MISSES = 4  # consecutive frames that flow cannot link, before a trail is abandoned
MAX_FRAMES = 600  # that are kept: 20 seconds at 30 a second


@dataclass
class PendingFrame:
    """A frame whose tip has no position on a page yet."""

    time: float
    down: bool | None
    pose: Matrix | None  # from the trail's first frame to this one; None if flow failed


# Each with its transform to the latest frame, if known.
ResolvedFrames = list[tuple[PendingFrame, Matrix | None]]


class PendingTrail:
    """The frames since the last one that had a page, linked by optical flow."""

    def __init__(self) -> None:
        self._frames: list[PendingFrame] = []
        self._odometer: Odometer | None = None
        self._pose: Matrix = IDENTITY
        self._step: Matrix = IDENTITY
        self._misses = 0

    def _estimate_pose(self, thumbnail: Thumbnail) -> Matrix | None:
        if self._odometer is None:
            self._odometer = Odometer(thumbnail, IDENTITY)
            self._pose = self._step = IDENTITY
            return self._pose
        pose = self._odometer.place(thumbnail, self._step @ self._pose, MIN_CORRELATION)
        self._misses = self._misses + 1 if pose is None else 0
        self._step = np.eye(3) if pose is None else pose @ np.linalg.inv(self._pose)
        self._pose = self._pose if pose is None else pose
        return pose

    def _resolve(self, pose: Matrix | None) -> ResolvedFrames:
        frames, self._frames, self._odometer, self._misses = self._frames, [], None, 0
        return [
            (each, None if pose is None or each.pose is None else pose @ np.linalg.inv(each.pose))
            for each in frames
        ]

    def add(self, thumbnail: Thumbnail, time: float, down: bool | None) -> ResolvedFrames:
        """Keep a frame that has no page. Return any frames that can now never be placed."""
        pose, lost = self._estimate_pose(thumbnail), []
        if self._misses > MAX_MISSES or (self._misses and len(self._frames) == 1):
            lost, pose = self._resolve(None), self._estimate_pose(thumbnail)
        self._frames.append(PendingFrame(time, down, pose))
        if len(self._frames) > MAX_FRAMES:
            lost.append((self._frames.pop(0), None))
        return lost

    def lift(self) -> None:
        """Note that the pen has left the paper."""
        if self._frames:
            self._frames.append(PendingFrame(self._frames[-1].time, False, None))

    def end(self, thumbnail: Thumbnail) -> ResolvedFrames:
        """Return every pending frame with its transform to this frame, which has a page."""
        return self._resolve(self._estimate_pose(thumbnail)) if self._frames else []
