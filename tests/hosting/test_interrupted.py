"""Runs of `site` that are killed, or that write to one folder at once."""

import hashlib
import itertools
import os
import threading
from pathlib import Path

import pytest

from paragraph_py.hosting.folder import LEDGER, write_site
from paragraph_py.site.files import Site


def site(text):
    return Site({f"packs/{text}.bin": text.encode(), "index.html": text.encode()})


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != LEDGER)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def run_killed_at(step, folder):
    """Kill a run at its `step`th change to the disk. Return False if it finished before that."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == 9
    try:
        steps = itertools.count()
        for method in ("write_bytes", "replace", "unlink"):

            def dying(*args, real=getattr(Path, method), **options):  # noqa: B008
                return os._exit(9) if next(steps) == step else real(*args, **options)

            setattr(Path, method, dying)
        write_site(site("secret"), folder)
    finally:
        os._exit(0)


@pytest.mark.skipif(os.name == "nt", reason="forks")
@pytest.mark.parametrize("before", [None, "old"])
def test_the_next_run_removes_all_that_a_killed_run_wrote(tmp_path, before):
    for step in itertools.count():
        folder = tmp_path / str(step)
        if before:
            write_site(site(before), folder)
        killed = run_killed_at(step, folder)
        write_site(site("public"), folder)
        assert contents(folder) == site("public").files
        assert [path.name for path in folder.glob(".*")] == [LEDGER]
        if not killed:
            break
    assert step > 6


def test_two_runs_take_turns(tmp_path):
    waits = threading.Event()
    second = threading.Thread(target=write_site, args=[site("second"), tmp_path, waits.set])

    class StartsTheOther:
        def __bytes__(self):
            if not second.ident:
                second.start()
                assert waits.wait(60)
            return b"first"

    write_site(Site({"packs/first.bin": StartsTheOther()}), tmp_path)
    second.join()
    assert contents(tmp_path) == site("second").files


def test_an_unlisted_piece_of_a_pack_is_deleted_and_the_users_files_stay(tmp_path):
    digest = hashlib.sha256(b"secret").hexdigest()
    mine = {f"packs/{digest[:2]}/notes.bin": b"mine", ".paragraph-my_notes/a.txt": b"mine"}
    for name, content in (mine | {f"packs/{digest[:2]}/{digest[2:16]}.bin": b"secret"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    write_site(site("public"), tmp_path)
    assert contents(tmp_path) == site("public").files | mine
