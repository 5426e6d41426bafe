"""notes.html and the desk, on the demo's site."""

import json

import pytest
from playwright.sync_api import expect

from browser.page_actions import button, wait_until
from browser.reader_actions import SCANNER, card, chips, drag, in_module, stored_marks, tap

COMMON = {"document": "<b>guide</b>.pdf", "label": "iv", "page": 4, "size": [595, 842]}
COMMON |= {"colour": "#ffd21f", "created": "2027-01-01T10:00:00Z"}
NOTE = COMMON | {"id": "a", "kind": "note", "rects": [[1, 2, 30, 14]], "text": "<i>Café</i>"}
INK = COMMON | {"id": "b", "kind": "ink", "points": [[1, 2], [30, 40]], "width": 1.5}


def file_of(*marks, **header):
    return json.dumps({"format": "paragraph-marks", "version": 1, "marks": marks} | header).encode()


@pytest.fixture
def notes(page, host):
    page.goto(host.url + "notes.html")
    yield page
    assert page.evaluate("violations") == []


def bring(page, content):
    file = {"name": "my.json", "mimeType": "application/json", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    return page.locator(".notice")


def test_marks_are_imported_edited_deleted_and_exported(notes):
    expect(bring(notes, b"\xef\xbb\xbf" + file_of(NOTE, INK))).to_have_text("Imported 2 marks.")
    expect(notes.get_by_role("heading", name=COMMON["document"])).to_be_visible()
    button(notes, "Edit: Note, Page iv").tap()
    notes.get_by_role("textbox").fill("Changed")
    button(notes, "Done").tap()
    expect(notes.get_by_text("Changed")).to_be_visible()

    # An older copy of the note replaces nothing, and is added only once.
    expect(bring(notes, file_of(NOTE, INK))).to_have_text("Imported 1 mark. 1 was here already.")
    expect(bring(notes, file_of(NOTE, INK))).to_contain_text("Imported no marks.")
    button(notes, "Delete: Drawing").tap()
    expect(notes.locator(".marks li")).to_have_count(2)
    button(notes, "Undo").tap()
    expect(notes.locator(".marks li")).to_have_count(3)
    notes.reload()
    with notes.expect_download() as download:
        button(notes, "Export").tap()
    saved = json.loads(download.value.path().read_bytes())
    assert (saved["format"], saved["version"]) == ("paragraph-marks", 1)
    assert INK in saved["marks"]
    assert {mark.get("text") for mark in saved["marks"]} == {None, "Changed", NOTE["text"]}


def test_a_bad_file_changes_nothing_and_documents_go_by_their_titles(notes, manifest):
    [document] = manifest["packs"][0]["documents"]
    marks = [NOTE | {"document": document["name"]}, INK | {"title": "<i>Its own</i>"}]
    expect(bring(notes, file_of(*marks))).to_have_text("Imported 2 marks.")
    expect(notes.locator(".marks h3")).to_have_text(["<i>Its own</i>", document["title"]])
    notice = bring(notes, file_of(INK | {"id": "c"}, NOTE | {"colour": "url(x)"}))
    expect(notice).to_contain_text("my.json was not imported. In mark 2, “colour” must be like")
    assert stored_marks(notes) == marks


def test_a_link_that_is_named_after_its_host_shows_that_once(notes):
    for title in ("example.org", "Hours"):
        visit = COMMON | {"title": title, "href": "https://example.org/hours"}
        in_module(notes, "marks/history.js", "await m.addToHistory(argument)", visit)
        link = notes.get_by_role("link", name=title, exact=True)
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
