"""An image pyramid whose levels stay in the browser until they are needed.

Reading a whole frame out of a canvas costs more than tracking a page in it, which in most frames
needs only a sixteenth of the pixels.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from paragraph_py.features.lanes import ALIGN, Grey, Grey16
from paragraph_py.features.pyramid import Pyramid

if TYPE_CHECKING:
    from paragraph_py.browser.bridge import JsBytes

LAST_BROWSER_LEVEL = 2  # deeper levels have so few pixels that numpy can make them


class LazyPyramid(Pyramid):
    """A pyramid that reads its first levels from JavaScript, each when it is first used."""

    def __init__(self, width: int, height: int, read: Callable[[int], JsBytes]) -> None:
        """`read(level)` returns (height >> level, width >> level) grey pixels, row by row."""
        super().__init__(np.zeros((ALIGN, ALIGN), np.uint8))
        self.width, self.height, self._read = width, height, read
        self._greys.clear()

    def _padded_shape(self, level: int) -> tuple[int, int]:
        """Return the shape that `Pyramid.grey` has at a level, whose sides are aligned."""
        rows, columns = self.height, self.width
        for divisor in (1, *[2] * level):
            rows, columns = (-(-(side // divisor) // ALIGN) * ALIGN for side in (rows, columns))
        return rows, columns

    def grey(self, level: int) -> Grey:
        if level <= LAST_BROWSER_LEVEL and level not in self._greys:
            image = np.empty((max(self.height >> level, 1), max(self.width >> level, 1)), np.uint8)
            self._read(level).assign_to(image)
            self._greys[level] = _pad_edges(image, self._padded_shape(level))
        return super().grey(level)

    def sums(self, level: int) -> Grey16:
        if not 0 < level <= LAST_BROWSER_LEVEL:
            return super().sums(level)
        rows, columns = self._padded_shape(level - 1)
        return self.grey(level)[: rows // 2, : columns // 2] * np.uint16(4)


def _pad_edges(image: Grey, shape: tuple[int, int]) -> Grey:
    """Pad an image by repeating its last column and row. This is many times as fast as `np.pad`."""
    rows, columns = image.shape
    padded = np.empty(shape, np.uint8)
    padded[:rows, :columns] = image
    padded[:rows, columns:] = image[:, -1:]
    padded[rows:] = padded[rows - 1]
    return padded
