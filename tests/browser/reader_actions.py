"""Touching the paper in the scanner, and seeing what is drawn on it. Points are on the page."""

import numpy as np

from browser.page_actions import wait_until

SCANNER = "document.querySelector('paragraph-scanner')"
PAGE_TO_SCREEN = f"""{SCANNER}.scene.pages
  .find(({{match}}) => match.page === (argument[2] ?? match.page))
  ?.toScreen(argument[0], argument[1])"""


def rect_centre(rect):
    return (rect[0] + rect[2]) / 2, (rect[1] + rect[3]) / 2


def page_to_screen(page, point, number=None):
    """Return where a point is on the screen. `number` chooses among the pages in view."""
    corner = page.locator(".surface").bounding_box()
    x, y = wait_until(page, PAGE_TO_SCREEN, [*point, number])
    return x + corner["x"], y + corner["y"]


def tap(page, point, number=None):
    page.touchscreen.tap(*page_to_screen(page, point, number))


def drag(page, points, hold=None):
    """Drag one finger through the points. It rests on the first until `hold()` returns."""
    positions = [dict(zip("xy", page_to_screen(page, point), strict=True)) for point in points]
    devtools = page.context.new_cdp_session(page)
    for index, position in enumerate(positions):
        kind = "touchMove" if index else "touchStart"
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [position]})
        if hold and not index:
            hold()
    devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    devtools.detach()


def card(page, name=None):
    return page.get_by_role("dialog", name=name)


def chips(page):
    return page.get_by_role("navigation", name="Hotspots and marks")


def wait_for_paint(page, point, colour, *, present=True):
    """Wait until the overlay at a point of the page has nearly this colour, or no longer has."""
    wait_until(
        page,
        f"""(() => {{
          const canvas = {SCANNER}.shadowRoot.querySelector(".overlay");
          const place = {PAGE_TO_SCREEN}?.map((value) => value * canvas.width / canvas.clientWidth);
          if (!place) return false;
          const {{ data }} = canvas.getContext("2d").getImageData(...place, 1, 1);
          const isNear = argument[3].every((level, i) => Math.abs(level - data[i]) < 70);
          return (isNear && data[3] > 0) === argument[4];
        }})()""",
        [*point, None, list(bytes.fromhex(colour[1:])), present],
    )


def assert_lies_on(page, element, rect):
    """Check that the element's transform puts its corners on those of a rectangle of the page."""
    found, expected = element.evaluate(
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
    np.testing.assert_allclose(found, expected, atol=0.5)


def run_with_module(page, module, body, argument=None):
    """Run JavaScript in which `m` is a module of web/, and return its result."""
    return page.evaluate(
        f"async (argument) => {{ const m = await load('{module}'); {body} }}", argument
    )


def stored_marks(page):
    return run_with_module(page, "marks/store.js", "return m.allMarks()")
