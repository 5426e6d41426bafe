"""Random points and homographies, and brute-force distances to compare fast code with."""

import numpy as np

from paragraph_py.features.blobs import Blobs


def homography(rng):
    """A view of a page about 600 units across."""
    angle, scale = rng.uniform(0, 2 * np.pi), rng.uniform(0.5, 3)
    c, s = scale * np.cos(angle), scale * np.sin(angle)
    lean = np.array([[1, rng.uniform(-0.3, 0.3), 0], [0, 1, 0], [*rng.uniform(-4e-4, 4e-4, 2), 1]])
    return np.array([[c, -s, rng.uniform(0, 500)], [s, c, rng.uniform(0, 500)], [0, 0, 1]]) @ lean


def scatter(rng, count):
    return rng.uniform(0, 600, (count, 2))


def random_blobs(rng, count=200):
    return Blobs(scatter(rng, count), rng.uniform(30, 300, count), 1.0)


def distances(first, second):
    """(N, M) between every two points."""
    return np.linalg.norm(first[:, None] - second, axis=2)
