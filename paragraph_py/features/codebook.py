"""Invariants to hash keys: each invariant is quantised to a few levels, and those are hashed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.rings import INVARIANTS, RING
from paragraph_py.geometry import Floats, Indices

Keys = NDArray[np.uint64]

BINS = 1024  # an invariant's range, [-1, 1], in steps well below its noise
# How far a photograph moves each invariant: wedges, ears, shares of ink.
NOISE = np.array([0.012] * RING + [0.016] * RING + [0.016] * (RING + 1))
_SLOT_BITS = 14  # INVARIANTS * BINS slots
_COST_STEPS = 64  # in one unit of cost
_NEVER = 0xFFFF  # the cost of a level that has no neighbour
_OFFSETS = np.arange(0, INVARIANTS * BINS, BINS, dtype=np.int32)[:, None]
_GOLDEN = 0x9E3779B97F4A7C15


def multipliers(count: int) -> Keys:
    """Return the hash's multipliers. A key is the sum of level times multiplier, modulo 2**64."""
    return np.array([pow(_GOLDEN, i + 1, 1 << 64) for i in range(count)], np.uint64)


def to_bins(invariants: Floats) -> NDArray[np.int32]:
    """Map invariants in [-1, 1] to whole numbers below `BINS`."""
    steps = invariants * np.float32(BINS // 2)
    steps += BINS // 2
    return steps.clip(0, BINS - 1, out=steps).astype(np.int32)


@dataclass(frozen=True)
class Probes:
    """Keys to look up for a frame's rings."""

    keys: Keys  # (P,)
    _slots: Indices  # (P,) places in `_costs`
    _costs: NDArray[np.int32]  # (perturbed keys, rings)

    def rings(self, probes: Indices) -> Indices:
        """Return the ring that each of some probes belongs to."""
        return self._slots[probes] % self._costs.shape[1]

    def costs(self, probes: Indices) -> Floats:
        """Return each probe's negative log-likelihood, relative to its ring's own key."""
        return self._costs.reshape(-1)[self._slots[probes]] / _COST_STEPS


class Codebook:
    """The quantisation thresholds (cuts) of each invariant. Each pack learns its own."""

    def __init__(self, cuts: Sequence[Sequence[int]]) -> None:
        self.cuts = [list(row) for row in cuts]
        bins = np.arange(BINS)
        terms, steps, costs = [], [], []
        for row, weight, noise in zip(self.cuts, multipliers(INVARIANTS), NOISE, strict=True):
            edges = np.array([-np.inf, *row, np.inf])
            level = edges.searchsorted(bins, "right") - 1
            down, up = bins + 0.5 - edges[level], edges[level + 1] - bins - 0.5
            terms.append(level.astype(np.uint64) * weight)
            steps.append(np.where(up < down, 1, -1).astype(np.uint64) * weight)
            costs.append(np.minimum(up, down) / (noise * BINS / 2))
        self._terms, self._steps = np.concatenate(terms), np.concatenate(steps)
        rounded = np.minimum(np.concatenate(costs) * _COST_STEPS, _NEVER).astype(np.int32)
        # Cost and slot share one number, so that one `min` finds the cheapest and says which.
        self._ranks = rounded << _SLOT_BITS | np.arange(len(rounded), dtype=np.int32)

    @classmethod
    def learn(cls, bins: NDArray[np.integer], levels: Sequence[int]) -> Codebook:
        """Cut each row of (INVARIANTS, K) bins into levels that are equally common."""
        ordered = np.sort(bins, axis=1)
        count = ordered.shape[1]
        return cls(
            [
                row[np.arange(1, parts) * count // parts].tolist() if count else []
                for row, parts in zip(ordered, levels, strict=True)
            ]
        )

    def keys(self, bins: NDArray[np.integer]) -> Keys:
        """Hash (INVARIANTS, K) bins to (K,) keys."""
        keys: Keys = self._terms[bins + _OFFSETS].sum(axis=0)
        return keys

    def probes(self, invariants: Floats, perturbations: int, max_cost: float) -> Probes:
        """Return each ring's key, and the likeliest keys next to it (multi-probe hashing).

        Of sixteen invariants, one or two usually lie within noise of a cut. Trying both sides
        doubles the true hits at no cost in the pack's size.

        Args:
            invariants: (INVARIANTS, K) values.
            perturbations: how many invariants of each ring, those nearest a cut, are tried both
                ways.
            max_cost: probes less likely than this are left out; see `Probes.costs`.
        """
        count = invariants.shape[1]
        slots = (to_bins(invariants) + _OFFSETS).astype(np.intp, copy=False)
        keys = np.empty((1 << perturbations, count), np.uint64)
        costs = np.zeros(keys.shape, np.int32)
        keys[0] = self._terms[slots].sum(axis=0)
        ranked, columns = self._ranks[slots], np.arange(count)
        for half in (1 << i for i in range(perturbations)):
            closest = ranked.min(axis=0)
            slot = closest & ((1 << _SLOT_BITS) - 1)
            ranked.reshape(-1)[slot // BINS * count + columns] = _NEVER << _SLOT_BITS
            np.add(keys[:half], self._steps[slot], out=keys[half : 2 * half])
            np.add(costs[:half], closest >> _SLOT_BITS, out=costs[half : 2 * half])
        kept = (costs.reshape(-1) <= int(max_cost * _COST_STEPS)).nonzero()[0]
        return Probes(keys.reshape(-1)[kept], kept, costs)
