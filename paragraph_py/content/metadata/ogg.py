"""Strip Ogg. Comments are blanked in place, so that no Ogg page changes its length."""

from __future__ import annotations

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from paragraph_py.content.metadata.audio import trailing_tag_edits
from paragraph_py.content.metadata.edits import Edit

_PAGE = re.compile(rb"OggS\0.{22}", re.DOTALL)  # a page's header, before its segments' lengths
_FIRST_PAGE, _FULL_SEGMENT = 0x02, 255
_SERIAL, _CHECKSUM = slice(14, 18), slice(22, 26)
_BIT_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
# By a codec's signature: the start of its second packet, with no vendor and no comments.
_EMPTY_COMMENT_HEADERS = {
    b"\x01vorbis": b"\x03vorbis" + bytes(8) + b"\x01",
    b"OpusHead": b"OpusTags",
    b"\x80theora": b"\x81theora",
    b"Speex   ": b"",
}
_FLAC, _FLAC_FRAME, _FLAC_PADDING, _FLAC_LAST = b"\x7fFLAC", 0xFF, 1, 0x80


@dataclass
class _Stream:
    """The state of one of the logical streams that are interleaved in a file."""

    start: bytes  # of its first packet, which names the codec
    packets: int = 0  # how many have ended
    continued: bool = False  # whether the next segment continues a packet
    blanking: bool = False  # whether that packet is metadata

    def _blank_header(self, segment: memoryview) -> bytes | None:
        """Return the new start of the packet that begins here, or None if it is not metadata."""
        if not self.start.startswith(_FLAC):
            heads = (
                head
                for codec, head in _EMPTY_COMMENT_HEADERS.items()
                if self.start.startswith(codec)
            )
            return next(heads, None) if self.packets == 1 else None
        if not (self.packets and segment and segment[0] != _FLAC_FRAME):
            return None
        # The comment block comes first, and is required. Any other block becomes padding.
        kind = segment[0] if self.packets == 1 else segment[0] & _FLAC_LAST | _FLAC_PADDING
        return bytes([kind, *segment[1:4]])

    def next_segment(self, segment: memoryview) -> bytes | None:
        """Advance by one segment, and return its replacement, or None to keep it."""
        head: bytes | None = b""
        if not self.continued:
            head = self._blank_header(segment)
            self.blanking = head is not None
        self.continued = len(segment) == _FULL_SEGMENT
        self.packets += not self.continued
        return (head or b"").ljust(len(segment), b"\0")[: len(segment)] if self.blanking else None


def _checksum(page: bytearray) -> bytes:
    """Return a page's CRC-32. Ogg's is zlib's with each byte's bits reversed, and no inversion."""
    mirrored = zlib.crc32(page.translate(_BIT_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4).translate(_BIT_REVERSED)


def ogg_edits(data: memoryview) -> Iterator[Edit]:
    """Yield the edits that strip an Ogg file."""
    streams, offset = defaultdict[bytes, _Stream](lambda: _Stream(b"")), 0
    while found := _PAGE.search(data, offset):
        header, start = found[0], found.start()
        lengths = data[found.end() : found.end() + header[-1]]
        offset = found.end() + len(lengths)
        if header[5] & _FIRST_PAGE:
            streams[bytes(header[_SERIAL])] = _Stream(bytes(data[offset : offset + 8]))
        stream, original = streams[bytes(header[_SERIAL])], data[start : offset + sum(lengths)]
        page = bytearray(original)
        for length in lengths:
            if new := stream.next_segment(data[offset : offset + length]):
                page[offset - start : offset - start + len(new)] = new
            offset += length
        if page != original:
            page[_CHECKSUM] = bytes(4)
            page[_CHECKSUM] = _checksum(page)
            yield Edit(start, start + len(page), bytes(page))
    yield from trailing_tag_edits(data, offset)
