"""What a publisher gives to documents, taken together: their titles and their languages."""

from __future__ import annotations

from collections.abc import Mapping

from paragraph_py.content.languages import given_language, in_language
from paragraph_py.content.titles import given_title, retitled
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.store import DOCUMENTS, Store

Given = Mapping[str, str]  # a "title" or a "language"; an empty one brings back the file's own


def given_to(document: Document) -> dict[str, str]:
    """What the publisher has given a document."""
    return {"title": given_title(document), "language": given_language(document)}


def _with(document: Document, given: Given) -> Document:
    now = {**given_to(document), **given}
    return in_language(retitled(document, now["title"]), now["language"])


def with_given_of(old: Document, new: Document) -> Document:
    """A new version's record, which keeps what the old one was given unless it has its own."""
    own = given_to(new)
    return _with(new, {name: own[name] or value for name, value in given_to(old).items()})


def with_given(store: Store, given: Mapping[str, Given]) -> Store:
    """A pack with what is given to its documents, by name. Their earlier pages get it too."""
    records = [_with(d, given[d.name]) if d.name in given else d for d in store.documents]
    if records == store.documents:
        return store
    return Store(store.sections | {DOCUMENTS: pack_documents(records)})
