"""A video's frame whose pixels stay with the browser until they are wanted, and at which size.

Reading a whole frame out of a canvas costs more than following a page in it, which in most frames
takes only a sixteenth of the pixels.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from paragraph_py.features.lanes import ALIGN, Grey, Grey16
from paragraph_py.features.pyramid import Pyramid

if TYPE_CHECKING:
    from paragraph_py.browser.bridge import JsBytes

DEEPEST = 2  # halvings that the browser makes; beyond them there are too few pixels to matter


class LazyPyramid(Pyramid):
    """A pyramid whose first levels are read from JavaScript."""

    def __init__(self, width: int, height: int, read: Callable[[int], JsBytes]) -> None:
        """`read` gives the frame halved so many times, row by row, less any odd row or column."""
        super().__init__(np.zeros((ALIGN, ALIGN), np.uint8))
        self.width, self.height, self._read = width, height, read
        self._greys.clear()

    def _shape(self, level: int) -> tuple[int, int]:
        """That of `grey`."""
        rows, columns = self.height, self.width
        for by in (1, *[2] * level):
            rows, columns = (-(-(side // by) // ALIGN) * ALIGN for side in (rows, columns))
        return rows, columns

    def grey(self, level: int) -> Grey:
        if level <= DEEPEST and level not in self._greys:
            image = np.empty((max(self.height >> level, 1), max(self.width >> level, 1)), np.uint8)
            self._read(level).assign_to(image)
            self._greys[level] = _padded_to(image, self._shape(level))
        return super().grey(level)

    def sums(self, level: int) -> Grey16:
        if not 0 < level <= DEEPEST:
            return super().sums(level)
        rows, columns = self._shape(level - 1)
        return self.grey(level)[: rows // 2, : columns // 2] * np.uint16(4)


def _padded_to(image: Grey, shape: tuple[int, int]) -> Grey:
    """Repeat an image's last column and row. It is many times as fast as numpy's own way."""
    rows, columns = image.shape
    padded = np.empty(shape, np.uint8)
    padded[:rows, :columns] = image
    padded[:rows, columns:] = image[:, -1:]
    padded[rows:] = padded[rows - 1]
    return padded
