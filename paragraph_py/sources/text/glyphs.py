"""The glyphs that a page draws, in the order in which it draws them."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from paragraph_py.geometry import Floats, Indices, Mask, Matrix
from paragraph_py.sources.pdf.text_runs import TextRuns, page_boxes, unchecked
from paragraph_py.sources.text.scripts import is_shaped

Codes = NDArray[np.uint32]

MAX_CHARACTERS = 200_000  # read from a page; a newspaper's has 30,000
BATCH = 512  # characters that are asked about at a time
SPACE = ord(" ")
OVERHANG = 0.3  # ems by which a letter's ink, such as an italic f's, may pass its advance
USUAL_ADVANCE = 0.5  # ems
ODD_ADVANCES = 0.12, 1.6  # ems: a font whose mean is outside these misstates its size
_LINE_END_HYPHEN = 2, 0xFFFE  # what PDFium puts in a hyphen's place


@dataclass
class Glyphs:
    """A row for each character. Places and lengths are in points on the page, with y down.

    A cluster is the characters that are drawn as one: a ligature, or a syllable. Its rows are
    adjacent, and share their origin and advance.
    """

    codes: Codes
    places: Indices  # in PDFium's text
    runs: Indices  # in the page's `TextRuns`
    fonts: Indices  # likewise
    origins: Floats  # (N, 2) on the baseline
    directions: Floats  # (N, 2) unit vectors along it
    advances: Floats
    sizes: Floats  # of an em
    boxes: Floats  # (N, 4) left, top, right, bottom, as high as the font
    leading: Mask  # the first of its cluster
    upright: Mask  # it stands in a column of vertical writing

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Indices | Mask) -> Glyphs:
        rows = rows.nonzero()[0] if rows.dtype == np.bool_ else rows
        return Glyphs(*(column.take(rows, axis=0) for column in vars(self).values()))

    @property
    def clusters(self) -> Indices:
        """(N,) the number of each row's cluster."""
        return self.leading.cumsum() - 1

    def offsets(self, rows: Indices, points: Floats) -> tuple[Floats, Floats]:
        """How far some points lie along the baselines of some glyphs, and how far below them."""
        step, way = points - self.origins.take(rows, axis=0), self.directions.take(rows, axis=0)
        x, y, cos, sin = step[..., 0], step[..., 1], way[..., 0], way[..., 1]
        return x * cos + y * sin, y * cos - x * sin


def as_text(codes: Codes) -> str:
    """The string of some code points."""
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def as_codes(text: str) -> Codes:
    """The code points of a string."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").copy()


@cache
def _table_of(test: Callable[[str], object]) -> NDArray[np.int8]:
    """For each code point 1 if it passes a test, -1 if not, and 0 until it has been tried."""
    return np.zeros(0x20001, np.int8)


def where(test: Callable[[str], object], codes: Codes) -> Mask:
    """Which characters pass a test, which is remembered. All from U+20000 on count as that one."""
    table = _table_of(test)
    if not (found := table.take(codes, mode="clip")).all():
        for code in set(np.minimum(codes[found == 0], len(table) - 1).tolist()):
            table[code] = 1 if test(chr(code)) else -1
        found = table.take(codes, mode="clip")
    return found > 0


@cache
def _scratch(width: int, apart: bool) -> tuple[Any, list[list[Any]]]:
    """Room for a batch of records, and a pointer to each, or to each of its values `apart`."""
    kind = ctypes.c_double if apart else ctypes.c_float
    room, size = (kind * width * BATCH)(), ctypes.sizeof(kind)
    fields = (
        range(n * size, ctypes.sizeof(room), width * size) for n in range(width if apart else 1)
    )
    return room, [[ctypes.byref(room, offset) for offset in field] for field in fields]


def _returned(name: str, result: Any, text: pdfium.PdfTextPage, places: list[int]) -> list[Any]:
    """What a call returns for each of some characters."""
    return list(map(unchecked(name, result), repeat(ctypes.byref(text.raw.contents)), places))


def _written(
    name: str, text: pdfium.PdfTextPage, places: list[int], width: int, *, apart: bool = False
) -> Floats:
    """(N, width) what a call writes for each character: a record of floats, or doubles `apart`."""
    call, handle = unchecked(name, ctypes.c_int), ctypes.byref(text.raw.contents)
    (room, pointers), values = _scratch(width, apart), np.empty((len(places), width))
    written = np.frombuffer(room, np.float64 if apart else np.float32).reshape(BATCH, width)
    for start in range(0, len(places), BATCH):
        batch = places[start : start + BATCH]
        deque(map(call, repeat(handle), batch, *pointers), 0)
        values[start : start + BATCH] = written[: len(batch)]
    values[~np.isfinite(values)] = 0
    return values


def ink_boxes(text: pdfium.PdfTextPage, places: Indices, to_page: Matrix) -> Floats:
    """(N, 4) on the page, close around the glyphs at some places in PDFium's text."""
    sides = _written("FPDFText_GetCharBox", text, places.tolist(), 4, apart=True)
    return page_boxes(sides[:, [0, 2, 1, 3]], to_page)


def _codes(text: pdfium.PdfTextPage) -> Codes:
    """One for each of PDFium's characters. Surrogates stay apart."""
    count = min(max(text.count_chars(), 0), MAX_CHARACTERS)
    units = (ctypes.c_ushort * (2 * count + 1))()
    if raw.FPDFText_GetText(text, 0, count, units) == count + 1:
        codes = np.frombuffer(memoryview(units), np.uint16, count).astype(np.uint32)
    else:  # that call skips control codes
        found = _returned("FPDFText_GetUnicode", ctypes.c_uint, text, list(range(count)))
        codes = np.array(found, np.uint32)
    for place in ((codes == _LINE_END_HYPHEN[0]) | (codes == _LINE_END_HYPHEN[1])).nonzero()[0]:
        is_hyphen = raw.FPDFText_IsHyphen(text, int(place))
        codes[place] = ord("-") if is_hyphen else raw.FPDFText_GetUnicode(text, int(place))
    codes[codes > 0x10FFFF] = 0
    return codes


def _frames(
    text: pdfium.PdfTextPage, places: Indices, runs: Indices, to_page: Matrix
) -> tuple[Floats, Floats]:
    """The direction and the size of characters, which are asked for once for each run."""
    starts = np.diff(runs, prepend=-1) != 0
    firsts, of = places[starts].tolist(), starts.cumsum() - 1
    sizes = np.array(_returned("FPDFText_GetFontSize", ctypes.c_double, text, firsts))
    matrices = _written("FPDFText_GetMatrix", text, firsts, 6) * np.nan_to_num(sizes)[:, None]
    along, up = (matrices[:, n : n + 2] @ to_page[:2, :2].T for n in (0, 2))
    length = np.hypot(*along.T)[:, None]
    directions = np.where(length > 0, along / np.maximum(length, 1e-30), [1, 0])
    heights = np.abs(directions[:, 0] * up[:, 1] - directions[:, 1] * up[:, 0])
    return directions.take(of, axis=0), np.maximum(heights, 1e-6)[of]


def _advances(origins: Floats, directions: Floats, boxes: Floats) -> Floats:
    """How far glyphs reach. The box of a slanting one is too large, but has the right middle."""
    (cos, sin), (x, y), (left, top, right, bottom) = directions.T, origins.T, boxes.T
    middle = ((left + right) / 2 - x) * cos + ((top + bottom) / 2 - y) * sin
    half = ((right - left) * np.abs(cos) + (bottom - top) * np.abs(sin)) / 2
    return np.maximum(middle + np.where(np.abs(cos * sin) < 0.01, half, middle), 0)


def _correct_sizes(glyphs: Glyphs) -> None:
    """A Type 3 font, such as TeX's bitmaps, may be drawn to any scale."""
    counted = (glyphs.advances > 0) & (glyphs.codes != SPACE)
    total = np.bincount(glyphs.fonts, glyphs.advances / glyphs.sizes * counted)
    mean = total / np.maximum(np.bincount(glyphs.fonts, counted), 1)
    is_odd = (mean > 0) & ((mean < ODD_ADVANCES[0]) | (mean > ODD_ADVANCES[1]))
    glyphs.sizes *= np.where(is_odd, mean / USUAL_ADVANCE, 1)[glyphs.fonts]


def _trim_overhangs(glyphs: Glyphs, rows: Indices, runs: TextRuns) -> None:
    """Where PDFium sees a gap after a glyph, take its advance from its font, not from its box."""
    along, _ = glyphs.offsets(rows, glyphs.origins[np.minimum(rows + 1, len(glyphs) - 1)])
    rows = rows[np.abs(along - glyphs.advances[rows]) < OVERHANG / 2 * glyphs.sizes[rows]]
    width = ctypes.c_float()
    for row in rows[~where(is_shaped, glyphs.codes[rows]) & (glyphs.codes[rows] > SPACE)].tolist():
        font, size = runs.fonts[glyphs.runs[row]], glyphs.sizes[row]
        if raw.FPDFFont_GetGlyphWidth(font, int(glyphs.codes[row]), 1, width) and width.value:
            reach = glyphs.advances[row]
            glyphs.advances[row] = min(max(width.value * size, reach - OVERHANG * size), reach)


def read_glyphs(text: pdfium.PdfTextPage, runs: TextRuns, to_page: Matrix) -> Glyphs:
    """Ask PDFium for a page's characters, less the spaces and line breaks that it makes up."""
    codes = _codes(text)
    made_up = np.zeros(len(codes) + 1, np.bool_)
    blank = ((codes == SPACE) | (codes == ord("\r")) | (codes == ord("\n"))).nonzero()[0]
    made_up[blank] = _returned("FPDFText_IsGenerated", ctypes.c_int, text, blank.tolist())
    places = (~made_up[:-1]).nonzero()[0]
    owners = _returned("FPDFText_GetTextObject", ctypes.c_size_t, text, places.tolist())
    rows = runs.rows_of(np.array(owners, np.uint64))
    # PDFium sorts the runs of what it takes for a line, which mixes columns and copies.
    order = rows.argsort(kind="stable")[np.count_nonzero(rows < 0) :]
    places, rows = places[order], rows[order]
    listed = places.tolist()
    origins = _written("FPDFText_GetCharOrigin", text, listed, 2, apart=True)
    origins = origins @ to_page[:2, :2].T + to_page[:2, 2]
    boxes = page_boxes(_written("FPDFText_GetLooseCharBox", text, listed, 4), to_page)
    directions, sizes = _frames(text, places, rows, to_page)
    leading = np.ones(len(places), np.bool_)
    # The characters of one glyph have one box. A letter may share only its origin with its mark.
    shared = ((origins[1:, 0] == origins[:-1, 0]) & (rows[1:] == rows[:-1])).nonzero()[0]
    leading[shared + 1] = (boxes[shared] != boxes[shared + 1]).any(axis=1)
    leading[shared + 1] |= origins[shared, 1] != origins[shared + 1, 1]
    advances, fonts = _advances(origins, directions, boxes), runs.font_numbers[rows]
    upright = np.zeros(len(places), np.bool_)
    glyphs = Glyphs(
        codes[places], places, rows, fonts, origins, directions, advances, sizes, boxes, leading,
        upright,
    )  # fmt: skip
    if not len(glyphs):
        return glyphs
    _correct_sizes(glyphs)
    _trim_overhangs(glyphs, made_up[places + 1].nonzero()[0], runs)
    return glyphs


def respelt(glyphs: Glyphs, spellings: dict[int, str]) -> Glyphs:
    """Give some rows other text, of any length."""
    if not spellings:
        return glyphs
    rows, counts = sorted(spellings), np.ones(len(glyphs), np.intp)
    counts[rows] = [len(spellings[row]) for row in rows]
    changed = np.zeros(len(glyphs), np.bool_)
    changed[rows] = True
    clusters = glyphs.clusters.repeat(counts)
    glyphs = glyphs[np.arange(len(glyphs)).repeat(counts)]
    glyphs.codes[changed.repeat(counts)] = as_codes("".join(map(spellings.__getitem__, rows)))
    glyphs.leading = np.diff(clusters, prepend=-1) != 0
    return glyphs
