import numpy as np
from numpy.testing import assert_allclose

from paragraph_py.alignment.warp import BATCH, Crumple, Warp, local_shifts
from paragraph_py.geometry import project
from support.planes import homography, scatter

REACH = 30


def bulge(xy):
    return 6 * np.sin(xy[:, ::-1] / 150)


def bent(rng):
    anchors = scatter(rng, 300)
    return Warp(homography(rng), Crumple(anchors, bulge(anchors), REACH))


def test_a_flat_warp_is_its_homography(rng):
    matrix, xy = homography(rng), scatter(rng, 20)
    assert_allclose(Warp(matrix).to_frame(xy), project(matrix, xy))
    assert_allclose(Warp(matrix).to_page(project(matrix, xy)), xy)


def test_a_bend_is_followed_between_anchors(rng):
    warp, xy = bent(rng), scatter(rng, 200)
    moved = project(np.linalg.inv(warp.page_to_frame), warp.to_frame(xy)) - xy
    assert np.median(np.abs(moved - bulge(xy))) < 0.15


def test_to_page_undoes_to_frame(rng):
    warp, xy = bent(rng), scatter(rng, BATCH + 5)
    assert_allclose(warp.to_page(warp.to_frame(xy)), xy, atol=0.05)


def test_a_shifted_warp_takes_shifted_places(rng):
    warp, xy, shift = bent(rng), scatter(rng, 20), rng.uniform(-40, 40, 2)
    assert_allclose(warp.shifted(shift).to_frame(xy), warp.to_frame(xy + shift), atol=0.01)


def test_a_false_anchor_cannot_vouch_for_itself(rng):
    anchors, shifts = scatter(rng, 100), np.zeros((100, 2))
    shifts[0] = 10
    assert local_shifts(anchors, shifts, anchors[:1], REACH).min() > 2
    assert np.abs(local_shifts(anchors, shifts, anchors[:1], REACH, growing=True)).max() < 0.01


def test_a_warp_maps_no_points_and_distant_points(rng):
    warp = bent(rng)
    assert warp.to_frame(np.empty((0, 2))).shape == warp.to_page(np.empty((0, 2))).shape == (0, 2)
    far = np.array([[1e5, -1e5], [-1e7, 3.0], [1e7, 1e7]])
    assert np.isfinite([warp.to_frame(far), warp.to_page(far)]).all()
