"""The metadata of Ogg. Comments are emptied where they lie, so that no page changes its length."""

from __future__ import annotations

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from paragraph_py.content.metadata.audio import end_tags
from paragraph_py.content.metadata.edits import Edit

_PAGE = re.compile(rb"OggS\0.{22}", re.DOTALL)  # a page's header, before its segments' lengths
_FIRST_PAGE, _FULL_SEGMENT = 0x02, 255
_SERIAL, _CHECKSUM = slice(14, 18), slice(22, 26)
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
# By how a stream begins: how its second packet begins if it names no vendor and has no comments.
_NO_COMMENTS = {
    b"\x01vorbis": b"\x03vorbis" + bytes(8) + b"\x01",
    b"OpusHead": b"OpusTags",
    b"\x80theora": b"\x81theora",
    b"Speex   ": b"",
}
_FLAC, _FLAC_FRAME, _FLAC_PADDING, _FLAC_LAST = b"\x7fFLAC", 0xFF, 1, 0x80


@dataclass
class _Stream:
    """One of the streams whose pages take turns in a file."""

    start: bytes  # of its first packet, which names the codec
    packets: int = 0  # that have ended
    continued: bool = False  # whether the next segment is more of a packet
    blanking: bool = False  # whether that packet is metadata

    def _head_for(self, segment: memoryview) -> bytes | None:
        """How the packet that begins with a segment is to begin, if it is metadata."""
        if not self.start.startswith(_FLAC):
            heads = (head for codec, head in _NO_COMMENTS.items() if self.start.startswith(codec))
            return next(heads, None) if self.packets == 1 else None
        if not (self.packets and segment and segment[0] != _FLAC_FRAME):
            return None
        # The block of comments comes first, and must stay. Any other becomes padding.
        kind = segment[0] if self.packets == 1 else segment[0] & _FLAC_LAST | _FLAC_PADDING
        return bytes([kind, *segment[1:4]])

    def take(self, segment: memoryview) -> bytes | None:
        """What is to replace the stream's next segment, if anything."""
        head: bytes | None = b""
        if not self.continued:
            head = self._head_for(segment)
            self.blanking = head is not None
        self.continued = len(segment) == _FULL_SEGMENT
        self.packets += not self.continued
        return (head or b"").ljust(len(segment), b"\0")[: len(segment)] if self.blanking else None


def _checksum(page: bytearray) -> bytes:
    """Ogg's CRC-32 is zlib's with the bits of each byte mirrored, and nothing inverted."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4).translate(_MIRRORED)


def edits(data: memoryview) -> Iterator[Edit]:
    streams, at = defaultdict[bytes, _Stream](lambda: _Stream(b"")), 0
    while found := _PAGE.search(data, at):
        header, start = found[0], found.start()
        lengths = data[found.end() : found.end() + header[-1]]
        at = found.end() + len(lengths)
        if header[5] & _FIRST_PAGE:
            streams[bytes(header[_SERIAL])] = _Stream(bytes(data[at : at + 8]))
        stream, original = streams[bytes(header[_SERIAL])], data[start : at + sum(lengths)]
        page = bytearray(original)
        for length in lengths:
            if new := stream.take(data[at : at + length]):
                page[at - start : at - start + len(new)] = new
            at += length
        if page != original:
            page[_CHECKSUM] = bytes(4)
            page[_CHECKSUM] = _checksum(page)
            yield Edit(start, start + len(page), bytes(page))
    yield from end_tags(data, at)
