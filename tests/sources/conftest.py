from types import SimpleNamespace

import pytest

from paragraph_py import index
from paragraph_py.cli.main import main
from support import layouts
from support.camera import Shot
from support.pdfs import printed, write_pdf
from support.verdicts import FLAT_MM


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """A plain page as a PDF, a scan and a pack, with a photograph of it."""
    pdf = write_pdf(tmp_path_factory.mktemp("clean") / "clean.pdf", [layouts.prose(1)])
    shot = Shot(printed(pdf, 1), tint=(1, 0.95, 0.85))
    photo = shot.image()

    def assert_found_in(pack, page=1):
        """Assert that the photograph finds that page of a pack, in the right place."""
        (match,) = pack.find(photo)
        assert (match.page, match.ambiguous) == (page, False)
        assert shot.error(match, shot.sheet.size[1] / match.size[1]) < FLAT_MM
        return match

    scan = printed(pdf, 1, 6).grey
    return SimpleNamespace(
        pdf=pdf,
        pack=index([pdf]),
        scan=scan,
        shot=shot,
        photo=photo,
        assert_found_in=assert_found_in,
    )


@pytest.fixture
def paragraph(tmp_path, monkeypatch, capfd):
    """Return a function that runs the command line in an empty folder, and captures its output."""
    monkeypatch.chdir(tmp_path)

    def run(*args, status=0):
        got = main([str(arg) for arg in args])
        out, err = capfd.readouterr()
        assert got == status, err
        return SimpleNamespace(out=out.splitlines(), err=err.splitlines())

    return run
