"""Taking the hotspots that someone wrote from one version of a document to the next."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

from paragraph_py.content.hotspots import Hotspot, PageHotspots, pack_hotspots, unpack_hotspots
from paragraph_py.content.pages import page_hotspots
from paragraph_py.content.validation import ContentError
from paragraph_py.editions import hotspots as moving
from paragraph_py.editions.edition import Edition, EditionPage, stored_pages
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.errors import PackError
from paragraph_py.features.blobs import Ink
from paragraph_py.geometry import Points
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.pack.documents import Document
from paragraph_py.pack.points import POSITION_STEPS, decode_positions
from paragraph_py.pack.store import Store


@dataclass(frozen=True)
class Carried:
    """A new version's pages with the hotspots on them, and what the author should know."""

    runs: list[PageBatch]
    doubtful: set[int]  # new pages, from 1, on which words were corrected under a hotspot
    unplaced: list[dict[str, Any]]  # as in a hotspot file
    outdated: list[int]  # old pages, from 1, whose printed copies may stop scanning
    editions: EditionMap


def _edited(store: Store, place: int) -> Iterator[tuple[int, PageHotspots]]:
    """A document's pages whose hotspots someone has set to other than the PDF's links."""
    for page in range(*store.first_pages[place : place + 2].tolist()):
        if store.content("hotspots", page):
            hotspots = page_hotspots(store, page)
            if hotspots.shown != hotspots.links:
                yield page, hotspots


def is_authored(store: Store, place: int) -> bool:
    """Whether anyone has set a document's hotspots."""
    return any(_edited(store, place))


def file_entry(document: Document, number: int, hotspot: Hotspot) -> dict[str, Any]:
    """A hotspot on a page, counted from 1, as a hotspot file has it."""
    return {"document": document.name, "page": number} | hotspot.stored()


def authored_entries(store: Store, place: int) -> list[dict[str, Any]]:
    """A document's authored hotspots, as a hotspot file has them."""
    return [
        file_entry(*store.locate(page), hotspot)
        for page, hotspots in _edited(store, place)
        for hotspot in moving.authored(hotspots)
    ]


def _packed(store: Store, hotspots: PageHotspots) -> bytes:
    try:
        return pack_hotspots(hotspots)
    except ContentError as error:
        raise PackError(f"{store.sections.name}: too many hotspots meet: {error}.") from error


def _layers(run: PageBatch, page: int) -> list[Points]:
    step = max(run.sizes[page].item()) / POSITION_STEPS
    stops = run.layers["points"].cumsum()
    own = (run.layers["page"] == page) & (run.layers["ink"] != Ink.KEYPOINTS)
    spans = zip(stops[own].tolist(), run.layers["points"][own].tolist())
    return [decode_positions(run.points[stop - count : stop]) * step for stop, count in spans]


def edition_of(document: Document, runs: Iterable[PageBatch]) -> Edition:
    """A document whose pages are not in a pack yet."""
    pages = ((run, page) for run in runs for page in range(len(run)))
    return Edition(
        [
            EditionPage(
                number,
                document.label(number),
                run.sizes[page].item(),
                partial(run.content["text"].__getitem__, page),
                partial(_layers, run, page),
            )
            for number, (run, page) in enumerate(pages, document.skipped + 1)
        ]
    )


def carry(store: Store, place: int, document: Document, runs: list[PageBatch]) -> Carried:
    """Put the authored hotspots of one of a pack's documents on the pages of its new version."""
    before = store.documents[place]
    old, new = Edition(stored_pages(store, place)), edition_of(document, runs)
    editions = EditionMap(old, new, same_file=before.has_pages_of(document))
    outdated = [
        page.number
        for at, page in enumerate(old.pages)
        if len(page.points) and not editions.is_printed_alike(at)
    ]
    if not is_authored(store, place):
        return Carried(runs, set(), [], outdated, editions)
    packed = (data for run in runs for data in run.content["hotspots"])
    links = [unpack_hotspots(data, page.size).links for data, page in zip(packed, new.pages)]
    hotspots = moving.document_hotspots(store, place)
    moved = moving.carry(editions, hotspots, links, read_alike=before.reading == document.reading)
    pages = (_packed(store, page) for page in moved.pages)
    return Carried(
        [replace(r, content={**r.content, "hotspots": [*islice(pages, len(r))]}) for r in runs],
        {new.pages[page].number for page in moved.corrected},
        [file_entry(before, old.pages[page].number, hotspot) for page, hotspot in moved.unplaced],
        outdated,
        editions,
    )


def united(copies: Sequence[tuple[Store, int]]) -> bytes:
    """The hotspots of a page that several packs have, each given with the page's number there."""
    packed = {store.content("hotspots", page) for store, page in copies}
    if len(packed) == 1:
        return packed.pop()
    pages = [page_hotspots(store, page) for store, page in copies]
    # A link that any copy has taken away stays away.
    links = [link for link in pages[0].links if all(link in page.shown for page in pages)]
    written = (hotspot for page in pages for hotspot in moving.authored(page))
    shown = {hotspot.key(): hotspot for hotspot in (*links, *written)}
    return _packed(copies[0][0], PageHotspots(list(shown.values()), pages[0].links))
