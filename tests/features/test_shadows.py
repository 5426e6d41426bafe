import numpy as np
import pytest

from paragraph_py.features.shadows import DOUBLINGS, PAPER, evenly_lit, surroundings


def test_surroundings_are_a_closing():
    ndimage = pytest.importorskip("scipy.ndimage")
    image = np.random.default_rng(0).integers(0, 256, (150, 170), np.uint8)
    image[40:110, 50:120] //= 4
    side = 2**DOUBLINGS
    plain = ndimage.grey_closing(image, size=(side, side))
    assert (surroundings(image) == plain)[side:-side, side:-side].all()


def test_a_shadow_goes_and_the_print_under_it_stays():
    image = np.full((120, 160), 200, np.uint8)
    image[50:56, 20:140] = 100
    image[:, 80:] //= 2
    expected = np.full(image.shape, PAPER)
    expected[50:56, 20:140] = PAPER // 2
    assert (evenly_lit(image) == expected).all()
