import numpy as np
import pytest
from numpy.testing import assert_array_equal

from paragraph_py.features.descriptors import lane_product
from paragraph_py.features.keypoints import (
    AREA,
    KEYS,
    MAX_PROBES,
    code_angles,
    find_keypoints,
    hamming,
    table_keys,
)
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.features.texture import prose_score
from paragraph_py.pack.points import decode_points, encode_points
from support.camera import Shot
from support.sheets import picture_sheet, shrunk


@pytest.fixture(scope="module")
def picture():
    return shrunk(picture_sheet(0).grey, 4).astype(np.uint8)[:512, :512]


def test_lane_product_is_the_plain_product(rng):
    weights, values = rng.integers(-20, 21, (88, 128)), rng.integers(40, size=(128, 203))
    assert_array_equal(lane_product(weights, values), weights @ values)


@pytest.mark.parametrize("sigma", [3, 5, 9, 16])
def test_a_spot_is_found_at_its_place_and_scale(rng, sigma):
    centre, (y, x) = rng.uniform(120, 136, 2), np.indices((256, 256)) + 0.5
    spot = np.exp(-((x - centre[0]) ** 2 + (y - centre[1]) ** 2) / (2 * sigma**2))
    found = find_keypoints(Pyramid((220 - 150 * spot).round().astype(np.uint8)), 0, 1)
    assert found.xy[0] == pytest.approx(centre, abs=0.15 * sigma)
    assert np.sqrt(found.areas[0] / AREA) == pytest.approx(sigma, rel=0.3)


def test_codes_survive_a_turn_and_dim_light(picture):
    first = find_keypoints(Pyramid(picture), 1, 300)
    second = find_keypoints(Pyramid(np.ascontiguousarray(np.rot90(picture) // 2 + 20)), 1, 300)
    turned = np.stack([first.xy[:, 1], 512 - first.xy[:, 0]], axis=1)
    same = np.linalg.norm(turned[:, None] - second.xy, axis=2) < 2
    same &= np.cos(code_angles(first.codes)[:, None] - np.pi / 2 - code_angles(second.codes)) > 0.95
    ours, theirs = same.nonzero()
    assert len(ours) > 0.5 * len(first)
    assert np.median(hamming(first.codes[ours], second.codes[theirs])) < 16
    assert np.median(hamming(first.codes[ours], second.codes[theirs[::-1]])) > 38


def test_probes_try_each_weak_bit_both_ways(picture):
    found = find_keypoints(Pyramid(picture), 1, 20, weak_bits=3)
    probes = found.probes()
    assert [len(set(column)) for column in probes.T.tolist()] == [KEYS * 8] * 20
    for words in (found.codes[:, :KEYS], found.codes[:, :KEYS] ^ found.weak_bits):
        assert (probes[:, None] == table_keys(words.T)).any(axis=0).all()


@pytest.mark.parametrize("count", [20, 150, 600])
def test_fewer_keypoints_are_probed_harder_within_one_budget(picture, count):
    probes = find_keypoints(Pyramid(picture), 1, count, weak_bits=14).probes()
    assert MAX_PROBES / 2 < probes.size <= MAX_PROBES


def test_a_pack_keeps_each_keypoint_with_its_code(picture):
    found = find_keypoints(Pyramid(picture), 1, 100)
    stored = decode_points(encode_points(found, 512), 512, found.sigma, found.ink)
    ours, theirs = (np.lexsort(each.codes.T) for each in (found, stored))
    assert_array_equal(stored.codes[theirs], found.codes[ours])
    assert stored.xy[theirs] == pytest.approx(found.xy[ours], abs=0.1)
    assert stored.areas[theirs] == pytest.approx(found.areas[ours], rel=0.03)


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (700, 3), (200, 200)])
def test_a_blank_image_has_none(shape):
    assert len(find_keypoints(Pyramid(np.full(shape, 200, np.uint8)), 1, 50)) == 0


def test_prose_is_told_from_a_picture(sheets):
    assert prose_score(Pyramid(Shot(sheets[0]).image()), 1) > 0.5
    assert prose_score(Pyramid(Shot(picture_sheet(0)).image()), 1) < 0.2
