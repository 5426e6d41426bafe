"""The titles that a publisher gives to documents, in place of their files' own."""

from __future__ import annotations

from dataclasses import replace

from paragraph_py.errors import PackError
from paragraph_py.options import one_line
from paragraph_py.pack.documents import Document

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
