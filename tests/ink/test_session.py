"""`PenSession`, through which the browser's worker uses the pen."""

import json

import numpy as np
import pytest

from paragraph_py import Pen
from paragraph_py.browser.pen import PenSession
from support.camera import Shot
from support.handwriting import SHAPES, Writing
from support.sheets import MM, stroke_pack


@pytest.fixture(scope="module")
def fine(sheets):
    return stroke_pack(sheets[:1], "fine")


def test_incremental_changes_reproduce_the_strokes(sheets, fine):
    session, pen, strokes, sent = PenSession([fine.store]), Pen(fine), {}, 0
    writing = Writing(sheets[0], SHAPES["underline"] + (300, 400), span=50)
    for number, (time, frame) in enumerate(writing.frames()):
        down = number != 5
        pen.update(frame, time=time, down=down)
        answer = json.loads(json.dumps(session.update(frame, time, {"down": down})[1]))
        for change in answer["strokes"]:
            strokes.setdefault(change["id"], [])[change["start"] :] = change["points"]
        sent = sum(len(change["points"]) for change in answer["strokes"])
        assert (answer["writing"] is not None) == pen.writing
    assert len(strokes) == len(pen.strokes) == 2
    for points, stroke in zip(strokes.values(), pen.strokes):
        assert np.allclose(points, stroke.points, atol=0.006)
    assert 0 < sent < len(pen.strokes[1].points) / 2


def test_touching_a_spot_calibrates(sheets, fine):
    session = PenSession([fine.store])
    for number in range(24):
        shot = Shot(sheets[0], span=60, frame=(720, 540), turn=3 * number, tilt=15)
        answer = session.update(shot.image()[:480, :640], number / 30, {"calibrate": True})[1]
        if "tip" in answer["calibration"]:
            break
    assert number >= 9
    assert np.multiply(answer["calibration"]["tip"], (640, 480)) == pytest.approx((360, 270), abs=2)
    assert answer["calibration"]["contact"] == pytest.approx(60 * MM / 720 * 800, rel=0.02)


def test_a_coarse_pack_is_reported_by_name(pack):
    matches, answer = PenSession([pack.store]).update(np.zeros((48, 64), np.uint8), 0, {})
    assert not matches and not answer["usable"]
    assert answer["coarse"][0] == pack.documents[0].name
