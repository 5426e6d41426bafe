"""Reading and editing hotspots in the studio: a page at a time, by the rules of a hotspot file."""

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
def as_hotspot_error() -> Iterator[None]:
    """Turn a `ContentError` into a `HotspotError` whose message is a sentence."""
    try:
        yield
    except ContentError as error:
        message = str(error)
        raise HotspotError(f"{message[:1].upper()}{message[1:]}.") from error


def form_fields(entry: Json) -> Json:
    """Return a hotspot's fields for the editor's form: everything but its position.

    It is `untitled` if its title is the default one for its first action.
    """
    title, actions = entry["title"], entry["actions"]
    fields = {"title": title, "untitled": title == default_title(actions[0]), "actions": actions}
    return fields | {key: entry[key] for key in ("id", "when") if key in entry}


def _editor_entry(hotspot: Hotspot) -> Json:
    entry = hotspot.as_json()
    return entry | form_fields(entry) | ({"quote": hotspot.quote} if hotspot.quote else {})


@dataclass(frozen=True)
class TargetResolver:
    """Resolves the pages and media that actions lead to. Media already have their pack names."""

    document: Document

    def media(self, src: str, kind: str) -> str:
        return src

    def page(self, action: Action) -> Action:
        page = as_page(action.get("page"), self.document.pages)
        return page_action(page, self.document.label(page))


def list_page_hotspots(path: str, page: int) -> list[Json]:
    """Return the hotspots of the page at an index."""
    return [_editor_entry(hotspot) for hotspot in page_hotspots(open_pack(path), page).shown]


def list_edited_pages(path: str) -> list[tuple[int, list[Json]]]:
    """Return the index and hotspots of each page of a part whose hotspots were edited."""
    return [
        (index, [_editor_entry(hotspot) for hotspot in page.shown])
        for index, page in enumerate(document_hotspots(open_pack(path), 0))
        if page.shown != page.links
    ]


def _stored_media(path: str, name: str) -> memoryview:
    return read_media(open_pack(path), name)[0]


def read_media_file(path: str, name: str) -> bytes:
    """Return the bytes of one of a pack's media files."""
    return bytes(_stored_media(path, name))


def _attached_media(path: str, name: str) -> bytes:
    """Return a newly attached media file without its metadata, which the browser kept."""
    with as_hotspot_error(), error_context(Path(path).name):
        return strip_metadata(Path(path).read_bytes(), name.rpartition(".")[2])


def page_outline(path: str, page: int) -> Json:
    """Return enough to sketch a page without its file: `words`, or else `points` (x, y, area)."""
    store = open_pack(path)
    words = [word.as_json() for word in page_words(store, page)]
    layers = [] if words else [store.blobs(layer) for layer in store.layers_of(page)[:1]]
    points = [
        [*xy, area] for blobs in layers for xy, area in zip(blobs.xy.tolist(), blobs.areas.tolist())
    ]
    return {"words": words, "points": points}


def apply_edits(path: str, edits: list[Json], files: Mapping[str, str]) -> Store:
    """Return a pack with edits applied. Each edit gives one `page` all of its `hotspots`.

    `files` has the path of each media file, by name, that is not in the pack yet.
    """
    before = open_pack(path)
    if not edits:
        return before
    packed = before.contents("hotspots", 0, len(before.pages))
    placer = HotspotPlacer(before)  # shared, since it caches a page's words for the next quote
    for edit in edits:
        page = edit["page"]
        document, number = before.locate(page)
        with as_hotspot_error(), error_context(f"{document.name}, page {document.label(number)}"):
            shown = [
                read_hotspot(entry, placer.rects(entry, page), TargetResolver(document))
                for entry in edit["hotspots"]
            ]
            packed[page] = pack_hotspots(PageHotspots(shown, page_hotspots(before, page).links))
    sections = before.sections.without("hotspots.", "media.") | content_sections("hotspots", packed)
    names = sorted(set[str]().union(*map(referenced_media, packed)))
    lengths = (
        Path(files[n]).stat().st_size if n in files else len(_stored_media(path, n)) for n in names
    )
    if sum(map(len, sections.parts.values())) + sum(lengths) > MAX_PACK_BYTES:
        raise PackError(
            f"{path}: the pack would be over {MAX_PACK_BYTES // 10**6} MB, too large for the "
            "studio; use smaller media, or link to them."
        )
    media = {
        f"media.{name}": _attached_media(files[name], name)
        if name in files
        else _stored_media(path, name)
        for name in names
    }
    return sync_earlier_hotspots(before, Store(sections | media))


def export_pack(
    path: str, edits: list[Json], files: Mapping[str, str], overrides: Json | None = None
) -> bytes:
    """Return the pack file after `apply_edits`, with titles and languages set by document name."""
    store = apply_overrides(apply_edits(path, edits, files), overrides or {})
    return container.to_bytes(store.sections)
