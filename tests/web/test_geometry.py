"""The overlay's geometry in JavaScript, compared with scipy and scikit-image."""

import numpy as np
from scipy.interpolate import RegularGridInterpolator
from skimage.measure import points_in_poly
from skimage.transform import ProjectiveTransform

from browser.photos import page_corners
from support.node import under_node

SIZE = (420, 595)
FRAME = {"width": 720, "height": 1280}


def random_match(rng):
    """Return the match of a bent page at a random angle, and a reference page-to-frame map."""
    angle = rng.uniform(0, 2 * np.pi)
    rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    corners = 2 * (page_corners(SIZE) - np.divide(SIZE, 2)) @ rotation + (360, 640)
    flat = ProjectiveTransform.from_estimate(
        page_corners(SIZE), corners + rng.normal(0, 50, (4, 2))
    )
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


def test_warp_maps_points_and_edges_to_the_frame_and_back(rng):
    pages = [random_match(rng) for _ in range(12)]
    xy = np.vstack([rng.uniform(-20, np.add(SIZE, 20), (40, 2)), page_corners(SIZE)])
    found = under_node(
        "scanner/warp.js",
        """argument.matches.map((match) => {
          const warp = new m.Warp(match, argument.frame);
          const inFrame = argument.points.map((point) => warp.toFrame(...point));
          const onPage = inFrame.map((point) => warp.toPage(...point));
          return [inFrame, onPage, warp.polygon([0, 100, match.size[0], 300])];
        })""",
        {"matches": [match for match, _ in pages], "frame": FRAME, "points": xy.tolist()},
    )
    for (match, to_frame), (in_frame, on_page, edge) in zip(pages, found, strict=True):
        assert np.abs(in_frame - to_frame(xy)).max() < 1e-6
        assert np.abs(on_page - xy).max() < 1e-3
        steps = 2 * (match["bend"]["columns"] - 1)
        top = np.column_stack([np.linspace(0, SIZE[0], steps + 1), np.full(steps + 1, 100)])
        assert np.abs(edge[: steps + 1] - to_frame(top)).max() < 1e-6


def test_an_outline_is_clipped_where_the_paper_passes_behind_the_camera():
    # Seen at a slant from so near that the page passes under the camera at y = 250.
    centred = np.array([[1, 0, 360], [0, 1, 640], [0, 0, 1]])
    homography = centred @ [[3, 0, -630], [0, 2, -200], [0, -1 / 150, 250 / 150]]
    pixels = np.random.default_rng(0).uniform(0, (720, 1280), (400, 2))
    rays = np.column_stack([pixels, np.ones(len(pixels))]) @ np.linalg.inv(homography).T
    xy = rays[:, :2] / rays[:, 2:]
    on_page = (rays[:, 2] > 0) & ((xy > 0) & (xy < SIZE)).all(axis=1)
    match = {"homography": homography.tolist(), "size": SIZE, "bend": None}
    edge = "new m.Warp(...argument).polygon([0, 0, ...argument[0].size])"
    polygon = under_node("scanner/warp.js", edge, [match, FRAME])
    assert 0 < on_page.sum() < len(pixels)
    assert points_in_poly(pixels, polygon).tolist() == on_page.tolist()


def test_the_css_transform_maps_a_box_to_its_quadrilateral(rng):
    box = page_corners((300, 200))
    quads = box + rng.uniform(-45, 45, (20, 4, 2))
    transforms = "argument.map((quad) => m.cssPerspectiveTransform([300, 200], quad))"
    *found, mirrored = under_node(
        "reader/layers/css-perspective.js", transforms, [*quads.tolist(), box[::-1].tolist()]
    )
    assert mirrored is None
    for text, quad in zip(found, quads, strict=True):
        matrix = np.array(text[len("matrix3d(") : -1].split(","), float).reshape(4, 4).T
        flat = ProjectiveTransform(matrix[np.ix_([0, 1, 3], [0, 1, 3])])
        np.testing.assert_allclose(flat(box), quad, atol=1e-6)
