"""The metadata of MP4, M4A and AVIF. It becomes `free` boxes, so that every offset still holds.

Orientation and colour are in a track's header and its samples' description, or in a picture's
properties, which stay.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from paragraph_py.content.metadata.edits import Edit, overwrite
from paragraph_py.content.metadata.mp4_boxes import (
    Box,
    Stretch,
    chunks,
    fragment_runs,
    item_extents,
    track_number,
)

# What is kept in each kind of box that holds others. The file itself has no type.
_KEPT = {
    b"": (b"ftyp", b"moov", b"mdat", b"moof", b"mfra", b"sidx", b"styp"),
    b"moov": (b"mvhd", b"trak", b"mvex"),
    b"trak": (b"tkhd", b"edts", b"mdia", b"tapt"),
    b"mdia": (b"mdhd", b"hdlr", b"minf", b"elng"),
    b"minf": (b"vmhd", b"smhd", b"nmhd", b"hdlr", b"dinf", b"stbl"),
    b"moof": (b"mfhd", b"traf"),
    b"meta": (b"hdlr", b"pitm", b"iloc", b"iinf", b"iref", b"iprp", b"idat", b"dinf", b"grpl"),
}
_DATED = (b"mvhd", b"tkhd", b"mdhd")
# Other tracks hold a camera's route, as measurements or as subtitles.
_PLAYED = (b"vide", b"soun", b"pict", b"auxv")
_PICTURES = (b"av01", b"grid", b"iovl", b"iden", b"tmap", b"sato")  # other items are Exif or XMP
_DESCRIPTIONS = (b"udes", b"altt", b"crtt", b"mdft", b"uuid")  # among a picture's properties
_HANDLER_NAME = 24  # bytes into a `hdlr`


def _freed(box: Box) -> Iterator[Edit]:
    yield overwrite(box.start + 4, box.start + 8, b"free")
    yield overwrite(box.body, box.stop)


def _handler(box: Box, *path: bytes) -> bytes:
    return next((bytes(h.data[h.body + 8 : h.body + 12]) for h in box.find(*path, b"hdlr")), b"")


def _is_played(track: Box) -> bool:
    return _handler(track, b"mdia") in _PLAYED


def _is_needed(box: Box, parent: Box) -> bool:
    if box.kind == b"tref":  # it ties transparency to an animation, or else names tracks that go
        return any(box.find(b"auxl"))
    return _is_played(box) if box.kind == b"trak" else box.kind in _KEPT[parent.kind]


def _unneeded_items(meta: Box) -> Iterator[tuple[int, Box]]:
    """The numbers of a picture's items that are no part of it, and their entries from the type."""
    for listing in meta.find(b"iinf"):
        for entry in listing.after(8 if listing.version else 6).find(b"infe"):
            (item,) = entry.fields("I" if entry.version > 2 else "H", 4)
            rest = entry.after(10 if entry.version > 2 else 8)
            if rest.fields("I")[0].to_bytes(4) not in _PICTURES:
                yield item, rest


def _picture_edits(meta: Box) -> Iterator[Edit]:
    yield from _box_edits(meta)
    for _, entry in _unneeded_items(meta):
        yield overwrite(entry.body, entry.stop, b"free")  # decoders pass over an unknown type
    for each in (box for listing in meta.find(b"iprp", b"ipco") for box in listing):
        if each.kind in _DESCRIPTIONS:
            yield from _freed(each)


def _is_picture(box: Box) -> bool:
    return box.kind == b"meta" and _handler(box.after(4)) == b"pict"


def _box_edits(parent: Box) -> Iterator[Edit]:
    for box in parent:
        if not parent.kind and _is_picture(box):
            yield from _picture_edits(box.after(4))
        elif not _is_needed(box, parent):
            yield from _freed(box)
        elif box.kind in _DATED:
            yield overwrite(box.body + 4, box.body + (20 if box.version else 12))
        elif box.kind == b"hdlr":
            yield overwrite(min(box.body + _HANDLER_NAME, box.stop), box.stop)
        elif box.kind in _KEPT:
            yield from _box_edits(box)


def _erased(file: Box, stretches: Iterable[Stretch]) -> Iterator[Edit]:
    """Zeros for some data. A damaged file may list more of it than the file holds."""
    room = file.stop
    for start, stop in stretches:
        start, stop = min(start, file.stop), min(stop, file.stop)
        room -= stop - start
        if room < 0:
            raise IndexError("its samples overlap")
        yield overwrite(start, stop)


def edits(data: memoryview) -> Iterator[Edit]:
    file = Box(data, b"", 0, 0, len(data))
    pictures = [box.after(4) for box in file if _is_picture(box)]
    if not (pictures or any(file.find(b"moov"))):
        return  # with no index, nothing in it can be found, by a player or by us
    yield from _box_edits(file)
    others = [track for track in file.find(b"moov", b"trak") if not _is_played(track)]
    stretches = [chunk for track in others for chunk in chunks(track)]
    if numbers := set(map(track_number, others)):
        for number, part, runs in fragment_runs(file):
            if number in numbers:
                stretches += runs
                yield from _freed(part)
        for defaults in file.find(b"moov", b"mvex", b"trex"):
            if defaults.fields("I", 4)[0] in numbers:
                yield from _freed(defaults)
    for meta in pictures:
        items = dict(_unneeded_items(meta))
        stretches += [extent for item, extent in item_extents(meta) if item in items]
    yield from _erased(file, stretches)
