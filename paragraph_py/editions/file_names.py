"""Comparing the name that marks have for their document with the name of a file."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

# What browsers and the export of marks add to the name of a copy.
_COPY_SUFFIX = re.compile(r"(?: ?\(\d+\)|-marked)+(?=\.pdf$)")


def _fold_name(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def common_suffix_length(document: str, path: Sequence[str], *, may_be_copy: bool = False) -> int:
    """Return how many trailing parts a name shares with a path, in any case or Unicode form.

    Args:
        document: a document's name, whose parts are joined with "/".
        path: the parts of a file's path.
        may_be_copy: whether "guide (1).pdf" may be a download of "guide.pdf". In a pack it is not,
            since the publisher chose that name.
    """
    name_parts = _fold_name(document).split("/")[::-1]
    parts = [_fold_name(part) for part in reversed(path)]
    if may_be_copy and parts[0] != name_parts[0]:
        parts[0] = _COPY_SUFFIX.sub("", parts[0])
    differing = (count for count, (a, b) in enumerate(zip(name_parts, parts)) if a != b)
    return next(differing, min(len(name_parts), len(parts)))
