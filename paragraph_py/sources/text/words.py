"""Extract a PDF page's text, and split it into words with their boxes, in reading order."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pypdfium2 as pdfium

from paragraph_py.geometry import Floats, Indices, Mask, Matrix
from paragraph_py.sources.pdf.text_runs import TextRuns, transform_boxes
from paragraph_py.sources.text.accents import attach_marks, reorder_vowel_signs
from paragraph_py.sources.text.actual_text import actual_text_removed, apply_actual_text
from paragraph_py.sources.text.blocks import Blocks
from paragraph_py.sources.text.decoding import decode_glyphs
from paragraph_py.sources.text.glyph_names import GlyphNames
from paragraph_py.sources.text.glyphs import as_codes, as_text, ink_boxes, read_glyphs
from paragraph_py.sources.text.hyphens import HYPHENS, is_hyphenated, resolve_hyphen
from paragraph_py.sources.text.lines import lay_out_text
from paragraph_py.sources.text.overprint import remove_overprint
from paragraph_py.sources.text.scripts import (
    HIDDEN,
    IDEOGRAPHS,
    SOFT_HYPHEN,
    UNKNOWN,
    is_ideograph,
)
from paragraph_py.sources.text.vertical import orient_vertical_text

LOOK_AHEAD = 40  # characters after a line-end hyphen that are examined
MIN_PRINTED_HYPHEN = 0.15  # ems; a soft hyphen that is this wide is visible on the paper

_IGNORED = f"\0-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff{UNKNOWN}-\uffff"
_LETTERS = f"[^\\s{_IGNORED}{IDEOGRAPHS}]+"
# In scripts without spaces each character is a word, so that any run of them can be selected.
_WORD = re.compile(
    f"([{IDEOGRAPHS}][\u3099\u309a\ufe00-\ufe0f]?|{_LETTERS}(?:{UNKNOWN}+{_LETTERS})*)"
)
# Ligatures, Arabic's joined forms, radicals that fonts use for ideographs, and vertical
# punctuation.
_PRESENTATION_FORMS = re.compile(
    "[\u2f00-\u2fd5\ufb00-\ufdf4\ufe10-\ufe18\ufe31-\ufe44\ufe70-\ufefc]+"
)
_SENTENCE_ENDS, _BULLETS = "。！？：", "・※■□●○◆◇"


@dataclass(frozen=True)
class Words:
    """Words in reading order."""

    texts: list[str]
    boxes: Floats  # (N, 4) left, top, right, bottom on the page
    afters: list[str]  # " ", "\n", or "" where the word runs on into the next
    lines: list[int]
    spans: Indices  # (N, 2) where each starts and stops in the page's text


def _normalise_words(words: list[str]) -> list[str]:
    """Return words in the characters that a person would type. One joined pass is quickest."""
    text = "\n".join(words)
    if text.isascii():
        return words
    text = _PRESENTATION_FORMS.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text)
    for unwanted in (" ", SOFT_HYPHEN, UNKNOWN):
        text = text.replace(unwanted, "")
    text = unicodedata.normalize("NFC", reorder_vowel_signs(text))
    return [word or "-" for word in text.split("\n")]


class PageText:
    """The text of an open page, in logical order. A tab marks a gutter within a line."""

    def __init__(self, page: pdfium.PdfPage, runs: TextRuns, user_to_page: Matrix) -> None:
        """`user_to_page` is the (3, 3) transform from `PdfSource.user_to_page`."""
        with actual_text_removed(page, runs) as spans, runs.inkless_runs_readable():
            self._pdfium = page.get_textpage()
        self._ink_boxes = partial(ink_boxes, self._pdfium, user_to_page=user_to_page)
        self._size = tuple(transform_boxes(np.array([page.get_bbox()]), user_to_page)[0, 2:])
        self.copies: set[tuple[int, int]] = set()  # pairs of a run and one that overprints it
        glyphs = read_glyphs(self._pdfium, runs, user_to_page)
        if len(glyphs):
            glyphs = decode_glyphs(glyphs, self._pdfium, runs, GlyphNames(page), spans.of_runs >= 0)
            glyphs = apply_actual_text(glyphs, spans, self._ink_boxes)
            glyphs, self.copies = remove_overprint(glyphs)
            orient_vertical_text(glyphs)
            glyphs = attach_marks(glyphs, self._ink_boxes)
        self._glyphs = glyphs
        self.text, self._rows = lay_out_text(glyphs)
        for found in re.finditer(f"{SOFT_HYPHEN}(?=[^\n\t])", self.text):
            row, offset = self._rows[found.start()], found.start()
            is_whole_cluster = (
                glyphs.starts_cluster[row] and glyphs.starts_cluster[row + 1 : row + 2].all()
            )
            if is_whole_cluster and glyphs.advances[row] > MIN_PRINTED_HYPHEN * glyphs.sizes[row]:
                self.text = f"{self.text[:offset]}-{self.text[offset + 1 :]}"

    def close(self) -> None:
        """Release PDFium's text page."""
        self._pdfium.close()

    @cached_property
    def blocks(self) -> Blocks:
        """The layout of the lines. The text must not be empty."""
        return Blocks(self.text, self._rows, self._glyphs, self._size)

    @cached_property
    def runs(self) -> Indices:
        """For each character of `text`, the row in the page's `TextRuns` that draws it."""
        return self._glyphs.runs[self._rows]

    @cached_property
    def directions(self) -> Floats:
        """(len(text), 2) the direction of each character's line on the page, as a unit vector."""
        return self._glyphs.directions.take(self._rows, axis=0)

    @cached_property
    def sideways(self) -> bool:
        """Whether most lines run down the page, or up it."""
        across, down = np.abs(self.directions).T
        return bool(down.sum() > across.sum())

    def underline_directions(self, offsets: Indices) -> Floats:
        """Return (N, 2) vectors towards the side on which characters are underlined.

        That is below them, or to their right in vertical writing.
        """
        below = self.directions[offsets, ::-1] * (-1, 1)
        return np.where(self._glyphs.is_vertical[self._rows[offsets], None], -below, below)

    def boxes(self, spans: Sequence[tuple[int, int]] | Indices) -> Floats:
        """Return (N, 4) boxes on the page, around spans of `text` that each lie on one line."""
        edges = np.array(spans, np.intp).reshape(-1)
        first = edges.min()
        rows = self._rows[first : edges.max()]
        boxes = self._glyphs.boxes.take(np.append(rows, 0), axis=0)
        low = np.minimum.reduceat(boxes[:, :2], edges - first)
        high = np.maximum.reduceat(boxes[:, 2:], edges - first)
        return np.concatenate([low[::2], high[::2]], axis=1)

    def style(self, offset: int) -> tuple[int, float]:
        """Return the font number and the font size of the character at an offset in `text`."""
        row = self._rows[offset]
        return int(self._glyphs.fonts[row]), round(float(self._glyphs.sizes[row]), 1)

    def ink_boxes(self, offsets: Sequence[int]) -> Floats:
        """Return (N, 4) tight boxes on the page, around the glyphs at some offsets in `text`."""
        return self._ink_boxes(self._glyphs.text_indices[self._rows[list(offsets)]])

    def hide(self, hidden: Mask) -> None:
        """Replace the masked characters with `HIDDEN`, so that no word continues into them."""
        codes = as_codes(self.text)
        codes[hidden] = ord(HIDDEN)
        self.text = as_text(codes)

    def _continues_on_next_line(self, word: str, stop: int) -> bool:
        """Return whether a word that ends its line at offset `stop` continues on the next."""
        following = self.text[stop + 1 : stop + 1 + LOOK_AHEAD]
        if word[-1] in HYPHENS and is_hyphenated(word, following):
            blocks, segment = self.blocks, self.blocks.segment_at(stop - 1)
            continues = following[0].islower() or blocks.next_segment(segment) == segment + 1
            return blocks.wraps_to_next(segment) or (
                continues and blocks.have_same_style(segment, segment + 1)
            )
        if not (is_ideograph(word) and is_ideograph(following)):
            return False
        blocks, segment = self.blocks, self.blocks.segment_at(stop - 1)
        if word in _SENTENCE_ENDS or following[0] in _BULLETS:
            return False
        is_next = blocks.next_segment(segment) == segment + 1
        return (
            is_next
            and blocks.have_same_style(segment, segment + 1)
            and blocks.reaches_margin(segment)
        )

    def words(self) -> Words:
        """Split `text` into words."""
        parts = _WORD.split(self.text)
        texts, afters = parts[1::2], parts[2::2]
        if not texts:
            return Words([], np.zeros((0, 4)), [], [], np.zeros((0, 2), np.intp))
        spans = np.fromiter(map(len, parts), np.intp).cumsum()[:-1].reshape(-1, 2)
        ends_line = np.zeros(len(texts), np.bool_)
        # Most gaps are already " " or "", so loop over only the others.
        for index in [n for n, gap in enumerate(afters[:-1]) if gap not in " "]:
            gap, word = afters[index], texts[index]
            ends_line[index] = "\n" in gap
            if gap == "\n" and self._continues_on_next_line(word, int(spans[index, 1])):
                afters[index] = ""
                if word[-1] in HYPHENS:
                    texts[index] = resolve_hyphen(word, texts[index + 1], self.text)
            else:
                afters[index] = "\n" if "\n" in gap else " " * any(map(str.isspace, gap))
        afters[-1] = "\n"
        lines = (ends_line.cumsum() - ends_line).tolist()
        return Words(_normalise_words(texts), self.boxes(spans), afters, lines, spans)
