"""Verifies a pack that a reader has as a single file, so that it can be used without a copy."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from importlib.util import find_spec

from paragraph_py.browser import layout
from paragraph_py.browser.bridge import JsBytes, returns_json
from paragraph_py.editions.digests import page_digests
from paragraph_py.errors import PackError
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.damage import as_pack_error, require
from paragraph_py.pack.sections import Section, Sections
from paragraph_py.pack.store import Store

Read = Callable[[int, int], JsBytes]  # reads the file's bytes from a start to a stop
PIECE_BYTES = 1 << 20  # small, as one page's words cost the reading and hashing of a whole piece


class _UnloadedSection(Section):
    """A section whose bytes stay in the file. Only its length is known."""

    def __init__(self, length: int) -> None:
        super().__init__(b"")
        self._length = length

    def __len__(self) -> int:
        return self._length


def _verify_section(entry: container.Entry, read: Read) -> Section:
    """Verify a section's checksums. Its bytes are kept only if recognition needs them."""
    is_needed = layout.is_needed_at_start(entry.name) or entry.name == layout.POINTS
    kept = bytearray(entry.length if is_needed else 0)
    for block, checksum in enumerate(entry.checksums):
        start = block * container.BLOCK
        stop = min(start + container.BLOCK, entry.length)
        data = read(entry.offset + start, entry.offset + stop).to_bytes()
        require(zlib.crc32(data) == checksum, "a section fails its checksum")
        if is_needed:
            kept[start:stop] = data
    return Section(kept) if is_needed else _UnloadedSection(entry.length)


def _list_pieces(entry: container.Entry) -> list[tuple[str, int, int, int]]:
    """List a section's pieces as a site's listing does, but with offsets in place of hashes."""
    stop = entry.offset + entry.length
    sizes = {at: min(PIECE_BYTES, stop - at) for at in range(entry.offset, stop, PIECE_BYTES)}
    return [("", size, size, at) for at, size in sizes.items()]


@returns_json
def inspect_pack_file(name: str, size: int, read: Read) -> layout.Json:
    """Verify a pack file, and return its `summary` and `listing`, as a site would give them."""
    header = read(0, container.HEADER.size).to_bytes()
    if not header.startswith(container.MAGIC):
        raise PackError(f"{name}: not a pack.")
    with as_pack_error(name):
        entries = container.entries(read(0, container.head_size(header)).to_bytes(), size)
        layout.check_size(name, {entry.name: entry.length for entry in entries})
        store = Store(
            Sections({entry.name: _verify_section(entry, read) for entry in entries}, name)
        )
    if store.method != DEFAULT_METHOD and not find_spec("skimage"):
        raise PackError(
            f"{name}: its method, {store.method}, needs wheels that this site lacks; index it "
            "again without --method."
        )

    later = {e.name: _list_pieces(e) for e in entries if e.name in layout.LATER}
    later[layout.MEDIA], media, end = [], {}, 0
    for entry in entries:
        role, _, file = entry.name.partition(".")
        if role == layout.MEDIA and file:
            later[layout.MEDIA] += _list_pieces(entry)
            media[file], end = (end, end + entry.length), end + entry.length
    table = {e.name: _list_pieces(e) for e in entries if layout.is_needed_at_start(e.name)}
    listing = {
        "layout": layout.LAYOUT_VERSION,
        "table": table,
        "later": later,
        "slices": [],
        "media": media,
    }
    return {
        "summary": layout.pack_summary(store),
        "listing": listing | {"printed": page_digests(store)},
    }
