"""Text that PDFium drops in silence, because neither the PDF nor the machine has its font."""

from __future__ import annotations

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

Handle = Any  # PDFium's pointer to a font, a run of text or another object

SAMPLED_RUNS = 24  # of each font, evenly spread; reading one run takes a pass over the page's text
MIN_LOST_LETTERS = 3  # in the sample; a stray symbol or two changes nothing
MIN_EMPTY_RUNS = 10  # fewer may well be spaces
MAX_NAME_BYTES = 128  # the PDF standard allows 127
UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)  # as OCR's text is


def _runs(page: pdfium.PdfPage) -> Iterator[tuple[Handle, Handle]]:
    """Each run of text with its font. `get_objects` would take several times as long."""
    handle = page.raw
    waiting = [raw.FPDFPage_GetObject(handle, i) for i in range(raw.FPDFPage_CountObjects(handle))]
    while waiting:
        item = waiting.pop()
        if font := raw.FPDFTextObj_GetFont(item):
            yield item, font
        else:
            inside = range(raw.FPDFFormObj_CountObjects(item))  # -1 for all but forms
            waiting += (raw.FPDFFormObj_GetObject(item, i) for i in inside)


def _text(run: Handle, text_page: pdfium.PdfTextPage) -> str:
    size = raw.FPDFTextObj_GetText(run, text_page, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFTextObj_GetText(run, text_page, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore")


def _draws(font: Handle, letter: str) -> bool:
    return bool(raw.FPDFFont_GetGlyphPath(font, ord(letter), 1))


def _is_empty(run: Handle) -> bool:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(run, left, bottom, right, top)
    return left.value == right.value and bottom.value == top.value


def _is_composite(font: Handle) -> bool:
    """Such a font, the kind for large scripts, gives a whole em to any code that it lacks."""
    width = ctypes.c_float()
    raw.FPDFFont_GetGlyphWidth(font, ord("中"), 1, width)
    return width.value > 0.9


def _loses_text(font: Handle, runs: list[Handle], text_page: pdfium.PdfTextPage) -> bool:
    sample = runs[:: -(-len(runs) // SAMPLED_RUNS)]
    text = "".join(_text(run, text_page) for run in sample)
    lost = [letter for letter in set(text) if letter.isalnum() and not _draws(font, letter)]
    if sum(map(text.count, lost)) >= MIN_LOST_LETTERS:
        return True
    # Letters that are placed one by one leave no text when they vanish, just as a space does.
    empty = sum(map(_is_empty, sample))
    return empty >= max(MIN_EMPTY_RUNS, 0.7 * len(sample)) and _is_composite(font)


def _name(font: Handle) -> str:
    buffer = ctypes.create_string_buffer(MAX_NAME_BYTES)
    raw.FPDFFont_GetBaseFontName(font, buffer, MAX_NAME_BYTES)
    return buffer.value.decode("utf-8", "backslashreplace") or "(unnamed)"


def missing_fonts(page: pdfium.PdfPage) -> tuple[str, ...]:
    """Name the fonts that a page does not embed, and whose stand-ins lack its letters."""
    fonts: dict[bytes, Handle] = {}
    runs: dict[bytes, list[Handle]] = defaultdict(list)
    for run, font in _runs(page):
        if raw.FPDFFont_GetIsEmbedded(font) or raw.FPDFTextObj_GetTextRenderMode(run) in UNPAINTED:
            continue
        fonts[address := bytes(font)] = font
        runs[address].append(run)
    if not fonts:
        return ()
    with closing(page.get_textpage()) as text_page:
        names = {
            _name(font) for at, font in fonts.items() if _loses_text(font, runs[at], text_page)
        }
    return tuple(sorted(names))
