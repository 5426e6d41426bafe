"""A PDF page's text: its words, in reading order, and where they lie."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pypdfium2 as pdfium

from paragraph_py.geometry import Floats, Indices, Mask, Matrix
from paragraph_py.sources.pdf.text_runs import TextRuns, page_boxes
from paragraph_py.sources.text.accents import with_marks_attached, with_vowels_in_order
from paragraph_py.sources.text.actual_text import set_aside, with_spans
from paragraph_py.sources.text.blocks import Blocks
from paragraph_py.sources.text.decoding import spelt
from paragraph_py.sources.text.glyph_names import GlyphNames
from paragraph_py.sources.text.glyphs import as_codes, as_text, ink_boxes, read_glyphs
from paragraph_py.sources.text.hyphens import HYPHENS, first_half, is_broken
from paragraph_py.sources.text.lines import in_lines
from paragraph_py.sources.text.overprint import without_copies
from paragraph_py.sources.text.scripts import (
    HIDDEN,
    IDEOGRAPHS,
    SOFT_HYPHEN,
    UNKNOWN,
    is_ideograph,
)
from paragraph_py.sources.text.vertical import turn_columns

LOOK_AHEAD = 40  # characters after a hyphen that say what it is
PRINTED = 0.15  # ems: a soft hyphen that is this wide is on the paper

_NOTHING = f"\0-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff{UNKNOWN}-\uffff"
_LETTERS = f"[^\\s{_NOTHING}{IDEOGRAPHS}]+"
# Scripts without spaces give a word a character, so that any run of them can be selected.
_WORD = re.compile(
    f"([{IDEOGRAPHS}][\u3099\u309a\ufe00-\ufe0f]?|{_LETTERS}(?:{UNKNOWN}+{_LETTERS})*)"
)
# Ligatures, Arabic's joined forms, radicals that fonts share with ideographs, and vertical stops.
_PRESENTATION = re.compile("[\u2f00-\u2fd5\ufb00-\ufdf4\ufe10-\ufe18\ufe31-\ufe44\ufe70-\ufefc]+")
_SENTENCE_ENDS, _BULLETS = "。！？：", "・※■□●○◆◇"


@dataclass(frozen=True)
class Words:
    """Words in reading order."""

    texts: list[str]
    boxes: Floats  # (N, 4) left, top, right, bottom on the page
    afters: list[str]  # " ", "\n", or "" where the word runs on into the next
    lines: list[int]
    spans: Indices  # (N, 2) where each starts and stops in the page's text


def _plain(words: list[str]) -> list[str]:
    """Words in the letters that a person would type. One pass over all is quicker than many."""
    text = "\n".join(words)
    if text.isascii():
        return words
    text = _PRESENTATION.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    for unwanted in (" ", SOFT_HYPHEN, UNKNOWN):
        text = text.replace(unwanted, "")
    text = unicodedata.normalize("NFC", with_vowels_in_order(text))
    return [word or "-" for word in text.split("\n")]


class PageText:
    """The text of an open page, in logical order. A tab is a gutter within a line."""

    def __init__(self, page: pdfium.PdfPage, runs: TextRuns, to_page: Matrix) -> None:
        """`to_page` takes the page's user space to points from its top left."""
        with set_aside(page, runs) as spans, runs.all_readable():
            self._pdfium = page.get_textpage()
        self._ink_boxes = partial(ink_boxes, self._pdfium, to_page=to_page)
        self._size = tuple(page_boxes(np.array([page.get_bbox()]), to_page)[0, 2:])
        self.copies: set[tuple[int, int]] = set()  # a run, and one that repeats some of it
        glyphs = read_glyphs(self._pdfium, runs, to_page)
        if len(glyphs):
            glyphs = spelt(glyphs, self._pdfium, runs, GlyphNames(page), spans.of_runs >= 0)
            glyphs = with_spans(glyphs, spans, self._ink_boxes)
            glyphs, self.copies = without_copies(glyphs)
            turn_columns(glyphs)
            glyphs = with_marks_attached(glyphs, self._ink_boxes)
        self._glyphs = glyphs
        self.text, self._rows = in_lines(glyphs)
        for found in re.finditer(f"{SOFT_HYPHEN}(?=[^\n\t])", self.text):
            row, at = self._rows[found.start()], found.start()
            is_own = glyphs.leading[row] and glyphs.leading[row + 1 : row + 2].all()
            if is_own and glyphs.advances[row] > PRINTED * glyphs.sizes[row]:
                self.text = f"{self.text[:at]}-{self.text[at + 1 :]}"

    def close(self) -> None:
        """Release PDFium's copy."""
        self._pdfium.close()

    @cached_property
    def blocks(self) -> Blocks:
        """How the lines lie. There must be some text."""
        return Blocks(self.text, self._rows, self._glyphs, self._size)

    @cached_property
    def runs(self) -> Indices:
        """For each character of `text`, the row in the page's `TextRuns` that draws it."""
        return self._glyphs.runs[self._rows]

    @cached_property
    def directions(self) -> Floats:
        """(len(text), 2) the way in which each character's line runs on the page."""
        return self._glyphs.directions.take(self._rows, axis=0)

    @cached_property
    def sideways(self) -> bool:
        """Whether most lines run down the page, or up it."""
        across, down = np.abs(self.directions).T
        return bool(down.sum() > across.sum())

    def undersides(self, places: Indices) -> Floats:
        """(N, 2) towards the side on which characters are underlined: in a column, the right."""
        below = self.directions[places, ::-1] * (-1, 1)
        return np.where(self._glyphs.upright[self._rows[places], None], -below, below)

    def boxes(self, spans: Sequence[tuple[int, int]] | Indices) -> Floats:
        """(N, 4) on the page, around runs of `text` that each lie on one line."""
        edges = np.array(spans, np.intp).reshape(-1)
        first = edges.min()
        rows = self._rows[first : edges.max()]
        boxes = self._glyphs.boxes.take(np.append(rows, 0), axis=0)
        low = np.minimum.reduceat(boxes[:, :2], edges - first)
        high = np.maximum.reduceat(boxes[:, 2:], edges - first)
        return np.concatenate([low[::2], high[::2]], axis=1)

    def style(self, place: int) -> tuple[int, float]:
        """The font of a character of `text`, and its size."""
        row = self._rows[place]
        return int(self._glyphs.fonts[row]), round(float(self._glyphs.sizes[row]), 1)

    def ink_boxes(self, places: Sequence[int]) -> Floats:
        """(N, 4) on the page, close around the glyphs of some characters of `text`."""
        return self._ink_boxes(self._glyphs.places[self._rows[list(places)]])

    def hide(self, hidden: Mask) -> None:
        """Blank some characters of `text`. No word then runs on across a line's end into them."""
        codes = as_codes(self.text)
        codes[hidden] = ord(HIDDEN)
        self.text = as_text(codes)

    def _runs_on(self, word: str, stop: int) -> bool:
        """Whether a word that stops at a line's end goes on at the start of the next."""
        following = self.text[stop + 1 : stop + 1 + LOOK_AHEAD]
        if word[-1] in HYPHENS and is_broken(word, following):
            blocks, segment = self.blocks, self.blocks.at(stop - 1)
            goes_on = following[0].islower() or blocks.following(segment) == segment + 1
            return blocks.is_wrap(segment) or (goes_on and blocks.are_alike(segment, segment + 1))
        if not (is_ideograph(word) and is_ideograph(following)):
            return False
        blocks, segment = self.blocks, self.blocks.at(stop - 1)
        if word in _SENTENCE_ENDS or following[0] in _BULLETS:
            return False
        is_next = blocks.following(segment) == segment + 1
        return is_next and blocks.are_alike(segment, segment + 1) and blocks.is_full(segment)

    def words(self) -> Words:
        """The words of `text`."""
        parts = _WORD.split(self.text)
        texts, afters = parts[1::2], parts[2::2]
        if not texts:
            return Words([], np.zeros((0, 4)), [], [], np.zeros((0, 2), np.intp))
        spans = np.fromiter(map(len, parts), np.intp).cumsum()[:-1].reshape(-1, 2)
        ends_line = np.zeros(len(texts), np.bool_)
        # Most gaps are already what follows the word; only the others cost a turn of a loop.
        for place in [n for n, gap in enumerate(afters[:-1]) if gap not in " "]:
            gap, word = afters[place], texts[place]
            ends_line[place] = "\n" in gap
            if gap == "\n" and self._runs_on(word, int(spans[place, 1])):
                afters[place] = ""
                if word[-1] in HYPHENS:
                    texts[place] = first_half(word, texts[place + 1], self.text)
            else:
                afters[place] = "\n" if "\n" in gap else " " * any(map(str.isspace, gap))
        afters[-1] = "\n"
        lines = (ends_line.cumsum() - ends_line).tolist()
        return Words(_plain(texts), self.boxes(spans), afters, lines, spans)
