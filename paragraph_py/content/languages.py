"""The languages that a publisher gives to documents, in place of what their files say."""

from __future__ import annotations

from dataclasses import replace

from paragraph_py.errors import PackError
from paragraph_py.language_tags import checked_tag
from paragraph_py.pack.documents import Document


def given_language(document: Document) -> str:
    """The language that the publisher gave, if any."""
    return "" if document.file_language is None else document.language


def in_language(document: Document, language: str) -> Document:
    """A record with a publisher's language or, if that is empty, with its file's own again."""
    own = document.language if document.file_language is None else document.file_language
    try:
        tag = language and checked_tag(language)
    except ValueError as error:
        raise PackError(f"The language of {document.name}: {error}") from error
    return replace(document, language=tag or own, file_language=own if tag else None)
