import errno
import hashlib
import itertools
import json
from pathlib import Path

import pytest

from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.folder import LEDGER, write_site
from paragraph_py.site.files import Site

OLD = Site({"packs/1.bin": b"one", "wheels/a/a.whl": b"a", "index.html": b"old", "site.json": b"1"})
NEW = Site({"packs/2.bin": b"two", "index.html": b"new", "site.json": b"2"})


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def folder(tmp_path):
    write_site(OLD, tmp_path / "a folder" / "site")
    return tmp_path / "a folder" / "site"


def test_a_new_site_replaces_the_old_one_and_spares_other_files(folder):
    mine = {"CNAME": b"example.org", "packs/notes.txt": b"mine", "packs/1.bin": b"edited"}
    for name, content in mine.items():
        (folder / name).write_bytes(content)
    write_site(NEW, folder)
    assert contents(folder) == {**NEW.files, **mine, LEDGER: (folder / LEDGER).read_bytes()}
    assert not (folder / "wheels").exists()


@pytest.mark.parametrize("name", ["index.html", "packs/2.bin"])
def test_a_file_that_the_user_edited_or_added_is_not_overwritten(folder, name):
    (folder / name).write_bytes(b"mine")
    before = contents(folder)
    with pytest.raises(ParagraphError, match="Move it away"):
        write_site(NEW, folder)
    assert contents(folder) == before


def test_a_users_file_is_kept_even_if_a_site_once_had_the_same(folder):
    (folder / "packs/2.bin").write_bytes(b"two")
    write_site(NEW, folder)
    write_site(OLD, folder)
    assert (folder / "packs/2.bin").read_bytes() == b"two"


def test_a_link_is_not_replaced(folder, tmp_path):
    (folder / "index.html").unlink()
    (folder / "index.html").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(ParagraphError, match=r"index\.html"):
        write_site(NEW, folder)
    assert (folder / "index.html").is_symlink()


@pytest.mark.parametrize("method", ["write_bytes", "replace"])
@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_at_any_step_leaves_the_old_site_whole(folder, monkeypatch, method, failure):
    before, real = contents(folder), getattr(Path, method)
    for step in itertools.count():
        calls = itertools.count()

        def failing(*args, step=step, calls=calls):
            if next(calls) == step:
                raise failure
            return real(*args)

        monkeypatch.setattr(Path, method, failing)
        try:
            write_site(NEW, folder)
            break
        except (ParagraphError, KeyboardInterrupt):
            assert contents(folder) == before
    assert step > len(NEW.files)
    assert contents(folder).items() >= NEW.files.items()


def test_the_next_run_deletes_old_files_that_a_stopped_run_left(folder, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "unlink", interrupt)
        write_site(NEW, folder)
    assert contents(folder).items() > NEW.files.items()
    write_site(NEW, folder)
    assert contents(folder).keys() == {*NEW.files, LEDGER}


def test_a_ledger_cannot_name_a_file_outside_the_folder(folder):
    (folder.parent / "outside").write_bytes(b"mine")
    ledger = json.loads((folder / LEDGER).read_bytes())
    ledger["paragraph"]["../outside"] = hashlib.sha256(b"mine").hexdigest()
    (folder / LEDGER).write_text(json.dumps(ledger))
    write_site(NEW, folder)
    assert (folder.parent / "outside").exists()


@pytest.mark.parametrize("ledger", ["", "[]", "{}", '{"paragraph": 3}'])
def test_a_damaged_ledger_is_reported(folder, ledger):
    (folder / LEDGER).write_text(ledger)
    with pytest.raises(ParagraphError, match="damaged"):
        write_site(NEW, folder)


def test_a_file_in_the_folders_place_is_reported(folder):
    with pytest.raises(ParagraphError, match="cannot write the site"):
        write_site(NEW, folder / "index.html")
    assert (folder / "index.html").read_bytes() == b"old"
