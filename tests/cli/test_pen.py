"""`paragraph pen`, on a simulated recording."""

import json
import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from paragraph_py.marks import read_marks, save_svg
from support import layouts
from support.handwriting import SHAPES, Writing, measure_strokes
from support.marking import bounds, entry, marks, points_with_colour, render_with_mupdf
from support.pdfs import Publication
from support.sheets import MM
from support.videos import write_video

PATH = SHAPES["underline"] / 2 + (280, 400)
CROP = np.s_[:440, :560]  # so that the tip, at 320,240, is not in the middle
LIFTED = range(8, 12)  # frames of hops.mp4


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    """A fine pack, one stroke as a sideways video and as frames, and a spot that is touched."""
    folder = tmp_path_factory.mktemp("pen")
    book = Publication.of(folder, [layouts.prose(7)], detail="fine")
    book.pack.save(folder / "book.pack")
    writing = Writing(book.sheet(1), PATH, span=50)
    times, frames = zip(*((time, frame[CROP]) for time, frame in writing.frames()))
    write_video(folder / "pen.mp4", [np.rot90(frame) for frame in frames], times, rotation=-90)
    hops = [
        writing.shot(time, lift=8).image()[CROP] if number in LIFTED else frame
        for number, (time, frame) in enumerate(zip(times, frames))
    ]
    write_video(folder / "hops.mp4", hops, times)
    spot = [replace(writing.shot(0), turn=turn).image()[CROP] for turn in (-25, 0, 20, 45)]
    for name, images in {"frames": frames, "spot": spot, "still": spot[:1] * 3}.items():
        (folder / name).mkdir()
        for number, image in enumerate(images):
            Image.fromarray(image).save(folder / name / f"{number}.jpg", quality=92)
    return folder


@pytest.fixture
def pen(paragraph, recordings):
    """Runs the command; `@name` is a file in `recordings`."""

    def run(arguments, **expected):
        words = (word.replace("@", f"{recordings}{os.sep}") for word in arguments.split())
        return paragraph("pen", *words, **expected)

    return run


def test_a_video_becomes_ink_in_its_pdf(pen):
    pen("@book.pack @pen.mp4 --tip 320,240 --colour #FF0000 -o a.json -o a.pdf --pdf @book.pdf")
    [mark] = read_marks("a.json")
    error, covered = measure_strokes([mark], PATH)
    assert (mark.document, mark.page) == ("book.pdf", 1)
    assert error < 0.15 and covered > 0.95
    ink = points_with_colour(render_with_mupdf("a.pdf"), (255, 0, 0), mark.size[0])
    assert bounds(ink) == pytest.approx(bounds(PATH), abs=1.2)


def test_frames_in_a_folder_make_ink_only_within_the_given_spans(pen):
    result = pen("@book.pack @frames --tip 320,240 --fps 10 --down 0-0.5,1.2-")
    marks = json.loads("".join(result.out))["marks"]
    first, second = (np.array(mark["points"])[[0, -1], 0] - PATH[0, 0] for mark in marks)
    # The pen goes a millimetre a frame.
    assert np.concatenate([first, second]) / MM == pytest.approx([0, 5, 12, 18], abs=0.3)


def test_calibration_gives_the_tip_and_lets_the_height_decide(pen):
    result = pen("@book.pack @hops.mp4 --calibrate @spot --down height -o a.json")
    marks = read_marks("a.json")
    assert len(marks) == 2 and measure_strokes(marks, PATH)[0] < 0.15
    options = " ".join(word for word in result.err[0].split() if word.startswith("--"))
    pen(f"@book.pack @hops.mp4 {options} --down height -o b.json")
    for mark, again in zip(marks, read_marks("b.json"), strict=True):
        assert bounds(again.points) == pytest.approx(bounds(mark.points), abs=0.1)


def test_without_the_video_extra_folders_work_and_a_video_is_refused_at_once(pen, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    [line] = pen("@book.pack @pen.mp4 --calibrate @spot", status=2).err
    assert "needs PyAV; install the video extra with `" in line
    assert json.loads("".join(pen("@book.pack @spot").out))["marks"]


def test_an_output_is_left_alone_if_there_is_no_ink(pen):
    save_svg(marks(entry()), "a.svg")
    earlier = Path("a.svg").read_bytes()
    assert "nothing was written" in pen("@book.pack @spot --down 9- -o a.svg").err[-1]
    assert Path("a.svg").read_bytes() == earlier


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("guide.pack @pen.mp4", "--detail fine"),
        ("@book.pack none.mp4", "none.mp4: cannot be read"),
        ("@book.pack guide.pdf", "guide.pdf: not a video"),
        ("@book.pack @pen.mp4 --calibrate @still", "still: the angles are too alike"),
        ("@book.pack 2.jpg --calibrate @spot", "is 1280x720, but the tip was placed in 560x440"),
        ("@book.pack @pen.mp4 --down height", "add --calibrate or --contact"),
        ("@book.pack @pen.mp4 --down 2-1", "spans of seconds"),
        ("@book.pack @pen.mp4 --tip nan,1", "is not a pixel"),
        ("@book.pack @pen.mp4 --fps 0", "above 0"),
        ("@book.pack @pen.mp4 --colour red", "is not a colour"),
        ("@book.pack @pen.mp4 --pdf @book.pdf -o @book.pdf", "would overwrite"),
        ("@book.pack @pen.mp4 --tip 320,240 --pdf guide.pdf -o a.pdf", "seems not to be"),
    ],
)
def test_bad_input_is_refused_with_its_cause(pen, arguments, cause):
    assert cause in pen(arguments, status=2).err[-1]
