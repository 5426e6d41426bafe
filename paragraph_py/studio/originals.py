"""Read the original files that the studio publishes with a site."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from paragraph_py.browser.layout import Original
from paragraph_py.errors import SourceError
from paragraph_py.site.originals import JPEG, FileSection, prepare_original

MAX_BYTES = 500 * 10**6  # in all: the site's files are in memory until they are zipped


def must_be_drawn(path: str, pages: int) -> bool:
    """Whether a file is an image whose pages the browser must draw, to publish those instead."""
    return prepare_original(FileSection(Path(path)), pages) is None


def read_originals(given: list[dict[str, Any]]) -> dict[str, Original]:
    """Return the originals for `add_packs`, by their documents' SHA-256.

    Each is given by that `sha256`, and by its `path` or else the paths of its `drawn` pages.
    """
    originals = {}
    for each in given:
        if "drawn" in each:
            original = Original(JPEG, [FileSection(Path(path)) for path in each["drawn"]])
        else:
            file = FileSection(Path(each["path"]))
            if file.sha256() != each["sha256"] or not (kept := prepare_original(file, 1)):
                raise SourceError(f"{file.path}: the browser's copy is damaged; add it again.")
            original = kept
        originals[each["sha256"]] = original
    if sum(len(file) for each in originals.values() for file in each.files) > MAX_BYTES:
        raise SourceError(
            f"The originals come to over {MAX_BYTES // 10**6} MB, too much for the studio; "
            "download the pack, and use `paragraph site --originals`."
        )
    return originals
