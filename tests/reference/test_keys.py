import math
from itertools import combinations

import numpy as np
import pytest

from paragraph_py.features.blobs import Blobs
from paragraph_py.geometry import project
from paragraph_py.options import DEFAULT_METHOD, METHODS
from paragraph_py.reference.invariants import area_ratio, cross_ratio, srif
from paragraph_py.reference.keys import CONFIGURATIONS, SRIF_CUTS

TURN = np.array([[-0.9, -1.2, 30], [1.2, -0.9, 7], [0, 0, 1]])
SHEAR = np.array([[1.3, 0.6, 0], [0.1, 0.7, 0], [0, 0, 1]])
TILT = np.array([[1.3, 0.6, 0], [0.1, 0.7, 0], [0.004, 0.002, 1]])


def dots(xy):
    return Blobs(xy, np.ones(len(xy)), 1.0)


def test_each_method_but_the_default_is_a_configuration_named_by_its_n_and_m():
    assert {*CONFIGURATIONS, DEFAULT_METHOD} == set(METHODS)
    assert all(name.endswith(f"-{c.n}-{c.m}") for name, c in CONFIGURATIONS.items())


@pytest.mark.parametrize(
    ("invariant", "count", "survived"),
    [
        (srif, 2, [True, False, False]),
        (area_ratio, 4, [True, True, False]),
        (cross_ratio, 5, [True, True, True]),
    ],
)
def test_each_invariant_survives_its_class_of_transform(invariant, count, survived, rng):
    xy = rng.uniform(0, 100, (count + 1, 2))

    def seen(matrix):
        places = project(matrix, xy) @ [1, 1j]
        return invariant(places[1:] - places[0])

    same = [math.isclose(seen(m), seen(np.eye(3)), rel_tol=1e-4) for m in (TURN, SHEAR, TILT)]
    assert same == survived


def test_srifs_cuts_are_its_formula(rng):
    values = rng.uniform(0, 32, 1000)
    formula = 2 * np.trunc(values) + np.round(values - np.trunc(values))
    assert (np.digitize(values, SRIF_CUTS) == formula).all()


@pytest.mark.parametrize("method", CONFIGURATIONS)
def test_descriptors_are_those_of_the_plain_algorithm(method, rng):
    c, xy = CONFIGURATIONS[method], rng.uniform(0, 500, (12, 2))
    owners, values = c.describe(dots(xy))
    for point, place in enumerate(xy):
        near = sorted((xy - place) @ [1, 1j], key=abs)[1 : c.n + 1]
        plain = []
        for ring in combinations(sorted(near, key=np.angle), c.m):
            turns = [ring[i:] + ring[:i] for i in range(c.m)]
            first = max(turns, key=lambda turn: c.invariant(np.array(turn[: c.f])))
            plain.append([c.invariant(np.array(group)) for group in combinations(first, c.f)])
        np.testing.assert_allclose(values[:, owners == point].T, plain, rtol=0.05, atol=1e-3)


@pytest.mark.parametrize("method", CONFIGURATIONS)
def test_keys_do_not_depend_on_how_the_page_is_turned(method, rng):
    c, xy = CONFIGURATIONS[method], rng.uniform(0, 500, (100, 2))
    cuts = c.cuts([dots(rng.uniform(0, 500, (100, 2)))])
    upright, turned = (set(zip(*c.keys(dots(each), cuts))) for each in (xy, project(TURN, xy)))
    assert len(upright & turned) > 0.98 * len(upright) > 500


def test_learned_levels_are_equally_common(rng):
    c, blobs = CONFIGURATIONS["cross-8-7"], dots(rng.uniform(0, 500, (100, 2)))
    levels = np.digitize(c.describe(blobs)[1], c.cuts([blobs]))
    np.testing.assert_allclose(np.bincount(levels.ravel()) / levels.size, [0.1] * 10, atol=0.002)
