"""Touching the paper, and seeing what is drawn on it. Places are in page coordinates."""

import numpy as np

from browser.page_actions import wait_until

SCANNER = "document.querySelector('paragraph-scanner')"
PLACE = f"""{SCANNER}.scene.pages.find(({{match}}) => match.page === (argument[2] ?? match.page))
  ?.toScreen(argument[0], argument[1])"""


def middle(rect):
    return (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2


def on_screen(page, point, number=None):
    corner = page.locator(".surface").bounding_box()
    x, y = wait_until(page, PLACE, [*point, number])
    return x + corner["x"], y + corner["y"]


def tap(page, point, number=None):
    page.touchscreen.tap(*on_screen(page, point, number))


def drag(page, points, hold=None):
    """Touch each place in turn with one finger, which rests at the first until `hold()` returns."""
    places = [dict(zip("xy", on_screen(page, point), strict=True)) for point in points]
    devtools = page.context.new_cdp_session(page)
    for index, place in enumerate(places):
        kind = "touchMove" if index else "touchStart"
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [place]})
        if hold and not index:
            hold()
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    devtools.detach()


def card(page, name=None):
    return page.get_by_role("dialog", name=name)


def chips(page):
    return page.get_by_role("navigation", name="Hotspots and marks")


def wait_for_paint(page, point, colour, *, present=True):
    """Until the overlay at that place on the paper is nearly that colour, or is not."""
    wait_until(
        page,
        f"""(() => {{
          const canvas = {SCANNER}.shadowRoot.querySelector(".overlay");
          const place = {PLACE}?.map((value) => value * canvas.width / canvas.clientWidth);
          if (!place) return false;
          const {{ data }} = canvas.getContext("2d").getImageData(...place, 1, 1);
          const isNear = argument[3].every((level, i) => Math.abs(level - data[i]) < 70);
          return (isNear && data[3] > 0) === argument[4];
        }})()""",
        [*point, None, list(bytes.fromhex(colour[1:])), present],
    )


def assert_lies_on(page, element, rect):
    """The element's corners, through its transform, are the rectangle's on the paper."""
    found, wanted = element.evaluate(
        f"""(element, [l, t, r, b]) => {{
          const matrix = new DOMMatrix(element.style.transform);
          const [w, h] = [element.style.width, element.style.height].map(parseFloat);
          const found = [[0, 0], [w, 0], [w, h], [0, h]].map(([x, y]) => {{
            const point = matrix.transformPoint({{ x, y }});
            return [point.x / point.w, point.y / point.w];
          }});
          const {{ toScreen }} = {SCANNER}.scene.pages[0];
          return [found, [[l, t], [r, t], [r, b], [l, b]].map((corner) => toScreen(...corner))];
        }}""",
        rect,
    )
    np.testing.assert_allclose(found, wanted, atol=0.5)


def in_module(page, module, body, argument=None):
    """Run `body`, which sees one of the site's modules as `m`."""
    return page.evaluate(
        f"async (argument) => {{ const m = await load('{module}'); {body} }}", argument
    )


def stored_marks(page):
    return in_module(page, "marks/store.js", "return m.allMarks()")
