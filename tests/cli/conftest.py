import shutil
from types import SimpleNamespace

import pytest
from PIL import Image

from paragraph_py import index
from paragraph_py.cli.main import main
from support import layouts
from support.camera import Shot
from support.pdfs import printed, write_pdf


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """A guide whose pages 3 and 4 are the same and 5 is blank, its pack, and photographs."""
    folder = tmp_path_factory.mktemp("inputs")
    pages = [*map(layouts.prose, (1, 2, 3, 3)), layouts.blank]
    pdf = write_pdf(folder / "guide.pdf", pages, title="A guide")
    index([pdf]).save(folder / "guide.pack")
    shots = {page: Shot(printed(pdf, page)) for page in (2, 3, 5)}
    for page, shot in shots.items():
        Image.fromarray(shot.image()).save(folder / f"{page}.jpg", quality=90)
    return SimpleNamespace(folder=folder, shots=shots)


@pytest.fixture
def paragraph(inputs, tmp_path, monkeypatch, capfd):
    """Runs the command in a folder that holds a copy of the inputs."""
    shutil.copytree(inputs.folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(*args, status=0):
        got = main(args)
        out, err = capfd.readouterr()
        assert got == status, err
        return SimpleNamespace(out=out.splitlines(), err=err.splitlines())

    return run
