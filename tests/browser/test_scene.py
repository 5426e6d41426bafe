"""The overlay's geometry, against the browser's own layout."""

import io

import numpy as np
import pytest
from PIL import Image

from browser.host import Host
from browser.page_actions import open_checked_page


@pytest.fixture(scope="module")
def page(chromium, site):
    with Host(site) as host, open_checked_page(chromium) as opened:
        host.overrides["blank.html"] = b"<!doctype html>"
        opened.goto(host.url + "blank.html")
        opened.evaluate("async () => { Object.assign(window, await load('scanner/scene.js')) }")
        yield opened


@pytest.mark.parametrize("position", ["center", "left top", "right 10px bottom 20%", "-12px 30%"])
@pytest.mark.parametrize("fit", ["cover", "contain", "fill", "none", "scale-down"])
def test_frame_to_screen_agrees_with_the_browsers_object_fit(page, fit, position):
    expected = page.evaluate(
        """([fit, position]) => {
          const frame = { width: 160, height: 100 }, box = { width: 200, height: 180 };
          const canvas = Object.assign(document.createElement("canvas"), frame);
          canvas.style = `position: fixed; inset: 0; width: 200px; height: 180px;
            object-fit: ${fit}; object-position: ${position}`;
          canvas.getContext("2d").fillRect(70, 30, 10, 10);
          document.body.replaceChildren(canvas);
          const scene = buildScene({ box, covered: 0, fit: getComputedStyle(canvas), frame });
          return scene.frameToScreen(75, 35);
        }""",
        [fit, position],
    )
    shown = page.screenshot(clip={"x": 0, "y": 0, "width": 200, "height": 180})
    dark = np.argwhere(np.array(Image.open(io.BytesIO(shown)).convert("L")) < 128)
    assert dark.mean(axis=0)[::-1] + 0.5 == pytest.approx(expected, abs=1)
