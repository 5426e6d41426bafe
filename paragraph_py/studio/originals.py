"""Reading the original files that the studio publishes with a site."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from paragraph_py.browser.layout import Original
from paragraph_py.errors import SourceError
from paragraph_py.site.originals import JPEG, FileSection, prepare_original

MAX_BYTES = 500 * 10**6  # in all: the site's files are in memory until they are zipped


def must_be_drawn(path: str, pages: int) -> bool:
    """Return whether a file is an image that the browser must redraw, page by page, to publish."""
    return prepare_original(FileSection(Path(path)), pages) is None


def read_originals(entries: list[dict[str, Any]]) -> dict[str, Original]:
    """Return the originals for `add_packs`, by their documents' SHA-256.

    Each entry has that `sha256`, and the file's `path` or else the paths of its `drawn` pages.
    """
    originals = {}
    for entry in entries:
        if "drawn" in entry:
            original = Original(JPEG, [FileSection(Path(path)) for path in entry["drawn"]])
        else:
            file = FileSection(Path(entry["path"]))
            if file.sha256() != entry["sha256"] or not (prepared := prepare_original(file, 1)):
                raise SourceError(f"{file.path}: the browser's copy is damaged; add it again.")
            original = prepared
        originals[entry["sha256"]] = original
    if sum(len(file) for entry in originals.values() for file in entry.files) > MAX_BYTES:
        raise SourceError(
            f"The originals come to over {MAX_BYTES // 10**6} MB, too much for the studio; "
            "download the pack, and use `paragraph site --originals`."
        )
    return originals
