"""What a visitor does on any page of the app, and what a test reads back from it."""

import os
import time
from contextlib import contextmanager
from functools import cache

import numpy as np

from bundle.for_tests import module_loader

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
# Only a bound on waiting, for a busy machine. No test measures time.
TIMEOUT_MS = int(os.environ.get("PARAGRAPH_TEST_TIMEOUT_MS", 60_000))

# Runs before a page's own scripts. It records the scanner's `results`, the security policy's
# `violations` and the camera's `tracks`. A test may set `cameraError`, or a `permission` promise.
RECORDER = """
window.results = [];
document.addEventListener("paragraph-frame", (event) => results.push(event.detail));
window.violations = [];
document.addEventListener("securitypolicyviolation", (event) => violations.push(event.blockedURI));
// A test's taps may come quickly, but are no double taps. "beforeinput" resets the app's guard.
addEventListener("pointerdown", () => {
  if (window.isSecondTap) return;
  for (const root of document.querySelectorAll("html, paragraph-scanner")) {
    root.dispatchEvent(new Event("beforeinput"));
  }
}, true);
window.tracks = [];
const devices = navigator.mediaDevices, open = devices?.getUserMedia.bind(devices);
if (devices) devices.getUserMedia = async (constraints) => {
  if (window.cameraError) throw new DOMException("", window.cameraError);
  await window.permission;
  const stream = await open(constraints);
  tracks.push(...stream.getTracks());
  return stream;
};
"""


cached_module_loader = cache(module_loader)


@contextmanager
def open_checked_page(browser, **options):
    """Open a page that has the RECORDER. An uncaught error in it fails the test."""
    errors = []
    with browser.new_page(**options) as page:
        page.set_default_timeout(TIMEOUT_MS)
        page.add_init_script(RECORDER)
        page.add_init_script(cached_module_loader())
        page.on("pageerror", lambda error: errors.append(error))
        yield page
    assert errors == []


def button(page, name):
    return page.get_by_role("button", name=name)


def double_tap(control, between=lambda: None):
    """Tap twice at a control's current position.

    The taps' timestamps are 0.2 s apart, however long `between` waits for the screen to change.
    """
    control.scroll_into_view_if_needed()
    box, start = control.bounding_box(), time.time()
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    devtools = control.page.context.new_cdp_session(control.page)

    def tap(seconds):
        for kind, points, delay in (("touchStart", [point], 0), ("touchEnd", [], 0.05)):
            touch = {"type": kind, "touchPoints": points, "timestamp": start + seconds + delay}
            devtools.send("Input.dispatchTouchEvent", touch)

    tap(0)
    between()
    control.page.evaluate("window.isSecondTap = true")
    tap(0.2)
    control.page.evaluate("window.isSecondTap = false")
    devtools.detach()


@contextmanager
def hold_worker_calls(page, name):
    """Hold back the page's worker calls of this name, so that work stays under way.

    In the page, `held` has a function for each call, which sends it.
    """
    page.evaluate(
        """(name) => {
          const { postMessage } = Worker.prototype;
          window.held = [];
          Worker.prototype.postMessage = function (...message) {
            const send = () => postMessage.apply(this, message);
            const [{ argumentList }] = message;
            if (argumentList.some(({ value }) => value?.endsWith?.(name))) held.push(send);
            else send();
          };
          window.release = () => {
            Object.assign(Worker.prototype, { postMessage });
            for (const send of held) send();
          };
        }""",
        name,
    )
    try:
        yield
    finally:
        page.evaluate("release()")


def scanner_status(page):
    return page.locator("paragraph-scanner").get_by_role("status")


def wait_until(page, condition, argument=None):
    """Wait until a JavaScript expression is truthy, and return its value.

    Playwright's `wait_for_function` needs `eval`, which the app's security policy forbids.
    """
    return page.evaluate(
        f"""async (argument) => {{
          for (const end = Date.now() + {TIMEOUT_MS}; Date.now() < end; ) {{
            const value = {condition};
            if (value) return value;
            await new Promise((resolve) => setTimeout(resolve, 20));
          }}
          throw new Error("Never true. Last result: " + JSON.stringify(results.at(-1)));
        }}""",
        argument,
    )


def next_match(page):
    """Return the best match of a frame that was captured after this call."""
    # One frame may be with the worker, and the camera may still show one from before.
    first_new_frame = (
        page.evaluate("new Promise(requestAnimationFrame).then(() => results.length)") + 2
    )
    return wait_until(
        page, "results.slice(argument).findLast(r => r.matches[0])?.matches[0]", first_new_frame
    )


def go_back(page, depth):
    """Press Back, once the history has an entry for each of the `depth` things that are open."""
    wait_until(page, "history.state?.depth === argument", depth)
    page.go_back()


def start_scanning(page, url):
    page.goto(url)
    button(page, "Scan").click()


def choose_photo(page, content, name="photo.jpg"):
    with page.expect_file_chooser() as chooser:
        button(page, "Choose a photo").click()
    chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": content})


def track_states(page):
    return page.evaluate("tracks.map((track) => track.readyState)")


def overlay_pixels(page):
    """Return the (N, 2) opaque pixels of the overlay, in CSS pixels from its corner."""
    points = page.locator("canvas.overlay").evaluate(
        """async (canvas) => {
          await new Promise(requestAnimationFrame);
          await new Promise(requestAnimationFrame);
          const { width, height } = canvas, scale = canvas.clientWidth / width, points = [];
          const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
          for (let i = 0; i < width * height; i++) {
            if (data[4 * i + 3] < 255) continue;
            points.push((i % width + 0.5) * scale, (Math.floor(i / width) + 0.5) * scale);
          }
          return points.join();
        }"""
    )
    return np.fromstring(points, sep=",").reshape(-1, 2)


def assert_outlined(page, corners):
    """Check that the overlay's line runs along the polygon's sides, and nowhere else."""
    line = overlay_pixels(page)
    assert len(line) > 1000
    sides = np.roll(corners, -1, axis=0) - corners
    offsets = line[:, None] - corners
    along = np.clip((offsets * sides).sum(axis=2) / (sides**2).sum(axis=1), 0, 1)
    distances = np.linalg.norm(offsets - along[..., None] * sides, axis=2)
    # Half the line's width, and as much again for the engine.
    assert distances.min(axis=1).max() < 4
    assert len(set(distances.argmin(axis=1))) >= 2
