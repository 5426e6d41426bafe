"""Pages of earlier editions, which a pack keeps so that copies already printed still scan.

Each range of such pages has a record of its own. These come after all the current documents, and
have the name of the document that the pages were part of.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from paragraph_py.content.hotspots import Hotspot, PageHotspots, pack_hotspots, referenced_media
from paragraph_py.editions.edition import Edition, stored_pages
from paragraph_py.editions.hotspots import document_hotspots, move_hotspot
from paragraph_py.editions.links import link_target, rects_coincide
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store


def consecutive_ranges(numbers: Iterable[int]) -> list[range]:
    """Group numbers into ranges without gaps."""
    groups = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in group] for _, group in groups)
    return [range(run[0], run[-1] + 1) for run in runs]


def earlier_records(document: Document, numbers: Iterable[int]) -> list[Document]:
    """Return a record for each range of some of a document's page numbers."""
    return [replace(document.part(run), earlier=True) for run in consecutive_ranges(numbers)]


def _targets_key(hotspot: Hotspot) -> str:
    """Return a key for what a hotspot does, which is the same in every edition."""
    return json.dumps([*map(link_target, hotspot.actions)])


def _repeat_edits(
    mapping: EditionMap,
    before: list[PageHotspots],
    after: list[PageHotspots],
    kept: list[PageHotspots],
) -> None:
    """Make the same edits to the `kept` pages as turned `before` into `after`.

    `mapping` leads from the current pages to the kept ones.
    """
    added: list[tuple[int, Hotspot]] = []
    removed: list[tuple[int, Hotspot]] = []
    for index, (old, new) in enumerate(zip(before, after)):
        removed += ((index, each) for each in old.shown if each not in new.shown)
        added += ((index, each) for each in new.shown if each not in old.shown)
    # A withdrawn address is removed from every page, even one whose print has changed.
    withdrawn = {_targets_key(each) for _, each in removed if each.actions[0]["kind"] != "page"}
    withdrawn -= {_targets_key(each) for page in after for each in page.shown}
    for page in kept:
        page.shown[:] = [each for each in page.shown if _targets_key(each) not in withdrawn]
    for index, hotspot in removed:
        if placement := mapping.move(index, hotspot.rects):
            shown = kept[placement.page].shown
            shown[:] = [
                each
                for each in shown
                if _targets_key(each) != _targets_key(hotspot)
                or not rects_coincide(each.rects, placement.rects)
            ]
    for index, hotspot in added:
        if moved := move_hotspot(mapping, index, hotspot):
            kept[moved[0]].shown.append(moved[1])


def sync_earlier_hotspots(before: Store, after: Store) -> Store:
    """Return the edited pack `after`, with the same edits made to its earlier pages.

    `before` is the pack before its hotspots were edited.
    """
    if not any(document.earlier for document in before.documents):
        return after
    current = {d.name: index for index, d in enumerate(before.documents) if not d.earlier}
    packed = after.contents("hotspots", 0, len(after.pages))
    for index, document in enumerate(before.documents):
        if not document.earlier:
            continue
        kept, current_index = document_hotspots(before, index), current.get(document.name)
        if current_index is not None:
            old, new = (document_hotspots(store, current_index) for store in (before, after))
            if old != new:
                earlier = Edition(stored_pages(before, index), is_complete=False)
                mapping = EditionMap(Edition(stored_pages(before, current_index)), earlier)
                _repeat_edits(mapping, old, new, kept)
        first = int(before.first_pages[index])
        packed[first : first + document.pages] = map(pack_hotspots, kept)
    sections_by_name = before.sections.parts | after.sections.parts
    names = sorted({f"media.{name}" for data in packed for name in referenced_media(data)})
    sections = after.sections.without("hotspots.", "media.") | content_sections("hotspots", packed)
    return Store(
        sections | {name: sections_by_name[name] for name in names if name in sections_by_name}
    )
