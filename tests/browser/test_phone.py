"""Scanning on a simulated phone, which turns, sleeps, and has several cameras."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect
from skimage.transform import ProjectiveTransform

from browser.host import Host
from browser.page_actions import (
    PHONE,
    assert_outlined,
    button,
    hold_worker_calls,
    next_match,
    open_checked_page,
    overlay_pixels,
    scanner_status,
    wait_until,
)
from browser.photos import CORNERS, FRAME, empty_desk, image_to_base64, match_corners, photograph
from browser.reader_actions import card
from support.camera import Shot, curl
from support.layouts import prose
from support.pdfs import printed, write_pdf
from support.sheets import MM, Sheet

PORTRAIT = np.array(list(PHONE["viewport"].values()))
DEVICE = "phone.tracks.at(-1).getSettings().deviceId"


@pytest.fixture(scope="module")
def app(chromium, site):
    """One page for all these tests, since starting Python takes longer than any of them."""
    with Host(site) as host, open_checked_page(chromium, **PHONE) as page:
        page.add_init_script(path=Path(__file__).with_name("phone.js"))
        page.goto(host.url)
        yield page


@pytest.fixture
def page(app, camera_frame):
    """The app, scanning page 4 with the back camera."""
    cameras = app.evaluate("phone.cameras")
    app.evaluate("window.scanner = document.querySelector('paragraph-scanner')")
    show_to_camera(app, camera_frame)
    app.evaluate("phone.tracks.length = results.length = 0")
    button(app, "Scan").click()
    assert next_match(app)["page"] == 4
    yield app
    button(app, "Close").click()
    wait_until(app, "phone.tracks.every((track) => track.readyState === 'ended')")
    app.evaluate("(cameras) => Object.assign(phone, { cameras, busy: [] })", cameras)
    app.evaluate("scanner.removeAttribute('debug')")
    app.set_viewport_size(PHONE["viewport"])


def show_to_camera(page, *pictures, rotation=0):
    texts = [image_to_base64(picture, quality=90) for picture in pictures]
    page.evaluate("([texts, rotation]) => phone.show(texts, rotation)", [texts, rotation])


def frame_to_screen(corners, frame=FRAME, box=PORTRAIT):
    return (corners - np.divide(frame, 2)) * max(box / frame) + box / 2


def wait_for_page(page, number):
    wait_until(page, "scanner.scene.pages[0]?.match.page === argument", number)


def wait_for_corner(page, x):
    """Wait until the page's first corner is drawn at this x of the frame."""
    drawn = "scanner.scene.pages.map((it) => scanner.scene.screenToFrame(...it.toScreen(0, 0))[0])"
    wait_until(page, f"{drawn}.some((x) => Math.abs(x - argument) < 3)", float(x))


def wait_for_frames(page, count):
    """Wait until the camera has sent so many more frames."""
    wait_until(page, "phone.sent > argument", page.evaluate("phone.sent") + count)


def choose_camera(page, label):
    if not page.get_by_role("combobox", name="Camera").is_visible():
        button(page, "Settings").click()
    page.get_by_role("combobox", name="Camera").select_option(label=label)


@pytest.mark.parametrize("sensor", ["turns its frames", "only says that they are turned"])
def test_the_overlay_stays_on_the_page_when_the_phone_turns(page, camera_frame, sensor):
    if sensor == "turns its frames":
        show_to_camera(page, camera_frame.transpose(Image.Transpose.ROTATE_270))
    else:
        show_to_camera(page, camera_frame, rotation=90)
    page.set_viewport_size({"width": int(PORTRAIT[1]), "height": int(PORTRAIT[0])})
    turned = np.column_stack([FRAME[1] - CORNERS[:, 1], CORNERS[:, 0]])
    wait_until(page, "scanner.scene.frame.width === argument", FRAME[1])
    assert np.abs(match_corners(next_match(page)) - turned).max() < 3
    assert_outlined(page, frame_to_screen(turned, FRAME[::-1], PORTRAIT[::-1]))

    show_to_camera(page, camera_frame)
    page.set_viewport_size(PHONE["viewport"])
    wait_until(page, "scanner.scene.frame.width === argument", FRAME[0])
    next_match(page)
    assert_outlined(page, frame_to_screen(CORNERS))
    # At no time was a pose from before a turn laid on a frame from after it.
    for match in page.evaluate("results.flatMap((result) => result.matches)"):
        assert min(np.abs(match_corners(match) - true).max() for true in (CORNERS, turned)) < 5
    assert page.evaluate("phone.tracks.length") == 1


def test_the_overlay_follows_a_page_turn_and_clears_when_the_page_leaves(
    page, sample_page, manifest
):
    show_to_camera(page, photograph(sample_page(7)))
    expect(scanner_status(page)).to_contain_text(f"Page {manifest['sample']['pages'][6]['label']} ")
    assert_outlined(page, frame_to_screen(CORNERS))
    show_to_camera(page, empty_desk())
    wait_until(page, "!scanner.scene.pages.length")
    assert len(overlay_pixels(page)) == 0
    expect(scanner_status(page)).to_contain_text("Too little print")
    pages = page.evaluate("results.flatMap((result) => result.matches.map(({ page }) => page))")
    assert pages == sorted(pages)
    assert set(pages) == {4, 7}


def test_find_and_the_hotspots_stay_when_the_phone_is_lowered_but_not_on_an_unknown_page(
    page, camera_frame, tmp_path
):
    unknown = Image.fromarray(printed(write_pdf(tmp_path / "other.pdf", [prose(5)]), 1, 5).grey)
    button(page, "Find a word").tap()
    page.keyboard.type("the")
    notice = card(page).locator(".notice")
    expect(notice).to_have_text(re.compile(r"^1 of \d+$"))
    show_to_camera(page, empty_desk())
    expect(notice).to_contain_text("out of view")
    show_to_camera(page, photograph(unknown))
    expect(notice).to_contain_text("No known page is in view")
    expect(button(page, "Select")).to_be_disabled()
    expect(page.locator(".chips")).to_have_count(0)
    show_to_camera(page, camera_frame)
    expect(notice).to_have_text(re.compile(r"^1 of \d+$"))
    expect(page.locator(".chips")).to_have_count(1)


@pytest.fixture(params=["VideoFrame", "canvas"])
def either_capture_path(page, request):
    """A browser whose VideoFrames have no rotation, as an iPhone's, captures through a canvas."""
    page.evaluate("window.frameFields = Object.getOwnPropertyDescriptors(VideoFrame.prototype), 0")
    if request.param == "canvas":
        page.evaluate("delete VideoFrame.prototype.rotation")
    yield
    page.evaluate("Object.defineProperties(VideoFrame.prototype, frameFields), 0")


@pytest.mark.usefixtures("either_capture_path")
def test_the_overlay_is_drawn_with_the_frame_that_it_belongs_to(page, sample_page):
    def show_at(shift):
        """Slide the page, and wait for the video to show the square whose grey says how far."""
        slide = photograph(sample_page(4), CORNERS + np.array([shift, 0]))
        slide.paste((4 * shift,) * 3, (0, 0, 32, 32))
        show_to_camera(page, slide)
        wait_until(page, "Math.abs(shiftIn('video') - argument) < 2", shift)

    page.evaluate(
        """() => {
          window.shiftIn = (selector) => {
            const context = new OffscreenCanvas(16, 16).getContext("2d");
            context.drawImage(scanner.surface.querySelector(selector), 0, 0);
            return context.getImageData(8, 8, 1, 1).data[0] / 4;
          };
          window.nextShown = () => new Promise((resolve) => {
            const read = () => resolve([
              shiftIn(".held"),
              scanner.scene.screenToFrame(...scanner.scene.pages[0].toScreen(0, 0))[0],
              getComputedStyle(scanner.surface.querySelector(".held")).visibility,
            ]);
            scanner.addEventListener("paragraph-frame", read, { once: true });
          });
        }"""
    )
    show_at(0)
    next_match(page)
    # The page is at rest in the frame that is read, so no smoothing of its pose comes into this.
    with hold_worker_calls(page, "find"):
        wait_until(page, "held.length")
        show_at(40)
        shown, drawn, visibility = page.evaluate("held.pop()(), nextShown()")
    assert (shown, drawn) == pytest.approx((0, CORNERS[0, 0]), abs=2)
    assert visibility == "visible"
    wait_for_corner(page, CORNERS[0, 0] + 40)
    assert page.evaluate("shiftIn('.held')") == pytest.approx(40, abs=2)


def test_the_overlay_follows_a_curled_page(page, sample_page):
    size = tuple(next_match(page)["size"])
    sheet = Sheet(np.array(sample_page(7).convert("L")), size)
    curled = Shot(sheet, span=1.2 * size[0] / MM, frame=FRAME, across=curl(55))
    show_to_camera(page, Image.fromarray(curled.image()))
    wait_until(page, "scanner.scene.pages[0]?.match.page === 7 && scanner.scene.result.tracked")
    shares = np.linspace(0.12, 0.88, 9)
    xy = np.dstack(np.meshgrid(shares, shares)).reshape(-1, 2) * size
    drawn, homography = page.evaluate(
        """(points) => {
          const [{ toScreen, match }] = scanner.scene.pages;
          return [points.map((point) => toScreen(...point)), match.homography];
        }""",
        xy.tolist(),
    )
    true = frame_to_screen(curled.to_frame(xy))
    flat = frame_to_screen(ProjectiveTransform(np.array(homography))(xy))
    bent_misses, flat_misses = (np.hypot(*(placed - true).T) for placed in (drawn, flat))
    assert np.percentile(bent_misses, 90) < min(1, np.percentile(flat_misses, 90) / 2)
    assert np.median(bent_misses) < 0.5
    assert bent_misses.mean() < flat_misses.mean() / 3


def test_freezing_holds_the_picture_and_its_overlay(page, sample_page):
    button(page, "Freeze").tap()
    expect(button(page, "Freeze")).to_have_attribute("aria-pressed", "true")
    count = page.evaluate("results.length")
    middle = {"x": 100, "y": 250, "width": 200, "height": 200}
    before = page.screenshot(clip=middle)
    show_to_camera(page, photograph(sample_page(7)))
    wait_for_frames(page, 12)
    assert page.screenshot(clip=middle) == before
    assert page.evaluate("[results.length, scanner.scene.frozen]") == [count, True]

    page.set_viewport_size({"width": 500, "height": 700})
    assert_outlined(page, frame_to_screen(CORNERS, box=np.array([500, 700])))
    # Nor does it matter that the camera dies meanwhile.
    page.evaluate("phone.tracks[0].stop()")
    button(page, "Freeze").tap()
    wait_for_page(page, 7)
    assert not page.evaluate("scanner.scene.frozen")


def test_a_frame_that_is_frozen_before_a_match_is_still_searched(page, camera_frame):
    show_to_camera(page, empty_desk())
    wait_until(page, "!scanner.scene.pages.length")
    # The live frames get no answer until the picture has been frozen.
    page.workers[0].evaluate(
        """() => {
          const post = postMessage, kept = [];
          postMessage = (reply) => kept.push(reply);
          self.answer = () => {
            postMessage = post;
            for (const reply of kept) postMessage(reply);
          };
        }"""
    )
    show_to_camera(page, camera_frame)
    wait_for_frames(page, 6)
    button(page, "Freeze").tap()
    page.workers[0].evaluate("() => { answer() }")
    wait_for_page(page, 4)
    assert page.evaluate("scanner.scene.frozen")


def test_a_camera_that_ends_comes_back_by_itself(page):
    cameras = page.evaluate("phone.cameras")
    page.evaluate("phone.plug([])")
    expect(page.get_by_role("alert")).to_contain_text("The camera stopped")
    assert len(overlay_pixels(page)) == 0
    page.evaluate("(cameras) => phone.plug(cameras)", cameras)
    assert next_match(page)["page"] == 4
    expect(page.get_by_role("alert")).to_be_hidden()
    assert_outlined(page, frame_to_screen(CORNERS))


def test_a_camera_that_stops_sending_frames_is_reopened_with_its_torch_and_zoom(page):
    button(page, "Torch").tap()
    page.get_by_role("slider", name="Camera zoom").fill("2.5")
    settings = "phone.tracks[argument]?.getSettings()"
    lens = f"{settings}.torch && {settings}.zoom === 2.5"
    wait_until(page, lens, 0)
    expect(page.locator(".zoom")).to_contain_text("2.5")
    page.evaluate("phone.tracks[0].silent = true")
    wait_until(page, lens, 1)
    assert next_match(page)["page"] == 4
    expect(button(page, "Torch")).to_have_attribute("aria-pressed", "true")
    button(page, "Torch").tap()
    wait_until(page, "phone.tracks[1].getSettings().torch === false")


def test_a_hidden_page_does_no_work_and_the_screen_stays_on_while_scanning(page):
    held = "phone.locks.filter((lock) => !lock.released).length"
    assert page.evaluate(held) == 1
    count = page.evaluate("phone.hide(true), results.length")
    wait_for_frames(page, 10)
    # One frame may have been with the worker, and one waiting.
    assert page.evaluate("results.length") <= count + 2
    # Phones end the track without a word.
    page.evaluate("phone.tracks[0].stop()")
    page.evaluate("dispatchEvent(new Event('focus'))")
    assert page.evaluate(f"[phone.tracks.length, {held}]") == [1, 0]
    page.evaluate("phone.hide(false)")
    assert next_match(page)["page"] == 4
    assert page.evaluate(f"[phone.tracks.length, {held}]") == [2, 1]
    page.evaluate("scanner.stop()")
    wait_until(page, f"{held} === 0")


def test_frames_of_a_still_view_are_skipped_until_it_changes(page, sample_page):
    page.workers[0].evaluate(
        """() => {
          const post = postMessage;
          self.skipped = new Promise((resolve) => postMessage = (reply) => {
            if (reply.value?.wasSkipped) resolve(postMessage = post);
            post(reply);
          });
        }"""
    )
    page.workers[0].evaluate("async () => { await skipped }")
    assert page.evaluate("results.every((result) => !('wasSkipped' in result))")
    page.evaluate(
        """() => {
          const remove = scanner.addLayer({ draw(_, { result }) {
            if (result?.moving) window.hasMoved = (remove(), true);
          } });
        }"""
    )
    show_to_camera(page, photograph(sample_page(4), CORNERS + np.array([8, 0])))
    wait_until(page, "window.hasMoved")
    wait_for_corner(page, CORNERS[0, 0] + 8)


def test_lasting_blur_says_to_move_back(page, camera_frame):
    show_to_camera(
        page,
        camera_frame.crop((200, 400, 380, 720)).resize(FRAME).filter(ImageFilter.GaussianBlur(22)),
    )
    expect(scanner_status(page)).to_contain_text("Move back: many cameras cannot focus")
    expect(scanner_status(page)).to_contain_text("another camera")


def test_the_debug_view_is_off_until_it_is_asked_for(page):
    figures = page.get_by_label("Debug figures")
    expect(figures).to_be_hidden()
    assert "debug" not in page.evaluate("results.at(-1)")
    plain = len(overlay_pixels(page))
    button(page, "Settings").tap()
    page.get_by_role("checkbox", name="Debug view").check()
    for row in ("tracking", "fps", "points", "inliers", "copy", "worker"):
        expect(figures.get_by_text(row, exact=True)).to_be_visible()
    debug = page.evaluate("results.at(-1).debug")
    assert len(debug["points"]) >= len(debug["inliers"]) > 20
    assert len(overlay_pixels(page)) > plain + 5 * len(debug["inliers"])

    page.get_by_role("checkbox", name="Debug view").uncheck()
    expect(figures).to_be_hidden()
    assert_outlined(page, frame_to_screen(CORNERS))
    page.keyboard.press("Escape")
    expect(button(page, "Settings")).to_be_focused()
    expect(page.get_by_role("checkbox", name="Debug view")).to_be_hidden()


def test_the_chosen_camera_is_remembered(page):
    page.evaluate("phone.busy = ['wide']")
    choose_camera(page, "Back Ultra Wide Camera")
    expect(page.get_by_text("That camera could not be opened")).to_be_visible()
    expect(page.get_by_role("combobox", name="Camera")).to_have_value("back")

    page.evaluate("phone.busy = []")
    choose_camera(page, "Back Ultra Wide Camera")
    wait_until(page, f"{DEVICE} === 'wide'")
    expect(button(page, "Torch")).to_be_hidden()
    expect(page.get_by_role("slider", name="Camera zoom")).to_be_hidden()
    assert next_match(page)["page"] == 4

    # Unplugged, another stands in for it until it is back, even under a new id.
    back, wide = page.evaluate("phone.cameras")
    page.evaluate("(cameras) => phone.plug(cameras)", [back])
    wait_until(page, f"{DEVICE} === 'back'")
    page.evaluate("(cameras) => phone.plug(cameras)", [back, wide | {"deviceId": "renamed"}])
    wait_until(page, f"{DEVICE} === 'renamed'")

    page.reload()
    wait_until(page, f"phone.tracks.length && {DEVICE} === 'wide'")
    # It has been given nothing to show, and a camera that sends nothing must be no trap.
    expect(page.get_by_role("alert")).to_contain_text("The camera stopped")
    choose_camera(page, "Back Camera")
    wait_until(page, f"{DEVICE} === 'back'")
    page.evaluate("window.scanner = document.querySelector('paragraph-scanner')")
