"""The tip's path while its page is not known, or not known by its print."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np

from paragraph_py.features.lanes import Grey
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.geometry import IDENTITY, Floats, Mask, Matrix
from paragraph_py.tracking.flow import Thumbnail
from paragraph_py.tracking.odometer import Odometer

GLYPH_LEVEL = 2  # of the pyramid, at which a pen's camera still tells letters apart
MEMORY, MIN_FRAMES = 45, 10  # moving frames that are averaged: at most, and before it tells
# Mean contrast, and times its usual change: a line of print that slides along itself has less.
FIXED, STEADINESS = 0.02, 2.5
MOVED = 0.02  # mean change of contrast between frames, above that of noise
DARK, THICK = 0.55, 3  # of the paper's brightness, and pixels from the edge, in no printed stroke
HALO = 4  # pixels around the body, in which it raises the contrast of the paper
LEARN_EVERY = 3  # frames
LIKENESS = 0.86  # see `Odometer.place`; letters tell pages apart well, and ink grows between frames
PATIENCE = 4  # frames that join no other, before a trail is given up
MAX_FRAMES = 600


def _grown(mask: Mask, pixels: int) -> Mask:
    mask = mask.copy()
    for _ in range(pixels):
        mask[1:] |= mask[:-1]
        mask[:-1] |= mask[1:]
        mask[:, 1:] |= mask[:, :-1]
        mask[:, :-1] |= mask[:, 1:]
    return mask


def _fixed(grey: Grey, tip: Floats, learned: Mask | None) -> Mask:
    """Mark what is too thick and dark to be print, the ink's end, and what has stayed in place."""
    paper = np.sort(grey[::8, ::8], axis=None)[-1 - grey.size // 640]
    thick = _grown(~_grown(grey > DARK * paper, THICK), THICK + 2)
    (left, top), (right, bottom) = (tip + np.array([[-THICK], [THICK + 1]])).clip(0).astype(int)
    thick[top:bottom, left:right] = True
    return _grown(thick if learned is None else thick | learned, HALO)


class Body:
    """What moves with the camera: the pen, its shadow, a finger. It says nothing of the paper."""

    def __init__(self) -> None:
        self._mean: Floats | None = None
        self._last: Floats | None = None
        self._change: Floats | float = 0.0  # the usual distance from the mean
        self._frames = self._seen = 0
        self._learned: Mask | None = None

    def thumbnail(self, pyramid: Pyramid, tip: Floats) -> Thumbnail:
        """Copy a frame, with the body marked in it, and learn from it."""
        thumbnail = Thumbnail(pyramid, GLYPH_LEVEL)
        self._seen += 1
        if self._last is not None and self._last.shape != thumbnail.shape:
            self._mean = self._last = self._learned = None
            self._frames, self._change = 0, 0.0
        thumbnail.fixed = partial(_fixed, thumbnail.grey, tip / 2**thumbnail.level, self._learned)
        if self._seen % LEARN_EVERY or self._frames < MIN_FRAMES:
            self._learn(thumbnail.contrast)
        return thumbnail

    def _learn(self, contrast: Floats) -> None:
        if self._last is not None and np.abs(contrast - self._last)[::2, ::2].mean() < MOVED:
            return
        self._last, self._frames = contrast, min(self._frames + 1, MEMORY)
        mean = contrast if self._mean is None else self._mean
        change, gain = contrast - mean, np.float32(1 / self._frames)
        self._mean = mean + change * gain
        self._change = self._change + (np.abs(change) - self._change) * gain
        if self._frames >= MIN_FRAMES:
            self._learned = np.abs(self._mean) > FIXED + STEADINESS * self._change


@dataclass
class Waiting:
    """A frame whose tip has no place on a page yet."""

    time: float
    down: bool | None
    pose: Matrix | None  # from the trail's first frame to this one, if the two could be joined


Settled = list[tuple[Waiting, Matrix | None]]  # each with its map to the latest frame, if known


class Trail:
    """The frames since the last one that had a page, joined by the picture's motion."""

    def __init__(self) -> None:
        self._frames: list[Waiting] = []
        self._odometer: Odometer | None = None
        self._pose: Matrix = IDENTITY
        self._step: Matrix = IDENTITY
        self._misses = 0

    def _link(self, thumbnail: Thumbnail) -> Matrix | None:
        if self._odometer is None:
            self._odometer = Odometer(thumbnail, IDENTITY)
            self._pose = self._step = IDENTITY
            return self._pose
        pose = self._odometer.place(thumbnail, self._step @ self._pose, LIKENESS)
        self._misses = self._misses + 1 if pose is None else 0
        self._step = np.eye(3) if pose is None else pose @ np.linalg.inv(self._pose)
        self._pose = self._pose if pose is None else pose
        return pose

    def _settle(self, pose: Matrix | None) -> Settled:
        frames, self._frames, self._odometer, self._misses = self._frames, [], None, 0
        return [
            (each, None if pose is None or each.pose is None else pose @ np.linalg.inv(each.pose))
            for each in frames
        ]

    def add(self, thumbnail: Thumbnail, time: float, down: bool | None) -> Settled:
        """Keep a frame that has no page, and give back those that now never will have."""
        pose, lost = self._link(thumbnail), []
        if self._misses > PATIENCE or (self._misses and len(self._frames) == 1):
            lost, pose = self._settle(None), self._link(thumbnail)
        self._frames.append(Waiting(time, down, pose))
        if len(self._frames) > MAX_FRAMES:
            lost.append((self._frames.pop(0), None))
        return lost

    def lift(self) -> None:
        """Note that the pen has left the paper."""
        if self._frames:
            self._frames.append(Waiting(self._frames[-1].time, False, None))

    def end(self, thumbnail: Thumbnail) -> Settled:
        """Give back every frame, now that this one has a page."""
        return self._settle(self._link(thumbnail)) if self._frames else []
