"""The studio's Python, run natively, makes the same packs as the command line."""

import numpy as np
import pytest
from PIL import Image

from paragraph_py import ParagraphError, index
from paragraph_py.pack.store import Store
from paragraph_py.studio import form, hotspots, inputs, packs
from support.layouts import prose
from support.pdfs import write_pdf

RECT = [10, 10, 90, 40]


def write_file(path, content):
    path.write_bytes(content)
    return str(path)


def make_part_file(pdf, detail="standard"):
    job = inputs.identify(str(pdf)) | {"name": pdf.name, "text": True, "disclosed": False}
    record = inputs.describe_pdf(str(pdf), None, job)
    batches = [inputs.index_pdf_page(str(pdf), None, i, detail, True) for i in range(2)]
    part = packs.make_part(record, batches, detail)["part"]
    return write_file(pdf.with_suffix(f".{detail}.pack"), part)


def submit_form(parts, *actions, title="", file=None):
    files = [file and {"name": file.name, "path": str(file)} for _ in actions]
    return form.parse_form(parts[0]["path"], 0, {"title": title, "actions": actions}, files)


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    return [write_pdf(folder / f"{n}.pdf", [prose(n), prose(n + 1)]) for n in (1, 3)]


@pytest.fixture(scope="module")
def parts(pdfs):
    return [
        {"path": make_part_file(pdf), "name": pdf.name, "first": 0, "keeps": False} for pdf in pdfs
    ]


@pytest.mark.parametrize("detail", ["compact", "standard"])
def test_the_parts_join_to_the_command_lines_pack(pdfs, detail):
    parts = [
        {"path": make_part_file(pdf, detail), "name": pdf.name, "first": 0, "keeps": False}
        for pdf in pdfs
    ]
    studio, command_line = (
        Store.from_bytes(packs.join_parts(parts, True)),
        index(pdfs, detail=detail).store,
    )
    # The command line also records the files' paths.
    records = "recognition.documents"
    assert studio.sections.without(records) == command_line.sections.without(records)
    assert [d.sha256 for d in studio.documents] == [d.sha256 for d in command_line.documents]


def test_a_single_part_needs_no_joining_unless_its_text_is_left_out(parts, tmp_path):
    assert packs.join_parts(parts[:1], True) is None
    bare = write_file(tmp_path / "bare.pack", packs.join_parts(parts[:1], False))
    assert Store.open(bare).sizes()["text"] == 0
    with_words, without = (
        hotspots.page_outline(parts[0]["path"], 0),
        hotspots.page_outline(bare, 0),
    )
    assert without["words"] == with_words["points"] == []
    assert len(without["points"]) == pytest.approx(len(with_words["words"]), rel=0.2)


def test_media_is_in_a_pack_only_while_a_hotspot_shows_it(parts, tmp_path):
    Image.fromarray(np.eye(9, dtype=bool)).save(picture := tmp_path / "a.png")
    entry = {"rect": RECT, "rects": [RECT]} | submit_form(parts, {"kind": "image"}, file=picture)
    name = entry["actions"][0]["src"]
    edits = [{"page": 1, "hotspots": [entry]}]
    pack = write_file(
        tmp_path / "a", hotspots.export_pack(parts[0]["path"], edits, {name: picture})
    )
    assert hotspots.read_media_file(pack, name) == picture.read_bytes()
    assert hotspots.list_edited_pages(pack) == [(1, [entry])]
    emptied = hotspots.export_pack(pack, [{"page": 1, "hotspots": []}], {})
    assert Store.from_bytes(emptied).sizes()["media"] == 0


@pytest.mark.parametrize(
    ("kind", "typed", "href"),
    [
        ("link", " example.org ", "https://example.org"),
        ("link", "www.example.org/?q=a:b", "https://www.example.org/?q=a:b"),
        ("link", "example.org:8080/a", "https://example.org:8080/a"),
        ("link", "localhost:8000", "https://localhost:8000"),
        ("link", "example.org/@ann", "https://example.org/@ann"),
        ("link", "HTTP://intranet", "http://intranet"),
        ("link", "name@school.org", "mailto:name@school.org"),
        ("link", "+44 1632 960123", "tel:+441632960123"),
        ("link", "tel:112", "tel:112"),
        ("email", "name@school.org?subject=Re:you", "mailto:name@school.org?subject=Re:you"),
        ("telephone", "112", "tel:112"),
    ],
)
def test_an_address_is_taken_as_people_type_it(parts, kind, typed, href):
    [action] = submit_form(parts, {"kind": kind, "href": typed, "text": "Left over"})["actions"]
    assert action["href"] == href


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([{"kind": "link", "href": "file:///etc"}], "is not allowed"),
        ([{"kind": "link", "href": "opening hours"}], '^"opening hours" is no web address'),
        ([{"kind": "link", "href": "https//example.org"}], "is no web address"),
        ([{"kind": "email", "href": "ann"}], '^"ann" is no e-mail address; write it like name@'),
        ([{"kind": "link", "href": " "}], '^"Web address" is missing or empty'),
        ([{"kind": "email"}], '^"E-mail address" is missing or empty'),
        ([{"kind": "page", "page": 1}, {"kind": "note"}], '^Action 2: "Note" is missing'),
        ([{"kind": "page", "page": 3}], "page"),
        ([{"kind": "audio"}], "^Choose a file for the sound"),
    ],
)
def test_a_mistake_in_a_hotspot_is_named_by_its_field(parts, actions, cause):
    with pytest.raises(ParagraphError, match=cause):
        submit_form(parts, *actions)


def test_a_long_title_and_an_svg_image_are_refused(parts, tmp_path):
    with pytest.raises(ParagraphError, match='"Title" has 501 characters'):
        submit_form(parts, {"kind": "page", "page": 1}, title="a" * 501)
    (tmp_path / "a.svg").write_bytes(b"<svg/>")
    with pytest.raises(ParagraphError, match=r'^"a\.svg": it is SVG'):
        submit_form(parts, {"kind": "image"}, file=tmp_path / "a.svg")


def test_a_folder_gives_what_the_command_line_takes_and_its_packs():
    paths = ["f/a.PDF", "f/b.pack", "f/c.csv", "f/.d.pdf", "f/@eaDir/e.jpg", "f/g/h.jpe"]
    assert inputs.filter_folder("f", paths)["paths"] == ["f/a.PDF", "f/b.pack", "f/g/h.jpe"]
    notice = inputs.filter_folder("f", ["f/a.pdf", "f/b.docx", "f/~$b.docx"])["notice"]
    assert notice == "f: skipped 1 Word file; export it as PDF to index it."
    with pytest.raises(ParagraphError, match="f: the folder holds no PDF"):
        inputs.filter_folder("f", paths[2:5])


def test_packs_past_the_limits_are_refused(parts, monkeypatch):
    with pytest.raises(ParagraphError, match="over 20,000 pages"):
        packs.check_page_count("a.pdf", 20_001)
    monkeypatch.setattr(hotspots, "MAX_PACK_BYTES", 1000)
    with pytest.raises(ParagraphError, match="use smaller media"):
        hotspots.export_pack(parts[0]["path"], [{"page": 0, "hotspots": []}], {})
    monkeypatch.setattr(packs, "MAX_PACK_BYTES", 1000)
    packs.open_pack.cache_clear()
    with pytest.raises(ParagraphError, match="too large for the studio"):
        packs.verify_pack(parts[0]["path"])
