"""A document's new part: for a new version of its file, or when another pack has it too.

The present document is given as `path`, `first`, `edits` and `files`, which are as for
`hotspots.with_edits`, and `keeps`: whether the pages of its earlier editions go into the new part.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from paragraph_py.indexing.carrying import Carried, carry, is_authored
from paragraph_py.indexing.draft import Draft
from paragraph_py.indexing.editing import Held, pages_of, unite
from paragraph_py.indexing.keeping import kept_beside
from paragraph_py.indexing.keying import RingScheme
from paragraph_py.indexing.succession import with_media
from paragraph_py.pack import container
from paragraph_py.pack.store import Store
from paragraph_py.studio.hotspots import edited, form_fields
from paragraph_py.studio.packs import opened, records_at

Json = dict[str, Any]


def _present(document: Json) -> tuple[Store, list[int]]:
    """The pack with its edits, and there the places of the document and its earlier pages."""
    store = edited(document["path"], document["edits"], document["files"])
    return store, records_at(store, document["first"], keeps=document["keeps"])


def _part(old: Store, places: Sequence[int], new: Store) -> tuple[Draft, Carried]:
    """The first document of `new`, with the hotspots and the outdated pages from `places`."""
    record, runs = new.documents[0], list(pages_of(new, 0))
    draft, result = Draft(RingScheme(new.detail), new.detail), carry(old, places[0], record, runs)
    draft.add(record, with_media(draft, result.runs, [old]))
    for place in places:
        each = result if place == places[0] else carry(old, place, record, runs)
        for kept in kept_beside(old, place, record, result.runs, each):
            draft.add(kept.record, with_media(draft, kept.runs(), [old]))
    return draft, result


def carried(document: Json, new_path: str, _first: int) -> Json:
    """Take a document's hotspots to its new version, which is the pack at `new_path`.

    Returns:
        The new `part`, which also holds the pages that the new version changes or drops, or None
        if the pack is that part already; the labels of the `doubtful` pages, where words were
        corrected under a hotspot; the `unplaced` hotspots; and whether any page is `outdated`.
    """
    (old, places), new = _present(document), opened(new_path)
    [record], (draft, result) = new.documents, _part(old, places, new)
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
    name = own.documents[places[0]].name
    draft, is_changed = Draft(RingScheme(own.detail), own.detail), False
    for copies in groups.values():
        (store, place), runs = copies[0], list(unite(copies))
        before = (run.content["hotspots"] for run in pages_of(store, place))
        is_changed |= store is not own or [*before] != [run.content["hotspots"] for run in runs]
        draft.add(replace(store.documents[place], name=name), with_media(draft, runs, [own, copy]))
    if not is_changed:
        return {"part": None}
    # The copy's earlier pages may have words and links that this document keeps back.
    both = Store.from_bytes(container.to_bytes(draft.finish()))
    draft, _ = _part(both, range(len(both.documents)), both)
    return {"part": container.to_bytes(draft.finish())}
