import shutil
from types import SimpleNamespace

import pytest
from PIL import Image

from paragraph_py import Pack, index
from paragraph_py.cli.main import main
from support.pdfs import write_pdf

LINES = [
    "The old harbour was rebuilt after the ﬂood, and the",
    "miller’s “ﬁne” house stood by the north-west quay. A ship-",
    "wright worked there. Twice a day, twice a night.",
]


def first_page(pen):
    for number, line in enumerate(LINES):
        pen.text(60, 80 + 14 * number, line)
    pen.prose(1, (60, 140, 535, 700))
    pen.text(60, 780, "Opening hours")
    pen.pdf.linkURL("https://example.org/hours", (60, pen.height - 783, 130, pen.height - 770))


def second_page(pen):
    pen.text(60, 80, "A lighthouse")
    pen.prose(2, (60, 140, 535, 780))


@pytest.fixture(scope="session")
def guide(tmp_path_factory):
    """A folder with a two-page guide that has one link, its pack, and a picture."""
    folder = tmp_path_factory.mktemp("guide")
    index(write_pdf(folder / "guide.pdf", [first_page, second_page])).save(folder / "guide.pack")
    (folder / "media").mkdir()
    Image.new("RGB", (8, 6), "teal").save(folder / "media" / "quay.png")
    return folder


@pytest.fixture
def book(guide):
    return Pack.open(guide / "guide.pack")


@pytest.fixture
def paragraph(guide, tmp_path, monkeypatch, capfd):
    """Return a function that runs the command line in a copy of the guide's folder."""
    monkeypatch.chdir(shutil.copytree(guide, tmp_path / "work"))

    def run(*args, status=0):
        got = main(args)
        out, err = capfd.readouterr()
        assert got == status, err
        return SimpleNamespace(out=out, err=err)

    return run
