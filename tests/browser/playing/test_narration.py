"""Pages that speak and move when they are found, and the events that a script gets."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from browser.axe import axe_violations
from browser.page_actions import button, start_scanning, wait_until
from browser.photos import empty_desk, photograph, write_clip
from browser.playing.book import MAGENTA, MODEL_RECT, SIDE_RECT, model_viewer_url, wait_for_square
from browser.reader_actions import card, chips, rect_centre, tap
from browser.saved_sites import FlakyHost, save_offline
from paragraph_py.content import page_json


def narration_bar(page):
    return page.get_by_role("region", name="Narration")


def expect_events(page, *events):
    """Wait for exactly these events since the last call, in any order."""
    wait_until(page, "heard.length >= argument", len(events))
    assert sorted(page.evaluate("heard.splice(0)")) == sorted(events)


def test_each_page_of_a_saved_book_plays_once_when_it_is_turned_to(
    page, site, page_image, camera_frame, show_to_camera
):
    with FlakyHost(site) as host:
        page.goto(host.url)
        save_offline(page)
        host.reachable = False
        start_scanning(page, host.url)
        expect_events(page, "found 1", "action 1 boat model found", "action 1 boat audio found")
        wait_for_square(page, MAGENTA, MODEL_RECT)
        wait_until(page, "sounding()[0]?.currentTime > 0")

        # A lowered phone neither stops it nor starts it again.
        show_to_camera(empty_desk())
        expect_events(page, "lost 1")
        expect(page.locator(".models")).to_be_hidden()
        show_to_camera(camera_frame)
        expect_events(page, "found 1")
        expect(page.locator(".models")).to_be_visible()
        assert page.evaluate("[starts, sounding().length]") == [1, 1]

        # It makes way for a sound that is tapped, and goes on from where it was.
        seconds = page.evaluate("sounding()[0].currentTime")
        tap(page, rect_centre(SIDE_RECT))
        expect_events(page, "action 1 bell audio tap")
        wait_until(page, "sounding().length === 1 && sounding()[0].controls")
        button(card(page), "Done").click()
        narration_bar(page).get_by_label("Speed").select_option("1.5")
        button(narration_bar(page), "Play").click()
        playing = "sounding().map((it) => [it.playbackRate, it.currentTime])[0]"
        speed, resumed = wait_until(page, playing)
        assert speed == 1.5
        assert resumed >= seconds

        # No tap has touched a new page's video, so one is asked for.
        show_to_camera(photograph(page_image(2)))
        expect_events(page, "lost 1", "found 2", "action 2 film video found")
        expect(narration_bar(page)).to_contain_text("Tap Play to hear this page.")
        expect(page.locator(".models")).to_be_hidden()
        assert page.evaluate("sounding().length") == 0
        button(narration_bar(page), "Play").click()
        expect(narration_bar(page)).to_be_hidden()
        film = "(it) => [it.currentTime === it.duration, it.paused, it.muted]"
        assert page.locator(".media-overlay video").evaluate(film) == [True, True, True]

        show_to_camera(camera_frame)
        expect_events(
            page, "lost 2", "found 1", "action 1 boat model found", "action 1 boat audio found"
        )
        wait_until(page, "sounding().length === 1")
        button(page, "Close").click()
        expect_events(page, "lost 1")
        wait_until(page, "sounding().length === 0")
        expect(page.locator(".models")).to_have_count(0)


def test_a_spread_speaks_in_turn_and_hands_free_mode_reads_the_rest(
    page, host, site, book, page_image, clip, show_to_camera
):
    spread = Image.new("L", (2 * page_image(4).width, page_image(4).height))
    for place, number in enumerate((4, 5)):
        spread.paste(page_image(number), (place * page_image(4).width, 0))
    corners = np.array([[10.0, 380], [710, 385], [712, 880], [8, 875]])
    write_clip(clip, [photograph(spread, corners)])
    start_scanning(page, host.url)
    expect_events(
        page, "found 4", "found 5", "action 4 left audio found", "action 5 right audio found"
    )
    titles = []
    for started in (1, 2):
        wait_until(page, "starts === argument && sounding()[0]?.duration", started)
        titles.append(narration_bar(page).locator("> span").inner_text())
        page.evaluate("sounding()[0].currentTime = sounding()[0].duration")
    assert sorted(titles) == ["Left", "Right"]
    expect(narration_bar(page)).to_be_hidden()

    show_to_camera(photograph(page_image(3)))
    expect_events(page, "lost 4", "lost 5", "found 3")
    button(page, "Read the text").click()
    page.evaluate("voices[0].localService = false")
    button(card(page), "Read each page aloud").click()
    expect(narration_bar(page)).to_contain_text("The only voice for these pages is online.")
    assert page.evaluate("spoken") == []
    assert axe_violations(page) == []
    button(narration_bar(page), "Play").click()
    first = wait_until(page, "window.saying?.text")
    assert first.startswith(page_json(book.store, 2)["words"][0]["text"])
    page.evaluate("saying.onend()")
    second = wait_until(page, "spoken[1]?.text")
    button(narration_bar(page), "Pause").click()
    wait_until(page, "!saying")
    narration_bar(page).get_by_label("Speed").select_option("2")
    button(narration_bar(page), "Play").click()
    assert wait_until(page, "saying && [saying.text, saying.rate]") == [second, 2]

    # A page with a narration of its own plays that, and is not read as well.
    show_to_camera(photograph(page_image(4)))
    expect_events(page, "lost 3", "found 4", "action 4 left audio found")
    wait_until(page, "!saying && sounding().length === 1")
    show_to_camera(photograph(page_image(3)))
    expect_events(page, "lost 4", "found 3")
    assert wait_until(page, "!sounding().length && saying?.text") == first
    button(page, "Settings").click()
    page.get_by_role("checkbox", name="Read each page aloud").uncheck()
    wait_until(page, "!saying")
    expect(narration_bar(page)).to_be_hidden()
    button(page, "Settings").click()

    # A script can keep any action from happening. Only then does a model bring three.js.
    page.evaluate("window.cancels = true")
    chips(page).get_by_role("link", name="Shop").click()
    button(chips(page), "Tower").click()
    expect_events(page, "action 3 shop link tap", "action 3 tower model tap")
    assert (len(page.context.pages), card(page).count()) == (1, 0)
    assert model_viewer_url(site) not in dict(host.sent)
    page.evaluate("window.cancels = false")
    host.overrides[model_viewer_url(site)] = None
    tap(page, rect_centre(MODEL_RECT))
    expect(card(page, "Tower")).to_contain_text("The site is missing a file")
    button(card(page), "Done").click()
    del host.overrides[model_viewer_url(site)]
    tap(page, rect_centre(MODEL_RECT))
    wait_for_square(page, MAGENTA, MODEL_RECT)
    assert axe_violations(page) == []
    button(card(page), "Hide").click()
    expect(page.locator(".models")).to_be_hidden()
