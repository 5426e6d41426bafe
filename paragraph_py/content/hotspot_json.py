"""A pack's hotspots to and from the JSON that people and the studio write."""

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

MediaReader = Callable[[str], bytes | memoryview]  # from a `src` to its file; KeyError if none

MAX_ENTRIES = 1_000_000
BATCH = 4096  # pages whose packed hotspots are read at a time
NAMED = 5  # documents that a message lists
_PLACE_KEYS = ("document", "page", "rect", "rects", "quote", "occurrence")
_KEYS = (*_PLACE_KEYS, "title", "id", "when", "actions")


class HotspotError(ParagraphError):
    """Hotspots hold a mistake."""


@dataclass(frozen=True)
class Replacement:
    """A pack with new hotspots."""

    store: Store
    hotspots: int  # that it now shows
    links_left_out: int  # of the PDFs' own, which it keeps but does not show


def _pages(store: Store) -> Iterator[tuple[int, PageHotspots]]:
    """The pages that have hotspots or links, but for those of earlier editions."""
    for first in range(0, len(store.pages), BATCH):
        batch = store.contents("hotspots", first, min(first + BATCH, len(store.pages)))
        for page in compress(range(first, first + BATCH), batch):
            if not store.locate(page)[0].earlier:
                yield page, page_hotspots(store, page)


def _missing_links(page: PageHotspots) -> list[Hotspot]:
    """Links that the page does not show. One with a new title, or more actions, is shown."""
    present = {
        (each.rects, action_target(action)) for each in page.shown for action in each.actions
    }
    links = (link for link in page.links if not is_placeholder_link(link))
    return [link for link in links if (link.rects, action_target(link.actions[0])) not in present]


def hotspots_json(store: Store, *, pdf_links: bool = False) -> dict[str, list[dict[str, Any]]]:
    """All of a pack's hotspots, in the form that `replace_hotspots` takes.

    Args:
        store: the pack.
        pdf_links: add those of the PDFs' own links that were left out.
    """
    entries = []
    for index, page in _pages(store):
        document, number = store.locate(index)
        for hotspot in page.shown + (_missing_links(page) if pdf_links else []):
            entry = {"document": document.name, "page": number} | hotspot.as_json()
            if len(hotspot.rects) == 1:
                del entry["rects"]
            entries.append(entry | {"quote": hotspot.quote} if hotspot.quote else entry)
    return {"hotspots": entries}


class _Media:
    """The files that new hotspots show."""

    def __init__(self, store: Store, read: MediaReader) -> None:
        self._store, self._read = store, read
        self._names: dict[tuple[str, str], str] = {}
        self.sections: dict[str, memoryview] = {}

    def _bytes(self, src: str) -> bytes | memoryview:
        if media_type(src) and f"media.{src}" in self._store.sections:
            return read_media(self._store, src)[0]
        try:
            return self._read(src)
        except KeyError as error:
            raise ContentError("there is no such file; attach it") from error

    def name(self, src: str, kind: str) -> str:
        """Take a file in, and give its name in the pack."""
        if (src, kind) not in self._names:
            name, data = import_media(self._bytes(src), kind)
            self.sections[f"media.{name}"] = memoryview(data)
            self._names[src, kind] = name
        return self._names[src, kind]


@dataclass(frozen=True)
class _Targets:
    """Targets as a hotspot file names them."""

    document: Document
    files: _Media

    def media(self, src: str, kind: str) -> str:
        return self.files.name(src, kind)

    def page(self, action: Action) -> Action:
        page = as_page(action.get("page"), self.document.pages)
        return page_action(page, self.document.label(page))


def _document_place(value: object, places: Mapping[str, int]) -> int:
    """Which document an entry names. The only one needs no naming."""
    if value is None and len(places) == 1:
        return 0
    given = as_text(value, "document", MAX_ADDRESS)
    name = find_document_name(given, places) or find_document_name(given.replace("\\", "/"), places)
    if name is None:
        ending = PureWindowsPath(given).name.casefold()
        near = [each for each in places if each.casefold().endswith(ending)] or list(places)
        choices = ", ".join(map(format_value, near[:NAMED]))
        more = " or another that `paragraph info` lists" if len(near) > NAMED else ""
        raise ContentError(f"the pack has no document {format_value(given)}; name {choices}{more}")
    return places[name]


def _entry_name(number: int, value: object) -> str:
    title = value.get("title") if isinstance(value, dict) else None
    return f"hotspot {number} ({format_value(title)})" if title else f"hotspot {number}"


def _read_entries(store: Store, values: list[Any], media: _Media) -> dict[int, list[Hotspot]]:
    places = {d.name: place for place, d in enumerate(store.documents) if not d.earlier}
    placer = HotspotPlacer(store)
    pages = defaultdict(list)
    for number, value in enumerate(values, 1):
        with error_context(_entry_name(number, value)):
            entry = as_object(value, _KEYS)
            place = _document_place(entry.get("document"), places)
            document = store.documents[place]
            page = int(store.first_pages[place]) + as_page(entry.get("page"), document.pages) - 1
            pages[page].append(
                read_hotspot(entry, placer.rects(entry, page), _Targets(document, media))
            )
    return pages


def _replace(store: Store, value: object, read: MediaReader, pdf_links: bool) -> Replacement:
    top = as_object(
        {"hotspots": value} if isinstance(value, list) else value,
        ("hotspots", "pdf_links", "$schema"),
    )
    if not isinstance(top.get("pdf_links", False), bool):
        raise ContentError(f'"pdf_links" is {format_value(top["pdf_links"])}; write true or false')
    media = _Media(store, read)
    values = as_list(top.get("hotspots"), "hotspots", MAX_ENTRIES, least=0)
    authored = _read_entries(store, values, media)
    links = {index: page.links for index, page in _pages(store)}
    packed, count, left_out = [b""] * len(store.pages), 0, 0
    for index in sorted(authored.keys() | links.keys()):
        page = PageHotspots(authored.get(index, []), links.get(index, []))
        if pdf_links or top.get("pdf_links"):
            page.shown.extend(_missing_links(page))
        count += len(page.shown)
        left_out += len(_missing_links(page))
        document, number = store.locate(index)
        with error_context(f"the hotspots of {document.name}, page {number}"):
            packed[index] = pack_hotspots(page)
    sections = content_sections("hotspots", packed) | media.sections
    return Replacement(
        Store(store.sections.without("hotspots.", "media.") | sections), count, left_out
    )


def replace_hotspots(
    store: Store, value: object, read: MediaReader, *, name: str = "", pdf_links: bool = False
) -> Replacement:
    """Give a pack like `store` that shows only these hotspots. Raises `HotspotError`.

    Args:
        store: the pack, which is not changed.
        value: what a hotspot file holds.
        read: gives the bytes of each `src` that is not the name of a file in the pack already.
        name: the hotspot file's, for messages.
        pdf_links: show the PDFs' own links as well.
    """
    try:
        return _replace(store, value, read, pdf_links)
    except ContentError as error:
        raise HotspotError(f"{name}: {error}." if name else f"{error}.") from error
