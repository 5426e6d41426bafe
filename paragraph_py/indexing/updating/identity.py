"""Document identity: whether a file or a document is a copy, or an edition, of one in a pack.

`index`, `merge` and the studio all decide it here, on three kinds of evidence:

- the path (`PathMatcher`). A pack is published, so it stores only short digests of each path.
- the content (`match_by_content`), for a file that was renamed or moved.
- the checksum with the name or path (`group_copies`), for one document in several packs.

A reader's marks are matched without the old pack, by `editions.marks.belongs_to_document`.
"""

from __future__ import annotations

import hashlib
import operator
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Protocol

from paragraph_py.indexing.jobs.job import IndexJob, InputFile
from paragraph_py.indexing.pages import PageBatch, StoredDocument
from paragraph_py.indexing.updating.hotspots import edition_from_batches, has_edited_hotspots
from paragraph_py.indexing.updating.naming import normalise_name, possible_names
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store

DIGEST_LENGTH = 12  # hex digits, which only have to tell apart the files of one name
MIN_SHARED = 0.5  # of a document's pages, or of its phrases, are also in its new edition
PHRASE_STRIDE = 16  # one phrase in this many is compared: about a hundred for a page of prose
# Comparing the words of this many pages takes about a minute. In a larger pack, only the documents
# that have edited hotspots are compared by their words.
MAX_COMPARED_PAGES = 20_000


def path_digests(path: Path, pack: str | os.PathLike[str] | None) -> tuple[str, ...]:
    """Return a document's `origin`: digests of its absolute path, and of its path from the pack."""
    if sys.platform == "emscripten":  # a browser's paths are made up
        return ()
    absolute = Path(os.path.realpath(path.parent), path.name).parts
    paths = [absolute]
    if pack is not None:
        folder = Path(os.path.realpath(pack)).parent.parts
        shared = sum(takewhile(bool, map(operator.eq, absolute, folder)))
        paths.append(("..",) * (len(folder) - shared) + absolute[shared:])
    texts = (normalise_name("/".join(parts)) for parts in paths)
    return tuple(hashlib.sha256(text.encode()).hexdigest()[:DIGEST_LENGTH] for text in texts)


def _moved_with_pack(document: Document, file: InputFile) -> bool:
    """Return whether a file has a document's path from the pack, but another absolute path."""
    old, new = document.origin, file.document.origin
    return len(old) > 1 and old[1:] == new[1:] and old[0] != new[0]


class PathMatcher:
    """Matches files to a pack's documents by path, one to one, without opening the files.

    Attributes:
        certain: the document's index for each file that is where it was, or has not changed.
    """

    def __init__(self, documents: Sequence[Document], files: Sequence[InputFile]) -> None:
        self._documents = documents
        self._by_name = defaultdict(list)
        for index, document in enumerate(documents):
            if not document.earlier:
                self._by_name[normalise_name(document.name)].append(index)
        self._matched: set[int] = set()
        self.certain: dict[Path, int] = {}
        self._possible: dict[Path, int] = {}  # the file seems to have moved, or had no origin

        by_path = {d.origin[:1]: index for index, d in enumerate(documents) if d.origin}
        for file in files:
            self._match(self.certain, file, [by_path.get(file.document.origin[:1])])
        for file in files:
            unchanged = (i for i, d in self._named_like(file) if d.sha256 == file.document.sha256)
            self._match(self.certain, file, unchanged)
        # An unchanged file that has moved along with the pack shows that their whole folder has.
        folder_moved = any(
            _moved_with_pack(documents[self.certain[file.path]], file)
            for file in files
            if file.path in self.certain
        )
        for file in files:
            moved = (i for i, d in self._named_like(file) if _moved_with_pack(d, file))
            self._match(self.certain if folder_moved else self._possible, file, moved)
        for file in (file for file in files if file.path not in self._possible):
            without_origin = (i for i, d in self._named_like(file) if not d.origin)
            self._match(self._possible, file, without_origin)

    def document_index(self, file: InputFile) -> int | None:
        """Return the index of the document that a file is, or may be, an edition of."""
        return self.certain.get(file.path, self._possible.get(file.path))

    def _named_like(self, file: InputFile) -> Iterator[tuple[int, Document]]:
        """Yield the documents whose names a file's path ends in, the longest name first."""
        for name in reversed(possible_names(file.path)):
            for index in self._by_name.get(normalise_name(name), ()):
                yield index, self._documents[index]

    def _match(
        self, matches: dict[Path, int], file: InputFile, indices: Iterable[int | None]
    ) -> None:
        """Match a file to the first free document of `indices`, unless it has a certain match."""
        if file.path not in self.certain:
            index = next((i for i in indices if i is not None and i not in self._matched), None)
            if index is not None:
                matches[file.path] = index
                self._matched.add(index)


class Readable(Protocol):
    """A document whose pages can be read, from a pack or from a job."""

    @property
    def record(self) -> Document: ...

    def batches(self) -> Iterable[PageBatch]: ...


@dataclass(frozen=True)
class _ExtractedFile:
    job: IndexJob
    file: InputFile

    @property
    def record(self) -> Document:
        return self.file.document

    def batches(self) -> Iterable[PageBatch]:
        return self.job.batches(self.file)


def _checksum(document: Readable) -> set[object]:
    return {document.record.sha256} if document.record.sha256 else set()


def _page_hashes(document: Readable) -> set[object]:
    pages = (points for batch in document.batches() for points in batch.points_by_page())
    return {hash(points) for points in pages if points}


def _phrase_sample(document: Readable) -> set[object]:
    editions = (edition_from_batches(document.record, [batch]) for batch in document.batches())
    by_page = (page.text.phrases for edition in editions for page in edition.pages)
    return {each for hashes in by_page for each in hashes[hashes % PHRASE_STRIDE == 0].tolist()}


def _name(document: Readable) -> set[object]:
    return {document.record.name}


def _shares_pages(old: Readable, new: Readable) -> bool:
    """Return whether half of a document's pages are in another, unchanged."""
    hashes = _page_hashes(old)
    return len(hashes & _page_hashes(new)) >= MIN_SHARED * max(len(hashes), 1)


def match_by_content(
    store: Store, indices: Iterable[int], new: Sequence[Readable]
) -> dict[int, int]:
    """Match some of a pack's documents to their new editions, one to one.

    The strongest evidence is tried first: the same file, then pages, then phrases, then the name.

    Returns:
        For each of `indices` that has a new edition, the index of that in `new`.
    """
    matches: dict[int, int] = {}
    unmatched = set(indices)
    for features_of in (_checksum, _page_hashes, _phrase_sample, _name):
        compared = unmatched
        page_count = sum(store.documents[index].pages for index in unmatched)
        if features_of is _phrase_sample and page_count > MAX_COMPARED_PAGES:
            compared = {i for i in unmatched if has_edited_hotspots(StoredDocument(store, i))}
        taken, new_by_feature = set(matches.values()), defaultdict(list)
        for new_index, document in enumerate(new if compared else ()):
            for feature in () if new_index in taken else features_of(document):
                new_by_feature[feature].append(new_index)
        candidates = []
        for index in compared if new_by_feature else ():
            features = features_of(StoredDocument(store, index))
            votes = Counter(n for feature in features for n in new_by_feature.get(feature, ()))
            candidates += [(-count / len(features), index, n) for n, count in votes.items()]
        for negated_share, index, new_index in sorted(candidates):
            if -negated_share >= MIN_SHARED and index in unmatched and new_index not in taken:
                matches[index] = new_index
                unmatched.remove(index)
                taken.add(new_index)
    return matches


def match_files(job: IndexJob, store: Store | None, *, by_content: bool) -> dict[int, InputFile]:
    """Return the file of a finished job that replaces each of a pack's documents, by its index.

    Files are matched by their paths. With `by_content`, the rest are then matched by content.
    """
    if store is None:
        return {}
    paths, matches, new_files = PathMatcher(store.documents, job.all_files), {}, []
    for file in job.files:
        index = paths.document_index(file)
        if index is not None and (
            file.path in paths.certain
            or _shares_pages(StoredDocument(store, index), _ExtractedFile(job, file))
        ):
            matches[index] = file
        else:
            new_files.append(file)
    if by_content:
        rest = [i for i in not_replaced(store.documents, matches) if not store.documents[i].earlier]
        renamed = match_by_content(store, rest, [_ExtractedFile(job, file) for file in new_files])
        matches |= {index: new_files[new_index] for index, new_index in renamed.items()}
    return matches


def not_replaced(documents: Sequence[Document], replaced: Iterable[int]) -> list[int]:
    """Return the indices of the records that belong to none of the `replaced` documents.

    Pages that were kept from an earlier edition belong to the document that has their name.
    """
    names = {documents[index].name for index in replaced}
    return [index for index, document in enumerate(documents) if document.name not in names]


def _copy_keys(record: Document, name: str) -> list[tuple[object, ...]]:
    """Return keys that copies share: the same pages of the same bytes, with one name or path."""
    content = record.sha256, record.pages, record.skipped, record.earlier
    return [(*content, label) for label in (name, *record.origin[:1]) if record.sha256]


def group_copies(documents: Iterable[StoredDocument], name: str = "") -> list[list[StoredDocument]]:
    """Group each document with its copies in other packs. Pages of earlier editions come last.

    If a `name` is given, all the documents are taken to have it.
    """
    groups: list[list[StoredDocument]] = []
    by_key: dict[tuple[object, ...], list[StoredDocument]] = {}
    for document in documents:
        keys = _copy_keys(document.record, name or document.record.name)
        group = next((by_key[key] for key in keys if key in by_key), [])
        if not group:
            groups.append(group)
        group.append(document)
        by_key |= dict.fromkeys(keys, group)
    return sorted(groups, key=lambda copies: copies[0].record.earlier)
