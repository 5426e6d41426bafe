"""Hotspots as the studio edits them: a page at a time, by the rules of a hotspot file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paragraph_py.content import read_media, referenced_media
from paragraph_py.content.actions import Action, default_title, page_action
from paragraph_py.content.hotspot_json import HotspotError
from paragraph_py.content.hotspots import (
    Hotspot,
    PageHotspots,
    pack_hotspots,
    read_hotspot,
)
from paragraph_py.content.metadata import strip_metadata
from paragraph_py.content.overrides import apply_overrides
from paragraph_py.content.pages import page_hotspots, page_words
from paragraph_py.content.placement import HotspotPlacer
from paragraph_py.content.validation import ContentError, as_page, error_context
from paragraph_py.editions.earlier import sync_earlier_hotspots
from paragraph_py.editions.hotspots import document_hotspots
from paragraph_py.errors import PackError
from paragraph_py.pack import container
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store
from paragraph_py.studio.packs import MAX_PACK_BYTES, open_pack

Json = dict[str, Any]


@contextmanager
def explained() -> Iterator[None]:
    """Make a sentence of a mistake in the block."""
    try:
        yield
    except ContentError as error:
        message = str(error)
        raise HotspotError(f"{message[:1].upper()}{message[1:]}.") from error


def form_fields(entry: Json) -> Json:
    """A hotspot without its place. It is `untitled` if its title was made up from an action."""
    title, actions = entry["title"], entry["actions"]
    fields = {"title": title, "untitled": title == default_title(actions[0]), "actions": actions}
    return fields | {key: entry[key] for key in ("id", "when") if key in entry}


def _entry(hotspot: Hotspot) -> Json:
    entry = hotspot.as_json()
    return entry | form_fields(entry) | ({"quote": hotspot.quote} if hotspot.quote else {})


@dataclass(frozen=True)
class Targets:
    """What the actions of a document's hotspots lead to. Media have their names in a pack."""

    document: Document

    def media(self, src: str, kind: str) -> str:
        return src

    def page(self, action: Action) -> Action:
        page = as_page(action.get("page"), self.document.pages)
        return page_action(page, self.document.label(page))


def list_page_hotspots(path: str, page: int) -> list[Json]:
    """The hotspots of one of a pack's pages, counted from 0."""
    return [_entry(hotspot) for hotspot in page_hotspots(open_pack(path), page).shown]


def list_edited_pages(path: str) -> list[tuple[int, list[Json]]]:
    """The index and the hotspots of each page of a part that does not show just its links."""
    return [
        (index, [_entry(hotspot) for hotspot in page.shown])
        for index, page in enumerate(document_hotspots(open_pack(path), 0))
        if page.shown != page.links
    ]


def _held(path: str, name: str) -> memoryview:
    return read_media(open_pack(path), name)[0]


def read_media_file(path: str, name: str) -> bytes:
    """A media file of a pack."""
    return bytes(_held(path, name))


def _attached(path: str, name: str) -> bytes:
    """A media file as a pack holds it. The browser stores it as it came, with its metadata."""
    with explained(), error_context(Path(path).name):
        return strip_metadata(Path(path).read_bytes(), name.rpartition(".")[2])


def page_outline(path: str, page: int) -> Json:
    """What a pack knows of a page's looks: its `words`, or else `points` as x, y and area."""
    store = open_pack(path)
    words = [word.as_json() for word in page_words(store, page)]
    layers = [] if words else [store.blobs(layer) for layer in store.layers_of(page)[:1]]
    points = [
        [*xy, area] for blobs in layers for xy, area in zip(blobs.xy.tolist(), blobs.areas.tolist())
    ]
    return {"words": words, "points": points}


def apply_edits(path: str, edits: list[Json], files: Mapping[str, str]) -> Store:
    """A pack in which each of `edits` gives a `page` its `hotspots`, with the media they show.

    `files` has the path of each media file, by name, that is not in the pack already.
    """
    before = open_pack(path)
    if not edits:
        return before
    packed = before.contents("hotspots", 0, len(before.pages))
    placer = HotspotPlacer(before)  # one for all, since it keeps a page's words for the next quote
    for edit in edits:
        page = edit["page"]
        document, number = before.locate(page)
        with explained(), error_context(f"{document.name}, page {document.label(number)}"):
            shown = [
                read_hotspot(entry, placer.rects(entry, page), Targets(document))
                for entry in edit["hotspots"]
            ]
            packed[page] = pack_hotspots(PageHotspots(shown, page_hotspots(before, page).links))
    rest = before.sections.without("hotspots.", "media.") | content_sections("hotspots", packed)
    names = sorted(set[str]().union(*map(referenced_media, packed)))
    lengths = (Path(files[n]).stat().st_size if n in files else len(_held(path, n)) for n in names)
    if sum(map(len, rest.parts.values())) + sum(lengths) > MAX_PACK_BYTES:
        raise PackError(
            f"{path}: the pack would be over {MAX_PACK_BYTES // 10**6} MB, too large for the "
            "studio; use smaller media, or link to them."
        )
    used = {
        f"media.{name}": _attached(files[name], name) if name in files else _held(path, name)
        for name in names
    }
    return sync_earlier_hotspots(before, Store(rest | used))


def export_pack(
    path: str, edits: list[Json], files: Mapping[str, str], given: Json | None = None
) -> bytes:
    """The file of an `edited` pack, with what the author has `given` each document, by name."""
    return container.to_bytes(
        apply_overrides(apply_edits(path, edits, files), given or {}).sections
    )
