"""Make synthetic pages of points, laid out from the lines and words of real ones.

A distractor takes its size and its lines (where each lies, starts and ends) from a real page. Each
line is filled with a run of words from a random place in the same document, with their real gaps,
areas and heights. So its print is as dense and as regular as real print, and no page is a copy.
"""

import numpy as np
from numpy.typing import NDArray

from paragraph_py.indexing.pages import PageBatch
from paragraph_py.pack.points import POSITION_STEPS
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import find_runs, index_within_runs

LINE_GAP = 2.5  # sigmas of vertical gap that separate two lines; centroids vary by about one
WIDEST_GAP = 4.0  # times a font's mean gap between words; a wider one separates a table's columns


def _concatenate_ranges(starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return the integers of the ranges with these starts and lengths, in one array."""
    return starts.repeat(lengths) + index_within_runs(lengths)


class Typesetter:
    """Lays out new pages from the words and lines of a pack's pages."""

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
        self._line_y = np.add.reduceat(y, starts) / lengths
        self._line_left = np.minimum.reduceat(x, starts)
        self._line_length = np.maximum.reduceat(x, starts) - self._line_left
        self._first_lines = layer_of[starts].searchsorted(np.arange(len(layers) + 1))
        self._first_layers = layers["page"].searchsorted(np.arange(len(real) + 1))

        # A "font" is one document's print at one blur. Its words form one row, in reading order.
        documents = store.first_pages.searchsorted(layers["page"], "right")
        font_keys = np.column_stack([documents, layers["ink"], sigmas.round(1)])
        self._line_font = np.unique(font_keys, axis=0, return_inverse=True)[1][layer_of[starts]]
        order = np.lexsort((x, line_of, self._line_font[line_of]))
        fonts, gaps = self._line_font[line_of[order]], np.diff(x[order], prepend=0)
        is_within_line = np.diff(line_of[order], prepend=-1) == 0
        mean_gap = (
            (np.bincount(fonts, gaps * is_within_line) + 1)
            / (np.bincount(fonts, is_within_line) + 1)
        )[fonts]
        self._word_offsets = np.where(
            is_within_line & (gaps < WIDEST_GAP * mean_gap), gaps, mean_gap
        ).cumsum()
        self._word_heights = (y - self._line_y[line_of])[order]
        self._word_areas = real.points[order] & 255
        self._first_words = fonts.searchsorted(np.arange(fonts.max() + 2))
        self._words_per_line = lengths

    def pages(self, count: int, rng: np.random.Generator) -> PageBatch:
        """Return so many new pages, each with a random real page as its template."""
        templates = rng.integers(len(self._real), size=count)
        layer_counts = np.diff(self._first_layers)[templates]
        rows = _concatenate_ranges(self._first_layers[templates], layer_counts)
        line_counts = np.diff(self._first_lines)[rows]
        lines = _concatenate_ranges(self._first_lines[rows], line_counts)

        low, high = (self._first_words[self._line_font[lines] + end] for end in (0, 1))
        words = self._words_per_line[lines]
        first = rng.integers(low, high - words + 1)
        # A line has as many words as its template, stretched to its length like justified type.
        natural_length = self._word_offsets[first + words - 1] - self._word_offsets[first]
        stretch = self._line_length[lines] / np.maximum(natural_length, 1)
        word_indices = _concatenate_ranges(first, words)
        x = (
            self._word_offsets[word_indices] - self._word_offsets[first].repeat(words)
        ) * stretch.repeat(words)
        x += self._line_left[lines].repeat(words)
        y = self._word_heights[word_indices] + self._line_y[lines].repeat(words)
        x, y = (axis.clip(0, POSITION_STEPS - 1).astype(np.uint64) for axis in (x, y))
        layer_of = np.arange(len(rows), dtype=np.uint64).repeat(line_counts).repeat(words)
        points = np.sort(layer_of << 32 | y << 20 | x << 8 | self._word_areas[word_indices]).astype(
            "<u4"
        )

        layers = self._real.layers[rows]
        layers["page"] = np.arange(count).repeat(layer_counts)
        return PageBatch(self._real.sizes[templates], layers, points)
