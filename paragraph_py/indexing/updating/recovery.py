"""Reading a pack that is about to be replaced, or as much of it as is left if it is damaged."""

from __future__ import annotations

import json
import os
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.content.hotspots import PageHotspots, pack_hotspots, unpack_hotspots
from paragraph_py.content.pages import page_hotspots
from paragraph_py.content.validation import ContentError
from paragraph_py.content.words import unpack_words
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.pages import IndexedPage
from paragraph_py.indexing.updating.hotspots import file_entry
from paragraph_py.pack import container
from paragraph_py.pack.damage import as_pack_error, require
from paragraph_py.pack.documents import Document
from paragraph_py.pack.sections import Section
from paragraph_py.pack.store import DOCUMENTS, PAGE_SIZE, SIZES, Store


@dataclass
class Previous:
    """What a file held before it was replaced."""

    store: Store | None = None
    is_damaged: bool = False  # then `store` has no points
    is_incomplete: bool = False  # it may have had hotspots that could not be read
    unplaced: list[dict[str, Any]] = field(default_factory=list)  # hotspots whose media are lost


def _sections(path: Path) -> tuple[dict[str, memoryview], set[str]]:
    """What there is of each section, and the names of those that are whole."""
    data = np.memmap(path, np.uint8, "r").data
    end = container.head_size(data)
    directory = bytes(data[container.HEADER.size : end])
    _, version, _, expected = container.HEADER.unpack_from(data)
    require(container.directory_checksum(directory, version) == expected, "no directory")
    parts, whole = {}, set()
    for entry in json.loads(directory):
        start = end + -end % container.ALIGN
        end = start + entry["length"]
        part = parts[entry["name"]] = data[start:end]
        if [*map(zlib.crc32, Section(part).chunks())] == entry["crc32"]:
            whole.add(entry["name"])
    return parts, whole


def _by_page(parts: dict[str, memoryview], whole: set[str], role: str, count: int) -> list[bytes]:
    if f"{role}.starts" not in whole:
        return [b""] * count
    starts = np.frombuffer(parts[f"{role}.starts"], "<u8").tolist()
    return [bytes(parts[f"{role}.pages"][start:stop]) for start, stop in pairwise(starts)]


def _salvage(path: Path) -> Previous:
    """Each page's words and hotspots have a checksum of their own, so damage takes only a few."""
    parts, whole = _sections(path)
    found = Previous(is_damaged=True)
    if "hotspots.starts" not in parts:
        return found
    require({DOCUMENTS, SIZES} <= whole, "its pages are unknown")
    found.is_incomplete = not {"hotspots.starts", "hotspots.pages"} <= whole
    documents = [*map(Document.parse, container.unpack_json(parts[DOCUMENTS]))]
    sizes = np.frombuffer(parts[SIZES], PAGE_SIZE).tolist()
    media = {n.removeprefix("media."): parts[n] for n in whole if n.startswith("media.")}
    places = ((d, d.skipped + n + 1) for d in documents for n in range(d.pages))
    texts, packed = (_by_page(parts, whole, role, len(sizes)) for role in ("text", "hotspots"))
    pages = []
    for place, size, text, data in zip(places, sizes, texts, packed, strict=True):
        content = {}
        with suppress(ContentError):
            content["text"] = text if unpack_words(text) else b""
        try:
            page = unpack_hotspots(data, size)
        except ContentError:
            page, found.is_incomplete = PageHotspots([], []), True
        lacking = [
            hotspot
            for hotspot in page.shown
            if any("src" in action and action["src"] not in media for action in hotspot.actions)
        ]
        found.unplaced += (file_entry(*place, hotspot) for hotspot in lacking)
        shown = [hotspot for hotspot in page.shown if hotspot not in lacking]
        content["hotspots"] = pack_hotspots(PageHotspots(shown, page.links))
        pages.append(IndexedPage(size[0], size[1], [], content))
    found.is_incomplete |= bool(found.unplaced)
    found.store = build_from_pages(documents, pages, "standard", media)
    return found


def previous(path: str | os.PathLike[str]) -> Previous:
    """Read what an output file holds now, if anything."""
    if not (Path(path).exists() and Path(path).stat().st_size):
        return Previous()
    with suppress(PackError):
        store = Store.open(path)
        for part in store.sections.parts.values():
            part.verify()
        for page in range(len(store.pages) if "hotspots.starts" in store.sections else 0):
            page_hotspots(store, page)
        return Previous(store)
    with suppress(PackError), as_pack_error(path):
        return _salvage(Path(path))
    return Previous(is_damaged=True, is_incomplete=True)
