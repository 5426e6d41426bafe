"""Which attempts a frame gets."""

import pytest

from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame
from paragraph_py.recognition.schedule import LIKELY_ATTEMPTS, schedule, useful_attempts
from support.camera import Shot
from support.sheets import picture_sheet


def test_keypoints_come_first_for_a_picture_and_words_for_prose(sheets):
    picture, prose = (Frame(Shot(each).image()) for each in (picture_sheet(0), sheets[0]))
    assert schedule(picture)[0].ink is Ink.KEYPOINTS
    assert schedule(prose)[0].ink is Ink.DARK


@pytest.mark.parametrize("frame", [(1280, 720), (2560, 1440)])
def test_clear_words_are_given_up_early(sheets, frame):
    photo = Frame(Shot(sheets[0], span=130, frame=frame).image())
    assert len(list(useful_attempts(photo))) <= LIKELY_ATTEMPTS


@pytest.mark.parametrize(
    "view",
    [{"span": 600}, {"blur": 12}, {"light": 0, "noise": 0}, {"span": 130, "frame": (640, 480)}],
    ids=["tiny print", "smeared", "black", "a pen's camera"],
)
def test_a_poor_or_small_frame_gets_every_attempt(sheets, view):
    photo = Frame(Shot(sheets[0], **view).image())
    assert tuple(useful_attempts(photo)) == schedule(photo)


def test_a_picture_gets_every_attempt():
    photo = Frame(Shot(picture_sheet(0)).image())
    assert tuple(useful_attempts(photo)) == schedule(photo)


def test_large_sharp_words_are_first_sought_in_fewer_pixels(sheets):
    frame = Frame(Shot(sheets[0], span=200).image())
    usual = schedule(frame)[0].scale
    frame.prose_score = 1.2
    assert schedule(frame)[0].scale.level == usual.level + 1
