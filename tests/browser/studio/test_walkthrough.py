"""From a PDF through the studio to a tapped hotspot, a pack and a site."""

import json
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import PHONE, go_back, next_match, start_scanning, track_states
from browser.photos import photograph
from browser.reader_actions import card, chips, rect_centre, tap
from browser.studio_actions import (
    LAPTOP,
    add_files,
    document_names,
    download,
    download_pack,
    drag_on_page,
    page_tiles,
    press,
    reload_when_stored,
    save_hotspot,
)
from paragraph_py import Pack, index
from support.layouts import prose
from support.pdfs import printed, write_pdf
from support.sheets import A4

RECT = (100, 200, 300, 260)
NOTE = "Built in <b>1821</b>"


@pytest.fixture(scope="module")
def pdf(tmp_path_factory):
    pages = [prose(1), prose(2), lambda pen: None]
    return write_pdf(tmp_path_factory.mktemp("studio") / "Guide é.pdf", pages)


@pytest.fixture(scope="module")
def camera_frame(pdf):
    return photograph(Image.fromarray(printed(pdf, 2, 5).grey))


def assert_the_note_opens(page):
    expect(chips(page)).to_contain_text("The harbour")
    tap(page, rect_centre(RECT), 2)
    expect(card(page, "The harbour")).to_contain_text(NOTE)


def hotspots_of(pack):
    return pack.hotspots()["hotspots"]


def test_a_pdf_gets_hotspots_that_work_in_the_trial_the_pack_and_the_site(
    open_page, host, pdf, camera_frame, tmp_path, run_paragraph, capfd
):
    page, requests = open_page(**PHONE), []
    page.context.on("request", lambda request: requests.append((request.method, request.url)))
    page.goto(f"{host.url}studio.html")
    add_files(page, pdf)
    expect(page.locator(".verdict")).to_have_text(["Scans well", "Scans well", "Blank"])
    expect(page_tiles(page).first.locator("img")).to_have_js_property("naturalHeight", 320)

    page_tiles(page).nth(1).click()
    drag_on_page(page, RECT[:2], RECT[2:], A4[0])
    page.get_by_label("Web address").fill("javascript:alert(1)")
    press(page, "Save")
    expect(page.locator("#editor .mistake")).to_contain_text("is not allowed")
    page.get_by_label("On a tap").select_option("note")
    page.get_by_role("textbox", name="Note").fill(NOTE)
    page.get_by_label("Title").fill("The harbour")
    save_hotspot(page)

    press(page, "Add hotspot")
    page.get_by_label("On a tap").select_option("image")
    Image.new("RGB", (40, 30), "red").save(tmp_path / "red.png")
    with page.expect_file_chooser() as chooser:
        press(page, "Choose a file")
    chooser.value.set_files(tmp_path / "red.png")
    save_hotspot(page)

    reload_when_stored(page)
    expect(page_tiles(page).nth(1)).to_contain_text("2 hotspots")
    press(page, "Try it")
    assert next_match(page)["page"] == 1
    press(page, "Camera")
    # Back and Escape each leave one thing: the card, the trial, and then the editor.
    for leave in (lambda: go_back(page, depth=2), lambda: page.keyboard.press("Escape")):
        assert_the_note_opens(page)
        leave()
        expect(card(page, "The harbour")).to_have_count(0)
        assert track_states(page) == ["live"]
    go_back(page, depth=1)
    expect(page.locator("#viewer")).to_have_count(0)
    assert track_states(page) == ["ended"]
    page_tiles(page).nth(1).click()
    press(page, "Try this page")
    expect(page.get_by_label("Page on the desk")).to_have_text("2")
    page.keyboard.press("Escape")
    expect(page.locator("#viewer")).to_have_count(0)
    expect(page.locator(".spot")).to_have_count(2)
    go_back(page, depth=1)
    expect(page.locator("#editor")).to_have_count(0)

    path = download(page, "Download pack", tmp_path / "guide.pack")
    camera_frame.save(tmp_path / "shot.jpg")
    capfd.readouterr()
    run_paragraph("find", path, tmp_path / "shot.jpg", "--json")
    [match] = json.loads(capfd.readouterr().out)["matches"]
    assert (match["document"], match["page"]) == (pdf.name, 2)
    note, image = hotspots_of(Pack.open(path))
    assert np.allclose(note["rect"], RECT, atol=3)
    media = Pack.open(path).store.media(image["actions"][0]["src"])
    assert media == (tmp_path / "red.png").read_bytes()

    zipfile.ZipFile(download(page, "Download site", tmp_path / "a.zip")).extractall(tmp_path / "s")
    assert {method for method, _ in requests} == {"GET"}
    assert all(url.startswith((host.url, "blob:")) for _, url in requests)
    assert page.evaluate("violations") == []
    with Host(tmp_path / "s") as published:
        start_scanning(page, published.url)
        assert_the_note_opens(page)


def test_a_pack_from_the_command_line_can_be_edited_without_its_pdf(open_page, host, pdf, tmp_path):
    link = {"kind": "link", "href": "https://example.org/"}
    entries = [
        {"page": 1, "rect": list(rect), "actions": [link]} for rect in (RECT, (9, 9, 99, 99))
    ]
    (tmp_path / "spots.json").write_text(json.dumps({"hotspots": entries}))
    pack = index([pdf])
    pack.set_hotspots(tmp_path / "spots.json")
    pack.save(tmp_path / "made.pack")
    page = open_page(**LAPTOP)
    page.goto(f"{host.url}studio.html")
    add_files(page, tmp_path / "made.pack")
    expect(page.locator(".document .notice")).to_contain_text("sketched")
    assert download_pack(page, tmp_path).store.sections == pack.store.sections

    page_tiles(page).first.click()
    expect(page.locator(".sheet img")).to_have_js_property("naturalHeight", 2000)
    spots = page.locator(".spot")
    expect(spots).to_have_count(2)
    spots.nth(1).press("Delete")
    expect(spots).to_have_count(1)
    drag_on_page(page, rect_centre(RECT), np.add(rect_centre(RECT), (50, 100)), A4[0])
    spots.first.press("Enter")
    page.get_by_label("Web address").fill("example.com/hours")
    drag_on_page(page, (350, 360), (400, 400), A4[0])  # by the corner
    page.get_by_label("Web address").press("Enter")
    expect(spots.first).to_be_focused()
    for key in ("Shift+ArrowRight", "Shift+Alt+ArrowDown", "Control+z", "Control+y"):
        page.keyboard.press(key)
    press(page, "Back to all pages")
    [edited] = hotspots_of(download_pack(page, tmp_path))
    assert np.allclose(edited["rect"], (171, 300, 421, 421), atol=3)
    assert edited["actions"] == [link | {"href": "https://example.com/hours"}]

    # Its PDF brings the pictures and other settings, and the edits stay.
    add_files(page, pdf)
    expect(page.locator(".document .notice")).to_be_hidden()
    page.get_by_label("Detail").select_option("compact")
    page.get_by_label("Leave the text out").check()
    smaller = download_pack(page, tmp_path)
    assert (smaller.store.detail, smaller.store.sizes()["text"]) == ("compact", 0)
    assert hotspots_of(smaller) == [edited]

    with page.expect_file_chooser() as chooser:
        press(page, f"Replace {pdf.name}")
    chooser.value.set_files(write_pdf(tmp_path / "second.pdf", [prose(7), prose(1)]))
    expect(page_tiles(page)).to_have_count(2)
    assert hotspots_of(download_pack(page, tmp_path)) == [edited | {"page": 2}]

    press(page, f"Remove {pdf.name}")
    expect(document_names(page)).to_have_count(0)
    # The removal, the new version, the PDF, the keys, the address, two drags and the deletion.
    for _ in range(8):
        press(page, "Undo")
    assert hotspots_of(download_pack(page, tmp_path)) == hotspots_of(pack)

    press(page, "Undo")
    expect(document_names(page)).to_have_count(0)
    expect(page.get_by_role("button", name="Undo")).to_be_disabled()
    press(page, "Redo")

    with page.expect_popup() as popup:
        page.evaluate("void open(location.href)")
    other = popup.value
    expect(other.get_by_text("open in another tab")).to_be_visible()
    page.goto("about:blank")
    expect(document_names(other)).to_have_text([pdf.name])
