"""The demo: a page on a desk that goes through the real engine, and the pages to point at."""

import numpy as np
import pytest
from playwright.sync_api import expect

from browser.page_actions import (
    assert_outlined,
    button,
    next_match,
    track_states,
    wait_until,
)
from browser.photos import match_corners
from browser.reader_actions import SCANNER, card, chips

LAPTOP = {"viewport": {"width": 1280, "height": 720}}


def corners_on_screen(page):
    """Return the page's corners in CSS pixels, as the engine sees them once it is at rest."""
    next_match(page)
    result = f"{SCANNER}.scene.result"
    match = wait_until(page, f"!{result}.moving && {result}.matches[0]")
    scale = page.locator(".desk").evaluate("canvas => canvas.clientWidth / canvas.width")
    return match_corners(match) * scale


def top_edge_angle(corners):
    """Return the angle of the page's top edge, in degrees clockwise."""
    across, down = corners[1] - corners[0]
    return np.degrees(np.arctan2(down, across))


def side_length(corners, side=0):
    return np.linalg.norm(corners[side + 1] - corners[side])


def set_slider(page, name, value):
    page.get_by_role("slider", name=name).fill(str(value))


def open_desk(page, host):
    """Open the desk with the page straight, so that moves are easy to measure; return corners."""
    page.goto(host.url)
    button(page, "Try without a camera").click()
    next_match(page)
    set_slider(page, "Turn", 0)
    set_slider(page, "Tilt", 0)
    return corners_on_screen(page)


def test_the_page_follows_the_pointer_the_keys_and_the_sliders(open_page, host):
    page = open_page(**LAPTOP)
    start = open_desk(page, host)
    assert top_edge_angle(start) == pytest.approx(0, abs=0.5)

    page.mouse.move(480, 300)
    page.mouse.down()
    page.mouse.move(600, 330, steps=4)
    page.mouse.up()
    dragged = corners_on_screen(page)
    assert np.abs(dragged - start - (120, 30)).max() < 3
    assert_outlined(page, dragged)

    for key in "eeeeee":
        page.keyboard.press(key)
    assert top_edge_angle(corners_on_screen(page)) == pytest.approx(30, abs=0.5)
    expect(page.get_by_role("slider", name="Turn")).to_have_value("30")

    page.mouse.wheel(0, -500)
    expect(page.get_by_role("slider", name="Zoom")).to_have_value("2")
    assert side_length(corners_on_screen(page)) == pytest.approx(2 * side_length(start), rel=0.02)

    button(page, "Reset").click()
    set_slider(page, "Turn", 0)
    set_slider(page, "Tilt", 30)
    tilted = corners_on_screen(page)
    assert side_length(tilted, side=2) > 1.1 * side_length(tilted, side=0)
    assert track_states(page) == []


def test_two_fingers_turn_and_zoom(page, host):
    start = open_desk(page, host)
    touch = page.context.new_cdp_session(page)
    for kind, fingers in (
        ("touchStart", [(145, 250), (245, 250)]),
        ("touchMove", [(145, 200), (245, 300)]),
        ("touchEnd", []),
    ):
        points = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(fingers)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.get_by_role("slider", name="Turn")).to_have_value("45")
    pinched = corners_on_screen(page)
    assert top_edge_angle(pinched) == pytest.approx(45, abs=0.5)
    assert side_length(pinched) == pytest.approx(2**0.5 * side_length(start), rel=0.02)


def test_every_page_is_recognised_on_the_desk(open_page, host, manifest):
    page = open_page(**LAPTOP)
    page.goto(host.url + "#desk")
    pages = manifest["sample"]["pages"]
    first = next_match(page)["page"]
    for step in range(1, len(pages) + 1):
        number = (first - 1 + step) % len(pages) + 1
        label = pages[number - 1]["label"]
        button(page, "Next page").click()
        wait_until(page, "results.at(-1).matches[0]?.page === argument", number)
        expect(page.get_by_label("Page on the desk")).to_have_text(label)
        expect(page.locator(".match .label")).to_have_text(
            "Cover" if number == 1 else f"Page {label}"
        )


def test_the_pages_can_be_shown_or_printed(page, host, manifest):
    page.goto(host.url)
    expect(page.locator("#sample")).to_be_visible()
    for name, start in {"Print the booklet": b"%PDF", "Licences": b"<!doctype"}.items():
        address = page.get_by_role("link", name=name).get_attribute("href")
        assert page.request.get(address).body().startswith(start)

    button(page, "Show the pages").click()
    pictures = page.locator("#gallery img")
    expect(pictures).to_have_count(len(manifest["sample"]["pages"]))
    pictures.last.scroll_into_view_if_needed()
    width = manifest["sample"]["pages"][-1]["width"]
    expect(pictures.last).to_have_js_property("naturalWidth", width)


def test_an_early_tap_on_scan_counts_and_no_camera_leads_to_the_desk(page, host, manifest):
    page.add_init_script("window.cameraError = 'NotFoundError'")
    host.held = {f"code/{manifest['version']}/home.js"}
    page.goto(host.url, wait_until="commit")
    button(page, "Scan").tap()
    expect(page.get_by_text("The camera opens in a moment")).to_be_visible()
    host.released.set()
    alert = page.get_by_role("alert")
    expect(alert).to_contain_text("No camera was found")
    expect(alert.get_by_role("link")).to_have_attribute("href", host.url + "selftest.html")
    button(page, "Try without a camera").press("Enter")

    # Find stays open, and answers for each page that is turned to.
    button(page, "Find a word").press("Enter")
    page.keyboard.type("lighthouse keeper")
    expect(card(page)).to_contain_text("Turn the page to go on looking")
    page.get_by_role("searchbox").fill("harbour")
    for number in (2, 3):
        button(page, "Next page").press("Enter")
        wait_until(page, "results.at(-1).matches[0]?.page === argument", number)
    expect(card(page)).to_contain_text("1 of ")
    page.keyboard.press("Escape")

    for width, height in [(320, 568), (390, 664), (780, 360), (568, 320)]:
        page.set_viewport_size({"width": width, "height": height})
        # The desk is drawn anew, and until its page is found again a hint takes up room.
        next_match(page)
        expect(chips(page)).to_be_visible()
        desk, controls = (page.locator(name).bounding_box() for name in (".desk", ".sheet"))
        assert desk["width"] * desk["height"] > 0.72 * width * height
        assert controls["height"] < 0.25 * desk["height"]
        expect(button(page, "Reset")).to_be_in_viewport(ratio=1)

    button(page, "Close").click()
    expect(button(page, "Scan")).to_be_focused()
