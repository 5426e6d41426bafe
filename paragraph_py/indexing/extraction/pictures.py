"""Telling a page's pictures from its words, and finding keypoints in them."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import Keypoints, find_keypoints
from paragraph_py.features.lanes import Grey
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.features.resample import resample
from paragraph_py.features.text_lines import SURE_NEIGHBOURS, has_line_spacing, in_lines, in_rows
from paragraph_py.geometry import Indices, Mask, Points
from paragraph_py.sources.pages import PageImage

KEYPOINT_PIXELS = 120_000  # a page is resized to this many before its keypoints are detected
MAX_KEYPOINTS = 400  # on a page
CELLS = 1000  # in the grid over a page, so each is 8 mm across on A4
SAMPLES = 10  # pixels that are read along each side of a cell
MIN_RANGE = 12  # grey levels; a cell with less contrast is blank
# Print is paper and ink, with little between them. In a cell of a picture, at least this share of
# the pixels lies in the middle three fifths of the cell's range.
MIN_MID_TONE_SHARE = 0.36


def resize_for_keypoints(pyramid: Pyramid) -> tuple[Pyramid, float]:
    """Resize an image so that its first halving has `KEYPOINT_PIXELS`.

    Returns:
        The new image, and the width of one of its pixels in the old one's.
    """
    step = math.sqrt(pyramid.width * pyramid.height / (4 * KEYPOINT_PIXELS))
    width, height = (math.ceil(side / step) for side in (pyramid.width, pyramid.height))
    return Pyramid(resample(pyramid, np.diag([step, step, 1]), width, height)), step


def _count_3x3(cells: Mask) -> Indices:
    """Count the marked cells in the 3 x 3 block around each cell."""
    padded = np.pad(cells.astype(np.int8), 1, "edge")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]


class PictureMap:
    """A grid over a page that marks the cells with pictures: photographs or line drawings."""

    def __init__(self, page: PageImage, unruled: Grey, letters: Blobs, blobs: Blobs) -> None:
        """Find a page's pictures.

        Args:
            page: its pixels.
            unruled: the same pixels, with ruled lines erased.
            letters: its blobs at the scale of letters, including any dot leaders.
            blobs: its blobs at the scale of words.
        """
        grey, scale = page.grey, page.scale
        self._grey, self._scale = grey, scale
        height, width = grey.shape
        side = math.sqrt(width * height / CELLS)
        rows, columns = (min(math.ceil(each / side), CELLS) for each in (height, width))
        ys = np.arange(rows * SAMPLES) * height // (rows * SAMPLES)
        xs = np.arange(columns * SAMPLES) * width // (columns * SAMPLES)
        samples = np.stack([each[ys][:, xs] for each in (grey, unruled)]).astype(np.int16)
        samples = samples.reshape(2, rows, SAMPLES, columns, SAMPLES).transpose(0, 2, 4, 1, 3)
        cells, inks = samples.reshape(2, -1, rows, columns)
        low, high = cells.min(axis=0), cells.max(axis=0)
        mid_tones = (10 * np.abs(2 * cells - low - high) < 6 * (high - low)).mean(axis=0)
        self._inked = np.ptp(inks, axis=0) > MIN_RANGE
        self._picture = _count_3x3((mid_tones > MIN_MID_TONE_SHARE) & (high - low > MIN_RANGE)) >= 4
        self._near_picture = _count_3x3(self._picture) > 0
        self._to_cells = scale * np.array([columns / width, rows / height])
        self._add_drawings(letters, blobs)

    def _cells(self, xy: Points) -> tuple[Indices, Indices]:
        last = np.array(self._inked.shape[::-1]) - 1
        x, y = np.clip(xy * self._to_cells, 0, last).astype(np.intp).T
        return y, x

    def _add_drawings(self, letters: Blobs, blobs: Blobs) -> None:
        """Mark as picture any ink that lines of words do not explain."""
        has_words = np.zeros_like(self._inked)
        is_word = np.where(
            self._near_picture[self._cells(blobs.xy)],
            in_lines(blobs, SURE_NEIGHBOURS),
            in_lines(blobs),
        )
        has_words[self._cells(blobs.xy[is_word | in_rows(blobs)])] = True
        has_words[self._cells(letters.xy[in_lines(letters, SURE_NEIGHBOURS)])] = True
        is_drawing = _count_3x3(self._inked & (_count_3x3(has_words) == 0)) >= 5
        self._picture = is_drawing | (self._picture & ~has_words)
        self._near_picture = _count_3x3(self._picture) > 0

    @property
    def share(self) -> float:
        """The share of the page's area that is picture."""
        return float(self._picture.mean())

    def without_picture_blobs(self, blobs: Blobs) -> Blobs:
        """Drop the blobs that are part of a picture: a camera sees other ones."""
        inside = self._near_picture[self._cells(blobs.xy)]
        if not inside.any():
            return blobs
        return blobs.subset(~inside | (in_lines(blobs, SURE_NEIGHBOURS) & has_line_spacing(blobs)))

    def find_keypoints(self, count: int) -> Keypoints:
        """Return up to `count` of the page's strongest keypoints, in its unit."""
        pyramid, step = resize_for_keypoints(Pyramid(self._grey))
        found = find_keypoints(pyramid, 1, count).scaled(step / self._scale)
        return found.marked(self._picture[self._cells(found.xy)])
