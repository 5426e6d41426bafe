import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from paragraph_py.features.blobs import Ink
from paragraph_py.features.pyramid import Pyramid, ScaleLevel
from paragraph_py.features.resample import resample
from paragraph_py.features.rules import remove_page_rules, remove_rules, remove_shadows
from paragraph_py.geometry import project
from support.planes import distances
from support.sheets import shrunk


def bars(rng, scale):
    """An image of an awkward size with twenty dark bars, and their centres."""
    image, centres = np.full((131 * scale + 1, 245 * scale + 3), 220, np.uint8), []
    for row, column in np.ndindex(4, 5):
        left, top = (np.array([20 + 42 * column, 20 + 25 * row]) + rng.integers(6, size=2)) * scale
        width = rng.integers(8, 22) * scale
        image[top : top + 4 * scale, left : left + width] = 40
        centres.append((left + width / 2, top + 2 * scale))
    return image, np.array(centres)


@pytest.mark.parametrize(
    "scale", [ScaleLevel(0, 4), ScaleLevel(1, 2), ScaleLevel(1, 6), ScaleLevel(2, 4)]
)
@pytest.mark.parametrize("light", [False, True])
def test_centroids_are_in_the_full_images_pixels(rng, scale, light):
    image, centres = bars(rng, 2**scale.level)
    blobs = Pyramid(255 - image if light else image).blobs(scale, Ink(light))
    assert len(blobs) == len(centres)
    misses = blobs.xy[distances(centres, blobs.xy).argmin(axis=1)] - centres
    assert np.abs(misses).max() < 0.8 * 2**scale.level  # less than a pixel of the scale's level
    assert np.abs(misses.mean(axis=0)).max() < 0.15 * scale.sigma
    assert blobs.sigma == pytest.approx(scale.sigma)


def test_uneven_light_moves_nothing(rng):
    image, centres = bars(rng, 2)
    dimmed = (image * np.linspace(0.2, 1, image.shape[1])).astype(np.uint8)
    blobs = Pyramid(dimmed).blobs(ScaleLevel(1, 4))
    assert len(blobs) == len(centres)
    assert distances(centres, blobs.xy).min(axis=1).max() < 1


@pytest.mark.parametrize("grey", [0, 128, 255])
@pytest.mark.parametrize("light", [False, True])
def test_an_even_image_has_no_blobs(grey, light):
    assert len(Pyramid(np.full((50, 70), grey, np.uint8)).blobs(ScaleLevel(0, 4), Ink(light))) == 0


def test_each_level_is_the_mean_of_blocks(rng):
    image = rng.integers(256, size=(75, 101), dtype=np.uint8)
    for level in range(4):
        plain = shrunk(image, 2**level)
        halved = Pyramid(image).grey(level)[: plain.shape[0], : plain.shape[1]]
        assert_allclose(halved, plain, atol=0.75 * level)  # each halving rounds down


def test_resampling_a_shift_is_a_crop_with_repeated_edges(rng):
    image = rng.integers(256, size=(200, 240), dtype=np.uint8)
    shift = np.array([[1.0, 0, -10], [0, 1, 5], [0, 0, 1]])
    wanted = np.pad(image, 20, "edge")[25:233, 10:266]
    assert_array_equal(resample(Pyramid(image), shift, 256, 208), wanted)


@pytest.mark.parametrize("scale", [0.5, 1.3, 2.5])
def test_resampling_reads_where_the_homography_points(rng, scale):
    def shade(x, y):
        return 128 + 60 * np.sin(x / 60) + 60 * np.cos(y / 45)

    y, x = np.indices((900, 1000)) + 0.5
    matrix = np.array([[scale, 0.1, 20], [0.1, scale, 30], [*rng.uniform(0, 4e-4, 2), 1]])
    view = resample(Pyramid(shade(x, y).round().astype(np.uint8)), matrix, 304, 232)
    places = project(matrix, np.argwhere(view >= 0)[:, ::-1] + 0.5)
    assert np.abs(view.reshape(-1) - shade(*places.T)).mean() < 0.5 * max(scale, 1)


def test_rules_stripes_and_shadows_are_erased_and_print_is_not():
    image = np.full((200, 400), 255, np.uint8)
    image[50:58, 40:70] = image[120:128, 300:340] = 0
    spoilt = image.copy()
    spoilt[20, 30:390] = spoilt[30:190, 10:12] = 0
    spoilt[110:140] //= 2
    assert_array_equal(remove_rules(spoilt, 60, 25) < 128, image == 0)


def test_a_shadows_sharp_edge_leaves_no_trace_and_cuts_no_word(rng):
    image, _ = bars(rng, 1)
    shadowed = image.copy()
    shadowed[:, rng.integers(40, 200) :] //= 3
    shadowed[: rng.integers(13, 18)] = 30  # the desk
    assert_array_equal(remove_shadows(shadowed, 13) < 170, image == 40)


def test_a_pages_rules_are_erased_as_a_photographs_are(rng):
    for _ in range(60):
        page = np.full(rng.integers(8, 120, 2), 255, np.uint8)
        for _ in range(rng.integers(12)):
            y, x = rng.integers(0, page.shape)
            height, width = rng.integers(1, (rng.choice([4, 4, 4, 30]), 60))
            page[y : y + height, x : x + width] = rng.integers(255)
        lengths = rng.integers(10, (90, 40)).tolist()
        assert_array_equal(remove_page_rules(page, *lengths), remove_rules(page, *lengths))
