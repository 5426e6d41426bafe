"""Media files, judged by their bytes: only formats that cannot run as a page or a script."""

from __future__ import annotations

import re
import struct

from paragraph_py.content.validation import ContentError

MAX_BYTES = 256 << 20  # a phone holds a file in memory while it checks and plays it
MAX_MODEL_BYTES = 25 << 20  # the engine checks all of one again, while the camera waits
MAX_PIXELS = 100_000_000  # twice a phone's largest photograph; decoded, each takes 4 bytes
MAX_SEGMENTS = 10_000  # of a JPEG, before its size; real ones have a few dozen

MP3_FRAME = rb"\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"
_MP4 = rb".{4}ftyp(?!avi[fs]|hei[cxms]|hev[cxms]|m[is]f1|crx )"  # those brands are pictures
_WEBM = rb"\x1aE\xdf\xa3.{0,64}(webm|matroska)"
# By suffix: the media type, and how a file of it starts.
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
    "glb": ("model/gltf-binary", rb"glTF|(\xef\xbb\xbf)?\s*\{"),  # a .gltf is made into a .glb
}
KINDS = {
    "image": "PNG, JPEG, GIF, WebP or AVIF",
    "audio": "MP3, M4A, AAC, WAV, FLAC, Ogg or WebM",
    "video": "MP4 or WebM",
    "model": "glTF 2.0, in a .glb file",
}
_NOUNS = {"image": "an image", "model": "a model"}
_NAME = re.compile(rf"[0-9a-f]{{64}}\.({'|'.join(FORMATS)})")
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_HEAD = 1 << 16  # bytes in which any format but JPEG gives its size


def media_type(name: str) -> str | None:
    """The media type of a file in a pack, or None if that is no name of one."""
    named = _NAME.fullmatch(name)
    return FORMATS[named[1]][0] if named else None


def _jpeg_size(data: bytes | memoryview) -> tuple[int, int]:
    at = 2
    for _ in range(MAX_SEGMENTS):
        marker, length = struct.unpack_from(">xBH", data, at)
        if marker in _JPEG_FRAMES:
            return struct.unpack_from(">HH", data, at + 5)
        at += 1 if marker == 0xFF else 2 + length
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
    """What an image's header declares, or 0. The browser has no Pillow to ask."""
    head = bytes(data[:_HEAD])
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
    """Refuse a file that is too long, which need not be read to tell."""
    limit = MAX_MODEL_BYTES if kind == "model" else MAX_BYTES
    if length > limit:
        raise ContentError(f"it is over {limit >> 20} MB; make it smaller, or link to it")


def detect_format(data: bytes | memoryview, kind: str) -> str:
    """Tell the format of a file that should be of one of the `KINDS`, whatever its name."""
    check_length(len(data), kind)
    head = bytes(data[:_HEAD])
    fitting = [
        suffix
        for suffix, (mime, start) in FORMATS.items()
        if mime.startswith(kind) and re.match(start, head, re.DOTALL)
    ]
    if not fitting:
        if kind != "model" and re.match(rb"\W*<[?!a-zA-Z]", head[:256]):
            cause = "SVG or HTML, which could run scripts"
        else:
            cause = f"not {_NOUNS.get(kind, kind)} that browsers take"
        raise ContentError(f"it is {cause}; save it as {KINDS[kind]}")
    if kind == "image":
        pixels = image_pixels(data, fitting[0])
        if not pixels:
            raise ContentError("the image is damaged; save it again")
        if pixels > MAX_PIXELS:
            raise ContentError(f"it has over {MAX_PIXELS // 10**6} megapixels; make it smaller")
    return fitting[0]
