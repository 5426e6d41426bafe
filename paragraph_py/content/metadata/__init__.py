"""Strip from media the metadata that says who made them, where, when and with what.

Each format's module lists the parts needed to show or play a file, including orientation and
colour, and removes all others. Nothing is decoded, so no quality is lost. Pillow and FFmpeg could
only do this by re-encoding or re-muxing, and the studio's Python has neither.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from itertools import islice

from paragraph_py.content.metadata import audio, images, matroska, mp4, ogg
from paragraph_py.content.metadata.edits import Edit, EditedSection
from paragraph_py.content.models import sanitise_model
from paragraph_py.content.validation import ContentError
from paragraph_py.pack.sections import Section

MAX_EDITS = 1_000_000  # a GPS track needs one for each frame: 100,000 in an hour
_EDITS_BY_SUFFIX: dict[str, Callable[[memoryview], Iterator[Edit]]] = {
    "png": images.png_edits,
    "jpg": images.jpeg_edits,
    "gif": images.gif_edits,
    "webp": images.webp_edits,
    "avif": mp4.mp4_edits,
    "mp3": audio.mp3_edits,
    "aac": audio.trailing_tag_edits,
    "m4a": mp4.mp4_edits,
    "wav": audio.wav_edits,
    "flac": audio.flac_edits,
    "ogg": ogg.ogg_edits,
    "weba": matroska.webm_edits,
    "mp4": mp4.mp4_edits,
    "webm": matroska.webm_edits,
    "glb": lambda data: iter([Edit(0, len(data), sanitise_model(data, strip_metadata))]),
}


def strip_section_metadata(section: Section, suffix: str) -> Section:
    """Return a view of a media file without its metadata, assembled as it is read.

    Raises `ContentError` if the file is too damaged to tell its metadata from the rest.
    """
    data = section.read_all()
    try:
        found = list(islice(_EDITS_BY_SUFFIX[suffix](data), MAX_EDITS + 1))
    except (struct.error, IndexError, KeyError, RecursionError) as error:
        raise ContentError("the file is damaged; save it again") from error
    if len(found) > MAX_EDITS or not all(0 <= e.start <= e.stop <= len(data) for e in found):
        raise ContentError("the file is damaged; save it again")
    edits = [edit for edit in found if data[edit.start : edit.stop] != edit.new]
    return EditedSection(section, edits) if edits else section


def strip_metadata(data: bytes | memoryview, suffix: str) -> bytes:
    """Return a media file's bytes without its metadata. A second pass changes nothing."""
    return bytes(strip_section_metadata(Section(data), suffix).read_all())
