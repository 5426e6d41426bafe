"""How much of one page's print another page has too, measured from a pack alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.features.blobs import Blobs
from paragraph_py.geometry import Indices, Points
from paragraph_py.indexing.near_duplicates.groups import by_pages, pair_key
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.indexing.scratch import Scratch
from paragraph_py.pack.points import POSITION_STEPS, decode_positions
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import MAX_ENTRIES_PER_KEY, find_runs

PARTNERS = 3  # pages that each page is compared with, for each way of choosing them
MIN_SHARED_KEYS = 4  # chance gives two pages one or two
MIN_SHARED_SHARE = 0.05  # of a page's keys; a page that is half another's shares far more
GUESSES = 8  # at how one page lies on another
KEY_MISS = 3.0  # sigmas by which a shared key may disagree with a guess
CELL = 1.0  # sigmas; the same blob lies in the same cell of a grid, or in one beside it
AREA_RATIO = 1.25  # and is this near in area
BLUR_RATIO = 1.2  # half a rung of the ladder
ENOUGH = 30  # words; a page with fewer is measured by a fuller layer
STRETCH = 1 << 17  # table pages at a time
_SHARED = np.dtype([("key", "<u8"), ("own", "<u4"), ("other", "<u4")])  # two pages, and points
_ROW = 1 << 24  # cells: more than a page has across
_AROUND = np.array([down * _ROW + across for down in (-1, 0, 1) for across in (-1, 0, 1)])


class Survey:
    """What a pack's table says of its pages, gathered a stretch at a time."""

    def __init__(self, store: Store, scratch: Scratch) -> None:
        count = len(store.pages)
        self.entries = np.zeros(count, np.int32)  # that each page has
        self.distinct = np.zeros(count, np.int32)  # keys that name one place on it
        self.shared = by_pages(scratch, _SHARED, count)
        for first in range(0, store.table.bucket_count, STRETCH):
            keys, points = store.table.read_buckets(
                first, min(first + STRETCH, store.table.bucket_count)
            )
            pages = store.layer_pages[store.layer_of(points)]
            starts, lengths = find_runs(pair_key(keys, pages))
            self.entries += np.bincount(pages, minlength=count)
            self.distinct += np.bincount(pages[starts[lengths == 1]], minlength=count)
            self._add_shared(keys, points, pages)

    def _add_shared(self, keys: Indices, points: Indices, pages: Indices) -> None:
        """Note every two entries with one key and different pages, each way round."""
        for gap in range(1, MAX_ENTRIES_PER_KEY):
            rows = ((keys[gap:] == keys[:-gap]) & (pages[gap:] != pages[:-gap])).nonzero()[0]
            for own, other in ((rows, rows + gap), (rows + gap, rows)):
                shared = np.empty(len(rows), _SHARED)
                shared["key"] = pair_key(pages[own], pages[other])
                shared["own"], shared["other"] = points[own], points[other]
                self.shared.add(shared)


@dataclass(frozen=True)
class _Pose:
    """Takes a place on one page, as x + iy, to `turn * place + shift` on another."""

    turn: complex
    shift: complex


def _complex(xy: Points) -> NDArray[np.complex128]:
    return np.asarray(xy[:, 0] + 1j * xy[:, 1], np.complex128)


def _pose(own: Points, other: Points, tolerance: float) -> _Pose | None:
    """Fit the turn, scale and shift that most of some pairs of places agree on."""
    here, there = _complex(own), _complex(other)
    first = np.arange(GUESSES) * len(here) // (2 * GUESSES)
    second = first + len(here) // 2
    apart = here[second] - here[first]
    turns = ((there[second] - there[first]) / np.where(apart == 0, np.inf, apart))[:, None]
    misses = np.abs(turns * (here - here[first, None]) + there[first, None] - there)
    agreeing = misses < tolerance * np.abs(turns)
    best = agreeing[agreeing.sum(axis=1).argmax()]
    if best.sum() < MIN_SHARED_KEYS:
        return None
    turn, shift = np.linalg.lstsq(np.vander(here[best], 2), there[best])[0]
    return _Pose(complex(turn), complex(shift))


def _comparable(store: Store, page: int, other: int, scale: float) -> tuple[Blobs, Blobs] | None:
    """A layer of a page, and the same layer of another page that is `scale` times as large."""
    inks, sigmas, counts = (store.layers[field] for field in ("ink", "sigma", "points"))
    pairs = [
        (own, theirs)
        for own, theirs in product(store.layers_of(page), store.layers_of(other))
        if inks[own] == inks[theirs] and counts[own] and counts[theirs]
        if 1 / BLUR_RATIO < scale * sigmas[own] / sigmas[theirs] < BLUR_RATIO
    ]
    if not pairs:
        return None
    own, theirs = max(pairs, key=lambda pair: min(int(counts[pair[0]]), ENOUGH))
    return store.blobs(own), store.blobs(theirs)


def _share(store: Store, page: int, other: int, pose: _Pose) -> float:
    """The share of a page's print that another page has in the same places."""
    scale = abs(pose.turn)
    if not (layers := _comparable(store, page, other, scale)):
        return 0.0
    words, theirs = layers
    own, cells = (
        np.floor(z.imag / (CELL * words.sigma)) * _ROW + np.floor(z.real / (CELL * words.sigma))
        for z in (_complex(words.xy), (_complex(theirs.xy) - pose.shift) / pose.turn)
    )
    order, wanted = cells.argsort(), own[:, None] + _AROUND
    found = order[cells[order].searchsorted(wanted).clip(max=len(order) - 1)]
    ratios = theirs.areas[found] / (words.areas[:, None] * scale**2)
    same = (cells[found] == wanted) & (ratios < AREA_RATIO) & (ratios > 1 / AREA_RATIO)
    return float(same.any(axis=1).mean())


def _places(store: Store, page: int, points: NDArray[Any]) -> Points:
    """Where some of a page's points lie on it."""
    first = store.first_points[store.layers_of(page).start]
    codes = PageBatch.read(store, page, page + 1, ()).points[points - first]
    return decode_positions(codes) * (store.extents[page] / POSITION_STEPS)


def _by_keys(store: Store, survey: Survey) -> Iterator[tuple[int, int, _Pose]]:
    """Pair each page with those that share most keys with it."""
    needed = (survey.entries * MIN_SHARED_SHARE).clip(MIN_SHARED_KEYS)
    for part in survey.shared.parts():
        starts, lengths = find_runs(part["key"])
        pages, others = np.divmod(part["key"][starts].astype(np.int64), 1 << 32)
        likely = (lengths >= needed[pages]).nonzero()[0]
        tried: dict[int, int] = defaultdict(int)
        for run in likely[np.argsort(-lengths[likely], kind="stable")]:
            page, other = int(pages[run]), int(others[run])
            tried[page] += 1
            if tried[page] > PARTNERS:
                continue
            shared = part[starts[run] : starts[run] + lengths[run]]
            shared = shared[shared["own"].argsort()]
            here, there = (
                _places(store, page, shared["own"]),
                _places(store, other, shared["other"]),
            )
            sigma = float(store.layers["sigma"][store.layers_of(page)[0]])
            if pose := _pose(here, there, KEY_MISS * sigma):
                yield page, other, pose


def _by_family(store: Store) -> Iterator[tuple[int, int, _Pose]]:
    """Pair each page with a few of its family, whose common keys the table mostly leaves out."""
    shifts = store.near_duplicates["dx"] + 1j * store.near_duplicates["dy"]
    for family in store.near_duplicate_groups.values():
        for place, page in enumerate(family):
            for other in {family[0], *family[max(place - 1, 0) : place + 2]} - {page}:
                yield page, other, _Pose(1, complex(shifts[other] - shifts[page]))


def shares(store: Store, survey: Survey) -> dict[int, dict[int, float]]:
    """For each page, the share of its print that each of the likeliest few others has too."""
    found: dict[int, dict[int, float]] = defaultdict(dict)
    for page, other, pose in chain(_by_keys(store, survey), _by_family(store)):
        found[page][other] = max(_share(store, page, other, pose), found[page].get(other, 0))
    return found
