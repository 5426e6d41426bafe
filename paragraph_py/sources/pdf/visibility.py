"""Decide which characters of a PDF page are visible: those that change the rendered image.

That one test covers every way of hiding text: a box, an image or an annotation over it, a clip, a
crop, optional content that is off, and the colour of its background. The steps go from cheap to
exact:

1. Render the page without any text. A word that changes pixels all along its box is visible.
2. Test each character of the other words alone.
3. Render what remains again in colour. Each pass leaves out only runs that do not overlap each
   other, so that no run is credited with another's ink.
4. If a letter's font is missing here, a printer may still have it. Test a bar in its place.

Words that change nothing may still be a scan's OCR layer, which `ocr_layer` decides.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing
from enum import IntEnum

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask, Matrix
from paragraph_py.sources.pdf.fonts import lacks_glyph
from paragraph_py.sources.pdf.ocr_layer import find_ocr_words
from paragraph_py.sources.pdf.overlaps import colour_boxes, overlap_mask
from paragraph_py.sources.pdf.rendering import PageRendering, difference_mask
from paragraph_py.sources.pdf.text_runs import Handle, TextRuns, is_painted
from paragraph_py.sources.text.words import PageText, Words

# Of a word box's height; its own letters cross this band, and no other line's do.
CORE_BAND = 0.3, 0.7
MAX_BLANK_WIDTH = 0.7  # in mean letter widths; a longer blank in a word may be a hidden letter
MAX_TILT = 0.05  # the sine of a word's angle to the page's lines, beyond which it has no core band
MIN_LEGIBLE_SHARE = 0.5  # of a glyph's height, and of its width, that must be visible
MIN_INK_SIZE = 0.2  # pixels; PDFium gives a glyph that draws nothing a thinner box
COPY_LOOKBACK = 8  # how many earlier runs PDFium compares a run with, to drop duplicates
MAX_COPY_SHIFT = 0.3  # between a run and its duplicate, as a share of its height
_SOLID_GLYPH = "0"  # a character that is tested as one unbroken shape
_LETTERS = re.compile(r"[^\W_]+")


class Legibility(IntEnum):
    """How much of a glyph can be seen."""

    NONE = 0
    SLIVER = 1  # such as a descender that a black box leaves uncovered
    LEGIBLE = 2


def _longest_blanks(changed: Mask, boxes: Indices) -> Indices:
    """Return (N,) the longest run of columns without a changed pixel in each of (N, 4) boxes."""
    left, top, right, bottom = boxes.T
    height, width = changed.shape
    bands, band_of = np.unique(top * (height + 1) + bottom, return_inverse=True)
    # Most words share their line's band of rows, so the image is scanned about once.
    columns = np.zeros((len(bands), width), np.bool_)
    for row, band in zip(columns, bands.tolist()):
        changed[slice(*divmod(band, height + 1))].any(axis=0, out=row)
    inked = np.append(np.flatnonzero(columns), columns.size)
    start, stop = band_of * width + left, band_of * width + right
    first, last = inked.searchsorted(start), np.maximum(inked.searchsorted(stop) - 1, 0)
    steps = np.maximum.reduceat(np.diff(inked, append=0), np.stack([first, last], axis=1).ravel())
    inner = np.where(first < last, steps[::2] - 1, 0)
    outer = np.maximum(inked[first] - start, stop - 1 - inked[last])
    return np.minimum(np.maximum(inner, outer), stop - start)


def _glyph_legibility(character: str, changed: Mask, size: list[float]) -> Legibility:
    """Rate a glyph of some width and height, from the mask of changed pixels in its box."""
    if not np.count_nonzero(changed):
        return Legibility.NONE
    if not character.isalnum():
        return Legibility.LEGIBLE
    # For so few flags, bytes are quicker than numpy to count and to trim.
    columns, rows = (np.logical_or.reduce(changed, axis).tobytes().strip(b"\0") for axis in (0, 1))
    # A bar through the middle leaves a glyph's top and bottom. Only caseless scripts have such gaps
    # of their own.
    unbroken = character.isdigit() or character.lower() != character.upper()
    height = rows.count(1) if unbroken else len(rows)
    wide = len(columns) >= MIN_LEGIBLE_SHARE * size[0]
    tall = height >= MIN_LEGIBLE_SHARE * size[1]
    return Legibility.LEGIBLE if wide and tall else Legibility.SLIVER


def _hidden_in_word(word: str, levels: list[Legibility]) -> list[bool]:
    """Return which of a word's characters to drop. A mostly hidden word is dropped whole."""
    if min(levels) is Legibility.LEGIBLE:
        return [False] * len(word)
    hidden, cut = [level is Legibility.NONE for level in levels], False
    for found in _LETTERS.finditer(word):
        part = levels[found.start() : found.end()]
        legible = part.count(Legibility.LEGIBLE)
        if 2 * legible < len(part) or Legibility.NONE in part:
            mostly = 2 * legible > len(part)
            hidden[found.start() : found.end()] = [
                s < Legibility.LEGIBLE or not mostly for s in part
            ]
            cut = True
    if cut and not any(c.isalnum() and not removed for c, removed in zip(word, hidden)):
        return [True] * len(word)
    # Combining marks and joiners may have no ink of their own.
    return hidden if cut or all(hidden) else [False] * len(word)


class VisibilityTester:
    """Tests which text of one rendered page is visible."""

    def __init__(self, rendering: PageRendering, user_to_page: Matrix, sideways: bool) -> None:
        """`sideways` is whether most lines of text run down the image."""
        self._user_to_page, self._sideways = user_to_page, sideways
        self._rendering, self._runs = rendering, rendering.runs.handles
        any_paint = any(map(is_painted, self._runs))
        self._background = (
            rendering.render_grey(without=self._runs) if any_paint else rendering.grey
        )
        self._bounds = rendering.runs.bounds(user_to_page) * rendering.pixels_per_point
        # Where two runs overlap, the difference does not tell whose ink it is.
        self._overlapping = overlap_mask(self._bounds, rendering.grey.shape)
        self._changed = difference_mask(rendering.grey, self._background)
        np.greater(self._changed, self._overlapping, out=self._changed)

    def _suspect_words(self, text: PageText, words: Words) -> list[int]:
        """Step 1: return the indices of the words that may have a hidden character."""
        boxes = words.boxes * self._rendering.pixels_per_point
        order = [1, 0, 3, 2] if self._sideways else [0, 1, 2, 3]
        left, top, right, bottom = boxes[:, order].T
        upper, lower = (top + share * (bottom - top) for share in CORE_BAND)
        cores = np.stack([left, upper, right, lower], axis=1)
        pixel_bounds = self._rendering.pixel_boxes(cores[:, order])[:, order]
        blanks = _longest_blanks(self._changed.T if self._sideways else self._changed, pixel_bounds)
        cropped = right - left - (pixel_bounds[:, 2] - pixel_bounds[:, 0])
        letter = (right - left) / (words.spans[:, 1] - words.spans[:, 0])
        is_turned = np.abs(text.directions[words.spans[:, 0], order[1]]) > MAX_TILT
        has_gap = blanks + np.maximum(cropped, 0) >= MAX_BLANK_WIDTH * letter
        return (is_turned | has_gap).nonzero()[0].tolist()

    def _test_glyphs(
        self, changed: Mask, corner: Indices, characters: str, boxes: Floats
    ) -> Iterator[Legibility]:
        """Rate glyphs against `changed`, a region of the page whose top left is at `corner`."""
        pixel_bounds = self._rendering.pixel_boxes(boxes) - np.tile(corner, 2)
        sizes = (boxes[:, 2:] - boxes[:, :2]).tolist()
        for character, (left, top, right, bottom), size in zip(
            characters, pixel_bounds.tolist(), sizes
        ):
            glyph = changed[top:bottom, left:right]
            upright = (glyph.T, size[::-1]) if self._sideways else (glyph, size)
            yield _glyph_legibility(character, *upright)

    def _with_copies(self, rows: Indices, text: PageText) -> list[Handle]:
        """Return the runs in `rows`, and any run that only duplicates one and so yields no text."""
        chosen, has_no_text = set(rows.tolist()), np.ones(len(self._runs), np.bool_)
        has_no_text[text.runs] = False
        chosen |= {copy for run, copy in text.copies if run in chosen and has_no_text[copy]}
        # PDFium itself drops a run that repeats one of the last few.
        own = np.array(sorted(chosen), np.intp)
        for row in (has_no_text & (self._bounds[:, 2] > self._bounds[:, 0])).nonzero()[0].tolist():
            near = self._bounds[own[slice(*own.searchsorted([row - COPY_LOOKBACK, row]))]]
            limit = MAX_COPY_SHIFT * (self._bounds[row, 2:] - self._bounds[row, :2]).min()
            if (np.abs(near - self._bounds[row]).max(axis=1) <= limit).any():
                chosen.add(row)
        return [self._runs[row] for row in chosen]

    def _test_by_rerendering(
        self, characters: str, boxes: Floats, rows: Indices, text: PageText
    ) -> Iterator[tuple[int, Legibility]]:
        """Step 3: yield the index and legibility of glyphs that belong to the runs in `rows`."""
        pixel_bounds = self._rendering.pixel_boxes(boxes)
        on_page = (pixel_bounds[:, 2:] > pixel_bounds[:, :2]).all(axis=1)
        if not on_page.any():
            return
        region = np.concatenate(
            [pixel_bounds[on_page, :2].min(axis=0), pixel_bounds[on_page, 2:].max(axis=0)]
        )
        drawn, runs = self._rendering.render_colour(region), np.unique(rows[on_page])
        passes = colour_boxes(self._bounds[runs], self._changed.shape)
        for pass_number in range(passes.max() + 1):
            chosen = runs[passes == pass_number]
            changed = difference_mask(
                drawn, self._rendering.render_colour(region, self._with_copies(chosen, text))
            )
            glyphs = (np.isin(rows, chosen) & on_page).nonzero()[0].tolist()
            subset = "".join(characters[glyph] for glyph in glyphs)
            yield from zip(glyphs, self._test_glyphs(changed, region[:2], subset, boxes[glyphs]))

    def _test_as_bars(self, text: PageText, offsets: list[int]) -> dict[int, Legibility]:
        """Step 4: rate glyphs that this machine cannot draw, as bars in a copy of the page."""
        boxes, rows = text.boxes([(p, p + 1) for p in offsets]), text.runs[offsets]
        page, owners = self._rendering.page, set(rows.tolist())
        with closing(page.pdf[page.index]) as copy:
            runs = TextRuns(copy)
            for row in owners:
                corners = boxes[rows == row].reshape(-1, 2)
                around = np.concatenate([corners.min(axis=0), corners.max(axis=0)])
                runs.replace_by_bar(row, around, self._user_to_page)
            rendering = PageRendering(copy, self._rendering.size, max(self._rendering.grey.shape))
            with_bars = VisibilityTester(rendering, self._user_to_page, self._sideways)
            pixels = boxes * rendering.pixels_per_point
            return dict(
                with_bars._test_by_rerendering(_SOLID_GLYPH * len(offsets), pixels, rows, text)
            )

    def _test_characters(self, text: PageText, offsets: list[int]) -> dict[int, Legibility]:
        """Steps 2 to 4: return the legibility of the characters at some offsets in the text."""
        characters = "".join(text.text[offset] for offset in offsets)
        boxes = text.ink_boxes(offsets) * self._rendering.pixels_per_point
        levels = list(self._test_glyphs(self._changed, np.zeros(2, np.intp), characters, boxes))
        if remaining := [n for n, level in enumerate(levels) if level < Legibility.LEGIBLE]:
            rows = text.runs[offsets][remaining]
            subset = "".join(characters[n] for n in remaining)
            for glyph, level in self._test_by_rerendering(subset, boxes[remaining], rows, text):
                levels[remaining[glyph]] = level
        invisible = (n for n in remaining if levels[n] < Legibility.LEGIBLE)
        runs = [self._runs[row] for row in text.runs[offsets].tolist()]
        inked = ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) > MIN_INK_SIZE).tolist()
        undrawn = [n for n in invisible if lacks_glyph(runs[n], characters[n], inked[n])]
        if undrawn:
            for glyph, level in self._test_as_bars(text, [offsets[n] for n in undrawn]).items():
                levels[undrawn[glyph]] = level
        return dict(zip(offsets, levels))

    def hidden_characters(self, text: PageText, words: Words) -> Mask:
        """Return a mask over `text.text` of the characters of `words` that would not be printed."""
        hidden = np.zeros(len(text.text), np.bool_)
        suspects = self._suspect_words(text, words) if words.texts else []
        spans = {word: range(*words.spans[word].tolist()) for word in suspects}
        painted = {
            word: span
            for word, span in spans.items()
            if any(is_painted(self._runs[text.runs[offset]]) for offset in (span[0], span[-1]))
        }
        levels = self._test_characters(
            text, [offset for span in painted.values() for offset in span]
        )
        for word, span in spans.items():
            letters = text.text[span.start : span.stop]
            own = [levels.get(offset, Legibility.NONE) for offset in span]
            hidden[span.start : span.stop] = (
                _hidden_in_word(letters, own) if word in painted else True
            )
        invisible = [word for word, span in spans.items() if hidden[span.start : span.stop].all()]
        # A scan laid over its OCR text covers all of it. An image that covers only a part is hiding
        # that.
        if 2 * len(invisible) <= len(words.texts) or not any(self._rendering.large_images()):
            invisible = [word for word in invisible if word not in painted]
        if invisible:
            scanned = find_ocr_words(
                self._background,
                words.boxes[invisible] * self._rendering.pixels_per_point,
                [words.texts[word] for word in invisible],
                [words.lines[word] for word in invisible],
                np.array([word in painted for word in invisible]),
                self._sideways,
            )
            for start, stop in words.spans[invisible][scanned].tolist():
                hidden[start:stop] = False
        return hidden

    def hidden_overlapping_runs(self, text: PageText, words: Words, hidden: Mask) -> list[Handle]:
        """Return the fully hidden runs that overlap others, and so may corrupt their text."""
        if not self._overlapping.any():
            return []
        offsets = [offset for span in words.spans.tolist() for offset in range(*span)]
        rows = text.runs[offsets]
        removed = np.setdiff1d(rows, rows[~hidden[offsets]])
        boxes = self._rendering.pixel_boxes(self._bounds[removed]).tolist()
        overlaps_another = [self._overlapping[y0:y1, x0:x1].any() for x0, y0, x1, y1 in boxes]
        return self._with_copies(removed[np.flatnonzero(overlaps_another)], text)
