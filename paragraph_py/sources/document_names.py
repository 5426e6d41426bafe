"""What documents are called."""

from __future__ import annotations

import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import Path

Parts = tuple[str, ...]


def _as_text(name: str) -> str:
    """Spell out bytes that are not UTF-8, which neither JSON nor a pack can hold."""
    return name.encode("utf-8", "backslashreplace").decode()


def _as_seen(name: str) -> str:
    """An accent is one character as typed, and two in a name that macOS wrote."""
    return unicodedata.normalize("NFC", _as_text(name))


def _own_depths(paths: list[Parts]) -> list[int | None]:
    """How many of each path's last parts no other ends with, if any number will do."""
    endings = Counter(each[-depth:] for each in paths for depth in range(1, len(each) + 1))
    return [
        next((n for n in range(1, len(each)) if endings[each[-n:]] == 1), None) for each in paths
    ]


def document_names(paths: Iterable[Path]) -> list[str]:
    """Name each file by the shortest end of its path that looks like no other's."""
    # Not `resolve`: a link keeps its own name.
    exact = [Path(_as_text(os.path.abspath(path))).parts for path in paths]  # noqa: PTH100
    seen = [tuple(map(_as_seen, each)) for each in exact]
    return [
        "/".join(each[-(by_sight or by_spelling or len(each) - 1) :])
        for each, by_sight, by_spelling in zip(exact, _own_depths(seen), _own_depths(exact))
    ]


def find_document_name(given: str, names: Collection[str]) -> str | None:
    """The one of `names` that a user means, however its accents are stored."""
    if given in names:
        return given
    wanted = _as_seen(given)
    alike = [name for name in names if _as_seen(name) == wanted]
    return alike[0] if len(alike) == 1 else None
