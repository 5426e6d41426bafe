"""The media formats that a pack may hold, detected from a file's bytes and never its name.

None of them can run as a web page or a script.
"""

from __future__ import annotations

import re
import struct

from paragraph_py.content.validation import ContentError

MAX_BYTES = 256 << 20  # a phone holds a file in memory while it checks and plays it
# The reader's worker validates a whole model again while the camera waits.
MAX_MODEL_BYTES = 25 << 20
MAX_PIXELS = 100_000_000  # twice a phone's largest photograph; decoded, each takes 4 bytes
MAX_JPEG_SEGMENTS = 10_000  # searched for the image's size; real files have a few dozen

MP3_FRAME = rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"
# The excluded brands are still images.
_MP4 = rb".{4}ftyp(?!avi[fs]|hei[cxms]|hev[cxms]|m[is]f1|crx )"
_WEBM = rb"\x1aE\xdf\xa3.{0,64}(webm|matroska)"
# By file suffix: the media type, and a pattern that matches the start of such a file.
FORMATS = {
    "png": ("image/png", rb"\x89PNG\r\n\x1a\n.{4}IHDR"),
    "jpg": ("image/jpeg", rb"\xff\xd8\xff"),
    "gif": ("image/gif", rb"GIF8[79]a"),
    "webp": ("image/webp", rb"RIFF.{4}WEBPVP8[ LX]"),
    "avif": ("image/avif", rb".{4}ftypavi[fs]"),
    "mp3": ("audio/mpeg", rb"ID3[\2-\4]|" + MP3_FRAME),
    "aac": ("audio/aac", rb"\xff[\xf0\xf1\xf8\xf9]"),
    "m4a": ("audio/mp4", _MP4),
    "wav": ("audio/wav", rb"RIFF.{4}WAVE"),
    "flac": ("audio/flac", rb"fLaC[\0\x80]"),
    "ogg": ("audio/ogg", rb"OggS\0"),
    "weba": ("audio/webm", _WEBM),
    "mp4": ("video/mp4", _MP4 + rb"(?!M4[ABP] )"),
    "webm": ("video/webm", _WEBM),
    "glb": ("model/gltf-binary", rb"glTF|(\xef\xbb\xbf)?\s*\{"),  # a .gltf is converted to a .glb
}
# By kind of action: what an error message suggests instead.
ACCEPTED_FORMATS = {
    "image": "PNG, JPEG, GIF, WebP or AVIF",
    "audio": "MP3, M4A, AAC, WAV, FLAC, Ogg or WebM",
    "video": "MP4 or WebM",
    "model": "glTF 2.0, in a .glb file",
}
_NOUNS = {"image": "an image", "model": "a model"}
_STORED_NAME = re.compile(rf"[0-9a-f]{{64}}\.({'|'.join(FORMATS)})")
_JPEG_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_HEADER_BYTES = 1 << 16  # every format but JPEG states its size within these


def media_type(name: str) -> str | None:
    """Return the media type for a file's name in a pack, or None if the name is invalid."""
    match = _STORED_NAME.fullmatch(name)
    return FORMATS[match[1]][0] if match else None


def _jpeg_size(data: bytes | memoryview) -> tuple[int, int]:
    offset = 2
    for _ in range(MAX_JPEG_SEGMENTS):
        marker, length = struct.unpack_from(">xBH", data, offset)
        if marker in _JPEG_FRAME_MARKERS:
            return struct.unpack_from(">HH", data, offset + 5)
        offset += 1 if marker == 0xFF else 2 + length
    return 0, 0


def _webp_size(head: bytes) -> tuple[int, int]:
    if head[12:16] == b"VP8X":
        return int.from_bytes(head[24:27], "little") + 1, int.from_bytes(head[27:30], "little") + 1
    if head[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", head, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", head, 26)
    return width & 0x3FFF, height & 0x3FFF


def image_pixels(data: bytes | memoryview, suffix: str) -> int:
    """Return the pixel count in an image's header, or 0. The browser has no Pillow."""
    head = bytes(data[:_HEADER_BYTES])
    try:
        match suffix:
            case "png":
                sizes = [struct.unpack_from(">II", head, 16)]
            case "gif":
                sizes = [struct.unpack_from("<HH", head, 6)]
            case "jpg":
                sizes = [_jpeg_size(data)]
            case "webp":
                sizes = [_webp_size(head)]
            case _:
                boxes = re.finditer(rb"\0\0\0\x14ispe", head)
                sizes = [struct.unpack_from(">II", head, box.end() + 4) for box in boxes]
    except struct.error:
        return 0
    return max((width * height for width, height in sizes), default=0)


def check_length(length: int, kind: str = "") -> None:
    """Raise `ContentError` if a file of `length` bytes is too large for its kind."""
    limit = MAX_MODEL_BYTES if kind == "model" else MAX_BYTES
    if length > limit:
        raise ContentError(f"it is over {limit >> 20} MB; make it smaller, or link to it")


def detect_format(data: bytes | memoryview, kind: str) -> str:
    """Return a file's suffix in `FORMATS`, after checking its kind, length and pixel count."""
    check_length(len(data), kind)
    head = bytes(data[:_HEADER_BYTES])
    suffixes = [
        suffix
        for suffix, (mime, signature) in FORMATS.items()
        if mime.startswith(kind) and re.match(signature, head, re.DOTALL)
    ]
    if not suffixes:
        if kind != "model" and re.match(rb"\W*<[?!a-zA-Z]", head[:256]):
            cause = "SVG or HTML, which could run scripts"
        else:
            cause = f"not {_NOUNS.get(kind, kind)} that browsers take"
        raise ContentError(f"it is {cause}; save it as {ACCEPTED_FORMATS[kind]}")
    if kind == "image":
        pixels = image_pixels(data, suffixes[0])
        if not pixels:
            raise ContentError("the image is damaged; save it again")
        if pixels > MAX_PIXELS:
            raise ContentError(f"it has over {MAX_PIXELS // 10**6} megapixels; make it smaller")
    return suffixes[0]
