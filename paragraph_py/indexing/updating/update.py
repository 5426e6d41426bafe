"""`PackUpdate`: what becomes of an old pack's documents when a new pack replaces it.

`index`, `merge`, `remove` and the studio all report each replaced or dropped document here, so none
of them can lose a hotspot or a printed page without saying so.
"""

from __future__ import annotations

import json
import os
import shutil
import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from paragraph_py.content.pages import read_media
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.output import FilePath
from paragraph_py.indexing.pages import PageBatch, StoredDocument
from paragraph_py.indexing.updating.copying import copy_media
from paragraph_py.indexing.updating.earlier_pages import (
    EarlierPages,
    keep_dropped_document,
    keep_outdated_pages,
)
from paragraph_py.indexing.updating.hotspots import (
    HotspotEntry,
    authored_entries,
    has_edited_hotspots,
    map_to_new_edition,
)
from paragraph_py.indexing.updating.notices import (
    PackWarning,
    corrected_notice,
    damaged_notice,
    outdated_notice,
    unplaced_notice,
)
from paragraph_py.indexing.updating.recovery import OldPack
from paragraph_py.pack.atomic import atomic_write
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store


def _unused_path(pack: Path, suffix: str) -> Path:
    """Return the first of PACK.SUFFIX-1, PACK.SUFFIX-2 and so on that does not exist."""
    paths = (Path(f"{pack}.{suffix}-{number}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _title_and_actions(entry: HotspotEntry) -> str:
    return json.dumps([entry["title"], entry["actions"]])


class PackUpdate:
    """Tracks the replacement of the pack in one file.

    Call `add_new_edition` or `drop` for each old document that is not copied. Then call
    `add_earlier_pages`, `save_leftovers` before the file is replaced, and `warn` after.

    Attributes:
        notices: lines for the publisher.
        unplaced: the hotspots that the new pack has no place for.
        corrected_pages: by document name, the new pages on which print changed under a hotspot.
        outdated_pages: by old document's index, the pages that its new edition changes or drops.
    """

    def __init__(self, path: FilePath, old: OldPack, *, keep_earlier: bool = False) -> None:
        self._path, self._old, self._keep_earlier = Path(path), old, keep_earlier
        self.old_documents = old.store.documents if old.store else []
        self.notices: list[str] = []
        self.unplaced = list(old.unplaced)
        self.corrected_pages: dict[str, set[int]] = {}
        self.outdated_pages: dict[int, Sequence[int]] = {}
        self._kept: list[EarlierPages] = []
        self._earlier_indices = defaultdict(list)  # by name: the records of pages kept before
        for index, document in enumerate(self.old_documents):
            if document.earlier:
                self._earlier_indices[document.name].append(index)

    @property
    def old_store(self) -> Store:
        """The old pack, which exists if there are any `old_documents`."""
        assert self._old.store
        return self._old.store

    def add_new_edition(
        self,
        builder: PackBuilder,
        index: int,
        record: Document,
        batches: Iterable[PageBatch],
        *,
        edited_copies: Sequence[StoredDocument] = (),
        with_earlier: bool = True,
    ) -> None:
        """Add a new edition to a builder, with the hotspots of the document that it replaces.

        Args:
            builder: of the new pack.
            index: of the old document.
            record: the new edition's.
            batches: the new edition's pages.
            edited_copies: the new edition in the packs that it comes from, where its hotspots were
                edited there. Those hotspots win, and the old document's others become `unplaced`.
            with_earlier: whether to go on with the pages that were kept for the document before.
        """
        old = StoredDocument(self.old_store, index)
        earlier = self._earlier_indices.pop(old.record.name, []) if with_earlier else []
        if old.record.has_pages_of(record) and not (earlier or has_edited_hotspots(old)):
            builder.add(record, batches)
            return
        batches = list(batches)
        mapped = map_to_new_edition(old, record, batches)
        if self._note_outdated(index, mapped.outdated_pages):
            self._kept += keep_outdated_pages(old, record, mapped.batches, mapped)
        for kept in (StoredDocument(self.old_store, each) for each in earlier):
            kept_mapped = map_to_new_edition(kept, record, batches)
            if self._note_outdated(kept.index, kept_mapped.outdated_pages):
                self._kept += keep_outdated_pages(kept, record, mapped.batches, kept_mapped)
            else:
                self._unplace_hotspots(kept, unless_in=authored_entries(old))
        if edited_copies:
            entries = [entry for copy in edited_copies for entry in authored_entries(copy)]
            self._unplace_hotspots(old, unless_in=entries)
            builder.add(record, batches)
            return
        self.unplaced += mapped.unplaced
        if mapped.corrected_pages:
            self.corrected_pages[record.name] = mapped.corrected_pages
        builder.add(record, copy_media(builder, mapped.batches, [self.old_store]))

    def drop(self, indices: Iterable[int], *, requested: bool = False) -> None:
        """Note old documents that have no new edition.

        If their removal was `requested`, their pages are neither kept nor reported as outdated.
        """
        for index in indices:
            old = StoredDocument(self.old_store, index)
            if not requested and self._note_outdated(index, old.record.page_numbers):
                self._kept.append(keep_dropped_document(old))
            else:
                self._unplace_hotspots(old, unless_in=self.unplaced if old.record.earlier else ())

    def add_earlier_pages(self, builder: PackBuilder) -> None:
        """Add the old pages that are kept to a builder, after all of its current documents."""
        for kept in self._kept:
            builder.add(kept.record, copy_media(builder, kept.batches(), [self.old_store]))

    def save_leftovers(self) -> None:
        """Save beside the pack what replacing it would lose: unplaced hotspots, a damaged file."""
        if self.unplaced:
            self._save_unplaced()
        if self._old.is_incomplete or (self._old.is_damaged and self._keep_earlier):
            copy = shutil.copyfile(self._path, _unused_path(self._path, "damaged"))
            self.notices.append(damaged_notice(self._path, copy))

    def warn(self) -> None:
        """Issue a `PackWarning` for each thing that the publisher should look at."""
        notices = self.notices + [corrected_notice(*each) for each in self.corrected_pages.items()]
        outdated: dict[str, list[int]] = defaultdict(list)
        for index, numbers in self.outdated_pages.items():
            outdated[self.old_documents[index].name] += numbers
        if outdated:
            notices.append(outdated_notice(self._path, outdated, kept=self._keep_earlier))
        for notice in notices:
            warnings.warn(PackWarning(notice), stacklevel=2)

    def _note_outdated(self, index: int, page_numbers: Sequence[int]) -> bool:
        """Record old pages that the new pack lacks, and return whether they are to be kept."""
        if self._old.is_damaged or not page_numbers:
            return False
        self.outdated_pages[index] = page_numbers
        return self._keep_earlier

    def _unplace_hotspots(self, old: StoredDocument, unless_in: Iterable[HotspotEntry]) -> None:
        """Add a document's authored hotspots to `unplaced`, except those that live on elsewhere."""
        known = set(map(_title_and_actions, unless_in))
        self.unplaced += (e for e in authored_entries(old) if _title_and_actions(e) not in known)

    def _save_unplaced(self) -> None:
        """Write the unplaced hotspots as a hotspot file, in a new folder with their media."""
        folder = _unused_path(self._path, "unplaced")
        folder.mkdir()
        for name in {a["src"] for entry in self.unplaced for a in entry["actions"] if "src" in a}:
            if f"media.{name}" in self.old_store.sections:
                with atomic_write(folder / name) as file:
                    file.write(read_media(self.old_store, name)[0])
        with atomic_write(saved := folder / "hotspots.json") as file:
            text = json.dumps({"hotspots": self.unplaced}, ensure_ascii=False, indent=1)
            file.write(text.encode())
        self.notices.append(unplaced_notice(self._path, self.unplaced, saved))
