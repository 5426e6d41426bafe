"""Flat scans as one PDF, with each page's words laid invisibly over its picture.

PDFium is not at hand in a reader's browser, and this needs little of the format.
"""

from __future__ import annotations

import unicodedata
import zlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

CODES = 256  # in one font
CMAP_RUN = 100  # entries in one list of a character map, at most
SIDEWAYS = 1.5  # times as tall as it is wide: such a word of several letters runs down the page


class Scan(NamedTuple):
    """One page. Lengths are in points."""

    jpeg: bytes  # in colour
    pixels: tuple[int, int]
    size: tuple[float, float]
    words: Sequence[tuple[str, Sequence[float], str]]  # each `Word`'s text, `rect` and `after`


class _Objects:
    """A PDF's objects, numbered from 1."""

    def __init__(self) -> None:
        self.bodies: list[bytes] = []

    def add(self, body: str, stream: bytes | None = None) -> str:
        """Add a dictionary's entries, with any stream, and give a reference to it."""
        if stream is None:
            self.bodies.append(f"<<{body}>>".encode())
        else:
            head = f"<<{body}/Length {len(stream)}>>stream\n".encode()
            self.bodies.append(head + stream + b"\nendstream")
        return f"{len(self.bodies)} 0 R"

    def add_text(self, text: str) -> str:
        """Add a compressed stream."""
        return self.add("/Filter/FlateDecode", zlib.compress(text.encode()))

    def file(self, trailer: str) -> bytes:
        """The whole file."""
        parts, table = [b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n"], ["0000000000 65535 f \n"]
        offset = len(parts[0])
        for number, body in enumerate(self.bodies, 1):
            table.append(f"{offset:010} 00000 n \n")
            parts.append(b"%d 0 obj\n%s\nendobj\n" % (number, body))
            offset += len(parts[-1])
        end = f"trailer\n<<{trailer}/Size {len(table)}>>\nstartxref\n{offset}\n%%EOF\n"
        return b"".join([*parts, f"xref\n0 {len(table)}\n{''.join(table)}{end}".encode()])


def _hex(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex()


def _font(objects: _Objects, characters: Sequence[str]) -> str:
    """A font in which each of some characters is a blank square."""
    entries = [f"<{code:02x}> <{_hex(each)}>" for code, each in enumerate(characters)]
    runs = (entries[first : first + CMAP_RUN] for first in range(0, len(entries), CMAP_RUN))
    meanings = objects.add_text(
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Words def\n"
        "/CMapType 2 def 1 begincodespacerange <00> <ff> endcodespacerange\n"
        + "".join(f"{len(run)} beginbfchar\n{' '.join(run)}\nendbfchar\n" for run in runs)
        + "endcmap CMapName currentdict /CMap defineresource pop end end"
    )
    blank, count = objects.add("", b"1000 0 0 0 1000 1000 d1"), len(characters)
    return objects.add(
        "/Type/Font/Subtype/Type3/FontBBox[0 0 1000 1000]/FontMatrix[.001 0 0 .001 0 0]"
        f"/CharProcs<</blank {blank}>>/Encoding<</Differences[0{'/blank' * count}]>>"
        f"/FirstChar 0/LastChar {count - 1}/Widths[{'1000 ' * count}]/ToUnicode {meanings}"
    )


def _shown(text: str, places: dict[str, int]) -> str:
    """The operators that show some text. `places` numbers characters through all the fonts."""
    operators, last = [], None
    for character in text:
        font, code = divmod(places.setdefault(character, len(places)), CODES)
        operators.append(f"/F{font} 1 Tf <{code:02x}> Tj" if font != last else f"<{code:02x}> Tj")
        last = font
    return " ".join(operators).replace("> Tj <", "")


def _content(scan: Scan, places: dict[str, int]) -> str:
    width, height = scan.size
    lines = [f"q {width:.2f} 0 0 {height:.2f} 0 0 cm /Scan Do Q BT 3 Tr"]
    for text, (left, top, right, bottom), after in (word for word in scan.words if word[0]):
        across, down = max(right - left, 0.1), max(bottom - top, 0.1)
        if len(text) > 2 and down > SIDEWAYS * across:
            matrix = (0.0, -down / len(text), across, 0.0, left, height - top)
        else:
            matrix = (across / len(text), 0.0, 0.0, down, left, height - bottom)
        # A PDF holds glyphs as they lie, from the left, and a viewer puts them in reading order.
        is_leftward = any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)
        glyphs = text[::-1] if is_leftward else text + " " * bool(after)
        lines.append(" ".join(f"{n:.3f}" for n in matrix) + f" Tm {_shown(glyphs, places)}")
    return "\n".join([*lines, "ET"])


def scans_to_pdf(scans: Iterable[Scan], title: str) -> bytes:
    """Make a PDF with a page for each scan, in the order given."""
    objects, places, pages = _Objects(), dict[str, int](), []
    for scan in scans:
        picture = objects.add(
            "/Subtype/Image/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode"
            f"/Width {scan.pixels[0]}/Height {scan.pixels[1]}",
            scan.jpeg,
        )
        pages.append((scan.size, picture, objects.add_text(_content(scan, places))))
    characters = list(places)
    fonts = objects.add(
        "".join(
            f"/F{first // CODES} {_font(objects, characters[first : first + CODES])}"
            for first in range(0, len(characters), CODES)
        )
    )
    tree = f"{len(objects.bodies) + len(pages) + 1} 0 R"  # which comes just after its pages
    kids = [
        objects.add(
            f"/Type/Page/Parent {tree}/MediaBox[0 0 {width:.2f} {height:.2f}]/Contents {content}"
            f"/Resources<</XObject<</Scan {picture}>>/Font {fonts}>>"
        )
        for (width, height), picture, content in pages
    ]
    objects.add(f"/Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]")
    root = objects.add(f"/Type/Catalog/Pages {tree}")
    return objects.file(f"/Root {root}/Info {objects.add(f'/Title<feff{_hex(title)}>')}")
