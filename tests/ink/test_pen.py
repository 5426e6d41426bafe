"""Simulated handwriting, filmed from the pen."""

from dataclasses import replace

import numpy as np
import pytest

from paragraph_py import ParagraphError, Pen, index
from support import layouts
from support.handwriting import SHAPES, Writing, measure_strokes
from support.pdfs import Publication, printed, write_pdf
from support.sheets import MM

MIDDLE = np.array([300.0, 400.0])  # points


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    path = write_pdf(tmp_path_factory.mktemp("pen") / "book.pdf", map(layouts.prose, range(3)))
    return Publication(path, index([path], detail="fine"))


@pytest.fixture(scope="module")
def sheet(book):
    return printed(book.path, 2, 19)


@pytest.fixture(scope="module")
def ring(sheet):
    writing = Writing(sheet, SHAPES["ring"] + MIDDLE, speed=50)
    return writing, list(writing.frames())


def run_pen(pack, frames, **options):
    pen = Pen(pack, tip=(320, 240), **options)
    for time, frame in frames:
        pen.update(frame, time=time)
    return pen


def assert_follows_path(strokes, path, page=2):
    assert [(stroke.document, stroke.page) for stroke in strokes] == [("book.pdf", page)]
    error, covered = measure_strokes(strokes, path)
    assert error < 0.15
    assert covered > 0.97


@pytest.mark.parametrize("shape", ["loops", "capitals"])
def test_handwriting_is_recovered_as_one_stroke(book, sheet, shape):
    writing = Writing(sheet, SHAPES[shape] + MIDDLE, speed=45, turn=100, seed=1)
    assert_follows_path(run_pen(book.pack, writing.frames()).strokes, writing.path)


def test_lost_frames_are_bridged(book, ring):
    writing, frames = ring
    with_blackouts = [(t, f * 0 if n in (8, 9, 20) else f) for n, (t, f) in enumerate(frames)]
    assert_follows_path(run_pen(book.pack, with_blackouts).strokes, writing.path)


def test_with_nothing_in_view_the_stroke_breaks(book, ring):
    writing, frames = ring
    bare = [(t, f * 0 + 200 if 8 <= n < 18 else f) for n, (t, f) in enumerate(frames)]
    strokes = run_pen(book.pack, bare).strokes
    assert len(strokes) == 2
    assert measure_strokes(strokes, writing.path)[0] < 0.15


def test_ink_written_before_the_page_is_recognised_is_kept(book, ring, monkeypatch):
    writing, frames = ring
    pen = Pen(book.pack)
    with monkeypatch.context() as patch:
        patch.setattr("paragraph_py.recognition.search.propose", lambda *_: [])
        assert not any(pen.update(frame, time=time) for time, frame in frames[:12])
    for time, frame in frames[12:]:
        pen.update(frame, time=time)
    assert_follows_path(pen.strokes, writing.path)


def test_a_stroke_continues_into_the_margin_by_tracking_its_own_ink(tmp_path):
    def half(pen):
        pen.prose(5, (60, 60, 300, 780), 9.5)

    path = write_pdf(tmp_path / "book.pdf", [half])
    t = np.linspace(0, 1, 3000)
    loops = np.stack([55 * t + 2.5 * np.sin(44 * t), 3 * np.cos(44 * t)], 1) * MM + (260, 400)
    writing = Writing(printed(path, 1, 19), loops, speed=55, tilt=15)
    strokes = run_pen(index([path], detail="fine"), writing.frames()).strokes
    assert len(strokes) == 1
    assert measure_strokes(strokes, loops)[0] < 1
    assert np.hypot(*(strokes[0].points[-1] - loops[-1])) < 3 * MM  # of 35 mm beyond the print


def test_lifting_the_pen_ends_a_stroke(book, ring):
    pen = Pen(book.pack)
    for number, (time, frame) in enumerate(ring[1]):
        pen.update(frame, time=time, down=not 10 <= number < 12)
    assert len(pen.strokes) == 2
    assert pen.writing
    pen.lift()
    assert not pen.writing


def test_height_tells_when_the_pen_is_down(book, sheet):
    writing, pen = Writing(sheet, SHAPES["ring"] + MIDDLE), Pen(book.pack)
    pen.update(writing.shot(0).image(), time=0, down=False)
    pen.contact, states = pen.height, []
    for number, lift in enumerate([3, 0, 0.5, 0, 3, 4, 0], 1):
        pen.update(writing.shot(number / 30, lift).image(), time=number / 30, down=None)
        states.append(pen.writing)
    assert states == [False, True, True, True, False, False, True]


def test_a_page_that_is_not_in_the_pack_gets_no_ink(book, ring, tmp_path):
    other = printed(write_pdf(tmp_path / "other.pdf", [layouts.prose(9)]), 1, 19)
    foreign_frames = list(replace(ring[0], sheet=other).frames())[6:12]
    pen = run_pen(book.pack, ring[1][:6] + foreign_frames)
    assert len(pen.strokes) == 1
    assert np.hypot(*(pen.strokes[0].points[-1] - ring[0].tip(5 / 30))) < 0.2 * MM
    assert pen.position is None


def test_a_coarse_pack_and_bad_arguments_are_refused(book, pack):
    with pytest.raises(ParagraphError, match="--detail fine"):
        Pen(pack)
    with pytest.raises(ValueError, match="tip"):
        Pen(book.pack, tip=(1, 2, 3))
    with pytest.raises(ValueError, match="contact"):
        Pen(book.pack).update(np.zeros((9, 9), np.uint8), down=None)
