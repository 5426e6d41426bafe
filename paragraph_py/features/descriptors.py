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


def _sample(space: ScaleSpace, extrema: Extrema, cos: Floats, sin: Floats) -> Floats:
    """Sample (S, S, N) pixels on a square grid about each extremum, given (S, N) row steps."""
    x = ((extrema.x + np.float32(0.5) - sin)[:, None] + cos).astype(np.int32)
    y = ((extrema.y + np.float32(0.5) + cos)[:, None] + sin).astype(np.int32)
    y *= space.widths[extrema.levels].astype(np.int32)
    y += space.starts[extrema.levels].astype(np.int32)
    y += x
    return space.pixels.take(y, mode="clip").astype(np.float32)


def orientations(space: ScaleSpace, extrema: Extrema) -> tuple[Indices, Floats]:
    """Find each extremum's dominant gradient directions. Return their rows and radians."""
    count, steps = len(extrema.x), _STEPS.astype(np.float32)[:, None] * extrema.sigmas
    patches = _sample(space, extrema, steps, np.zeros_like(steps))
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
    revolutions = (bins + 0.5 + (before - after) / (2 * (before + after - 2 * here))) / DIRECTIONS
    return owners, (2 * np.pi * revolutions).astype(np.float32)


def _pooled(values: Floats) -> Floats:
    """Pool (K, 12, 12, N) to (K, 4, 4, N): sum blocks of 3 x 3, and half the rows beside them."""
    for _ in range(2):
        first, last = values[:, 0::3], values[:, 2::3]
        cells = first + values[:, 1::3] + last
        cells[:, 1:] += np.float32(0.5) * last[:, :-1]
        cells[:, :-1] += np.float32(0.5) * first[:, 1:]
        values = cells.swapaxes(1, 2)
    return values


def pooled_gradients(space: ScaleSpace, extrema: Extrema, angles: Floats) -> Floats:
    """Return (GRADIENTS, N) unit vectors like RootSIFT's: roots of pooled gradients."""
    steps = _SAMPLES * extrema.sigmas
    patches = _sample(space, extrema, steps * np.cos(angles), steps * np.sin(angles))
    # The two diagonal slopes, and then the sizes of those and of the two slopes between them.
    slopes = np.empty((6, PATCH, PATCH, len(angles)), np.float32)
    np.subtract(patches[1:, 1:], patches[:-1, :-1], out=slopes[0])
    np.subtract(patches[1:, :-1], patches[:-1, 1:], out=slopes[1])
    np.add(slopes[0], slopes[1], out=slopes[4])
    np.subtract(slopes[0], slopes[1], out=slopes[5])
    np.abs(slopes[:2], out=slopes[2:4])
    np.abs(slopes[4:], out=slopes[4:])
    pooled = _pooled(slopes)
    first, second, sizes = pooled[0], pooled[1], pooled[2:]
    signed = np.array([first, second, first + second, first - second])
    both = np.abs(np.concatenate([sizes + signed, sizes - signed])).reshape(GRADIENTS, len(angles))
    both *= 1 / (both.sum(axis=0) + np.float32(1e-6))
    return np.sqrt(both, out=both)


def lane_product(weights: NDArray[np.int64], values: NDArray[np.integer]) -> NDArray[np.int16]:
    """Compute `weights @ values`, where `values` are not negative and results fit in 16 bits.

    numpy in WebAssembly has no BLAS, so four columns are packed in each integer that is multiplied.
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
    """Load the hyperplanes of the code's bits. build_tools/fitting/projection.py learns them."""
    planes = np.array(json.loads(PROJECTION_FILE.read_bytes()), np.int64)
    return np.ascontiguousarray(planes[:, :-1]), planes[:, -1:].astype(np.int16)


def bit_margins(vectors: Floats) -> NDArray[np.int16]:
    """Return (BITS, N) distances of (GRADIENTS, N) vectors above each bit's hyperplane."""
    weights, offsets = _projection()
    return lane_product(weights, (vectors * np.float32(GRADIENT_STEPS)).astype(np.uint16)) - offsets
