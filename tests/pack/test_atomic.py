import os
import stat
import sys

import pytest

from paragraph_py import Pack
from paragraph_py.errors import PackError
from paragraph_py.pack.atomic import atomic_write


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.pack"
    path.write_bytes(b"old")
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_old_file_stays_until_the_new_one_is_whole(old):
    old.chmod(0o640)
    with atomic_write(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
    assert contents(old.parent) == {"old.pack": b"new"}
    assert os.name == "nt" or stat.S_IMODE(old.stat().st_mode) == 0o640


def test_an_interruption_leaves_the_old_file_and_no_draft(old):
    with pytest.raises(KeyboardInterrupt), atomic_write(old) as file:
        file.write(b"new")
        raise KeyboardInterrupt
    assert contents(old.parent) == {"old.pack": b"old"}


def test_a_full_disk_is_explained_and_loses_nothing(pack, old, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(PackError, match=r"old\.pack.*No space left"):
        pack.save(old)
    assert contents(old.parent) == {"old.pack": b"old"}


def test_a_link_is_followed_not_replaced(old):
    link = old.with_name("link")
    link.symlink_to(old)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert old.read_bytes() == b"new"


@pytest.mark.skipif(sys.platform != "linux", reason="needs named pipes")
def test_what_is_not_a_plain_file_is_never_replaced(pack, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(PackError, match="not a plain file"):
        pack.save(tmp_path / "pipe")
    assert (tmp_path / "pipe").is_fifo()


def test_an_open_pack_can_be_saved_over_itself(pack, old):
    pack.save(old)
    before = old.read_bytes()
    Pack.open(old).save(old)
    assert old.read_bytes() == before
