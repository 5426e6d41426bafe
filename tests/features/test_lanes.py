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


@pytest.mark.parametrize(("bits", "passes"), [(8, 2), (8, 6), (10, 4), (10, 12), (14, 2)])
def test_the_blur_matches_a_plain_binomial_blur(rng, bits, passes):
    image = rng.integers(1 << bits, size=(48, 56), dtype=np.uint16)
    image[:20, :20] = (1 << bits) - 1  # where a lane would overflow
    plain = image * 2.0 ** (16 - bits)
    for _ in range(passes):
        plain = (plain[1:] + plain[:-1]) / 2
        plain = (plain[:, 1:] + plain[:, :-1]) / 2
    edge = passes // 2
    lost = plain - lanes.binomial_blur(image, bits, passes)[edge:-edge, edge:-edge]
    # Dropped bits round down, by less than a grey level in all.
    assert 0 <= lost.min() <= lost.max() < 256
