"""A simulated camera, in numpy alone: bent paper, perspective, light, a lens and a sensor."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from support.sheets import MM, Sheet, shrunk

GRID = 4  # pixels between the rays that are traced; the rest are interpolated
DESK, INK, PAPER, SKIN = 0.3, 0.12, 0.85, 0.45  # reflectances


def _bend(along, slope, extent):
    """Return how far points move along and out of the page, on paper that does not stretch."""
    steps = np.linspace(-extent, 2 * extent, 1201)
    angles, step = np.radians(slope(steps / extent)), steps[1] - steps[0]
    moves = ((np.cos(angles) - 1).cumsum() * step, np.sin(angles).cumsum() * step)
    return [np.interp(along, steps, move - move[600]) for move in moves]


def curl(degrees):
    """Return a slope function that steepens towards a book's gutter."""
    return lambda share: degrees * (1 - share.clip(0, 1)) ** 3


def folds(degrees, panels):
    """Return the slope function of a letter that was folded in a zigzag."""
    return lambda share: degrees * (-1) ** np.floor(share.clip(0, 0.999) * panels)


def _interpolate_grid(coarse, height, width):
    for axis, count in ((1, width), (0, height)):
        place = (np.arange(count, dtype=np.float32) + 0.5) / GRID
        low = place.astype(np.intp)
        share = np.expand_dims(place - np.floor(place), 1 - axis)
        first = coarse.take(low, axis).astype(np.float32)
        coarse = first + (coarse.take(low + 1, axis).astype(np.float32) - first) * share
    return coarse


def _sample_bilinear(image, x, y):
    """Bilinear, with the origin at the corner of the first pixel."""
    height, width = image.shape
    x, y = (x - 0.5).clip(0, width - 1.01), (y - 0.5).clip(0, height - 1.01)
    at = y.astype(np.int32) * width + x.astype(np.int32)
    x, y, flat = x - np.floor(x), y - np.floor(y), image.reshape(-1)
    top = flat.take(at) * (1 - x) + flat.take(at + 1) * x
    return top * (1 - y) + (flat.take(at + width) * (1 - x) + flat.take(at + width + 1) * x) * y


def _convolve(image, weights, axis):
    reach = len(weights) // 2
    padded = np.pad(image, [(reach, reach) if a == axis else (0, 0) for a in (0, 1)], "edge")
    windows = np.lib.stride_tricks.sliding_window_view(padded, len(weights), axis)
    return sum(windows[..., i] * float(w / weights.sum()) for i, w in enumerate(weights))


@dataclass(frozen=True)
class Shot:
    """One simulated photograph of a sheet, with its ground truth."""

    sheet: Sheet
    span: float = 190  # millimetres of paper across the frame's width, at its middle
    aim: tuple[float, float] = (0.5, 0.5)  # shares of the page's width and height
    turn: float = 7  # degrees about the optical axis
    tilt: float = 10  # degrees away from square-on,
    towards: float = 20  # about an axis this many degrees from the lines of print
    frame: tuple[int, int] = (1280, 720)
    across: Callable | None = None  # the paper's slope, from left to right
    down: Callable | None = None  # and from top to bottom
    light: float = 1
    tint: tuple[float, float, float] | None = None  # gives an RGB frame
    shadow: float = 0  # the share of the light that a hand's shadow takes
    fingers: int = 0
    blur: float = 0.8  # pixels: the lens's sigma
    shake: int = 1  # pixels of smear along the rows; odd
    noise: float = 2  # grey levels
    seed: int = 0

    def _plane_to_frame(self):
        """(3, 4): points about the aim, with their height off the desk, to pixels."""

        def rotation(degrees, axes):
            c, s = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
            matrix = np.eye(3)
            matrix[np.ix_(axes, axes)] = [[c, -s], [s, c]]
            return matrix

        width, height = self.frame
        focal = 0.8 * max(self.frame)  # a phone's main lens
        pose = rotation(self.turn + self.towards, (0, 1)) @ rotation(self.tilt, (1, 2))
        pose = pose @ rotation(-self.towards, (0, 1))
        lens = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
        return lens @ np.column_stack([pose, (0, 0, focal * self.span * MM / width)])

    def to_frame(self, xy):
        """Return the true frame pixels of (N, 2) positions on the page, in points."""
        xy = np.asarray(xy, float)
        space = np.ones((len(xy), 4))
        space[:, :2], space[:, 2] = xy - np.multiply(self.aim, self.sheet.size), 0
        for axis, slope in enumerate((self.across, self.down)):
            if slope:
                along, out = _bend(xy[:, axis], slope, self.sheet.size[axis])
                space[:, axis] += along
                space[:, 2] -= out
        seen = space @ self._plane_to_frame().T
        return seen[:, :2] / seen[:, 2:]

    def to_page(self, pixels):
        """Return the true page positions of (N, 2) pixels: the inverse of `to_frame`."""
        inverse = np.linalg.inv(self._plane_to_frame()[:, [0, 1, 3]])

        def on_desk(pixels):
            rays = pixels @ inverse[:, :2].T + inverse[:, 2]
            return rays[:, :2] / np.maximum(rays[:, 2:], 1e-9)

        wanted = on_desk(np.asarray(pixels, float))
        xy = wanted + np.multiply(self.aim, self.sheet.size)
        for _ in range(10 if self.across or self.down else 0):
            xy += 0.8 * (wanted - on_desk(self.to_frame(xy)))
        return xy

    def _reflectance(self):
        width, height = self.frame
        rays = np.meshgrid(*(np.arange(side // GRID + 2) * GRID for side in self.frame))
        places = self.to_page(np.stack(rays, -1).reshape(-1, 2)) / self.sheet.size
        u, v = (_interpolate_grid(each.reshape(rays[0].shape), height, width) for each in places.T)
        rows, columns = self.sheet.grey.shape
        factor = max(round(columns / self.sheet.size[0] * self.span * MM / width), 1)
        ink = _sample_bilinear(
            shrunk(self.sheet.grey, factor), u * columns / factor, v * rows / factor
        )
        on_paper = (np.abs(u - 0.5) < 0.5) & (np.abs(v - 0.5) < 0.5)
        return np.where(on_paper, INK + (PAPER - INK) / 255 * ink, np.float32(DESK))

    def image(self):
        """Take the photograph."""
        rng = np.random.default_rng(self.seed)
        scene = self._reflectance()
        width, height = self.frame
        x = np.linspace(0, 1, width, dtype=np.float32)
        y = np.linspace(0, 1, height, dtype=np.float32)[:, None]
        for finger in range(self.fingers):
            middle = 0.25 + 0.14 * finger + 0.1 * y
            scene[np.hypot((x - middle) / 0.055, (y - 1) / 0.7) < 1] = SKIN
        if self.shadow:
            edge = 0.6 * x + 0.4 * y + 0.05 * np.sin(14 * y) - 0.5
            scene *= 1 - self.shadow * (edge * 60).clip(0, 1)
        scene *= 255 * self.light * (1 - 0.15 * x)
        reach = math.ceil(2.5 * self.blur)
        lens = np.exp(-0.5 * (np.arange(-reach, reach + 1) / self.blur) ** 2)
        scene = _convolve(_convolve(scene, np.convolve(lens, np.ones(self.shake)), 1), lens, 0)
        if self.tint:
            scene = scene[..., None] * np.float32(self.tint)
        scene += self.noise * rng.standard_normal(scene.shape, np.float32)
        return scene.round().clip(0, 255).astype(np.uint8)

    def error(self, match, unit=1.0):
        """Return the median millimetres by which a match misplaces the print in view.

        `unit` is the match's page unit, in points.
        """
        shares = np.linspace(0.1, 0.9, 41)
        xy = np.stack(np.meshgrid(shares, shares), -1).reshape(-1, 2) * self.sheet.size
        pixels = self.to_frame(xy)
        seen = ((pixels > 0) & (pixels < self.frame)).all(axis=1)
        return np.median(np.hypot(*(match.to_page(pixels[seen]) * unit - xy[seen]).T)) / MM
