"""The metadata of MP3, AAC, WAV and FLAC."""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator

from paragraph_py.content.media import MP3_FRAME
from paragraph_py.content.metadata.edits import Edit
from paragraph_py.content.metadata.riff import chunks, rewritten

_EMPTY_ID3 = b"ID3\3" + bytes(6)
_PADDING = re.compile(rb"\0*")
_WAV_KEPT = (b"fmt ", b"fact", b"data")
_FLAC_KEPT, _LAST_BLOCK = (0, 3), 0x80  # the stream's facts, and its table for seeking


def _id3_length(header: memoryview) -> int:
    """Of a whole ID3v2 tag, given its header or its footer. A size has seven bits a byte."""
    size = sum((byte & 0x7F) << shift for byte, shift in zip(header[6:10], (21, 14, 7, 0)))
    return size + (20 if header[5] & 0x10 else 10)


def _end_tag_length(data: memoryview) -> int:
    """Of the tag that some sound ends in, or 0: APE, Lyrics3, ID3v2, or ID3v1 and its extension."""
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


def end_tags(data: memoryview, start: int = 0) -> Iterator[Edit]:
    """The tags after sound that begins at `start`."""
    stop = len(data)
    while 0 < (length := _end_tag_length(data[start:stop])) <= stop - start:
        stop -= length
    yield Edit(stop, len(data))


def mp3(data: memoryview) -> Iterator[Edit]:
    at = 0
    while bytes(data[at : at + 3]) == b"ID3" and at + 10 <= len(data):
        end = min(at + _id3_length(data[at : at + 10]), len(data))
        at = padding.end() if (padding := _PADDING.match(data, end)) else end
    # Taggers put ID3 before other sound too. Such a file is known by its tag, so one stays.
    yield Edit(0, at, b"" if re.match(MP3_FRAME, data[at : at + 2]) else _EMPTY_ID3)
    yield from flac(data, at) if bytes(data[at : at + 4]) == b"fLaC" else end_tags(data, at)


def wav(data: memoryview) -> Iterator[Edit]:
    edits = [Edit(start, stop) for kind, start, stop in chunks(data) if kind not in _WAV_KEPT]
    return rewritten(data, edits)


def flac(data: memoryview, start: int = 0) -> Iterator[Edit]:
    at = last_kept = start + 4
    header = 0
    while at + 4 <= len(data) and not header & _LAST_BLOCK:
        header, stop = data[at], min(at + 4 + int.from_bytes(data[at + 1 : at + 4]), len(data))
        if header & ~_LAST_BLOCK in _FLAC_KEPT:
            last_kept = at
        else:
            yield Edit(at, stop)
        at = stop
    yield Edit(last_kept, last_kept + 1, bytes([data[last_kept] | _LAST_BLOCK]))
    yield from end_tags(data, at)
