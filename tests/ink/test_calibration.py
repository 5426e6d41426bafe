"""Calibrating the tip and the contact height, from bare poses and from images."""

import numpy as np
import pytest

from paragraph_py.alignment.warp import Warp
from paragraph_py.ink.calibration import CalibrationError, Calibrator, calibrate
from paragraph_py.recognition.match import Match
from support.camera import Shot
from support.sheets import MM, stroke_pack

SIZE, SPAN = (640, 480), 45  # pixels; millimetres across them
SPOT = np.array([200.0, 300.0])
FOCAL = 650  # pixels
REACH = 60 * MM  # from the lens to the tip


def rotation(degrees, axes):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrix = np.eye(3)
    matrix[np.ix_(axes, axes)] = [[c, -s], [s, c]]
    return matrix


def simulated_match(rng, tip, swing=25, spot=SPOT, lift=0.0, page=1):
    """Return a slightly noisy match, for a camera on a pen whose tip is `lift` above a spot."""
    lean, roll, turn = rng.uniform(-swing, swing, 3)
    pose = rotation(15 + lean, (1, 2)) @ rotation(roll, (0, 2)) @ rotation(turn, (0, 1))
    lens = np.array([[FOCAL, 0, 320], [0, FOCAL, 240], [0, 0, 1]])
    to_tip = REACH * np.linalg.solve(lens, (*tip, 1))
    origin = to_tip - pose @ (*(spot + rng.normal(0, 0.03 * MM, 2)), -lift)
    matrix = lens @ np.column_stack([pose[:, :2], origin]) / REACH
    return Match("guide.pdf", page, str(page), "", 50, (595, 842), Warp(matrix))


def calibrate_from(views):
    calibrator = Calibrator(SIZE)
    for each in views:
        calibrator.add(each)
    return calibrator.result()


@pytest.mark.parametrize("tip", [(320, 240), (140, 420), (330, 530)])
def test_the_tip_is_found_even_outside_the_picture(rng, tip):
    found = calibrate_from(simulated_match(rng, tip) for _ in range(12))
    assert np.hypot(*np.subtract(found.tip, tip)) < 1.5
    assert found.contact == pytest.approx(REACH / FOCAL, rel=0.03)


def test_lifts_slips_rests_and_other_pages_are_ignored(rng):
    tip = (400, 380)
    views = [simulated_match(rng, tip) for _ in range(14)]
    views += [simulated_match(rng, tip, lift=rng.uniform(3, 20) * MM) for _ in range(6)]
    views += [simulated_match(rng, tip, spot=SPOT + rng.normal(0, 5 * MM, 2)) for _ in range(6)]
    views += [simulated_match(rng, tip, page=2), *[simulated_match(rng, tip, spot=SPOT + 30)] * 100]
    found = calibrate_from(views[i] for i in rng.permutation(len(views)))
    assert np.hypot(*np.subtract(found.tip, tip)) < 2
    assert found.contact == pytest.approx(REACH / FOCAL, rel=0.03)


@pytest.mark.parametrize("swing", [0, 1, 2])
def test_angles_that_are_too_alike_are_refused(rng, swing):
    with pytest.raises(CalibrationError, match="too alike"):
        calibrate_from(simulated_match(rng, (400, 380), swing) for _ in range(60))


@pytest.mark.parametrize("swing", [0, 8])
def test_a_pen_that_wanders_is_refused(rng, swing):
    spots = SPOT + rng.uniform(-8 * MM, 8 * MM, (60, 2))
    with pytest.raises(CalibrationError, match=r"one spot|too alike"):
        calibrate_from(simulated_match(rng, (400, 380), swing, spot) for spot in spots)


def test_three_pictures_are_enough(sheets):
    pack = stroke_pack(sheets[:1], "fine")
    shots = [
        Shot(sheets[0], span=SPAN * 1.25, frame=(800, 600), turn=turn, tilt=tilt, towards=towards)
        for turn, tilt, towards in [(-30, 15, 0), (5, 20, 120), (35, 10, 240)]
    ]
    found = calibrate(pack, (shot.image()[:480, :640] for shot in shots))
    assert found.tip == pytest.approx((400, 300), abs=2)
    assert found.contact == pytest.approx(SPAN * MM / 640, rel=0.02)
    with pytest.raises(CalibrationError, match="no page"):
        calibrate(pack, [np.full((480, 640), 200, np.uint8)])
