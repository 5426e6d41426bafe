"""Pages that are typeset glyph by glyph, as various PDF producers do, and read back.

Latin shapes stand in for other scripts, through a ToUnicode table, so no font is needed.
"""

from contextlib import closing

from reportlab.pdfbase.pdfmetrics import stringWidth

from paragraph_py.content.hotspots import unpack_hotspots
from paragraph_py.content.words import join_words, unpack_words
from paragraph_py.indexing.extraction.content import page_content
from paragraph_py.sources.formats import open_source
from support.raw_pdfs import stream, write_page


def font(name="Helvetica", entries="/Encoding/WinAnsiEncoding"):
    return f"<</Type/Font/Subtype/Type1/BaseFont/{name}{entries}>>"


def japanese_font(direction):
    return (
        f"<</Type/Font/Subtype/Type0/BaseFont/Absent/Encoding/UniJIS-UCS2-{direction}"
        "/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/Absent/CIDSystemInfo<</Registry(Adobe)"
        "/Ordering(Japan1)>>/FontDescriptor<</FontName/Absent/Flags 6"
        "/Ascent 880/Descent -120>>>>]>>"
    )


FONTS = (
    f"/F{font()}/I{font('Times-Italic')}/T{font('Courier')}"
    f"/H{japanese_font('H')}/V{japanese_font('V')}"
)


def utf16(text):
    return text.encode("utf-16-be").hex()


def width(text, size=12):
    return stringWidth(text, "Helvetica", size)


def show(text, x=50, y=500, size=12, name="F", state=""):
    string = utf16(text) if name in "HV" else text.encode("cp1252").hex()
    return f"q BT {state} /{name} {size} Tf {x:.2f} {y:.2f} Td <{string}> Tj ET Q\n"


def lines(*texts, x=50, y=500, **options):
    return "".join(show(text, x, y - 14 * n, **options) for n, text in enumerate(texts))


def one_by_one(text, x=50, y=500, size=12, tracking=0, name="F"):
    """A run for each glyph, as browsers write. `tracking` is in ems."""
    places = (x + width(text[:n], size) + n * tracking * size for n in range(len(text)))
    return "".join(show(letter, place, y, size, name) for letter, place in zip(text, places))


def span(text, content):
    return f"/Span<</ActualText<FEFF{utf16(text)}>>>BDC {content} EMC\n"


def write(folder, content, meanings=None, entries="", page="", catalogue="", more=()):
    """A page of 420 x 595 points. Its font /G has some `meanings` for Helvetica's glyphs.

    `entries` are of that font, and `more` are objects 6 and on.
    """
    rows = "".join(
        f"<{ord(code):02x}> <{utf16(text)}>\n" for code, text in (meanings or {}).items()
    )
    table = (
        "begincmap 1 begincodespacerange <00> <FF> endcodespacerange\n"
        f"{len(meanings or {})} beginbfchar\n{rows}endbfchar endcmap"
    )
    own = font("Helvetica", entries + "/ToUnicode 5 0 R" * bool(meanings))
    resources, objects = f"/Font<<{FONTS}/G{own}>>", [stream(table.encode()), *more]
    return write_page(
        folder / "page.pdf", content, resources, objects, "0 0 420 595", page, catalogue
    )


def read(path, index=0):
    """Return the words and hotspots that indexing extracts from a page."""
    with closing(open_source(path)) as source:
        content, size = page_content(source, index, text=True), source.page(index).size
    hotspots = unpack_hotspots(content.get("hotspots", b""), size).shown
    return unpack_words(content.get("text", b"")), hotspots


def text_of(words):
    return join_words(words, range(len(words)))


def hrefs(hotspots):
    return [hotspot.actions[0]["href"] for hotspot in hotspots]
