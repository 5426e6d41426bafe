"""Decode any Pillow image as a viewer shows it: 8 bits deep, upright, and on white."""

from __future__ import annotations

import struct
from typing import Literal

import numpy as np
from PIL import ExifTags, Image

from paragraph_py.features.lanes import Grey

Plane = Literal["colour", "grey", "green"]

STRIP_PIXELS = 1 << 20  # converted at a time, so that a large image is not copied several times
WHITE_IS_ZERO = 0  # a TIFF's PhotometricInterpretation
# By Exif orientation: whether to transpose, and then the step (1 or -1) down and across.
ORIENTATIONS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, -1, 1),
    7: (True, -1, -1),
    8: (True, 1, -1),
}
UPRIGHT = (False, 1, 1)


def _orientation(image: Image.Image) -> tuple[bool, int, int]:
    """Return an image's entry in `ORIENTATIONS`.

    Pillow's `exif_transpose` would copy the pixels, and fail on errors in unrelated tags.
    """
    try:
        return ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), UPRIGHT)
    except (SyntaxError, ValueError, struct.error):  # viewers show such an image as it is stored
        return UPRIGHT


def _has_high_bit_depth(image: Image.Image) -> bool:
    return image.mode.startswith("I") or image.mode == "F"


def _as_floats(strip: Image.Image) -> np.ndarray[tuple[int, ...], np.dtype[np.float32]]:
    return np.nan_to_num(np.asarray(strip, np.float32), posinf=0).clip(0)


def _to_8_bits(strip: Image.Image, image: Image.Image, brightest: float) -> Image.Image:
    """Scale a strip by the image's brightest pixel. Scanners store 10, 12 or 14 bits in 16."""
    values = _as_floats(strip)
    grey = (values * (255 / max(brightest, 1e-6)) + 0.5).astype(np.uint8)
    tags = getattr(image, "tag_v2", {})
    if tags.get(ExifTags.Base.PhotometricInterpretation) == WHITE_IS_ZERO:
        grey = 255 - grey  # Pillow does this for 8 bits and fewer only
    if "transparency" in image.info:
        grey[values == image.info["transparency"]] = 255
    return Image.fromarray(grey)


def _flatten_on_white(strip: Image.Image) -> Image.Image:
    if strip.mode == "LAB":
        return strip.getchannel("L")
    if not strip.has_transparency_data:
        return strip
    paper = Image.new("RGBA", strip.size, "white")
    return Image.alpha_composite(paper, strip.convert("RGBA"))


def decode_upright(image: Image.Image, plane: Plane) -> Grey:
    """Decode to an (H, W) array, or to (H, W, 3) for the "colour" plane of a colour image."""
    image.load()  # a TIFF or a HEIC rotates itself here, and drops its orientation tag
    width, height = image.size
    rows = max(STRIP_PIXELS // width, 1)
    boxes = [(0, top, width, min(top + rows, height)) for top in range(0, height, rows)]
    is_deep = _has_high_bit_depth(image)
    brightest = max(_as_floats(image.crop(box)).max() for box in boxes) if is_deep else 255
    mode = "L" if plane == "grey" or Image.getmodebase(image.mode) == "L" else "RGB"
    channels = (3,) if (mode, plane) == ("RGB", "colour") else ()
    sideways, down, across = _orientation(image)
    upright = np.empty(((width, height) if sideways else (height, width)) + channels, np.uint8)
    stored = (upright.swapaxes(0, 1) if sideways else upright)[::down, ::across]
    for box in boxes:
        strip = image.crop(box)
        strip = _to_8_bits(strip, image, brightest) if is_deep else _flatten_on_white(strip)
        strip = strip if strip.mode == mode else strip.convert(mode)
        if (mode, plane) == ("RGB", "green"):
            strip = strip.getchannel("G")
        stored[box[1] : box[3]] = np.asarray(strip)
    return upright
