"""Strip MP3, AAC, WAV and FLAC."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

from paragraph_py.content.media import MP3_FRAME
from paragraph_py.content.metadata.edits import Edit
from paragraph_py.content.metadata.riff import riff_chunks, with_length_edit

_EMPTY_ID3 = b"ID3\3" + bytes(6)
_PADDING = re.compile(rb"\0*")
_WAV_KEPT = (b"fmt ", b"fact", b"data")
_FLAC_KEPT, _LAST_BLOCK = (0, 3), 0x80  # STREAMINFO and SEEKTABLE; the flag on the last block


def _id3_length(header: memoryview) -> int:
    """Return the length of a whole ID3v2 tag, from its header or footer (7 bits a byte)."""
    size = sum((byte & 0x7F) << shift for byte, shift in zip(header[6:10], (21, 14, 7, 0)))
    return size + (20 if header[5] & 0x10 else 10)


def _trailing_tag_length(data: memoryview) -> int:
    """Return the length of the APE, Lyrics3, ID3v2 or ID3v1 tag that ends the data, or 0."""
    if bytes(data[-32:-24]) == b"APETAGEX":
        size, flags = struct.unpack("<I4xI", data[-20:-8])
        return int(size + 32 * (flags >> 31))
    if bytes(data[-9:]) == b"LYRICS200" and bytes(data[-15:-9]).isdigit():
        return int(bytes(data[-15:-9])) + 15
    if bytes(data[-10:-7]) == b"3DI":
        return _id3_length(data[-10:])
    if bytes(data[-128:-125]) == b"TAG":
        return 355 if bytes(data[-355:-351]) == b"TAG+" else 128
    return 0


def trailing_tag_edits(data: memoryview, start: int = 0) -> Iterator[Edit]:
    """Yield an edit that removes all tags after the audio, which begins at `start`."""
    stop = len(data)
    while 0 < (length := _trailing_tag_length(data[start:stop])) <= stop - start:
        stop -= length
    yield Edit(stop, len(data))


def mp3_edits(data: memoryview) -> Iterator[Edit]:
    offset = 0
    while bytes(data[offset : offset + 3]) == b"ID3" and offset + 10 <= len(data):
        end = min(offset + _id3_length(data[offset : offset + 10]), len(data))
        offset = padding.end() if (padding := _PADDING.match(data, end)) else end
    # Taggers also put ID3 before other audio. Such a file is detected by its tag, so an empty one
    # stays.
    yield Edit(0, offset, b"" if re.match(MP3_FRAME, data[offset : offset + 2]) else _EMPTY_ID3)
    yield from (
        flac_edits(data, offset)
        if bytes(data[offset : offset + 4]) == b"fLaC"
        else trailing_tag_edits(data, offset)
    )


def wav_edits(data: memoryview) -> Iterator[Edit]:
    edits = [Edit(start, stop) for kind, start, stop in riff_chunks(data) if kind not in _WAV_KEPT]
    return with_length_edit(data, edits)


def flac_edits(data: memoryview, start: int = 0) -> Iterator[Edit]:
    offset = last_kept = start + 4
    header = 0
    while offset + 4 <= len(data) and not header & _LAST_BLOCK:
        header = data[offset]
        stop = min(offset + 4 + int.from_bytes(data[offset + 1 : offset + 4]), len(data))
        if header & ~_LAST_BLOCK in _FLAC_KEPT:
            last_kept = offset
        else:
            yield Edit(offset, stop)
        offset = stop
    yield Edit(last_kept, last_kept + 1, bytes([data[last_kept] | _LAST_BLOCK]))
    yield from trailing_tag_edits(data, offset)
