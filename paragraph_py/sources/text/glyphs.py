"""Read a page's glyphs from PDFium into arrays, in the order in which the page draws them."""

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
from paragraph_py.sources.pdf.text_runs import TextRuns, transform_boxes, unchecked_call
from paragraph_py.sources.text.scripts import is_shaped

Codes = NDArray[np.uint32]

MAX_CHARACTERS = 200_000  # read from a page; a newspaper's has 30,000
BATCH_SIZE = 512  # characters that PDFium is queried about at a time
SPACE = ord(" ")
MAX_OVERHANG = 0.3  # ems by which a letter's ink, such as an italic f's, may pass its advance
USUAL_ADVANCE = 0.5  # ems
PLAUSIBLE_ADVANCES = 0.12, 1.6  # ems: a font whose mean is outside these misstates its size
_LINE_END_HYPHEN = 2, 0xFFFE  # the codes that PDFium substitutes for such a hyphen


@dataclass
class Glyphs:
    """A table with one row per character. Positions and lengths are in page points, with y down.

    A cluster is the characters that are drawn as one: a ligature, or a syllable. Its rows are
    adjacent, and share their origin and advance.
    """

    codes: Codes
    text_indices: Indices  # in PDFium's text page
    runs: Indices  # indices into the page's `TextRuns`
    fonts: Indices  # its `font_numbers`
    origins: Floats  # (N, 2) on the baseline
    directions: Floats  # (N, 2) unit vectors along it
    advances: Floats
    sizes: Floats  # the font size: one em
    boxes: Floats  # (N, 4) left, top, right, bottom, as high as the font
    starts_cluster: Mask  # whether the row is the first of its cluster
    is_vertical: Mask  # whether it stands upright in a column of vertical writing

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Indices | Mask) -> Glyphs:
        rows = rows.nonzero()[0] if rows.dtype == np.bool_ else rows
        return Glyphs(*(column.take(rows, axis=0) for column in vars(self).values()))

    @property
    def clusters(self) -> Indices:
        """(N,) the index of each row's cluster."""
        return self.starts_cluster.cumsum() - 1

    def offsets(self, rows: Indices, points: Floats) -> tuple[Floats, Floats]:
        """Return how far `points` lie along the baselines of the glyphs in `rows`, and below."""
        step = points - self.origins.take(rows, axis=0)
        direction = self.directions.take(rows, axis=0)
        x, y, cos, sin = step[..., 0], step[..., 1], direction[..., 0], direction[..., 1]
        return x * cos + y * sin, y * cos - x * sin


def as_text(codes: Codes) -> str:
    """Return the string for an array of code points."""
    return codes.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


def as_codes(text: str) -> Codes:
    """Return a string's code points as an array."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").copy()


@cache
def _lookup_table(test: Callable[[str], object]) -> NDArray[np.int8]:
    """Return a test's cache, by code point: 1 if it passes, -1 if it fails, 0 if untried."""
    return np.zeros(0x20001, np.int8)


def character_mask(test: Callable[[str], object], codes: Codes) -> Mask:
    """Return a mask of the code points that pass a test, whose results are cached.

    Every code point from U+20000 on is treated as U+20000.
    """
    table = _lookup_table(test)
    if not (found := table.take(codes, mode="clip")).all():
        for code in set(np.minimum(codes[found == 0], len(table) - 1).tolist()):
            table[code] = 1 if test(chr(code)) else -1
        found = table.take(codes, mode="clip")
    return found > 0


@cache
def _scratch_buffer(width: int, separate: bool) -> tuple[Any, list[list[Any]]]:
    """Return a buffer for a batch of records, and pointers to each record or `separate` field."""
    kind = ctypes.c_double if separate else ctypes.c_float
    buffer, size = (kind * width * BATCH_SIZE)(), ctypes.sizeof(kind)
    fields = (
        range(n * size, ctypes.sizeof(buffer), width * size)
        for n in range(width if separate else 1)
    )
    return buffer, [[ctypes.byref(buffer, offset) for offset in field] for field in fields]


def _query_results(
    name: str, result: Any, text: pdfium.PdfTextPage, text_indices: list[int]
) -> list[Any]:
    """Call a PDFium function for each of some characters, and return its results."""
    return list(
        map(unchecked_call(name, result), repeat(ctypes.byref(text.raw.contents)), text_indices)
    )


def _query_outputs(
    name: str,
    text: pdfium.PdfTextPage,
    text_indices: list[int],
    width: int,
    *,
    separate: bool = False,
) -> Floats:
    """Call a PDFium function for each of N characters, and return its (N, width) outputs.

    The function writes one struct of floats or, with `separate`, a double through each of its
    pointers.
    """
    call, handle = unchecked_call(name, ctypes.c_int), ctypes.byref(text.raw.contents)
    buffer, pointers = _scratch_buffer(width, separate)
    values = np.empty((len(text_indices), width))
    written = np.frombuffer(buffer, np.float64 if separate else np.float32).reshape(
        BATCH_SIZE, width
    )
    for start in range(0, len(text_indices), BATCH_SIZE):
        batch = text_indices[start : start + BATCH_SIZE]
        deque(map(call, repeat(handle), batch, *pointers), 0)
        values[start : start + BATCH_SIZE] = written[: len(batch)]
    values[~np.isfinite(values)] = 0
    return values


def ink_boxes(text: pdfium.PdfTextPage, text_indices: Indices, user_to_page: Matrix) -> Floats:
    """Return (N, 4) tight boxes on the page, around the glyphs at some indices in PDFium's text."""
    sides = _query_outputs("FPDFText_GetCharBox", text, text_indices.tolist(), 4, separate=True)
    return transform_boxes(sides[:, [0, 2, 1, 3]], user_to_page)


def _read_codes(text: pdfium.PdfTextPage) -> Codes:
    """Return a code for each of PDFium's characters. Surrogate pairs are not joined."""
    count = min(max(text.count_chars(), 0), MAX_CHARACTERS)
    units = (ctypes.c_ushort * (2 * count + 1))()
    if raw.FPDFText_GetText(text, 0, count, units) == count + 1:
        codes = np.frombuffer(memoryview(units), np.uint16, count).astype(np.uint32)
    else:  # that call skips control codes
        found = _query_results("FPDFText_GetUnicode", ctypes.c_uint, text, list(range(count)))
        codes = np.array(found, np.uint32)
    substitutes = (codes == _LINE_END_HYPHEN[0]) | (codes == _LINE_END_HYPHEN[1])
    for index in substitutes.nonzero()[0].tolist():
        is_hyphen = raw.FPDFText_IsHyphen(text, index)
        codes[index] = ord("-") if is_hyphen else raw.FPDFText_GetUnicode(text, index)
    codes[codes > 0x10FFFF] = 0
    return codes


def _directions_and_sizes(
    text: pdfium.PdfTextPage, text_indices: Indices, runs: Indices, user_to_page: Matrix
) -> tuple[Floats, Floats]:
    """Return the characters' (N, 2) directions and (N,) font sizes, queried once per run."""
    starts = np.diff(runs, prepend=-1) != 0
    firsts, run_of = text_indices[starts].tolist(), starts.cumsum() - 1
    sizes = np.array(_query_results("FPDFText_GetFontSize", ctypes.c_double, text, firsts))
    matrices = _query_outputs("FPDFText_GetMatrix", text, firsts, 6) * np.nan_to_num(sizes)[:, None]
    along, up = (matrices[:, n : n + 2] @ user_to_page[:2, :2].T for n in (0, 2))
    length = np.hypot(*along.T)[:, None]
    directions = np.where(length > 0, along / np.maximum(length, 1e-30), [1, 0])
    heights = np.abs(directions[:, 0] * up[:, 1] - directions[:, 1] * up[:, 0])
    return directions.take(run_of, axis=0), np.maximum(heights, 1e-6)[run_of]


def _advances(origins: Floats, directions: Floats, boxes: Floats) -> Floats:
    """Return (N,) advance widths. A rotated glyph's box is too large, but its centre is right."""
    (cos, sin), (x, y), (left, top, right, bottom) = directions.T, origins.T, boxes.T
    middle = ((left + right) / 2 - x) * cos + ((top + bottom) / 2 - y) * sin
    half = ((right - left) * np.abs(cos) + (bottom - top) * np.abs(sin)) / 2
    return np.maximum(middle + np.where(np.abs(cos * sin) < 0.01, half, middle), 0)


def _correct_sizes(glyphs: Glyphs) -> None:
    """Correct, in place, the sizes of Type 3 fonts such as TeX's, which may use any scale."""
    counted = (glyphs.advances > 0) & (glyphs.codes != SPACE)
    total = np.bincount(glyphs.fonts, glyphs.advances / glyphs.sizes * counted)
    mean = total / np.maximum(np.bincount(glyphs.fonts, counted), 1)
    is_misstated = (mean > 0) & ((mean < PLAUSIBLE_ADVANCES[0]) | (mean > PLAUSIBLE_ADVANCES[1]))
    glyphs.sizes *= np.where(is_misstated, mean / USUAL_ADVANCE, 1)[glyphs.fonts]


def _trim_overhangs(glyphs: Glyphs, rows: Indices, runs: TextRuns) -> None:
    """Take the advances of the glyphs in `rows`, which precede gaps, from their fonts.

    A glyph's box includes any overhanging ink, which would hide the gap.
    """
    along, _ = glyphs.offsets(rows, glyphs.origins[np.minimum(rows + 1, len(glyphs) - 1)])
    rows = rows[np.abs(along - glyphs.advances[rows]) < MAX_OVERHANG / 2 * glyphs.sizes[rows]]
    width = ctypes.c_float()
    codes = glyphs.codes[rows]
    for row in rows[~character_mask(is_shaped, codes) & (codes > SPACE)].tolist():
        font, size = runs.fonts[glyphs.runs[row]], glyphs.sizes[row]
        if raw.FPDFFont_GetGlyphWidth(font, int(glyphs.codes[row]), 1, width) and width.value:
            reach = glyphs.advances[row]
            glyphs.advances[row] = min(max(width.value * size, reach - MAX_OVERHANG * size), reach)


def read_glyphs(text: pdfium.PdfTextPage, runs: TextRuns, user_to_page: Matrix) -> Glyphs:
    """Read a page's characters from PDFium, without the spaces and line breaks that it invents."""
    codes = _read_codes(text)
    is_generated = np.zeros(len(codes) + 1, np.bool_)
    blank = ((codes == SPACE) | (codes == ord("\r")) | (codes == ord("\n"))).nonzero()[0]
    is_generated[blank] = _query_results("FPDFText_IsGenerated", ctypes.c_int, text, blank.tolist())
    text_indices = (~is_generated[:-1]).nonzero()[0]
    owners = _query_results("FPDFText_GetTextObject", ctypes.c_size_t, text, text_indices.tolist())
    rows = runs.rows_of(np.array(owners, np.uint64))
    # Restore the drawing order. PDFium sorts the runs of what it takes for a line, which mixes up
    # columns and overprinted copies.
    order = rows.argsort(kind="stable")[np.count_nonzero(rows < 0) :]
    text_indices, rows = text_indices[order], rows[order]
    listed = text_indices.tolist()
    origins = _query_outputs("FPDFText_GetCharOrigin", text, listed, 2, separate=True)
    origins = origins @ user_to_page[:2, :2].T + user_to_page[:2, 2]
    boxes = transform_boxes(
        _query_outputs("FPDFText_GetLooseCharBox", text, listed, 4), user_to_page
    )
    directions, sizes = _directions_and_sizes(text, text_indices, rows, user_to_page)
    starts_cluster = np.ones(len(text_indices), np.bool_)
    # The characters of one glyph have one box. A letter may share only its origin with its mark.
    shared = ((origins[1:, 0] == origins[:-1, 0]) & (rows[1:] == rows[:-1])).nonzero()[0]
    starts_cluster[shared + 1] = (boxes[shared] != boxes[shared + 1]).any(axis=1)
    starts_cluster[shared + 1] |= origins[shared, 1] != origins[shared + 1, 1]
    advances, fonts = _advances(origins, directions, boxes), runs.font_numbers[rows]
    is_vertical = np.zeros(len(text_indices), np.bool_)
    glyphs = Glyphs(
        codes[text_indices], text_indices, rows, fonts, origins, directions, advances, sizes,
        boxes, starts_cluster, is_vertical,
    )  # fmt: skip
    if not len(glyphs):
        return glyphs
    _correct_sizes(glyphs)
    _trim_overhangs(glyphs, is_generated[text_indices + 1].nonzero()[0], runs)
    return glyphs


def replace_text(glyphs: Glyphs, replacements: dict[int, str]) -> Glyphs:
    """Return the glyphs with some rows' characters replaced by strings of any length."""
    if not replacements:
        return glyphs
    rows, counts = sorted(replacements), np.ones(len(glyphs), np.intp)
    counts[rows] = [len(replacements[row]) for row in rows]
    changed = np.zeros(len(glyphs), np.bool_)
    changed[rows] = True
    clusters = glyphs.clusters.repeat(counts)
    glyphs = glyphs[np.arange(len(glyphs)).repeat(counts)]
    glyphs.codes[changed.repeat(counts)] = as_codes("".join(map(replacements.__getitem__, rows)))
    glyphs.starts_cluster = np.diff(clusters, prepend=-1) != 0
    return glyphs
