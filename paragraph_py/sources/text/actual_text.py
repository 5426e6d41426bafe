"""Apply /ActualText, by which a PDF gives the text of a span of glyphs, such as a syllable.

PDFium would put that text in place of the span's first run only, and repeat it wherever it sorts
another run in between. So it is hidden from PDFium, and distributed over the span's glyphs here.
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
from paragraph_py.sources.pdf.objects import decode_pdf_string
from paragraph_py.sources.pdf.text_runs import Handle, TextRuns, unchecked_call
from paragraph_py.sources.text.glyphs import Glyphs, as_text, character_mask, replace_text
from paragraph_py.sources.text.scripts import is_combining_mark

LINE_BREAK_DISTANCE = 0.9  # ems, both down and sideways, at which a span has moved to a new line
MIN_INK_SIZE = 0.005  # ems; PDFium gives a glyph that draws nothing a thinner box
_KEY = b"ActualText"
_CONTROLS = re.compile("[\0-\x1f]")
_SYLLABLE = re.compile("[\u0590-\u109f\u1780-\u17ff\u200c\u200d]{1,8}")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]+")
_LAYOUT = re.compile("[-\\s\xad\u2010]")


class ActualTextSpans(NamedTuple):
    """The spans of one page that have an /ActualText."""

    texts: list[str]
    of_runs: Indices  # the span of each run, or -1


def _read_actual_text(mark: Handle) -> Any:
    """Return a content mark's /ActualText as a C array of bytes, or None if it has none."""
    length = ctypes.c_ulong()
    if not raw.FPDFPageObjMark_GetParamBlobValue(mark, _KEY, None, 0, length) or not length.value:
        return None
    value = (ctypes.c_ubyte * length.value)()
    raw.FPDFPageObjMark_GetParamBlobValue(mark, _KEY, value, len(value), length)
    return value


@contextmanager
def actual_text_removed(page: pdfium.PdfPage, runs: TextRuns) -> Iterator[ActualTextSpans]:
    """Remove every /ActualText from a page during the block, and yield the spans."""
    numbers: dict[bytes, int] = {}  # of each mark's span, by its address
    found: list[tuple[Handle, Handle, Any]] = []
    of_runs = np.full(len(runs.handles), -1, np.intp)
    counts = map(unchecked_call("FPDFPageObj_CountMarks", ctypes.c_int), runs.handles)
    for row, count in filter(itemgetter(1), enumerate(counts)):
        for depth in reversed(range(count)):  # the outermost span wins
            mark = raw.FPDFPageObj_GetMark(runs.handles[row], depth)
            if (address := bytes(mark)) not in numbers:
                numbers[address] = -1
                if value := _read_actual_text(mark):
                    numbers[address] = len(found)
                    found.append((runs.handles[row], mark, value))
            if numbers[address] >= 0:
                of_runs[row] = numbers[address]
    try:
        for run, mark, _ in found:
            raw.FPDFPageObjMark_RemoveParam(run, mark, _KEY)
        yield ActualTextSpans(
            [_CONTROLS.sub(" ", decode_pdf_string(bytes(value))) for *_, value in found], of_runs
        )
    finally:
        for run, mark, value in found:
            raw.FPDFPageObjMark_SetBlobParam(page.pdf, run, mark, _KEY, value, len(value))


def _merge_into_clusters(glyphs: Glyphs, rows: Indices, spans: Indices) -> None:
    """Make each span's glyphs one cluster, or one for each of its lines, in place."""
    along, below = glyphs.offsets(rows[:-1], glyphs.origins[rows[1:]])
    limit = LINE_BREAK_DISTANCE * glyphs.sizes[rows[1:]]
    starts_cluster = np.append(
        True, (np.diff(spans) != 0) | ((below > limit) & (abs(along) > limit))
    )
    starts, cluster_of = starts_cluster.nonzero()[0], starts_cluster.cumsum() - 1
    # Marks are shifted from the baseline, and may overhang the word before.
    weights = np.where(
        character_mask(is_combining_mark, glyphs.codes[rows]), -1, glyphs.advances[rows]
    )
    bases = rows[np.lexsort((-weights, cluster_of))[starts]][cluster_of]
    along, _ = glyphs.offsets(bases, glyphs.origins[rows])
    start = np.minimum.reduceat(np.where(weights > 0, along, 0), starts)[cluster_of]
    stop = np.maximum.reduceat(along + glyphs.advances[rows], starts)[cluster_of]
    glyphs.origins[rows] = glyphs.origins[bases] + start[:, None] * glyphs.directions[bases]
    glyphs.advances[rows], glyphs.starts_cluster[rows] = stop - start, starts_cluster


def _distribute_text(text: str, areas: list[float]) -> list[str]:
    """Split a span's text into a part for each glyph, given each glyph's area of ink."""
    if _SYLLABLE.fullmatch(text):  # whose glyphs are in another order than its characters
        largest = areas.index(max(areas))
        return [text * (n == largest) for n in range(len(areas))]
    # Avoid giving letters to a space's glyph, which has no ink to test for visibility.
    gets_text = [area > 0 or " " in text or not any(areas) for area in areas]
    edges = [-(-len(text) * n // sum(gets_text)) for n in accumulate(gets_text, initial=0)]
    return [text[start:stop] for start, stop in pairwise(edges)]


def apply_actual_text(
    glyphs: Glyphs, spans: ActualTextSpans, ink_boxes: Callable[[Indices], Floats]
) -> Glyphs:
    """Distribute each span's text over its glyphs, so that hiding a glyph hides its part."""
    span_of = spans.of_runs[glyphs.runs]
    if not len(rows := (span_of >= 0).nonzero()[0]):
        return glyphs
    ink, all_drawn = ink_boxes(glyphs.text_indices[rows]), as_text(glyphs.codes[rows])
    sides, numbers = ink[:, 2:] - ink[:, :2], span_of[rows].tolist()
    areas = (sides.prod(axis=1) * (sides.min(axis=1) > MIN_INK_SIZE * glyphs.sizes[rows])).tolist()
    shares, is_kept = list(all_drawn), np.zeros(len(rows), np.bool_)
    owners = list(range(len(rows)))  # the glyph that takes over each one's box
    span_edges = np.diff(span_of[rows], prepend=-1, append=-1).nonzero()[0].tolist()
    for start, stop in pairwise(span_edges):
        text, drawn = spans.texts[numbers[start]], all_drawn[start:stop]
        # A span that only undoes a line break adds nothing to what the glyphs say.
        if not text or (text.isascii() and _LAYOUT.sub("", text) == _LAYOUT.sub("", drawn) != ""):
            continue
        shares[start:stop], is_kept[start:stop] = _distribute_text(text, areas[start:stop]), True
        owner = next(n for n in range(start, stop) if shares[n])
        for n in range(start, stop):
            owners[n] = owner = n if shares[n] else owner
        if drawn.isspace() and _INVISIBLE.fullmatch(text):  # drawn as a zero-width space
            glyphs.advances[rows[start:stop]] = 0
    if is_kept.any():
        _merge_into_clusters(glyphs, rows[is_kept], span_of[rows[is_kept]])
    np.minimum.at(glyphs.boxes[:, :2], rows[owners], glyphs.boxes[rows, :2])
    np.maximum.at(glyphs.boxes[:, 2:], rows[owners], glyphs.boxes[rows, 2:])
    return replace_text(glyphs, dict(zip(rows.tolist(), shares)))
