"""Hotspots, words and marks, tapped through a fake camera. One engine serves most of the tests."""

import re
import wave

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import INSECURE_HOSTNAME, PREFIX, Host
from browser.page_actions import (
    PHONE,
    RECORDER,
    TIMEOUT_MS,
    button,
    cached_module_loader,
    go_back,
    start_scanning,
    track_states,
    wait_until,
)
from browser.photos import encode_image, photograph
from browser.reader_actions import (
    SCANNER,
    assert_lies_on,
    card,
    chips,
    drag,
    page_to_screen,
    rect_centre,
    run_with_module,
    stored_marks,
    tap,
    wait_for_paint,
)
from paragraph_py import index
from paragraph_py.content import page_json
from paragraph_py.hosting.assets import asset
from support.layouts import prose
from support.pdfs import printed, write_pdf

MARKUP = "<img src=x onerror=alert(1)>"
LINE = "The old harbour was built in thirty-five days"
LINK = {"kind": "link", "href": None}  # to `link_host`, once that has a port
NOTE = {"kind": "note", "text": MARKUP}
VIDEO = {"kind": "video", "src": "film.mp4"}
HOTSPOTS = {
    "Opening hours": ([60, 90, 200, 120], [LINK]),
    "Further on": ([240, 90, 380, 120], [{"kind": "page", "page": 2}]),
    MARKUP: ([420, 90, 530, 120], [NOTE]),
    "A picture": ([60, 150, 220, 250], [{"kind": "image", "src": "picture.png"}]),
    "A film": ([280, 150, 490, 260], [VIDEO]),
    "A sound": ([60, 280, 160, 310], [{"kind": "audio", "src": "sound.wav"}]),
    "Ring us": ([190, 280, 290, 310], [{"kind": "telephone", "href": "tel:+441632960123"}]),
    "Write to us": ([320, 280, 420, 310], [{"kind": "email", "href": "mailto:a@example.org"}]),
    "Several": ([450, 280, 530, 310], [LINK, NOTE]),
}
ONE_RESULT = re.compile(r"1 of 1(?!\d)")
BARE_PAPER = (450, 395)
YELLOW, RED, ORANGE = "#ffd21f", "#e0301e", "#ff9600"
# Browsers on a test machine have no voices.
FAKE_VOICES = """
window.voices = [];
window.spoken = [];
window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
speechSynthesis.getVoices = () => voices;
speechSynthesis.speak = (utterance) => spoken.push([utterance.text, utterance.voice?.name]);
"""


def draw_first_page(pen):
    pen.prose(1, (60, 80, 535, 360))
    pen.text(60, 400, LINE, 16)
    pen.prose(2, (60, 430, 535, 770))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reading")
    write_pdf(folder / "guide.pdf", [draw_first_page, prose(3)], title="Guide")
    Image.new("RGB", (160, 100), "purple").save(folder / "picture.png")
    (folder / "film.mp4").write_bytes(asset("sample/media/ferry.mp4").read_bytes())
    with wave.open(str(folder / "sound.wav"), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 120)
    return folder


@pytest.fixture(scope="module")
def link_host(folder):
    """The host that the link leads to."""
    with Host(folder) as host:
        host.overrides["hours.html"] = b"<link rel=icon href=data:,>Nine to five"
        yield host


@pytest.fixture(scope="module")
def guide(folder, link_host):
    LINK["href"] = link_host.insecure_url + "hours.html"
    pack = index([folder / "guide.pdf"])
    entries = [
        {"document": "guide.pdf", "page": 1, "rect": rect, "title": title, "actions": actions}
        for title, (rect, actions) in HOTSPOTS.items()
    ]
    pack.set_hotspots({"hotspots": entries}, folder=folder)
    pack.save(folder / "guide.pack")
    return pack


@pytest.fixture(scope="module")
def word_centre(guide):
    """A function from one of LINE's words to its centre."""
    words = page_json(guide.store, 0)["words"]
    line = [each for each in words if 380 < rect_centre(each["rect"])[1] < 410]
    return lambda text: next(rect_centre(each["rect"]) for each in line if each["text"] == text)


@pytest.fixture(scope="module")
def site(folder, guide, run_paragraph):
    run_paragraph("site", folder / "guide.pack", "-o", folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def page_image(folder):
    return lambda number: Image.fromarray(printed(folder / "guide.pdf", number, 5).grey)


@pytest.fixture(scope="module")
def camera_frame(page_image):
    return photograph(page_image(1))


@pytest.fixture(scope="module")
def shared_scanner(chromium, site):
    with Host(site) as host:
        context = chromium.new_context(**PHONE, permissions=["clipboard-read", "clipboard-write"])
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(RECORDER + FAKE_VOICES)
        context.add_init_script(cached_module_loader())
        page, errors, outside = context.new_page(), [], []
        page.on("pageerror", lambda error: errors.append(error))
        page.on(
            "request",
            lambda request: host.url[: -len(PREFIX)] in request.url or outside.append(request.url),
        )
        start_scanning(page, host.url)
        yield page, errors, outside
        context.close()


@pytest.fixture
def reader(shared_scanner):
    """The scanning page, with no card and no marks. An error or an outside request fails the test."""
    page, errors, outside = shared_scanner
    expect(chips(page).get_by_role("listitem")).to_have_count(len(HOTSPOTS))
    yield page
    run_with_module(
        page, "marks/store.js", "for (const x of await m.allMarks()) await m.removeMarks(x.id)"
    )
    if card(page).count():
        card(page).locator("> header button").click()
    page.evaluate(f"{SCANNER}.scene.frozen && {SCANNER}.start()")
    page.evaluate("new Promise(requestAnimationFrame)")  # which wipes what the card had painted
    assert errors + outside + page.evaluate("violations") == []


def open_hotspot(page, title):
    tap(page, rect_centre(HOTSPOTS[title][0]))
    expect(card(page, title)).to_be_visible()
    return card(page, title)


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


def test_a_link_shows_its_host_and_opens_only_on_a_second_tap(reader, link_host):
    link = open_hotspot(reader, "Opening hours").get_by_role(
        "link", name=f"Open {INSECURE_HOSTNAME}"
    )
    assert link_host.sent == []
    with reader.context.expect_page() as opened:
        link.tap()
    expect(opened.value.get_by_text("Nine to five")).to_be_visible()
    assert opened.value.evaluate("[opener, document.referrer]") == [None, ""]
    opened.value.close()

    button(reader, "Done").tap()
    button(reader, "Your marks").tap()
    history = reader.locator(".history")
    expect(history.get_by_role("link", name="Opening hours")).to_contain_text(INSECURE_HOSTNAME)
    expect(history).to_contain_text("GuidePage 1")
    button(reader, "Clear history").tap()
    expect(history.get_by_role("listitem")).to_have_count(0)


def test_page_note_telephone_and_email_actions_open_their_cards(reader, guide):
    reference = open_hotspot(reader, "Further on")
    expect(reference).to_contain_text("See page 2")
    expect(reference).to_contain_text(page_json(guide.store, 1)["words"][0]["text"])
    expect(open_hotspot(reader, MARKUP).locator(".prose")).to_have_text(MARKUP)
    assert card(reader).locator("img").count() == 0
    for title, name in [("Ring us", "Call +441632960123"), ("Write to us", "to a@example.org")]:
        link = open_hotspot(reader, title).get_by_role("link", name=name)
        expect(link).to_have_attribute("href", HOTSPOTS[title][1][0]["href"])


def test_several_actions_make_a_menu(reader):
    menu = open_hotspot(reader, "Several")
    expect(menu.get_by_role("link", name=f"Open {INSECURE_HOSTNAME}")).to_be_visible()
    button(menu, "Note").tap()
    expect(menu).to_contain_text(MARKUP)
    button(menu, "Back").tap()
    expect(menu.get_by_role("listitem")).to_have_count(2)


def test_a_picture_lies_on_the_paper_and_opens_large(reader):
    assert_lies_on(
        reader, reader.locator(".media-overlay.placed:has(img)"), HOTSPOTS["A picture"][0]
    )
    large = open_hotspot(reader, "A picture").get_by_role("img", name="A picture")
    expect(large).to_have_js_property("naturalWidth", 160)


def test_sound_plays_from_a_tap_until_its_card_closes(reader):
    assert reader.locator("audio").count() == 0
    audio = open_hotspot(reader, "A sound").locator("audio").element_handle()
    wait_until(reader, "argument.currentTime > 0", audio)
    button(reader, "Done").tap()
    wait_until(reader, "argument.paused && !argument.src", audio)


def test_a_video_plays_silently_until_a_tap_and_again_after_the_background(reader):
    assert_lies_on(
        reader, reader.locator(".media-overlay.placed:has(video)"), HOTSPOTS["A film"][0]
    )
    video = reader.locator(".media-overlay video").element_handle()
    wait_until(reader, "argument.currentTime > 0 && argument.muted", video)
    open_hotspot(reader, "A film")
    wait_until(reader, "!argument.muted && !argument.paused", video)
    button(reader, "Pause").tap()
    wait_until(reader, "argument.paused", video)
    button(reader, "Pause").tap()
    wait_until(reader, "!argument.paused", video)

    video.evaluate(
        """async (video) => {
          const show = (hidden) => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
          };
          show(true);
          if (!video.paused) throw new Error("It plays while hidden.");
          show(false);
          await new Promise((resolve) => video.addEventListener("loadeddata", resolve));
          await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
        }"""
    )
    wait_until(reader, "argument.muted && !argument.paused", video)
    expect(reader.locator(".media-overlay.placed video")).to_be_visible()


def test_the_hotspot_list_works_by_keyboard_and_the_page_is_announced(reader):
    expect(reader.locator(".unseen[aria-live]")).to_have_text("Page 1: 9 hotspots.")
    for title, (_, actions) in HOTSPOTS.items():
        role = "link" if len(actions) == 1 and "href" in actions[0] else "button"
        expect(chips(reader).get_by_role(role, name=title, exact=True)).to_be_visible()
    chip = button(chips(reader), "Several")
    chip.press("Enter")
    expect(card(reader, "Several")).to_be_focused()
    reader.keyboard.press("Escape")
    expect(chip).to_be_focused()
    expect(reader.locator("paragraph-scanner")).to_be_visible()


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


def test_back_closes_what_was_opened_last(reader):
    menu = open_hotspot(reader, "Several")
    button(menu, "Note").tap()
    expect(menu).to_contain_text(MARKUP)
    go_back(reader, depth=2)
    expect(menu.get_by_role("listitem")).to_have_count(2)
    # A card that replaces another is no further step.
    open_hotspot(reader, "Ring us")
    go_back(reader, depth=1)
    expect(card(reader)).to_be_hidden()
    # Nor is one that was closed by its own button.
    open_hotspot(reader, "Ring us")
    button(reader, "Done").click()
    wait_until(reader, "!history.state.depth")
    assert reader.url.endswith("#camera") and track_states(reader)[-1] == "live"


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


def test_badges_hide_no_word(reader, guide):
    # Their discs are the only paint that is both this blue and nearly opaque.
    places = wait_until(
        reader,
        f"""(() => {{
          const canvas = {SCANNER}.shadowRoot.querySelector(".overlay");
          const {{ width, height }} = canvas;
          const {{ data }} = canvas.getContext("2d").getImageData(0, 0, width, height);
          const [page] = {SCANNER}.scene.pages, places = [];
          for (let i = 0; page && i < width * height; i++) {{
            const isDisc = data[4 * i + 3] > 225 && data[4 * i + 1] < 110 && data[4 * i + 2] > 200;
            if (isDisc) places.push(page.toPage((i % width) + 0.5, Math.floor(i / width) + 0.5));
          }}
          return places.length > 200 && places;
        }})()""",
    )
    rects = np.array([each["rect"] for each in page_json(guide.store, 0)["words"]])
    xy = np.array(places)[:, None]
    assert not ((xy > rects[:, :2]) & (xy < rects[:, 2:])).all(axis=2).any()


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


def test_redrawing_a_frame_changes_no_elements(reader):
    changes = reader.evaluate(
        f"""async () => {{
          let changes = 0;
          const observer = new MutationObserver((records) => (changes += records.length));
          observer.observe({SCANNER}.tray, {{ subtree: true, childList: true, attributes: true }});
          for (let frame = 0; frame < 5; frame++) {{
            {SCANNER}.redraw();
            await new Promise(requestAnimationFrame);
          }}
          observer.disconnect();
          return changes;
        }}"""
    )
    assert changes == 0


def show_photo(page, image):
    page.locator(".scanner > input").set_input_files(
        {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": encode_image(image, quality=92)}
    )


def test_an_arrow_leads_to_a_hotspot_out_of_a_photo_and_media_is_released(reader, page_image):
    address = reader.locator(".media-overlay img").get_attribute("src")
    whole = page_image(1)
    scale = whole.width / 595
    show_photo(reader, whole.crop((0, 330 * scale, whole.width, 800 * scale)))
    wait_until(reader, f"{SCANNER}.scene.frozen && {SCANNER}.scene.pages.length")
    expect(chips(reader)).to_be_visible()
    assert reader.evaluate("(url) => fetch(url).then(() => true, () => false)", address) is False
    expect(reader.locator(".media-overlay video")).to_have_js_property("paused", True)
    assert "inset" in reader.locator(".media-overlays").get_attribute("style")
    x, _ = page_to_screen(reader, rect_centre(HOTSPOTS["A sound"][0]))
    reader.touchscreen.tap(x, reader.evaluate(f"{SCANNER}.scene.clear.top") + 28)
    expect(card(reader, "A sound")).to_be_visible()


def test_both_pages_of_a_spread_respond_to_taps(reader, page_image, guide):
    left, right = page_image(1), page_image(2)
    spread = Image.new("L", (2 * left.width, left.height))
    spread.paste(left)
    spread.paste(right, (left.width, 0))
    show_photo(reader, spread)
    expect(reader.locator(".unseen[aria-live]")).to_contain_text("Page 2: no hotspots.")
    target = next(each for each in page_json(guide.store, 1)["words"] if len(each["text"]) > 7)
    tap(reader, rect_centre(HOTSPOTS["Several"][0]), 1)
    expect(card(reader, "Several")).to_be_visible()
    button(reader, "Done").tap()
    tap(reader, rect_centre(target["rect"]), 2)
    button(reader, "Underline").tap()
    wait_until(reader, "(await (await load('marks/store.js')).allMarks())[0]?.page === 2")
