"""`paragraph check`: finding the pages that will be hard to recognise or to tell apart."""

from __future__ import annotations

from dataclasses import dataclass
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from paragraph_py.content.pages import page_hotspots, page_words, read_media
from paragraph_py.geometry import Indices
from paragraph_py.indexing.building.key_budget import keyed_counts
from paragraph_py.indexing.checking.missing_text import pages_without_text
from paragraph_py.indexing.near_duplicates.overlap import (
    TableStatistics,
    find_identical_pages,
    measure_overlaps,
)
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack.atomic import explain_write_errors
from paragraph_py.pack.damage import as_pack_error
from paragraph_py.pack.page import Page, PageName
from paragraph_py.pack.points import blob_counts
from paragraph_py.pack.store import Store

Problem = Literal["blank", "few_words", "regular", "identical", "look_alike", "no_text"]

MIN_POINTS = 60  # in a page's fullest layer; with fewer, most simulated photographs failed
MIN_DISTINCT_SHARE = 0.35  # of a page's keys occur only once on it; prose has about 0.9
MIN_OVERLAP = 0.5  # of a page's print; with this much in common, a view may show nothing else
MAX_LISTED = 3  # pages, so that a thousand copies do not make a report of a million names
IN_MEMORY_BYTES = 32 << 20  # of shared keys; more go to a temporary file

REMEDIES: dict[Problem, str] = {
    "blank": "If readers should scan it, print a paragraph or a picture on it.",
    "few_words": "Add a few lines of text or a detailed picture, or have readers show all of it.",
    "regular": "Add a heading, a caption or a paragraph that breaks the pattern.",
    "identical": "A scan names all the copies. Index only one, or give each some text of its own.",
    "look_alike": "A scan is ambiguous unless it shows what differs. Add text of its own.",
    "no_text": "To let readers copy, hear and search it, run the PDF through OCRmyPDF "
    "(`ocrmypdf --force-ocr IN.pdf OUT.pdf`), and index that.",
}
NO_TEXT = "It has no usable text: it is a scan with no OCR, or its fonts do not name their letters."


@dataclass(frozen=True)
class SimilarPage:
    """Another page that has much of a page's print."""

    name: PageName
    share: float  # of the page's print lies in the same arrangement on the other
    identical: bool  # whether the pack has exactly the same points for both


@dataclass(frozen=True)
class Finding:
    """One problem with one page."""

    name: PageName
    problem: Problem
    reason: str
    like: tuple[SimilarPage, ...] = ()  # the most similar few, in that order

    @property
    def remedy(self) -> str:
        """What the publisher can do about it."""
        return REMEDIES[self.problem]


@dataclass(frozen=True)
class Report:
    """A pack's findings, in the order of its pages. A page can be in several lists."""

    pages: int
    weak: list[Finding]
    look_alikes: list[Finding]
    no_text: list[Finding]  # these scan as well as any


def _look_alike_finding(
    store: Store, page: int, copies: list[int], overlaps: dict[int, float]
) -> Finding | None:
    """Return a finding if a page is much like others.

    `copies` are the pages that are identical to it, and `overlaps` its share of print on others.
    """
    if len(copies) > 1:
        others = [other for other in copies[: MAX_LISTED + 1] if other != page][:MAX_LISTED]
        like = tuple(SimilarPage(Page(store, other).name, 1.0, True) for other in others)
        reason = f"It is one of {len(copies):,} identical pages."
        return Finding(Page(store, page).name, "identical", reason, like)
    like = tuple(
        SimilarPage(Page(store, other).name, overlaps[other], False)
        for other in sorted(overlaps, key=lambda other: (-overlaps[other], other))[:MAX_LISTED]
        if overlaps[other] >= MIN_OVERLAP
    )
    if not like:
        return None
    reason = f"Another page has {like[0].share:.0%} of its print, in the same arrangement."
    return Finding(Page(store, page).name, "look_alike", reason, like)


def _usable_points(layers: NDArray[Any]) -> Indices:
    """Return how many blobs or keypoints each `LAYER` record can be recognised by."""
    return np.maximum(blob_counts(layers), layers["keyed"])


def _weakness_finding(
    store: Store, page: int, distinct: int, keyed: int, has_look_alike: bool
) -> Finding | None:
    """Return a finding if a page has too little print, or print that is too regular.

    Of the page's `keyed` points, `distinct` have a key that occurs only once on it.
    """
    name = Page(store, page).name
    points = int(_usable_points(store.layers[store.layers_of(page)]).max(initial=0))
    if not points:
        return Finding(name, "blank", "It is blank, or nearly so, and cannot be recognised.")
    if points < MIN_POINTS:
        reason = f"It has too little print: {points} points, where a sure match takes {MIN_POINTS}."
        return Finding(name, "few_words", reason)
    # The table also leaves out keys that many pages share, which is no fault of the print.
    if distinct < MIN_DISTINCT_SHARE * keyed and not has_look_alike:
        # The dissertation's table keeps no trace of shared keys, so there the two look the same.
        cause = "too regular" if store.method == DEFAULT_METHOD else "regular, or on other pages"
        reason = f"Its print is {cause}: only {distinct / keyed:.0%} of it is distinctive."
        return Finding(name, "regular", reason)
    return None


def _possibly_weak_pages(
    store: Store, distinct: NDArray[np.int32], keyed: NDArray[Any]
) -> list[int]:
    """Return the pages that may be weak, so that the rest need no closer look."""
    count = len(store.pages)
    full = np.bincount(store.layer_pages, _usable_points(store.layers) >= MIN_POINTS, count)
    return ((full == 0) | (distinct < MIN_DISTINCT_SHARE * keyed)).nonzero()[0].tolist()


def verify_pack(store: Store) -> None:
    """Check every byte, and that all words, hotspots and media unpack. Raises `PackError`."""
    store.sections.verify()
    for name in store.sections:
        if name.startswith("media."):
            read_media(store, name.removeprefix("media."))
    for role, unpack in (("text", page_words), ("hotspots", page_hotspots)):
        for page in range(len(store.pages) if f"{role}.starts" in store.sections else 0):
            unpack(store, page)


def check_pages(store: Store) -> Report:
    """Report on every page. Each is compared with only a few others, so the work is linear."""
    with (
        as_pack_error(store.sections.name),
        explain_write_errors(gettempdir()),
        SpooledTemporaryFile(IN_MEMORY_BYTES) as scratch,
    ):
        statistics = TableStatistics(store, lambda: scratch)
        overlaps, copies = measure_overlaps(store, statistics), find_identical_pages(store)
    look_alikes = {}
    for page in sorted(overlaps.keys() | copies.keys()):
        finding = _look_alike_finding(store, page, copies.get(page, []), overlaps.get(page, {}))
        if finding:
            look_alikes[page] = finding
    keyed = np.bincount(store.layer_pages, keyed_counts(store), len(store.pages))
    distinct = statistics.distinct
    weak = (
        _weakness_finding(store, page, int(distinct[page]), int(keyed[page]), page in look_alikes)
        for page in _possibly_weak_pages(store, distinct, keyed)
    )
    no_text = [
        Finding(Page(store, page).name, "no_text", NO_TEXT) for page in pages_without_text(store)
    ]
    return Report(len(store.pages), [*filter(None, weak)], [*look_alikes.values()], no_text)
