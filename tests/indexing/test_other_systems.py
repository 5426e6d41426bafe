"""Indexing under the rules of Windows and macOS, imitated on Linux."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from paragraph_py import Pack
from paragraph_py.indexing.jobs import sandbox
from support import hazards

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these systems need no imitation")

WORKER = """
import os, resource, select, signal, subprocess, sys, types
from pathlib import Path
from paragraph_py.indexing.jobs import worker

def set_limit_as_macos(kind, limits, real=resource.setrlimit):
    if kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA):
        raise ValueError("current limit exceeds maximum limit")
    real(kind, limits)

worker.sys = types.SimpleNamespace(platform=SYSTEM, stdin=sys.stdin)
resource.setrlimit = set_limit_as_macos
if SYSTEM == "win32":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    del os.fork, signal.SIGKILL, signal.SIGALRM, select.select, select.poll
    sys.modules["resource"] = sys.modules["fcntl"] = None
    sys.modules["msvcrt"] = types.SimpleNamespace(
        SEM_FAILCRITICALERRORS=1,
        SEM_NOGPFAULTERRORBOX=2,
        SetErrorMode=lambda mode: Path("error-mode").write_text(str(mode)),
    )
worker.main()
"""


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_workers_read_files_and_contain_a_crash(write, run, monkeypatch, tmp_path, system):
    Path("other_worker.py").write_text(WORKER.replace("SYSTEM", repr(system)))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sandbox, "WORKER_MODULE", "other_worker")
    monkeypatch.setattr(sandbox, "MEMORY_LIMIT", None)
    hazards.install(monkeypatch.setattr)
    files = write("a.pdf", 1), write("b.pdf", 2, width=hazards.CRASH)
    result = run("index", *files, "-o", "a.pack", "--add", "--jobs", 1, status=2)
    assert "b.pdf: reading page 1 crashed, or ran out of memory" in result.err
    assert [document.name for document in Pack.open("a.pack").documents] == ["a.pdf"]
    assert Path("error-mode").exists() == (system == "win32")  # no dialog waits after a crash


@pytest.fixture
def windows_files(monkeypatch):
    """Refuse to delete or replace a file that this process has open or mapped."""

    def check_unused(path):
        path = os.path.realpath(path)
        in_use = [line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines()]
        for descriptor in Path("/proc/self/fd").iterdir():
            with suppress(FileNotFoundError):  # the listing's own is closed by now
                in_use.append(str(descriptor.readlink()))
        if path in in_use and not path.endswith("lock"):  # Windows has another kind of lock
            raise PermissionError(13, "The file is being used by another process", path)

    unlink, replace = os.unlink, os.replace
    monkeypatch.setattr(os, "unlink", lambda path, **kw: check_unused(path) or unlink(path, **kw))
    monkeypatch.setattr(os, "replace", lambda old, new: check_unused(new) or replace(old, new))


@pytest.mark.usefixtures("files_read", "windows_files")
def test_the_journal_is_deleted_and_a_damaged_pack_is_replaced(write, run):
    run("index", write("a.pdf", 1), "-o", "first.pack")
    pack = Pack.open("first.pack")
    note = {"kind": "note", "text": "Mine"}
    pack.set_hotspots([{"page": 1, "rect": [40, 80, 200, 140], "actions": [note]}])
    pack.save("a.pack")
    with Path("a.pack").open("ab") as file:
        file.write(b"runs on past its end")
    run("index", "a.pdf", "-o", "a.pack")
    assert Pack.open("a.pack").hotspots() == pack.hotspots()
    assert not list(Path().glob(".*"))
