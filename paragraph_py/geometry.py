"""Points and plane transforms. Always (x, y), with y down."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Points = NDArray[np.floating[Any]]  # (N, 2)
Matrix = NDArray[np.floating[Any]]  # (3, 3), acting on columns (x, y, 1)
Indices = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]

IDENTITY = np.eye(3)

_HORIZON = 1e-9  # depth given to points behind the camera, which sends them far out of view
_RIDGE = 1e-9 * np.eye(8)  # keeps collinear points solvable; callers reject the result


def project(matrix: Matrix, points: Points) -> Points:
    """Apply a homography to (N, 2) points. Its last row must be positive on visible points."""
    # With points as columns, numpy's inner loops run along N, and not along 2.
    mapped = matrix[:, :2] @ points.T
    mapped += matrix[:, 2:]
    out = np.empty((len(points), 2))
    np.divide(mapped[:2], np.maximum(mapped[2], _HORIZON), out=out.T)
    return out


def area_scales(matrix: Matrix, points: Points) -> Floats:
    """Return the (N,) factors by which a homography scales small areas; negative if it mirrors."""
    (a, b, c), (d, e, f), (g, h, i) = matrix.tolist()
    determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    depth = np.maximum(points @ matrix[2, :2] + i, _HORIZON)
    scales: Floats = determinant / (depth * depth * depth)
    return scales


def foreshortening(matrix: Matrix, point: Floats) -> float:
    """Return a homography's greatest stretch at a point over its least, which is 1 or more."""
    (a, b, c), (d, e, f), (g, h, i) = matrix.tolist()
    x, y = point.tolist()
    depth = max(g * x + h * y + i, _HORIZON)
    u, v = (a * x + b * y + c) / depth, (d * x + e * y + f) / depth
    a, b, d, e = a - u * g, b - u * h, d - v * g, e - v * h
    turning, mirroring = math.hypot(a + e, d - b), math.hypot(a - e, d + b)
    return (turning + mirroring) / (turning - mirroring) if turning > mirroring else math.inf


def squared_lengths(vectors: Points) -> Floats:
    """Return the (...,) squared lengths of (..., 2) vectors."""
    squares = vectors * vectors
    return squares[..., 0] + squares[..., 1]


def squared_distances(first: Points, second: Points) -> Floats:
    """Return the (N, M) squared distances between two sets of points, in single precision."""
    (x, y), (other_x, other_y) = first.T.astype(np.float32), second.T.astype(np.float32, "C")
    dx, dy = x[:, None] - other_x, y[:, None] - other_y
    dx *= dx
    dy *= dy
    dx += dy
    return dx


def sort_floats(values: Floats) -> Floats:
    """Sort along the first axis. In WebAssembly, numpy's default sort takes four times as long."""
    return np.sort(values, axis=0, kind="stable")


def within(xy: Points, size: tuple[float, float], margin: float | Floats = 0.0) -> Mask:
    """Mark the (N, 2) points that lie in a rectangle at the origin, `margin` inside its edges."""
    x, y = xy.T
    return (x > margin) & (y > margin) & (x < size[0] - margin) & (y < size[1] - margin)


def lattice(low: float, high: float, count: int) -> Points:
    """Return (count ** 2, 2) points spread evenly over a square, row by row."""
    return np.dstack(np.meshgrid(*[np.linspace(low, high, count)] * 2)).reshape(-1, 2)


def with_ones(points: Points) -> Floats:
    """Return the (..., 3) homogeneous coordinates of (..., 2) points."""
    out = np.ones((*points.shape[:-1], 3))
    out[..., :2] = points
    return out


def _normalise(points: Points) -> tuple[Points, Matrix, Matrix]:
    """Centre and scale points (Hartley's normalisation). Also return that map and its inverse."""
    centre = points.sum(axis=0) / len(points)
    moved = points - centre
    size = math.sqrt(np.vdot(moved, moved) / len(points)) + _HORIZON
    x, y = centre.tolist()
    to_unit = np.array([[1 / size, 0, -x / size], [0, 1 / size, -y / size], [0, 0, 1]])
    return moved / size, to_unit, np.array([[size, 0, x], [0, size, y], [0, 0, 1]])


def fit_homography(
    source: Points, target: Points, stiffness: float = 0.0, weights: Floats | None = None
) -> Matrix:
    """Fit the homography from source to target by linear least squares.

    Args:
        source: (N, 2), at least four.
        target: (N, 2).
        stiffness: pull towards an affine map, which suits a few points close together.
        weights: (N,) how much each pair counts; by default 1.
    """
    source, to_unit, _ = _normalise(source)
    target, _, from_unit = _normalise(target)
    rows = np.zeros((2, len(source), 9))
    rows[0, :, 0:2] = rows[1, :, 3:5] = source
    rows[0, :, 2] = rows[1, :, 5] = 1
    rows[:, :, 6:8] = -target.T[:, :, None] * source
    rows[:, :, 8] = target.T
    system = rows.reshape(-1, 9)
    normal = system.T @ (system if weights is None else (rows * weights[:, None]).reshape(-1, 9))
    normal[6, 6] += stiffness
    normal[7, 7] += stiffness
    entries = np.ones(9)
    entries[:8] = np.linalg.solve(normal[:8, :8] + _RIDGE, normal[:8, 8])
    return from_unit @ entries.reshape(3, 3) @ to_unit


def fit_affines(source: Points, target: Points) -> Floats:
    """Fit an affine map to each of S groups of K points, given as (S, K, 2).

    Returns:
        (S, 3, 2) maps, each applied as `with_ones(xy) @ map`.
    """
    design = with_ones(source)
    transposed = design.transpose(0, 2, 1)
    return np.linalg.solve(transposed @ design + _RIDGE[:3, :3], transposed @ target)
