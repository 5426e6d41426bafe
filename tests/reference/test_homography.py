import numpy as np

from paragraph_py.geometry import project
from paragraph_py.reference.homography import ransac, validated_homography
from paragraph_py.reference.retrieval import vote

PAGE_TO_FRAME = np.array([[1.5, 0.3, 40], [-0.2, 1.4, 90], [3e-4, 1e-4, 1]])


def pairs(rng, count, false):
    page = rng.uniform(0, 600, (count, 2))
    frame = project(PAGE_TO_FRAME, page) + rng.normal(0, 0.3, page.shape)
    frame[:false] = rng.uniform(0, 900, (false, 2))
    return page, frame


def miss(matrix, page):
    return np.abs(project(matrix, page) - project(PAGE_TO_FRAME, page)).max()


def test_a_blob_votes_once_for_a_page_and_a_point_is_voted_for_once():
    hits = [(0, 10, 1), (0, 11, 1), (0, 20, 2), (1, 10, 1), (1, 11, 1), (2, 20, 2), (3, 20, 2)]
    assert vote(*np.array(hits).T) == (1, [(0, 10), (1, 11)])
    assert vote(*np.empty((3, 0), int))[1] == []


def test_ransac_ignores_false_pairs(rng):
    page, frame = pairs(rng, 60, false=30)
    assert miss(ransac(page, frame), page) < 2


def test_the_filter_saves_pairs_that_would_fail_the_validation(rng):
    page, frame = pairs(rng, 100, false=45)
    matrix, close = validated_homography(page, frame)
    assert miss(matrix, page) < 3
    assert 15 < close <= 55


def test_pairs_that_no_camera_could_see_are_refused(rng):
    page, frame = pairs(rng, 60, false=0)
    assert validated_homography(page, frame) is not None
    assert validated_homography(page, frame * (-1, 1)) is None
    assert validated_homography(page[:, [0, 0]], frame[:, [0, 0]]) is None
    assert validated_homography(page, frame + 60 * np.sin(frame[:, ::-1] / 90)) is None
