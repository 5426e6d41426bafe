"""The titles that a publisher gives to documents, in place of their files' own."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from paragraph_py.errors import PackError
from paragraph_py.options import one_line
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.store import DOCUMENTS, Store

MAX_TITLE = 200  # characters


def given_title(document: Document) -> str:
    """The title that the publisher gave, if any."""
    return "" if document.file_title is None else document.title


def retitled(document: Document, title: str) -> Document:
    """A record with a publisher's title or, if that is empty, with its file's own again."""
    own = document.title if document.file_title is None else document.file_title
    try:
        title = one_line(title, MAX_TITLE)
    except ValueError as error:
        raise PackError(f"The title of {document.name}: {error}") from error
    return replace(document, title=title or own, file_title=own if title else None)


def with_title_of(old: Document, new: Document) -> Document:
    """A new version's record, which keeps the old one's given title unless it has its own."""
    return retitled(new, given_title(new) or given_title(old))


def with_titles(store: Store, titles: Mapping[str, str]) -> Store:
    """A pack with titles given by its documents' names. Their earlier pages get them too."""
    records = [retitled(d, titles[d.name]) if d.name in titles else d for d in store.documents]
    if records == store.documents:
        return store
    return Store(store.sections | {DOCUMENTS: pack_documents(records)})
