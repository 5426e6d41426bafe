"""A publisher's logo. Only its pixels are kept, so no metadata or script can reach a site.

The command line decodes the file with Pillow or resvg, and the studio with the browser.
"""

import numpy as np
from numpy.typing import NDArray

from paragraph_py.site.colours import WHITE, channels, contrast, spelt
from paragraph_py.site.png import Pixels, write_png

# (H, W, 4) from 0 to 255, with each colour multiplied by its opacity, as resampling needs.
Layer = NDArray[np.float64]

DECODED_SIDE = 1024  # pixels, at most: sharp across a phone's screen
MAX_PIXELS = 512 * 512  # in the site's file, which every visitor downloads
DARK_PLATE = "#16211f"
VISIBLE_CONTRAST = 1.8  # orange has this on white, which most logos were drawn for; yellow has not
SLACK = 0.1  # the share of an outline that may be lost on a plate which is otherwise preferred
OPAQUE = 128  # alpha from which a pixel counts as part of the shape


def premultiplied(pixels: Pixels) -> Layer:
    layer = pixels.astype(np.float64)
    # Rounded as in a browser's canvas, so that the studio comes to the same numbers.
    layer[..., :3] = np.rint(layer[..., :3] * layer[..., 3:] / 255)
    return layer


def _resampled_rows(layer: Layer, count: int) -> Layer:
    """Average a window for each new row. To enlarge, it is one row high, which interpolates."""
    size = len(layer)
    centres, half = (np.arange(count) + 0.5) * size / count, max(size / count, 1) / 2
    start, stop = (centres - half).clip(0, size), (centres + half).clip(0, size)
    before = layer.cumsum(axis=0) - layer

    def integral(ends: NDArray[np.float64]) -> Layer:
        rows = np.minimum(ends.astype(int), size - 1)
        return before[rows] + layer[rows] * (ends - rows)[:, None, None]

    return (integral(stop) - integral(start)) / (stop - start)[:, None, None]


def scale_image(layer: Layer, scale: float) -> Layer:
    height, width = (max(round(side * scale), 1) for side in layer.shape[:2])
    return _resampled_rows(_resampled_rows(layer, height).swapaxes(0, 1), width).swapaxes(0, 1)


def logo_png(pixels: Pixels) -> bytes:
    """Return the site's file for a decoded (H, W, 4) logo, without its transparent margins."""
    rows, columns = pixels[..., 3].nonzero()
    if not len(rows):
        raise ValueError("nothing in it is visible; choose another picture.")
    layer = premultiplied(pixels[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1])
    layer = scale_image(layer, min((MAX_PIXELS / layer[..., 0].size) ** 0.5, 1))
    layer[..., :3] *= 255 / np.maximum(layer[..., 3:], 1)
    return write_png(np.rint(layer).clip(0, 255).astype(np.uint8))


def is_opaque(pixels: Pixels) -> bool:
    return bool((pixels[..., 3] >= OPAQUE).all())


def choose_plate_colour(pixels: Pixels, colour: str | None) -> str:
    """Return the colour to lay a logo on, so that neither a black nor a white one disappears.

    An opaque logo gets that of its own border. Any other gets white, the publisher's `colour` or
    a dark grey: the first of those that shows its outline about as well as any.
    """
    shape = np.pad(pixels[..., 3] >= min(OPAQUE, pixels[..., 3].max()), 1)
    inside = shape[:-2, 1:-1] & shape[2:, 1:-1] & shape[1:-1, :-2] & shape[1:-1, 2:]
    outline = pixels[shape[1:-1, 1:-1] & ~inside][:, :3]
    if is_opaque(pixels):
        return spelt(np.median(outline, axis=0))

    plates = [WHITE, *([colour] if colour else []), DARK_PLATE]
    shown = [(contrast(outline, plate) >= VISIBLE_CONTRAST).mean() for plate in plates]
    return next(plate for plate, share in zip(plates, shown) if share >= max(shown) - SLACK)


def on_plate(layer: Layer, plate: str, side: int) -> Pixels:
    """Return a (side, side, 3) picture with a layer in its middle."""
    picture = np.full((side, side, 3), channels(plate), np.float64)
    height, width = layer.shape[:2]
    top, left = (side - height) // 2, (side - width) // 2
    middle = picture[top : top + height, left : left + width]
    middle[:] = layer[..., :3] + middle * (1 - layer[..., 3:] / 255)
    return np.rint(picture).clip(0, 255).astype(np.uint8)
