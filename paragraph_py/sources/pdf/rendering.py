"""A rendered PDF page, which can be rendered again without some of its text for comparison."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from paragraph_py.geometry import Floats, Indices, Mask
from paragraph_py.sources.pdf.text_runs import Handle, TextRuns, runs_disabled

Pixels = NDArray[np.uint8]

MIN_VISIBLE_DIFFERENCE = 8  # levels of 255 between print and its background: a 3% tint
MIN_SCAN_PIXELS = 100_000  # a smaller image is an ornament, not a scan


def difference_mask(a: Pixels, b: Pixels) -> Mask:
    """Return an (H, W) mask of where two images, both grey or both colour, visibly differ."""
    difference = np.maximum(a, b)
    difference -= np.minimum(a, b)
    if difference.ndim == 3:
        difference = np.maximum(
            np.maximum(difference[..., 0], difference[..., 1]), difference[..., 2]
        )
    return difference >= MIN_VISIBLE_DIFFERENCE


class PageRendering:
    """A page's greyscale image and its text runs. Valid while the page is open."""

    def __init__(self, page: pdfium.PdfPage, size: tuple[float, float], long_side: int) -> None:
        """`size` is the page's in points, and `long_side` is in pixels."""
        self.page, self.size = page, size
        self._scale = long_side / max(page.get_size()) * (1 - 1e-9)
        self.grey = self.render_grey()
        self.runs = TextRuns(page)
        height, width = self.grey.shape
        self._limits = np.array([width, height] * 2)
        self.pixels_per_point: Floats = self._limits / (size * 2)  # (4,), to scale a box

    def large_images(self) -> Iterator[pdfium.PdfImage]:
        """Yield the page's images that are large enough to be scans."""
        images = self.page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        return (each for each in images if math.prod(each.get_px_size()) >= MIN_SCAN_PIXELS)

    def pixel_boxes(self, boxes: Floats) -> Indices:
        """Round (N, 4) boxes outwards to whole pixels, and clip them to the page."""
        rounded = np.concatenate([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])], axis=1)
        return rounded.clip(0, self._limits).astype(np.intp)

    def render_grey(self, without: Iterable[Handle] = ()) -> Pixels:
        """Render the whole page as (H, W), leaving out the text runs in `without`."""
        with runs_disabled(without):
            bitmap = self.page.render(scale=self._scale, grayscale=True)
        return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)

    def render_colour(self, region: Indices, without: Iterable[Handle] = ()) -> Pixels:
        """Render a non-empty box from `pixel_boxes` as (H, W, 3), leaving out some text runs."""
        left, top, right, bottom = np.abs(region - self._limits * [0, 0, 1, 1]).tolist()
        # pypdfium2 takes each margin in points, and rounds it up to pixels.
        margins = [(margin - 0.5) / self._scale for margin in (left, bottom, right, top)]
        with runs_disabled(without):
            return np.array(self.page.render(scale=self._scale, crop=margins).to_numpy())
