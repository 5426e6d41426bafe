"""Simulated handwriting: known paths, a wobbling pen with a camera on it, and the ink it leaves."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from support.camera import Shot
from support.sheets import MM, Sheet

FPS = 30
FRAME = (640, 480)
INK_WIDTH, INK_GREY = 0.35, 70  # millimetres: a blue ballpoint
BODY_GREY = 60


def _polyline(knots):
    """Return dense points along straight lines between some corners."""
    knots = np.asarray(knots, float)
    return np.concatenate([np.linspace(a, b, 200) for a, b in pairwise(knots)])


def _shapes():
    t = np.linspace(0, 1, 2000)
    turn = 2 * math.pi * t
    # Two oscillators and a drift make a cursive hand; their slow changes make different letters.
    tall = 1.6 + 0.9 * np.sin(1.7 * turn + 1)
    cursive = (22 * t + 1.1 * np.sin(6 * turn + 0.9 * np.sin(2.3 * turn)), tall * np.cos(6 * turn))
    return {
        "underline": np.stack([36 * t, 0.3 * np.sin(1.3 * turn)], 1),
        "ring": np.stack([9 * np.cos(1.1 * turn), 4 * np.sin(1.1 * turn)], 1),
        "loops": np.stack([18 * t + 2 * np.sin(4 * turn), 2.5 * np.cos(4 * turn)], 1),
        "cursive": np.stack(cursive, 1),
        "capitals": _polyline([(0, 6), (0, 0), (3, 4), (6, 0), (6, 6), (11, 6), (11, 0), (16, 6)]),
    }


SHAPES = {name: (xy - (xy.min(axis=0) + xy.max(axis=0)) / 2) * MM for name, xy in _shapes().items()}


def _arc_lengths(path):
    return np.append(0, np.hypot(*np.diff(path, axis=0).T).cumsum())


def _points_along(path, distances):
    return np.stack([np.interp(distances, _arc_lengths(path), axis) for axis in path.T], -1)


def _distances(xy, line):
    """Return the distance from each point to a line."""
    dense = _points_along(line, np.arange(0, _arc_lengths(line)[-1] + 0.02, 0.02))
    return np.array([np.hypot(*(dense - place).T).min() for place in xy])


def measure_strokes(strokes, path):
    """Return the ink's RMS error in millimetres, and the share of the path within 0.3 mm of it."""
    lines = [stroke.points for stroke in strokes]
    if not lines:
        return math.nan, 0.0
    ink = np.concatenate(
        [_points_along(xy, np.arange(0, _arc_lengths(xy)[-1] + 0.1, 0.3)) for xy in lines]
    )
    truth = _points_along(path, np.arange(0, _arc_lengths(path)[-1], 0.3))
    nearest = np.min([_distances(truth, line) for line in lines], axis=0)
    return math.sqrt((_distances(ink, path) ** 2).mean()) / MM, (nearest < 0.3 * MM).mean()


@dataclass(frozen=True)
class Writing:
    """One stroke on a sheet, filmed from the pen. The tip is in the middle of the frame."""

    sheet: Sheet
    path: np.ndarray  # (N, 2) points
    speed: float = 30  # millimetres a second
    span: float = 33  # millimetres across the frame
    tilt: float = 25  # degrees, about which the pen wobbles
    turn: float = 20
    towards: float = 40
    exposure: float = 1 / 120  # seconds
    body: bool = True  # the pen's own cone is in view
    seed: int = 0

    @property
    def times(self):
        return np.arange(math.ceil(_arc_lengths(self.path)[-1] / MM / self.speed * FPS) + 1) / FPS

    def tip(self, time):
        """Return the tip's true position, in points."""
        return _points_along(self.path, np.asarray(time) * self.speed * MM)

    def shot(self, time, lift=0.0):
        """Return the camera's pose, with the pen `lift` millimetres further from the paper."""
        phases = np.random.default_rng(self.seed).uniform(0, 2 * math.pi, 3)
        sway = np.sin(2 * math.pi * np.array([1.3, 0.9, 1.7]) * time + phases)
        return Shot(
            self.sheet,
            span=self.span + lift / 0.8,
            aim=tuple(self.tip(time) / self.sheet.size),
            turn=self.turn + 4 * sway[0],
            tilt=self.tilt + 4 * sway[1],
            towards=self.towards + 8 * sway[2],
            frame=FRAME,
            noise=0,
        )

    def _leave_ink(self, grey, start, stop):
        scale = grey.shape[1] / self.sheet.size[0]
        radius = INK_WIDTH * MM * scale / 2
        reach = np.arange(-math.ceil(radius), math.ceil(radius) + 1)
        for x, y in self.tip(np.linspace(start, stop, 40)) * scale:
            rows, columns = int(y) + reach[:, None], int(x) + reach
            cover = (radius + 0.5 - np.hypot(columns + 0.5 - x, rows + 0.5 - y)).clip(0, 1)
            grey[rows, columns] = np.minimum(grey[rows, columns], 255 - (255 - INK_GREY) * cover)

    def _exposed(self, shot, time, rng):
        sharp = shot.image().astype(np.float32)
        ends = shot.to_frame(self.tip([time - self.exposure / 2, time + self.exposure / 2]))
        smear = np.linspace(-0.5, 0.5, 9)[:, None] * (ends[1] - ends[0])
        padded = np.pad(sharp, 32, "edge")
        shifts = smear.round().clip(-32, 32).astype(int) + 32
        image = sum(padded[y : y + FRAME[1], x : x + FRAME[0]] for x, y in shifts) / len(shifts)
        if self.body:
            y, x = np.ogrid[-FRAME[1] // 2 : FRAME[1] // 2, -FRAME[0] // 2 : FRAME[0] // 2]
            image[np.abs(x - 0.4 * y) < 0.33 * y] = BODY_GREY
        image += 2.5 * rng.standard_normal(image.shape, np.float32)
        return image.clip(0, 255).astype(np.uint8)

    def frames(self):
        """Yield each frame's time and image."""
        rng = np.random.default_rng(self.seed)
        low = np.maximum(self.path.min(axis=0) - 2 * self.span * MM, 0)
        high = np.minimum(self.path.max(axis=0) + 2 * self.span * MM, self.sheet.size)
        # Only the paper near the stroke is photographed, which is much quicker.
        scale = self.sheet.grey.shape[1] / self.sheet.size[0]
        (left, top), (right, bottom) = (np.array([low, high]) * scale).astype(int)
        grey = self.sheet.grey[top:bottom, left:right].copy()
        piece = Sheet(grey, (grey.shape[1] / scale, grey.shape[0] / scale))
        near = replace(self, sheet=piece, path=self.path - np.array([left, top]) / scale)
        for time in self.times:
            near._leave_ink(grey, time - 1 / FPS, time)
            yield float(time), near._exposed(near.shot(time), time, rng)
