"""What `Pack.find` takes and gives."""

import json
from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_allclose

from paragraph_py import Pack
from paragraph_py.browser.engine import Engine
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import project
from paragraph_py.recognition.search import Search
from support.camera import Shot, curl
from support.sheets import A4, Sheet, registry_of, stroke_pack


@pytest.fixture(scope="module")
def frame(sheets):
    return Shot(sheets[1], frame=(1001, 703)).image()


def test_a_match_names_and_places_its_page(pack, sheets):
    shot = Shot(sheets[1], frame=(720, 1280), span=260)
    (match,) = pack.find(shot.image())
    assert (match.document, match.page, match.label, match.title) == ("book.pdf", 2, "2", "Strokes")
    assert match.size == pytest.approx(A4)
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * A4
    for placed in (match.outline(), match.to_frame(corners), project(match.homography, corners)):
        assert_allclose(placed, shot.to_frame(corners), atol=1.5)


def test_to_page_follows_a_curl_that_the_homography_cannot(pack, sheets):
    shot = Shot(sheets[1], across=curl(55), tilt=20)
    (match,) = pack.find(shot.image())
    xy = np.column_stack([np.linspace(80, 480, 20), np.full(20, 420)])
    flat = project(np.linalg.inv(match.homography), shot.to_frame(xy))
    assert np.abs(match.to_page(shot.to_frame(xy)) - xy).mean() < np.abs(flat - xy).mean() / 2


def test_every_layout_of_array_gives_the_same_match(pack, frame):
    wanted, before = pack.find(frame)[0].as_json(), frame.copy()
    for image in (np.dstack([frame] * 3), np.dstack([frame] * 4), np.asfortranarray(frame)):
        image.flags.writeable = False
        assert pack.find(image)[0].as_json() == wanted
    assert (frame == before).all()


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (900, 3, 3), (9, 9), (33, 47), (480, 640)])
def test_noise_of_any_size_gets_a_reason(pack, shape):
    result = pack.search(np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8))
    assert result.matches == []
    assert result.reason


@pytest.mark.parametrize(
    ("shape", "dtype"), [((9, 9), "f4"), ((9,), "u1"), ((0, 9), "u1"), ((9, 9, 2), "u1")]
)
def test_what_is_not_an_image_is_refused(pack, shape, dtype):
    with pytest.raises(ValueError, match="An image"):
        pack.find(np.zeros(shape, dtype))


def test_a_pack_of_blank_pages_finds_nothing(frame, tmp_path):
    stroke_pack([Sheet(np.full((594, 420), 255, np.uint8), A4)]).save(tmp_path / "blank.pack")
    assert Pack.open(tmp_path / "blank.pack").find(frame) == []


def test_the_browsers_engine_searches_every_pack_and_gets_there_in_a_video(pack, sheets, tmp_path):
    paths = [str(tmp_path / name) for name in ("a.pack", "b.pack")]
    stroke_pack(sheets[5:]).save(paths[0])
    pack.save(paths[1])
    engine = Engine(registry_of(*paths))
    engine.frame_buffer(1280, 720)[:] = 255
    assert json.loads(engine.find('{"live": true}'))["matches"] == []
    engine.frame_buffer(1280, 720)[:] = Shot(sheets[3], tilt=60, towards=0).image()
    assert json.loads(engine.find("{}"))["matches"][0]["page"] == 4
    assert any(json.loads(engine.find('{"live": true}'))["matches"] for _ in range(12))
    assert json.loads(engine.find('{"live": true}'))["matches"][0]["page"] == 4


def test_a_search_that_lacked_bytes_goes_on_where_it_stopped(pack, sheets, monkeypatch):
    image = Shot(sheets[3], tilt=60, towards=0).image()
    (expected,) = pack.find(image)
    calls, attempt = [], Search.attempt

    def attempt_then_fail_once(self, which):
        over = attempt(self, which)
        calls.append(which)
        if calls.count(which) == 1:
            raise LookupError
        return over

    monkeypatch.setattr(Search, "attempt", attempt_then_fail_once)
    search, result = Search([pack.store], Frame(image)), None
    while result is None:
        with suppress(LookupError):
            result = search.finish()
    assert [(match.page, match.inliers) for match in result.matches] == [(4, expected.inliers)]
    assert len(calls) == 2 * len(set(calls))
