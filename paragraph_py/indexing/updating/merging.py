"""Merging packs and removing documents, without the files that the packs were made from."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from paragraph_py.content.overrides import inherit_overrides
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.builder import PackBuilder, check_pack_size
from paragraph_py.indexing.pages import StoredDocument, stored_documents
from paragraph_py.indexing.recipe import describe_recipe
from paragraph_py.indexing.updating.copying import check_editable, copy_document, merge_copies
from paragraph_py.indexing.updating.hotspots import has_edited_hotspots
from paragraph_py.indexing.updating.identity import group_copies, match_by_content, not_replaced
from paragraph_py.indexing.updating.naming import NameAllocator, resolve_document_name
from paragraph_py.indexing.updating.notices import PackWarning
from paragraph_py.indexing.updating.update import PackUpdate
from paragraph_py.pack.store import Store
from paragraph_py.sources.document_names import document_names

Groups = Sequence[Sequence[StoredDocument]]  # each document with its copies, from `group_copies`


def _check_mergeable(stores: Sequence[Store]) -> None:
    first = stores[0]
    for store in stores:
        check_editable(store)
        if (store.method, store.detail) != (first.method, first.detail):
            own, other = (describe_recipe(each.method, each.detail) for each in (store, first))
            raise PackError(
                f"{store.sections.name}: was indexed with {own}, and {first.sections.name} with "
                f"{other}; index one of them again to match, or give both to `paragraph site`."
            )


def _distinct_names(groups: Groups, stores: Sequence[Store]) -> list[str]:
    """Name each group. If a document's name is taken, its pack's name goes before it."""
    packs = list({Path(store.sections.name).with_suffix(""): None for store in stores})
    prefixes = dict(zip(packs, document_names(packs), strict=True))
    reserved, used = NameAllocator(copies[0].record for copies in groups), NameAllocator([])
    new_names: dict[tuple[Store, str], str] = {}  # so that kept pages follow their document
    names = []
    for copies in groups:
        store, old_name = copies[0].store, copies[0].record.name
        name = new_names.get((store, old_name), old_name)
        if name in used and (store, old_name) not in new_names:
            pack = store.sections.name
            name = reserved.allocate(f"{prefixes[Path(pack).with_suffix('')]}/{old_name}")
            notice = f"{pack}: an earlier pack has another {old_name}; this one is now {name}."
            warnings.warn(PackWarning(notice), stacklevel=2)
        new_names |= {(copy.store, copy.record.name): name for copy in copies}
        names.append(name if name in used else used.allocate(name))
    return names


def _match_with_output(groups: Groups, update: PackUpdate) -> dict[int, int]:
    """Return the index of the old output's document that each group replaces, by the group's."""
    # Groups of earlier pages come last, so leaving them out changes no index.
    current = [copies[0] for copies in groups if not copies[0].record.earlier]
    old = [index for index, record in enumerate(update.old_documents) if not record.earlier]
    matches = match_by_content(update.old_store, old, current) if old else {}
    return {group: index for index, group in matches.items()}


def merge_into(builder: PackBuilder, stores: Sequence[Store], update: PackUpdate) -> None:
    """Add the documents of some packs to a builder, each once and under a distinct name."""
    _check_mergeable(stores)
    groups = group_copies(document for store in stores for document in stored_documents(store))
    check_pack_size(sum(copies[0].record.pages for copies in groups))
    replaced = _match_with_output(groups, update)
    for group, (copies, name) in enumerate(zip(groups, _distinct_names(groups, stores))):
        record, batches = replace(copies[0].record, name=name), merge_copies(builder, copies)
        for copy in copies[1:]:
            record = inherit_overrides(copy.record, record)
        if (index := replaced.get(group)) is None:
            builder.add(record, batches)
        else:
            record = inherit_overrides(update.old_documents[index], record)
            edited = [*filter(has_edited_hotspots, copies)]
            update.add_new_edition(builder, index, record, batches, edited_copies=edited)
    update.drop(not_replaced(update.old_documents, replaced.values()))


def remove_into(
    builder: PackBuilder, store: Store, names: Iterable[str], update: PackUpdate
) -> None:
    """Add a pack's documents to a builder, except the named ones and their earlier pages."""
    check_editable(store)
    removed = {resolve_document_name(store, name) for name in names}
    if removed == {document.name for document in store.documents}:
        raise PackError(
            f"{store.sections.name}: no document would be left; delete the file instead."
        )
    for document in stored_documents(store):
        if document.record.name not in removed:
            copy_document(builder, document)
    indices = (i for i, record in enumerate(update.old_documents) if record.name in removed)
    update.drop(indices, requested=True)
