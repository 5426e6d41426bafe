import numpy as np

from paragraph_py.features.pyramid import Pyramid
from paragraph_py.geometry import project
from paragraph_py.tracking.flow import Thumbnail, estimate_motion
from support.camera import Shot

PIXELS = np.array([[200.0, 150], [440, 150], [320, 330]])


def thumbnail(shot):
    return Thumbnail(Pyramid(shot.image()), 2)


def near(sheet, **changes):
    return Shot(sheet, span=40, frame=(640, 480), **changes)


def test_a_shift_and_a_turn_are_measured(sheets, rng):
    first = near(sheets[0])
    aim, turn = 0.5 + rng.uniform(-0.01, 0.01, 2), 7 + rng.uniform(-2, 2)
    second = near(sheets[0], aim=tuple(aim), turn=turn, seed=1)
    motion = estimate_motion(thumbnail(first), thumbnail(second), np.eye(3), 0.86)
    assert np.abs(project(motion, PIXELS) - second.to_frame(first.to_page(PIXELS))).max() < 1


def test_other_print_and_bare_paper_give_no_motion(sheets):
    first, bare = thumbnail(near(sheets[0])), thumbnail(near(sheets[0], aim=(3, 3)))
    assert estimate_motion(first, thumbnail(near(sheets[1])), np.eye(3), 0.86) is None
    assert estimate_motion(first, bare, np.eye(3), 0.86) is None
    assert estimate_motion(bare, bare, np.eye(3), 0.86) is None


def test_one_straight_line_says_nothing_of_motion_along_it():
    image = np.full((480, 640), 200, np.uint8)
    image[236:244] = 60
    line = Thumbnail(Pyramid(image), 2)
    assert estimate_motion(line, line, np.eye(3), 0.86) is None
