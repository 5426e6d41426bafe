"""A picture book whose pages play sound, video and models, and checks of what it shows."""

import io
import json

import numpy as np
from PIL import Image

from browser.page_actions import TIMEOUT_MS
from browser.reader_actions import page_to_screen

MODEL_RECT, SIDE_RECT = [180, 160, 420, 400], [60, 440, 200, 500]
MAGENTA, GREEN = (255, 0, 255), (0, 255, 0)
MODEL, SOUND = {"kind": "model", "src": "pyramid.glb"}, {"kind": "audio", "src": "long.wav"}
LINK = {"kind": "link", "href": "https://example.org/"}
HOTSPOTS = [
    (1, MODEL_RECT, "Boat", "found", [MODEL, SOUND]),
    (1, SIDE_RECT, "Bell", "tap", [SOUND]),
    (2, MODEL_RECT, "Film", "found", [{"kind": "video", "src": "film.mp4"}]),
    (3, MODEL_RECT, "Tower", "tap", [MODEL]),
    (3, SIDE_RECT, "Shop", "tap", [LINK]),
    (4, MODEL_RECT, "Left", "found", [SOUND]),
    (5, MODEL_RECT, "Right", "found", [SOUND]),
]


def pixels_with_colour(page, colour):
    """Return the (N, 2) CSS pixels of the screen that have this colour."""
    pixels = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
    return np.argwhere(np.abs(pixels - colour).max(axis=2) < 40)[:, ::-1]


def wait_for_square(page, colour, rect):
    """Wait until the pixels of a colour fill a rectangle of the page, as a low pyramid's do."""
    left, top, right, bottom = rect
    corners = np.array([page_to_screen(page, (x, y)) for x in (left, right) for y in (top, bottom)])
    expected, found = np.array([corners.min(axis=0), corners.max(axis=0)]), None
    for _ in range(TIMEOUT_MS // 200):
        if len(points := pixels_with_colour(page, colour)):
            found = np.array([points.min(axis=0), points.max(axis=0) + 1])
            if np.abs(found - expected).max() < 4:
                return
        page.wait_for_timeout(200)
    raise AssertionError(f"{found} is not {expected}")


def model_viewer_url(site):
    return json.loads((site / "site.json").read_bytes())["workshop"]["tools"]["models"]["url"]
