"""Derive documents' names from their paths, and look up a name that a user typed."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from pathlib import PurePath

PathParts = tuple[str, ...]


def _escape_invalid(name: str) -> str:
    """Escape a file name's bytes that are not UTF-8, which neither JSON nor a pack can hold."""
    return name.encode("utf-8", "backslashreplace").decode()


def _normalise(name: str) -> str:
    """Return a name with composed accents, as people type them. macOS decomposes them."""
    return unicodedata.normalize("NFC", _escape_invalid(name))


def _unique_suffix_lengths(paths: list[PathParts]) -> list[int | None]:
    """Return how many trailing parts make each path unique, or None if no number does."""
    endings = Counter(each[-depth:] for each in paths for depth in range(1, len(each) + 1))
    return [
        next((n for n in range(1, len(each)) if endings[each[-n:]] == 1), None) for each in paths
    ]


def _split_path(path: PurePath) -> PathParts:
    """Split an absolute path, with "" for its root. A Windows drive counts as a folder."""
    drive = re.findall(r"[^\\:?]+", path.drive)
    return tuple(map(_escape_invalid, ("", *drive, *path.parts[1:])))


def document_names(paths: Iterable[PurePath]) -> list[str]:
    """Name each file by the shortest end of its path that looks different from all the others.

    Names are joined with "/" on every system.
    """
    # Not `resolve`, so that a link keeps its own name.
    exact = [_split_path(type(path)(os.path.abspath(path))) for path in paths]  # noqa: PTH100
    normalised = [tuple(map(_normalise, parts)) for parts in exact]
    lengths = zip(_unique_suffix_lengths(normalised), _unique_suffix_lengths(exact))
    return [
        "/".join(parts[-(normalised_length or exact_length or len(parts) - 1) :])
        for parts, (normalised_length, exact_length) in zip(exact, lengths)
    ]


def find_document_name(typed: str, names: Collection[str]) -> str | None:
    """Return the one of `names` that matches what a user typed, in any Unicode form."""
    if typed in names:
        return typed
    normalised = _normalise(typed)
    matches = [name for name in names if _normalise(name) == normalised]
    return matches[0] if len(matches) == 1 else None
