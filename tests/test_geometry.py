import numpy as np
import pytest
from numpy.testing import assert_allclose

from paragraph_py import geometry
from paragraph_py.geometry import fit_affines, fit_homography, project, with_ones
from support.planes import homography, scatter


def jacobian(matrix, point, step=1e-4):
    return (project(matrix, point + step * np.eye(2)) - project(matrix, point[None])).T / step


def test_projecting_divides_by_depth():
    matrix = np.array([[2, 0, 1], [0, 3, 0], [0.5, 0, 1]])
    assert project(matrix, np.array([[2.0, 4.0]])).tolist() == [[2.5, 6]]


def test_the_inverse_projects_back(rng):
    matrix, xy = homography(rng), scatter(rng, 50)
    assert_allclose(project(np.linalg.inv(matrix), project(matrix, xy)), xy, atol=1e-8)


def test_points_behind_the_camera_go_far_out_of_view():
    matrix = np.array([[1, 0, 0], [0, 1, 0], [-0.01, 0, 1]])
    behind = project(matrix, np.array([[100.0, 5.0], [300.0, 5.0]]))
    assert np.isfinite(behind).all()
    assert behind.min() > 1e6


def test_scale_and_foreshortening_are_those_of_the_jacobian(rng):
    matrix, xy = homography(rng), scatter(rng, 5)
    for point, scale in zip(xy, geometry.area_scales(matrix, xy)):
        most, least = np.linalg.svd(jacobian(matrix, point))[1]
        assert scale == pytest.approx(most * least, rel=1e-4)
        assert geometry.foreshortening(matrix, point) == pytest.approx(most / least, rel=1e-4)


def test_squared_distances_are_those_between_every_two_points(rng):
    first, second = rng.uniform(0, 4000, (30, 2)), rng.uniform(0, 4000, (7, 2))
    expected = ((first[:, None] - second) ** 2).sum(axis=2)
    assert_allclose(geometry.squared_distances(first, second), expected, rtol=1e-4)


def test_a_mirror_gives_negative_area_scales():
    mirror = np.diag([-2.0, 1, 1])
    assert geometry.area_scales(mirror, np.zeros((1, 2))) == pytest.approx([-2])
    assert geometry.foreshortening(mirror, np.zeros(2)) == np.inf


@pytest.mark.parametrize("count", [4, 100])
def test_a_homography_is_recovered(rng, count):
    matrix, xy, others = homography(rng), scatter(rng, count), scatter(rng, 20)
    fitted = fit_homography(xy, project(matrix, xy))
    assert_allclose(project(fitted, others), project(matrix, others), atol=0.05)


def test_noise_averages_out(rng):
    matrix, xy = homography(rng), scatter(rng, 400)
    truth = project(matrix, xy)
    fitted = fit_homography(xy, truth + rng.normal(size=xy.shape))
    assert np.abs(project(fitted, xy) - truth).mean() < 0.2


def test_stiffness_gives_an_affine_map(rng):
    xy = scatter(rng, 30)
    assert_allclose(fit_homography(xy, project(homography(rng), xy), 1e12)[2], [0, 0, 1], atol=1e-9)


@pytest.mark.parametrize("step", [(0, 0), (1, 0), (1, 1)])
def test_points_in_a_line_or_a_heap_do_not_break_a_fit(step):
    xy = np.arange(6.0)[:, None] * step
    assert_allclose(project(fit_homography(xy, xy + 5), xy), xy + 5, atol=1e-3)
    assert np.isfinite(fit_affines(xy[None], xy[None])).all()


def test_each_group_gets_its_least_squares_affine_map(rng):
    source, target = rng.uniform(0, 50, (2, 7, 6, 2))
    for fitted, xy, wanted in zip(fit_affines(source, target), source, target):
        assert_allclose(fitted, np.linalg.lstsq(with_ones(xy), wanted)[0], atol=1e-5)
