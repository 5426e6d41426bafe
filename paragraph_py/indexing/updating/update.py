"""What becomes of a pack's documents when it is written anew, and telling its author.

`index`, `merge`, `remove` and the studio all pass each old document through here, so none of them
can drop a hotspot or a printed page silently.
"""

from __future__ import annotations

import json
import os
import shutil
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from paragraph_py.content import read_media, referenced_media
from paragraph_py.editions.earlier import number_runs
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.indexing.updating.earlier_pages import Kept, kept_alone, kept_beside
from paragraph_py.indexing.updating.hotspots import authored_entries, carry, is_authored
from paragraph_py.indexing.updating.notices import PackWarning
from paragraph_py.indexing.updating.recovery import Previous
from paragraph_py.pack.atomic import atomic_write
from paragraph_py.pack.damage import damaged_error
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store

LISTED = 20  # hotspots, runs of pages or documents that a message names


def with_media(
    draft: PackBuilder, runs: Iterable[PageBatch], stores: Sequence[Store]
) -> Iterator[PageBatch]:
    """Pass pages on, and give the draft the files that their hotspots show."""
    for pages in runs:
        if any(store.has_media for store in stores):
            for name in set().union(
                *map(referenced_media, filter(None, pages.content["hotspots"]))
            ):
                parts = (store.sections.parts.get(f"media.{name}") for store in stores)
                if (part := next((each for each in parts if each is not None), None)) is None:
                    raise damaged_error(stores[0].sections.name, "a media file is missing")
                draft.media[name] = part
        yield pages


def _listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - LISTED:,} more" if len(items) > LISTED else ""
    return ", ".join(items[:LISTED]) + more


def _pages(numbers: Iterable[int]) -> str:
    """`page 2`, or `pages 2, 5-9`."""
    runs = number_runs(set(numbers))
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return f"{'pages' if sum(map(len, runs)) > 1 else 'page'} {_listed(spans)}"


def _free_name(pack: Path, suffix: str) -> Path:
    paths = (Path(f"{pack}.{suffix}-{number}") for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


class PackUpdate:
    """From the pack that a file holds to the one that takes its place."""

    def __init__(
        self, path: str | os.PathLike[str], old: Previous, *, keep_earlier: bool = False
    ) -> None:
        self._path, self._old, self._keep_earlier = Path(path), old, keep_earlier
        self.notes: list[str] = []
        self.unplaced = list(old.unplaced)  # as in a hotspot file
        self.doubtful: dict[str, set[int]] = {}  # new pages where print changed under a hotspot
        self.outdated: dict[int, Sequence[int]] = {}  # pages, by their old document's place
        self._kept: list[Kept] = []
        self._earlier = defaultdict(list)
        self.documents = old.store.documents if old.store else []
        for place, document in enumerate(self.documents):
            if document.earlier:
                self._earlier[document.name].append(place)

    @property
    def store(self) -> Store:
        """The old pack, if it has any `documents`."""
        assert self._old.store
        return self._old.store

    def _outdate(self, place: int, numbers: Sequence[int]) -> bool:
        """Note old pages that the new pack lacks. Returns whether they are to be kept."""
        if self._old.is_damaged or not numbers:
            return False
        self.outdated[place] = numbers
        return self._keep_earlier

    def new_version(
        self,
        draft: PackBuilder,
        place: int,
        document: Document,
        runs: Iterable[PageBatch],
        own: Sequence[tuple[Store, int]] = (),
        *,
        with_earlier: bool = True,
    ) -> Iterable[PageBatch]:
        """A new version's pages, with the hotspots of the document whose place it takes.

        `own` are its places in the packs that it comes from, if its hotspots were set there. Those
        stand, and any others of the old document are set aside. Unless `with_earlier`, the pages
        that were kept for it before are left behind.
        """
        old = self.documents[place]
        earlier = self._earlier.pop(old.name, []) if with_earlier else []
        if old.has_pages_of(document) and not (earlier or is_authored(self.store, place)):
            return runs
        runs = list(runs)
        carried = carry(self.store, place, document, runs)
        for each in (place, *earlier):
            result = carried if each == place else carry(self.store, each, document, runs)
            if self._outdate(each, result.outdated):
                self._kept += kept_beside(self.store, each, document, carried.runs, result)
            elif each != place:
                self._drop_hotspots(each, unless=authored_entries(self.store, place))
        if own:
            self._drop_hotspots(place, unless=[e for at in own for e in authored_entries(*at)])
            return runs
        self.unplaced += carried.unplaced
        if carried.doubtful:
            self.doubtful[document.name] = carried.doubtful
        return with_media(draft, carried.runs, [self.store])

    def _drop_hotspots(self, place: int, unless: Iterable[dict[str, Any]] = ()) -> None:
        """Set a document's authored hotspots aside, but for those that some entries repeat."""
        known = {json.dumps([entry["title"], entry["actions"]]) for entry in unless}
        entries = authored_entries(self.store, place)
        self.unplaced += (e for e in entries if json.dumps([e["title"], e["actions"]]) not in known)

    def drop(self, places: Iterable[int], *, asked: bool = False) -> None:
        """Let documents go that have no new version. If that was `asked` for, it is no news."""
        for place in places:
            old = self.documents[place]
            numbers = range(old.skipped + 1, old.skipped + old.pages + 1)
            if not asked and self._outdate(place, numbers):
                self._kept.append(kept_alone(self.store, place))
            else:
                self._drop_hotspots(place, unless=self.unplaced if old.earlier else ())

    def add_earlier(self, draft: PackBuilder) -> None:
        """Append the pages that are kept."""
        for kept in self._kept:
            draft.add(kept.record, with_media(draft, kept.runs(), [self.store]))

    def _save_unplaced(self) -> None:
        folder = _free_name(self._path, "unplaced")
        folder.mkdir()
        for name in {a["src"] for entry in self.unplaced for a in entry["actions"] if "src" in a}:
            if f"media.{name}" in self.store.sections:
                with atomic_write(folder / name) as file:
                    file.write(read_media(self.store, name)[0])
        with atomic_write(folder / "hotspots.json") as file:
            text = json.dumps({"hotspots": self.unplaced}, ensure_ascii=False, indent=1)
            file.write(text.encode())
        named = [f"“{e['title']:.60}” ({e['document']}, page {e['page']})" for e in self.unplaced]
        self.notes.append(
            f"{self._path}: the new pack has no place for {len(named):,} of its hotspots: "
            f"{_listed(named)}; they are saved in {folder / 'hotspots.json'}, to be placed again."
        )

    def save(self) -> None:
        """Write what the new pack has no place for beside the old one, before that is replaced."""
        if self.unplaced:
            self._save_unplaced()
        if self._old.is_incomplete or (self._old.is_damaged and self._keep_earlier):
            copy = shutil.copyfile(self._path, _free_name(self._path, "damaged"))
            self.notes.append(
                f"{self._path}: could not all be read, so hotspots or earlier pages may be missing "
                f"from the new pack; the old file is kept as {copy}."
            )

    def warn(self) -> None:
        """Tell the author what to look at."""
        notes = self.notes + [
            f"{name}: the print changed under hotspots on {_pages(numbers)}; check them in the "
            "studio, or with `paragraph hotspots`."
            for name, numbers in self.doubtful.items()
        ]
        outdated: dict[str, list[int]] = defaultdict(list)
        for place, numbers in self.outdated.items():
            outdated[self.documents[place].name] += numbers
        pages = _listed([f"{_pages(each)} of {name}" for name, each in outdated.items()])
        if pages and self._keep_earlier:
            notes.append(f"{self._path}: kept {pages}, so that printed copies still scan.")
        elif pages:
            notes.append(
                f"{self._path}: on copies already printed, {pages} may stop scanning; to keep "
                "such pages, index the new version over the earlier pack with --keep-earlier."
            )
        for note in notes:
            warnings.warn(PackWarning(note), stacklevel=2)
