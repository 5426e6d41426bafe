"""Read the names that a PDF's fonts give their glyphs, which PDFium does not expose."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator
from functools import cache

import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.sources.pdf.fonts import font_name
from paragraph_py.sources.pdf.objects import Dictionary, PdfObjects, Reference, page_objects
from paragraph_py.sources.pdf.text_runs import Handle

Encoding = dict[int, str]

# In the unencrypted start of a Type 1 font.
_TYPE1_ENTRY = re.compile(rb"dup (\d{1,3}) ?/(\S+) put")
_ESCAPE = re.compile("#([0-9A-Fa-f]{2})")


def _page_fonts(objects: PdfObjects, page: Dictionary) -> Iterator[Dictionary]:
    """Yield the font dictionaries of a page, and of the form XObjects in it."""
    pending, seen = [page], set[Reference]()
    while pending:
        resources = objects.dictionary(pending.pop().get("/Resources"))
        yield from map(objects.dictionary, objects.dictionary(resources.get("/Font")).values())
        forms = objects.dictionary(resources.get("/XObject")).values()
        new = {form for form in forms if isinstance(form, Reference)} - seen
        seen |= new
        pending += map(objects.dictionary, new)


def _differences(objects: PdfObjects, font: Dictionary) -> Iterator[tuple[int, str]]:
    code = 0
    for entry in objects.array(objects.dictionary(font.get("/Encoding")).get("/Differences")):
        if isinstance(entry, float):
            code = int(min(entry, 256))
        elif isinstance(entry, str):
            yield code, entry[1:]
            code += 1


def _built_in_encoding(font: Handle) -> Encoding:
    size = ctypes.c_size_t()
    if not (raw.FPDFFont_GetIsEmbedded(font) and raw.FPDFFont_GetFontData(font, None, 0, size)):
        return {}
    data = (ctypes.c_uint8 * size.value)()
    raw.FPDFFont_GetFontData(font, data, len(data), size)
    return {int(code): name.decode("latin-1") for code, name in _TYPE1_ENTRY.findall(bytes(data))}


@cache
def numbered_dingbats() -> dict[int, int]:
    """Return N, by the code point that PDFium reads for a glyph named aN.

    The table is found by having PDFium read a tiny PDF that uses every such name.
    """
    codes = range(1, 256)
    names = "".join(f"/a{code}" for code in codes)
    content = f"BT /F 9 Tf <{bytes(codes).hex()}> Tj ET"
    font = f"/Subtype/Type1/BaseFont/Courier/FirstChar 1/Widths[{' 600' * len(codes)}]"
    data = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Contents 4 0 R/Resources<</Font<</F"
        f"<</Type/Font{font}/Encoding<</Differences[1{names}]>>>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj\n"
        "trailer<</Root 1 0 R>>"
    )
    with pdfium.PdfDocument(data.encode()) as pdf:
        text = pdf[0].get_textpage()
        return {raw.FPDFText_GetUnicode(text, code - 1): code for code in codes}


class GlyphNames:
    """Looks up glyph names on one page. That needs a copy of the page, made on first use."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._by_font_name: dict[str, Encoding] | None = None
        self._by_font: dict[bytes, Encoding] = {}

    def _read_encodings(self) -> dict[str, Encoding]:
        objects, page = page_objects(self._page.pdf, self._page.index)
        encodings: dict[str, Encoding] = {}
        for font in _page_fonts(objects, page):
            name = str(objects.resolve(font.get("/BaseFont")) or "/(unnamed)")[1:]
            encoding = encodings.setdefault(_ESCAPE.sub(lambda c: chr(int(c[1], 16)), name), {})
            for code, glyph in _differences(objects, font):
                # Fonts are identified only by name, so all fonts of one name must agree.
                encoding[code] = glyph if encoding.get(code, glyph) == glyph else ""
        return encodings

    def __call__(self, font: Handle, code: int) -> str:
        """Return the name of the glyph that a code draws in a font, or ""."""
        if (address := bytes(font)) not in self._by_font:
            if self._by_font_name is None:
                self._by_font_name = self._read_encodings()
            own = self._by_font_name.get(font_name(font), {})
            self._by_font[address] = _built_in_encoding(font) | own
        return self._by_font[address].get(code, "")
