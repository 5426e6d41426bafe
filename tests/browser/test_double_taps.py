"""A double tap presses one control, and Undo brings back every mark that was deleted."""

import pytest
from playwright.sync_api import expect

from browser.page_actions import button, double_tap, next_match, start_scanning
from browser.reader_actions import card, chips, rect_centre, run_with_module, stored_marks, tap
from browser.saved_sites import NOTE_MARK, stored_note_texts

TEXTS = ["one", "two", "three", "four"]


@pytest.fixture
def rows(page, host):
    page.goto(host.url + "notes.html")
    marks = [NOTE_MARK | {"id": text, "text": text, "page": n} for n, text in enumerate(TEXTS, 1)]
    run_with_module(page, "marks/store.js", "await m.putMarks(...argument)", marks)
    rows = page.locator(".marks li")
    expect(rows).to_have_count(4)
    return rows


def test_a_double_tap_on_delete_removes_one_mark_and_undo_restores_all(page, rows):
    # Once the notice is there, the next row comes to lie just where the deleted one lay.
    button(rows.last, "Delete").press("Enter")
    expect(rows).to_have_count(3)
    double_tap(button(rows.first, "Delete"), lambda: expect(rows).to_have_count(2))
    assert sorted(stored_note_texts(page)) == ["three", "two"]

    button(rows.first, "Edit").press("Enter")
    page.get_by_role("textbox").fill("changed")
    expect(page.locator(".notice")).to_contain_text("2 marks deleted.")
    button(page, "Undo").tap()
    expect(page.locator(".notice")).to_be_empty()
    assert sorted(stored_note_texts(page)) == ["changed", "four", "one", "three"]


def test_delete_pressed_twice_before_its_row_goes_can_be_undone(page, rows):
    button(rows.first, "Delete").evaluate("(bin) => (bin.click(), bin.click())")
    expect(rows).to_have_count(3)
    button(page, "Undo").tap()
    expect(rows).to_have_count(4)


def test_a_double_tap_makes_one_mark_and_keeps_its_card(page, host):
    start_scanning(page, host.url)
    match = next_match(page)
    expect(button(page, "Draw")).to_be_visible()
    body = "return (await m.engine.call('pageContent', argument)).words"
    words = run_with_module(
        page, "engine/client.js", body, {k: match[k] for k in ("pack", "index")}
    )

    for word, name in ((words[30], "Underline"), (words[60], "Note")):
        tap(page, rect_centre(word["rect"]))
        delete_button = card(page, name).get_by_role("button", name="Delete")
        double_tap(button(card(page), name), expect(delete_button).to_be_visible)
        expect(delete_button).to_be_visible()
    expect(card(page).get_by_role("textbox")).to_be_focused()
    page.keyboard.type("Mine")
    double_tap(delete_button, expect(card(page, "Note deleted")).to_be_visible)
    button(card(page), "Undo").tap()
    expect(button(chips(page), "Note: Mine")).to_be_visible()

    # Here the second press comes before the card has changed.
    tap(page, rect_centre(words[90]["rect"]))
    button(card(page), "Highlight").evaluate("(button) => (button.click(), button.click())")
    expect(card(page, "Highlight")).to_be_visible()
    assert [mark["kind"] for mark in stored_marks(page)] == ["underline", "note", "highlight"]
