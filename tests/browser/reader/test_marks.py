"""Making highlights, notes and drawings on the paper."""

import numpy as np
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import (
    PHONE,
    button,
    wait_until,
)
from browser.reader.guide import BARE_PAPER, HOTSPOTS, LINE, MARKUP, ONE_RESULT, ORANGE, RED, YELLOW
from browser.reader_actions import (
    SCANNER,
    card,
    chips,
    drag,
    rect_centre,
    stored_marks,
    tap,
    wait_for_paint,
)

EMBEDDING_PAGE = """<!doctype html><meta name="viewport" content="width=device-width">
<script type="module" src="{site}paragraph.js"></script>
<p>A blog</p><paragraph-scanner></paragraph-scanner>"""


def test_in_a_page_of_another_origin_a_mark_survives_a_reload(
    open_page, host, word_centre, tmp_path
):
    page = open_page(**PHONE)
    with Host(tmp_path) as other:
        other.overrides["post.html"] = EMBEDDING_PAGE.format(site=host.url).encode()
        page.goto(other.url + "post.html")
        expect(page.locator(".media-overlay.placed video")).to_be_visible()
        tap(page, word_centre("old"))
        button(page, "Highlight").tap()
        wait_for_paint(page, word_centre("old"), YELLOW)
        page.reload()
        wait_for_paint(page, word_centre("old"), YELLOW)
        button(page, "Your marks").tap()
        expect(card(page).locator("blockquote")).to_have_text("old")


def test_marks_are_made_changed_and_deleted(reader, word_centre):
    tap(reader, word_centre("harbour"))
    button(reader, "Highlight").tap()
    wait_for_paint(reader, word_centre("harbour"), YELLOW)
    button(reader, "Done").tap()
    tap(reader, word_centre("harbour"))
    card(reader, "Highlight").get_by_role("radio", name="Pink").tap()
    wait_for_paint(reader, word_centre("harbour"), "#ff6fae")
    button(reader, "Delete").tap()
    wait_for_paint(reader, word_centre("harbour"), "#ff6fae", present=False)
    button(reader, "Undo").tap()
    expect(button(chips(reader), "Highlight: harbour")).to_be_visible()

    # Timers fire in order, so this one ends after the hold's, however slow the machine.
    drag(reader, [BARE_PAPER], lambda: reader.evaluate("new Promise((r) => setTimeout(r, 600))"))
    card(reader, "Note").get_by_role("textbox").fill(MARKUP)
    button(reader, "Done").tap()
    expect(button(chips(reader), f"Note: {MARKUP}")).to_be_visible()
    tap(reader, word_centre("built"))
    button(card(reader), "Note").tap()
    card(reader, "Note").get_by_role("textbox").press("Escape")
    expect(chips(reader).get_by_role("listitem")).to_have_count(len(HOTSPOTS) + 2)
    highlight, note = stored_marks(reader)
    assert (highlight["quote"], highlight["page"], note["text"]) == ("harbour", 1, MARKUP)
    np.testing.assert_allclose(rect_centre(note["rects"][0]), BARE_PAPER, atol=2)


def test_overlapping_highlights_merge_and_a_note_is_kept_only_with_text(reader, word_centre):
    def highlight(first, last):
        button(reader, "Find a word").press("Enter")
        reader.keyboard.type(LINE[LINE.index(first) : LINE.index(last) + len(last)])
        expect(card(reader)).to_contain_text(ONE_RESULT)
        wait_for_paint(reader, word_centre(last), ORANGE)
        button(reader, "Select").press("Enter")
        button(card(reader), "Highlight").press("Enter")
        expect(card(reader, "Highlight")).to_be_visible()
        reader.keyboard.press("Escape")

    own = reader.locator(".chips .own")
    for first, last, quote in [
        ("old", "harbour", "old harbour"),
        ("old", "harbour", "old harbour"),
        ("harbour", "built", "old harbour was built"),
    ]:
        highlight(first, last)
        expect(own).to_have_text([f"Highlight: {quote}"])
        assert [mark["quote"] for mark in stored_marks(reader)] == [quote]

    tap(reader, word_centre("days"))
    button(card(reader), "Note").press("Enter")
    card(reader, "Note").get_by_role("radio", name="Pink").press("Space")
    assert len(stored_marks(reader)) == 1
    for text, count in [("Mine", 2), (" ", 1)]:
        card(reader).get_by_role("textbox").fill(text)
        expect(own).to_have_count(count)
    button(reader, "Your marks").press("Enter")
    expect(reader.locator(".marks h3")).to_have_text("Guide")
    assert stored_marks(reader)[0]["title"] == "Guide"


def test_a_drawing_made_on_a_frozen_frame_stays_in_its_place(reader):
    reader.evaluate(f"{SCANNER}.freeze(true)")
    button(reader, "Draw").tap()
    line = [(100, 340), (200, 340), (200, 450)]
    drag(reader, line)
    drag(reader, [(300, 340), (400, 340)])
    wait_until(reader, "(await (await load('marks/store.js')).allMarks()).length === 2")
    button(reader, "Undo").tap()
    wait_for_paint(reader, (350, 340), RED, present=False)
    np.testing.assert_allclose(stored_marks(reader)[0]["points"], line, atol=2)
    reader.evaluate(f"{SCANNER}.freeze(false)")
    wait_for_paint(reader, (150, 340), RED)
