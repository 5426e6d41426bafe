"""LLAH's keys: every m of a point's n nearest neighbours, described by an invariant and hashed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.codebook import Keys, multipliers
from paragraph_py.features.neighbours import nearest
from paragraph_py.features.rings import sort_by_angle, subsets
from paragraph_py.geometry import Floats, Indices
from paragraph_py.options import Method
from paragraph_py.reference.invariants import Spokes, area_ratio, cross_ratio, srif

LEVELS = 10  # of a learned invariant: its thresholds are the deciles
# SRIF's formula, 2 trunc(x) + round(x - trunc(x)), steps up at every half. It has no top, but
# here the last level takes in the rare values above 32.
SRIF_CUTS = tuple(step / 2 for step in range(1, 65))


@dataclass(frozen=True)
class Configuration:
    """One row of the dissertation's results table, in its letters."""

    n: int  # nearest neighbours of a point
    m: int  # of those in a key
    f: int  # of those in an invariant
    invariant: Callable[[Spokes], Floats]
    fixed_cuts: tuple[float, ...] = ()  # none where they are learned from the pack

    def describe(self, blobs: Blobs) -> tuple[Indices, Floats]:
        """Return K descriptors: each one's (K,) blob, and their (m choose f, K) values."""
        groups = subsets(self.m, self.f)
        if len(blobs) <= self.n:
            return np.empty(0, np.intp), np.empty((groups.shape[1], 0), np.float32)
        centres, chosen = np.arange(len(blobs)), subsets(self.n, self.m)
        _, dx, dy = sort_by_angle(blobs, centres, nearest(blobs.xy, self.n))
        spokes = (dx + 1j * dy)[chosen].reshape(self.m, -1)
        turns = (np.arange(self.m)[:, None] + np.arange(self.m)) % self.m
        # Start where f neighbours in a row have the greatest invariant; the next ones break ties.
        scores = self.invariant(spokes[turns[: self.f]])
        starts = np.lexsort(scores[turns[::-1]], axis=0)[-1]
        spokes = np.take_along_axis(spokes, turns[:, starts], axis=0)
        return np.tile(centres, chosen.shape[1]), self.invariant(spokes[groups])

    def cuts(self, sample: Sequence[Blobs]) -> list[float]:
        """Return the quantisation thresholds for a pack whose pages are like this sample."""
        if self.fixed_cuts or not sample:
            return list(self.fixed_cuts)
        values = np.concatenate([self.describe(blobs)[1].reshape(-1) for blobs in sample])
        return [float(cut) for cut in np.quantile(values, np.arange(1, LEVELS) / LEVELS)]

    def keys(self, blobs: Blobs, cuts: Sequence[float]) -> tuple[Indices, Keys]:
        """Return the (K,) blob of each key, and the (K,) keys."""
        owners, values = self.describe(blobs)
        levels = np.digitize(values, cuts).astype(np.uint64)
        return owners, multipliers(len(levels)) @ levels


CONFIGURATIONS: dict[Method, Configuration] = {
    "area-7-6": Configuration(7, 6, 4, area_ratio),
    "area-8-7": Configuration(8, 7, 4, area_ratio),
    "cross-8-7": Configuration(8, 7, 5, cross_ratio),
    "srif-6-5": Configuration(6, 5, 2, srif, SRIF_CUTS),
}
