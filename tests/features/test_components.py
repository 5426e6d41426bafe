import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from paragraph_py.features.components import Components


def framed(mask):
    return np.pad(np.asarray(mask, bool), ((0, 0), (1, 1)))


def comb(rng):
    """Teeth that begin at any height and meet only at the bottom."""
    mask = (np.arange(60)[:, None] > rng.integers(58, size=81)) & (np.arange(81) % 2 == 0)
    mask[-1] = True
    return mask


@pytest.mark.parametrize("density", [0.1, 0.45, 0.6, 0.9, "comb"])
def test_components_and_centroids_are_scikit_images(rng, density):
    measure = pytest.importorskip("skimage.measure")
    mask = framed(comb(rng) if density == "comb" else rng.random((70, 90)) < density)
    labels = measure.label(mask, connectivity=1)
    regions = measure.regionprops(labels)
    components = Components(mask)
    xy, areas = components.measure()
    assert areas.tolist() == [region.area for region in regions]
    assert_allclose(xy, [np.add(region.centroid[::-1], 0.5) for region in regions])
    ours = components.at(np.argwhere(labels >= 0)[:, ::-1] + 0.5)
    assert_array_equal(np.unique(ours, return_inverse=True)[1], labels.reshape(-1))


def test_corners_do_not_join_and_centroids_start_at_the_pixels_corner():
    xy, areas = Components(framed([[1, 0, 0], [0, 1, 1], [0, 1, 1]])).measure()
    assert (xy.tolist(), areas.tolist()) == ([[1.5, 0.5], [3, 2]], [1, 4])


def test_a_comb_is_one_component(rng):
    mask = framed(comb(rng))
    assert Components(mask).measure()[1].tolist() == [mask.sum()]


def test_an_empty_mask_has_no_components():
    components = Components(np.zeros((4, 4), bool))
    assert components.measure()[0].shape == (0, 2)
    assert components.at(np.ones((1, 2))).tolist() == [-1]
