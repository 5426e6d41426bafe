import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.codebook import BINS, NOISE, Codebook, multipliers, to_bins
from paragraph_py.features.neighbours import nearest
from paragraph_py.features.rings import INVARIANTS, RING, describe_rings
from support.planes import random_blobs

LEVELS = [5] * INVARIANTS


def rings_of(blobs, among=RING):
    return describe_rings(blobs, np.arange(len(blobs)), nearest(blobs.xy, among))


def learned(rings):
    return Codebook.learn(to_bins(rings.invariants), LEVELS)


def mapped(blobs, matrix):
    return Blobs(blobs.xy @ matrix.T + 40, blobs.areas * abs(np.linalg.det(matrix)), 1.0)


def turn(angle):
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def share_kept(before, after):
    """Of the keys; rounding may carry a rare invariant over a cut."""
    codebook = learned(before)
    first, second = (codebook.keys(to_bins(rings.invariants)) for rings in (before, after))
    return (first == second).mean()


def test_turning_and_scaling_change_no_key(rng):
    blobs = random_blobs(rng)
    turned = mapped(blobs, turn(rng.uniform(0, 7)) * rng.uniform(0.3, 4))
    assert share_kept(rings_of(blobs), rings_of(turned)) >= 0.99


def test_an_affine_map_changes_no_key_of_the_same_neighbours(rng):
    blobs = random_blobs(rng)
    matrix = turn(rng.uniform(0, 7)) @ np.diag([2.5, 0.8]) @ turn(rng.uniform(0, 7))
    before = rings_of(blobs)
    after = describe_rings(mapped(blobs, matrix), before.centres, nearest(blobs.xy, RING))
    assert_array_equal(after.members, before.members)
    assert_allclose(after.invariants, before.invariants, atol=1e-3)
    assert share_kept(before, after) >= 0.99


def test_a_mirror_changes_the_keys(rng):
    blobs = random_blobs(rng)
    assert share_kept(rings_of(blobs), rings_of(mapped(blobs, np.diag([-1.0, 1])))) < 0.02


def test_invariants_are_the_areas_that_they_are_said_to_be(rng):
    def area(a, b, c):
        return np.linalg.det([b - a, c - a])

    blobs = random_blobs(rng, 12)
    rings = rings_of(blobs, 7)
    assert len(rings.centres) == 12 * 21
    for centre, members, found in zip(rings.centres, rings.members.T, rings.invariants.T):
        first, second, third = (np.roll(blobs.xy[members], -i, axis=0) for i in range(3))
        wedges = [area(blobs.xy[centre], a, b) for a, b in zip(first, second)]
        ears = list(map(area, first, second, third))
        ink = blobs.areas[[*members, centre]]
        shapes = np.array(wedges + ears) / np.abs(wedges).sum()
        assert_allclose(found, [*shapes, *ink / ink.sum()], atol=1e-4)
        assert ears[0] == pytest.approx(max(ears), rel=1e-4)


def test_learned_levels_are_equally_common_and_keys_are_their_hash(rng):
    rings = rings_of(random_blobs(rng, 1000))
    bins, codebook = to_bins(rings.invariants), learned(rings)
    levels = np.array([np.digitize(row, cuts) for row, cuts in zip(bins, codebook.cuts)])
    for row in levels:
        assert_allclose(np.bincount(row) / 1000, 0.2, atol=0.03)
    weights = multipliers(INVARIANTS).tolist()
    plain = [sum(a * b for a, b in zip(ring, weights)) % 2**64 for ring in levels.T.tolist()]
    assert codebook.keys(bins).tolist() == plain
    assert len(set(plain)) > 990


@pytest.mark.parametrize(("perturbations", "max_cost"), [(0, 1.0), (1, 1.0), (3, 0.5), (3, 100.0)])
def test_probes_are_the_keys_across_the_closest_cuts(rng, perturbations, max_cost):
    rings = rings_of(random_blobs(rng, 60))
    codebook = learned(rings)
    probes = codebook.probes(rings.invariants, perturbations, max_cost)
    every = np.arange(len(probes.keys))
    for ring, bins in enumerate(to_bins(rings.invariants).T):
        calls = []
        for row, (value, cuts) in enumerate(zip(bins, codebook.cuts)):
            gap, cut = min((abs(value + 0.5 - cut), cut) for cut in cuts)
            cost = int(gap / (NOISE[row] * BINS / 2) * 64) / 64
            calls.append((cost, row, cut if value < cut else cut - 1))
        tried = [(0.0, bins)]
        for cost, row, across in sorted(calls)[:perturbations]:
            tried += [(c + cost, np.where(np.arange(len(b)) == row, across, b)) for c, b in tried]
        plain = {codebook.keys(b[:, None]).item(): c for c, b in tried if c <= max_cost}
        own = every[probes.rings(every) == ring]
        assert dict(zip(probes.keys[own].tolist(), probes.costs(own).tolist())) == plain
