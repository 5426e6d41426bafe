"""Taking out of media all that says who made them, where, when and with what.

Each format lists the parts that showing or playing it needs, orientation and colour among them,
and loses the others. Nothing is decoded, so no quality is lost. The studio's Python has neither
Pillow nor FFmpeg, and those could only do it by encoding or muxing afresh.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from itertools import islice

from paragraph_py.content.metadata import audio, images, matroska, mp4, ogg
from paragraph_py.content.metadata.edits import Edit, Edited
from paragraph_py.content.models import plain_model
from paragraph_py.content.validation import ContentError
from paragraph_py.pack.sections import Section

MAX_EDITS = 1_000_000  # a track of positions has one a frame: 100,000 in an hour
_EDITORS: dict[str, Callable[[memoryview], Iterator[Edit]]] = {
    "png": images.png,
    "jpg": images.jpeg,
    "gif": images.gif,
    "webp": images.webp,
    "avif": mp4.edits,
    "mp3": audio.mp3,
    "aac": audio.end_tags,
    "m4a": mp4.edits,
    "wav": audio.wav,
    "flac": audio.flac,
    "ogg": ogg.edits,
    "weba": matroska.edits,
    "mp4": mp4.edits,
    "webm": matroska.edits,
    "glb": lambda data: iter([Edit(0, len(data), plain_model(data, strip_metadata))]),
}


def strip_section_metadata(section: Section, suffix: str) -> Section:
    """A media file without its metadata, which is put together as it is read.

    Raises `ContentError` if the file is too damaged to tell its metadata from the rest.
    """
    data = section.read_all()
    try:
        found = list(islice(_EDITORS[suffix](data), MAX_EDITS + 1))
    except (struct.error, IndexError, KeyError, RecursionError) as error:
        raise ContentError("the file is damaged; save it again") from error
    if len(found) > MAX_EDITS or not all(0 <= e.start <= e.stop <= len(data) for e in found):
        raise ContentError("the file is damaged; save it again")
    edits = [edit for edit in found if data[edit.start : edit.stop] != edit.new]
    return Edited(section, edits) if edits else section


def strip_metadata(data: bytes | memoryview, suffix: str) -> bytes:
    """As `strip_section_metadata`, in memory. A second pass changes nothing."""
    return bytes(strip_section_metadata(Section(data), suffix).read_all())
