"""A photographed page comes back flat, in register, evenly lit and in colour."""

import numpy as np
import pytest

from support.camera import Shot, curl, folds
from support.sheets import MM, picture_sheet, shrunk, stroke_pack

WHOLE = {"frame": (1080, 1440), "span": 240}
DPI = 125.72  # half of the sheets' own pixels


def shifts_mm(flat, sheet):
    """How far each inked tile of a flat page lies from the same tile of its sheet."""
    true, side, reach = shrunk(sheet.grey, 2), 96, 6
    found = []
    for top in range(side, len(true) - 2 * side, side):
        for left in range(side, true.shape[1] - 2 * side, side):
            tiles = [each[top : top + side, left : left + side] for each in (flat, true)]
            if tiles[1].std() > 30:
                a, b = (np.fft.fft2(each - each.mean()) for each in tiles)
                near = np.roll(np.fft.ifft2(a * b.conj()).real, (reach, reach), (0, 1))
                peak = np.unravel_index(near[: 2 * reach + 1, : 2 * reach + 1].argmax(), (13, 13))
                found.append(np.hypot(*np.subtract(peak, reach)) * 72 / DPI / MM)
    assert len(found) > 30
    return np.array(found)


@pytest.mark.parametrize(
    "shape", [{}, {"across": curl(50)}, {"down": folds(12, 3)}], ids=["flat", "curled", "folded"]
)
def test_the_print_comes_back_in_register(pack, sheets, shape):
    image = Shot(sheets[0], **WHOLE, **shape, turn=175).image()
    flat = pack.find(image)[0].flatten(image, DPI)
    assert flat.shape == (1470, 1039)
    assert np.percentile(shifts_mm(flat, sheets[0]), 90) <= 0.35


def test_the_paper_is_white_in_any_light_and_a_pen_keeps_its_colour(pack, sheets):
    shot = Shot(sheets[0], **WHOLE, tint=(1.0, 0.9, 0.7), light=0.6, shadow=0.4)
    image = shot.image()
    ((x, y),) = shot.to_frame([[300, 30]]).astype(int)
    image[y - 15 : y + 15, x - 40 : x + 40, 1:] //= 4
    flat = pack.find(image)[0].flatten(image, 72)
    red, green, blue = flat[30, 300]
    assert red > 200 > 2 * max(green, blue)
    tiles = flat[90:790, 50:550].reshape(14, 50, 10, 50, 3)
    assert np.percentile(np.percentile(tiles, 75, axis=(1, 3)), 5) > 240


def test_what_is_out_of_view_is_white(pack, sheets):
    image = Shot(sheets[0], aim=(0.5, 0.25), span=120).image()
    flat = pack.find(image)[0].flatten(image)
    assert flat.shape == (1754, 1240)
    assert flat[900:].min() == 255 > 2 * flat[300:600, 400:800].min()


def test_a_picture_keeps_its_tones():
    sheet = picture_sheet(1)
    image = Shot(sheet, **WHOLE).image()
    flat = stroke_pack([sheet]).find(image)[0].flatten(image, DPI)
    ours, true = (each[40:1400:8, 40:1000:8].ravel() for each in (flat, shrunk(sheet.grey, 2)))
    assert np.corrcoef(ours, true)[0, 1] > 0.93


def test_another_image_or_an_absurd_resolution_is_refused(pack, sheets):
    image = Shot(sheets[0]).image()
    (match,) = pack.find(image)
    with pytest.raises(ValueError, match="was found in"):
        match.flatten(image[::2, ::2])
    for dpi in (0, -1, float("nan"), 1e5):
        with pytest.raises(ValueError, match="dpi is a positive number"):
            match.flatten(image, dpi)
    assert match.flatten(image, 0.01).shape == (1, 1)
