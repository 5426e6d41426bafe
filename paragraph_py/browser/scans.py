"""Flattens a picture's pages, and joins scans into a PDF, for the app's "Save as scan"."""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.browser.bridge import JsBytes, returns_json
from paragraph_py.browser.engine import OpenPacks
from paragraph_py.flattening.page import UNITS_PER_INCH, default_dpi
from paragraph_py.flattening.pdf import Scan, scans_to_pdf
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.recognition.match import Match
from paragraph_py.recognition.search import recognise


def _scan_record(match: Match) -> dict[str, Any]:
    """Return what is stored with a scan's image. Its size is in points."""
    assert match.store
    document = match.store.locate(match.index)[0]
    scale = UNITS_PER_INCH["pt"] / UNITS_PER_INCH[document.unit]
    # An ambiguous match may really be its near-duplicate, whose words differ.
    words = [] if match.ambiguous else match.words
    return {
        "document": match.document,
        "title": match.title,
        "page": match.page,
        "label": document.label(match.page),
        "size": [side * scale for side in match.size],
        "words": [(word, word.rect, word.after) for word in words],
    }


class PhotoFlattener:
    """Finds and flattens the pages of one picture.

    The picture is searched afresh, because tracking continues through blur that would spoil a scan.
    """

    def __init__(self, packs: OpenPacks, width: int, height: int, rgba: JsBytes) -> None:
        self._packs, self._pixels = packs, np.empty((height, width, 4), np.uint8)
        rgba.assign_to(self._pixels)
        self._matches: list[Match] = []

    @returns_json
    def find_pages(self) -> list[dict[str, Any]]:
        """Return a record for each page in the picture."""
        stores = [store for store in self._packs.stores if store.method == DEFAULT_METHOD]
        self._matches = self._matches or (recognise(stores, self._pixels).matches if stores else [])
        return [*map(_scan_record, self._matches)]

    def flatten(self, index: int) -> NDArray[np.uint8]:
        """Return the (H, W, 4) image of the page at this index in the result of `find_pages`."""
        match = self._matches[index]
        page = match.flatten(self._pixels, default_dpi(match.size))
        return np.dstack([page, np.full(page.shape[:2], 255, np.uint8)])


def make_pdf(title: str, records: str, jpegs: Iterable[JsBytes]) -> bytes:
    """Return a PDF of scans, from their JPEGs and the JSON of their records plus `pixels`."""
    scans = (
        Scan(jpeg.to_bytes(), record["pixels"], record["size"], record["words"])
        for record, jpeg in zip(json.loads(records), jpegs, strict=True)
    )
    return scans_to_pdf(scans, title)
