"""The manual's Python and shell examples, run as they are written.

Three run beside their own tests: hotspots.md's Python, the server's client and the embedding page.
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
from support import layouts
from support.camera import Shot
from support.handwriting import SHAPES, Writing
from support.manual import PAGES, examples
from support.pdfs import printed, write_pdf
from support.videos import write_video

# Serving never ends, a cluster and wheels are not at hand, and cli.md has only synopses.
NOT_RUN = re.compile(r"paragraph (serve|demo)|--scheduler|--wheel")
SCRIPTED = [page for page in PAGES if page != "docs/cli.md"]


def with_harbour(pen):
    pen.text(60, 50, "The old harbour")
    layouts.prose(7)(pen)


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    """The files that the manual speaks of."""
    folder = tmp_path_factory.mktemp("manual")
    guide = write_pdf(folder / "guide.pdf", [with_harbour])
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

    marks = json.loads(examples("docs/reading.md", "json")[0])
    marks["marks"][0].update(page=1, label="1", rects=[[78, 41, 140, 53]])
    (folder / "marks.json").write_text(json.dumps(marks))
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(originals, tmp_path, monkeypatch):
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("spots.json").write_text(examples("docs/hotspots.md", "json")[0], "utf-8")


def commands(page):
    lines = "".join(examples(page, "sh")).replace("\\\n", "").splitlines()
    return [
        shlex.split(line, comments=True)[1:]
        for line in lines
        if line.startswith("paragraph ") and not NOT_RUN.search(line) and "..." not in line
    ]


@pytest.mark.parametrize("page", list(filter(commands, SCRIPTED)))
def test_commands(page, capsys):
    for words in commands(page):
        words, saved = (words[:-2], words[-1]) if ">" in words else (words, None)
        status, (said, complained) = main(words), capsys.readouterr()
        assert status == 0, complained
        if saved:
            Path(saved).write_text(said, "utf-8")
        if "-o" in words:
            assert Path(words[words.index("-o") + 1]).exists(), words
        if words[0] == "find":
            assert "guide.pdf" in said


def run_python(page, number=0):
    with redirect_stdout(StringIO()) as said:
        exec(examples(page, "python")[number], {})
    return said.getvalue().splitlines()


def test_no_python_example_is_left_out():
    counts = {Path(page).stem: n for page in PAGES if (n := len(examples(page, "python")))}
    assert counts == {"python": 2, "hotspots": 1, "libraries": 1, "pen": 1, "server": 1}


def test_finding():
    [line] = run_python("docs/python.md")
    assert line.startswith("guide.pdf 1 [[")


def test_tracking():
    assert run_python("docs/python.md", 1)[-1].endswith(" 1 True")


def test_editing_a_library():
    run_python("docs/libraries.md")
    assert [document.name for document in Pack.open("library.pack").documents] == ["guide.pdf"]


def test_the_pen():
    run_python("docs/pen.md")
    assert "#dc2626" in Path("marks.svg").read_text("utf-8")
    assert Path("guide-marked.pdf").stat().st_size > Path("guide.pdf").stat().st_size
