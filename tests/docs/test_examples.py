"""The manual's Python and shell examples, run as they are written.

Other tests run the walk-throughs, hotspots.md's Python, the server's client and the embedding page.
"""

import json
import re
import shlex
import shutil
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path

import pytest
from PIL import Image

from paragraph_py import Pack, index
from paragraph_py.cli.main import main
from paragraph_py.sources.recordings import read_frames
from support import layouts
from support.camera import Shot
from support.handwriting import SHAPES, Writing
from support.manual import PAGES, examples
from support.pdfs import printed, write_pdf
from support.videos import write_video

# Serving never ends, a cluster and wheels are not at hand, and cli.md has only synopses.
NOT_RUN = re.compile(r"paragraph (serve|demo)|--scheduler|--wheel")
RUNNABLE_PAGES = [page for page in PAGES if page != "docs/cli.md"]


def harbour_page(pen):
    pen.text(60, 50, "The old harbour")
    layouts.prose(7)(pen)


@pytest.fixture(scope="module")
def example_files(tmp_path_factory):
    """Make the files that the examples name, and return their folder."""
    folder = tmp_path_factory.mktemp("manual")
    guide = write_pdf(folder / "guide.pdf", [harbour_page])
    index(guide, detail="fine").save(folder / "guide.pack")
    for name in ("library", "media", "frames"):
        (folder / name).mkdir()
    write_pdf(folder / "library/old-guide.pdf", [layouts.prose(1)])
    annex = write_pdf(folder / "annex.pdf", [layouts.prose(2)])
    index(annex, detail="compact").save(folder / "annex.pack")
    Image.new("RGB", (16, 10), "navy").save(folder / "media/quay.png")

    sheet = printed(guide, 1)
    Image.fromarray(Shot(sheet, aim=(0.5, 0.2)).image()).save(folder / "photo.jpg", quality=90)
    writing = Writing(sheet, SHAPES["underline"] / 8 + (280, 400), span=50)
    times, frames = zip(*writing.frames())
    write_video(folder / "writing.mp4", frames, times)
    waiting = frames[:1] * 15  # the example's pen comes down after half a second
    for number, frame in enumerate(waiting + frames):
        Image.fromarray(frame).save(folder / f"frames/{number}.bmp")
    spot = [replace(writing.shot(0), turn=turn).image() for turn in (-25, 0, 20, 45)]
    write_video(folder / "spot.mp4", spot, range(len(spot)))

    marks = json.loads(examples("docs/pack-format.md", "json")[-1])
    marks["marks"][0].update(page=1, label="1", rects=[[78, 41, 140, 53]])
    (folder / "marks.json").write_text(json.dumps(marks))
    return folder


@pytest.fixture(autouse=True)
def work_in_a_copy(example_files, tmp_path, monkeypatch):
    shutil.copytree(example_files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("spots.json").write_text(examples("docs/hotspots.md", "json")[0], "utf-8")


def commands(page):
    """Return the arguments of each `paragraph` command on a page that can be run."""
    lines = "".join(examples(page, "sh")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line, comments=True)[1:]
        for line in lines
        if line.startswith("paragraph ") and not NOT_RUN.search(line) and "..." not in line
    ]


@pytest.mark.parametrize("page", list(filter(commands, RUNNABLE_PAGES)))
def test_shell_examples_succeed(page, capsys):
    for words in commands(page):
        words, saved = (words[:-2], words[-1]) if ">" in words else (words, None)
        status, (output, errors) = main(words), capsys.readouterr()
        assert status == 0, errors
        if saved:
            Path(saved).write_text(output, "utf-8")
        if "-o" in words:
            assert Path(words[words.index("-o") + 1]).exists(), words
        if words[0] == "find":
            assert "guide.pdf" in output


def run_python(page, number=0):
    """Run one of a page's Python examples, and return the lines that it prints."""
    with redirect_stdout(StringIO()) as output:
        exec(examples(page, "python")[number], {})
    return output.getvalue().splitlines()


def test_no_python_example_is_left_out():
    counts = {Path(page).stem: n for page in PAGES if (n := len(examples(page, "python")))}
    assert counts == {"python": 2, "hotspots": 1, "libraries": 1, "pen": 1, "server": 1}


def test_the_find_example_names_the_page():
    [line] = run_python("docs/python.md")
    assert line.startswith("guide.pdf 1 [[")


def test_the_tracker_example_follows_the_page():
    _, pages, tracked = zip(*map(str.split, run_python("docs/python.md", 1)))
    assert pages == ("1",) * len(list(read_frames("writing.mp4")))
    # Fresh ink may have the page verified again in some frames.
    assert tracked[0] == "False"
    assert tracked.count("True") > len(tracked) / 2


def test_the_library_example_merges_and_removes():
    run_python("docs/libraries.md")
    assert [document.name for document in Pack.open("library.pack").documents] == ["guide.pdf"]


def test_the_pen_example_exports_its_ink():
    run_python("docs/pen.md")
    assert "#dc2626" in Path("marks.svg").read_text("utf-8")
    assert Path("guide-marked.pdf").stat().st_size > Path("guide.pdf").stat().st_size
