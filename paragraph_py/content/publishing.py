"""What readers get of a pack. Sites, the studio's sites and the search server all use this.

A pack is also its publisher's working file, and holds things that are not for readers.
"""

from __future__ import annotations

from dataclasses import replace

from paragraph_py.content.hotspots import drop_removed_links, referenced_media
from paragraph_py.content.metadata import strip_section_metadata
from paragraph_py.content.validation import ContentError
from paragraph_py.errors import PackError
from paragraph_py.pack.content import content_sections
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.sections import Section
from paragraph_py.pack.store import DOCUMENTS, Store
from paragraph_py.sources.titles import document_title


def published_document(document: Document) -> Document:
    """A document's record as readers get it.

    A pack may hold any title that a PDF had, and one that the publisher replaced is not for them.
    """
    if document.file_title is None:
        return replace(document, title=document_title(document.title, document.name))
    return replace(document, file_title=document_title("", document.name))


def published_hotspots(store: Store, first: int, stop: int) -> list[bytes]:
    """The packed hotspots of a run of pages, as readers get them. Raises `PackError`."""
    packed = store.contents("hotspots", first, stop)
    return [drop_removed_links(data, store.sections.name) for data in packed]


def published_media(store: Store, name: str) -> Section:
    """A media file as readers get it. A pack may hold it with metadata. Raises `PackError`."""
    section = store.sections.parts[f"media.{name}"]
    section.verify()  # a little at a time, which keeps a long video out of memory
    try:
        return strip_section_metadata(section, name.rpartition(".")[2])
    except ContentError as error:
        raise PackError(
            f"{store.sections.name}: its media file {name} is too damaged to take its metadata "
            "out; replace it with `paragraph hotspots --set`."
        ) from error


def published_store(store: Store) -> Store:
    """A pack as readers get it. Raises `PackError`."""
    hotspots = published_hotspots(store, 0, len(store.pages))
    shown = {name for data in filter(None, hotspots) for name in referenced_media(data)}
    held = store.sections
    sections = held.without("hotspots.", "media.")
    sections |= {DOCUMENTS: pack_documents([*map(published_document, store.documents)])}
    sections |= content_sections("hotspots", hotspots)
    sections |= {f"media.{n}": published_media(store, n) for n in shown if f"media.{n}" in held}
    return Store(sections)
