"""Read a page's /UserUnit, which PDFium ignores and does not expose.

The number can be parsed from a saved copy of the page. That also copies the page's fonts and
images, so a quick scan of the file first rules out nearly all PDFs.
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

MAX_USER_UNIT = 75_000  # points; the most that Acrobat accepts
MAX_INFLATED_BYTES = 1 << 28  # of a file's object streams that the quick scan reads
INFLATE_STEP = 1 << 12  # compressed bytes inflated at a time; each can expand to a thousand
_NON_DEFAULT_UNIT = re.compile(rb"/UserUnit(?!\s+1(?:\.0*)?\s*[/>])")
_OBJECT_STREAM = re.compile(rb"/ObjStm(.{0,400}?stream\r?\n)?", re.DOTALL)


def _inflate_stream(file: BinaryIO, offset: int) -> Iterator[bytes]:
    """Yield the stream at `offset`, in parts that overlap by more than the key's length."""
    file.seek(offset)
    inflater, part = zlib.decompressobj(), b""
    while not inflater.eof and (compressed := file.read(INFLATE_STEP)):
        yield (part := part[-16:] + inflater.decompress(compressed))


@lru_cache(maxsize=4)  # a long document is opened again for each batch of its pages
def _mentions_user_unit(path: Path, _version: FileVersion) -> bool:
    """Search a file and its object streams for a UserUnit. Return True when in doubt."""
    streams: list[int] = []
    inflated = 0
    with open_file(path) as file:
        for offset, block in read_blocks(file):
            headers = [h for h in _OBJECT_STREAM.finditer(block) if h.start() < BLOCK_BYTES]
            if _NON_DEFAULT_UNIT.search(block) or not all(header[1] for header in headers):
                return True
            streams += (offset + header.end() for header in headers)
        try:
            for part in (part for offset in streams for part in _inflate_stream(file, offset)):
                inflated += len(part)
                if inflated > MAX_INFLATED_BYTES or _NON_DEFAULT_UNIT.search(part):
                    return True
        except zlib.error:  # encrypted, or compressed in another way
            return True
    return False


def may_have_user_units(path: Path) -> bool:
    """Return False only if every page of a PDF is certainly measured in plain points."""
    return _mentions_user_unit(path, file_version(path))


def user_unit(pdf: pdfium.PdfDocument, index: int) -> float:
    """Return the points in one user space unit of a page, counted from 0."""
    objects, page = page_objects(pdf, index)
    unit = objects.resolve(page.get("/UserUnit"))
    return unit if isinstance(unit, float) and 0 < unit <= MAX_USER_UNIT else 1.0
