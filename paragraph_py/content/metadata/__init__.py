"""Taking out of media all that says who made them, where, when and with what.

Each format lists the parts that showing or playing it needs, orientation and colour among them,
and loses the others. Nothing is decoded, so no quality is lost. The studio's Python has neither
Pillow nor FFmpeg, and those could only do it by encoding or muxing afresh.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from itertools import islice

from paragraph_py.content.checks import MistakeError
from paragraph_py.content.metadata import matroska, mp4, ogg, pictures, sound
from paragraph_py.content.metadata.edits import Edit, Edited
from paragraph_py.content.models import plain_model
from paragraph_py.pack.sections import Section

MAX_EDITS = 1_000_000  # a track of positions has one a frame: 100,000 in an hour
_EDITORS: dict[str, Callable[[memoryview], Iterator[Edit]]] = {
    "png": pictures.png,
    "jpg": pictures.jpeg,
    "gif": pictures.gif,
    "webp": pictures.webp,
    "avif": mp4.edits,
    "mp3": sound.mp3,
    "aac": sound.end_tags,
    "m4a": mp4.edits,
    "wav": sound.wav,
    "flac": sound.flac,
    "ogg": ogg.edits,
    "weba": matroska.edits,
    "mp4": mp4.edits,
    "webm": matroska.edits,
    "glb": lambda data: iter([Edit(0, len(data), plain_model(data, without_metadata))]),
}


def section_without_metadata(section: Section, suffix: str) -> Section:
    """A media file without its metadata, which is put together as it is read.

    Raises `MistakeError` if the file is too damaged to tell its metadata from the rest.
    """
    data = section.read_all()
    try:
        found = list(islice(_EDITORS[suffix](data), MAX_EDITS + 1))
    except (struct.error, IndexError, KeyError, RecursionError) as error:
        raise MistakeError("the file is damaged; save it again") from error
    if len(found) > MAX_EDITS or not all(0 <= e.start <= e.stop <= len(data) for e in found):
        raise MistakeError("the file is damaged; save it again")
    edits = [edit for edit in found if data[edit.start : edit.stop] != edit.new]
    return Edited(section, edits) if edits else section


def without_metadata(data: bytes | memoryview, suffix: str) -> bytes:
    """As `section_without_metadata`, in memory. A second pass changes nothing."""
    return bytes(section_without_metadata(Section(data), suffix).read_all())
