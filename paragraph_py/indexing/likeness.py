"""How much of one page's print another page has too, measured from a pack alone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from paragraph_py.extraction.blobs import Blobs
from paragraph_py.geometry import Indices, Points
from paragraph_py.pack.points import STEPS, positions
from paragraph_py.pack.store import Store
from paragraph_py.pack.table import COMMON, runs

PARTNERS = 3  # pages that each page is compared with, for each way of choosing them
MIN_SHARED_KEYS = 4  # chance gives two pages one or two
MIN_SHARED_SHARE = 0.05  # of a page's keys; a page that is half another's shares far more
GUESSES = 8  # at how one page lies on another
KEY_MISS = 3.0  # sigmas by which a shared key may disagree with a guess
CELL = 1.0  # sigmas; the same blob lies in the same cell of a grid, or in one beside it
AREA_RATIO = 1.25  # and is this near in area
BLUR_RATIO = 1.2  # half a rung of the ladder
ENOUGH = 30  # words; a page with fewer is measured by a fuller layer
_ROW = 1 << 24  # cells: more than a page has across
_AROUND = np.array([down * _ROW + across for down in (-1, 0, 1) for across in (-1, 0, 1)])


@dataclass(frozen=True)
class Entries:
    """A pack's table laid out flat, with the entries of each key together."""

    keys: Indices  # (E,) ascending, and equal where the keys are
    points: Indices  # (E,) ascending within a key
    pages: Indices  # (E,)

    @classmethod
    def of(cls, store: Store) -> Entries:
        """Unpack a table. One that was written wrongly may name points that do not exist."""
        keys, points = store.table.stretch(0, store.table.pages)
        return cls(keys, points, store.layer_pages[store.layer_of(points)])

    def shared(self) -> tuple[Indices, Indices]:
        """Every two entries with one key and different pages, each way round."""
        first, second = [], []
        for gap in range(1, COMMON):
            same_key = self.keys[gap:] == self.keys[:-gap]
            rows = (same_key & (self.pages[gap:] != self.pages[:-gap])).nonzero()[0]
            first += [rows, rows + gap]
            second += [rows + gap, rows]
        return np.concatenate(first), np.concatenate(second)


@dataclass(frozen=True)
class _Pose:
    """Takes a place on one page, as x + iy, to `turn * place + shift` on another."""

    turn: complex
    shift: complex


def _complex(xy: Points) -> np.typing.NDArray[np.complex128]:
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


def _by_keys(store: Store, entries: Entries) -> Iterator[tuple[int, int, _Pose]]:
    """Pair each page with those that share most keys with it."""
    count, rows = len(store.pages), entries.shared()
    pairs = entries.pages[rows[0]].astype(np.int64) * count + entries.pages[rows[1]]
    order = np.lexsort((entries.points[rows[0]], pairs))
    starts, lengths = runs(pairs[order])
    pages, others = np.divmod(pairs[order[starts]], count)
    needed = np.bincount(entries.pages, minlength=count) * MIN_SHARED_SHARE
    likely = (lengths >= needed.clip(MIN_SHARED_KEYS)[pages]).nonzero()[0]
    tried: dict[int, int] = defaultdict(int)
    for run in likely[np.argsort(-lengths[likely], kind="stable")]:
        page, other = int(pages[run]), int(others[run])
        tried[page] += 1
        if tried[page] > PARTNERS:
            continue
        shared = order[starts[run] : starts[run] + lengths[run]]
        here, there = (
            positions(store.points[entries.points[side[shared]]]) * (store.extents[n] / STEPS)
            for side, n in zip(rows, (page, other), strict=True)
        )
        sigma = float(store.layers["sigma"][store.layers_of(page)[0]])
        if pose := _pose(here, there, KEY_MISS * sigma):
            yield page, other, pose


def _by_family(store: Store) -> Iterator[tuple[int, int, _Pose]]:
    """Pair each page with a few of its family, whose common keys the table mostly leaves out."""
    shifts = store.kin["dx"] + 1j * store.kin["dy"]
    for family in store.families.values():
        for place, page in enumerate(family):
            for other in {family[0], *family[max(place - 1, 0) : place + 2]} - {page}:
                yield page, other, _Pose(1, complex(shifts[other] - shifts[page]))


def shares(store: Store, entries: Entries) -> dict[int, dict[int, float]]:
    """For each page, the share of its print that each of the likeliest few others has too."""
    found: dict[int, dict[int, float]] = defaultdict(dict)
    for page, other, pose in (*_by_keys(store, entries), *_by_family(store)):
        found[page][other] = max(_share(store, page, other, pose), found[page].get(other, 0))
    return found
