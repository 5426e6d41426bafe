"""A page's place in space, and the lens that saw it."""

import numpy as np
import pytest

from paragraph_py.alignment.warp import Warp
from paragraph_py.recognition.match import Match
from paragraph_py.tracking.focal_length import FocalEstimator
from support.camera import Shot
from support.sheets import A4

FRAME = (720, 1280)


def turned(degrees, axes):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(3)
    matrix[np.ix_(axes, axes)] = [[c, -s], [s, c]]
    return matrix


def view(rng, focal, tilt, noise=0.0):
    """A random pose, and a match that has its homography."""
    first, second = rng.uniform(0, 360, 2)
    pose = np.eye(4)
    pose[:3, :3] = turned(first, (0, 1)) @ turned(tilt, (1, 2)) @ turned(second, (0, 1))
    aim = rng.uniform(0.2, 0.8, 2) * A4
    pose[:3, 3] = (0, 0, rng.uniform(0.3, 1.2) * focal) - pose[:3, :2] @ aim
    lens = np.array([[focal, 0, FRAME[0] / 2], [0, focal, FRAME[1] / 2], [0, 0, 1]])
    wobble = np.eye(3) + noise * rng.normal(size=(3, 3)) * np.outer([1, 1, 1e-3], [1e-3, 1e-3, 1])
    warp = Warp(wobble @ lens @ pose[:3, [0, 1, 3]] * rng.uniform(0.01, 100))
    return pose, Match("book.pdf", 1, "1", "", 99, A4, warp, frame_size=FRAME)


@pytest.mark.parametrize("seed", range(20))
def test_a_pose_comes_back_from_its_homography(seed):
    rng = np.random.default_rng(seed)
    focal = rng.uniform(600, 2500)
    pose, match = view(rng, focal, tilt=seed * 3)
    np.testing.assert_allclose(match.pose(focal), pose, atol=0.02)


def test_a_steep_view_gives_its_focal_length_and_a_square_one_the_usual():
    rng = np.random.default_rng(0)
    pose, match = view(rng, 1300, tilt=40)
    assert np.linalg.norm(match.pose()[:3, 3] - pose[:3, 3]) < 0.02 * np.linalg.norm(pose[:3, 3])
    pose, match = view(rng, 0.75 * FRAME[1], tilt=0)
    np.testing.assert_allclose(match.pose(), pose, atol=0.02)


def test_a_video_learns_its_lens_and_a_still_view_changes_nothing():
    rng, lens = np.random.default_rng(1), FocalEstimator(FRAME)
    for _ in range(60):
        lens.poses([view(rng, 1200, tilt=rng.uniform(0, 25), noise=0.5)[1]])
    assert lens.focal.length == pytest.approx(1200, rel=0.02)
    still = view(rng, 1200, tilt=20, noise=0.5)[1]
    first, known = lens.poses([still]), lens.focal
    assert np.array_equal(lens.poses([still]), first)
    assert lens.focal == known


def test_a_photograph_gives_the_camera_s_distance_and_tilt(pack, sheets):
    shot = Shot(sheets[0], span=130, tilt=20)
    focal = 0.8 * max(shot.frame)
    pose = pack.find(shot.image())[0].pose(focal)
    distance = focal * shot.span * 72 / 25.4 / shot.frame[0]
    np.testing.assert_allclose(pose @ (A4[0] / 2, A4[1] / 2, 0, 1), (0, 0, distance, 1), atol=1.5)
    assert np.degrees(np.arccos(pose[2, 2])) == pytest.approx(20, abs=0.3)


@pytest.mark.parametrize("focal", [0, -900, float("nan"), float("inf")])
def test_a_focal_length_must_be_positive_and_finite(focal):
    with pytest.raises(ValueError, match="positive number of pixels"):
        view(np.random.default_rng(0), 900, 10)[1].pose(focal)
