"""Take the walk-throughs' screenshots, from the sites that their own commands make.

    python -m figures.screenshots

Chromium's fake camera shows simulated photos of the sample booklet.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2
from PIL import Image
from playwright.sync_api import Page, Playwright, sync_playwright
from scipy.spatial.transform import Rotation

from bench.sites import launch_phone, serve_site
from figures.walkthroughs import DOCS, WALKTHROUGHS, run_walkthrough
from paragraph_py.hosting.assets import asset

IMAGES = DOCS / "images"
SCREEN_WIDTH, SCREEN_HEIGHT = 390, 700  # CSS pixels
SCREEN_SCALE = 1.5  # device pixels to a CSS pixel: sharp enough to read, in a small file
GAP = 24  # pixels between two screenshots
FRAME = (720, 1280)
FOCAL_LENGTH = 0.75  # in the frame's long sides, like a phone's main camera
DESK_COLOUR = (96, 78, 62)
SETTLING_MS = 1500  # for a model to stand up, and for transitions to end
PAGE_SCALE = 3  # pixels to a PDF point, so that the page is finer than the frame


def photograph(
    page_number: int, aim: tuple[float, float], distance: float, turn: float, tilt: float
) -> Image.Image:
    """Return a simulated photo of a page of the sample booklet, lying on a desk.

    The camera looks at `aim` from `distance`, both in PDF points. Its angles are in degrees.
    """
    with pypdfium2.PdfDocument(asset("sample/booklet.pdf")) as booklet:
        page = booklet[page_number - 1].render(scale=PAGE_SCALE).to_pil()
    # Drawn at twice the size and then reduced, as a sensor averages the light.
    width, height = 2 * FRAME[0], 2 * FRAME[1]
    focal = FOCAL_LENGTH * height
    rotation = Rotation.from_euler("zx", [turn, -tilt], degrees=True).as_matrix()[:, :2]
    pose = np.column_stack([rotation / PAGE_SCALE, (0, 0, distance) - rotation @ aim])
    lens = np.array([[focal, 0, width / 2], [0, focal, height / 2], [0, 0, 1]])
    frame_to_page = np.linalg.inv(lens @ pose)
    terms = (frame_to_page / frame_to_page[2, 2]).ravel()[:8].tolist()
    warp = (Image.Transform.PERSPECTIVE, terms, Image.Resampling.BICUBIC)
    return page.transform((width, height), *warp, fillcolor=DESK_COLOUR).reduce(2)


@contextmanager
def open_site(playwright: Playwright, site: Path, photo: Image.Image) -> Iterator[Page]:
    """Open a folder's `index.html` on a phone-sized screen, with a camera that shows `photo`."""
    clip = site.parent / "camera.y4m"
    luma, blue, red = photo.convert("YCbCr").split()
    video_luma = luma.point(lambda level: 16 + level * 219 // 255)
    planes = b"".join(plane.tobytes() for plane in (video_luma, blue.reduce(2), red.reduce(2)))
    clip.write_bytes(b"YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420jpeg\nFRAME\n" % photo.size + planes)
    with (
        serve_site(site) as host,
        launch_phone(playwright, clip, iphone=False, device_scale_factor=SCREEN_SCALE) as browser,
    ):
        page = browser.new_page()
        page.set_viewport_size({"width": SCREEN_WIDTH, "height": SCREEN_HEIGHT})
        page.goto(host.url)
        yield page


def screenshot(page: Page) -> Image.Image:
    return Image.open(BytesIO(page.screenshot()))


def screenshot_match(page: Page) -> Image.Image:
    """Wait until a page has been recognised, and return a screenshot."""
    page.evaluate("firstMatch")
    page.wait_for_timeout(SETTLING_MS)
    return screenshot(page)


def save_row(name: str, screens: Sequence[Image.Image]) -> None:
    """Save screenshots side by side, each with a thin border."""
    width, height = screens[0].width + 2, screens[0].height + 2
    row = Image.new("RGBA", (len(screens) * (width + GAP) - GAP, height))
    for number, screen in enumerate(screens):
        left = number * (width + GAP)
        row.paste("grey", (left, 0, left + width, height))
        row.paste(screen, (left + 1, 1))
    row.save(IMAGES / name, quality=80, method=6)


def main() -> None:
    close_up = photograph(5, aim=(390, 390), distance=520, turn=-9, tilt=20)
    close_up.save(IMAGES / "photo.jpg", quality=60, optimize=True)
    with TemporaryDirectory() as temporary, sync_playwright() as playwright:
        booklet, picture_book, embedded = folders = [Path(temporary, name) for name in WALKTHROUGHS]
        for folder in folders:
            run_walkthrough(folder.name, folder)

        with open_site(playwright, booklet / "public", close_up) as page:
            page.get_by_role("button", name="Save offline").wait_for()
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(2 * SETTLING_MS)
            home = screenshot(page)
            page.get_by_role("button", name="Scan").click()
            save_row("booklet.webp", [home, screenshot_match(page)])

        screens = []
        for number in (5, 13):
            photo = photograph(number, aim=(297, 560), distance=760, turn=4, tilt=52)
            with open_site(playwright, picture_book / "public", photo) as page:
                page.get_by_role("button", name="Scan").click()
                screens.append(screenshot_match(page))
        save_row("picture-book.webp", screens)

        with open_site(playwright, embedded / "www", close_up) as page:
            save_row("embedded.webp", [screenshot_match(page)])


if __name__ == "__main__":
    main()
