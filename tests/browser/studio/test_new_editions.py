"""Replacing a document by a new edition, and merging it with its copy in a pack."""

import json
import re

import numpy as np
import pymupdf
from PIL import Image
from playwright.sync_api import expect

from browser.page_actions import (
    button,
    double_tap,
)
from browser.photos import photograph
from browser.studio.editing import add_note, choose_file, note_texts
from browser.studio_actions import (
    add_files,
    document_names,
    download,
    download_pack,
    notices,
    page_tiles,
    press,
    reload_when_stored,
    wait_until_idle,
)
from paragraph_py import index
from paragraph_py.content.pages import page_words
from support.layouts import prose
from support.pdfs import printed, write_pdf


def replace_document(page, name, path):
    choose_file(page, f"Replace {name}", path)
    expect(notices(page).first).to_contain_text(f"{name} was replaced.")
    wait_until_idle(page)


def test_a_pack_whose_documents_are_here_adds_only_what_is_new(studio, pdfs, tmp_path):
    Image.new("RGB", (40, 30), "red").save(tmp_path / "red.png")
    actions = [{"kind": "note", "text": "Theirs"}, {"kind": "image", "src": "red.png"}]
    entry = {"document": "a.pdf", "page": 1, "rect": [9, 9, 99, 99], "actions": actions}
    (tmp_path / "spots.json").write_text(json.dumps({"hotspots": [entry]}))
    other_pack = index(pdfs[1::-1])
    other_pack.set_hotspots(tmp_path / "spots.json")
    other_pack.save(tmp_path / "theirs.pack")

    add_note(studio, "Mine")
    for gain in (" What it adds is now in a.pdf.", ""):
        add_files(studio, tmp_path / "theirs.pack")
        known = "1 document was" if gain else "2 documents were"
        expect(notices(studio)).to_have_text([f"theirs.pack: {known} here already.{gain}"])
        expect(document_names(studio)).to_have_text(["a.pdf", "b.pdf"])
    press(studio, "Remove b.pdf")
    pack = download_pack(studio, tmp_path)
    assert note_texts(pack) == ["Mine", "Theirs"]
    assert pack.store.sizes()["media"] == other_pack.store.sizes()["media"]

    for _ in range(2):
        button(studio.locator("#studio"), "Undo").press("Enter")
    expect(notices(studio)).to_have_text(["Undone: adding theirs.pack."])
    pack = download_pack(studio, tmp_path)
    assert (len(pack.documents), note_texts(pack)) == (1, ["Mine"])


def test_a_new_edition_offers_to_keep_printed_pages_scanning(studio, pdfs, tmp_path):
    paper = np.asarray(photograph(Image.fromarray(printed(pdfs[0], 1, 5).grey)))

    def find_printed_copy():
        matches = download_pack(studio, tmp_path).find(paper)
        return [(m.document, m.page, [spot.title for spot in m.hotspots]) for m in matches]

    add_note(studio, "Mine")
    add_files(studio, pdfs[1])
    replace_document(studio, "a.pdf", pdfs[2])
    offer = studio.get_by_text("On copies already printed, page 1 may stop scanning.")
    expect(offer).to_have_count(2)
    press(studio, "Keep them scanning")
    expect(offer).to_have_count(0)
    expect(notices(studio)).to_contain_text(["a.pdf was replaced. Set aside"])
    press(studio, "Undo")
    assert find_printed_copy() == []
    double_tap(button(studio, "Keep them scanning"))
    reload_when_stored(studio)
    assert find_printed_copy() == [("a.pdf", 1, ["Note"])]
    expect(document_names(studio)).to_have_text(["a.pdf", "b.pdf"])

    studio.get_by_label("Detail").select_option("compact")
    assert find_printed_copy() == [("a.pdf", 1, ["Note"])]
    studio.get_by_label("Detail").select_option("standard")
    kept = download(studio, "Download pack", tmp_path / "kept.pack")
    press(studio, "Drop them")
    assert find_printed_copy() == []

    # A pack brings its earlier pages, whether its documents are here or not.
    add_files(studio, kept)
    assert find_printed_copy() == [("a.pdf", 1, ["Note"])]
    press(studio, "Remove a.pdf")
    assert find_printed_copy() == []
    add_files(studio, kept)
    expect(document_names(studio)).to_have_text(["b.pdf", "a.pdf"])
    assert find_printed_copy() == [("a.pdf", 1, ["Note"])]


def test_only_a_valid_new_edition_replaces_a_document(studio, pdfs, tmp_path):
    add_note(studio, "Mine")
    (tmp_path / "cut.pdf").write_bytes(pdfs[1].read_bytes()[:9000])
    index(pdfs[1]).save(tmp_path / "b.pack")
    for name, cause in (("cut.pdf", "the PDF is damaged"), ("b.pack", "a pack cannot replace")):
        choose_file(studio, "Replace a.pdf", tmp_path / name)
        expect(notices(studio)).to_have_text([re.compile(f"^{name}: {cause}")])
        wait_until_idle(studio)
    expect(document_names(studio)).to_have_text(["a.pdf"])

    with pymupdf.open(pdfs[0]) as pdf:
        pdf[0].insert_text((60, 30), "Revised")
        pdf.save(tmp_path / "a-final.pdf")
    offer = studio.get_by_text("looks like a new version of a.pdf")
    add_files(studio, tmp_path / "a-final.pdf", pdfs[1])
    expect(document_names(studio)).to_have_text(["a.pdf", "a-final.pdf", "b.pdf"])
    expect(offer).to_have_count(1)
    expect(notices(studio)).to_contain_text(["a-final.pdf can replace a.pdf"])
    press(studio, "Replace the old one")
    expect(document_names(studio)).to_have_text(["a.pdf", "b.pdf"])
    pack = download_pack(studio, tmp_path)
    assert (note_texts(pack), "Revised" in page_words(pack.store, 0)) == (["Mine"], True)

    # A file of the same name may be another document.
    add_files(studio, write_pdf(tmp_path / "a.pdf", [prose(9)]))
    press(studio, "Keep both")
    expect(offer.or_(studio.get_by_text("can replace"))).to_have_count(0)
    expect(document_names(studio)).to_have_text(["a.pdf", "b.pdf", "a (2).pdf"])


def test_a_hotspot_with_no_place_is_set_aside_until_it_is_placed(studio, pdfs, tmp_path):
    Image.new("RGB", (40, 30), "red").save(tmp_path / "red.png")
    entry = {"page": 1, "rect": [90, 200, 300, 260], "title": "<b>Red"}
    entry["actions"] = [{"kind": "image", "src": "red.png"}]
    (tmp_path / "spots.json").write_text(json.dumps({"hotspots": [entry]}))
    other_pack = index(pdfs[:1])
    other_pack.set_hotspots(tmp_path / "spots.json")
    other_pack.save(tmp_path / "theirs.pack")
    add_files(studio, tmp_path / "theirs.pack")
    wait_until_idle(studio)
    add_note(studio, "Mine")
    replace_document(studio, "a.pdf", pdfs[1])
    expect(notices(studio).first).to_contain_text("“<b>Red” and “Mine”")
    replace_document(studio, "a.pdf", pdfs[2])
    reload_when_stored(studio)
    aside = studio.locator(".choice", has_text="Set aside")
    expect(aside).to_contain_text("“<b>Red” and “Mine”")

    page_tiles(studio).first.click()
    button(studio.get_by_role("list", name="Set aside"), "Mine").click()
    press(studio, "Cancel")
    button(studio.get_by_role("list", name="Set aside"), "Red").press("Enter")
    press(studio, "Back to all pages")
    expect(aside).to_contain_text("version: “Mine”.")
    pack = download_pack(studio, tmp_path)
    assert [each["title"] for each in pack.hotspots()["hotspots"]] == ["<b>Red"]
    assert pack.store.sizes()["media"] == other_pack.store.sizes()["media"]

    press(studio, "Discard them")
    expect(aside).to_have_count(0)
    for _ in range(2):
        press(studio, "Undo")
    expect(aside).to_contain_text("“<b>Red” and “Mine”")
    expect(page_tiles(studio)).not_to_contain_text("hotspot")
