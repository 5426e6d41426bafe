from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from paragraph_py.cli.main import main
from paragraph_py.indexing.jobs import runners, tasks


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Works in an empty folder, and writes small PDFs there: each page a seed or a drawing."""
    from support import layouts
    from support.pdfs import write_pdf

    monkeypatch.chdir(tmp_path)

    def write(name, *pages, width=300):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        drawn = [layouts.prose(page) if isinstance(page, int) else page for page in pages]
        return write_pdf(Path(name), drawn, (width, 300))

    return write


@pytest.fixture
def run(capfd):
    """Runs the command."""

    def run(*args, status=0):
        got = main([str(arg) for arg in args])
        out, err = capfd.readouterr()
        assert got == status, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def read(monkeypatch):
    """Keeps indexing in this process, which is quicker, and lists the files that it reads."""
    names, real = [], tasks.Task.run

    def run(task):
        names.extend([task.path.as_posix()] * bool(task.pages))
        return real(task)

    monkeypatch.setattr(runners, "in_processes", lambda *_: nullcontext(runners.in_process))
    monkeypatch.setattr(tasks.Task, "run", run)
    return names
