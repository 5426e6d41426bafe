"""Strip JPEG, PNG, GIF and WebP. Any data after the end of the image is removed too."""

from __future__ import annotations

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

from paragraph_py.content.metadata.edits import Edit
from paragraph_py.content.metadata.riff import riff_chunks, with_length_edit

_EXIF, _ORIENTATION = b"Exif\0\0", 0x0112
_JPEG_MARKER = re.compile(rb"\xff[^\0\x01\xd0-\xd8\xff]")  # of a segment, or of the end
_APP0, _APP1, _APP2, _APP14, _APP15, _COMMENT, _END = 0xE0, 0xE1, 0xE2, 0xEE, 0xEF, 0xFE, 0xD9
_JPEG_COLOUR = {_APP2: b"ICC_PROFILE\0", _APP14: b"Adobe"}
_PNG_KEPT = (
    *(b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"bKGD", b"pHYs"),
    *(b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"sBIT", b"cICP", b"mDCV", b"cLLI"),  # colour
    *(b"acTL", b"fcTL", b"fdAT"),  # animation
)
_GIF_IMAGE, _GIF_EXTENSION, _GIF_END = b",!;"
# The extensions for frame timing, the loop count and the colour profile.
_GIF_KEPT = (b"\xf9", b"\xff\x0bNETSCAPE2.0", b"\xff\x0bANIMEXTS1.0", b"\xff\x0bICCRGBG1012")
_WEBP_KEPT = (b"VP8X", b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_WEBP_FLAGS, _HAS_EXIF, _HAS_XMP = 20, 0x08, 0x04


def _orientation_only(exif: memoryview) -> bytes:
    """Return new Exif that holds only the orientation, or b"" if the image is upright."""
    tiff = exif[len(_EXIF) :] if exif[: len(_EXIF)] == _EXIF else exif
    order = "<" if bytes(tiff[:2]) == b"II" else ">"
    with suppress(struct.error):
        (directory,) = struct.unpack_from(f"{order}I", tiff, 4)
        (count,) = struct.unpack_from(f"{order}H", tiff, directory)
        for offset in range(directory + 2, directory + 2 + 12 * count, 12):
            tag, value = struct.unpack_from(f"{order}H6xH", tiff, offset)
            if tag == _ORIENTATION and 1 < value <= 8:
                return b"MM\0*" + struct.pack(">IHHHIH6x", 8, 1, _ORIENTATION, 3, 1, value)
    return b""


def _jpeg_segment(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def jpeg_edits(data: memoryview) -> Iterator[Edit]:
    """Yield the edits that strip a JPEG. Thumbnails go too: one may show what was cropped out."""
    offset = 2
    while found := _JPEG_MARKER.search(data, offset):
        start, marker = found.start(), data[found.start() + 1]
        if marker == _END:
            yield Edit(found.end(), len(data))
            return
        offset = min(found.end() + int.from_bytes(data[start + 2 : start + 4]), len(data))
        body = data[start + 4 : offset]
        is_colour = bytes(body[:12]).startswith(_JPEG_COLOUR.get(marker, ()))
        if marker == _APP0 and bytes(body[:5]) == b"JFIF\0":
            yield Edit(start, offset, _jpeg_segment(marker, bytes(body[:12]) + b"\0\0"))
        elif marker == _APP1 and body[:6] == _EXIF and (exif := _orientation_only(body)):
            yield Edit(start, offset, _jpeg_segment(marker, _EXIF + exif))
        elif (_APP0 <= marker <= _APP15 or marker == _COMMENT) and not is_colour:
            yield Edit(start, offset)


def png_edits(data: memoryview) -> Iterator[Edit]:
    offset, kind = 8, b""
    while offset + 8 <= len(data) and kind != b"IEND":
        length, kind = struct.unpack_from(">I4s", data, offset)
        start, offset = offset, min(offset + 12 + length, len(data))
        if kind == b"eXIf" and (exif := _orientation_only(data[start + 8 : offset])):
            chunk = kind + exif
            yield Edit(start, offset, len(exif).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4))
        elif kind not in _PNG_KEPT:
            yield Edit(start, offset)
    yield Edit(offset, len(data))


def _palette_length(flags: int) -> int:
    return 6 << (flags & 7) if flags & 0x80 else 0


def _skip_sub_blocks(data: memoryview, offset: int) -> int:
    while offset < len(data) and data[offset]:
        offset += 1 + data[offset]
    return min(offset + 1, len(data))


def gif_edits(data: memoryview) -> Iterator[Edit]:
    offset = 13 + _palette_length(data[10])
    while offset < len(data) and data[offset] in (_GIF_IMAGE, _GIF_EXTENSION):
        start = offset
        if data[start] == _GIF_IMAGE:
            offset = _skip_sub_blocks(data, start + 11 + _palette_length(data[start + 9]))
        else:
            offset = _skip_sub_blocks(data, start + 2)
            if not bytes(data[start + 1 : start + 14]).startswith(_GIF_KEPT):
                yield Edit(start, offset)
    if offset < len(data):
        yield Edit(offset, len(data), bytes([_GIF_END]))


def webp_edits(data: memoryview) -> Iterator[Edit]:
    edits, flags, extended = [], 0, bytes(data[12:16]) == b"VP8X"
    for kind, start, stop in riff_chunks(data):
        if extended and kind == b"EXIF" and (exif := _orientation_only(data[start + 8 : stop])):
            edits.append(Edit(start, stop, kind + len(exif).to_bytes(4, "little") + exif))
            flags = _HAS_EXIF
        elif kind not in _WEBP_KEPT:
            edits.append(Edit(start, stop))
    if extended:
        flags |= data[_WEBP_FLAGS] & ~(_HAS_EXIF | _HAS_XMP)
        edits.append(Edit(_WEBP_FLAGS, _WEBP_FLAGS + 1, bytes([flags])))
    return with_length_edit(data, edits)
