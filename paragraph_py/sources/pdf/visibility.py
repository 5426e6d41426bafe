"""Which characters of a PDF's page can be seen: those without which it would be drawn differently.

That one test covers every way of hiding text: a box, a picture or an annotation over it, a clip, a
crop, a layer that is off, and the colour of its ground. It goes from cheap to exact:

1. The page is drawn without any text. A word that makes a difference all along its box shows.
2. Of the other words, each character is tried alone.
3. What is left is drawn again in colour, leaving out only runs that do not overlap each other, so
   that no run is credited with another's ink.
4. A letter whose font is missing, though a printer may have it, is tried as a bar in its place.

Words that make no difference at all may still be a scan's, which `ocr` decides.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing
from enum import IntEnum

import numpy as np

from paragraph_py.geometry import Floats, Indices, Mask, Matrix
from paragraph_py.sources.pdf.fonts import lacks_glyph
from paragraph_py.sources.pdf.ocr_layer import over_own_print
from paragraph_py.sources.pdf.overlaps import apart, overlaps
from paragraph_py.sources.pdf.rendering import PageRendering, differs
from paragraph_py.sources.pdf.text_runs import Handle, TextRuns, is_painted
from paragraph_py.sources.text.words import PageText, Words

CORE = 0.3, 0.7  # of the height of a word's box: its own letters cross this, and no other line's
GAP = 0.7  # of a word's mean letter width: a longer blank in it may be a hidden letter
LEVEL = 0.05  # the sine of a word's turn from the page's other lines, beyond which it has no core
SHOWN = 0.5  # of a glyph's height and of its width, which makes it legible
NO_INK = 0.2  # pixels: PDFium gives a glyph that draws nothing a thinner box
COPIED_RUNS = 8  # before a run, of which PDFium may take it for a copy
COPY_SHIFT = 0.3  # of a run's height: its copy lies no further off
_SOLID = "0"  # a character that is judged as one unbroken shape
_LETTERS = re.compile(r"[^\W_]+")


class Sight(IntEnum):
    """How much of a glyph can be seen."""

    NONE = 0
    SLIVER = 1  # such as the tail that a black box leaves out
    LEGIBLE = 2


def _longest_blanks(changed: Mask, boxes: Indices) -> Indices:
    """(N,) in each box, the most columns in a row that have no changed pixel."""
    left, top, right, bottom = boxes.T
    height, width = changed.shape
    bands, band_of = np.unique(top * (height + 1) + bottom, return_inverse=True)
    # Most words share their line's band, so the picture is gone through about once.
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


def _sight(character: str, changed: Mask, size: list[float]) -> Sight:
    """Judge a glyph, of some width and height, by the changed pixels in its box."""
    if not np.count_nonzero(changed):
        return Sight.NONE
    if not character.isalnum():
        return Sight.LEGIBLE
    # As bytes, so few flags are quicker to count and to trim.
    columns, rows = (np.logical_or.reduce(changed, axis).tobytes().strip(b"\0") for axis in (0, 1))
    # A bar through the middle leaves both ends. Only some scripts have such gaps of their own.
    unbroken = character.isdigit() or character.lower() != character.upper()
    height = rows.count(1) if unbroken else len(rows)
    wide = len(columns) >= SHOWN * size[0]
    return Sight.LEGIBLE if wide and height >= SHOWN * size[1] else Sight.SLIVER


def _hidden_in(word: str, sights: list[Sight]) -> list[bool]:
    """Which characters of a word to leave out. A few letters of a hidden word are no word."""
    if min(sights) is Sight.LEGIBLE:
        return [False] * len(word)
    hidden, cut = [sight is Sight.NONE for sight in sights], False
    for found in _LETTERS.finditer(word):
        part = sights[found.start() : found.end()]
        legible = part.count(Sight.LEGIBLE)
        if 2 * legible < len(part) or Sight.NONE in part:
            mostly = 2 * legible > len(part)
            hidden[found.start() : found.end()] = [s < Sight.LEGIBLE or not mostly for s in part]
            cut = True
    if cut and not any(c.isalnum() and not gone for c, gone in zip(word, hidden)):
        return [True] * len(word)
    # Marks and joiners may have no ink of their own.
    return hidden if cut or all(hidden) else [False] * len(word)


class Visibility:
    """Judges the text of one drawn page."""

    def __init__(self, drawing: PageRendering, to_page: Matrix, sideways: bool) -> None:
        """Text is `sideways` if most of its lines run down the drawing."""
        self._to_page, self._sideways = to_page, sideways
        self._drawing, self._runs = drawing, drawing.runs.handles
        any_paint = any(map(is_painted, self._runs))
        self._ground = drawing.in_grey(without=self._runs) if any_paint else drawing.grey
        self._bounds = drawing.runs.bounds(to_page) * drawing.pixels_per_point
        # Where two runs overlap, the difference does not tell whose ink it is.
        self._contested = overlaps(self._bounds, drawing.grey.shape)
        self._changed = differs(drawing.grey, self._ground)
        np.greater(self._changed, self._contested, out=self._changed)

    def _doubtful(self, text: PageText, words: Words) -> list[int]:
        """Step 1: the words that may have a hidden character."""
        boxes = words.boxes * self._drawing.pixels_per_point
        order = [1, 0, 3, 2] if self._sideways else [0, 1, 2, 3]
        left, top, right, bottom = boxes[:, order].T
        upper, lower = (top + share * (bottom - top) for share in CORE)
        cores = np.stack([left, upper, right, lower], axis=1)
        whole = self._drawing.whole_pixels(cores[:, order])[:, order]
        blanks = _longest_blanks(self._changed.T if self._sideways else self._changed, whole)
        cropped = right - left - (whole[:, 2] - whole[:, 0])
        letter = (right - left) / (words.spans[:, 1] - words.spans[:, 0])
        is_turned = np.abs(text.directions[words.spans[:, 0], order[1]]) > LEVEL
        return (is_turned | (blanks + np.maximum(cropped, 0) >= GAP * letter)).nonzero()[0].tolist()

    def _sights(
        self, changed: Mask, corner: Indices, characters: str, boxes: Floats
    ) -> Iterator[Sight]:
        """Judge glyphs by a part of the page that has its top left at `corner`."""
        whole = self._drawing.whole_pixels(boxes) - np.tile(corner, 2)
        sizes = (boxes[:, 2:] - boxes[:, :2]).tolist()
        for character, (left, top, right, bottom), size in zip(characters, whole.tolist(), sizes):
            glyph = changed[top:bottom, left:right]
            upright = (glyph.T, size[::-1]) if self._sideways else (glyph, size)
            yield _sight(character, *upright)

    def _with_copies(self, rows: Indices, text: PageText) -> list[Handle]:
        """Some runs, and those that only repeat one of them, and so give no character."""
        chosen, is_mute = set(rows.tolist()), np.ones(len(self._runs), np.bool_)
        is_mute[text.runs] = False
        chosen |= {copy for run, copy in text.copies if run in chosen and is_mute[copy]}
        # PDFium itself drops a run that repeats one of the last few.
        own = np.array(sorted(chosen), np.intp)
        for row in (is_mute & (self._bounds[:, 2] > self._bounds[:, 0])).nonzero()[0].tolist():
            near = self._bounds[own[slice(*own.searchsorted([row - COPIED_RUNS, row]))]]
            limit = COPY_SHIFT * (self._bounds[row, 2:] - self._bounds[row, :2]).min()
            if (np.abs(near - self._bounds[row]).max(axis=1) <= limit).any():
                chosen.add(row)
        return [self._runs[row] for row in chosen]

    def _redrawn(
        self, characters: str, boxes: Floats, rows: Indices, text: PageText
    ) -> Iterator[tuple[int, Sight]]:
        """Step 3, for glyphs of the runs `rows`. Gives each one's number, and its sight."""
        whole = self._drawing.whole_pixels(boxes)
        on_page = (whole[:, 2:] > whole[:, :2]).all(axis=1)
        if not on_page.any():
            return
        part = np.concatenate([whole[on_page, :2].min(axis=0), whole[on_page, 2:].max(axis=0)])
        drawn, runs = self._drawing.in_colour(part), np.unique(rows[on_page])
        turns = apart(self._bounds[runs], self._changed.shape)
        for turn in range(turns.max() + 1):
            chosen = runs[turns == turn]
            changed = differs(drawn, self._drawing.in_colour(part, self._with_copies(chosen, text)))
            glyphs = (np.isin(rows, chosen) & on_page).nonzero()[0].tolist()
            theirs = "".join(characters[glyph] for glyph in glyphs)
            yield from zip(glyphs, self._sights(changed, part[:2], theirs, boxes[glyphs]))

    def _as_bars(self, text: PageText, places: list[int]) -> dict[int, Sight]:
        """Step 4: judge glyphs that this machine cannot draw, by bars in a copy of the page."""
        boxes, rows = text.boxes([(p, p + 1) for p in places]), text.runs[places]
        page, owners = self._drawing.page, set(rows.tolist())
        with closing(page.pdf[page.index]) as copy:
            runs = TextRuns(copy)
            for row in owners:
                corners = boxes[rows == row].reshape(-1, 2)
                around = np.concatenate([corners.min(axis=0), corners.max(axis=0)])
                runs.replace_by_bar(row, around, self._to_page)
            drawing = PageRendering(copy, self._drawing.size, max(self._drawing.grey.shape))
            barred = Visibility(drawing, self._to_page, self._sideways)
            pixels = boxes * drawing.pixels_per_point
            return dict(barred._redrawn(_SOLID * len(places), pixels, rows, text))

    def _characters(self, text: PageText, places: list[int]) -> dict[int, Sight]:
        """Steps 2 to 4."""
        characters = "".join(text.text[place] for place in places)
        boxes = text.ink_boxes(places) * self._drawing.pixels_per_point
        sights = list(self._sights(self._changed, np.zeros(2, np.intp), characters, boxes))
        if left := [n for n, sight in enumerate(sights) if sight < Sight.LEGIBLE]:
            rows = text.runs[places][left]
            theirs = "".join(characters[n] for n in left)
            for glyph, sight in self._redrawn(theirs, boxes[left], rows, text):
                sights[left[glyph]] = sight
        unseen = (n for n in left if sights[n] < Sight.LEGIBLE)
        runs = [self._runs[row] for row in text.runs[places].tolist()]
        inked = ((boxes[:, 2:] - boxes[:, :2]).min(axis=1) > NO_INK).tolist()
        if undrawn := [n for n in unseen if lacks_glyph(runs[n], characters[n], inked[n])]:
            for glyph, sight in self._as_bars(text, [places[n] for n in undrawn]).items():
                sights[undrawn[glyph]] = sight
        return dict(zip(places, sights))

    def hidden(self, text: PageText, words: Words) -> Mask:
        """(len(text.text),) the characters of `words` that are not on the paper."""
        hidden = np.zeros(len(text.text), np.bool_)
        doubtful = self._doubtful(text, words) if words.texts else []
        spans = {word: range(*words.spans[word].tolist()) for word in doubtful}
        painted = {
            word: span
            for word, span in spans.items()
            if any(is_painted(self._runs[text.runs[place]]) for place in (span[0], span[-1]))
        }
        sights = self._characters(text, [place for span in painted.values() for place in span])
        for word, span in spans.items():
            letters = text.text[span.start : span.stop]
            own = [sights.get(place, Sight.NONE) for place in span]
            hidden[span.start : span.stop] = _hidden_in(letters, own) if word in painted else True
        unseen = [word for word, span in spans.items() if hidden[span.start : span.stop].all()]
        # A scan that is laid over its text covers all of it. Whatever covers a part is hiding it.
        if 2 * len(unseen) <= len(words.texts) or not any(self._drawing.scans()):
            unseen = [word for word in unseen if word not in painted]
        if unseen:
            scanned = over_own_print(
                self._ground,
                words.boxes[unseen] * self._drawing.pixels_per_point,
                [words.texts[word] for word in unseen],
                [words.lines[word] for word in unseen],
                np.array([word in painted for word in unseen]),
                self._sideways,
            )
            for start, stop in words.spans[unseen][scanned].tolist():
                hidden[start:stop] = False
        return hidden

    def buried(self, text: PageText, words: Words, hidden: Mask) -> list[Handle]:
        """The runs that are wholly hidden and lie among others, whose reading they may spoil."""
        if not self._contested.any():
            return []
        places = [place for span in words.spans.tolist() for place in range(*span)]
        rows = text.runs[places]
        gone = np.setdiff1d(rows, rows[~hidden[places]])
        boxes = self._drawing.whole_pixels(self._bounds[gone]).tolist()
        among = [self._contested[y0:y1, x0:x1].any() for x0, y0, x1, y1 in boxes]
        return self._with_copies(gone[np.flatnonzero(among)], text)
