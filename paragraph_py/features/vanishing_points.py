"""Rectifying a table or form by the vanishing points of its rules."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.features.lanes import Grey, blur
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.features.resample import resample
from paragraph_py.features.rules import remove_rules
from paragraph_py.geometry import Floats, Matrix, project, within

BLOCK = 12  # pixels across a block, in which one straight edge is sought
MIN_COHERENCE = 0.8  # the coherence of a block's gradients; print has less
MIN_SLOPE = 2.0  # grey levels a pixel, root mean square: more than noise
MIN_BLOCKS = 12  # that must agree on where the vertical rules meet
RULED_SHARE = 0.04  # of all the blocks must agree on where the horizontal rules meet
ROW_STEP = 3  # one row of blocks in so many is enough to find those, and most frames have none
TOLERANCES = (0.3, 0.15, 0.06, 0.03, 0.015)  # radians by which an edge may miss, round by round
MAX_DEPTH_CHANGE = 0.8  # the change in depth across half of the frame, over the depth at its middle
# The least lengths of rules. Small print runs together down a column, and must not pass for one.
HORIZONTAL_PIXELS, VERTICAL_PIXELS = 140, 54
MAX_PIXELS = 1280 * 720  # a larger frame is reduced to this many, for which those lengths are given


def straight_edges(grey: Grey, step: int = 1) -> tuple[Floats, Floats]:
    """Find the blocks whose edges are parallel, in one of every `step` rows of blocks.

    Return (N, 2) middles and (N,) normal angles.
    """
    rows, columns = (max(side - 2, 0) // BLOCK for side in grey.shape)
    if not rows * columns:
        return np.empty((0, 2)), np.empty(0)
    lines = np.arange(BLOCK + 2)[:, None] + BLOCK * np.arange(0, rows, step)
    pixels = grey[lines, : columns * BLOCK + 2].astype(np.float32)
    # Scharr's kernel, whose directions are true to a fraction of a degree
    dx, dy = pixels[..., 2:] - pixels[..., :-2], pixels[2:] - pixels[:-2]
    dx, dy = 0.3 * (dx[2:] + dx[:-2]) + dx[1:-1], 0.3 * (dy[..., 2:] + dy[..., :-2]) + dy[..., 1:-1]
    xx, xy, yy = (
        np.einsum("ijk,ijk->jk", *pair).reshape(-1, BLOCK) @ np.ones(BLOCK, np.float32)
        for pair in ((dx, dx), (dx, dy), (dy, dy))
    )
    strong = xx + yy > (3.2 * MIN_SLOPE * BLOCK) ** 2  # with the kernel's gain
    blocks = (strong & (np.hypot(xx - yy, 2 * xy) > MIN_COHERENCE * (xx + yy))).nonzero()[0]
    middles = np.stack(np.divmod(blocks, columns)[::-1], axis=1) * (BLOCK, step * BLOCK)
    return middles + (BLOCK / 2 + 1), np.arctan2(2 * xy, xx - yy)[blocks] / 2


def vanishing_point(xy: Floats, normals: Floats, guess: float, fewest: float) -> Floats | None:
    """Find the (3,) homogeneous point where most edges of about one direction meet.

    Args:
        xy: (N, 2) the edges' middles, scaled to lie within [-1, 1].
        normals: (N,) the angles of their normals.
        guess: about what that angle is for the edges sought.
        fewest: with fewer edges agreeing, the result is None.
    """
    sides = np.stack([np.cos(normals), np.sin(normals)], axis=1)
    lines = np.column_stack([sides, -(sides * xy).sum(axis=1)])
    along, aside = (-math.sin(guess), math.cos(guess), 0), (math.cos(guess), math.sin(guess), 0)
    free, point = np.array([aside, (0, 0, 1)]), np.array(along)
    for spread in TOLERANCES:
        weights = 1 / (1 + (lines @ point / spread) ** 2) ** 2
        terms = lines @ free.T
        normal = (terms.T * weights) @ terms + 0.01 * np.eye(2)
        point = along - np.linalg.solve(normal, (terms.T * weights) @ (lines @ along)) @ free
    agreeing = (np.abs(lines @ point) < 2 * TOLERANCES[-1]).sum()
    return point if agreeing >= fewest and abs(point[2]) < MAX_DEPTH_CHANGE else None


def _commonest_angle(normals: Floats) -> float:
    votes = np.bincount((normals * (18 / math.pi) + 18).astype(np.intp) % 18, minlength=18)
    return (int((votes + np.roll(votes, 1)).argmax()) * math.pi) / 18


def _shift(by: tuple[float, float]) -> Matrix:
    return np.array([[1, 0, by[0]], [0, 1, by[1]], [0, 0, 1]])


def _rectify(pyramid: Pyramid, plane_to_frame: Matrix, step: float) -> tuple[Grey, Matrix]:
    """Resample a plane at one pixel to `step` of its units, as far as the frame shows it."""
    size = np.array([pyramid.width, pyramid.height])
    corners = project(
        np.linalg.inv(plane_to_frame), np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * size
    )
    low, high = (
        each.clip(-0.7 * size.max(), 0.7 * size.max()) for each in (corners.min(0), corners.max(0))
    )
    to_frame = plane_to_frame @ np.array([[step, 0, low[0]], [0, step, low[1]], [0, 0, 1]])
    width, height = ((high - low) / step + 1).astype(int).tolist()
    return resample(pyramid, to_frame, width, height), to_frame


def _smoothed(pyramid: Pyramid, level: int) -> Pyramid:
    """Blur a level slightly, since coarser sampling would break its thin rules into dashes."""
    blurred = blur(pyramid.sums(level), 10, (1, 1)) >> 8
    return Pyramid(blurred[: pyramid.height >> level, : pyramid.width >> level].astype(np.uint8))


def rectify_by_rules(pyramid: Pyramid) -> tuple[Pyramid, Matrix] | None:
    """Resample a frame so that its rules are horizontal and vertical, and erase them.

    Return the image and the map from it to the frame, or None if the frame has no rules.
    """
    reduction = max(math.sqrt(pyramid.width * pyramid.height / MAX_PIXELS), 1)
    level = int(math.log2(reduction))
    step = reduction / 2**level  # pixels of that level
    if reduction > 1:
        pyramid = _smoothed(pyramid, level)
    radius, middle = max(pyramid.width, pyramid.height) / 2, (pyramid.width / 2, pyramid.height / 2)
    xy, normals = straight_edges(pyramid.image, ROW_STEP)
    fewest = RULED_SHARE * pyramid.width * pyramid.height / BLOCK**2 / ROW_STEP
    if len(xy) < fewest:
        return None
    rows = vanishing_point((xy - middle) / radius, normals, _commonest_angle(normals), fewest)
    if rows is None:
        return None
    x, y, depth = (rows / math.hypot(*rows[:2])).tolist()
    plane = _shift(middle) @ np.array([[x, -y, 0], [y, x, 0], [depth / radius, 0, 1]])
    image, to_frame = _rectify(pyramid, plane, step)

    # Without the horizontal rules, the vertical ones stand clear, and show where they meet.
    xy, normals = straight_edges(remove_rules(image, HORIZONTAL_PIXELS, 0))
    inside = within(project(to_frame, xy), (pyramid.width, pyramid.height), BLOCK * step)
    xy = project(np.linalg.inv(plane) @ to_frame, xy[inside]) / radius
    if (columns := vanishing_point(xy, normals[inside], 0.0, MIN_BLOCKS)) is not None:
        x, _, depth = (columns / columns[1]).tolist()
        plane = plane @ np.array([[1, x, 0], [0, 1, 0], [0, depth / radius, 1]])
        image, to_frame = _rectify(pyramid, plane, step)
    unruled = remove_rules(image, HORIZONTAL_PIXELS, VERTICAL_PIXELS)
    return Pyramid(unruled), np.diag([2**level, 2**level, 1]) @ to_frame
