"""Reading the pack that is about to be replaced, or its hotspots alone if it is damaged."""

from __future__ import annotations

import json
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np

from paragraph_py.content.hotspots import Hotspot, PageHotspots, pack_hotspots, unpack_hotspots
from paragraph_py.content.pages import page_hotspots
from paragraph_py.content.validation import ContentError
from paragraph_py.content.words import unpack_words
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.output import FilePath, has_content
from paragraph_py.indexing.pages import IndexedPage
from paragraph_py.indexing.updating.hotspots import HotspotEntry, hotspot_entry
from paragraph_py.pack import container
from paragraph_py.pack.damage import as_pack_error, require
from paragraph_py.pack.documents import Document
from paragraph_py.pack.sections import Section
from paragraph_py.pack.sharing import open_shared
from paragraph_py.pack.store import DOCUMENTS, PAGE_SIZE, SIZES, Store

_RECOVERED = (DOCUMENTS, SIZES, "text.", "hotspots.", "media.")  # prefixes of sections


@dataclass
class OldPack:
    """What an output file held before it was replaced."""

    store: Store | None = None
    is_damaged: bool = False  # if so, `store` has no points
    is_incomplete: bool = False  # it may have had hotspots that could not be read
    unplaced: list[HotspotEntry] = field(default_factory=list)  # hotspots whose media are lost


def read_old_pack(path: FilePath) -> OldPack:
    """Open the pack that an output file holds now, if any, recovering what it can from damage."""
    if not has_content(path):
        return OldPack()
    with suppress(PackError):
        return OldPack(_open_verified(path))
    with suppress(PackError), as_pack_error(path):
        return _recover(Path(path))
    return OldPack(is_damaged=True, is_incomplete=True)


def _open_verified(path: FilePath) -> Store:
    store = Store.open(path)
    store.sections.verify()
    for page in range(len(store.pages) if "hotspots.starts" in store.sections else 0):
        page_hotspots(store, page)
    return store


def _read_sections(path: Path) -> tuple[dict[str, bytes], set[str]]:
    """Return what is left of each `_RECOVERED` section, and the names of the intact ones.

    The bytes are read and not mapped, since Windows cannot replace a file that is mapped.
    """
    sections, intact, file_size = {}, set(), path.stat().st_size
    with open_shared(path) as file:
        header = file.read(container.HEADER.size)
        end = container.head_size(header)
        directory = file.read(end - len(header))
        _, version, _, expected = container.HEADER.unpack(header)
        require(container.directory_checksum(directory, version) == expected, "no directory")
        for entry in json.loads(directory):
            name, start = str(entry["name"]), end + -end % container.ALIGN
            end = start + entry["length"]
            require(start <= end, "a section's length is impossible")
            if name.startswith(_RECOVERED):
                offset = file.seek(min(start, file_size))
                sections[name] = file.read(min(end, file_size) - offset)
                if [*map(zlib.crc32, Section(sections[name]).chunks())] == entry["crc32"]:
                    intact.add(name)
    return sections, intact


def _split_by_page(
    sections: dict[str, bytes], intact: set[str], role: str, page_count: int
) -> list[bytes]:
    if f"{role}.starts" not in intact:
        return [b""] * page_count
    starts = np.frombuffer(sections[f"{role}.starts"], "<u8").tolist()
    return [sections[f"{role}.pages"][start:stop] for start, stop in pairwise(starts)]


def _recover(path: Path) -> OldPack:
    """Rebuild a damaged pack without its points.

    Each page's words and hotspots have a checksum of their own, so damage loses only a few pages'.
    """
    sections, intact = _read_sections(path)
    old = OldPack(is_damaged=True)
    if "hotspots.starts" not in sections:
        return old
    require({DOCUMENTS, SIZES} <= intact, "its pages are unknown")
    old.is_incomplete = not {"hotspots.starts", "hotspots.pages"} <= intact
    documents = [*map(Document.parse, container.unpack_json(sections[DOCUMENTS]))]
    sizes = np.frombuffer(sections[SIZES], PAGE_SIZE).tolist()
    media = {n.removeprefix("media."): sections[n] for n in intact if n.startswith("media.")}

    def has_its_media(hotspot: Hotspot) -> bool:
        return all(action["src"] in media for action in hotspot.actions if "src" in action)

    numbered = ((document, number) for document in documents for number in document.page_numbers)
    contents = (_split_by_page(sections, intact, role, len(sizes)) for role in ("text", "hotspots"))
    pages = []
    for (document, number), size, words, packed in zip(numbered, sizes, *contents, strict=True):
        content = {}
        with suppress(ContentError):
            content["text"] = words if unpack_words(words) else b""
        try:
            hotspots = unpack_hotspots(packed, size)
        except ContentError:
            hotspots, old.is_incomplete = PageHotspots([], []), True
        lost = (each for each in hotspots.shown if not has_its_media(each))
        old.unplaced += (hotspot_entry(document, number, each) for each in lost)
        shown = [*filter(has_its_media, hotspots.shown)]
        content["hotspots"] = pack_hotspots(PageHotspots(shown, hotspots.links))
        pages.append(IndexedPage(size[0], size[1], [], content))
    old.is_incomplete |= bool(old.unplaced)
    old.store = build_from_pages(documents, pages, "standard", media)
    return old
