"""The overlay's geometry, against plain numpy and against the browser's own layout."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy.interpolate import RegularGridInterpolator
from skimage.transform import ProjectiveTransform

from browser.driving import opened_page
from browser.host import Host
from browser.scenes import corners_of

SIZE = (420, 595)
FRAME = {"width": 720, "height": 1280}


@pytest.fixture(scope="module")
def page(chromium, site):
    with Host(site) as host, opened_page(chromium) as opened:
        host.answers["blank.html"] = b"<!doctype html>"
        opened.goto(host.url + "blank.html")
        opened.evaluate(
            """async () => {
              Object.assign(window, await load("scanner/warp.js"));
              Object.assign(window, await load("scanner/scene.js"));
            }"""
        )
        yield opened


def random_match(rng):
    """A bent page at any turn, and the plain way to place its points."""
    turn = rng.uniform(0, 2 * np.pi)
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    corners = 2 * (corners_of(SIZE) - np.divide(SIZE, 2)) @ rotation + (360, 640)
    flat = ProjectiveTransform.from_estimate(corners_of(SIZE), corners + rng.normal(0, 50, (4, 2)))
    columns, rows = rng.integers(2, 34, 2).tolist()
    xs, ys = np.linspace(0, SIZE[0], columns), np.linspace(0, SIZE[1], rows)
    phases = np.dstack(np.meshgrid(xs, ys)) @ rng.uniform(-0.008, 0.008, (2, 2))
    shifts = 25 * np.sin(phases + rng.uniform(0, 6, 2))
    shift = RegularGridInterpolator((ys, xs), shifts)
    match = {
        # A homography is the same at any scale, and of either sign.
        "homography": (flat.params * rng.choice([-3, 1e-3, 1])).tolist(),
        "size": SIZE,
        "bend": {"columns": columns, "rows": rows, "shifts": shifts.ravel().tolist()},
    }
    return match, lambda xy: flat(xy + shift(xy.clip(0, SIZE)[:, ::-1]))


@pytest.mark.parametrize("seed", range(12))
def test_points_and_edges_go_through_the_mesh_and_back(page, seed):
    rng = np.random.default_rng(seed)
    match, to_frame = random_match(rng)
    xy = np.vstack([rng.uniform(-20, np.add(SIZE, 20), (40, 2)), corners_of(SIZE)])
    there, back, edge = page.evaluate(
        """([match, frame, points]) => {
          const warp = new Warp(match, frame);
          const there = points.map((point) => warp.toFrame(...point));
          const back = there.map((point) => warp.toPage(...point));
          return [there, back, warp.polygon([0, 100, match.size[0], 300])];
        }""",
        [match, FRAME, xy.tolist()],
    )
    assert np.abs(there - to_frame(xy)).max() < 1e-6
    assert np.abs(back - xy).max() < 1e-3
    steps = 2 * (match["bend"]["columns"] - 1)
    top = np.column_stack([np.linspace(0, SIZE[0], steps + 1), np.full(steps + 1, 100)])
    assert np.abs(edge[: steps + 1] - to_frame(top)).max() < 1e-6


def test_paper_behind_the_camera_is_not_drawn_in_front(page):
    # Seen at a slant from so near that the page passes under the camera at y = 250.
    centred = np.array([[1, 0, 360], [0, 1, 640], [0, 0, 1]])
    homography = centred @ [[3, 0, -630], [0, 2, -200], [0, -1 / 150, 250 / 150]]
    pixels = np.random.default_rng(0).uniform(0, (720, 1280), (400, 2))
    rays = np.column_stack([pixels, np.ones(len(pixels))]) @ np.linalg.inv(homography).T
    xy = rays[:, :2] / rays[:, 2:]
    on_page = (rays[:, 2] > 0) & ((xy > 0) & (xy < SIZE)).all(axis=1)
    inside = page.evaluate(
        """([match, frame, pixels]) => {
          const fit = { objectFit: "fill", objectPosition: "50% 50%" };
          const result = { matches: [match] };
          const scene = sceneOf({ box: frame, covered: 0, fit, frame, result });
          const path = scene.pages[0].path([0, 0, ...match.size]);
          const context = new OffscreenCanvas(1, 1).getContext("2d");
          return pixels.map((pixel) => context.isPointInPath(path, ...pixel));
        }""",
        [{"homography": homography.tolist(), "size": SIZE, "bend": None}, FRAME, pixels.tolist()],
    )
    assert 0 < on_page.sum() < len(pixels)
    assert inside == on_page.tolist()


@pytest.mark.parametrize("position", ["center", "left top", "right 10px bottom 20%", "-12px 30%"])
@pytest.mark.parametrize("fit", ["cover", "contain", "fill", "none", "scale-down"])
def test_a_spot_of_the_frame_is_where_the_browser_shows_it(page, fit, position):
    expected = page.evaluate(
        """([fit, position]) => {
          const frame = { width: 160, height: 100 }, box = { width: 200, height: 180 };
          const canvas = Object.assign(document.createElement("canvas"), frame);
          canvas.style = `position: fixed; inset: 0; width: 200px; height: 180px;
            object-fit: ${fit}; object-position: ${position}`;
          canvas.getContext("2d").fillRect(70, 30, 10, 10);
          document.body.replaceChildren(canvas);
          const scene = sceneOf({ box, covered: 0, fit: getComputedStyle(canvas), frame });
          return scene.frameToScreen(75, 35);
        }""",
        [fit, position],
    )
    shown = page.screenshot(clip={"x": 0, "y": 0, "width": 200, "height": 180})
    dark = np.argwhere(np.array(Image.open(io.BytesIO(shown)).convert("L")) < 128)
    assert dark.mean(axis=0)[::-1] + 0.5 == pytest.approx(expected, abs=1)
