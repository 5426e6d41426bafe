"""Hotspots as the studio edits them: a page at a time, by the rules of a hotspot file."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paragraph_py.content import media_named, read_media
from paragraph_py.content.actions import Action, page_action
from paragraph_py.content.authoring import HotspotError
from paragraph_py.content.checks import MistakeError, as_page, within
from paragraph_py.content.hotspots import (
    Hotspot,
    PageHotspots,
    pack_hotspots,
    read_hotspot,
    unpack_hotspots,
)
from paragraph_py.content.intake import media_file
from paragraph_py.content.media import check_length
from paragraph_py.content.metadata import without_metadata
from paragraph_py.content.pages import page_hotspots, page_size, page_words
from paragraph_py.content.placing import Placer
from paragraph_py.errors import PackError
from paragraph_py.indexing.carrying import carry, united
from paragraph_py.indexing.pages import runs_of
from paragraph_py.pack import container
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store
from paragraph_py.studio.packs import MAX_PACK_BYTES, opened

Json = dict[str, Any]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except MistakeError as error:
        message = str(error)
        raise HotspotError(f"{message[:1].upper()}{message[1:]}.") from error


def _entry(hotspot: Hotspot) -> Json:
    return hotspot.as_json() | ({"quote": hotspot.quote} if hotspot.quote else {})


@dataclass(frozen=True)
class _Targets:
    """Targets as the editor names them. A file that is not newly attached has its name already."""

    document: Document
    attached: Mapping[str, str]

    def media(self, src: str, kind: str) -> str:
        if src not in self.attached:
            return src
        path = Path(self.attached[src])
        check_length(path.stat().st_size)
        return media_file(path.read_bytes(), kind)[0]

    def page(self, action: Action) -> Action:
        page = as_page(action.get("page"), self.document.pages)
        return page_action(page, self.document.label(page))


def _read(
    store: Store, placer: Placer, page: int, entry: Json, files: Mapping[str, str]
) -> Hotspot:
    targets = _Targets(store.locate(page)[0], files)
    return read_hotspot(entry, placer.rects(entry, page), targets)


def _as_typed(action: Json) -> Json:
    """People type a web address as a browser shows it, without its scheme."""
    bare = action["kind"] == "link" and action["href"].strip() and ":" not in action["href"]
    return action | {"href": f"https://{action['href'].strip()}"} if bare else action


def on_page(path: str, page: int) -> list[Json]:
    """The hotspots of one of a pack's pages, counted from 0."""
    return [_entry(hotspot) for hotspot in page_hotspots(opened(path), page).shown]


def _edits_of(pages: Iterable[PageHotspots]) -> list[Json]:
    return [
        {"index": index, "hotspots": [_entry(hotspot) for hotspot in page.shown]}
        for index, page in enumerate(pages)
        if page.shown != page.links
    ]


def _media_of(store: Store, first: int, stop: int) -> list[str]:
    return sorted(set[str]().union(*map(media_named, store.contents("hotspots", first, stop))))


def authored(path: str, first: int, count: int) -> Json:
    """Of a run of pages, `edits` for those that do not show just their links, and their `media`."""
    store = opened(path)
    pages = (page_hotspots(store, page) for page in range(first, first + count))
    return {"edits": _edits_of(pages), "media": _media_of(store, first, first + count)}


def checked(path: str, page: int, entry: Json, files: Mapping[str, str]) -> Json:
    """An entry as a pack would hold it. `files` has the path for each `src` that is new."""
    entry = entry | {"actions": [_as_typed(action) for action in entry["actions"]]}
    store = opened(path)
    with _explained():
        return _entry(_read(store, Placer(store), page, entry, files))


def _held(path: str, name: str) -> memoryview:
    return read_media(opened(path), name)[0]


def media(path: str, name: str) -> bytes:
    """A media file of a pack."""
    return bytes(_held(path, name))


def _attached(path: str, name: str) -> bytes:
    """A media file as a pack holds it. The browser stores it as it came, with its metadata."""
    with _explained(), within(Path(path).name):
        return without_metadata(Path(path).read_bytes(), name.rpartition(".")[2])


def sketch(path: str, page: int) -> Json:
    """What a pack knows of a page's looks: its `words`, or else `points` as x, y and area."""
    store = opened(path)
    words = [word.as_json() for word in page_words(store, page)]
    layers = [] if words else [store.blobs(layer) for layer in store.layers_of(page)[:1]]
    points = [
        [*xy, area] for blobs in layers for xy, area in zip(blobs.xy.tolist(), blobs.areas.tolist())
    ]
    return {"words": words, "points": points}


def _edited(store: Store, edits: list[Json]) -> Store:
    """The pack in which each of `edits` gives a `page` its `hotspots`, without its media."""
    packed = store.contents("hotspots", 0, len(store.pages))
    placer = Placer(store)  # one for all, since it keeps a page's words for the next quote
    for edit in edits:
        page = edit["page"]
        document, number = store.locate(page)
        with _explained(), within(f"{document.name}, page {document.label(number)}"):
            shown = [_read(store, placer, page, entry, {}) for entry in edit["hotspots"]]
            packed[page] = pack_hotspots(PageHotspots(shown, page_hotspots(store, page).links))
    rest = store.sections.without("hotspots.", "media.")
    return Store(rest | content_sections("hotspots", packed))


def with_edits(path: str, edits: list[Json], files: Mapping[str, str]) -> bytes:
    """A pack with some pages' hotspots replaced, and only the media that it then shows.

    `files` has the path of each media file, by name, that is not in the pack already.
    """
    store = _edited(opened(path), edits)
    names = _media_of(store, 0, len(store.pages))
    lengths = (Path(files[n]).stat().st_size if n in files else len(_held(path, n)) for n in names)
    if sum(store.sizes().values()) + sum(lengths) > MAX_PACK_BYTES:
        raise PackError(
            f"{path}: the pack would be over {MAX_PACK_BYTES // 10**6} MB, too large for the "
            "studio; use smaller media, or link to them."
        )
    used = {
        f"media.{name}": _attached(files[name], name) if name in files else _held(path, name)
        for name in names
    }
    return container.to_bytes(store.sections | used)


def joined(path: str, first: int, edits: list[Json], copy_path: str, copy_first: int) -> Json:
    """Give the document at a pack's page `first` the hotspots of its copy in another pack.

    Returns:
        As `authored`: `edits` for the pages that this changes, and the copy's `media`.
    """
    own, copy = _edited(opened(path), edits), opened(copy_path)
    count, changes = own.locate(first)[0].pages, []
    for index in range(count):
        page = first + index
        both = united([(own, page), (copy, copy_first + index)])
        shown = unpack_hotspots(both, page_size(own, page)).shown
        if shown != page_hotspots(own, page).shown:
            changes.append({"index": index, "hotspots": [_entry(hotspot) for hotspot in shown]})
    return {"edits": changes, "media": _media_of(copy, copy_first, copy_first + count)}


def carried(path: str, first: int, edits: list[Json], new_path: str) -> Json:
    """Take the hotspots of the document that starts at a pack's page `first` to its new version.

    Returns:
        The new pages' `edits`, as from `authored`; the labels of the `doubtful` pages, which have
        changed under a hotspot; and the titles of the hotspots that are `lost`.
    """
    old, new = _edited(opened(path), edits), opened(new_path)
    [document], place = new.documents, old.first_pages.tolist().index(first)
    result = carry(old, place, document, list(runs_of(new, 0, document.pages)))
    packed = [data for run in result.runs for data in run.content["hotspots"]]
    pages = (unpack_hotspots(data, page_size(new, page)) for page, data in enumerate(packed))
    return {
        "edits": _edits_of(pages),
        "doubtful": [document.label(number) for number in sorted(result.doubtful)],
        "lost": [entry["title"] for entry in result.unplaced],
    }
