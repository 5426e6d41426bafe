"""A PDF's page as it was drawn, which can be drawn again to see what difference something makes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from paragraph_py.geometry import Floats, Indices, Mask
from paragraph_py.sources.pdf.text_runs import Handle, TextRuns, left_out

Pixels = NDArray[np.uint8]

VISIBLE = 8  # levels of 255 by which print must differ from its ground: a 3% tint
MIN_SCAN_PIXELS = 100_000  # a smaller picture is an ornament


def differs(a: Pixels, b: Pixels) -> Mask:
    """(H, W) where two pictures, both grey or both in colour, differ enough to be seen."""
    difference = np.maximum(a, b)
    difference -= np.minimum(a, b)
    if difference.ndim == 3:
        difference = np.maximum(
            np.maximum(difference[..., 0], difference[..., 1]), difference[..., 2]
        )
    return difference >= VISIBLE


class PageRendering:
    """Good for as long as its page is open."""

    def __init__(self, page: pdfium.PdfPage, size: tuple[float, float], long_side: int) -> None:
        """`size` is the page's in points, and `long_side` is in pixels."""
        self.page, self.size = page, size
        self._scale = long_side / max(page.get_size()) * (1 - 1e-9)
        self.grey = self.in_grey()
        self.runs = TextRuns(page)
        height, width = self.grey.shape
        self._limits = np.array([width, height] * 2)
        self.pixels_per_point: Floats = self._limits / (size * 2)  # for each side of a box

    def scans(self) -> Iterator[pdfium.PdfImage]:
        """The page's pictures that are large enough to be scans."""
        pictures = self.page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])
        return (each for each in pictures if math.prod(each.get_px_size()) >= MIN_SCAN_PIXELS)

    def whole_pixels(self, boxes: Floats) -> Indices:
        """Widen (N, 4) boxes in pixels to whole ones, and cut them to the page."""
        whole = np.concatenate([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])], axis=1)
        return whole.clip(0, self._limits).astype(np.intp)

    def in_grey(self, without: Iterable[Handle] = ()) -> Pixels:
        """(H, W): the whole page, perhaps without some runs of text."""
        with left_out(without):
            bitmap = self.page.render(scale=self._scale, grayscale=True)
        return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width)

    def in_colour(self, part: Indices, without: Iterable[Handle] = ()) -> Pixels:
        """(H, W, 3): a box of `whole_pixels` that is not empty, perhaps without some runs."""
        left, top, right, bottom = np.abs(part - self._limits * [0, 0, 1, 1]).tolist()
        # pypdfium2 takes each margin in points, and rounds it up to pixels.
        margins = [(margin - 0.5) / self._scale for margin in (left, bottom, right, top)]
        with left_out(without):
            return np.array(self.page.render(scale=self._scale, crop=margins).to_numpy())
