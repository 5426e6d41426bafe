"""Strip MP4, M4A and AVIF. Metadata is overwritten with `free` boxes, so no offset changes.

Orientation and colour are kept. They are in a track's header and sample description, or in an
image's properties.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from paragraph_py.content.metadata.edits import Edit, overwrite
from paragraph_py.content.metadata.mp4_boxes import (
    Box,
    ByteRange,
    fragment_runs,
    item_extents,
    sample_chunks,
    track_id,
)

# The children to keep, by the type of their container. The file itself has the empty type.
_KEPT_CHILDREN = {
    b"": (b"ftyp", b"moov", b"mdat", b"moof", b"mfra", b"sidx", b"styp"),
    b"moov": (b"mvhd", b"trak", b"mvex"),
    b"trak": (b"tkhd", b"edts", b"mdia", b"tapt"),
    b"mdia": (b"mdhd", b"hdlr", b"minf", b"elng"),
    b"minf": (b"vmhd", b"smhd", b"nmhd", b"hdlr", b"dinf", b"stbl"),
    b"moof": (b"mfhd", b"traf"),
    b"meta": (b"hdlr", b"pitm", b"iloc", b"iinf", b"iref", b"iprp", b"idat", b"dinf", b"grpl"),
}
_TIMESTAMPED = (b"mvhd", b"tkhd", b"mdhd")
# Other tracks can hold a camera's GPS route, as timed metadata or as subtitles.
_PLAYABLE_HANDLERS = (b"vide", b"soun", b"pict", b"auxv")
_IMAGE_ITEMS = (b"av01", b"grid", b"iovl", b"iden", b"tmap", b"sato")  # other items are Exif or XMP
_DESCRIPTIVE_PROPERTIES = (b"udes", b"altt", b"crtt", b"mdft", b"uuid")
_HANDLER_NAME_OFFSET = 24  # bytes into a `hdlr`


def _free_box(box: Box) -> Iterator[Edit]:
    yield overwrite(box.start + 4, box.start + 8, b"free")
    yield overwrite(box.body, box.stop)


def _handler_type(box: Box, *path: bytes) -> bytes:
    return next((bytes(h.data[h.body + 8 : h.body + 12]) for h in box.find(*path, b"hdlr")), b"")


def _is_playable(track: Box) -> bool:
    return _handler_type(track, b"mdia") in _PLAYABLE_HANDLERS


def _is_needed(box: Box, parent: Box) -> bool:
    if box.kind == b"tref":  # it links an animation to its alpha track, or else to dropped tracks
        return any(box.find(b"auxl"))
    return _is_playable(box) if box.kind == b"trak" else box.kind in _KEPT_CHILDREN[parent.kind]


def _unneeded_items(meta: Box) -> Iterator[tuple[int, Box]]:
    """Yield the ID of each item that is not image data, and its entry from its type onwards."""
    for listing in meta.find(b"iinf"):
        for entry in listing.skip(8 if listing.version else 6).find(b"infe"):
            (item,) = entry.fields("I" if entry.version > 2 else "H", 4)
            rest = entry.skip(10 if entry.version > 2 else 8)
            if rest.fields("I")[0].to_bytes(4) not in _IMAGE_ITEMS:
                yield item, rest


def _image_edits(meta: Box) -> Iterator[Edit]:
    yield from _box_edits(meta)
    for _, entry in _unneeded_items(meta):
        yield overwrite(entry.body, entry.stop, b"free")  # decoders skip an unknown type
    for each in (box for listing in meta.find(b"iprp", b"ipco") for box in listing):
        if each.kind in _DESCRIPTIVE_PROPERTIES:
            yield from _free_box(each)


def _is_image(box: Box) -> bool:
    return box.kind == b"meta" and _handler_type(box.skip(4)) == b"pict"


def _box_edits(parent: Box) -> Iterator[Edit]:
    for box in parent:
        if not parent.kind and _is_image(box):
            yield from _image_edits(box.skip(4))
        elif not _is_needed(box, parent):
            yield from _free_box(box)
        elif box.kind in _TIMESTAMPED:
            yield overwrite(box.body + 4, box.body + (20 if box.version else 12))
        elif box.kind == b"hdlr":
            yield overwrite(min(box.body + _HANDLER_NAME_OFFSET, box.stop), box.stop)
        elif box.kind in _KEPT_CHILDREN:
            yield from _box_edits(box)


def _zero_ranges(file: Box, ranges: Iterable[ByteRange]) -> Iterator[Edit]:
    """Yield edits that zero some byte ranges. A damaged file may list more bytes than it has."""
    bytes_left = file.stop
    for start, stop in ranges:
        start, stop = min(start, file.stop), min(stop, file.stop)
        bytes_left -= stop - start
        if bytes_left < 0:
            raise IndexError("its samples overlap")
        yield overwrite(start, stop)


def mp4_edits(data: memoryview) -> Iterator[Edit]:
    """Yield the edits that strip an MP4, M4A or AVIF file."""
    file = Box(data, b"", 0, 0, len(data))
    images = [box.skip(4) for box in file if _is_image(box)]
    if not (images or any(file.find(b"moov"))):
        return  # without an index, neither we nor a player can find anything in it
    yield from _box_edits(file)
    dropped_tracks = [track for track in file.find(b"moov", b"trak") if not _is_playable(track)]
    ranges = [chunk for track in dropped_tracks for chunk in sample_chunks(track)]
    if track_ids := set(map(track_id, dropped_tracks)):
        for owner, part, runs in fragment_runs(file):
            if owner in track_ids:
                ranges += runs
                yield from _free_box(part)
        for defaults in file.find(b"moov", b"mvex", b"trex"):
            if defaults.fields("I", 4)[0] in track_ids:
                yield from _free_box(defaults)
    for meta in images:
        items = dict(_unneeded_items(meta))
        ranges += [extent for item, extent in item_extents(meta) if item in items]
    yield from _zero_ranges(file, ranges)
