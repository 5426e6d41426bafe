"""Pages of earlier editions, which a pack keeps so that copies already printed still scan.

Each run of such pages has a record of its own, after all the current documents, under the name of
the document that it was part of.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from paragraph_py.content.hotspots import Hotspot, PageHotspots, pack_hotspots, referenced_media
from paragraph_py.editions.edition import Edition, stored_pages
from paragraph_py.editions.hotspots import document_hotspots, move_hotspot
from paragraph_py.editions.links import coincide, target
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store


def number_runs(numbers: Iterable[int]) -> list[range]:
    """Group numbers into runs without gaps."""
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return [range(run[0], run[-1] + 1) for run in runs]


def earlier_records(document: Document, numbers: Iterable[int]) -> list[Document]:
    """A record for each run of some of a document's pages, which are numbered from 1."""
    return [replace(document.part(run), earlier=True) for run in number_runs(numbers)]


def _targets(hotspot: Hotspot) -> str:
    """What a hotspot does, in terms that are the same in every edition."""
    return json.dumps([*map(target, hotspot.actions)])


def _edited_alike(
    editions: EditionMap,
    before: list[PageHotspots],
    after: list[PageHotspots],
    kept: list[PageHotspots],
) -> None:
    """Do to the `kept` pages what was done to the current ones, from which `editions` leads."""
    added: list[tuple[int, Hotspot]] = []
    removed: list[tuple[int, Hotspot]] = []
    for number, (old, new) in enumerate(zip(before, after)):
        removed += ((number, each) for each in old.shown if each not in new.shown)
        added += ((number, each) for each in new.shown if each not in old.shown)
    # An address that is withdrawn goes from every page, even one whose print has changed.
    withdrawn = {_targets(each) for _, each in removed if each.actions[0]["kind"] != "page"}
    withdrawn -= {_targets(each) for page in after for each in page.shown}
    for page in kept:
        page.shown[:] = [each for each in page.shown if _targets(each) not in withdrawn]
    for number, hotspot in removed:
        if place := editions.move(number, hotspot.rects):
            shown = kept[place.page].shown
            shown[:] = [
                each
                for each in shown
                if _targets(each) != _targets(hotspot) or not coincide(each.rects, place.rects)
            ]
    for number, hotspot in added:
        if moved := move_hotspot(editions, number, hotspot):
            kept[moved[0]].shown.append(moved[1])


def sync_earlier_hotspots(before: Store, after: Store) -> Store:
    """Make the hotspots of kept pages follow an edit, which made `after` of `before`."""
    if not any(document.earlier for document in before.documents):
        return after
    current = {d.name: place for place, d in enumerate(before.documents) if not d.earlier}
    packed = after.contents("hotspots", 0, len(after.pages))
    for place, document in enumerate(before.documents):
        if not document.earlier:
            continue
        kept, own = document_hotspots(before, place), current.get(document.name)
        if own is not None:
            old, new = (document_hotspots(store, own) for store in (before, after))
            if old != new:
                earlier = Edition(stored_pages(before, place), is_whole=False)
                editions = EditionMap(Edition(stored_pages(before, own)), earlier)
                _edited_alike(editions, old, new, kept)
        first = int(before.first_pages[place])
        packed[first : first + document.pages] = map(pack_hotspots, kept)
    held = before.sections.parts | after.sections.parts
    names = sorted({f"media.{name}" for data in packed for name in referenced_media(data)})
    sections = after.sections.without("hotspots.", "media.") | content_sections("hotspots", packed)
    return Store(sections | {name: held[name] for name in names if name in held})
