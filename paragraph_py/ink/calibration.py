"""Calibrate a pen: find the tip's pixel, and the camera's height when the tip touches.

The camera is fixed to the pen. While the tip rests on one spot and the pen leans and turns, one
pixel sees that spot in every frame. That pixel is the tip's, even if it is hidden or outside the
frame.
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

# Lengths in the frame are shares of its diagonal, which is 800 pixels at 640x480.
MIN_VIEW_CHANGE = 0.02  # that a corner must move for a view to count; a resting pen adds nothing
MAX_SLIP = 0.008  # of the tip from its spot; any further, it was lifted or it slid
MIN_NOISE = 0.0006  # assumed for a view's pose, since a few views may agree better by luck
MAX_ERROR = 0.004  # the largest standard error of the tip: 0.2 mm, with five lines in view
MIN_VIEWS = 3  # two fix the tip, and a third checks it
MIN_INLIER_SHARE = 0.4  # of the views; the rest may be on their way to the spot
INDEPENDENT_VIEWS = 25  # more than these share their errors, and add no certainty
MAX_VIEWS = 200  # only the latest are kept
RANSAC_TRIALS = 48  # triples of views; if half are outliers, 0.2% odds that no triple is clean
GAUSS_NEWTON_STEPS = 4  # the problem is nearly linear
CONTACT_QUANTILE = 0.75  # off the lens's axis, some leans make a touching tip seem a little lower
_RIDGE = 1e-9  # keeps views at a single angle solvable; their large error then rejects them


class CalibrationError(ParagraphError):
    """The frames do not locate the tip. The app uses `code` to say why in any language."""

    def __init__(self, message: str, code: str = "noPage") -> None:
        super().__init__(message)
        self.code = code


@dataclass(frozen=True)
class Calibration:
    """The `tip` and `contact` that `Pen` takes, and how well they are known."""

    tip: tuple[float, float]  # in the frame's pixels
    contact: float  # page units per pixel at the tip, while it touches the paper
    error: float  # standard error of the tip, in pixels
    views: int  # how many views, at different angles, agree on it


def _quantile(values: list[float], share: float) -> float:
    """Return a quantile. `np.quantile` would pull numpy.ma into the browser's bundle."""
    return sorted(values)[int(share * len(values))]


def _project_tips(frame_to_page: Floats, tips: Points) -> tuple[Floats, Floats]:
    """Project S tip pixels through (S, K, 3, 3) views.

    Returns:
        (S, K, 2) positions on the page, and their (S, K, 2, 2) Jacobians.
    """
    mapped = (frame_to_page @ with_ones(tips)[:, None, :, None])[..., 0]
    depth = np.where(np.abs(mapped[..., 2:]) > _RIDGE, mapped[..., 2:], _RIDGE)
    positions = mapped[..., :2] / depth
    jacobians = frame_to_page[..., :2, :2] - positions[..., None] * frame_to_page[..., 2:, :2]
    return positions, jacobians / depth[..., None]


def _fit_tips(frame_to_page: Floats, start: Floats) -> tuple[Points, Floats]:
    """For each of S groups of views, find the pixel whose position on the page varies least.

    Returns:
        (S, 2) pixels, and the (S, 2, 2) normal matrices of their fits.
    """
    tips = np.tile(start, (len(frame_to_page), 1))
    for _ in range(GAUSS_NEWTON_STEPS):
        positions, jacobians = (
            each - each.mean(axis=1, keepdims=True) for each in _project_tips(frame_to_page, tips)
        )
        design = jacobians.reshape(len(tips), -1, 2)
        normal = design.transpose(0, 2, 1) @ design
        normal += _RIDGE * (1 + normal.trace(axis1=1, axis2=2))[:, None, None] * np.eye(2)
        gradient = design.transpose(0, 2, 1) @ positions.reshape(len(tips), -1, 1)
        tips = tips - np.linalg.solve(normal, gradient)[..., 0]
    return tips, normal


def _find_inliers(frame_to_page: Floats, start: Floats, slip: float) -> Mask:
    """Return a mask of the views that agree on a tip within `slip` page units, by RANSAC."""
    # Multiples of irrational numbers spread evenly, and the browser has no numpy.random.
    shares = np.arange(1, RANSAC_TRIALS + 1)[:, None] * np.sqrt([2, 3, 5]) % 1
    triples = (shares * len(frame_to_page)).astype(np.intp)
    tips, _ = _fit_tips(frame_to_page[triples], start)
    positions, _ = _project_tips(frame_to_page[None], tips)
    spots = positions[np.arange(RANSAC_TRIALS)[:, None], triples].mean(axis=1, keepdims=True)
    residuals = squared_lengths(positions - spots)
    return residuals[np.fmin(residuals, slip**2).sum(axis=1).argmin()] < slip**2


class Calibrator:
    """Collects views of a pen that touches one spot at several angles, and fits the tip."""

    def __init__(self, frame_size: tuple[int, int]) -> None:
        self._size = np.array(frame_size, np.float64)
        self._diagonal = math.hypot(*frame_size)
        self._views: deque[tuple[Match, Points]] = deque(maxlen=MAX_VIEWS)

    def __len__(self) -> int:
        return len(self._views)

    def add(self, match: Match) -> bool:
        """Add a frame's best match if it shows the page from a new angle, and return whether so."""
        corners = match.to_page(self._size * [(0, 0), (1, 0), (0, 1), (1, 1)])
        if known := [seen for view, seen in self._views if view.name == match.name]:
            moves = squared_lengths(np.array(known) - corners).max(axis=1)
            if moves.min() < MIN_VIEW_CHANGE**2 * squared_lengths(corners[3] - corners[0]):
                return False
        self._views.append((match, corners))
        return True

    def _views_of_main_page(self) -> list[Match]:
        pages: dict[object, list[Match]] = {}
        for match, _ in self._views:
            pages.setdefault(match.name, []).append(match)
        if not pages:
            raise CalibrationError("no page of the pack is in view; touch a spot among its print")
        return max(pages.values(), key=len)

    def result(self) -> Calibration:
        """Return the calibration so far.

        Raises `CalibrationError`, with the cause and the remedy.
        """
        too_alike = "the angles are too alike; keep the tip on its spot, and lean and turn the pen"
        matches = self._views_of_main_page()
        if len(matches) < MIN_VIEWS:
            raise CalibrationError(too_alike, "anglesAlike")
        centre = self._size / 2
        frame_to_page = np.linalg.inv(np.array([match.homography for match in matches]))
        _, jacobians = _project_tips(frame_to_page[None], centre[None])
        pixel_areas = np.abs(np.linalg.det(jacobians[0])).tolist()
        pixel = math.sqrt(_quantile(pixel_areas, 0.5))  # in page units
        inliers = _find_inliers(frame_to_page, centre, MAX_SLIP * self._diagonal * pixel)
        count = int(inliers.sum())
        if count < max(MIN_VIEWS, MIN_INLIER_SHARE * len(matches)):
            slipped = "the tip did not stay on one spot; press it down, and try again"
            raise CalibrationError(slipped, "tipSlipped")
        tips, normal = _fit_tips(frame_to_page[None, inliers], centre)
        [positions], _ = _project_tips(frame_to_page[None, inliers], tips)
        # Each view gives two numbers, and the tip and the spot take four.
        noise = math.sqrt(
            squared_lengths(positions - positions.mean(axis=0)).sum() / (2 * count - 4)
        )
        noise = max(noise, MIN_NOISE * self._diagonal * pixel)
        certainty = np.linalg.eigvalsh(normal[0])[0] * min(1, INDEPENDENT_VIEWS / count)
        error = noise / math.sqrt(certainty)
        if not error < MAX_ERROR * self._diagonal:
            raise CalibrationError(too_alike, "anglesAlike")
        x, y = tips[0].tolist()
        heights = [height_at(match, (x, y)) for match, kept in zip(matches, inliers) if kept]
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
