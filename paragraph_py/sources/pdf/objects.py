"""A PDF's dictionaries, for the few entries that PDFium has no call for.

PDFium writes the document out again, repaired, decrypted and with one plain table of objects, so
only the syntax that it writes need be read.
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
    """The number of an object."""

    number: int


def decoded(string: bytes) -> str:
    """The text of a string. The standard has UTF-16 after its mark, but UTF-8 comes bare too."""
    if string.startswith((b"\xfe\xff", b"\xff\xfe")):
        return string.decode("utf-16", "replace")
    try:
        return string.decode("utf-8-sig")
    except UnicodeDecodeError:
        return string.decode("latin-1")


def _parse(data: bytes, start: int) -> object:
    """The value that begins at `start`."""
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


class Objects:
    """A copy of a PDF, held in memory. An entry of the wrong type reads as an empty one."""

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
        trailer = self.dictionary(_parse(data, data.find(b"trailer", table) + len(b"trailer")))
        self.catalog = self.dictionary(trailer.get("/Root"))

    def resolved(self, value: object) -> object:
        """A value, or the one that it refers to."""
        if not isinstance(value, Reference):
            return value
        start = self._starts.get(value.number)
        return None if start is None else _parse(self._data, start)

    def dictionary(self, value: object) -> Dictionary:
        """A value that should be a dictionary."""
        return found if isinstance(found := self.resolved(value), dict) else {}

    def array(self, value: object) -> list[Any]:
        """A value that should be an array."""
        return found if isinstance(found := self.resolved(value), list) else []

    def pages(self) -> Iterator[Dictionary]:
        """The pages, in order."""
        waiting, seen = [self.catalog.get("/Pages")], set()
        while waiting:
            node = self.dictionary(reference := waiting.pop())
            if "/Kids" not in node:
                yield node
            elif isinstance(reference, Reference) and reference not in seen:
                seen.add(reference)
                waiting += reversed(self.array(node["/Kids"]))


def page_objects(pdf: pdfium.PdfDocument, index: int) -> tuple[Objects, Dictionary]:
    """A copy of one page, counted from 0, with its fonts and pictures, and its dictionary."""
    with pdfium.PdfDocument.new() as copy:
        with suppress(pdfium.PdfiumError):  # a flaw that need not stop the page from being drawn
            copy.import_pages(pdf, [index])
        objects = Objects(copy)
    return objects, next(objects.pages(), {})
