"""Render the installed app's icons from the logo, or like static/app/icon.svg. iOS needs PNG."""

import math
from functools import lru_cache

import numpy as np

from paragraph_py.site.colours import parse_hex
from paragraph_py.site.logo import (
    Premultiplied,
    centre_on_plate,
    is_opaque,
    premultiply,
    scale_image,
)
from paragraph_py.site.png import Pixels, write_png

SIZES = (180, 192, 512)  # pixels: iOS, and the two that Android asks for
MASKABLE = "icon-maskable.png"
SAFE_CIRCLE = 0.8  # a launcher may crop a maskable icon to a circle of this share of its side
LOGO_SHARE = 0.8  # of the side of any other icon, which leaves room for rounded corners
# The colours of icon.svg's parts. Its drawing lies on a grid of 48, which fits the safe circle
# once it has a margin.
DEFAULT_COLOURS = {"ground": "#0b5d4e", "frame": "#3ee6b4", "words": "#ffffff"}
GRID, MARGIN = 48, 4
# Left, top, right, bottom and part of each stroke's centre line, and its width.
STROKES = [
    *((x, y, x + 7, y, "frame", 3) for x in (10, 31) for y in (10, 38)),
    *((x, y, x, y + 7, "frame", 3) for x in (10, 38) for y in (10, 31)),
    *(
        (left, y, right, y, "words", 2.6)
        for y, spans in {
            18.5: [(17, 22), (26, 31)],
            24: [(17, 25), (29, 31)],
            29.5: [(17, 20), (24, 27)],
        }.items()
        for left, right in spans
    ),
]


def _draw_default_icon(side: int, colours: dict[str, str]) -> Premultiplied:
    image = np.zeros((side, side, 4))
    scale = side / (GRID + 2 * MARGIN)
    coordinates = (np.arange(side) + 0.5) / scale - MARGIN
    for left, top, right, bottom, part, width in STROKES:
        across = coordinates - coordinates.clip(left, right)
        down = coordinates - coordinates.clip(top, bottom)
        distance = np.sqrt(down[:, None] ** 2 + across**2)
        alpha = ((width / 2 - distance) * scale + 0.5).clip(0, 1)
        drawn = alpha * 255 > image[..., 3]
        image[drawn] = alpha[drawn][:, None] * (*parse_hex(colours[part]), 255)
    return image


@lru_cache(maxsize=2)
def default_icons(**colours: str) -> dict[str, bytes]:
    """Return PNG files of pARagraph's own icon, by name, with colours as in `DEFAULT_COLOURS`."""
    return {
        f"icon-{side}.png": write_png(
            centre_on_plate(_draw_default_icon(side, colours), colours["ground"], side)
        )
        for side in SIZES
    }


def logo_icons(logo: Pixels, plate: str) -> dict[str, bytes]:
    """Return PNG files, by name, each with a whole (H, W, 4) logo on the `plate` colour."""
    image, size = premultiply(logo), logo.shape[:2]

    def icon(side: int, share: float) -> bytes:
        return write_png(centre_on_plate(scale_image(image, side * share), plate, side))

    # An opaque square was designed as an icon, and already has its margin.
    share = 1 if is_opaque(logo) and size[0] == size[1] else LOGO_SHARE
    files = {f"icon-{side}.png": icon(side, share / max(size)) for side in SIZES}
    return files | {MASKABLE: icon(max(SIZES), SAFE_CIRCLE / math.hypot(*size))}
