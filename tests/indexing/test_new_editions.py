"""What happens to hotspots and printed pages from one edition of a pack to the next."""

import json
import os
from pathlib import Path

import pymupdf
import pytest
from PIL import Image

from paragraph_py import Pack, ParagraphError, index
from paragraph_py.content import page_json
from paragraph_py.content.hotspots import unpack_hotspots
from paragraph_py.indexing.pages import StoredDocument, read_batches
from paragraph_py.indexing.updating.hotspots import map_to_new_edition
from paragraph_py.pack import container
from support import layouts
from support.pdfs import printed

pytestmark = pytest.mark.usefixtures("files_read")

FOOTER = "Order online at the harbour shop"


def product(seed, footer=FOOTER):
    def draw(pen):
        pen.prose(seed, (30, 30, 270, 240))
        pen.text(30, 280, footer)

    return draw


def link(title, page, **place):
    action = {"kind": "link", "href": f"https://shop.example/{title}"}
    return {"page": page, "title": title, "actions": [action]} | (place or {"quote": FOOTER})


def set_hotspots(*entries, path="a.pack"):
    pack = Pack.open(path)
    pack.set_hotspots(list(entries))
    pack.save(path)


def hotspots_of(path="a.pack"):
    return Pack.open(path).hotspots()["hotspots"]


def pages_by_title(path="a.pack"):
    return {entry["title"]: entry["page"] for entry in hotspots_of(path)}


def unplaced_titles(path="a.pack.unplaced-1"):
    return [e["title"] for e in json.loads(Path(path, "hotspots.json").read_bytes())["hotspots"]]


@pytest.mark.parametrize("text", ["--text", "--no-text"])
@pytest.mark.parametrize("place", [{"rect": [28, 270, 200, 284]}, {"rect": [40, 80, 200, 140]}])
def test_a_deleted_products_link_goes_to_no_other_page(write, run, text, place):
    run("index", write("a.pdf", *map(product, (1, 2, 3))), "-o", "a.pack", text)
    set_hotspots(*(link(f"p{n}", n, **place) for n in (1, 2, 3)))
    messages = run("index", write("a.pdf", *map(product, (7, 8, 1, 3))), "-o", "a.pack", text).err
    assert pages_by_title() == {"p1": 3, "p3": 4}
    assert "“p2” (a.pdf, page 2)" in messages and unplaced_titles() == ["p2"]


def test_a_link_on_a_shared_footer_stays_with_its_corrected_page(write, run):
    def corrected(seed):
        return lambda pen: (product(seed)(pen), pen.text(30, 20, "Now cheaper"))

    run("index", write("a.pdf", *map(product, (1, 2, 3))), "-o", "a.pack")
    set_hotspots(*(link(f"p{n}", n) for n in (1, 2, 3)))
    run("index", write("a.pdf", corrected(3), corrected(1)), "-o", "a.pack")
    assert pages_by_title() == {"p3": 1, "p1": 2}


def test_a_quote_stays_on_words_that_were_corrected(write, run):
    def page(fare):
        return product(1, f"The ferry fare is {fare} pounds each way")

    run("index", write("a.pdf", page("four")), "-o", "a.pack")
    set_hotspots(
        {"page": 1, "quote": "fare is four pounds", "actions": [{"kind": "note", "text": "!"}]}
    )
    assert "check them" in run("index", write("a.pdf", page("six")), "-o", "a.pack").err
    assert [(e["quote"], e["title"]) for e in hotspots_of()] == [("fare is six pounds",) * 2]


def test_a_quote_loses_words_that_are_no_longer_extracted(write, run):
    run("index", write("a.pdf", product(1, "Mail zebedee at the shop")), "-o", "a.pack")
    set_hotspots(
        {"page": 1, "quote": "Mail zebedee at", "actions": [{"kind": "note", "text": "!"}]}
    )
    store = Pack.open("a.pack").store
    [pages] = read_batches(index(write("b.pdf", product(1, "Mail at the shop"))).store, 0, 1)
    [mapped] = map_to_new_edition(StoredDocument(store, 0), store.documents[0], [pages]).batches
    [hotspot] = unpack_hotspots(mapped.content["hotspots"][0], (300, 300)).shown
    assert hotspot.title == hotspot.quote == "Mail at"


def test_an_image_at_half_the_size_scales_its_hotspots(write, run):
    picture = Image.fromarray(printed(write("a.pdf", 1), 1, 14).grey)
    picture.save("a.png")
    run("index", "a.png", "-o", "a.pack")
    set_hotspots(link("part", 1, rect=[400, 400, 800, 600]))
    picture.reduce(2).save("a.png")
    run("index", "a.png", "-o", "a.pack")
    assert hotspots_of()[0]["rect"] == pytest.approx([200, 200, 400, 300], abs=1)


def with_links(path):
    with pymupdf.open(path) as pdf:
        for page in pdf:
            box = pymupdf.Rect(28, 270, 200, 284)
            page.insert_link({"kind": pymupdf.LINK_URI, "from": box, "uri": "https://a.example/"})
        pdf.saveIncr()
    return path


def test_a_link_that_was_edited_or_deleted_does_not_come_back(write, run):
    run("index", with_links(write("a.pdf", *map(product, (1, 2, 3)))), "-o", "a.pack")
    first, second, _ = hotspots_of()
    set_hotspots(first, second | {"actions": [{"kind": "link", "href": "https://b.example/"}]})
    run("index", with_links(write("a.pdf", *map(product, (9, 1, 2, 3)))), "-o", "a.pack")
    found = [(e["page"], e["actions"][0]["href"][8]) for e in hotspots_of()]
    assert found == [(1, "a"), (2, "a"), (3, "b")]


def test_an_automatic_title_follows_its_page(write, run):
    run("index", write("a.pdf", 1, 2), "-o", "a.pack")
    set_hotspots({"page": 1, "rect": [40, 80, 200, 140], "actions": [{"kind": "page", "page": 2}]})
    run("index", write("a.pdf", 1, 9, 2), "-o", "a.pack")
    assert pages_by_title() == {"See page 3": 1}


def scan(sheet):
    [match] = Pack.open("a.pack").find(sheet.grey) or [None]
    return match and (match.document, match.page, [each.title for each in match.hotspots])


@pytest.mark.parametrize("add", [(), ("--add",)])
def test_outdated_pages_are_kept_on_request_and_otherwise_reported(write, run, add):
    run("index", write("a.pdf", *map(product, (1, 2, 3))), "-o", "a.pack")
    set_hotspots(link("p2", 2), link("p3", 3))
    paper = [printed("a.pdf", number, 6) for number in (2, 3)]
    write("a.pdf", *map(product, (1, 3, 4)))
    assert (
        "kept page 2 of a.pdf" in run("index", "a.pdf", "-o", "a.pack", "--keep-earlier", *add).err
    )
    assert [*map(scan, paper)] == [("a.pdf", 2, ["p2"]), ("a.pdf", 2, ["p3"])]

    run("index", write("a.pdf", *map(product, (1, 4))), "-o", "a.pack", "--keep-earlier", *add)
    run("index", write("b.pdf", 8), "-o", "a.pack", "--add")
    run("merge", "a.pack", "a.pack", "-o", "a.pack")
    assert [*map(scan, paper)] == [("a.pdf", 2, ["p2"]), ("a.pdf", 2, ["p3"])]
    assert "1 page of an earlier edition" in run("info", "a.pack").out
    run("check", "a.pack")

    messages = run("index", write("a.pdf", product(1)), "-o", "a.pack", "--add").err
    assert "page 2 of a.pdf may stop scanning" in messages and "--keep-earlier" in messages
    assert [*map(scan, paper)] == [None, None]


def test_kept_pages_follow_edits_to_hotspots_and_go_with_their_document(write, run):
    def page(fare):
        return product(1, f"The ferry fare is {fare} pounds each way")

    def titles(number):
        return {e["title"] for e in page_json(Pack.open("a.pack").store, number)["hotspots"]}

    run("index", write("a.pdf", page("four"), product(2)), write("b.pdf", 5), "-o", "a.pack")
    in_a = {"document": "a.pdf"}
    set_hotspots(link("old", 1, quote="ferry fare") | in_a, link("p2", 2) | in_a)
    run("index", write("a.pdf", page("six")), "-o", "a.pack", "--add", "--keep-earlier")
    Path("new.json").write_text(json.dumps([link("new", 1, quote="each way") | in_a]))
    run("hotspots", "a.pack", "--set", "new.json")
    assert [titles(number) for number in (0, 2, 3)] == [{"new"}, {"new"}, {"p2"}]
    run("remove", "a.pack", "a.pdf")
    assert [document.name for document in Pack.open("a.pack").documents] == ["b.pdf"]


def test_kept_pages_have_no_words_if_the_new_pack_has_none(write, run):
    run("index", write("a.pdf", 1), write("b.pdf", 2), "-o", "a.pack")
    run("index", write("a.pdf", 3), "-o", "a.pack", "--keep-earlier", "--no-text")
    pack = Pack.open("a.pack")
    assert (len(pack), pack.store.sizes()["text"]) == (3, 0)


def test_a_renamed_file_keeps_its_hotspots_and_only_its_changed_pages(write, run):
    run("index", write("v1/a.pdf", 1, 2, layouts.blank), "-o", "a.pack")
    set_hotspots(link("kept", 2, rect=[40, 80, 200, 140]))
    run("index", write("v2/b.pdf", 9, 8, 2), "-o", "a.pack", "--keep-earlier")
    assert pages_by_title() == {"kept": 3}
    records = [(d.name, d.pages, d.earlier) for d in Pack.open("a.pack").documents]
    assert records == [("b.pdf", 3, False), ("b.pdf", 1, True)]


@pytest.fixture
def pack_with_hotspots(write, run):
    run("index", write("a.pdf", 1, 2), write("b.pdf", 3), "-o", "a.pack")
    Image.new("RGB", (8, 6), "red").save("red.png")
    place = {"rect": [40, 80, 200, 140], "document": "a.pdf"}
    picture = {"actions": [{"kind": "image", "src": "red.png"}]}
    set_hotspots(link("one", 1, **place), link("two", 2, **place) | picture)


def corrupt_section(prefix):
    data = bytearray(Path("a.pack").read_bytes())
    entry = next(e for e in container.entries(data, len(data)) if e.name.startswith(prefix))
    data[entry.offset + 9] ^= 0xFF
    Path("a.pack").write_bytes(data)


@pytest.mark.usefixtures("pack_with_hotspots")
@pytest.mark.parametrize(
    ("section", "recovered"),
    [
        ("recognition.points", {"one", "two"}),
        ("text.pages", {"one", "two"}),
        ("hotspots.pages", {"two"}),
        ("media.", {"one"}),
        ("recognition.documents", set()),
    ],
)
def test_indexing_over_a_damaged_pack_saves_what_it_can(run, section, recovered):
    corrupt_section(section)
    before = Path("a.pack").read_bytes()
    messages = run("index", "a.pdf", "b.pdf", "-o", "a.pack").err
    assert pages_by_title().keys() == recovered
    if len(recovered) < 2:
        assert "a.pack.damaged-1" in messages and Path("a.pack.damaged-1").read_bytes() == before


@pytest.mark.usefixtures("pack_with_hotspots")
def test_hotspots_are_recovered_from_a_truncated_pack(run):
    os.truncate("a.pack", Path("a.pack").stat().st_size - 20)
    run("index", "a.pdf", "-o", "a.pack")
    assert (pages_by_title(), unplaced_titles()) == ({"one": 1}, ["two"])


@pytest.mark.usefixtures("pack_with_hotspots")
def test_merging_over_a_pack_and_removing_lose_no_hotspots(run):
    for name in "ab":
        run("index", f"{name}.pdf", "-o", f"only-{name}.pack")
    run("merge", "only-b.pack", "only-a.pack", "-o", "a.pack")
    assert pages_by_title() == {"one": 1, "two": 2}
    set_hotspots(link("three", 1, rect=[40, 80, 200, 140]), path="only-a.pack")
    assert "“one”" in run("merge", "only-b.pack", "only-a.pack", "-o", "a.pack").err
    assert (pages_by_title(), unplaced_titles()) == ({"three": 1}, ["one", "two"])
    assert "“three”" in run("remove", "a.pack", "a.pdf").err
    assert unplaced_titles("a.pack.unplaced-2") == ["three"]


def test_a_pack_is_not_saved_over_its_source(write):
    before = write("a.pdf", 1).read_bytes()
    with pytest.raises(ParagraphError, match="would be lost"):
        index("a.pdf").save("a.pdf")
    assert Path("a.pdf").read_bytes() == before
