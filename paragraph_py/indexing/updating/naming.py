"""The names of a pack's documents. A name never changes once given, since marks refer to it."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from paragraph_py.errors import PackError
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store
from paragraph_py.sources.document_names import find_document_name

MAX_SUGGESTED = 5  # names in a message


def _escape_undecodable(name: str) -> str:
    return name.encode("utf-8", "backslashreplace").decode()


def normalise_name(name: str) -> str:
    """Return the form in which names are compared; file systems compose accents differently."""
    return unicodedata.normalize("NFC", _escape_undecodable(name))


def _path_suffixes(parts: Sequence[str]) -> list[str]:
    """Return `c`, `b/c` and `a/b/c` for the parts `a`, `b` and `c`."""
    return ["/".join(parts[-depth:]) for depth in range(1, len(parts) + 1)]


def possible_names(path: Path) -> list[str]:
    """Return every name that a file could have in a pack, the shortest first."""
    absolute = _escape_undecodable(os.path.abspath(path))  # noqa: PTH100 - links stay unresolved
    return _path_suffixes(Path(absolute).parts[1:])


class NameAllocator:
    """Gives out names that none of some documents has, and that it has not given before."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._names: set[str] = set()
        self._suffixes: set[str] = set()
        for name in dict.fromkeys(document.name for document in documents):
            self.allocate(name)

    def __contains__(self, name: str) -> bool:
        return normalise_name(name) in self._names

    def allocate(self, name: str) -> str:
        """Reserve and return a name, with a number after it if it is taken."""
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        name = next(each for each in numbered if each not in self)
        self._names.add(normalise_name(name))
        self._suffixes.update(_path_suffixes(normalise_name(name).split("/")))
        return name

    def allocate_for_file(self, path: Path, name: str) -> str:
        """Reserve and return a file's name, with as many more folders as make it distinct."""
        names = possible_names(path)[name.count("/") :]
        distinct = (each for each in names if normalise_name(each) not in self._suffixes)
        return self.allocate(next(distinct, names[-1]))


def resolve_document_name(store: Store, typed: str) -> str:
    """Return the name of the document that a user means. Raises `PackError` if there is none."""
    names = dict.fromkeys(document.name for document in store.documents)
    if (name := find_document_name(typed, names)) is not None:
        return name
    ending = Path(typed).name.casefold()
    similar = [each for each in names if each.casefold().endswith(ending)][:MAX_SUGGESTED]
    remedy = f"name {' or '.join(similar)}" if similar else "`paragraph info` lists its documents"
    raise PackError(f"{store.sections.name}: has no document {typed}; {remedy}.")
