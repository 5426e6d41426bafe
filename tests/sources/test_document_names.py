"""Documents' names, whatever characters they have, and folders that hold other things too."""

import json
import ntpath
import os
import shutil
import sys
import unicodedata
from pathlib import Path, PureWindowsPath

import pytest
from PIL import Image

from paragraph_py import Pack
from paragraph_py.errors import SourceError
from paragraph_py.sources.discovery import collect_files
from paragraph_py.sources.document_names import document_names, find_document_name
from paragraph_py.sources.formats import open_source

COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "Été.pdf") for form in ("NFC", "NFD"))
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid such files")


@linux_only
@pytest.mark.parametrize(
    ("stem", "expected"),
    [
        *((stem, stem) for stem in (" My [1] (final) *?{a}%20'\"$x", "~draft", "a\nb\x1b[2J")),
        *((name[:-4], name[:-4]) for name in (COMPOSED, DECOMPOSED)),
        ("caf\udce9", r"caf\udce9"),
    ],
)
def test_any_file_name_is_stored_and_printed_as_safe_text(clean, paragraph, stem, expected):
    shutil.copy(clean.pdf, f"{stem}.PDF")
    Image.new("L", (30, 30), 255).save(f"{stem}.Png")
    Image.fromarray(clean.photo).save(f"{stem}.JPG")
    errors = paragraph("index", f"{stem}.PDF", f"{stem}.Png", "-o", "a.pack", "--jobs", 1).err
    assert Pack.open("a.pack").documents[1].title == expected
    (line,) = paragraph("find", "a.pack", f"{stem}.JPG", "--json").out
    assert json.loads(line)["matches"][0]["document"] == f"{expected}.PDF"
    (line,) = paragraph("find", "a.pack", f"{stem}.JPG").out
    assert "\x1b" not in "".join([line, *errors, *paragraph("info", "a.pack").out])


def test_names_that_only_look_the_same_are_told_apart():
    paths = [Path("a", COMPOSED), Path("b", DECOMPOSED)]
    assert document_names(paths) == [f"a/{COMPOSED}", f"b/{DECOMPOSED}"]
    assert document_names(map(Path, (COMPOSED, DECOMPOSED))) == [COMPOSED, DECOMPOSED]


def test_the_same_path_on_two_windows_drives_gets_two_names(monkeypatch):
    paths = [*map(PureWindowsPath, [r"C:\x\a.pdf", r"D:\x\a.pdf", r"\\nas\print\x\a.pdf"])]
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "abspath", ntpath.abspath)
        names = document_names(paths)
    assert names == ["C/x/a.pdf", "D/x/a.pdf", "print/x/a.pdf"]


def test_a_name_is_found_in_either_unicode_form():
    assert find_document_name(COMPOSED, ["a.pdf", DECOMPOSED]) == DECOMPOSED
    assert find_document_name(DECOMPOSED, [COMPOSED, DECOMPOSED]) == DECOMPOSED
    assert find_document_name("\udce9.pdf", [r"\udce9.pdf"]) == r"\udce9.pdf"
    assert find_document_name("Ete.pdf", [COMPOSED]) is None


@linux_only
def test_system_files_sites_and_link_loops_in_a_folder_are_skipped(clean, tmp_path, paragraph):
    top, elsewhere = tmp_path / "top", tmp_path / "elsewhere"
    clutter = "Thumbs.db ._a.pdf ~$a.pdf a.pack __MACOSX/a.pdf @eaDir/a.pdf/thumb.jpg"
    for name in [*clutter.split(), "x/a.pdf", "y/a.pdf", "../elsewhere/b.pdf", "../private.pdf"]:
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).touch()
    clean.pack.save(top / "clean.pack")
    paragraph("site", top / "clean.pack", "-o", top / "site")
    (top / "site" / "mine.png").touch()
    os.mkfifo(top / "pipe.pdf")
    links = {"self": ".", "up": "..", "again": "x", "loop": "loop", "gone": "?", "more": elsewhere}
    for name, target in links.items():
        (top / name).symlink_to(target)
    assert list(collect_files([top])) == ["b.pdf", "mine.png", "x/a.pdf", "y/a.pdf"]


@linux_only
@pytest.mark.parametrize("target", ["gone.pdf", "a.pdf"])
def test_a_broken_link_to_a_document_is_reported(tmp_path, target):
    (tmp_path / "a.pdf").symlink_to(target)
    with pytest.raises(SourceError, match=r"a\.pdf: the link leads to no file"):
        open_source(collect_files([tmp_path])["a.pdf"])


def test_an_unreadable_folder_is_reported(tmp_path, monkeypatch):
    def guarded(read):  # permissions do not bind root, whom CI runs as
        def attempt(path):
            if Path(path).name == "locked":
                raise PermissionError(13, "Permission denied")
            return read(path)

        return attempt

    (tmp_path / "locked").mkdir()
    (tmp_path / "a.pdf").touch()
    for name in ("listdir", "scandir"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    files = collect_files([tmp_path])
    assert list(files) == ["a.pdf", "locked"]
    with pytest.raises(SourceError, match=r"locked: cannot be read .*permissions"):
        open_source(files["locked"])
