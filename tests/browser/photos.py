"""Simulated photos of a page at known corners, and clips of them for Chromium's camera."""

import base64
import io

import numpy as np
from PIL import Image
from skimage.transform import ProjectiveTransform

FRAME = (720, 1280)
DESK = (96, 78, 62)
# Where a page's corners lie in FRAME, clockwise from its top left.
CORNERS = np.array([[112.0, 250], [618, 215], [660, 985], [78, 1000]])


def page_corners(size):
    width, height = size
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], float)


def photograph(page, corners=CORNERS, size=FRAME):
    """Draw a page lying on a desk, at twice the size and then reduced, as a sensor averages."""
    to_page = ProjectiveTransform.from_estimate(2 * corners, page_corners(page.size)).params
    coefficients = (to_page / to_page[2, 2]).ravel()[:8]
    double = (2 * size[0], 2 * size[1])
    warp = (Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BICUBIC)
    return page.convert("RGB").transform(double, *warp, fillcolor=DESK).reduce(2)


def empty_desk():
    return Image.new("RGB", FRAME, DESK)


def encode_image(image, kind="JPEG", **options):
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def image_to_base64(image, *arguments, **options):
    """Return an image file in base64, to pass into a page."""
    return base64.b64encode(encode_image(image, *arguments, **options)).decode()


def write_clip(path, frames):
    """Write a y4m clip, which Chromium's fake camera plays in a loop."""
    with path.open("wb") as clip:
        clip.write(b"YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420jpeg\n" % frames[0].size)
        for frame in frames:
            luma, blue, red = frame.convert("YCbCr").split()
            # Video's levels run from 16 to 235.
            planes = (luma.point(lambda v: 16 + v * 219 // 255), blue.reduce(2), red.reduce(2))
            clip.write(b"FRAME\n" + b"".join(plane.tobytes() for plane in planes))


def match_corners(match):
    """Return where a match's homography puts its page's corners in the frame."""
    return ProjectiveTransform(np.array(match["homography"]))(page_corners(match["size"]))


def outline_error(match, corners):
    """Return the largest distance, in pixels, from a true corner to the match's outline."""
    gaps = np.array(match["outline"])[:, None] - corners
    return np.linalg.norm(gaps, axis=2).min(axis=0).max()
