"""notes.html and the desk, on the demo's site."""

import json

import pytest
from playwright.sync_api import expect

from browser.page_actions import button, wait_until
from browser.reader_actions import SCANNER, card, chips, drag, run_with_module, stored_marks, tap

COMMON = {"document": "<b>guide</b>.pdf", "label": "iv", "page": 4, "size": [595, 842]}
COMMON |= {"colour": "#ffd21f", "created": "2027-01-01T10:00:00Z"}
NOTE = COMMON | {"id": "a", "kind": "note", "rects": [[1, 2, 30, 14]], "text": "<i>Café</i>"}
INK = COMMON | {"id": "b", "kind": "ink", "points": [[1, 2], [30, 40]], "width": 1.5}


def marks_file(*marks, **header):
    return json.dumps({"format": "paragraph-marks", "version": 1, "marks": marks} | header).encode()


@pytest.fixture
def notes_page(page, host):
    page.goto(host.url + "notes.html")
    yield page
    assert page.evaluate("violations") == []


def import_file(page, content):
    file = {"name": "my.json", "mimeType": "application/json", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    return page.locator(".notice")


def test_marks_are_imported_edited_deleted_and_exported(notes_page):
    expect(import_file(notes_page, b"\xef\xbb\xbf" + marks_file(NOTE, INK))).to_have_text(
        "Imported 2 marks."
    )
    expect(notes_page.get_by_role("heading", name=COMMON["document"])).to_be_visible()
    button(notes_page, "Edit: Note, Page iv").tap()
    notes_page.get_by_role("textbox").fill("Changed")
    button(notes_page, "Done").tap()
    expect(notes_page.get_by_text("Changed")).to_be_visible()

    # An older copy of the note replaces nothing, and is added only once.
    expect(import_file(notes_page, marks_file(NOTE, INK))).to_have_text(
        "Imported 1 mark. 1 was here already."
    )
    expect(import_file(notes_page, marks_file(NOTE, INK))).to_contain_text("Imported no marks.")
    button(notes_page, "Delete: Drawing").tap()
    expect(notes_page.locator(".marks li")).to_have_count(2)
    button(notes_page, "Undo").tap()
    expect(notes_page.locator(".marks li")).to_have_count(3)
    notes_page.reload()
    with notes_page.expect_download() as download:
        button(notes_page, "Export").tap()
    saved = json.loads(download.value.path().read_bytes())
    assert (saved["format"], saved["version"]) == ("paragraph-marks", 1)
    assert INK in saved["marks"]
    assert {mark.get("text") for mark in saved["marks"]} == {None, "Changed", NOTE["text"]}


def test_a_bad_file_changes_nothing_and_documents_are_listed_by_title(notes_page, manifest):
    [document] = manifest["packs"][0]["documents"]
    marks = [NOTE | {"document": document["name"]}, INK | {"title": "<i>Its own</i>"}]
    expect(import_file(notes_page, marks_file(*marks))).to_have_text("Imported 2 marks.")
    expect(notes_page.locator(".marks h3")).to_have_text(["<i>Its own</i>", document["title"]])
    notice = import_file(notes_page, marks_file(INK | {"id": "c"}, NOTE | {"colour": "url(x)"}))
    expect(notice).to_contain_text("my.json was not imported. In mark 2, “colour” must be like")
    assert stored_marks(notes_page) == marks


def test_a_link_that_is_named_after_its_host_shows_that_once(notes_page):
    for title in ("example.org", "Hours"):
        visit = COMMON | {"title": title, "href": "https://example.org/hours"}
        run_with_module(notes_page, "marks/history.js", "await m.addToHistory(argument)", visit)
        link = notes_page.get_by_role("link", name=title, exact=True)
        expect(link).to_have_text(title.removesuffix("example.org") + "example.org")


def test_on_the_desk_a_drag_moves_the_page_and_a_tap_opens_the_samples_hotspot(page, host):
    page.goto(host.url + "#desk")
    expect(chips(page)).to_be_visible()
    place = f"{SCANNER}.scene.pages[0]?.toScreen"
    goal = wait_until(page, f"{place}(360, 350)[0]")
    drag(page, [(300, 350), (330, 350), (360, 350)])
    wait_until(page, f"Math.abs({place}(300, 350)[0] - argument) < 3", goal)
    expect(card(page)).to_be_hidden()
    tap(page, (300, 350))

    expect(card(page, "Welcome to Wrenmouth").get_by_role("link")).to_be_visible()
