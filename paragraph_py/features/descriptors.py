"""Describing a keypoint: its orientation, the gradients around it, and a binary code of those."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.scale_space import Extrema, ScaleSpace
from paragraph_py.geometry import Floats, Indices

DIRECTIONS = 24  # bins of the histogram that gives a keypoint's orientation
SECOND_PEAK = 0.8  # of the highest: a keypoint with such a peak is described both ways
PATCH = 12  # gradients across a descriptor: four cells of three
RADIUS = 6.0  # of a descriptor, in sigmas
GRADIENTS = 128  # 4 x 4 cells of 8 directions
GRADIENT_STEPS = 200  # the length of a vector of gradients, once they are whole numbers
PROJECTION_FILE = Path(__file__).with_name("projection.json")

_STEPS = np.arange(-4, 5)
_GAUSSIAN = np.exp(-(_STEPS[1:-1] ** 2 + _STEPS[1:-1, None] ** 2) / 9.7).astype(np.float32)[
    ..., None
]
_SAMPLES = np.linspace(-RADIUS, RADIUS, PATCH + 1, dtype=np.float32)[:, None]
_LANE_MIDDLE = np.uint64(0x8000_8000_8000_8000)


def _sample(space: ScaleSpace, at: Extrema, cos: Floats, sin: Floats) -> Floats:
    """(S, S, N) pixels on a square grid about each extremum, given (S, N) steps along its rows."""
    x = ((at.x + np.float32(0.5) - sin)[:, None] + cos).astype(np.int32)
    y = ((at.y + np.float32(0.5) + cos)[:, None] + sin).astype(np.int32)
    y *= space.widths[at.levels].astype(np.int32)
    y += space.starts[at.levels].astype(np.int32)
    y += x
    return space.pixels.take(y, mode="clip").astype(np.float32)


def orientations(space: ScaleSpace, at: Extrema) -> tuple[Indices, Floats]:
    """The main directions of the gradients around each extremum: whose each is, and its radians."""
    count, steps = len(at.x), _STEPS.astype(np.float32)[:, None] * at.sigmas
    patches = _sample(space, at, steps, np.zeros_like(steps))
    dx, dy = patches[1:-1, 2:] - patches[1:-1, :-2], patches[2:, 1:-1] - patches[:-2, 1:-1]
    bins = (np.arctan2(dy, dx) * np.float32(DIRECTIONS / 2 / np.pi) + DIRECTIONS).astype(np.intp)
    weights = np.sqrt(dx * dx + dy * dy) * _GAUSSIAN
    slots = (bins * count + np.arange(count)).reshape(-1)
    votes = np.bincount(slots, weights.reshape(-1), 2 * DIRECTIONS * count).reshape(2, -1)
    votes = (votes[0] + votes[1]).reshape(DIRECTIONS, count)
    votes = np.concatenate([votes[-4:], votes, votes[:4]])
    for _ in range(6):
        votes = votes[1:] + votes[:-1]
    before, here, after = votes[:-2], votes[1:-1], votes[2:]
    peaks = (here > before) & (here >= after) & (here > SECOND_PEAK * here.max(axis=0, initial=0))
    owners, bins = peaks.T.nonzero()
    before, here, after = (votes[bins + step, owners] for step in range(3))
    turns = (bins + 0.5 + (before - after) / (2 * (before + after - 2 * here))) / DIRECTIONS
    return owners, (2 * np.pi * turns).astype(np.float32)


def _pooled(values: Floats) -> Floats:
    """(4, 12, 12, N) to (64, N): sum blocks of 3 x 3, and half of the rows beside them."""
    for _ in range(2):
        first, last = values[:, 0::3], values[:, 2::3]
        cells = first + values[:, 1::3] + last
        cells[:, 1:] += np.float32(0.5) * last[:, :-1]
        cells[:, :-1] += np.float32(0.5) * first[:, 1:]
        values = cells.swapaxes(1, 2)
    return values.reshape(GRADIENTS // 2, values.shape[-1])


def pooled_gradients(space: ScaleSpace, at: Extrema, angles: Floats) -> Floats:
    """(GRADIENTS, N) unit vectors, much like RootSIFT's: roots of pooled, rectified slopes."""
    steps = _SAMPLES * at.sigmas
    patches = _sample(space, at, steps * np.cos(angles), steps * np.sin(angles))
    slopes = np.empty((4, PATCH, PATCH, len(angles)), np.float32)
    np.subtract(patches[1:, 1:], patches[:-1, :-1], out=slopes[0])
    np.subtract(patches[1:, :-1], patches[:-1, 1:], out=slopes[1])
    np.add(slopes[0], slopes[1], out=slopes[2])
    np.subtract(slopes[0], slopes[1], out=slopes[3])
    signed = _pooled(slopes)
    sizes = _pooled(np.abs(slopes, out=slopes))
    both = np.abs(np.concatenate([sizes + signed, sizes - signed]))
    both *= 1 / (both.sum(axis=0) + np.float32(1e-6))
    return np.sqrt(both, out=both)


def lane_product(weights: NDArray[np.int64], values: NDArray[np.integer]) -> NDArray[np.int16]:
    """`weights @ values`, for small whole numbers: `values` from 0 up, and results within 16 bits.

    numpy in WebAssembly has no BLAS, so four columns are packed in each word that is multiplied.
    """
    count = values.shape[1]
    lanes = np.zeros((len(values), -(-count // 4) * 4), np.uint16)
    lanes[:, :count] = values
    product = weights.view(np.uint64) @ lanes.view(np.uint64)
    product += _LANE_MIDDLE  # so that no lane borrows from the next
    product ^= _LANE_MIDDLE
    return product.view(np.int16)[:, :count]


@cache
def _projection() -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    """The fixed hyperplanes of the code's bits. build_tools/fitting/projection.py learns them."""
    planes = np.array(json.loads(PROJECTION_FILE.read_bytes()), np.int64)
    return np.ascontiguousarray(planes[:, :-1]), planes[:, -1:].astype(np.int16)


def bit_margins(vectors: Floats) -> NDArray[np.int16]:
    """(BITS, N) how far each of (GRADIENTS, N) vectors lies above each bit's hyperplane."""
    weights, offsets = _projection()
    return lane_product(weights, (vectors * np.float32(GRADIENT_STEPS)).astype(np.uint16)) - offsets
