"""Putting files into a pack that may hold earlier versions of them."""

from __future__ import annotations

import json
import os
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from paragraph_py.content import read_media
from paragraph_py.indexing.build import File, Reading
from paragraph_py.indexing.carrying import authored_entries, carry, is_authored
from paragraph_py.indexing.draft import Draft
from paragraph_py.indexing.editing import LISTED, PackWarning, copy, pages_of, with_media
from paragraph_py.indexing.namesakes import Names, Pairing
from paragraph_py.indexing.pages import Pages
from paragraph_py.pack.atomic import replacing
from paragraph_py.pack.store import Store


def skip_unchanged(reading: Reading, store: Store, text: bool | None) -> int:
    """Leave out the files that a pack has as they are, and count them.

    Unless `text` says otherwise, words are kept as they were: a pack made without stays without.
    """
    asked = [document.text or document.withheld for document in store.documents]
    pairing, usual, skipped = Pairing(store.documents, reading.files), any(asked), 0
    for file in reading.files:
        place = pairing.place_of(file)
        before = usual if place is None else asked[place]
        wanted = before if text is None else text
        file.document = replace(file.document, text=wanted)
        if file.path in pairing.same:
            old = store.documents[pairing.same[file.path]]
            is_current = (old.sha256, old.reading) == (file.document.sha256, file.document.reading)
            if is_current and text in (None, old.text):
                reading.skip(file)
                skipped += 1
    return skipped


def _prints(runs: Iterable[Pages]) -> set[int]:
    return {hash(points) for pages in runs for points in pages.prints() if points}


def _mostly_in(old: Iterable[Pages], new: Iterable[Pages]) -> bool:
    """Whether half of a document's pages are in a file. That decides where its place cannot."""
    prints = _prints(old)
    return 2 * len(prints & _prints(new)) >= max(len(prints), 1)


class Addition:
    """The files of a reading, put among the documents of a pack."""

    def __init__(self, reading: Reading, store: Store) -> None:
        self._reading, self._store = reading, store
        self._notes: list[str] = []
        self._unplaced: list[dict[str, Any]] = []
        pairing = Pairing(store.documents, reading.known)
        self._versions: dict[int, File] = {}
        self._new: list[File] = []
        for file in reading.files:
            place = pairing.place_of(file)
            if place is not None and (
                file.path in pairing.same or _mostly_in(pages_of(store, place), reading.pages(file))
            ):
                self._versions[place] = file
            else:
                self._new.append(file)
        self.counts = Counter(added=len(self._new), replaced=len(self._versions))

    def _new_version(self, draft: Draft, place: int, file: File, name: str) -> Iterable[Pages]:
        """A file's pages, with the hotspots of the document whose place it takes."""
        if not is_authored(self._store, place):
            return self._reading.pages(file)
        carried = carry(self._store, place, file.document, list(self._reading.pages(file)))
        self._unplaced += carried.unplaced
        if pages := [*map(str, sorted(carried.doubtful))]:
            listed = ", ".join(pages[:LISTED]) + " and more" * (len(pages) > LISTED)
            self._notes.append(
                f"{name}: hotspots were kept in their places on pages that changed ({listed}); "
                "check them in the studio, or with `paragraph hotspots`."
            )
        return with_media(draft, carried.runs, [self._store])

    def fill_afresh(self, draft: Draft) -> None:
        """Take only the files, and of the old pack only what its authors wrote."""
        places = {file.path: place for place, file in self._versions.items()}
        for file in self._reading.files:
            runs: Iterable[Pages] = self._reading.pages(file)
            if file.path in places:
                runs = self._new_version(draft, places[file.path], file, file.document.name)
            draft.add(file.document, runs)
        for place in range(len(self._store.documents)):
            if place not in self._versions:
                self._unplaced += authored_entries(self._store, place)

    def fill(self, draft: Draft) -> None:
        """A new version takes its document's place and name, and new documents come last."""
        for place, old in enumerate(self._store.documents):
            if file := self._versions.get(place):
                runs = self._new_version(draft, place, file, old.name)
                draft.add(replace(file.document, name=old.name), runs)
            else:
                copy(draft, self._store, place)
        names = Names(self._store.documents)
        for file in self._new:
            name = names.for_file(file)
            if name != file.document.name:
                self._notes.append(
                    f"{file.path}: added as {name}, since the pack has a file of that name from "
                    "another folder; if that was an earlier version, `paragraph remove` it."
                )
            draft.add(replace(file.document, name=name), self._reading.pages(file))

    def save_unplaced(self, pack: str | os.PathLike[str]) -> None:
        """Write the hotspots that have lost their places, and their media, into a new folder."""
        if not self._unplaced:
            return
        folders = (Path(f"{pack}.unplaced-{number}") for number in count(1))
        folder = next(each for each in folders if not os.path.lexists(each))
        folder.mkdir()
        for name in {a["src"] for entry in self._unplaced for a in entry["actions"] if "src" in a}:
            with replacing(folder / name) as file:
                file.write(read_media(self._store, name)[0])
        with replacing(folder / "hotspots.json") as file:
            text = json.dumps({"hotspots": self._unplaced}, ensure_ascii=False, indent=1)
            file.write(text.encode())
        self._notes.append(
            f"{pack}: the new pack has no place for {len(self._unplaced):,} of its hotspots; "
            f"they are saved in {folder / 'hotspots.json'}, to be placed again."
        )

    def warn(self) -> None:
        """Tell the author what to look at."""
        for note in self._notes:
            warnings.warn(PackWarning(note), stacklevel=2)
