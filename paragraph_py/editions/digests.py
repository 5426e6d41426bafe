"""Digests of each page's print, which a site lists so that the app can compare two editions."""

from __future__ import annotations

import zlib
from itertools import pairwise
from typing import Any

from paragraph_py.pack.store import Store


def page_digests(store: Store) -> list[dict[str, Any]]:
    """Return each document's names, and a digest of each page's points: 0 for a blank page."""
    firsts = store.layer_pages.searchsorted(range(len(store.pages) + 1))
    offsets = (4 * store.first_points[firsts]).tolist()
    digests = [zlib.crc32(store.point_bytes.read(a, b)) for a, b in pairwise(offsets)]
    return [
        {
            "name": document.name,
            "title": document.title,
            "sha256": document.sha256,
            "first": document.skipped + 1,
            "labels": list(document.labels),
            "digests": digests[first : first + document.pages],
        }
        for document, first in zip(store.documents, store.first_pages.tolist())
    ]
