"""Write flat scans as one PDF, with each page's words as invisible text over its image.

A reader's browser has no PDFium, and this needs only a small part of the format.
"""

from __future__ import annotations

import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

CODES_PER_FONT = 256  # in one font
MAX_CMAP_ENTRIES = 100  # in one list of a character map, by the standard
VERTICAL_ASPECT = 1.5  # height over width, above which a word of several letters runs down the page


class Scan(NamedTuple):
    """One page. Lengths are in points."""

    jpeg: bytes  # in colour
    pixels: tuple[int, int]
    size: tuple[float, float]
    words: Sequence[tuple[str, Sequence[float], str]]  # each `Word`'s text, `rect` and `after`


class _PdfWriter:
    """Collects a PDF's objects, numbered from 1."""

    def __init__(self) -> None:
        self.bodies: list[bytes] = []

    def add(self, body: str, stream: bytes | None = None) -> str:
        """Add a dictionary with the entries in `body`, and any stream. Return a reference to it."""
        if stream is None:
            self.bodies.append(f"<<{body}>>".encode())
        else:
            head = f"<<{body}/Length {len(stream)}>>stream\n".encode()
            self.bodies.append(head + stream + b"\nendstream")
        return f"{len(self.bodies)} 0 R"

    def add_compressed(self, text: str) -> str:
        """Add a compressed stream, and return a reference to it."""
        return self.add("/Filter/FlateDecode", zlib.compress(text.encode()))

    def to_bytes(self, trailer: str) -> bytes:
        """Return the whole file, with these entries in its trailer."""
        parts, table = [b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"], ["0000000000 65535 f \n"]
        offset = len(parts[0])
        for number, body in enumerate(self.bodies, 1):
            table.append(f"{offset:010} 00000 n \n")
            parts.append(b"%d 0 obj\n%s\nendobj\n" % (number, body))
            offset += len(parts[-1])
        end = f"trailer\n<<{trailer}/Size {len(table)}>>\nstartxref\n{offset}\n%%EOF\n"
        return b"".join([*parts, f"xref\n0 {len(table)}\n{''.join(table)}{end}".encode()])


def _utf16_hex(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()


def _add_blank_font(writer: _PdfWriter, characters: Sequence[str]) -> str:
    """Add a Type 3 font that maps each character to a blank square, and return a reference."""
    entries = [f"<{code:02x}> <{_utf16_hex(each)}>" for code, each in enumerate(characters)]
    runs = (
        entries[first : first + MAX_CMAP_ENTRIES]
        for first in range(0, len(entries), MAX_CMAP_ENTRIES)
    )
    to_unicode = writer.add_compressed(
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Words def\n"
        "/CMapType 2 def 1 begincodespacerange <00> <ff> endcodespacerange\n"
        + "".join(f"{len(run)} beginbfchar\n{' '.join(run)}\nendbfchar\n" for run in runs)
        + "endcmap CMapName currentdict /CMap defineresource pop end end"
    )
    blank, count = writer.add("", b"1000 0 0 0 1000 1000 d1"), len(characters)
    return writer.add(
        "/Type/Font/Subtype/Type3/FontBBox[0 0 1000 1000]/FontMatrix[.001 0 0 .001 0 0]"
        f"/CharProcs<</blank {blank}>>/Encoding<</Differences[0{'/blank' * count}]>>"
        f"/FirstChar 0/LastChar {count - 1}/Widths[{'1000 ' * count}]/ToUnicode {to_unicode}"
    )


def _text_operators(text: str, character_codes: dict[str, int]) -> str:
    """Return the operators that show text, adding any new character to `character_codes`."""
    operators, last = [], None
    for character in text:
        font, code = divmod(
            character_codes.setdefault(character, len(character_codes)), CODES_PER_FONT
        )
        operators.append(f"/F{font} 1 Tf <{code:02x}> Tj" if font != last else f"<{code:02x}> Tj")
        last = font
    return " ".join(operators).replace("> Tj <", "")


def _content_stream(scan: Scan, character_codes: dict[str, int]) -> str:
    width, height = scan.size
    lines = [f"q {width:.2f} 0 0 {height:.2f} 0 0 cm /Scan Do Q BT 3 Tr"]
    for text, (left, top, right, bottom), after in (word for word in scan.words if word[0]):
        across, down = max(right - left, 0.1), max(bottom - top, 0.1)
        if len(text) > 2 and down > VERTICAL_ASPECT * across:
            matrix = (0.0, -down / len(text), across, 0.0, left, height - top)
        else:
            matrix = (across / len(text), 0.0, 0.0, down, left, height - bottom)
        # A PDF holds glyphs in visual order, and a viewer puts them in reading order.
        is_rtl = any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
        glyphs = text[::-1] if is_rtl else text + " " * bool(after)
        lines.append(
            " ".join(f"{n:.3f}" for n in matrix) + f" Tm {_text_operators(glyphs, character_codes)}"
        )
    return "\n".join([*lines, "ET"])


def scans_to_pdf(scans: Iterable[Scan], title: str) -> bytes:
    """Return a PDF with a page for each scan, in the order given."""
    writer, character_codes, pages = _PdfWriter(), dict[str, int](), []
    for scan in scans:
        picture = writer.add(
            "/Subtype/Image/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode"
            f"/Width {scan.pixels[0]}/Height {scan.pixels[1]}",
            scan.jpeg,
        )
        pages.append(
            (scan.size, picture, writer.add_compressed(_content_stream(scan, character_codes)))
        )
    characters = list(character_codes)
    references = [
        _add_blank_font(writer, characters[first : first + CODES_PER_FONT])
        for first in range(0, len(characters), CODES_PER_FONT)
    ]
    fonts = writer.add("".join(f"/F{number} {font}" for number, font in enumerate(references)))
    tree = f"{len(writer.bodies) + len(pages) + 1} 0 R"  # which comes just after its pages
    kids = [
        writer.add(
            f"/Type/Page/Parent {tree}/MediaBox[0 0 {width:.2f} {height:.2f}]/Contents {content}"
            f"/Resources<</XObject<</Scan {picture}>>/Font {fonts}>>"
        )
        for (width, height), picture, content in pages
    ]
    writer.add(f"/Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]")
    root = writer.add(f"/Type/Catalog/Pages {tree}")
    return writer.to_bytes(f"/Root {root}/Info {writer.add(f'/Title<feff{_utf16_hex(title)}>')}")
