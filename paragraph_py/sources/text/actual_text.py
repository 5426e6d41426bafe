"""Glyphs for which a PDF gives other text, as `ActualText`: syllables, ligatures and the like.

PDFium would put that text in the place of the span's first run alone, and repeat it where it sorts
another run between. So it is kept from PDFium, and laid over the span's true glyphs here.
"""

from __future__ import annotations

import ctypes
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import accumulate, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.geometry import Floats, Indices
from paragraph_py.sources.pdf.objects import decoded
from paragraph_py.sources.pdf.text_runs import Handle, TextRuns, unchecked
from paragraph_py.sources.text.glyphs import Glyphs, as_text, respelt, where
from paragraph_py.sources.text.scripts import is_mark

NEW_LINE = 0.9  # ems below the last glyph, and as far back: a span goes on in another line
NO_INK = 0.005  # ems: PDFium gives a glyph that draws nothing a thinner box
_KEY = b"ActualText"
_CONTROLS = re.compile("[\0-\x1f]")
_SYLLABLE = re.compile("[\u0590-\u109f\u1780-\u17ff\u200c\u200d]{1,8}")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_LAYOUT = re.compile("[-\\s\xad\u2010]")


class Spans(NamedTuple):
    """A page's spans."""

    texts: list[str]
    of_runs: Indices  # the span of each run, or -1


def _value(mark: Handle) -> Any:
    """The bytes of a mark's text, as a C array; None if it has none."""
    length = ctypes.c_ulong()
    if not raw.FPDFPageObjMark_GetParamBlobValue(mark, _KEY, None, 0, length) or not length.value:
        return None
    value = (ctypes.c_ubyte * length.value)()
    raw.FPDFPageObjMark_GetParamBlobValue(mark, _KEY, value, len(value), length)
    return value


@contextmanager
def set_aside(page: pdfium.PdfPage, runs: TextRuns) -> Iterator[Spans]:
    """Take the spans' texts out of a page during a block."""
    numbers: dict[bytes, int] = {}  # of each mark's span, by its address
    found: list[tuple[Handle, Handle, Any]] = []
    of_runs = np.full(len(runs.handles), -1, np.intp)
    counts = map(unchecked("FPDFPageObj_CountMarks", ctypes.c_int), runs.handles)
    for row, count in filter(itemgetter(1), enumerate(counts)):
        for depth in reversed(range(count)):  # the outermost span has the last word
            mark = raw.FPDFPageObj_GetMark(runs.handles[row], depth)
            if (address := bytes(mark)) not in numbers:
                numbers[address] = -1
                if value := _value(mark):
                    numbers[address] = len(found)
                    found.append((runs.handles[row], mark, value))
            if numbers[address] >= 0:
                of_runs[row] = numbers[address]
    try:
        for run, mark, _ in found:
            raw.FPDFPageObjMark_RemoveParam(run, mark, _KEY)
        yield Spans([_CONTROLS.sub(" ", decoded(bytes(value))) for *_, value in found], of_runs)
    finally:
        for run, mark, value in found:
            raw.FPDFPageObjMark_SetBlobParam(page.pdf, run, mark, _KEY, value, len(value))


def _as_clusters(glyphs: Glyphs, rows: Indices, spans: Indices) -> None:
    """Make one cluster of each span's glyphs, or of those in each of its lines."""
    along, below = glyphs.offsets(rows[:-1], glyphs.origins[rows[1:]])
    limit = NEW_LINE * glyphs.sizes[rows[1:]]
    leading = np.append(True, (np.diff(spans) != 0) | ((below > limit) & (abs(along) > limit)))
    starts, of = leading.nonzero()[0], leading.cumsum() - 1
    # Marks are shifted from the baseline, and may overhang the word before.
    weights = np.where(where(is_mark, glyphs.codes[rows]), -1, glyphs.advances[rows])
    bases = rows[np.lexsort((-weights, of))[starts]][of]
    along, _ = glyphs.offsets(bases, glyphs.origins[rows])
    start = np.minimum.reduceat(np.where(weights > 0, along, 0), starts)[of]
    stop = np.maximum.reduceat(along + glyphs.advances[rows], starts)[of]
    glyphs.origins[rows] = glyphs.origins[bases] + start[:, None] * glyphs.directions[bases]
    glyphs.advances[rows], glyphs.leading[rows] = stop - start, leading


def _shares(text: str, areas: list[float]) -> list[str]:
    """The part of a span's text for each of its glyphs, which have some areas of ink."""
    if _SYLLABLE.fullmatch(text):  # whose glyphs are in another order than its characters
        largest = areas.index(max(areas))
        return [text * (n == largest) for n in range(len(areas))]
    # A space's glyph has no ink by which to tell that a letter shows.
    takes = [area > 0 or " " in text or not any(areas) for area in areas]
    edges = [-(-len(text) * n // sum(takes)) for n in accumulate(takes, initial=0)]
    return [text[start:stop] for start, stop in pairwise(edges)]


def with_spans(glyphs: Glyphs, spans: Spans, ink_boxes: Callable[[Indices], Floats]) -> Glyphs:
    """Share out each span's text among its glyphs, so that a hidden glyph still hides its share."""
    own = spans.of_runs[glyphs.runs]
    if not len(rows := (own >= 0).nonzero()[0]):
        return glyphs
    ink, all_drawn = ink_boxes(glyphs.places[rows]), as_text(glyphs.codes[rows])
    sides, numbers = ink[:, 2:] - ink[:, :2], own[rows].tolist()
    areas = (sides.prod(axis=1) * (sides.min(axis=1) > NO_INK * glyphs.sizes[rows])).tolist()
    shares, is_kept = list(all_drawn), np.zeros(len(rows), np.bool_)
    takers = list(range(len(rows)))  # of each glyph's box
    for start, stop in pairwise(np.diff(own[rows], prepend=-1, append=-1).nonzero()[0].tolist()):
        text, drawn = spans.texts[numbers[start]], all_drawn[start:stop]
        # A span that only mends a line break says nothing that the glyphs do not.
        if not text or (text.isascii() and _LAYOUT.sub("", text) == _LAYOUT.sub("", drawn) != ""):
            continue
        shares[start:stop], is_kept[start:stop] = _shares(text, areas[start:stop]), True
        taker = next(n for n in range(start, stop) if shares[n])
        for n in range(start, stop):
            takers[n] = taker = n if shares[n] else taker
        if drawn.isspace() and _INVISIBLE.fullmatch(text):  # drawn as a space that takes no room
            glyphs.advances[rows[start:stop]] = 0
    if is_kept.any():
        _as_clusters(glyphs, rows[is_kept], own[rows[is_kept]])
    np.minimum.at(glyphs.boxes[:, :2], rows[takers], glyphs.boxes[rows, :2])
    np.maximum.at(glyphs.boxes[:, 2:], rows[takers], glyphs.boxes[rows, 2:])
    return respelt(glyphs, dict(zip(rows.tolist(), shares)))
