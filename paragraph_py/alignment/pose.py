"""Where a page is in space, and the camera's focal length, from a homography.

The camera is a pinhole with square pixels, whose axis meets the middle of the frame.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from paragraph_py.geometry import Floats, Matrix, Points, lattice, project

PHONE_FOCAL = 0.75  # of the frame's longer side: a main camera's 26 mm, in terms of 35 mm film
FOCAL_SPREAD = 0.1  # standard deviation of its logarithm, among cameras
FOCAL_RANGE = (0.25, 12.0)  # of the longer side: from an ultra-wide lens to a long zoom
# That spread never falls below this, so that a video's estimate can follow a zoom.
MIN_FOCAL_SPREAD = 0.004
POINT_ERROR = 0.0007  # of the longer side, by which a homography misplaces a point: a pixel at 720p
ROUNDS, CONVERGED = 12, 1e-4  # of Gauss-Newton; radians, or shares of the distance, in a last step
_LATTICE = lattice(0.1, 0.9, 4)


class Focal(NamedTuple):
    """An estimate of a focal length, with its uncertainty."""

    length: float  # pixels
    spread: float  # standard deviation of its logarithm; 0 if it was given

    @classmethod
    def of_a_phone(cls, frame_size: tuple[int, int]) -> Focal:
        """Return the prior for a phone's main camera."""
        return cls(PHONE_FOCAL * max(frame_size), FOCAL_SPREAD)


def _places_in_view(homography: Matrix, size: tuple[float, float], frame: Floats) -> Points:
    """Return (16, 2) points spread over the part of the page that the frame shows."""
    return project(np.linalg.inv(homography), _LATTICE * frame).clip(0, size)


def _nearest_rotation(matrix: Matrix) -> Matrix:
    left, _, right = np.linalg.svd(matrix)
    return left @ right


def _cross_matrix(x: float, y: float, z: float) -> Matrix:
    return np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])


def _decompose(to_rays: Matrix) -> tuple[Matrix, Floats]:
    """Return the rotation and translation nearest to a homography onto the plane z = 1."""
    x, y, origin = to_rays.T / math.sqrt(np.vdot(to_rays[:, :2], to_rays[:, :2]) / 2)
    return _nearest_rotation(np.array([x, y, _cross_matrix(*x) @ y]).T), origin


def camera_pose(
    homography: Matrix, size: tuple[float, float], frame_size: tuple[int, int], focal: Focal
) -> tuple[Floats, Focal]:
    """Find the pose that best explains the part of a page that is in view.

    A view says nothing of the focal length when it is square-on, and more as it tilts.

    Args:
        homography: from the page to the frame.
        size: the page's width and height.
        frame_size: the frame's.
        focal: what is known before this view.

    Returns:
        The (4, 4) matrix from (x, y, 0, 1) on the page to the camera's x right, y down and z ahead,
        and what is known of the focal length with this view.
    """
    frame, side = np.array(frame_size, np.float64), max(frame_size)
    on_page = _places_in_view(homography, size, frame)
    seen, middle = project(homography, on_page) - frame / 2, on_page.mean(axis=0)
    on_page, length = on_page - middle, focal.length
    to_rays = np.array([[1, 0, -frame[0] / 2], [0, 1, -frame[1] / 2], [0, 0, length]])
    centred = np.array([[1, 0, middle[0]], [0, 1, middle[1]], [0, 0, 1]])
    rotation, origin = _decompose(to_rays @ homography @ centred)

    # The unknowns: a turn, a move as a share of the distance, and the focal length's logarithm.
    unknowns, noise = 7 if focal.spread else 6, POINT_ERROR * side
    slopes = np.zeros((7, 2, len(seen)))
    for _ in range(ROUNDS):
        arms = rotation[:, :2] @ on_page.T
        x, y, z = arms + origin[:, None]
        rays, distance = np.array([x / z, y / z]), origin[2]
        slopes[3, 0] = slopes[4, 1] = length / z
        slopes[5] = -rays * (length / z)
        slopes[:3] = arms[[1, 2, 0], None] * slopes[[5, 3, 4]]
        slopes[:3] -= arms[[2, 0, 1], None] * slopes[[4, 5, 3]]
        slopes[3:6] *= distance
        slopes[6] = length * rays
        rows = slopes[:unknowns].reshape(unknowns, -1) / noise
        normal = rows @ rows.T + np.eye(unknowns)  # which damps what the view leaves open
        pull = rows @ (seen.T - length * rays).reshape(-1) / noise
        if focal.spread:
            normal[6, 6] += focal.spread**-2
            pull[6] += math.log(focal.length / length) * focal.spread**-2
        step = np.linalg.solve(normal, pull)
        step /= max(4 * np.abs(step).max(), 1)  # a quarter of a radian at most
        rotation = _nearest_rotation(rotation + _cross_matrix(*step[:3]) @ rotation)
        origin = origin + distance * step[3:6]
        if focal.spread:
            length = min(max(length * (1 + step[6]), FOCAL_RANGE[0] * side), FOCAL_RANGE[1] * side)
        if np.abs(step).max() < CONVERGED:
            break
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = rotation, origin - rotation[:, :2] @ middle
    spread = max(math.sqrt(np.linalg.inv(normal)[6, 6]), MIN_FOCAL_SPREAD) if focal.spread else 0.0
    return pose, Focal(float(length), spread)
