"""The hotspot form, Undo, and double taps: nothing that was typed is lost."""

from PIL import Image
from playwright.sync_api import expect

from browser.page_actions import (
    button,
    double_tap,
    go_back,
    hold_worker_calls,
)
from browser.studio.editing import add_note, choose_file, note_texts, type_note
from browser.studio_actions import (
    add_files,
    document_names,
    download_pack,
    notices,
    page_tiles,
    press,
    reload_when_stored,
    save_hotspot,
    wait_until_idle,
)
from support import tagged_media
from support.layouts import prose
from support.pdfs import write_pdf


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
