"""Strip WebM. Metadata is overwritten with Void elements, so that seek offsets stay valid."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from paragraph_py.content.metadata.edits import Edit, overwrite

_SEGMENT, _SEEK_HEAD, _INFO = 0x18538067, 0x114D9B74, 0x1549A966
_TRACKS, _CLUSTER = 0x1654AE6B, 0x1F43B675
_TAGS, _ATTACHMENTS, _CHAPTERS = 0x1254C367, 0x1941A469, 0x1043A770
_SEEK, _SEEK_ID, _TRACK, _TRACK_NUMBER, _TRACK_TYPE = 0x4DBB, 0x53AB, 0xAE, 0xD7, 0x83
_SIMPLE_BLOCK, _BLOCK_GROUP, _BLOCK, _VOID, _CRC, _NAME = 0xA3, 0xA0, 0xA1, 0xEC, 0xBF, 0x536E
_DROPPED = (_TAGS, _ATTACHMENTS, _CHAPTERS, _VOID)  # editors void a tag without erasing its text
# The timestamp scale, the duration, and the two application names, which the format requires.
_INFO_KEPT = (0x2AD7B1, 0x4489, 0x4D80, 0x5741)
_VIDEO, _AUDIO = 1, 2


class _Element(NamedTuple):
    kind: int
    start: int
    body: int
    stop: int


def _read_vint(data: memoryview, offset: int) -> tuple[int, int]:
    """Return an EBML variable-length integer, and the offset at which it ends."""
    length = 9 - data[offset].bit_length()
    return int.from_bytes(data[offset : offset + length]) & ((1 << 7 * length) - 1), offset + length


def _elements(data: memoryview, offset: int, stop: int) -> Iterator[_Element]:
    """Yield the elements in a range.

    A live recorder cannot know a Segment's or a Cluster's length, so these two are treated as
    empty, and their children are yielded after them.
    """
    while (
        offset < stop
        and data[offset]
        and (size_offset := _read_vint(data, offset)[1]) < stop
        and data[size_offset]
    ):
        kind, (size, body) = int.from_bytes(data[offset:size_offset]), _read_vint(data, size_offset)
        end = min(body if kind in (_SEGMENT, _CLUSTER) else body + size, stop)
        yield _Element(kind, offset, body, end)
        offset = end


def _children(data: memoryview, parent: _Element) -> Iterator[_Element]:
    return _elements(data, parent.body, parent.stop)


def _child_value(data: memoryview, parent: _Element, kind: int) -> int | None:
    found = (child for child in _children(data, parent) if child.kind == kind)
    return next((int.from_bytes(data[child.body : child.stop]) for child in found), None)


def _void_element(element: _Element) -> Edit:
    room = element.stop - element.start - 1
    length = min(room, 8)
    size = (1 << 7 * length | room - length).to_bytes(length)
    return overwrite(element.start, element.stop, bytes([_VOID]) + size)


def _track_metadata(
    data: memoryview, tracks: _Element, dropped_tracks: set[int | None]
) -> Iterator[_Element]:
    """Yield the tracks' names, and whole tracks that are neither video nor audio.

    The numbers of those tracks are added to `dropped_tracks`.
    """
    for track in _children(data, tracks):
        if track.kind == _TRACK and _child_value(data, track, _TRACK_TYPE) in (_VIDEO, _AUDIO):
            yield from (e for e in _children(data, track) if e.kind in (_NAME, _CRC, _VOID))
        else:
            dropped_tracks.add(
                _child_value(data, track, _TRACK_NUMBER) if track.kind == _TRACK else None
            )
            yield track


def _track_of(data: memoryview, element: _Element) -> int:
    blocks = _children(data, element) if element.kind == _BLOCK_GROUP else iter([element])
    return next(
        (_read_vint(data, b.body)[0] for b in blocks if b.kind in (_BLOCK, _SIMPLE_BLOCK)), 0
    )


def _metadata_elements(data: memoryview) -> Iterator[_Element]:
    dropped_tracks: set[int | None] = set()
    for element in _elements(data, 0, len(data)):
        if element.kind in _DROPPED or element.kind == _CRC:
            yield element
        elif element.kind == _INFO:
            yield from (e for e in _children(data, element) if e.kind not in _INFO_KEPT)
        elif element.kind == _SEEK_HEAD:
            seeks = _children(data, element)
            yield from (
                e for e in seeks if e.kind != _SEEK or _child_value(data, e, _SEEK_ID) in _DROPPED
            )
        elif element.kind == _TRACKS:
            yield from _track_metadata(data, element, dropped_tracks)
        elif (
            element.kind in (_SIMPLE_BLOCK, _BLOCK_GROUP)
            and _track_of(data, element) in dropped_tracks
        ):
            yield element


def is_truncated(data: memoryview) -> bool:
    """Return whether the file has no frames, or an element of known length overruns its end."""
    has_frames = False
    for element in _elements(data, 0, len(data)):
        size_offset = _read_vint(data, element.start)[1]
        size, body = _read_vint(data, size_offset)
        is_unknown = size == (1 << 7 * (body - size_offset)) - 1
        if not is_unknown and body + size > len(data):
            return True
        has_frames |= element.kind == _CLUSTER
    return not has_frames


def webm_edits(data: memoryview) -> Iterator[Edit]:
    """Yield the edits that strip a WebM or Matroska file."""
    return map(_void_element, _metadata_elements(data))
