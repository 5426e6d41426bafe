"""Detect text that PDFium silently drops because neither the PDF nor this machine has its font."""

from __future__ import annotations

import ctypes
from collections import defaultdict
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.sources.pdf.text_runs import Handle, TextRuns, is_painted

SAMPLED_RUNS = 24  # per font, evenly spread; reading one takes a pass over the page's text
MIN_LOST_LETTERS = 3  # in the sample; a stray symbol or two changes nothing
MIN_EMPTY_RUNS = 10  # fewer may just be spaces
MAX_NAME_BYTES = 128  # the PDF standard allows 127


def _run_text(run: Handle, text_page: pdfium.PdfTextPage) -> str:
    size = raw.FPDFTextObj_GetText(run, text_page, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFTextObj_GetText(run, text_page, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore")


def _has_glyph(font: Handle, letter: str) -> bool:
    return bool(raw.FPDFFont_GetGlyphPath(font, ord(letter), 1))


def lacks_glyph(run: Handle, letter: str, has_ink: bool) -> bool:
    """Return whether a run's letter is undrawn because its font is missing here.

    A printer may still have the font, so the letter may be on the paper.
    """
    font = raw.FPDFTextObj_GetFont(run)
    return bool(font) and not (
        raw.FPDFFont_GetIsEmbedded(font) or (has_ink and _has_glyph(font, letter))
    )


def _has_empty_bounds(run: Handle) -> bool:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    raw.FPDFPageObj_GetBounds(run, left, bottom, right, top)
    return left.value == right.value and bottom.value == top.value


def _is_composite(font: Handle) -> bool:
    """Return whether a font is composite (CID), as fonts for large scripts are.

    Such a font gives a full em of width to any code that it lacks.
    """
    width = ctypes.c_float()
    raw.FPDFFont_GetGlyphWidth(font, ord("中"), 1, width)
    return width.value > 0.9


def _loses_text(font: Handle, runs: list[Handle], text_page: pdfium.PdfTextPage) -> bool:
    """Return whether a sample of a font's runs shows that its letters are not drawn."""
    sample = runs[:: -(-len(runs) // SAMPLED_RUNS)]
    text = "".join(_run_text(run, text_page) for run in sample)
    lost = [letter for letter in set(text) if letter.isalnum() and not _has_glyph(font, letter)]
    if sum(map(text.count, lost)) >= MIN_LOST_LETTERS:
        return True
    # Letters that are positioned one by one leave empty runs when they vanish, just as spaces do.
    empty = sum(map(_has_empty_bounds, sample))
    return empty >= max(MIN_EMPTY_RUNS, 0.7 * len(sample)) and _is_composite(font)


def font_name(font: Handle) -> str:
    """Return a font's /BaseFont."""
    buffer = ctypes.create_string_buffer(MAX_NAME_BYTES)
    raw.FPDFFont_GetBaseFontName(font, buffer, MAX_NAME_BYTES)
    return buffer.value.decode("utf-8", "backslashreplace") or "(unnamed)"


def missing_fonts(page: pdfium.PdfPage, text_runs: TextRuns) -> tuple[str, ...]:
    """Return the names of a page's unembedded fonts whose substitutes lack its letters."""
    fonts: dict[bytes, Handle] = {}
    runs: dict[bytes, list[Handle]] = defaultdict(list)
    for run, font in zip(text_runs.handles, text_runs.fonts):
        if raw.FPDFFont_GetIsEmbedded(font) or not is_painted(run):
            continue
        fonts[address := bytes(font)] = font
        runs[address].append(run)
    if not fonts:
        return ()
    with closing(page.get_textpage()) as text_page:
        names = {
            font_name(font)
            for key, font in fonts.items()
            if _loses_text(font, runs[key], text_page)
        }
    return tuple(sorted(names))
