"""Selecting, copying, speaking and finding the words on the paper."""

from playwright.sync_api import expect

from browser.page_actions import (
    button,
    wait_until,
)
from browser.reader.guide import LINE, ONE_RESULT, ORANGE
from browser.reader_actions import (
    card,
    drag,
    tap,
    wait_for_paint,
)


def test_words_are_selected_copied_and_looked_up(reader, word_centre):
    tap(reader, word_centre("harbour"))
    expect(card(reader).get_by_role("heading")).to_have_text("harbour")
    drag(reader, [word_centre("built"), word_centre("was"), word_centre("The")])
    expect(card(reader).get_by_role("heading")).to_have_text("The old harbour was built")
    button(reader, "Copy").tap()
    expect(card(reader)).to_contain_text("Copied")
    assert reader.evaluate("navigator.clipboard.readText()") == "The old harbour was built"
    button(reader, "Look up").tap()
    address = card(reader).get_by_role("link", name="Dictionary").get_attribute("href")
    assert address == "https://en.wiktionary.org/w/index.php?search=The+old+harbour+was+built"


def test_speech_prefers_a_voice_on_the_device_and_asks_before_an_online_one(reader, word_centre):
    online = {"name": "online", "lang": "en-US", "localService": False, "default": True}
    local = {"name": "local", "lang": "en-GB", "localService": True}
    reader.evaluate("(all) => { voices = all; }", [online, local])
    tap(reader, word_centre("old"))
    button(reader, "Speak").tap()
    wait_until(reader, "spoken.length && voices.pop()")
    tap(reader, word_centre("built"))
    button(card(reader, "built"), "Speak").tap()
    expect(card(reader)).to_contain_text("online")
    assert reader.evaluate("spoken") == [["old", "local"]]
    button(reader, "Speak").tap()
    assert wait_until(reader, "spoken[1]") == ["built", "online"]


def test_find_highlights_the_typed_words(reader, word_centre):
    button(reader, "Find a word").tap()
    reader.keyboard.type("OLD harb")
    expect(card(reader)).to_contain_text(ONE_RESULT)
    wait_for_paint(reader, word_centre("harbour"), ORANGE)
    wait_for_paint(reader, word_centre("built"), ORANGE, present=False)
    button(reader, "Select").tap()
    expect(card(reader, "old harbour")).to_be_visible()
    button(reader, "Find a word").tap()
    reader.keyboard.type("thirty five")
    wait_for_paint(reader, word_centre("thirty-five"), ORANGE)
    button(reader, "Done").tap()
    button(reader, "Read the text").tap()
    expect(card(reader).get_by_text(LINE, exact=True)).to_be_attached()


def test_select_uses_the_typed_words_even_before_their_search_has_finished(reader):
    button(reader, "Find a word").press("Enter")
    reader.keyboard.type("o")
    expect(button(reader, "Select")).to_be_enabled()
    reader.get_by_role("searchbox").evaluate(
        """async (input) => {
          input.value = "old harbour";
          input.dispatchEvent(new Event("input"));
          await Promise.resolve(); // for the card to be drawn, but not for the worker to answer
          input.parentElement.lastElementChild.click();
        }"""
    )
    expect(card(reader, "old harbour")).to_be_visible()
