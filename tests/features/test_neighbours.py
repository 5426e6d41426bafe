import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.dot_leaders import remove_dot_leaders
from paragraph_py.features.neighbours import argsmallest, nearest
from support.planes import distances, scatter

LAYOUTS = {
    "few": lambda rng: scatter(rng, 8),
    "even": lambda rng: scatter(rng, 700) - 300,
    "clumped": lambda rng: np.vstack([scatter(rng, 500) / 40, scatter(rng, 200)]),
    "one line": lambda rng: scatter(rng, 600) * (1, 0),
    "lattice": lambda rng: np.argwhere(np.ones((25, 25))) * 7.0,
    "an outlier": lambda rng: np.vstack([scatter(rng, 600), [[9000, 9000]]]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_grid_finds_what_comparing_every_pair_does(rng, layout):
    xy = LAYOUTS[layout](rng)
    apart = distances(xy, xy)
    np.fill_diagonal(apart, np.inf)
    for centres in (None, rng.permutation(len(xy))[: len(xy) // 2]):
        rows = apart if centres is None else apart[centres]
        found = nearest(xy, 7, centres)
        assert (np.diff(np.sort(found)) > 0).all()
        # Near ties may go either way, so it is the distances that must agree.
        assert_allclose(np.take_along_axis(rows, found, 1), np.sort(rows)[:, :7], 2e-4, 2e-4)


def test_a_point_is_not_its_own_neighbour_even_beside_a_twin(rng):
    xy = scatter(rng, 20)
    xy[7] = xy[3]  # as a ring and the dot within it
    assert nearest(xy, 5)[[3, 7], 0].tolist() == [7, 3]


@pytest.mark.parametrize("columns", [5, 64, 65])
def test_argsmallest_matches_argsort(rng, columns):
    values = rng.permutation(20 * columns).reshape(20, columns).astype(np.float32)
    assert_array_equal(argsmallest(values.copy(), 5), values.argsort()[:, :5])


def test_dot_leaders_go_and_words_and_punctuation_stay(rng):
    dots = np.argwhere(np.ones((30, 6))) * (7.0, 15.0) + (700, 0)
    areas = np.concatenate([rng.uniform(80, 400, 50), np.full(10 + len(dots), 12)])
    blobs = Blobs(np.vstack([scatter(rng, 60), dots]), areas, 1.0)
    assert_array_equal(remove_dot_leaders(blobs).xy, blobs.xy[:60])
