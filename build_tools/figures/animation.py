"""Record the README's animation from the demo, whose "Try without a camera" simulates a camera.

    python -m figures.animation

It moves the demo's own sliders one step at a time, and takes a screenshot once the engine has read
the new frame. So the result does not depend on this machine's speed, and does not show it.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from bench.sites import launch_phone, serve_site
from figures.screenshots import IMAGES, SETTLING_MS, screenshot
from figures.walkthroughs import run_command

SCREEN_WIDTH, SCREEN_HEIGHT = 390, 740  # CSS pixels
SAVED_WIDTH = 330  # pixels
STEP_MS, PAUSE_MS = 100, 1300  # how long a picture shows, in a move and at its end
QUALITY = 55  # of WebP, which keeps the file under a megabyte

# Sets the sliders, and waits until the scanner has shown a match for a frame drawn after that.
MOVE_SLIDERS = """async (values) => {
  for (const [number, slider] of document.querySelectorAll(".sliders input").entries()) {
    slider.value = values[number];
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  }
  for (let matches = 0; matches < 2; ) {
    const { detail } = await new Promise((resolve) =>
      addEventListener("paragraph-frame", resolve, { once: true }));
    matches += detail.matches.length > 0;
  }
}"""

Sliders = tuple[float, float, float]  # turn and tilt in degrees, and zoom


class Recording:
    """The pictures of the animation so far, and the milliseconds for which each shows."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.pictures: list[Image.Image] = []
        self.durations: list[int] = []

    def capture(self, milliseconds: int) -> None:
        picture = screenshot(self.page).convert("RGB")
        picture.thumbnail((SAVED_WIDTH, SCREEN_HEIGHT), Image.Resampling.LANCZOS)
        self.pictures.append(picture)
        self.durations.append(milliseconds)

    def turn_pages(self, count: int, sliders: Sliders) -> None:
        for _ in range(count):
            self.page.get_by_role("button", name="Next page").click()
        self.page.evaluate(MOVE_SLIDERS, sliders)
        self.page.wait_for_timeout(2 * SETTLING_MS)
        self.capture(PAUSE_MS // 2)

    def move(self, start: Sliders, end: Sliders, steps: int) -> None:
        """Record a move that speeds up and then slows down."""
        for share in (1 - np.cos(np.linspace(0, np.pi, steps + 1)[1:])) / 2:
            sliders = np.add(start, share * np.subtract(end, start))
            self.page.evaluate(MOVE_SLIDERS, sliders.tolist())
            self.capture(STEP_MS)

    def tap(self, hotspot: str) -> None:
        self.page.get_by_role("button", name=hotspot).click()
        self.page.wait_for_timeout(SETTLING_MS)
        self.capture(2 * PAUSE_MS)


def record(page: Page) -> Recording:
    """Circle the lighthouse on the map, then come close to the ferry's video, and tap a note."""
    recording = Recording(page)
    map_above, map_aslant = (-8, 20, 1.1), (35, 55, 1.6)
    ferry_far, ferry_near = (10, 30, 1.0), (-6, 12, 1.3)
    page.get_by_text("Try without a camera").click()
    page.evaluate("firstMatch")
    recording.turn_pages(2, map_above)
    recording.move(map_above, map_aslant, steps=14)
    recording.move(map_aslant, (-25, 45, 1.4), steps=14)
    recording.turn_pages(8, ferry_far)
    recording.move(ferry_far, ferry_near, steps=12)
    recording.tap("The fort")
    return recording


def main() -> None:
    with TemporaryDirectory() as site, sync_playwright() as playwright:
        run_command(f"paragraph demo -o '{site}'")
        # The demo draws its own frames, so the fake camera's clip is never opened.
        with (
            serve_site(Path(site)) as host,
            launch_phone(playwright, Path(site), iphone=False) as browser,
        ):
            page = browser.new_page()
            page.set_viewport_size({"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT})
            page.goto(host.url)
            recording = record(page)
    first, *rest = recording.pictures
    first.save(
        IMAGES / "demo.webp",
        append_images=rest,
        save_all=True,
        duration=recording.durations,
        quality=QUALITY,
        method=6,
    )


if __name__ == "__main__":
    main()
