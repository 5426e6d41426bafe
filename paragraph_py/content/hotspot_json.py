"""Convert a pack's hotspots to and from the JSON of a hotspot file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from pathlib import PureWindowsPath
from typing import Any

from paragraph_py.content.actions import MAX_ADDRESS, Action, action_target, page_action
from paragraph_py.content.hotspots import (
    Hotspot,
    PageHotspots,
    is_placeholder_link,
    pack_hotspots,
    read_hotspot,
)
from paragraph_py.content.media import media_type
from paragraph_py.content.media_import import import_media
from paragraph_py.content.pages import page_hotspots, read_media
from paragraph_py.content.placement import HotspotPlacer
from paragraph_py.content.validation import (
    ContentError,
    as_list,
    as_object,
    as_page,
    as_text,
    error_context,
    format_value,
)
from paragraph_py.errors import ParagraphError
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.store import Document, Store
from paragraph_py.sources.document_names import find_document_name

# Returns the file for a `src`, or raises KeyError.
MediaReader = Callable[[str], bytes | memoryview]

MAX_ENTRIES = 1_000_000
PAGES_PER_BATCH = 4096  # whose encoded hotspots are read at a time
MAX_LISTED_DOCUMENTS = 5  # in one error message
_POSITION_KEYS = ("document", "page", "rect", "rects", "quote", "occurrence")
_ENTRY_KEYS = (*_POSITION_KEYS, "title", "id", "when", "actions")


class HotspotError(ParagraphError):
    """A hotspot file, or the JSON given in its place, is invalid."""


@dataclass(frozen=True)
class HotspotUpdate:
    """The result of replacing a pack's hotspots."""

    store: Store
    hotspots: int  # how many the pack now shows
    links_left_out: int  # how many of the PDFs' own links it keeps but does not show


def _pages_with_hotspots(store: Store) -> Iterator[tuple[int, PageHotspots]]:
    """Yield each page that has hotspots or links, skipping those of earlier editions."""
    for first in range(0, len(store.pages), PAGES_PER_BATCH):
        batch = store.contents("hotspots", first, min(first + PAGES_PER_BATCH, len(store.pages)))
        for page in compress(range(first, first + PAGES_PER_BATCH), batch):
            if not store.locate(page)[0].earlier:
                yield page, page_hotspots(store, page)


def _removed_links(page: PageHotspots) -> list[Hotspot]:
    """Return the PDF's links that the page does not show.

    A link still counts as shown if it was retitled or given more actions.
    """
    present = {
        (each.rects, action_target(action)) for each in page.shown for action in each.actions
    }
    links = (link for link in page.links if not is_placeholder_link(link))
    return [link for link in links if (link.rects, action_target(link.actions[0])) not in present]


def hotspots_json(store: Store, *, pdf_links: bool = False) -> dict[str, list[dict[str, Any]]]:
    """Return all of a pack's hotspots, as the JSON that `replace_hotspots` takes.

    Args:
        store: the pack.
        pdf_links: also include the PDFs' own links that the publisher removed.
    """
    entries = []
    for index, page in _pages_with_hotspots(store):
        document, number = store.locate(index)
        for hotspot in page.shown + (_removed_links(page) if pdf_links else []):
            entry = {"document": document.name, "page": number} | hotspot.as_json()
            if len(hotspot.rects) == 1:
                del entry["rects"]
            entries.append(entry | {"quote": hotspot.quote} if hotspot.quote else entry)
    return {"hotspots": entries}


class _MediaImporter:
    """Collects the media files that new hotspots refer to, as sections of a pack."""

    def __init__(self, store: Store, read: MediaReader) -> None:
        self._store, self._read = store, read
        self._names: dict[tuple[str, str], str] = {}
        self.sections: dict[str, memoryview] = {}

    def _read_file(self, src: str) -> bytes | memoryview:
        if media_type(src) and f"media.{src}" in self._store.sections:
            return read_media(self._store, src)[0]
        try:
            return self._read(src)
        except KeyError as error:
            raise ContentError("there is no such file; attach it") from error

    def add(self, src: str, kind: str) -> str:
        """Validate and add a file, and return its name in the pack."""
        if (src, kind) not in self._names:
            name, data = import_media(self._read_file(src), kind)
            self.sections[f"media.{name}"] = memoryview(data)
            self._names[src, kind] = name
        return self._names[src, kind]


@dataclass(frozen=True)
class _FileResolver:
    """Resolves the actions of a hotspot file, for one document."""

    document: Document
    files: _MediaImporter

    def media(self, src: str, kind: str) -> str:
        return self.files.add(src, kind)

    def page(self, action: Action) -> Action:
        page = as_page(action.get("page"), self.document.pages)
        return page_action(page, self.document.label(page))


def _document_index(value: object, indices: Mapping[str, int]) -> int:
    """Return the index of the document that an entry names.

    The name is optional in a pack of one document.
    """
    if value is None and len(indices) == 1:
        return 0
    typed = as_text(value, "document", MAX_ADDRESS)
    name = find_document_name(typed, indices) or find_document_name(
        typed.replace("\\", "/"), indices
    )
    if name is None:
        ending = PureWindowsPath(typed).name.casefold()
        similar = [each for each in indices if each.casefold().endswith(ending)] or list(indices)
        choices = ", ".join(map(format_value, similar[:MAX_LISTED_DOCUMENTS]))
        more = (
            " or another that `paragraph info` lists" if len(similar) > MAX_LISTED_DOCUMENTS else ""
        )
        raise ContentError(f"the pack has no document {format_value(typed)}; name {choices}{more}")
    return indices[name]


def _describe_entry(number: int, value: object) -> str:
    title = value.get("title") if isinstance(value, dict) else None
    return f"hotspot {number} ({format_value(title)})" if title else f"hotspot {number}"


def _read_entries(
    store: Store, values: list[Any], media: _MediaImporter
) -> dict[int, list[Hotspot]]:
    """Validate a hotspot file's entries, and return the hotspots by page index."""
    indices = {d.name: position for position, d in enumerate(store.documents) if not d.earlier}
    placer = HotspotPlacer(store)
    pages = defaultdict(list)
    for number, value in enumerate(values, 1):
        with error_context(_describe_entry(number, value)):
            entry = as_object(value, _ENTRY_KEYS)
            position = _document_index(entry.get("document"), indices)
            document = store.documents[position]
            page = int(store.first_pages[position]) + as_page(entry.get("page"), document.pages) - 1
            pages[page].append(
                read_hotspot(entry, placer.rects(entry, page), _FileResolver(document, media))
            )
    return pages


def _replace_hotspots(
    store: Store, value: object, read: MediaReader, pdf_links: bool
) -> HotspotUpdate:
    root = as_object(
        {"hotspots": value} if isinstance(value, list) else value,
        ("hotspots", "pdf_links", "$schema"),
    )
    if not isinstance(root.get("pdf_links", False), bool):
        raise ContentError(f'"pdf_links" is {format_value(root["pdf_links"])}; write true or false')
    media = _MediaImporter(store, read)
    values = as_list(root.get("hotspots"), "hotspots", MAX_ENTRIES, least=0)
    authored = _read_entries(store, values, media)
    links = {index: page.links for index, page in _pages_with_hotspots(store)}
    packed, count, left_out = [b""] * len(store.pages), 0, 0
    for index in sorted(authored.keys() | links.keys()):
        page = PageHotspots(authored.get(index, []), links.get(index, []))
        if pdf_links or root.get("pdf_links"):
            page.shown.extend(_removed_links(page))
        count += len(page.shown)
        left_out += len(_removed_links(page))
        document, number = store.locate(index)
        with error_context(f"the hotspots of {document.name}, page {number}"):
            packed[index] = pack_hotspots(page)
    sections = content_sections("hotspots", packed) | media.sections
    return HotspotUpdate(
        Store(store.sections.without("hotspots.", "media.") | sections), count, left_out
    )


def replace_hotspots(
    store: Store, value: object, read: MediaReader, *, name: str = "", pdf_links: bool = False
) -> HotspotUpdate:
    """Return a copy of a pack that shows only these hotspots. Raises `HotspotError`.

    Args:
        store: the pack, which is not changed.
        value: the parsed JSON of a hotspot file.
        read: returns the bytes of each `src` that does not name a file already in the pack.
        name: the hotspot file's name, for error messages.
        pdf_links: show the PDFs' own links as well.
    """
    try:
        return _replace_hotspots(store, value, read, pdf_links)
    except ContentError as error:
        raise HotspotError(f"{name}: {error}." if name else f"{error}.") from error
