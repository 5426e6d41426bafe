from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest

from paragraph_py.cli.main import main
from paragraph_py.indexing.jobs import runners, tasks


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Work in an empty folder, and return a function that writes a small PDF there.

    Each of its pages is a seed for prose, or a function that draws.
    """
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
    """Return a function that runs a command, checks its exit status and returns its output."""

    def run(*args, status=0):
        exit_status = main([str(arg) for arg in args])
        out, err = capfd.readouterr()
        assert exit_status == status, err
        return SimpleNamespace(out=out, err=err)

    return run


@pytest.fixture
def files_read(monkeypatch):
    """Index in this process, which is quicker, and return a list of the files that get read."""
    names, run_task = [], tasks.Task.run

    def run(task):
        names.extend([task.path.as_posix()] * bool(task.pages))
        return run_task(task)

    monkeypatch.setattr(
        runners, "process_runner", lambda *_: nullcontext(runners.run_in_this_process)
    )
    monkeypatch.setattr(tasks.Task, "run", run)
    return names
