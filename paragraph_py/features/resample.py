"""Resampling an image: through a homography, or to twice its size."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.features.lanes import Grey
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.geometry import Matrix, area_scales

TILE = 192  # pixels; each tile reads the level of the pyramid that suits its scale
MAX_LEVEL = 5


def resample(pyramid: Pyramid, view_to_frame: Matrix, width: int, height: int) -> Grey:
    """Warp the frame to a view of the given size. Beyond the frame, its edges repeat.

    Each pixel copies the nearest one of a pyramid level up to twice as fine. The blur that follows
    hides the steps.
    """
    out = np.empty((height, width), np.uint8)
    xs = np.arange(width, dtype=np.float32) + np.float32(0.5)
    ys = np.arange(height, dtype=np.float32)[:, None] + np.float32(0.5)
    corners = [(left, top) for top in range(0, height, TILE) for left in range(0, width, TILE)]
    middles = np.minimum(np.array(corners) + TILE / 2, (width, height))
    for (left, top), scale in zip(corners, area_scales(view_to_frame, middles), strict=True):
        level = min(max(int(math.log2(max(scale, 1)) / 2), 0), MAX_LEVEL)
        source = pyramid.grey(level)
        x, y = xs[left : left + TILE], ys[top : top + TILE]
        (a, b, c), (d, e, f), (g, h, i) = (view_to_frame * [[1], [1], [2**level]]).tolist()
        depth = np.maximum(g * x + (h * y + i), 1e-6)
        columns = ((a * x + (b * y + c)) / depth).clip(0, source.shape[1] - 1).astype(np.int32)
        rows = ((d * x + (e * y + f)) / depth).clip(0, source.shape[0] - 1).astype(np.int32)
        rows *= source.shape[1]
        rows += columns
        out[top : top + TILE, left : left + TILE] = source.reshape(-1).take(rows)
    return out


def double_size(image: Grey) -> Grey:
    """Enlarge twice each way, by linear interpolation."""
    wide = image.astype(np.uint16)
    for _ in range(2):  # down, and then across
        beside = np.concatenate([wide[:1], wide, wide[-1:]])
        wide = np.stack([3 * wide + beside[:-2], 3 * wide + beside[2:]], axis=1)
        wide = wide.reshape(-1, beside.shape[1]).T
    return np.ascontiguousarray((wide + 8) >> 4, np.uint8)
