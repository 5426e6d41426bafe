"""Where a pen's tip is in its camera's picture, and how high the camera is when it touches.

The camera is fixed to the pen. While the tip rests on one spot and the pen leans and turns, one
pixel sees that spot in every frame: the tip's. It may be hidden, or outside the picture.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from paragraph_py.errors import ParagraphError
from paragraph_py.geometry import Floats, Mask, Points, squared_lengths, with_ones
from paragraph_py.ink.height import height_at
from paragraph_py.recognition.match import Match

if TYPE_CHECKING:
    from paragraph_py.api import Pack

# Lengths in the picture are shares of its diagonal, which is 800 pixels at 640x480.
NOVELTY = 0.02  # that a corner must move for a view to count: a pen at rest proves nothing
SLIP = 0.008  # that the tip may stray from its spot; any further, it was lifted or it slid
LEAST_NOISE = 0.0006  # of a view's pose; a few views may agree better, by luck
MAX_ERROR = 0.004  # standard error of a tip that is accepted: 0.2 mm, with five lines in view
LEAST_VIEWS = 3  # two fix the tip, and a third checks it
LEAST_SHARE = 0.4  # of the views must touch the spot; the rest may be on their way to it
INDEPENDENT_VIEWS = 25  # more than these share their errors, and add no certainty
MAX_VIEWS = 200  # the latest
TRIALS = 48  # triples of views; with half of all views astray, 0.2% odds that none is sound
STEPS = 4  # of Gauss-Newton, on a problem that is nearly linear
CONTACT_QUANTILE = 0.75  # off the lens's axis, some leans make a touching tip seem a little lower
_RIDGE = 1e-9  # keeps views at one angle solvable; their error then rejects them


class CalibrationError(ParagraphError):
    """The frames do not show where the tip is. By its `code` the app says why in any language."""

    def __init__(self, message: str, code: str = "noPage") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Calibration:
    """What `Pen` needs to know of a pen."""

    tip: tuple[float, float]  # in the frame's pixels
    contact: float  # page units a pixel at the tip, when it touches
    error: float  # standard error of the tip, in pixels
    views: int  # at different angles, that agree on it


def _quantile(values: list[float], share: float) -> float:
    """numpy's own would bring numpy.ma into the browser."""
    return sorted(values)[int(share * len(values))]


def _seen(to_page: Floats, tips: Points) -> tuple[Floats, Floats]:
    """For (S, K, 3, 3) views and (S, 2) pixels: (S, K, 2) places, and (S, K, 2, 2) derivatives."""
    mapped = (to_page @ with_ones(tips)[:, None, :, None])[..., 0]
    depth = np.where(np.abs(mapped[..., 2:]) > _RIDGE, mapped[..., 2:], _RIDGE)
    places = mapped[..., :2] / depth
    slopes = to_page[..., :2, :2] - places[..., None] * to_page[..., 2:, :2]
    return places, slopes / depth[..., None]


def _steadiest(to_page: Floats, start: Floats) -> tuple[Points, Floats]:
    """For each of S groups of views, the pixel whose place varies least, and the normal matrix."""
    tips = np.tile(start, (len(to_page), 1))
    for _ in range(STEPS):
        places, slopes = (each - each.mean(axis=1, keepdims=True) for each in _seen(to_page, tips))
        design = slopes.reshape(len(tips), -1, 2)
        normal = design.transpose(0, 2, 1) @ design
        normal += _RIDGE * (1 + normal.trace(axis1=1, axis2=2))[:, None, None] * np.eye(2)
        pull = design.transpose(0, 2, 1) @ places.reshape(len(tips), -1, 1)
        tips = tips - np.linalg.solve(normal, pull)[..., 0]
    return tips, normal


def _touching(to_page: Floats, start: Floats, slip: float) -> Mask:
    """The views that agree on a tip and a spot, within `slip` page units."""
    # Multiples of irrational numbers spread evenly, and the browser has no numpy.random.
    shares = np.arange(1, TRIALS + 1)[:, None] * np.sqrt([2, 3, 5]) % 1
    triples = (shares * len(to_page)).astype(np.intp)
    tips, _ = _steadiest(to_page[triples], start)
    places, _ = _seen(to_page[None], tips)
    spots = places[np.arange(TRIALS)[:, None], triples].mean(axis=1, keepdims=True)
    strays = squared_lengths(places - spots)
    return strays[np.fmin(strays, slip**2).sum(axis=1).argmin()] < slip**2


class Calibrator:
    """Gathers the views of a pen that touches one spot at several angles."""

    def __init__(self, frame_size: tuple[int, int]) -> None:
        self._size = np.array(frame_size, np.float64)
        self._diagonal = math.hypot(*frame_size)
        self._views: deque[tuple[Match, Points]] = deque(maxlen=MAX_VIEWS)

    def __len__(self) -> int:
        return len(self._views)

    def add(self, match: Match) -> bool:
        """Take a frame's best match, and say whether it shows the page from a new angle."""
        corners = match.to_page(self._size * [(0, 0), (1, 0), (0, 1), (1, 1)])
        if known := [seen for view, seen in self._views if view.name == match.name]:
            moves = squared_lengths(np.array(known) - corners).max(axis=1)
            if moves.min() < NOVELTY**2 * squared_lengths(corners[3] - corners[0]):
                return False
        self._views.append((match, corners))
        return True

    def _on_one_page(self) -> list[Match]:
        pages: dict[object, list[Match]] = {}
        for match, _ in self._views:
            pages.setdefault(match.name, []).append(match)
        if not pages:
            raise CalibrationError("no page of the pack is in view; touch a spot among its print")
        return max(pages.values(), key=len)

    def result(self) -> Calibration:
        """The calibration so far. Raises `CalibrationError`, with the cause and the remedy."""
        alike = "the angles are too alike; keep the tip on its spot, and lean and turn the pen"
        matches = self._on_one_page()
        if len(matches) < LEAST_VIEWS:
            raise CalibrationError(alike, "anglesAlike")
        centre = self._size / 2
        to_page = np.linalg.inv(np.array([match.homography for match in matches]))
        _, slopes = _seen(to_page[None], centre[None])
        pixel = math.sqrt(
            _quantile(np.abs(np.linalg.det(slopes[0])).tolist(), 0.5)
        )  # in page units
        touching = _touching(to_page, centre, SLIP * self._diagonal * pixel)
        count = int(touching.sum())
        if count < max(LEAST_VIEWS, LEAST_SHARE * len(matches)):
            slipped = "the tip did not stay on one spot; press it down, and try again"
            raise CalibrationError(slipped, "tipSlipped")
        tips, normal = _steadiest(to_page[None, touching], centre)
        [places], _ = _seen(to_page[None, touching], tips)
        # Each view gives two numbers, and the tip and the spot take four.
        noise = math.sqrt(squared_lengths(places - places.mean(axis=0)).sum() / (2 * count - 4))
        noise = max(noise, LEAST_NOISE * self._diagonal * pixel)
        certainty = np.linalg.eigvalsh(normal[0])[0] * min(1, INDEPENDENT_VIEWS / count)
        error = noise / math.sqrt(certainty)
        if not error < MAX_ERROR * self._diagonal:
            raise CalibrationError(alike, "anglesAlike")
        x, y = tips[0].tolist()
        heights = [height_at(match, (x, y)) for match, kept in zip(matches, touching) if kept]
        return Calibration((x, y), _quantile(heights, CONTACT_QUANTILE), error, count)


def calibrate(pack: Pack, frames: Iterable[NDArray[np.uint8]]) -> Calibration:
    """Find a pen's tip and its contact height. Raises `CalibrationError`.

    Args:
        pack: has the page that is touched.
        frames: of one size, from a video or single pictures, in which the tip rests on one printed
            spot while the pen leans and turns. It may be lifted in some.
    """
    calibrator = None
    for frame in frames:
        if calibrator is None:
            calibrator = Calibrator((frame.shape[1], frame.shape[0]))
        for match in pack.find(frame)[:1]:
            calibrator.add(match)
    if calibrator is None:
        raise CalibrationError("there are no frames; give three or more")
    return calibrator.result()
