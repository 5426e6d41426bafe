"""A page's UserUnit, which PDFium ignores and has no call for.

PDFium will write a page out as plain text, where the number can be read. That copies the page's
fonts and pictures, so a quick look through the file first spares nearly all PDFs the work.
"""

from __future__ import annotations

import io
import mmap
import re
import zlib
from functools import lru_cache
from pathlib import Path

import pypdfium2 as pdfium

from paragraph_py.sources.access import Version, mapped, version

MAX_USER_UNIT = 75_000  # points; the most that Acrobat takes
MAX_INFLATED = 1 << 24  # bytes of one stream of objects; they hold a few hundred small ones
_NOT_ONE = re.compile(rb"/UserUnit(?!\s+1(?:\.0*)?\s*[/>])")
_PACKED_OBJECTS = re.compile(rb"/ObjStm(.{0,400}?stream\r?\n)?", re.DOTALL)
_OBJECT = re.compile(rb"^(\d+) 0 obj\s(.*?)\sendobj", re.DOTALL | re.MULTILINE)
_ENTRY = re.compile(rb"/UserUnit (\d*\.?\d+)( 0 R)?")


def _packed_one(data: mmap.mmap) -> bool:
    """Whether the streams in which a PDF packs its small objects may hold a UserUnit."""
    start = 0
    while header := _PACKED_OBJECTS.search(data, start):
        start = data.find(b"endstream", header.end())
        if not header[1] or start < 0:
            return True
        inflater = zlib.decompressobj()
        try:
            objects = inflater.decompress(data[header.end() : start], MAX_INFLATED)
        except zlib.error:  # encrypted, or packed in another way
            return True
        if not inflater.eof or _NOT_ONE.search(objects):
            return True
    return False


@lru_cache(maxsize=4)  # a long document is opened again for each batch of its pages
def _mentions_one(path: Path, _version: Version) -> bool:
    with mapped(path) as data:
        return bool(_NOT_ONE.search(data)) or _packed_one(data)


def may_have_user_units(path: Path) -> bool:
    """False if every page of a PDF is certainly measured in plain points."""
    return _mentions_one(path, version(path))


def user_unit(pdf: pdfium.PdfDocument, index: int) -> float:
    """The points in one unit of a page, counted from 0."""
    written = io.BytesIO()
    with pdfium.PdfDocument.new() as copy:
        try:
            copy.import_pages(pdf, [index])
        except pdfium.PdfiumError:  # a flaw that need not stop the page from being drawn
            return 1.0
        copy.save(written)
    objects = dict(_OBJECT.findall(written.getvalue()))
    page = next((body for body in objects.values() if re.search(rb"/Type/Page\b", body)), b"")
    entry = _ENTRY.search(page)
    if entry and entry[2]:
        entry = _ENTRY.match(b"/UserUnit " + objects.get(entry[1], b"").strip())
    return float(entry[1]) if entry and 0 < float(entry[1]) <= MAX_USER_UNIT else 1.0
