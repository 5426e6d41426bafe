"""Keeping the pages of an earlier edition, so that copies already printed still scan."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from paragraph_py.content.hotspots import PageHotspots, pack_hotspots, unpack_hotspots
from paragraph_py.editions.earlier import earlier_records
from paragraph_py.editions.edition import stored_pages
from paragraph_py.editions.hotspots import document_hotspots
from paragraph_py.editions.withdrawn import WithdrawnContentFilter, filter_page
from paragraph_py.indexing.pages import PageBatch, StoredDocument, read_batches
from paragraph_py.indexing.updating.hotspots import MappedEdition
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store


@dataclass(frozen=True)
class EarlierPages:
    """Consecutive pages of an old pack, with the words and hotspots that they may still publish."""

    record: Document
    store: Store
    first: int  # the index of the first of them in `store`
    content: list[tuple[bytes, PageHotspots]]  # each page's packed words, and its hotspots

    def batches(self) -> Iterator[PageBatch]:
        """Yield the pages with that content."""
        done = 0
        for batch in read_batches(self.store, self.first, self.first + self.record.pages, ()):
            words, hotspots = zip(*self.content[done : done + len(batch)])
            content = {"text": words, "hotspots": [*map(pack_hotspots, hotspots)]}
            yield replace(batch, content=content)
            done += len(batch)


def keep_outdated_pages(
    old: StoredDocument, new_record: Document, new_batches: list[PageBatch], mapped: MappedEdition
) -> Iterator[EarlierPages]:
    """Yield the pages of a document that its new edition changes or drops.

    Args:
        old: the document, or a record of pages that were kept for it before.
        new_record: the new edition's, whose name, title and language the kept pages take.
        new_batches: the new edition's pages, with the hotspots that they will show.
        mapped: the mapping from `old` to the new edition.
    """
    hotspots = document_hotspots(old.store, old.index)
    new_hotspots = [
        unpack_hotspots(data, size)
        for batch in new_batches
        for data, size in zip(batch.content["hotspots"], batch.sizes.tolist())
    ]
    withdrawn = WithdrawnContentFilter(mapped.mapping, new_hotspots)
    renamed = replace(
        old.record,
        name=new_record.name,
        title=new_record.title,
        file_title=new_record.file_title,
        language=new_record.language,
        file_language=new_record.file_language,
        text=old.record.text and new_record.text,
    )
    for record in earlier_records(renamed, mapped.outdated_pages):
        start = record.skipped - old.record.skipped
        content = [
            withdrawn.filter_page(n, hotspots[n]) for n in range(start, start + record.pages)
        ]
        yield EarlierPages(record, old.store, old.pages[start], content)


def keep_dropped_document(old: StoredDocument) -> EarlierPages:
    """Keep all the pages of a document that has no new edition.

    They lose their words and links, since nothing shows that those may still be published.
    """
    record = replace(old.record, text=False, origin=(), earlier=True)
    pages, hotspots = stored_pages(old.store, old.index), document_hotspots(old.store, old.index)
    return EarlierPages(record, old.store, old.pages.start, [*map(filter_page, pages, hotspots)])
