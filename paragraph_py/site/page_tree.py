"""A copy of the blocks of a large PDF that hold its page tree, for web/originals/blocks.js.

pdf.js reads every page's dictionary before it draws any page. In most scans each lies beside its
page's picture, so without this copy the first page would wait for all of the file's pieces. A
block that the search misses only costs its piece.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from paragraph_py.pack.sections import CHUNK, Section

BLOCK = 2048  # bytes: pdf.js asks for a PDF in these
REACH = 8192  # bytes on each side of a node's type, in which its object's ends are sought
SLACK = 64  # bytes beyond those ends: the object's number, and what a parser looks ahead at
MAX_SHARE = 1 / 8  # of the file; a larger copy saves too little
_NODE = re.compile(rb"/Type\s*/Pages?\b")


def _nodes(pdf: Section) -> Iterator[tuple[int, int]]:
    """Give the start and stop of each node that is not inside a compressed stream."""
    for offset in range(0, len(pdf), CHUNK):
        first = max(offset - REACH, 0)
        data = bytes(pdf.read(first, min(offset + CHUNK + REACH, len(pdf))))
        for node in _NODE.finditer(data, offset - first, offset - first + CHUNK + SLACK):
            at = node.start()
            start = data.rfind(b"obj", max(at - REACH, 0), at)
            stop = data.find(b"endobj", at, at + REACH)
            if start >= 0 and stop >= 0:
                yield max(first + start - SLACK, 0), min(first + stop + SLACK, len(pdf))


def copy_page_tree_blocks(pdf: Section) -> bytes:
    """Return records of a block's number, in 4 bytes, big-endian, and the block; or none."""
    numbers: set[int] = set()
    for start, stop in _nodes(pdf):
        numbers.update(range(start // BLOCK, (stop - 1) // BLOCK + 1))
        if len(numbers) * BLOCK > MAX_SHARE * len(pdf):
            return b""
    # The file's last block is short, and its piece is always read.
    whole = sorted(number for number in numbers if (number + 1) * BLOCK <= len(pdf))
    return b"".join(n.to_bytes(4) + pdf.read(n * BLOCK, (n + 1) * BLOCK) for n in whole)
