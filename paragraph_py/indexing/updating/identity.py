"""Which of a pack's documents a file is a version of, and what to call one that is new.

A pack is published, so it holds no path: only short digests of where each file lay.
"""

from __future__ import annotations

import hashlib
import operator
import os
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, takewhile
from pathlib import Path

from paragraph_py.indexing.jobs.job import File
from paragraph_py.pack.documents import Document

DIGEST_LENGTH = 12  # hex digits; only files of one name are told apart by it


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode("utf-8", "backslashreplace").decode())


def _parts(path: Path) -> tuple[str, ...]:
    """A path from the root, whose folder is the same by whatever link it was reached."""
    return Path(os.path.realpath(path.parent), path.name).parts


def origin(path: Path, pack: str | os.PathLike[str] | None) -> tuple[str, ...]:
    """Digests of a file's path from the root and, if its pack has a place, from the pack."""
    if sys.platform == "emscripten":  # a browser's paths are made up
        return ()
    parts = _parts(path)
    ways = [parts]
    if pack is not None:
        home = Path(os.path.realpath(pack)).parent.parts
        shared = sum(takewhile(bool, map(operator.eq, parts, home)))
        ways.append(("..",) * (len(home) - shared) + parts[shared:])
    return tuple(
        hashlib.sha256(_plain("/".join(way)).encode()).hexdigest()[:DIGEST_LENGTH] for way in ways
    )


def _endings(parts: Sequence[str]) -> list[str]:
    """`c`, `b/c`, `a/b/c`."""
    return ["/".join(parts[-depth:]) for depth in range(1, len(parts) + 1)]


def _names_for(path: Path) -> list[str]:
    """All that a file could be called, the shortest first."""
    whole = os.path.abspath(path).encode("utf-8", "backslashreplace").decode()  # noqa: PTH100
    return _endings(Path(whole).parts[1:])


def _moved_with_pack(document: Document, file: File) -> bool:
    then, now = document.origin, file.document.origin
    return len(then) > 1 and then[1:] == now[1:] and then[0] != now[0]


class Pairing:
    """Pairs files with the documents of a pack, each document with one file at most."""

    def __init__(self, documents: Sequence[Document], files: Sequence[File]) -> None:
        self._documents = documents
        self._by_name = defaultdict(list)
        for place, document in enumerate(documents):
            if not document.earlier:
                self._by_name[_plain(document.name)].append(place)
        self._taken: set[int] = set()
        self.same: dict[Path, int] = {}  # the file lay here before, or has not changed
        self._perhaps: dict[Path, int] = {}  # it seems to have moved, or the pack does not say
        lay_at = {d.origin[:1]: place for place, d in enumerate(documents) if d.origin}
        for file in files:
            self._take(self.same, file, [lay_at.get(file.document.origin[:1])])
        for file in files:
            digest = file.document.sha256
            self._take(self.same, file, (p for p, d in self._named(file) if d.sha256 == digest))
        # An unchanged file that has moved along with the pack shows that their whole folder has.
        all_moved = any(
            _moved_with_pack(documents[self.same[file.path]], file)
            for file in files
            if file.path in self.same
        )
        for file in files:
            moved = (p for p, d in self._named(file) if _moved_with_pack(d, file))
            self._take(self.same if all_moved else self._perhaps, file, moved)
        for file in (file for file in files if file.path not in self._perhaps):
            self._take(self._perhaps, file, (p for p, d in self._named(file) if not d.origin))

    def place_of(self, file: File) -> int | None:
        """The document that a file is, or may be, a version of."""
        return self.same.get(file.path, self._perhaps.get(file.path))

    def _named(self, file: File) -> Iterator[tuple[int, Document]]:
        """The documents whose names a file's path ends in, the longest first."""
        for name in reversed(_names_for(file.path)):
            yield from ((p, self._documents[p]) for p in self._by_name.get(_plain(name), ()))

    def _take(self, pairs: dict[Path, int], file: File, places: Iterable[int | None]) -> None:
        if file.path not in self.same:
            place = next((p for p in places if p is not None and p not in self._taken), None)
            if place is not None:
                pairs[file.path] = place
                self._taken.add(place)


class Names:
    """Gives out names that no document has. One that is in use never changes: notes refer to it."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._names: set[str] = set()
        self._endings: set[str] = set()
        for name in dict.fromkeys(document.name for document in documents):
            self.take(name)

    def __contains__(self, name: str) -> bool:
        return _plain(name) in self._names

    def take(self, name: str) -> str:
        """Take a name, or if need be the name and a number."""
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        name = next(each for each in numbered if each not in self)
        self._names.add(_plain(name))
        self._endings.update(_endings(_plain(name).split("/")))
        return name

    def for_file(self, file: File) -> str:
        """Name a file with as many more folders as it takes to tell it from the others."""
        names = _names_for(file.path)[file.document.name.count("/") :]
        return self.take(next((n for n in names if _plain(n) not in self._endings), names[-1]))
