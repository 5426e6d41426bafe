"""The studio loses nothing that its author made, and publishes nothing that they did not choose."""

import io
import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pymupdf
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import (
    PHONE,
    button,
    double_tap,
    go_back,
    hold_worker_calls,
    open_checked_page,
)
from browser.photos import photograph
from browser.saved_sites import read_manifest, read_section
from browser.studio_actions import (
    add_files,
    document_names,
    download,
    download_pack,
    notices,
    page_tiles,
    press,
    reload_when_stored,
    save_hotspot,
    wait_until_idle,
)
from paragraph_py import index
from paragraph_py.content.compression import inflate
from paragraph_py.content.pages import page_words
from support import tagged_media
from support.layouts import prose
from support.pdfs import printed, write_pdf

# What the first release's studio stored of a PDF, an image and a pack, each with edits, while a
# further PDF was being indexed; and the hotspots of the pack that it made. Never make it again.
RELEASED = Path(__file__).with_name("released-studio.zip")
STORE_AS_RELEASED = """([project, blobs]) => new Promise((resolve) => {
  const opening = indexedDB.open(`paragraph-studio ${new URL("./", location).pathname}`, 1);
  opening.onupgradeneeded = ({target: {result: database}}) => {
    database.createObjectStore("records").put(project, "project");
    const store = database.createObjectStore("blobs");
    for (const id in blobs) store.put(new Blob([new Uint8Array(blobs[id])]), id);
  };
  opening.onsuccess = () => resolve(opening.result.close());
})"""


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keeping")
    return [write_pdf(folder / f"{name}.pdf", [prose(n)]) for n, name in enumerate("abc")]


@pytest.fixture(scope="module")
def shared_studio(chromium, site):
    with Host(site) as host, open_checked_page(chromium, **PHONE) as page:
        page.goto(f"{host.url}studio.html")
        yield page


@pytest.fixture
def studio(shared_studio, pdfs):
    """The shared studio, with only a.pdf in it."""
    add_files(shared_studio, pdfs[0])
    expect(page_tiles(shared_studio)).to_contain_text(["Scans well"])
    yield shared_studio
    for selector in (".document [name=remove]", "#notices button"):
        shared_studio.locator(selector).evaluate_all("(all) => all.forEach((b) => b.click())")


def type_note(page, text, tile=0):
    page_tiles(page).nth(tile).click()
    press(page, "Add hotspot")
    page.get_by_label("On a tap").select_option("note")
    page.get_by_role("textbox", name="Note").fill(text)


def add_note(page, text, tile=0):
    type_note(page, text, tile)
    save_hotspot(page)
    press(page, "Back to all pages")


def choose_file(page, name, path):
    with page.expect_file_chooser() as chooser:
        press(page, name)
    chooser.value.set_files(path)


def replace_document(page, name, path):
    choose_file(page, f"Replace {name}", path)
    expect(notices(page).first).to_contain_text(f"{name} was replaced.")
    wait_until_idle(page)


def note_texts(pack):
    actions = [action for each in pack.hotspots()["hotspots"] for action in each["actions"]]
    return [action["text"] for action in actions if action["kind"] == "note"]


def test_undo_takes_back_added_files_and_says_so(studio, pdfs, tmp_path):
    add_note(studio, "Mine")
    add_files(studio, *pdfs[1:])
    expect(document_names(studio)).to_have_count(3)
    press(studio, "Undo")
    expect(document_names(studio)).to_have_text(["a.pdf"])
    expect(notices(studio)).to_have_text(["Undone: adding 2 files."])
    press(studio, "Redo")
    expect(document_names(studio)).to_have_text(["a.pdf", "b.pdf", "c.pdf"])

    # A file that is still being indexed is taken back too.
    with hold_worker_calls(studio, "index_pdf_page"):
        add_files(studio, write_pdf(tmp_path / "long.pdf", [prose(5)] * 3))
        expect(studio.locator("#activity")).to_contain_text("Page 1 of 3")
        press(studio, "Undo")
        expect(notices(studio)).to_have_text(["Undone: adding long.pdf."])
    pack = download_pack(studio, tmp_path)
    assert (len(pack.documents), note_texts(pack)) == (3, ["Mine"])
    with hold_worker_calls(studio, "index_pdf_page"):
        press(studio, "Redo")
        expect(studio.locator("#activity")).to_contain_text("Page 1 of 3")
        press(studio, "Cancel")

    # What was cancelled is no step, and a double tap on Undo is two.
    wait_until_idle(studio)
    double_tap(button(studio.locator("#studio"), "Undo"))
    expect(notices(studio)).to_have_text(["Undone: a change to the hotspots of a.pdf, Page 1."])


def test_a_double_tap_removes_one_document_or_one_action(studio, pdfs):
    add_files(studio, *pdfs[1:])
    expect(page_tiles(studio)).to_contain_text(["Scans well"] * 3)
    double_tap(
        button(studio, "Remove a.pdf"), lambda: expect(document_names(studio)).to_have_count(2)
    )
    expect(document_names(studio)).to_have_text(["b.pdf", "c.pdf"])

    type_note(studio, "First")
    for _ in range(2):
        button(studio, "Add another action").press("Enter")
    double_tap(button(studio, "Remove this action").first)
    expect(studio.get_by_role("textbox", name="Note")).to_have_count(2)
    press(studio, "Cancel")
    press(studio, "Back to all pages")


def test_undo_and_escape_keep_what_was_typed(studio, tmp_path):
    type_note(studio, "Undone")
    press(studio, "Undo")
    expect(studio.locator(".spot")).to_have_count(0)
    press(studio, "Redo")
    expect(studio.get_by_role("list", name="Hotspots")).to_contain_text("Undone")
    press(studio, "Back to all pages")

    # A second Escape cannot be refused: it closes the dialog before Python has answered.
    escape_twice = "(dialog) => (dialog.requestClose(), dialog.close())"
    type_note(studio, "Escaped")
    studio.locator("#editor").evaluate(escape_twice)
    expect(page_tiles(studio)).to_contain_text(["2 hotspots"])

    type_note(studio, "Beside a mistake")
    press(studio, "Add another action")
    for leave in (
        lambda: go_back(studio, depth=2),
        lambda: studio.locator("#editor").evaluate(escape_twice),
    ):
        studio.get_by_label("Title").fill("Typing ends the message")
        expect(studio.locator("#editor .mistake")).to_be_hidden()
        leave()
        expect(studio.locator("#editor[open] .mistake")).to_contain_text('Action 2: "Note" is')
    expect(studio.get_by_role("textbox", name="Note").first).to_have_value("Beside a mistake")
    press(studio, "Cancel")
    press(studio, "Back to all pages")
    assert note_texts(download_pack(studio, tmp_path)) == ["Undone", "Escaped"]


def test_the_form_survives_a_page_that_ends_without_warning(studio, tmp_path):
    type_note(studio, "Half a thought")
    press(studio, "Add another action")
    studio.get_by_label("On a tap").last.select_option("image")
    reload_when_stored(studio)
    expect(studio.locator("#editor[open] .mistake")).to_contain_text("choose a file for the image")

    Image.new("RGB", (40, 30), "red").save(tmp_path / "red.png")
    choose_file(studio, "Choose a file", tmp_path / "red.png")
    expect(studio.get_by_text("red.png")).to_be_visible()
    reload_when_stored(studio)
    expect(notices(studio)).to_contain_text(["The hotspot that you were typing is saved"])
    pack = download_pack(studio, tmp_path)
    assert note_texts(pack) == ["Half a thought"]
    assert pack.store.sizes()["media"] > 0


def test_a_locked_pdfs_words_and_links_are_published_only_on_request(studio, pdfs, tmp_path):
    with pymupdf.open(pdfs[1]) as pdf:
        link = {"kind": pymupdf.LINK_URI, "uri": "https://example.org/"}
        pdf[0].insert_link(link | {"from": pymupdf.Rect(60, 90, 200, 120)})
        pdf.save(tmp_path / "shut.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="key")

    def published():
        pack = download_pack(studio, tmp_path)
        kinds = [each["actions"][0]["kind"] for each in pack.hotspots()["hotspots"]]
        return bool(pack.store.content("text", 1)), pack.documents[1].title, kinds

    add_files(studio, tmp_path / "shut.pdf")
    studio.locator("#password input").fill("key")
    press(studio, "Open")
    expect(studio.get_by_text("its words and links are kept back")).to_be_visible()
    add_note(studio, "Mine", 1)
    assert published() == (False, "shut", ["note"])
    press(studio, "Publish them")
    assert published() == (True, "A title", ["link", "note"])
    press(studio, "Keep them back")
    assert published() == (False, "shut", ["note"])
    assert [each.withheld for each in download_pack(studio, tmp_path).documents] == [False, True]

    press(studio, "Publish them")
    wait_until_idle(studio)
    page_tiles(studio).nth(1).click()
    studio.locator(".spot").first.press("Delete")
    press(studio, "Back to all pages")
    for _ in range(2):
        press(studio, "Keep them back")
        assert published() == (False, "shut", ["note"])
        press(studio, "Publish them")
        assert published() == (True, "A title", ["note"])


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


def test_a_site_has_no_deleted_link_junk_title_or_photographers_name(studio, pdfs, tmp_path):
    with pymupdf.open(pdfs[1]) as pdf:
        link = {"kind": pymupdf.LINK_URI, "uri": "https://example.org/private"}
        pdf[0].insert_link(link | {"from": pymupdf.Rect(60, 90, 200, 120)})
        pdf.set_metadata({"title": r"Microsoft Word - C:\Users\ann\draft.docx"})
        pdf.save(tmp_path / "menu.pdf")
    (tmp_path / "photo.jpg").write_bytes(tagged_media.picture("JPEG"))
    add_files(studio, tmp_path / "menu.pdf")
    page_tiles(studio).nth(1).click()
    studio.locator(".spot").press("Delete")
    press(studio, "Add hotspot")
    studio.get_by_label("On a tap").select_option("image")
    choose_file(studio, "Choose a file", tmp_path / "photo.jpg")
    save_hotspot(studio)
    press(studio, "Back to all pages")

    zipfile.ZipFile(download(studio, "Download site", tmp_path / "a.zip")).extractall(tmp_path)
    [pack] = read_manifest(tmp_path)["packs"]
    assert pack["documents"][1]["title"] == "menu"
    hotspots = inflate(read_section(tmp_path, "hotspots.pages"))
    assert b"image" in hotspots and b"private" not in hotspots
    photo = read_section(tmp_path, "media")
    assert tagged_media.SECRET not in photo
    assert dict(Image.open(io.BytesIO(photo)).getexif()) == {tagged_media.ORIENTATION: 6}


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


def test_the_form_completes_typed_addresses_and_moves_a_hotspot(studio, pdfs, tmp_path):
    video = tagged_media.recording("mp4", "aac", "libx264")
    (tmp_path / "half.mp4").write_bytes(video[: len(video) // 2])
    (tmp_path / "whole.mp4").write_bytes(video)
    add_files(studio, write_pdf(tmp_path / "two.pdf", [prose(3), prose(4)]))
    expect(page_tiles(studio)).to_have_count(3)
    error = studio.locator("#editor .mistake")
    page_tiles(studio).first.click()
    press(studio, "Add hotspot")
    press(studio, "Save")
    expect(error).to_have_text('"Web address" is missing or empty; fill it in.')
    studio.get_by_label("Web address").fill("name@school.org")
    for kind in ("link", "video"):
        button(studio, "Add another action").press("Enter")
        studio.get_by_label("On a tap").last.select_option(kind)
    studio.get_by_label("Web address").last.fill("www.example.org/?q=a:b")
    choose_file(studio, "Choose a file", tmp_path / "half.mp4")
    press(studio, "Save")
    expect(error).to_contain_text('Action 3: "half.mp4": the file is cut short')
    choose_file(studio, "Choose another file", tmp_path / "whole.mp4")
    save_hotspot(studio)

    studio.locator(".spot").press("Enter")
    studio.get_by_label("Title").fill("Moved")
    studio.get_by_label("Move to another page").select_option(index=2)
    expect(studio.locator("#editor h2")).to_have_text("Page 2 two.pdf")
    press(studio, "Undo")
    expect(studio.locator("#editor h2")).to_have_text("Page 1 a.pdf")
    press(studio, "Redo")
    press(studio, "Back to all pages")
    press(studio, "Remove a.pdf")
    [moved] = download_pack(studio, tmp_path).hotspots()["hotspots"]
    assert (moved["document"], moved["page"], moved["title"]) == ("two.pdf", 2, "Moved")
    assert [(each["kind"], each.get("href")) for each in moved["actions"]] == [
        ("email", "mailto:name@school.org"),
        ("link", "https://www.example.org/?q=a:b"),
        ("video", None),
    ]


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


def test_the_first_releases_project_opens_intact_even_after_a_failed_start(
    open_page, host, tmp_path
):
    with zipfile.ZipFile(RELEASED) as stored:
        project, hotspots = (json.loads(stored.read(f"{n}.json")) for n in ("project", "hotspots"))
        blobs = {n[6:]: [*stored.read(n)] for n in stored.namelist() if n.startswith("blobs/")}
    page = open_page(**PHONE)
    page.goto(f"{host.url}licences.html")
    page.evaluate(STORE_AS_RELEASED, [project, blobs])
    host.overrides[next(host.folder.rglob("pypdfium2*")).relative_to(host.folder).as_posix()] = None
    page.goto(f"{host.url}studio.html")
    expect(button(page, "Try again")).to_be_visible()
    expect(page.locator("#activity")).to_contain_text("late.pdf")
    host.overrides.clear()
    press(page, "Try again")
    expect(document_names(page)).to_have_text(["memo.pdf", "scan.png", "theirs.pdf", "late.pdf"])
    expect(page.locator(".verdict")).to_have_text(["Scans well"] * 5)
    expect(page.get_by_label("Name of the pack")).to_have_value("Harbour")
    expect(page.locator(".fault")).to_have_count(0)

    pack = download_pack(page, tmp_path)
    # That release read an address under a black box, and made a hotspot of it.
    assert hotspots.pop(0)["title"] == "ann@example.org"
    assert "ann@example.org" not in page_words(pack.store, 0)
    assert pack.hotspots()["hotspots"] == hotspots
    media = [pack.store.media(a["src"]) for each in hotspots for a in each["actions"] if "src" in a]
    colours = [Image.open(io.BytesIO(each)).getpixel((0, 0)) for each in media]
    assert colours == [(255, 0, 0), (0, 0, 255)]
    scan = Image.open(io.BytesIO(bytes(blobs[project["documents"][1]["source"]["id"]])))
    assert [match.document for match in pack.find(np.asarray(scan.convert("L")))] == ["scan.png"]
