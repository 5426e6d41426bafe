"""A document's new part: for a new version of its file, or when another pack has it too.

The present document is given as `path`, `first`, `edits` and `files`, which are as for
`hotspots.with_edits`, and `keeps`: whether the pages of its earlier editions go into the new part.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from paragraph_py.content.hotspots import PageHotspots, pack_hotspots, unpack_hotspots
from paragraph_py.editions.earlier import earlier_records
from paragraph_py.editions.hotspots import authored
from paragraph_py.indexing.carrying import carry, is_authored
from paragraph_py.indexing.draft import Draft
from paragraph_py.indexing.editing import Held, pages_of, unite
from paragraph_py.indexing.keying import RingScheme
from paragraph_py.indexing.pages import Pages, runs_of
from paragraph_py.indexing.succession import with_media
from paragraph_py.pack import container
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store
from paragraph_py.studio.hotspots import edited, form_fields
from paragraph_py.studio.packs import opened, records_at

Json = dict[str, Any]


def _present(document: Json) -> tuple[Store, list[int]]:
    """The pack with its edits, and there the places of the document and its earlier pages."""
    store = edited(document["path"], document["edits"], document["files"])
    return store, records_at(store, document["first"], keeps=document["keeps"])


def _without_links(run: Pages) -> Pages:
    pages = map(unpack_hotspots, run.content["hotspots"], run.sizes.tolist())
    packed = [pack_hotspots(PageHotspots(authored(page), [])) for page in pages]
    return replace(run, content={"hotspots": packed})


def _add_earlier(draft: Draft, record: Document, runs: Iterator[Pages]) -> None:
    """Add pages of an earlier edition. They give away no more than the draft's own document."""
    current = draft.documents[0]
    record = replace(record, name=current.name, text=record.text and current.text)
    if current.withheld:
        record, runs = replace(record, title=current.title), map(_without_links, runs)
    elif not record.text:
        runs = (replace(run, content={"hotspots": run.content["hotspots"]}) for run in runs)
    draft.add(record, runs)


def carried(document: Json, new_path: str, _first: int) -> Json:
    """Take a document's hotspots to its new version, which is the pack at `new_path`.

    Returns:
        The new `part`, which also holds the pages that the new version changes or drops, or None
        if the pack is that part already; the labels of the `doubtful` pages, where words were
        corrected under a hotspot; the `unplaced` hotspots; and whether any page is `outdated`.
    """
    (old, places), new = _present(document), opened(new_path)
    [record], runs = new.documents, list(pages_of(new, 0))
    results = [carry(old, place, record, runs) for place in places]
    draft, result = Draft(RingScheme(new.detail), new.detail), results[0]
    draft.add(record, with_media(draft, result.runs, [old]))
    for place, each in zip(places, results):
        start = int(old.first_pages[place]) - old.documents[place].skipped
        for kept in earlier_records(old.documents[place], each.outdated):
            pages = runs_of(old, start + kept.skipped, start + kept.skipped + kept.pages)
            _add_earlier(draft, kept, with_media(draft, pages, [old]))
    is_needed = len(draft.documents) > 1 or is_authored(old, places[0])
    return {
        "part": container.to_bytes(draft.finish()) if is_needed else None,
        "doubtful": [record.label(number) for number in sorted(result.doubtful)],
        "unplaced": [*map(form_fields, result.unplaced)],
        "outdated": bool(result.outdated),
    }


def joined(document: Json, copy_path: str, copy_first: int) -> Json:
    """Give a document the hotspots and earlier pages of its copy, as `paragraph merge` would.

    Returns:
        The new `part`, or None if the copy adds nothing.
    """
    (own, places), copy = _present(document), opened(copy_path)
    held = [(own, place) for place in places]
    held += ((copy, place) for place in records_at(copy, copy_first, keeps=True))
    groups: dict[tuple[str, int, int], list[Held]] = {}
    for store, place in held:
        record = store.documents[place]
        groups.setdefault((record.sha256, record.skipped, record.pages), []).append((store, place))
    draft, is_changed = Draft(RingScheme(own.detail), own.detail), False
    for copies in groups.values():
        (store, place), runs = copies[0], list(unite(copies))
        before = (run.content["hotspots"] for run in pages_of(store, place))
        is_changed |= store is not own or [*before] != [run.content["hotspots"] for run in runs]
        pages = with_media(draft, runs, [own, copy])
        if draft.documents:
            _add_earlier(draft, store.documents[place], pages)
        else:
            draft.add(store.documents[place], pages)
    return {"part": container.to_bytes(draft.finish()) if is_changed else None}
