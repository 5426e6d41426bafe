"""Prepare a publisher's logo. Only its pixels are kept, so no metadata or script reaches a site.

The command line decodes the file with Pillow or resvg, and the studio with the browser. A "plate"
is the solid background on which the logo is shown.
"""

import numpy as np
from numpy.typing import NDArray

from paragraph_py.site.colours import WHITE, contrast, format_hex, parse_hex
from paragraph_py.site.png import Pixels, write_png

# (H, W, 4) from 0 to 255, with each colour multiplied by its opacity, as resampling needs.
Premultiplied = NDArray[np.float64]

DECODED_SIDE = 1024  # pixels, at most: sharp across a phone's screen
MAX_PIXELS = 512 * 512  # in the site's file, which every visitor downloads
DARK_PLATE = "#16211f"
# Orange has this on white, which most logos were designed for; yellow has less.
VISIBLE_CONTRAST = 1.8
PLATE_TOLERANCE = 0.1  # the share of an outline that may be lost on a preferred plate
MIN_OPAQUE_ALPHA = 128  # from which a pixel counts as part of the shape


def premultiply(pixels: Pixels) -> Premultiplied:
    image = pixels.astype(np.float64)
    # Round as a browser's canvas does, so that the studio gets the same numbers.
    image[..., :3] = np.rint(image[..., :3] * image[..., 3:] / 255)
    return image


def _resample_rows(image: Premultiplied, count: int) -> Premultiplied:
    """Resample to `count` rows with a box filter, which interpolates linearly when enlarging."""
    size = len(image)
    centres, half = (np.arange(count) + 0.5) * size / count, max(size / count, 1) / 2
    start, stop = (centres - half).clip(0, size), (centres + half).clip(0, size)
    before = image.cumsum(axis=0) - image

    def integral(ends: NDArray[np.float64]) -> Premultiplied:
        rows = np.minimum(ends.astype(int), size - 1)
        return before[rows] + image[rows] * (ends - rows)[:, None, None]

    return (integral(stop) - integral(start)) / (stop - start)[:, None, None]


def scale_image(image: Premultiplied, scale: float) -> Premultiplied:
    height, width = (max(round(side * scale), 1) for side in image.shape[:2])
    return _resample_rows(_resample_rows(image, height).swapaxes(0, 1), width).swapaxes(0, 1)


def logo_png(pixels: Pixels) -> bytes:
    """Return the site's file for a decoded (H, W, 4) logo, without its transparent margins."""
    rows, columns = pixels[..., 3].nonzero()
    if not len(rows):
        raise ValueError("nothing in it is visible; choose another picture.")
    image = premultiply(pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1])
    image = scale_image(image, min((MAX_PIXELS / image[..., 0].size) ** 0.5, 1))
    image[..., :3] *= 255 / np.maximum(image[..., 3:], 1)
    return write_png(np.rint(image).clip(0, 255).astype(np.uint8))


def is_opaque(pixels: Pixels) -> bool:
    return bool((pixels[..., 3] >= MIN_OPAQUE_ALPHA).all())


def choose_plate_colour(pixels: Pixels, colour: str | None) -> str:
    """Return a background for a logo, on which neither a black nor a white one disappears.

    An opaque logo gets the colour of its own border. Any other gets the first of white, the
    publisher's `colour` and dark grey that shows its outline about as well as the best of them.
    """
    shape = np.pad(pixels[..., 3] >= min(MIN_OPAQUE_ALPHA, pixels[..., 3].max()), 1)
    inside = shape[:-2, 1:-1] & shape[2:, 1:-1] & shape[1:-1, :-2] & shape[1:-1, 2:]
    outline = pixels[shape[1:-1, 1:-1] & ~inside][:, :3]
    if is_opaque(pixels):
        return format_hex(np.median(outline, axis=0))

    plates = [WHITE, *([colour] if colour else []), DARK_PLATE]
    visible_shares = [(contrast(outline, plate) >= VISIBLE_CONTRAST).mean() for plate in plates]
    return next(
        plate
        for plate, share in zip(plates, visible_shares)
        if share >= max(visible_shares) - PLATE_TOLERANCE
    )


def centre_on_plate(image: Premultiplied, plate: str, side: int) -> Pixels:
    """Return a (side, side, 3) picture of an image, centred on the `plate` colour."""
    picture = np.full((side, side, 3), parse_hex(plate), np.float64)
    height, width = image.shape[:2]
    top, left = (side - height) // 2, (side - width) // 2
    middle = picture[top : top + height, left : left + width]
    middle[:] = image[..., :3] + middle * (1 - image[..., 3:] / 255)
    return np.rint(picture).clip(0, 255).astype(np.uint8)
