"""An image's pixels, of any kind, as a viewer shows them: 8 bits deep, upright, and on white."""

from __future__ import annotations

import struct
from typing import Literal

import numpy as np
from PIL import ExifTags, Image

from paragraph_py.features.lanes import Grey

Plane = Literal["colour", "grey", "green"]

STRIP_PIXELS = 1 << 20  # converted at a time, so that a large image is not copied several times
WHITE_IS_ZERO = 0  # a TIFF's PhotometricInterpretation
# By EXIF orientation: whether the stored rows are columns, then the steps down and across.
TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, -1, 1),
    7: (True, -1, -1),
    8: (True, 1, -1),
}
UPRIGHT = (False, 1, 1)


def _turn(image: Image.Image) -> tuple[bool, int, int]:
    """Pillow's `exif_transpose` would copy the pixels, and fail on faults in other tags."""
    try:
        return TURNS.get(image.getexif().get(ExifTags.Base.Orientation, 1), UPRIGHT)
    except (SyntaxError, ValueError, struct.error):  # viewers show such an image as it is stored
        return UPRIGHT


def _is_deep(image: Image.Image) -> bool:
    return image.mode.startswith("I") or image.mode == "F"


def _numbers(strip: Image.Image) -> np.ndarray[tuple[int, ...], np.dtype[np.float32]]:
    return np.nan_to_num(np.asarray(strip, np.float32), posinf=0).clip(0)


def _shallow(strip: Image.Image, image: Image.Image, brightest: float) -> Image.Image:
    """Scale by the brightest pixel, since scanners put 10, 12 or 14 bits in 16."""
    numbers = _numbers(strip)
    grey = (numbers * (255 / max(brightest, 1e-6)) + 0.5).astype(np.uint8)
    tags = getattr(image, "tag_v2", {})
    if tags.get(ExifTags.Base.PhotometricInterpretation) == WHITE_IS_ZERO:
        grey = 255 - grey  # Pillow does this for 8 bits and fewer only
    if "transparency" in image.info:
        grey[numbers == image.info["transparency"]] = 255
    return Image.fromarray(grey)


def _on_white(strip: Image.Image) -> Image.Image:
    if strip.mode == "LAB":
        return strip.getchannel("L")
    if not strip.has_transparency_data:
        return strip
    paper = Image.new("RGBA", strip.size, "white")
    return Image.alpha_composite(paper, strip.convert("RGBA"))


def decode_upright(image: Image.Image, plane: Plane) -> Grey:
    """Decode to an (H, W) array, or to (H, W, 3) for the colour of an image that has any."""
    image.load()  # a TIFF or a HEIC turns itself here, and drops its orientation
    width, height = image.size
    rows = max(STRIP_PIXELS // width, 1)
    boxes = [(0, top, width, min(top + rows, height)) for top in range(0, height, rows)]
    brightest = max(_numbers(image.crop(box)).max() for box in boxes) if _is_deep(image) else 255
    mode = "L" if plane == "grey" or Image.getmodebase(image.mode) == "L" else "RGB"
    channels = (3,) if (mode, plane) == ("RGB", "colour") else ()
    sideways, down, across = _turn(image)
    shown = np.empty(((width, height) if sideways else (height, width)) + channels, np.uint8)
    stored = (shown.swapaxes(0, 1) if sideways else shown)[::down, ::across]
    for box in boxes:
        strip = image.crop(box)
        strip = _shallow(strip, image, brightest) if _is_deep(image) else _on_white(strip)
        strip = strip if strip.mode == mode else strip.convert(mode)
        if (mode, plane) == ("RGB", "green"):
            strip = strip.getchannel("G")
        stored[box[1] : box[3]] = np.asarray(strip)
    return shown
