"""A document's new part: for a new version of its file, or when another pack has it too.

The present document is given as `name`, `path`, `first`, `edits` and `files`, the last two as for
`hotspots.with_edits`, and `keeps`: whether the pages of its earlier editions go into the new part.
"""

from __future__ import annotations

from typing import Any

from paragraph_py.indexing.building.builder import PackBuilder, in_memory
from paragraph_py.indexing.updating.hotspots import is_authored
from paragraph_py.indexing.updating.merging import distinct, merged_pages, pages_of
from paragraph_py.indexing.updating.recovery import Previous
from paragraph_py.indexing.updating.renames import pair_by_content, stored_version
from paragraph_py.indexing.updating.update import PackUpdate
from paragraph_py.pack import container
from paragraph_py.pack.store import Store
from paragraph_py.studio.hotspots import apply_edits, form_fields
from paragraph_py.studio.packs import new_draft, open_pack, records_at, renamed

Json = dict[str, Any]


def _present(document: Json) -> tuple[Store, list[int]]:
    """The pack with its edits, and there the places of the document and its earlier pages."""
    store = apply_edits(document["path"], document["edits"], document["files"])
    return store, records_at(store, document["first"], keeps=document["keeps"])


def _succeed(
    old: Store, place: int, new: Store, name: str, keeps: bool
) -> tuple[PackBuilder, PackUpdate]:
    """Put the first document of `new` in the place of an old one, as `--keep-earlier` does."""
    draft, succession = new_draft(new.detail), PackUpdate("", Previous(old), keep_earlier=True)
    record = renamed(new.documents[0], name)
    runs = succession.new_version(draft, place, record, pages_of(new, 0), with_earlier=keeps)
    draft.add(record, runs)
    succession.add_earlier(draft)
    return draft, succession


def replace_document(document: Json, new_path: str, _first: int) -> Json:
    """Take a document's hotspots to its new version, which is the pack at `new_path`.

    Returns:
        The new `part`, which also holds the pages that the new version changes or drops, or None
        if the pack is that part already; the `doubtful` pages, from 0, where words were
        corrected under a hotspot; the `unplaced` hotspots; and whether any page is `outdated`.
    """
    (old, [place, *_]), new, name = _present(document), open_pack(new_path), document["name"]
    draft, succession = _succeed(old, place, new, name, document["keeps"])
    is_needed = draft.documents != new.documents or is_authored(old, place)
    return {
        "part": container.to_bytes(draft.finish()) if is_needed else None,
        "doubtful": [number - 1 for number in sorted(succession.doubtful.get(name, ()))],
        "unplaced": [*map(form_fields, succession.unplaced)],
        "outdated": place in succession.outdated,
    }


def merge_copy(document: Json, copy_path: str, copy_first: int) -> Json:
    """Give a document the hotspots and earlier pages of its copy, as `paragraph merge` would.

    Returns:
        The new `part`, or None if the copy adds nothing.
    """
    (own, places), copy, name = _present(document), open_pack(copy_path), document["name"]
    held = [(own, place) for place in places]
    held += ((copy, place) for place in records_at(copy, copy_first, keeps=True))
    draft, is_changed = new_draft(own.detail), False
    for copies in distinct(held, name):
        (store, place), runs = copies[0], list(merged_pages(draft, copies))
        before = (run.content["hotspots"] for run in pages_of(store, place))
        is_changed |= store is not own or [*before] != [run.content["hotspots"] for run in runs]
        draft.add(renamed(store.documents[place], name), runs)
    if not is_changed:
        return {"part": None}
    # The copy's earlier pages may have words and links that this document keeps back.
    both = in_memory(draft)
    return {"part": container.to_bytes(_succeed(both, 0, both, name, keeps=True)[0].finish())}


def find_earlier_version(path: str, others: list[Json]) -> int | None:
    """Which of some documents, each a `path` and a `first` page, a new part is a version of."""
    stores = [open_pack(other["path"]) for other in others]
    versions = [
        stored_version(store, records_at(store, other["first"], keeps=False)[0])
        for store, other in zip(stores, others, strict=True)
    ]
    return pair_by_content(open_pack(path), [0], versions).get(0)
