"""Putting a job's files into a pack that may hold earlier editions of them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from paragraph_py.content.overrides import inherit_overrides, language_override
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.jobs.job import IndexJob, InputFile
from paragraph_py.indexing.pages import StoredDocument
from paragraph_py.indexing.updating.copying import copy_document
from paragraph_py.indexing.updating.identity import PathMatcher, not_replaced
from paragraph_py.indexing.updating.naming import NameAllocator
from paragraph_py.indexing.updating.update import PackUpdate
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store

Editions = Mapping[int, InputFile]  # the file that replaces each old document, from `match_files`


def _is_up_to_date(old: Document, new: Document, text: bool | None) -> bool:
    return (
        (old.sha256, old.reading) == (new.sha256, new.reading)
        and language_override(new) in ("", language_override(old))
        and text in (None, old.text)
    )


def skip_unchanged(job: IndexJob, store: Store, text: bool | None) -> int:
    """Take out of a job the files that a pack already has unchanged, and return how many.

    This also settles whether each file's words are stored. Unless `text` says, that is as it was
    for the file's earlier edition, or else for the pack: one without words stays without.
    """
    had_text = [document.text or document.withheld for document in store.documents]
    paths, any_had_text, skipped = PathMatcher(store.documents, job.files), any(had_text), 0
    for file in job.files:
        index = paths.document_index(file)
        default = any_had_text if index is None else had_text[index]
        file.document = replace(file.document, text=default if text is None else text)
        index = paths.certain.get(file.path)
        if index is not None and _is_up_to_date(store.documents[index], file.document, text):
            job.skip(file)
            skipped += 1
    return skipped


def replace_with_files(
    builder: PackBuilder, job: IndexJob, editions: Editions, update: PackUpdate
) -> None:
    """Build a pack of just the job's files, keeping only the publisher's edits to the old one."""
    indices = {file.path: index for index, file in editions.items()}
    for file in job.files:
        if (index := indices.get(file.path)) is None:
            builder.add(file.document, job.batches(file))
        else:
            record = inherit_overrides(update.old_documents[index], file.document)
            update.add_new_edition(builder, index, record, job.batches(file))
    update.drop(not_replaced(update.old_documents, editions))


def add_files(builder: PackBuilder, job: IndexJob, editions: Editions, update: PackUpdate) -> None:
    """Build a pack of the old one's documents and the job's files.

    A new edition takes its document's position and name. New documents follow, and pages of
    earlier editions come last.
    """
    documents = update.old_documents
    for index, old in enumerate(documents):
        if file := editions.get(index):
            record = inherit_overrides(old, replace(file.document, name=old.name))
            update.add_new_edition(builder, index, record, job.batches(file))
        elif not old.earlier:
            copy_document(builder, StoredDocument(update.old_store, index))
    names, replacing = NameAllocator(documents), {file.path for file in editions.values()}
    for file in (file for file in job.files if file.path not in replacing):
        name = names.allocate_for_file(file.path, file.document.name)
        if name != file.document.name:
            update.notices.append(
                f"{file.path}: added as {name}, since the pack has a file of that name from "
                "another folder; if that was an earlier version, `paragraph remove` it."
            )
        builder.add(replace(file.document, name=name), job.batches(file))
    for index in not_replaced(documents, editions):
        if documents[index].earlier:
            copy_document(builder, StoredDocument(update.old_store, index))
