"""The views that a frame keeps."""

import numpy as np
import pytest

from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame
from paragraph_py.features.pyramid import ScaleLevel
from paragraph_py.geometry import lattice

PLANE = np.array([[1.5, 0.2, 60], [-0.2, 1.5, 90], [0, 0.0002, 1]])
AREA = lattice(0, 200, 5)
MOVED = np.array([[1, 0, 30], [0, 1, 20], [0, 0, 1]])  # another page with the same print
SHEARED = np.array([[1, 0.03, 0], [0, 1, 0], [0, 0, 1]])


@pytest.mark.parametrize(
    ("plane", "area", "sigma", "ink", "is_shared"),
    [
        (PLANE @ MOVED, AREA - (30, 20), 1.2, Ink.DARK, True),
        (PLANE @ MOVED, AREA, 1.2, Ink.DARK, False),
        (PLANE @ SHEARED, AREA, 1.2, Ink.DARK, False),
        (PLANE, AREA, 1.3, Ink.DARK, False),
        (PLANE, AREA, 1.2, Ink.LIGHT, False),
    ],
    ids=["the same paper", "further paper", "another plane", "another scale", "another ink"],
)
def test_only_the_same_paper_shares_a_rectified_view(rng, plane, area, sigma, ink, is_shared):
    frame = Frame(rng.integers(0, 256, (480, 640), np.uint8))
    first = frame.rectified(PLANE, AREA, 1.2, Ink.DARK)

    assert (frame.rectified(plane, area, sigma, ink) is first) is is_shared


@pytest.mark.parametrize("preprocessing", ["as is", "shadowless"])
def test_a_finger_is_darker_than_the_paper_even_with_shadows_divided_out(preprocessing):
    image = np.full((720, 1280), 200, np.uint8)
    image[:, 800:1000] = 120
    pixels = Frame(image).view(ScaleLevel(0, 6), preprocessing=preprocessing).pixels
    places = np.array([[900.0, 360], [500, 360], [300, 360]]) / pixels.to_frame[0, 0]
    ratios = pixels.relative_brightness(places[:2], printed=places[2:])
    assert ratios == pytest.approx([0.6, 1], abs=0.02)
