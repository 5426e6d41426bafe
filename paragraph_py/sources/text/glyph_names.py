"""The names that a PDF's fonts give their glyphs, which PDFium has no call for."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator
from functools import cache

import pypdfium2 as pdfium
from pypdfium2 import raw

from paragraph_py.sources.pdf.fonts import font_name
from paragraph_py.sources.pdf.objects import Dictionary, Objects, Reference, page_objects
from paragraph_py.sources.pdf.text_runs import Handle

Encoding = dict[int, str]

_BUILT_IN = re.compile(rb"dup (\d{1,3}) ?/(\S+) put")  # in the plain start of a Type 1 font
_ESCAPE = re.compile("#([0-9A-Fa-f]{2})")


def _fonts(objects: Objects, page: Dictionary) -> Iterator[Dictionary]:
    """Those of a page, and of the forms in it."""
    waiting, seen = [page], set[Reference]()
    while waiting:
        resources = objects.dictionary(waiting.pop().get("/Resources"))
        yield from map(objects.dictionary, objects.dictionary(resources.get("/Font")).values())
        forms = objects.dictionary(resources.get("/XObject")).values()
        new = {form for form in forms if isinstance(form, Reference)} - seen
        seen |= new
        waiting += map(objects.dictionary, new)


def _differences(objects: Objects, font: Dictionary) -> Iterator[tuple[int, str]]:
    code = 0
    for entry in objects.array(objects.dictionary(font.get("/Encoding")).get("/Differences")):
        if isinstance(entry, float):
            code = int(min(entry, 256))
        elif isinstance(entry, str):
            yield code, entry[1:]
            code += 1


def _built_in(font: Handle) -> Encoding:
    size = ctypes.c_size_t()
    if not (raw.FPDFFont_GetIsEmbedded(font) and raw.FPDFFont_GetFontData(font, None, 0, size)):
        return {}
    data = (ctypes.c_uint8 * size.value)()
    raw.FPDFFont_GetFontData(font, data, len(data), size)
    return {int(code): name.decode("latin-1") for code, name in _BUILT_IN.findall(bytes(data))}


@cache
def numbered_dingbats() -> dict[int, int]:
    """For the character that PDFium reads for each name from a1 on, that number. It is asked."""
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
    """The names on one page. It is copied for them, but only when the first is asked for."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._by_font_name: dict[str, Encoding] | None = None
        self._by_font: dict[bytes, Encoding] = {}

    def _read(self) -> dict[str, Encoding]:
        objects, page = page_objects(self._page.pdf, self._page.index)
        encodings: dict[str, Encoding] = {}
        for font in _fonts(objects, page):
            name = str(objects.resolved(font.get("/BaseFont")) or "/(unnamed)")[1:]
            encoding = encodings.setdefault(_ESCAPE.sub(lambda c: chr(int(c[1], 16)), name), {})
            for code, glyph in _differences(objects, font):
                # Fonts are told apart only by their names, so namesakes must agree.
                encoding[code] = glyph if encoding.get(code, glyph) == glyph else ""
        return encodings

    def __call__(self, font: Handle, code: int) -> str:
        """The name of the glyph that a code draws, or an empty string."""
        if (address := bytes(font)) not in self._by_font:
            if self._by_font_name is None:
                self._by_font_name = self._read()
            own = self._by_font_name.get(font_name(font), {})
            self._by_font[address] = _built_in(font) | own
        return self._by_font[address].get(code, "")
