"""Text that PDFium drops in silence, because neither the PDF nor the machine has its font."""

from __future__ import annotations

import ctypes
from collections import defaultdict
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.sources.pdf.text_runs import Handle, TextRuns, is_painted

SAMPLED_RUNS = 24  # of each font, evenly spread; reading one run takes a pass over the page's text
MIN_LOST_LETTERS = 3  # in the sample; a stray symbol or two changes nothing
MIN_EMPTY_RUNS = 10  # fewer may well be spaces
MAX_NAME_BYTES = 128  # the PDF standard allows 127


def _text(run: Handle, text_page: pdfium.PdfTextPage) -> str:
    size = raw.FPDFTextObj_GetText(run, text_page, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    raw.FPDFTextObj_GetText(run, text_page, buffer, size)
    return bytes(buffer).decode("utf-16-le", "ignore")


def _draws(font: Handle, letter: str) -> bool:
    return bool(raw.FPDFFont_GetGlyphPath(font, ord(letter), 1))


def lacks_glyph(run: Handle, letter: str, has_ink: bool) -> bool:
    """Whether a letter of a run is not drawn for want of its font, though a printer may have it."""
    font = raw.FPDFTextObj_GetFont(run)
    return bool(font) and not (
        raw.FPDFFont_GetIsEmbedded(font) or (has_ink and _draws(font, letter))
    )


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


def font_name(font: Handle) -> str:
    """A font's /BaseFont."""
    buffer = ctypes.create_string_buffer(MAX_NAME_BYTES)
    raw.FPDFFont_GetBaseFontName(font, buffer, MAX_NAME_BYTES)
    return buffer.value.decode("utf-8", "backslashreplace") or "(unnamed)"


def missing_fonts(page: pdfium.PdfPage, text_runs: TextRuns) -> tuple[str, ...]:
    """Name the fonts that a page does not embed, and whose stand-ins lack its letters."""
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
            font_name(font) for at, font in fonts.items() if _loses_text(font, runs[at], text_page)
        }
    return tuple(sorted(names))
