"""Remove from a pack what readers should not get. Every site and the search server use this.

A pack is also its publisher's working file, so it also holds removed links and replaced titles.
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
    """Return a document's record as readers get it.

    A PDF's own title may be a private path, or one that the publisher replaced. Both are removed.
    """
    if document.file_title is None:
        return replace(document, title=document_title(document.title, document.name))
    return replace(document, file_title=document_title("", document.name))


def published_hotspots(store: Store, first: int, stop: int) -> list[bytes]:
    """Return the encoded hotspots of pages `first` to `stop`, without removed links."""
    packed = store.contents("hotspots", first, stop)
    return [drop_removed_links(data, store.sections.name) for data in packed]


def published_media(store: Store, name: str) -> Section:
    """Return a media file without metadata, which an older pack may still hold.

    Raises `PackError`.
    """
    section = store.sections.parts[f"media.{name}"]
    section.verify()  # reads in chunks, which keeps a long video out of memory
    try:
        return strip_section_metadata(section, name.rpartition(".")[2])
    except ContentError as error:
        raise PackError(
            f"{store.sections.name}: its media file {name} is too damaged to take its metadata "
            "out; replace it with `paragraph hotspots --set`."
        ) from error


def published_store(store: Store) -> Store:
    """Return a whole pack as readers get it. Raises `PackError`."""
    hotspots = published_hotspots(store, 0, len(store.pages))
    used = {name for data in filter(None, hotspots) for name in referenced_media(data)}
    original = store.sections
    sections = original.without("hotspots.", "media.")
    sections |= {DOCUMENTS: pack_documents([*map(published_document, store.documents)])}
    sections |= content_sections("hotspots", hotspots)
    sections |= {f"media.{n}": published_media(store, n) for n in used if f"media.{n}" in original}
    return Store(sections)
