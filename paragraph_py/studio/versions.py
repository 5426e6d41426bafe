"""Making a document's new part, for a new edition of its file or for its copy in another pack.

The current document is given by its `name`, the `path` of its part and its `first` page there; by
`edits` and `files`, as for `hotspots.apply_edits`; and by `keeps`, which says whether the pages of
its earlier editions go into the new part.
"""

from __future__ import annotations

from typing import Any

from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.pages import StoredDocument
from paragraph_py.indexing.updating.copying import merge_copies
from paragraph_py.indexing.updating.hotspots import has_edited_hotspots
from paragraph_py.indexing.updating.identity import group_copies, match_by_content
from paragraph_py.indexing.updating.recovery import OldPack
from paragraph_py.indexing.updating.update import PackUpdate
from paragraph_py.pack import container
from paragraph_py.studio.hotspots import apply_edits, form_fields
from paragraph_py.studio.packs import find_records, new_builder, open_pack, rename_record

Json = dict[str, Any]


def _current_records(document: Json) -> list[StoredDocument]:
    """Return the document with its edits applied, and then any earlier pages that it keeps."""
    store = apply_edits(document["path"], document["edits"], document["files"])
    return find_records(store, document["first"], with_earlier=document["keeps"])


def _replace(
    old: StoredDocument, new: StoredDocument, name: str, *, with_earlier: bool
) -> tuple[PackBuilder, PackUpdate]:
    """Replace a document by its new edition, as `paragraph index --keep-earlier` does."""
    builder = new_builder([new.store.detail])
    update = PackUpdate("", OldPack(old.store), keep_earlier=True)
    record = rename_record(new.record, name)
    update.add_new_edition(builder, old.index, record, new.batches(), with_earlier=with_earlier)
    update.add_earlier_pages(builder)
    return builder, update


def replace_document(document: Json, new_path: str, new_first: int) -> Json:
    """Move a document's hotspots to its new edition, which starts at a page of another part.

    Returns:
        The new `part`, which also holds the pages that the new edition changes or drops, or None
        if the other part will do as it is; the indices of the `doubtful` pages, on which words were
        corrected under a hotspot; the `unplaced` hotspots; and whether any page is `outdated`.
    """
    old, name = _current_records(document)[0], document["name"]
    [new] = find_records(open_pack(new_path), new_first, with_earlier=False)
    builder, update = _replace(old, new, name, with_earlier=document["keeps"])
    is_changed = builder.documents != new.store.documents or has_edited_hotspots(old)
    return {
        "part": container.to_bytes(builder.finish()) if is_changed else None,
        "doubtful": [number - 1 for number in sorted(update.corrected_pages.get(name, ()))],
        "unplaced": [*map(form_fields, update.unplaced)],
        "outdated": old.index in update.outdated_pages,
    }


def merge_copy(document: Json, copy_path: str, copy_first: int) -> Json:
    """Give a document the hotspots and earlier pages of its copy, as `paragraph merge` does.

    Returns:
        The new `part`, or None if the copy adds nothing.
    """
    records, name = _current_records(document), document["name"]
    store = records[0].store
    records += find_records(open_pack(copy_path), copy_first, with_earlier=True)
    builder, is_changed = new_builder([store.detail]), False
    for copies in group_copies(records, name):
        first, batches = copies[0], list(merge_copies(builder, copies))
        before, after = (
            [b.content["hotspots"] for b in each] for each in (first.batches(), batches)
        )
        is_changed |= first.store is not store or before != after
        builder.add(rename_record(first.record, name), batches)
    if not is_changed:
        return {"part": None}
    # The copy's earlier pages may have words and links that this document withholds. Replacing the
    # document by itself filters those out.
    merged = StoredDocument(builder.to_store(), 0)
    builder, _ = _replace(merged, merged, name, with_earlier=True)
    return {"part": container.to_bytes(builder.finish())}


def find_earlier_version(path: str, others: list[Json]) -> int | None:
    """Return the index of the document that a new part is an edition of, if any.

    Each of `others` has the `path` of its part, and its `first` page there.
    """
    documents = [
        find_records(open_pack(other["path"]), other["first"], with_earlier=False)[0]
        for other in others
    ]
    return match_by_content(open_pack(path), [0], documents).get(0)
