"""Nearest neighbours, found through a uniform grid."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask, Points

DIRECT_PAIRS = 70_000  # below this many distances, a grid costs more than it saves
CELL_POINTS = 0.8  # a cell holds about this many points for each neighbour asked for
CELL_GROWTH = 2.0  # for the points whose neighbours lay beyond the cells around them
CROWDING = 2.0  # three cells in a row may hold this many times the usual before they are skipped


def argsmallest(distances: Floats, count: int) -> Indices:
    """Return the (R, count) columns of each row's smallest values, in order.

    It overwrites `distances`. 32-bit floats from 0 up order as their bits do, so each carries its
    column in its last few bits, and a plain partition does the work of a far slower argpartition.
    """
    low = (1 << (distances.shape[1] - 1).bit_length()) - 1
    packed = distances.view(np.int32)
    packed &= ~low
    packed |= np.arange(distances.shape[1], dtype=np.int32)
    packed.partition(count - 1, axis=1)
    return (np.sort(packed[:, :count], axis=1) & low).astype(np.intp)


def _closest(x: Floats, y: Floats, centres: Indices, candidates: Indices, count: int) -> Indices:
    """Pick each centre's nearest among candidates: (C, K) of its own, or (K,) shared by all."""
    dx, dy = x[candidates] - x[centres, None], y[candidates] - y[centres, None]
    dx *= dx
    dy *= dy
    dx += dy
    dx[
        (np.arange(len(centres)), centres)
        if candidates.ndim == 1
        else candidates == centres[:, None]
    ] = np.inf
    columns = argsmallest(dx, count)
    return (
        candidates[np.arange(len(centres))[:, None], columns] if candidates.ndim == 2 else columns
    )


def _points_in_nearby_cells(
    x: Floats, y: Floats, centres: Indices, size: float, count: int
) -> tuple[Indices, Mask]:
    """List the points in the 3x3 cells about each centre, and mark the lists that are complete."""
    columns = (x * (1 / size)).astype(np.intp) + 1
    stride = int(columns.max()) + 2
    cells = (y * (1 / size)).astype(np.intp) * stride + stride + columns
    order = cells.argsort(kind="stable")
    before = np.bincount(cells + 1, minlength=int(cells.max()) + stride + 3).cumsum()
    first = cells[centres, None] + np.array([-stride - 1, -1, stride - 1])
    starts = before[first]
    lengths = before[first + 3] - starts
    longest = lengths.max(axis=1)
    width = max(min(int(longest.max()), int(CROWDING * longest.sum() / len(centres))), count)
    # A row of three cells is one stretch of the sorted points; reading past it would list twice.
    steps = np.arange(width)
    slots = np.where(steps < lengths[:, :, None], starts[:, :, None] + steps, len(x))
    return np.append(order, len(x))[slots.reshape(len(centres), -1)], longest <= width


def nearest(xy: Points, count: int, centres: Indices | None = None) -> Indices:
    """Find each centre's nearest other points, nearest first.

    Args:
        xy: (N, 2) points, more than `count` of them.
        count: neighbours a centre.
        centres: (C,) rows of `xy`; all by default.

    Returns:
        (C, count) rows of `xy`.
    """
    total = len(xy)
    centres = np.arange(total) if centres is None else centres
    # One more point, at infinity, fills the ragged ends of the candidate lists.
    x, y = plane = np.full((2, total + 1), np.inf, np.float32)
    plane[:, :total] = (xy - xy.min(axis=0)).T
    found = np.empty((len(centres), count), np.intp)
    todo = np.arange(len(centres))
    if len(todo) * total > DIRECT_PAIRS:
        width, height = plane[:, :total].max(axis=1).tolist()
        extent = max(width, height)
        size = math.sqrt(CELL_POINTS * count * max(width * height, extent**2 / total) / total)
        while len(todo) * total > DIRECT_PAIRS and size < extent:
            candidates, complete = _points_in_nearby_cells(
                x[:total], y[:total], centres[todo], size, count
            )
            found[todo] = _closest(x, y, centres[todo], candidates, count)
            last, own = found[todo, -1], centres[todo]
            reach = (x[last] - x[own]) ** 2 + (y[last] - y[own]) ** 2
            todo = todo[~complete | (reach > size * size)]
            size *= CELL_GROWTH
    if len(todo):
        found[todo] = _closest(x, y, centres[todo], np.arange(total), count)
    return found
