"""Synthetic pages of points, laid out from the lines and words of real ones.

A distractor takes its size and its lines (where each lies, starts and ends) from a real page. Each
line is filled with a run of words from a random place in the same document, with their real gaps,
areas and heights. So print is as dense and as regular as the real thing, and no page is a copy.
"""

import numpy as np
from numpy.typing import NDArray

from paragraph_py.indexing.pages import PageBatch
from paragraph_py.pack.points import POSITION_STEPS
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import find_runs, index_within_runs

LINE_GAP = 2.5  # sigmas down the page that part two lines; centroids wander by about one
WIDEST_GAP = 4.0  # times a font's mean gap between words; a wider one parts a table's columns


def _spans(starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    return starts.repeat(lengths) + index_within_runs(lengths)


class Typesetter:
    """The words and lines of a pack's pages."""

    def __init__(self, store: Store) -> None:
        real = self._real = PageBatch.read(store, 0, len(store.pages), ())
        layers = real.layers
        layer_of = np.arange(len(layers)).repeat(layers["points"])
        x, y = (
            (real.points >> 8 & (POSITION_STEPS - 1)).astype(float),
            (real.points >> 20).astype(float),
        )
        sigmas = layers["sigma"] * POSITION_STEPS / store.extents[layers["page"]]
        new_line = np.diff(y, prepend=0) > LINE_GAP * sigmas[layer_of]
        line_of = (new_line | (np.diff(layer_of, prepend=-1) > 0)).cumsum() - 1
        starts, lengths = find_runs(line_of)
        self._y = np.add.reduceat(y, starts) / lengths
        self._left = np.minimum.reduceat(x, starts)
        self._length = np.maximum.reduceat(x, starts) - self._left
        self._first_lines = layer_of[starts].searchsorted(np.arange(len(layers) + 1))
        self._first_layers = layers["page"].searchsorted(np.arange(len(real) + 1))

        # A font is a document's print at one blur. Its words stand in one row, in reading order.
        documents = store.first_pages.searchsorted(layers["page"], "right")
        kinds = np.column_stack([documents, layers["ink"], sigmas.round(1)])
        self._font = np.unique(kinds, axis=0, return_inverse=True)[1][layer_of[starts]]
        order = np.lexsort((x, line_of, self._font[line_of]))
        fonts, gaps = self._font[line_of[order]], np.diff(x[order], prepend=0)
        inner = np.diff(line_of[order], prepend=-1) == 0
        usual = ((np.bincount(fonts, gaps * inner) + 1) / (np.bincount(fonts, inner) + 1))[fonts]
        self._along = np.where(inner & (gaps < WIDEST_GAP * usual), gaps, usual).cumsum()
        self._rise = (y - self._y[line_of])[order]
        self._area = real.points[order] & 255
        self._first_words = fonts.searchsorted(np.arange(fonts.max() + 2))
        self._words = lengths

    def pages(self, count: int, rng: np.random.Generator) -> PageBatch:
        """Lay out new pages."""
        models = rng.integers(len(self._real), size=count)
        layer_counts = np.diff(self._first_layers)[models]
        rows = _spans(self._first_layers[models], layer_counts)
        line_counts = np.diff(self._first_lines)[rows]
        lines = _spans(self._first_lines[rows], line_counts)

        low, high = (self._first_words[self._font[lines] + end] for end in (0, 1))
        words = self._words[lines]
        first = rng.integers(low, high - words + 1)
        # A line has as many words as its model, spread to its length as justified type is.
        natural = self._along[first + words - 1] - self._along[first]
        stretch = self._length[lines] / np.maximum(natural, 1)
        taken = _spans(first, words)
        x = (self._along[taken] - self._along[first].repeat(words)) * stretch.repeat(words)
        x += self._left[lines].repeat(words)
        y = self._rise[taken] + self._y[lines].repeat(words)
        x, y = (axis.clip(0, POSITION_STEPS - 1).astype(np.uint64) for axis in (x, y))
        layer_of = np.arange(len(rows), dtype=np.uint64).repeat(line_counts).repeat(words)
        points = np.sort(layer_of << 32 | y << 20 | x << 8 | self._area[taken]).astype("<u4")

        layers = self._real.layers[rows]
        layers["page"] = np.arange(count).repeat(layer_counts)
        return PageBatch(self._real.sizes[models], layers, points)
