"""Keeping pages of an earlier edition, for the command line and for the studio."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from paragraph_py.content.hotspots import PageHotspots, pack_hotspots, unpack_hotspots
from paragraph_py.editions.earlier import earlier_records
from paragraph_py.editions.edition import stored_pages
from paragraph_py.editions.hotspots import document_hotspots
from paragraph_py.editions.withdrawn import Withdrawal, remainder
from paragraph_py.indexing.pages import PageBatch, read_batches
from paragraph_py.indexing.updating.hotspots import Carried
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store


@dataclass(frozen=True)
class Kept:
    """A run of old pages, with the words and the hotspots that they may still publish."""

    record: Document
    store: Store
    first: int  # of the store's pages
    content: list[tuple[bytes, PageHotspots]]  # for each page

    def runs(self) -> Iterator[PageBatch]:
        """The pages, for a draft."""
        done = 0
        for run in read_batches(self.store, self.first, self.first + self.record.pages, ()):
            words, hotspots = zip(*self.content[done : done + len(run)])
            yield replace(run, content={"text": words, "hotspots": [*map(pack_hotspots, hotspots)]})
            done += len(run)


def kept_beside(
    store: Store, place: int, successor: Document, runs: list[PageBatch], carried: Carried
) -> Iterator[Kept]:
    """The pages of a pack's document that a new version outdates.

    Args:
        store: the pack.
        place: of the document, or of a record of pages that were kept before.
        successor: the new version.
        runs: its pages, with the hotspots that they will show.
        carried: from `place` to the new version.
    """
    old, hotspots = store.documents[place], document_hotspots(store, place)
    shown = [
        unpack_hotspots(data, size)
        for run in runs
        for data, size in zip(run.content["hotspots"], run.sizes.tolist())
    ]
    withdrawal = Withdrawal(carried.editions, shown)
    renamed = replace(
        old,
        name=successor.name,
        title=successor.title,
        file_title=successor.file_title,
        language=successor.language,
        file_language=successor.file_language,
        text=old.text and successor.text,
    )
    for record in earlier_records(renamed, carried.outdated):
        start = record.skipped - old.skipped
        content = [withdrawal.remainder(n, hotspots[n]) for n in range(start, start + record.pages)]
        yield Kept(record, store, int(store.first_pages[place]) + start, content)


def kept_alone(store: Store, place: int) -> Kept:
    """All the pages of a document that has no new version to vouch for its words and links."""
    record = replace(store.documents[place], text=False, origin=(), earlier=True)
    content = [*map(remainder, stored_pages(store, place), document_hotspots(store, place))]
    return Kept(record, store, int(store.first_pages[place]), content)
