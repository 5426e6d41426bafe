"""Telling a page's pictures from its words, and finding the keypoints that stand for them."""

from __future__ import annotations

import math

import numpy as np

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import Keypoints, find_keypoints
from paragraph_py.features.lanes import Grey
from paragraph_py.features.pyramid import Pyramid
from paragraph_py.features.resample import resample
from paragraph_py.features.text_lines import has_line_spacing, in_lines, in_rows
from paragraph_py.geometry import Indices, Mask, Points
from paragraph_py.sources.pages import PageImage

KEYPOINT_PIXELS = 120_000  # that a page is reduced to before its keypoints are sought
MAX_KEYPOINTS = 400
CELLS, SAMPLES = 1000, 10  # on a page, so 8 mm across on A4; and pixels read along a cell's side
MIN_RANGE = 12  # grey levels: a cell with less is bare
# Print is a ground and an ink, with little between them. This share of a picture's cell lies in
# the middle three fifths of its range.
MID_TONES = 0.36
SURELY = 3  # level neighbours, that a blob in a picture must have to be taken for a word


def resize_for_keypoints(pyramid: Pyramid) -> tuple[Pyramid, float]:
    """An image whose first halving has `KEYPOINT_PIXELS`, and the old pixels across a new one."""
    step = math.sqrt(pyramid.width * pyramid.height / (4 * KEYPOINT_PIXELS))
    width, height = (math.ceil(side / step) for side in (pyramid.width, pyramid.height))
    return Pyramid(resample(pyramid, np.diag([step, step, 1]), width, height)), step


def _among_nine(cells: Mask) -> Indices:
    """Count the marked cells in the 3 x 3 block about each."""
    padded = np.pad(cells.astype(np.int8), 1, "edge")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]


class Pictures:
    """The cells of a page that hold pictures: continuous tone, or line drawings."""

    def __init__(self, page: PageImage, unruled: Grey, letters: Blobs, blobs: Blobs) -> None:
        """Look over a page.

        Args:
            page: its pixels.
            unruled: the same without its rules.
            letters: its blobs at the scale of letters, with any dot leaders.
            blobs: those that would be its words, were it all words.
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
        between = (10 * np.abs(2 * cells - low - high) < 6 * (high - low)).mean(axis=0)
        self._inked = np.ptp(inks, axis=0) > MIN_RANGE
        self._picture = _among_nine((between > MID_TONES) & (high - low > MIN_RANGE)) >= 4
        self._near = _among_nine(self._picture) > 0
        self._to_cells = scale * np.array([columns / width, rows / height])
        self._find_drawings(letters, blobs)

    def _cells(self, xy: Points) -> tuple[Indices, Indices]:
        last = np.array(self._inked.shape[::-1]) - 1
        x, y = np.clip(xy * self._to_cells, 0, last).astype(np.intp).T
        return y, x

    def _find_drawings(self, letters: Blobs, blobs: Blobs) -> None:
        """Take for a picture any ink that lines of words do not explain."""
        written = np.zeros_like(self._inked)
        is_word = np.where(
            self._near[self._cells(blobs.xy)], in_lines(blobs, SURELY), in_lines(blobs)
        )
        written[self._cells(blobs.xy[is_word | in_rows(blobs)])] = True
        written[self._cells(letters.xy[in_lines(letters, SURELY)])] = True
        drawn = _among_nine(self._inked & (_among_nine(written) == 0)) >= 5
        self._picture = drawn | (self._picture & ~written)
        self._near = _among_nine(self._picture) > 0

    @property
    def share(self) -> float:
        """Of the page's area that is picture."""
        return float(self._picture.mean())

    def words_of(self, blobs: Blobs) -> Blobs:
        """Leave out the blobs that are spots of a picture: a camera does not see the same ones."""
        inside = self._near[self._cells(blobs.xy)]
        if not inside.any():
            return blobs
        return blobs.subset(~inside | (in_lines(blobs, SURELY) & has_line_spacing(blobs)))

    def keypoints(self, count: int) -> Keypoints:
        """The page's best keypoints, in its unit."""
        pyramid, step = resize_for_keypoints(Pyramid(self._grey))
        found = find_keypoints(pyramid, 1, count).scaled(step / self._scale)
        return found.marked(self._picture[self._cells(found.xy)])
