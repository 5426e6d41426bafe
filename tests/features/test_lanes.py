"""Arithmetic on packed pixels, against the same on one pixel at a time."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from paragraph_py.features import lanes


def test_block_sums_match_the_plain_sums(rng):
    image = rng.choice(np.uint8([0, 1, 127, 128, 254, 255]), (24, 40))
    assert_array_equal(lanes.block_sums(image), image.reshape(12, 2, 20, 2).sum(axis=(1, 3)))


def test_shifting_keeps_lanes_apart(rng):
    image, bits = rng.integers(1 << 16, size=(4, 16), dtype=np.uint16), int(rng.integers(1, 16))
    shifted = lanes.shift_down(lanes.as_packed(image.copy()), bits)
    assert_array_equal(shifted.view(np.uint16), image.reshape(-1) >> bits)


def test_fill_lanes_repeats_each_pixel(rng):
    image = rng.integers(1 << 16, size=(3, 5), dtype=np.uint16)
    assert_array_equal(lanes.fill_lanes(image).view(np.uint16), image.repeat(4, axis=1))


def test_block_means_match_the_plain_means(rng):
    image = rng.choice(np.uint16([0, 1, 8192, 16383]), (24, 40))
    plain = image.reshape(12, 2, 20, 2).sum(axis=(1, 3)) // 4
    assert_array_equal(lanes.block_means(image), plain)


def test_wide_block_sums_match_the_plain_sums(rng):
    image = rng.choice(np.uint16([0, 1, 2048, 4095]), (24, 40))
    assert_array_equal(lanes.wide_block_sums(image), image.reshape(6, 4, 10, 4).sum(axis=(1, 3)))


@pytest.mark.parametrize("passes", range(0, 14, 2))
def test_a_blurs_steps_have_the_variance_of_its_passes(passes):
    steps = lanes.blur_steps(passes)
    assert sum(step**2 for step in steps) == passes
    assert sum(steps) % 2 == 0


@pytest.mark.parametrize(
    ("bits", "steps"),
    [(8, (1, 1)), (8, (1,) * 6), (10, (1, 1, 2)), (12, (2, 2, 2)), (14, (1, 1, 1, 1, 2, 2))],
)
def test_the_blur_matches_plain_means(rng, bits, steps):
    image = rng.integers(1 << bits, size=(48, 56), dtype=np.uint16)
    image[:20, :20] = (1 << bits) - 1  # where a lane would overflow
    plain = image * 2.0 ** (16 - bits)
    for step in steps:
        plain = (plain[step:] + plain[:-step]) / 2
        plain = (plain[:, step:] + plain[:, :-step]) / 2
    edge = sum(steps) // 2
    lost = plain - lanes.blur(image, bits, steps)[edge:-edge, edge:-edge]
    # Dropped bits round down, by less than a grey level in all.
    assert 0 <= lost.min() <= lost.max() < 256
