"""Copy the blocks of a large PDF that hold its page tree, for web/originals/block-reader.js.

pdf.js reads every page's dictionary before it draws any page. In most scans each lies beside its
page's picture, so without this copy the first page would wait for all of the file's pieces. A
block that the search misses only costs the download of its piece.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from paragraph_py.pack.sections import CHUNK, Section

BLOCK = 2048  # bytes; pdf.js requests a PDF in blocks of this size
MAX_OBJECT_BYTES = 8192  # searched on each side of a node's /Type, for the ends of its object
OBJECT_MARGIN = 64  # bytes beyond those ends: the object's number, and a parser's look-ahead
MAX_SHARE = 1 / 8  # of the file; a larger copy saves too little
_NODE = re.compile(rb"/Type\s*/Pages?\b")


def _node_ranges(pdf: Section) -> Iterator[tuple[int, int]]:
    """Yield the byte range of each page tree node that is not in a compressed stream."""
    for offset in range(0, len(pdf), CHUNK):
        first = max(offset - MAX_OBJECT_BYTES, 0)
        data = bytes(pdf.read(first, min(offset + CHUNK + MAX_OBJECT_BYTES, len(pdf))))
        for node in _NODE.finditer(data, offset - first, offset - first + CHUNK + OBJECT_MARGIN):
            at = node.start()
            start = data.rfind(b"obj", max(at - MAX_OBJECT_BYTES, 0), at)
            stop = data.find(b"endobj", at, at + MAX_OBJECT_BYTES)
            if start >= 0 and stop >= 0:
                yield (
                    max(first + start - OBJECT_MARGIN, 0),
                    min(first + stop + OBJECT_MARGIN, len(pdf)),
                )


def copy_page_tree_blocks(pdf: Section) -> bytes:
    """Return the blocks, each after its number (4 bytes, big-endian), or b"" if too many."""
    numbers: set[int] = set()
    for start, stop in _node_ranges(pdf):
        numbers.update(range(start // BLOCK, (stop - 1) // BLOCK + 1))
        if len(numbers) * BLOCK > MAX_SHARE * len(pdf):
            return b""
    # The file's last block is short, and its piece is always read.
    full_blocks = sorted(number for number in numbers if (number + 1) * BLOCK <= len(pdf))
    return b"".join(n.to_bytes(4) + pdf.read(n * BLOCK, (n + 1) * BLOCK) for n in full_blocks)
