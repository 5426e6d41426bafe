"""Tapping each kind of hotspot, through a fake camera and in a photo."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from browser.host import INSECURE_HOSTNAME
from browser.page_actions import (
    button,
    go_back,
    track_states,
    wait_until,
)
from browser.photos import encode_image
from browser.reader.guide import (
    HOTSPOTS,
    MARKUP,
)
from browser.reader_actions import (
    SCANNER,
    assert_lies_on,
    card,
    chips,
    page_to_screen,
    rect_centre,
    tap,
)
from paragraph_py.content import page_json


def open_hotspot(page, title):
    tap(page, rect_centre(HOTSPOTS[title][0]))
    expect(card(page, title)).to_be_visible()
    return card(page, title)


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
