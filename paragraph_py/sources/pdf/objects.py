"""Parse a PDF's raw dictionaries, for the few entries that PDFium's API does not expose.

PDFium first saves the document again, repaired, decrypted and with one plain cross-reference table.
So this parser need only handle the syntax that PDFium writes.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

Dictionary = dict[str, Any]  # a name is a `str` with its slash, and a string is `bytes`

_TOKEN = re.compile(
    rb"(?P<reference>\d+) 0 R|(?P<open><<|\[)|(?P<close>>>|\])|(?P<name>/[^\s/<>\[\]()]*)"
    rb"|(?P<number>[-+]?(?:\d+\.?\d*|\.\d+))|\((?P<string>(?:[^\\)]|\\.)*+)\)"
    rb"|<(?P<hex>(?:[0-9A-Fa-f]{2})*)>|[a-z]+",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\(.)", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r"}
_TABLE_ROW = re.compile(rb"(\d{10}) \d{5} n")
_OBJECT_START = re.compile(rb"(\d+) 0 obj")


class Reference(NamedTuple):
    """An indirect reference to an object."""

    number: int


def decode_pdf_string(string: bytes) -> str:
    """Decode a PDF string. The standard has UTF-16 after a BOM, but bare UTF-8 occurs too."""
    if string.startswith((b"\xfe\xff", b"\xff\xfe")):
        return string.decode("utf-16", "replace")
    try:
        return string.decode("utf-8-sig")
    except UnicodeDecodeError:
        return string.decode("latin-1")


def _parse_value(data: bytes, start: int) -> object:
    """Return the value that begins at offset `start`."""
    unclosed: list[list[Any]] = []
    for token in _TOKEN.finditer(data, start):
        value: object = None
        match token.lastgroup:
            case "open":
                unclosed.append([])
                continue
            case "close" if unclosed:
                value = items = unclosed.pop()
                if token[0] == b">>":
                    value = dict(zip(map(str, items[::2]), items[1::2]))
            case "reference":
                value = Reference(int(token["reference"]))
            case "name":
                value = token[0].decode("latin-1")
            case "number":
                value = float(token[0])
            case "string":
                value = _ESCAPE.sub(lambda c: _ESCAPED.get(c[1], c[1]), token["string"])
            case "hex":
                value = bytes.fromhex(token["hex"].decode())
        if not unclosed:
            return value
        unclosed[-1].append(value)
    return None


class PdfObjects:
    """The objects of an in-memory copy of a PDF. An entry of the wrong type reads as empty."""

    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        with io.BytesIO() as written:
            with suppress(pdfium.PdfiumError):
                pdf.save(written, flags=raw.FPDF_REMOVE_SECURITY)
            self._data = data = written.getvalue()
        table = max(data.rfind(b"\nxref"), 0)
        starts = (
            _OBJECT_START.match(data, int(row[1])) for row in _TABLE_ROW.finditer(data, table)
        )
        self._starts = {int(start[1]): start.end() for start in starts if start}
        trailer = self.dictionary(
            _parse_value(data, data.find(b"trailer", table) + len(b"trailer"))
        )
        self.catalog = self.dictionary(trailer.get("/Root"))

    def resolve(self, value: object) -> object:
        """Return the object that a `Reference` points to, or any other value as it is."""
        if not isinstance(value, Reference):
            return value
        start = self._starts.get(value.number)
        return None if start is None else _parse_value(self._data, start)

    def dictionary(self, value: object) -> Dictionary:
        """Resolve a value, and return it if it is a dictionary, or else {}."""
        return found if isinstance(found := self.resolve(value), dict) else {}

    def array(self, value: object) -> list[Any]:
        """Resolve a value, and return it if it is an array, or else []."""
        return found if isinstance(found := self.resolve(value), list) else []

    def pages(self) -> Iterator[Dictionary]:
        """Yield the pages' dictionaries, in order."""
        pending, seen = [self.catalog.get("/Pages")], set()
        while pending:
            node = self.dictionary(reference := pending.pop())
            if "/Kids" not in node:
                yield node
            elif isinstance(reference, Reference) and reference not in seen:
                seen.add(reference)
                pending += reversed(self.array(node["/Kids"]))


def page_objects(pdf: pdfium.PdfDocument, index: int) -> tuple[PdfObjects, Dictionary]:
    """Copy one page, counted from 0, with its resources. Return the objects and its dictionary."""
    with pdfium.PdfDocument.new() as copy:
        with suppress(pdfium.PdfiumError):  # such a flaw need not stop the page from being rendered
            copy.import_pages(pdf, [index])
        objects = PdfObjects(copy)
    return objects, next(objects.pages(), {})
