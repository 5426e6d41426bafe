"""Commands that replace a file which is open, under an imitation of Windows's rules.

Windows never replaces or deletes an open or mapped file. It renames one only if every handle
allows that (FILE_SHARE_DELETE). Here O_NONBLOCK marks such a handle, and /proc lists them all.
On Windows itself the same tests run under the real rules.
"""

import errno
import json
import os
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from paragraph_py import Pack
from paragraph_py.pack import sharing
from paragraph_py.pack.atomic import ACCESS_DENIED, SHARING_VIOLATION, companion_path
from paragraph_py.service.packs import WatchedPack

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="the imitation needs /proc")
HOTSPOT = {"page": 1, "rect": [9, 9, 90, 90], "actions": [{"kind": "note", "text": "Hello"}]}


def open_handles(path):
    """Return, for each of this process's descriptors of a file, whether it allows a rename.

    A mapping counts too, since `mmap` keeps a duplicate of its descriptor.
    """
    handles = []
    for descriptor in map(int, os.listdir("/proc/self/fd")):  # noqa: PTH208
        with suppress(OSError):
            if os.path.samestat(os.fstat(descriptor), os.lstat(path)):
                handles.append(not os.get_blocking(descriptor))
    return handles


def refuse(code, source, target=None):
    error = PermissionError(errno.EACCES, "In use", os.fspath(source), None, target)
    error.winerror = code
    raise error


@pytest.fixture(autouse=True)
def windows_rules(paragraph, monkeypatch):
    if os.name == "nt":
        return
    real_replace, real_unlink = os.replace, os.unlink

    def replace(source, target):
        if not all(open_handles(source)):
            refuse(SHARING_VIOLATION, source, target)
        if open_handles(target):
            refuse(ACCESS_DENIED, source, target)
        real_replace(source, target)

    def unlink(path, **options):
        # A lock file is deleted while it is held, but only by the code for POSIX.
        if open_handles(path) and not os.fspath(path).endswith("lock"):
            refuse(SHARING_VIOLATION, path)
        real_unlink(path, **options)

    for name, imitation in {"replace": replace, "rename": replace, "unlink": unlink}.items():
        monkeypatch.setattr(os, name, imitation)
    monkeypatch.setattr(sharing, "_open_descriptor", lambda p, f: os.open(p, f | os.O_NONBLOCK))


def hidden_files():
    return sorted(path.name for path in Path().glob(".*"))


def test_a_plain_replace_of_an_open_pack_is_refused(paragraph):
    pack = Pack.open("guide.pack")
    with pytest.raises(PermissionError):
        Path("2.jpg").replace("guide.pack")
    assert len(pack) == 5


@pytest.mark.parametrize(
    "command",
    [
        "index 3.jpg -o guide.pack --jobs 1",
        "index 3.jpg -o guide.pack --jobs 1 --add",
        "hotspots guide.pack --set hotspots.json",
        "title guide.pack guide.pdf Other",
        "merge guide.pack other.pack -o guide.pack",
    ],
)
def test_a_pack_is_replaced_while_a_reader_and_a_server_have_it_open(paragraph, command):
    Path("hotspots.json").write_text(json.dumps({"hotspots": [HOTSPOT]}))
    if "other.pack" in command:
        paragraph("index", "3.jpg", "-o", "other.pack", "--jobs", "1")
    reader, server = Pack.open("guide.pack"), WatchedPack(Path("guide.pack"))
    old_edition = server.current().name
    paragraph(*command.split())
    assert server.current().name != old_edition
    assert reader.find("2.jpg")[0].page == 2
    del reader
    paragraph("check", "guide.pack")


def test_remove_and_save_replace_the_pack_that_they_read(paragraph):
    paragraph("index", "3.jpg", "-o", "guide.pack", "--jobs", "1", "--add")
    paragraph("remove", "guide.pack", "guide.pdf")
    pack = Pack.open("guide.pack")
    pack.set_title("3.jpg", "Three")
    pack.save("guide.pack")
    assert [document.title for document in Pack.open("guide.pack").documents] == ["Three"]


def test_a_damaged_pack_is_replaced_and_its_hotspots_are_recovered(paragraph):
    Path("hotspots.json").write_text(json.dumps({"hotspots": [HOTSPOT]}))
    paragraph("hotspots", "guide.pack", "--set", "hotspots.json")
    content = bytearray(Path("guide.pack").read_bytes())
    content[len(content) // 2] ^= 1
    Path("damaged.pack").write_bytes(content)
    paragraph("index", "guide.pdf", "-o", "damaged.pack", "--jobs", "1")
    assert len(Pack.open("damaged.pack").hotspots()["hotspots"]) == 1


def test_a_pack_that_another_program_has_open_is_left_as_it_is(paragraph):
    before = Path("guide.pack").read_bytes()
    with Path("guide.pack").open("rb"):
        [line] = paragraph("title", "guide.pack", "guide.pdf", "Other", status=2).err
    assert "close the program that has it open" in line
    assert (Path("guide.pack").read_bytes(), hidden_files()) == (before, [])


def test_an_interruption_between_the_two_renames_puts_the_old_pack_back(paragraph, monkeypatch):
    before, real_rename = Path("guide.pack").read_bytes(), Path.rename

    def rename(source, target):
        if source.suffix == ".part":
            raise KeyboardInterrupt
        return real_rename(source, target)

    monkeypatch.setattr(Path, "rename", rename)
    paragraph("title", "guide.pack", "guide.pdf", "Other", status=130)
    assert (Path("guide.pack").read_bytes(), hidden_files()) == (before, [])


def test_after_a_kill_between_the_two_renames_the_next_writer_restores_the_pack(paragraph):
    Path("guide.pack").rename(companion_path("guide.pack", "0123456789abcdef.old"))
    companion_path("guide.pack", "0123456789abcdef.part").touch()
    paragraph("index", "3.jpg", "-o", "guide.pack", "--jobs", "1", "--add")
    assert (len(Pack.open("guide.pack")), hidden_files()) == (6, [])


def test_a_site_is_left_as_it_is_if_a_web_server_has_one_of_its_files_open(paragraph):
    def read_site():
        return {path: path.read_bytes() for path in Path("site").rglob("*") if path.is_file()}

    paragraph("site", "guide.pack", "-o", "site")
    before = read_site()
    with Path("site/site.json").open("rb"):
        [line] = paragraph("site", "guide.pack", "-o", "site", "--title", "New", status=2).err
    assert f"Close the program that has {Path('site/site.json')} open" in line
    assert read_site() == before
    paragraph("site", "guide.pack", "-o", "site", "--title", "New")
