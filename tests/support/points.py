"""Pages and views of them as bare points, with no pixels."""

from dataclasses import replace

import numpy as np

from paragraph_py.alignment.pairing import Pairing
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import ANGLE_STEPS, Keypoints
from paragraph_py.geometry import area_scales, project, within

PAGE, FRAME = (500.0, 700.0), (900, 1200)  # a page's unit is the sigma of its words


def lines_of_words(rng):
    """Fifty lines of words of all lengths."""
    lengths = rng.uniform(5, 40, (50, 30))
    x = 40 + (lengths + 4).cumsum(axis=1) - lengths / 2
    y = 50 + 12 * np.arange(50)[:, None] + rng.normal(0, 0.3, x.shape)
    kept = x < PAGE[0] - 50
    return Blobs(np.stack([x[kept], y[kept]], axis=1), 5 * lengths[kept], 1.0)


def picture_points(rng, count=300):
    """Upright keypoints with random codes."""
    codes = rng.integers(1 << 32, size=(count, 3), dtype=np.uint32)
    codes[:, 2] &= (1 << 24) - 1
    xy, areas = rng.uniform(0.05, 0.95, (count, 2)) * PAGE, rng.uniform(150, 900, count)
    points = Keypoints(xy, areas, 2.5, codes=codes, weak_bits=np.zeros((count, 2), np.uint32))
    return points.marked(np.ones(count, bool))


def pose(rng):
    """Page to frame: nearly upright, with some perspective."""
    turn = rng.uniform(-0.1, 0.1)
    cos, sin = 1.6 * np.cos(turn), 1.6 * np.sin(turn)
    return np.array([[cos, -sin, 60], [sin, cos, 40], [*rng.uniform(0, 2e-4, 2), 1]])


def photographed(rng, points, matrix, bend=None, kept=0.92):
    """Return a simulated view of points: each with a little noise, and a few lost."""
    xy = project(matrix, points.xy + (bend(points.xy) if bend else 0))
    areas = points.areas * area_scales(matrix, points.xy) * rng.lognormal(0, 0.08, len(points))
    seen = replace(
        points, xy=xy + rng.normal(0, 0.4, xy.shape), areas=areas, sigma=1.5 * points.sigma
    )
    if isinstance(seen, Keypoints):
        codes = seen.codes.copy()
        codes[:, :2] ^= np.bitwise_and.reduce(
            rng.integers(1 << 32, size=(3, len(xy), 2), dtype="u4")
        )
        turn = round(np.arctan2(matrix[1, 0], matrix[0, 0]) * ANGLE_STEPS / 2 / np.pi) % ANGLE_STEPS
        codes[:, 2] |= turn << 24
        seen = replace(seen, codes=codes)
    return BlobSet(seen.subset(within(seen.xy, FRAME) & (rng.random(len(xy)) < kept)), FRAME)


def joined(first, second):
    """Return the points of two layers as one."""
    parts = {"xy", "areas", "codes", "weak_bits"} & vars(first).keys()
    return replace(first, **{n: np.concatenate([vars(first)[n], vars(second)[n]]) for n in parts})


def fitted(points, view, matrix):
    """Fit a layer from a guess at its pose."""
    return fit_planar(Pairing.of(points, PAGE, view), Warp(matrix))
