"""Finding a place by the blobs around it: on a picture or a scan, or when words were left out.

Lengths are shares of a page's longer side, so an image is the same at any resolution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product

import numpy as np

from paragraph_py.content.words import Rect
from paragraph_py.editions.anchor import Anchor, Location
from paragraph_py.editions.edition import Edition, EditionPage, Postings, inside
from paragraph_py.geometry import Indices, Mask, Points

LANDMARKS = 16  # nearest to a place; and as many again from all over its page
MIN_LANDMARKS = 6  # fewer prove nothing
LOOSE = 0.003  # 0.9 mm on A4: a blob moves this far at another resolution
TIGHT = 0.0012  # for print that has only been shifted, where chance has thousands of tries
GRID = 400  # cells along the longer side, each about as wide as `LOOSE`
DENSER = 2  # a layer with this many times the blobs of the first would match anything
SAME_PAGE = 0.5  # of a page's own blobs; chance finds about a fifth of them in other prose
SAME_PLACE, SAME_PRINT = 0.7, 0.8  # of the nearest landmarks: unmoved on their page; anywhere
LOOK_ALIKE = 0.35  # of a page's blobs are on another, so those do not tell the two apart
REACH = 8  # pages each way in which shifted print, and look-alikes, are sought
PIVOTS = 3  # of the nearest landmarks, each tried on every blob of a page
SHORTLIST = 4  # pages that are compared exactly
_AROUND = np.array(list(product((-1, 0, 1), repeat=2)))


def _cells(points: Points) -> Indices:
    """(...,) the grid cell of each of (..., 2) points. Those off the page share its edge."""
    xy = (points * GRID).astype(np.intp).clip(0, GRID)
    return xy[..., 0] * (GRID + 1) + xy[..., 1]


def _occupied(points: Points) -> Mask:
    grid = np.zeros((GRID + 1) ** 2, np.bool_)
    grid[_cells(points[:, None] + _AROUND / GRID)] = True
    return grid


def _offsets(points: Points, blobs: Points) -> Points:
    """(N, 2) from each point to its nearest blob."""
    offsets = blobs[None] - points[:, None]
    return offsets[np.arange(len(points)), np.square(offsets).sum(axis=2).argmin(axis=1)]


def _layers(page: EditionPage) -> list[Points]:
    return [xy for xy in page.layers if 0 < len(xy) <= DENSER * len(page.points)]


def found_on(page: EditionPage, points: Points, reach: float = LOOSE) -> Mask:
    """(N,) whether each point has a blob at it, in the page's layer that has most of them."""
    masks = (np.hypot(*_offsets(points, blobs).T) < reach for blobs in _layers(page))
    return max(masks, key=np.count_nonzero, default=np.zeros(len(points), np.bool_))


def share_on(page: EditionPage, points: Points, reach: float = LOOSE) -> float:
    """The share of some points that a page has."""
    return np.count_nonzero(found_on(page, points, reach)) / max(len(points), 1)


def sample(points: Points, count: int) -> Points:
    """At most `count` of a page's points, evenly from the top down."""
    return points[np.linspace(0, len(points) - 1, min(count, len(points))).astype(np.intp)]


def _pages_near(edition: Edition, page: int) -> list[int]:
    pages = range(max(page - REACH, 0), min(page + REACH + 1, len(edition.pages)))
    return sorted(pages, key=lambda other: abs(other - page))


def own_points(edition: Edition, page: int, count: int) -> Points:
    """A sample of a page's blobs, without those of a template that its neighbours share."""
    points = sample(edition.pages[page].points, 16 * count)
    probe, others = sample(points, 2 * LANDMARKS), _pages_near(edition, page)[1:]
    alike = (
        edition.pages[n] for n in others if share_on(edition.pages[n], probe, TIGHT) > LOOK_ALIKE
    )
    own = points
    for other in islice(alike, SHORTLIST):
        own = own[~found_on(other, own, TIGHT)]
    return sample(own if len(own) >= MIN_LANDMARKS else points, count)


@lru_cache(maxsize=2)
def _cell_index(edition: Edition) -> Postings:
    blobs = (np.concatenate([page.points, *_layers(page)[1:2]]) for page in edition.pages)
    return Postings.of([_occupied(xy).nonzero()[0].astype(np.int32) for xy in blobs])


def likely_pages(edition: Edition, points: Points, near: int) -> list[int]:
    """The few pages that have blobs at most of some points; among equals, those nearest `near`."""
    count = len(edition.pages)
    shares = _cell_index(edition).shares(_cells(points).astype(np.int32), count)
    return np.lexsort((np.abs(np.arange(count) - near), -shares))[:SHORTLIST].tolist()


def _shifts(page: EditionPage, points: Points) -> Iterator[Points]:
    """Each (2,) shift that puts nearly all of some points on a page's blobs; two at most."""
    blobs = page.points
    shifts = (blobs[None] - points[:PIVOTS, None]).reshape(-1, 2)
    shares = _occupied(blobs)[_cells(points + shifts[:, None])].mean(axis=1)
    found: list[Points] = []
    for shift in shifts[(-shares).argsort()[: min((shares >= SAME_PRINT).sum(), 4 * PIVOTS)]]:
        offsets = _offsets(points + shift, blobs)
        middle = np.sort(offsets, axis=0)[len(offsets) // 2]
        fits = (np.hypot(*(offsets - middle).T) < TIGHT).mean() >= SAME_PRINT
        if fits and len(found) < 2 and all(np.hypot(*(shift - f)) > 2 * LOOSE for f in found):
            found.append(shift)
            yield shift + middle


def landmarks_of(edition: Edition, page: int, rect: Rect) -> tuple[Points, bool]:
    """An anchor's `landmarks` for a rectangle, and whether they are `repeated`."""
    points, extent = edition.pages[page].points, max(edition.pages[page].size)
    centre = np.reshape(rect, (2, 2)).mean(axis=0) / extent
    nearest = points[np.hypot(*(points - centre).T).argsort()[:LANDMARKS]]
    if len(nearest) < MIN_LANDMARKS:
        return np.empty((0, 2)), False
    places = (s for n in _pages_near(edition, page) for s in _shifts(edition.pages[n], nearest))
    spread = own_points(edition, page, LANDMARKS) if len(points) > LANDMARKS else points[:0]
    return np.concatenate([nearest, spread]) * extent, len(list(islice(places, 2))) > 1


def page_by_landmarks(anchor: Anchor, edition: Edition, near: int) -> int | None:
    """The page that has an anchor's page's blobs in their places."""
    points = anchor.landmarks / max(anchor.size)
    spread = points[LANDMARKS:] if len(points) >= LANDMARKS + MIN_LANDMARKS else points
    if len(spread) < MIN_LANDMARKS:
        return None
    scores = {
        page: share_on(edition.pages[page], points) + share_on(edition.pages[page], points, TIGHT)
        for page in likely_pages(edition, points, near)
        if share_on(edition.pages[page], spread) >= SAME_PAGE
    }
    return max(scores, key=lambda page: (scores[page], -abs(page - near)), default=None)


def holds(old: EditionPage, rects: Sequence[Rect], new: EditionPage, location: Location) -> bool:
    """Whether the print under some rectangles, or else the rest of their lines, is at a location.

    A correction pushes words along their line, and leaves the lines around it where they were.
    """
    points = old.points * max(old.size)
    under = inside(points, rects)
    lines = inside(points, [(0, top, old.size[0], bottom) for _, top, _, bottom in rects])
    parts = (sample(points[part], 4 * LANDMARKS) for part in (under, lines & ~under))
    shares = (share_on(new, location.move(part) / max(new.size)) for part in parts)
    return not under.any() or any(share >= SAME_PLACE for share in shares)


def by_landmarks(
    anchor: Anchor, rect: Rect, edition: Edition, near: int, home: int | None
) -> Location | None:
    """Find the blobs around `rect`. `near` and `home` are as `locating.locate` has them."""
    landmarks, extent = anchor.landmarks[:LANDMARKS], max(anchor.size)
    if len(landmarks) < MIN_LANDMARKS:
        return None
    unmoved = None
    if home is not None:
        page = edition.pages[home]
        found, under = found_on(page, landmarks / extent), inside(landmarks, [rect])
        # If other print is under it, all around must show that it is only a correction.
        is_covered = 2 * (found & under).sum() >= under.sum()
        if found.mean() >= (SAME_PLACE if is_covered else SAME_PRINT):
            unmoved = Location(home, max(page.size) / extent, corrected=not is_covered)
    shifted: list[Location] = []
    for number in _pages_near(edition, near):
        if number != home and (unmoved or anchor.repeated):
            continue
        side = max(edition.pages[number].size)
        for scale in dict.fromkeys((side / extent, 1.0)):
            shifts = _shifts(edition.pages[number], landmarks * scale / side)
            shifted += (Location(number, scale, tuple((each * side).tolist())) for each in shifts)
    if unmoved and not (unmoved.corrected and len(shifted) == 1):
        return unmoved
    return shifted[0] if len(shifted) == 1 else None
