"""The studio's Python, run natively beside what the command line makes."""

import numpy as np
import pytest
from PIL import Image

from paragraph_py import ParagraphError, index
from paragraph_py.pack.store import Store
from paragraph_py.studio import hotspots, inputs, packs
from support.layouts import prose
from support.pdfs import write_pdf

RECT = [10, 10, 90, 40]


def written(path, content):
    path.write_bytes(content)
    return str(path)


def part_of(pdf, detail="standard"):
    record = inputs.describe_pdf(str(pdf), None) | inputs.identify(str(pdf)) | {"name": pdf.name}
    pages = [inputs.index_pdf_page(str(pdf), None, i, detail, True) for i in range(2)]
    part = packs.make_part(record, [page["run"] for page in pages], detail)
    return written(pdf.with_suffix(f".{detail}.pack"), part)


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("parts")
    return [write_pdf(folder / f"{n}.pdf", [prose(n), prose(n + 1)]) for n in (1, 3)]


@pytest.fixture(scope="module")
def places(pdfs):
    return [{"path": part_of(pdf), "name": pdf.name, "first": 0, "keeps": False} for pdf in pdfs]


@pytest.mark.parametrize("detail", ["compact", "standard"])
def test_the_parts_join_to_the_command_lines_pack(pdfs, detail):
    places = [
        {"path": part_of(pdf, detail), "name": pdf.name, "first": 0, "keeps": False} for pdf in pdfs
    ]
    ours, theirs = Store.from_bytes(packs.combine(places, True)), index(pdfs, detail=detail).store
    # The command line also records where the files lay.
    records = "recognition.documents"
    assert ours.sections.without(records) == theirs.sections.without(records)
    assert [d.sha256 for d in ours.documents] == [d.sha256 for d in theirs.documents]


def test_one_part_is_its_own_whole_unless_its_text_must_go(places, tmp_path):
    assert packs.combine(places[:1], True) is None
    bare = written(tmp_path / "bare.pack", packs.combine(places[:1], False))
    assert Store.open(bare).sizes()["text"] == 0
    with_words, without = hotspots.sketch(places[0]["path"], 0), hotspots.sketch(bare, 0)
    assert without["words"] == with_words["points"] == []
    assert len(without["points"]) == pytest.approx(len(with_words["words"]), rel=0.2)


def test_media_is_in_a_pack_only_while_a_hotspot_shows_it(places, tmp_path):
    Image.fromarray(np.eye(9, dtype=bool)).save(picture := tmp_path / "a.png")
    entry = {"rect": RECT, "actions": [{"kind": "image", "src": "a.png"}]}
    entry = hotspots.checked(places[0]["path"], 1, entry, {"a.png": str(picture)})
    name = entry["actions"][0]["src"]
    edits = [{"page": 1, "hotspots": [entry]}]
    pack = written(tmp_path / "a", hotspots.with_edits(places[0]["path"], edits, {name: picture}))
    assert hotspots.media(pack, name) == picture.read_bytes()
    assert hotspots.authored(pack) == [{"index": 1, "hotspots": [entry]}]
    emptied = hotspots.with_edits(pack, [{"page": 1, "hotspots": []}], {})
    assert Store.from_bytes(emptied).sizes()["media"] == 0


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"kind": "link", "href": "file:///etc"}, "is not allowed"),
        ({"kind": "link", "href": " "}, "href"),
        ({"kind": "page", "page": 3}, "page"),
        ({"kind": "image", "src": "a.svg"}, "could run scripts"),
    ],
)
def test_a_mistake_in_a_hotspot_is_refused(places, tmp_path, action, cause):
    files = {"a.svg": written(tmp_path / "a.svg", b"<svg/>")}
    with pytest.raises(ParagraphError, match=cause):
        hotspots.checked(places[0]["path"], 0, {"rect": RECT, "actions": [action]}, files)


def test_packs_past_the_limits_are_refused(places, monkeypatch):
    with pytest.raises(ParagraphError, match="over 20,000 pages"):
        packs.check_room("a.pdf", 20_001)
    monkeypatch.setattr(hotspots, "MAX_PACK_BYTES", 1000)
    with pytest.raises(ParagraphError, match="use smaller media"):
        hotspots.with_edits(places[0]["path"], [{"page": 0, "hotspots": []}], {})
    monkeypatch.setattr(packs, "MAX_PACK_BYTES", 1000)
    packs.opened.cache_clear()
    with pytest.raises(ParagraphError, match="too large for the studio"):
        packs.verify(places[0]["path"])
