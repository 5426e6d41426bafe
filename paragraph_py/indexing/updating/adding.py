"""Putting files into a pack that may hold earlier versions of them."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial

from paragraph_py.content.overrides import inherit_overrides, language_override
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.jobs.job import File, IndexJob
from paragraph_py.indexing.updating.identity import Names, Pairing
from paragraph_py.indexing.updating.merging import copy_document
from paragraph_py.indexing.updating.renames import (
    Version,
    pair_by_content,
    shares_pages,
    stored_version,
)
from paragraph_py.indexing.updating.update import PackUpdate
from paragraph_py.pack.store import Store


def skip_unchanged(reading: IndexJob, store: Store, text: bool | None) -> int:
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
            has_language = language_override(file.document) in ("", language_override(old))
            if is_current and has_language and text in (None, old.text):
                reading.skip(file)
                skipped += 1
    return skipped


class Addition:
    """The files of a reading, put among the documents of a pack or in their place."""

    def __init__(self, reading: IndexJob, old: PackUpdate) -> None:
        self._reading, self._old = reading, old
        pairing = Pairing(old.documents, reading.known)
        self._versions: dict[int, File] = {}
        self._new: list[File] = []
        for file in reading.files:
            place = pairing.place_of(file)
            if place is not None and (
                file.path in pairing.same
                or shares_pages(stored_version(old.store, place), self._version(file))
            ):
                self._versions[place] = file
            else:
                self._new.append(file)
        self.counts = Counter(added=len(self._new), replaced=len(self._versions))

    def _version(self, file: File) -> Version:
        return file.document, partial(self._reading.pages, file)

    def _without_version(self) -> list[int]:
        """The old documents that no file replaces. Kept pages go with their document."""
        documents = self._old.documents
        replaced = {documents[place].name for place in self._versions}
        return [place for place, old in enumerate(documents) if old.name not in replaced]

    def fill_afresh(self, draft: PackBuilder) -> None:
        """Take only the files, and of the old pack only what its authors wrote."""
        old = self._old
        if left := [place for place in self._without_version() if not old.documents[place].earlier]:
            renamed = pair_by_content(old.store, left, [*map(self._version, self._new)])
            self._versions |= {place: self._new[at] for place, at in renamed.items()}
        places = {file.path: place for place, file in self._versions.items()}
        for file in self._reading.files:
            runs = self._reading.pages(file)
            if (place := places.get(file.path)) is None:
                draft.add(file.document, runs)
            else:
                new = inherit_overrides(old.documents[place], file.document)
                draft.add(new, old.new_version(draft, place, new, runs))
        old.drop(self._without_version())

    def fill(self, draft: PackBuilder) -> None:
        """A new version takes its document's place and name, and new documents come after."""
        old = self._old
        for place, document in enumerate(old.documents):
            if file := self._versions.get(place):
                new = inherit_overrides(document, replace(file.document, name=document.name))
                draft.add(new, old.new_version(draft, place, new, self._reading.pages(file)))
            elif not document.earlier:
                copy_document(draft, old.store, place)
        names = Names(old.documents)
        for file in self._new:
            name = names.for_file(file)
            if name != file.document.name:
                old.notes.append(
                    f"{file.path}: added as {name}, since the pack has a file of that name from "
                    "another folder; if that was an earlier version, `paragraph remove` it."
                )
            draft.add(replace(file.document, name=name), self._reading.pages(file))
        for place in self._without_version():
            if old.documents[place].earlier:
                copy_document(draft, old.store, place)
