import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from paragraph_py import Pack
from paragraph_py.cli import arguments
from paragraph_py.geometry import project
from support import layouts
from support.pdfs import write_pdf


def test_index_writes_the_librarys_pack_and_ends_with_checks_summary(paragraph):
    result = paragraph("index", "guide.pdf", "-o", "new.pack", "--jobs", "1")
    new, old = (Pack.open(f"{name}.pack").store.sections for name in ("new", "guide"))
    assert new.without("recognition.documents") == old.without("recognition.documents")
    assert result.out == []
    assert "5 pages of 1 document" in result.err[0]
    assert result.err[-1].startswith("Checked 5 pages: 1 weak, 2 look-alikes. `paragraph check`")


@pytest.mark.parametrize("detail", ["compact", "fine"])
def test_index_replaces_a_pack_at_another_detail(paragraph, detail):
    paragraph("index", "guide.pdf", "-o", "guide.pack", "--detail", detail)
    assert json.loads(paragraph("info", "guide.pack", "--json").out[0])["detail"] == detail
    assert "page 2;" in paragraph("find", "guide.pack", "2.jpg").out[0]


def test_index_takes_folders_and_tells_files_of_one_name_apart(paragraph):
    for folder in ("en", "fr"):
        Path(folder).mkdir()
        shutil.copy("guide.pdf", folder)
    paragraph("index", "en", "fr/", "2.jpg", "-o", "all.pack", "--jobs", "2")
    names = [document.name for document in Pack.open("all.pack").documents]
    assert names == ["en/guide.pdf", "fr/guide.pdf", "2.jpg"]


def test_info_lists_the_documents_and_sizes(paragraph):
    (line,) = paragraph("info", "guide.pack", "--json").out
    summary = json.loads(line)
    assert summary["pages"] == 5
    assert summary["documents"] == [{"name": "guide.pdf", "title": "A guide", "pages": 5}]
    assert list(summary["bytes"]) == ["recognition", "text", "hotspots", "media"]
    assert sum(summary["bytes"].values()) == pytest.approx(Path("guide.pack").stat().st_size, 0.05)
    assert "  guide.pdf: 5 pages, A guide" in paragraph("info", "guide.pack").out


def test_find_says_which_page_or_why_not(paragraph):
    found, twice, none = paragraph("find", "guide.pack", "2.jpg", "3.jpg", "5.jpg").out
    assert found.startswith("2.jpg: guide.pdf, page 2;")
    assert all(words in twice for words in ("ambiguous", "page 3", "page 4"))
    assert none.startswith("5.jpg: no match. Too little print")


def test_find_prints_a_json_line_an_image(paragraph, inputs):
    none, found = map(json.loads, paragraph("find", "guide.pack", "5.jpg", "2.jpg", "--json").out)
    assert (none["image"], none["matches"], bool(none["reason"])) == ("5.jpg", [], True)
    assert (found["image"], found["reason"], found["ms"] > 0) == ("2.jpg", None, True)
    (match,) = found["matches"]
    assert (match["document"], match["page"], match["label"]) == ("guide.pdf", 2, "2")
    assert match["inliers"] > 50
    xy = np.array([[150.0, 350], [450, 480]])
    placed = project(np.array(match["homography"]), xy)
    assert placed == pytest.approx(inputs.shots[2].to_frame(xy), abs=1)


def test_find_draws_the_page_and_never_over_an_image(paragraph):
    shutil.copy("5.jpg", "2.found.jpg")
    paragraph("find", "guide.pack", "2.jpg", "2.found.jpg", "--draw", ".")
    assert Path("2.found.jpg").read_bytes() == Path("5.jpg").read_bytes()
    paragraph("find", "guide.pack", "2.jpg", "5.jpg", "--draw", "new/folder")
    for name, tinted in (("2", True), ("5", False)):
        red, green, _ = Image.open(f"new/folder/{name}.found.jpg").getpixel((640, 360))
        assert (green > red + 15) == tinted


def test_find_flattens_each_page_and_never_over_an_image(paragraph):
    shutil.copy("2.jpg", "2.1.jpg")
    paragraph("find", "guide.pack", "2.jpg", "5.jpg", "--flatten", "flat")
    assert [path.name for path in Path("flat").iterdir()] == ["2.1.jpg"]
    with Image.open("flat/2.1.jpg") as scan:
        assert (scan.size, scan.info["dpi"]) == ((1240, 1754), (150, 150))
    paragraph("find", "guide.pack", "2.jpg", "2.1.jpg", "--flatten", ".")
    assert Path("2.1.jpg").read_bytes() == Path("2.jpg").read_bytes()


def test_check_says_which_pages_why_and_what_to_do(paragraph):
    lines = paragraph("check", "guide.pack").out
    assert lines[0].startswith("guide.pdf, page 5: It is blank")
    assert lines[1].startswith("What to do: ")
    assert "    the same as guide.pdf, page 4" in lines
    assert lines[-1] == "guide.pack: the file is whole. Checked 5 pages: 1 weak, 2 look-alikes."


def test_check_prints_its_findings_as_json(paragraph):
    (line,) = paragraph("check", "guide.pack", "--json").out
    report = json.loads(line)
    findings = report["weak"] + report["look_alikes"]
    found = [(finding["page"], finding["problem"]) for finding in findings]
    assert (report["pages"], found) == (5, [(5, "blank"), (3, "identical"), (4, "identical")])
    assert all(finding["reason"] and finding["remedy"] for finding in findings)
    assert findings[1]["like"] == [
        {"document": "guide.pdf", "page": 4, "label": "4", "share": 1, "identical": True}
    ]


def test_check_of_a_good_pack_is_one_line(paragraph):
    paragraph("index", str(write_pdf("a.pdf", [layouts.prose(1)])), "-o", "a.pack")
    (line,) = paragraph("check", "a.pack").out
    assert "none is weak" in line


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no control code in a file's name")
def test_control_codes_in_names_and_titles_are_escaped(paragraph):
    name = "a\x1b[2J\n.pdf"
    write_pdf(name, [layouts.blank], title="b\x07\nc")
    paragraph("index", name, "-o", "a.pack")
    assert paragraph("info", "a.pack").out[-1] == r"  a\x1b[2J\n.pdf: 1 page, b\x07\nc"
    assert paragraph("check", "a.pack").out[0].startswith(r"a\x1b[2J\n.pdf, page 1")


def test_wildcards_are_expanded_where_the_shell_leaves_them(paragraph, monkeypatch):
    monkeypatch.setattr(arguments, "SHELL_EXPANDS_WILDCARDS", False)
    shutil.copy("2.jpg", "page [2].jpeg")
    result = paragraph("find", "guide.pack", "?.jpg", "page [2].*", "*.png", status=2)
    images = [line.partition(":")[0] for line in result.out]
    assert images == ["2.jpg", "3.jpg", "5.jpg", "page [2].jpeg"]
    assert result.err[0].startswith("paragraph: *.png: cannot be read")


def test_output_survives_an_encoding_that_lacks_its_characters(paragraph):
    paragraph("title", "guide.pack", "guide.pdf", "案内")
    environment = os.environ | {"PYTHONIOENCODING": "cp437"}  # as for a pipe on Windows
    for command, escaped in (("info guide.pack", rb"\u6848"), ("--help", rb"pen\u2019s")):
        program = [sys.executable, "-m", "paragraph_py", *command.split()]
        assert escaped in subprocess.check_output(program, env=environment)
