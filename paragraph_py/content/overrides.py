"""The titles and languages that a publisher sets on documents, in place of their files' own.

While an override is set, `Document.file_title` or `Document.file_language` keeps the file's own
value, so that removing the override restores it. Otherwise that field is None.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from paragraph_py.errors import PackError
from paragraph_py.language_tags import parse_language_tag
from paragraph_py.options import one_line
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.store import DOCUMENTS, Store

Overrides = Mapping[str, str]  # a "title", a "language" or both; an empty value removes one

MAX_TITLE = 200  # characters


def title_override(document: Document) -> str:
    """Return the title that the publisher set, or "" if there is none."""
    return "" if document.file_title is None else document.title


def language_override(document: Document) -> str:
    """Return the language that the publisher set, or "" if there is none."""
    return "" if document.file_language is None else document.language


def overrides_of(document: Document) -> dict[str, str]:
    """Return the "title" and "language" that the publisher set; each is "" if it is not set."""
    return {"title": title_override(document), "language": language_override(document)}


def with_title(document: Document, title: str) -> Document:
    """Return a copy with the publisher's title. An empty title restores the file's own."""
    file_title = document.title if document.file_title is None else document.file_title
    try:
        title = one_line(title, MAX_TITLE)
    except ValueError as error:
        raise PackError(f"The title of {document.name}: {error}") from error
    return replace(document, title=title or file_title, file_title=file_title if title else None)


def with_language(document: Document, language: str) -> Document:
    """Return a copy with the publisher's language. An empty language restores the file's own."""
    file_tag = document.language if document.file_language is None else document.file_language
    try:
        tag = language and parse_language_tag(language)
    except ValueError as error:
        raise PackError(f"The language of {document.name}: {error}") from error
    return replace(document, language=tag or file_tag, file_language=file_tag if tag else None)


def _with_overrides(document: Document, overrides: Overrides) -> Document:
    merged = {**overrides_of(document), **overrides}
    return with_language(with_title(document, merged["title"]), merged["language"])


def inherit_overrides(old: Document, new: Document) -> Document:
    """Return `new`, a later edition of `old`, with each of `old`'s overrides that it lacks."""
    own = overrides_of(new)
    return _with_overrides(
        new, {name: own[name] or value for name, value in overrides_of(old).items()}
    )


def apply_overrides(store: Store, overrides: Mapping[str, Overrides]) -> Store:
    """Return a pack with overrides set, by document name. Earlier editions get them too."""
    documents = [
        _with_overrides(each, overrides[each.name]) if each.name in overrides else each
        for each in store.documents
    ]
    if documents == store.documents:
        return store
    return Store(store.sections | {DOCUMENTS: pack_documents(documents)})
