"""Copying documents from existing packs into a builder, with their hotspots and media."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from paragraph_py.content.hotspots import referenced_media
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.pages import PageBatch, StoredDocument
from paragraph_py.indexing.updating.hotspots import merge_page_hotspots
from paragraph_py.pack import container
from paragraph_py.pack.content import PAGE_ROLES
from paragraph_py.pack.damage import damaged_error
from paragraph_py.pack.store import SECTIONS, Store


def check_editable(store: Store) -> None:
    """Raise `PackError` if a pack has a section that copying its documents would lose."""
    for name in store.sections.without(*SECTIONS, container.FINE_CHECKSUMS, "media."):
        raise PackError(
            f"{store.sections.name}: has a section, {name!r:.60}, that this pARagraph does not "
            "know and would lose; upgrade pARagraph."
        )


def copy_media(
    builder: PackBuilder, batches: Iterable[PageBatch], stores: Sequence[Store]
) -> Iterator[PageBatch]:
    """Yield batches unchanged, giving the builder their hotspots' media from `stores`."""
    has_media = any(store.has_media for store in stores)
    for batch in batches:
        pages = filter(None, batch.content["hotspots"]) if has_media else ()
        for name in set[str]().union(*map(referenced_media, pages)):
            sections = (store.sections.parts.get(f"media.{name}") for store in stores)
            if (section := next((each for each in sections if each is not None), None)) is None:
                raise damaged_error(stores[0].sections.name, "a media file is missing")
            builder.media[name] = section
        yield batch


def merge_copies(
    builder: PackBuilder, copies: Sequence[StoredDocument], roles: Sequence[str] = PAGE_ROLES
) -> Iterator[PageBatch]:
    """Yield a document's pages with the hotspots of all its copies, and copy their media."""
    done, stores = 0, [copy.store for copy in copies]
    for batch in copies[0].batches(roles):
        if len(copies) > 1:
            offsets = range(done, done + len(batch))
            batch = batch.with_hotspots([merge_page_hotspots(copies, each) for each in offsets])
        done += len(batch)
        yield from copy_media(builder, [batch], stores)


def copy_document(builder: PackBuilder, document: StoredDocument) -> None:
    """Add one of a pack's documents to a builder, unchanged."""
    builder.add(document.record, merge_copies(builder, [document]))
