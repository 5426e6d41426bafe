"""A page's UserUnit, which PDFium ignores and has no call for.

PDFium will write a page out as plain text, where the number can be read. That copies the page's
fonts and pictures, so a quick look through the file first spares nearly all PDFs the work.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

import pypdfium2 as pdfium

from paragraph_py.sources.file_access import (
    BLOCK_BYTES,
    FileVersion,
    file_version,
    open_file,
    read_blocks,
)
from paragraph_py.sources.pdf.objects import page_objects

MAX_USER_UNIT = 75_000  # points; the most that Acrobat takes
MAX_INFLATED = 1 << 28  # bytes of a file's packed objects that the quick look goes through
PACKED_STEP = 1 << 12  # bytes inflated at a time; each can become a thousand
_NOT_ONE = re.compile(rb"/UserUnit(?!\s+1(?:\.0*)?\s*[/>])")
_PACKED_OBJECTS = re.compile(rb"/ObjStm(.{0,400}?stream\r?\n)?", re.DOTALL)


def _inflated(file: BinaryIO, offset: int) -> Iterator[bytes]:
    """The stream that begins at `offset`, in parts that overlap by more than the key's length."""
    file.seek(offset)
    inflater, part = zlib.decompressobj(), b""
    while not inflater.eof and (packed := file.read(PACKED_STEP)):
        yield (part := part[-16:] + inflater.decompress(packed))


@lru_cache(maxsize=4)  # a long document is opened again for each batch of its pages
def _mentions_one(path: Path, _version: FileVersion) -> bool:
    """Search the file, and the streams in which it packs small objects such as pages."""
    streams: list[int] = []
    inflated = 0
    with open_file(path) as file:
        for offset, block in read_blocks(file):
            headers = [h for h in _PACKED_OBJECTS.finditer(block) if h.start() < BLOCK_BYTES]
            if _NOT_ONE.search(block) or not all(header[1] for header in headers):
                return True
            streams += (offset + header.end() for header in headers)
        try:
            for part in (part for offset in streams for part in _inflated(file, offset)):
                inflated += len(part)
                if inflated > MAX_INFLATED or _NOT_ONE.search(part):
                    return True
        except zlib.error:  # encrypted, or packed in another way
            return True
    return False


def may_have_user_units(path: Path) -> bool:
    """False if every page of a PDF is certainly measured in plain points."""
    return _mentions_one(path, file_version(path))


def user_unit(pdf: pdfium.PdfDocument, index: int) -> float:
    """The points in one unit of a page, counted from 0."""
    objects, page = page_objects(pdf, index)
    unit = objects.resolved(page.get("/UserUnit"))
    return unit if isinstance(unit, float) and 0 < unit <= MAX_USER_UNIT else 1.0
