"""Finding a place by the blobs around it: on a picture or a scan, or where no words were stored.

Lengths are shares of a page's longer side, so an image is the same at any resolution.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product

import numpy as np
from numpy.typing import NDArray

from paragraph_py.content.words import Rect
from paragraph_py.editions.anchor import Anchor, Location
from paragraph_py.editions.edition import Edition, EditionPage, InvertedIndex, cached_in_edition
from paragraph_py.editions.rects import points_inside, rect_centres
from paragraph_py.geometry import Floats, Mask, Points

LANDMARKS = 16  # blobs nearest to a place; an anchor has as many again from all over its page
MIN_LANDMARKS = 6  # fewer could match by chance
LOOSE_TOLERANCE = 0.003  # 0.9 mm on A4: a blob moves this far at another resolution
TIGHT_TOLERANCE = 0.0012  # for print that was only shifted, where chance has thousands of tries
GRID = 400  # cells along the longer side, each about as wide as `LOOSE_TOLERANCE`
MAX_DENSITY_RATIO = 2  # a layer with more times the blobs of the first would match anything
# The shares of blobs that must be found again.
SAME_PAGE = 0.5  # of a page's distinctive blobs; chance finds about a fifth of them in other prose
SAME_PLACE = 0.7  # of the nearest landmarks, if they are unmoved on their own page
SAME_PRINT = 0.8  # of the nearest landmarks, anywhere else
LOOK_ALIKE = 0.35  # of a page's blobs, for another page to count as of the same template
NEARBY_PAGES = 8  # each way, in which shifted print and pages of the same template are sought
PIVOTS = 3  # of the nearest landmarks are each tried on every blob of a page, to find a shift
SHORTLIST = 4  # pages that are compared exactly
_NEIGHBOURS = np.array(list(product((-1, 0, 1), repeat=2)))


def _cells(x: Floats, y: Floats) -> NDArray[np.int32]:
    """Return the grid cell of each point, clipped to the page."""
    column, row = ((each * GRID).clip(0, GRID).astype(np.int32) for each in (x, y))
    return column * (GRID + 1) + row


def _shifted_cells(points: Points, shifts: Points) -> NDArray[np.int32]:
    """Return the (N, M) cells of N points, moved by each of M shifts."""
    # One axis at a time, since numpy is slow on arrays whose last dimension is short.
    return _cells(*map(np.add.outer, points.T, np.ascontiguousarray(shifts.T)))


def _occupied_cells(points: Points) -> Mask:
    """Mark the grid's cells that have a point in them, or in a neighbouring cell."""
    grid = np.zeros((GRID + 1) ** 2, np.bool_)
    grid[_shifted_cells(_NEIGHBOURS / GRID, points)] = True
    return grid


def _offsets_to_nearest(points: Points, blobs: Points) -> Points:
    """Return the (N, 2) offset from each point to its nearest blob."""
    dx, dy = map(np.subtract.outer, points.T, blobs.T)
    return blobs[(dx * dx + dy * dy).argmin(axis=1)] - points


def _usable_layers(page: EditionPage) -> list[Points]:
    return [xy for xy in page.layers if 0 < len(xy) <= MAX_DENSITY_RATIO * len(page.points)]


def points_found_on(page: EditionPage, points: Points, tolerance: float = LOOSE_TOLERANCE) -> Mask:
    """Return (N,) whether a page has a blob at each point, in the layer that has most."""
    masks = (
        np.hypot(*_offsets_to_nearest(points, blobs).T) < tolerance
        for blobs in _usable_layers(page)
    )
    return max(masks, key=np.count_nonzero, default=np.zeros(len(points), np.bool_))


def share_found_on(page: EditionPage, points: Points, tolerance: float = LOOSE_TOLERANCE) -> float:
    """Return the share of some points at which a page has a blob."""
    return np.count_nonzero(points_found_on(page, points, tolerance)) / max(len(points), 1)


def sample_points(points: Points, count: int) -> Points:
    """Return at most `count` of a page's points, spread evenly from the top down."""
    return points[np.linspace(0, len(points) - 1, min(count, len(points))).astype(np.intp)]


def _pages_near(edition: Edition, page: int) -> list[int]:
    pages = range(max(page - NEARBY_PAGES, 0), min(page + NEARBY_PAGES + 1, len(edition.pages)))
    return sorted(pages, key=lambda other: abs(other - page))


@cached_in_edition
def distinctive_points(edition: Edition, page: int, count: int) -> Points:
    """Return a sample of a page's blobs, without those that nearby pages have too."""
    points = sample_points(edition.pages[page].points, 16 * count)
    probe, others = sample_points(points, 2 * LANDMARKS), _pages_near(edition, page)[1:]
    same_template = (
        edition.pages[n]
        for n in others
        if share_found_on(edition.pages[n], probe, TIGHT_TOLERANCE) > LOOK_ALIKE
    )
    distinctive = points
    for other in islice(same_template, SHORTLIST):
        distinctive = distinctive[~points_found_on(other, distinctive, TIGHT_TOLERANCE)]
    return sample_points(distinctive if len(distinctive) >= MIN_LANDMARKS else points, count)


@cached_in_edition
def _cell_index(edition: Edition) -> InvertedIndex:
    blobs = (np.concatenate([page.points, *_usable_layers(page)[1:2]]) for page in edition.pages)
    return InvertedIndex.of([_occupied_cells(xy).nonzero()[0].astype(np.int32) for xy in blobs])


def likely_pages(edition: Edition, points: Points, expected_page: int) -> list[int]:
    """Return the few pages with blobs at most of some points; ties go to the nearest page."""
    count = len(edition.pages)
    shares = _cell_index(edition).shares(_cells(*points.T), count)
    return np.lexsort((np.abs(np.arange(count) - expected_page), -shares))[:SHORTLIST].tolist()


def _find_shifts(page: EditionPage, points: Points) -> Iterator[Points]:
    """Yield up to two (2,) shifts that put nearly all of some points on a page's blobs."""
    blobs = page.points
    shifts = (blobs[None] - points[:PIVOTS, None]).reshape(-1, 2)
    shares = _occupied_cells(blobs).take(_shifted_cells(points, shifts)).mean(axis=0)
    if not (count := min((shares >= SAME_PRINT).sum(), 4 * PIVOTS)):
        return
    found: list[Points] = []
    for shift in shifts[(-shares).argsort()[:count]]:
        offsets = _offsets_to_nearest(points + shift, blobs)
        median = np.sort(offsets, axis=0)[len(offsets) // 2]
        fits = (np.hypot(*(offsets - median).T) < TIGHT_TOLERANCE).mean() >= SAME_PRINT
        if (
            fits
            and len(found) < 2
            and all(np.hypot(*(shift - f)) > 2 * LOOSE_TOLERANCE for f in found)
        ):
            found.append(shift)
            yield shift + median


def _nearest_blobs(page: EditionPage, rect: Rect) -> Points:
    centre = rect_centres([rect])[0] / max(page.size)
    return page.points[np.hypot(*(page.points - centre).T).argsort()[:LANDMARKS]]


def choose_landmarks(edition: Edition, page: int, rect: Rect) -> Points:
    """Return an anchor's `landmarks` for a rectangle."""
    source = edition.pages[page]
    if len(points := source.points) < MIN_LANDMARKS:
        return np.empty((0, 2))
    spread = distinctive_points(edition, page, LANDMARKS) if len(points) > LANDMARKS else points[:0]
    return np.concatenate([_nearest_blobs(source, rect), spread]) * max(source.size)


def do_landmarks_repeat(edition: Edition, page: int, rect: Rect) -> bool:
    """Return whether the blobs nearest to a rectangle are arranged alike somewhere else."""
    if len(nearest := _nearest_blobs(edition.pages[page], rect)) < MIN_LANDMARKS:
        return False
    places = (
        s for n in _pages_near(edition, page) for s in _find_shifts(edition.pages[n], nearest)
    )
    return len(list(islice(places, 2))) > 1


def find_page_by_landmarks(anchor: Anchor, edition: Edition, expected_page: int) -> int | None:
    """Return the page that has the blobs of an anchor's page, unmoved, if any."""
    points = anchor.landmarks / max(anchor.size)
    spread = points[LANDMARKS:] if len(points) >= LANDMARKS + MIN_LANDMARKS else points
    if len(spread) < MIN_LANDMARKS:
        return None
    scores = {
        page: share_found_on(edition.pages[page], points)
        + share_found_on(edition.pages[page], points, TIGHT_TOLERANCE)
        for page in likely_pages(edition, points, expected_page)
        if share_found_on(edition.pages[page], spread) >= SAME_PAGE
    }
    return max(scores, key=lambda page: (scores[page], -abs(page - expected_page)), default=None)


def is_print_at(
    old: EditionPage, rects: Sequence[Rect], new: EditionPage, location: Location
) -> bool:
    """Return whether the print under some rectangles, or the rest of its lines, is at a location.

    A correction pushes words along their line, and leaves the lines around it where they were.
    """
    points = old.points * max(old.size)
    under = points_inside(points, rects)
    lines = points_inside(points, [(0, top, old.size[0], bottom) for _, top, _, bottom in rects])
    parts = (sample_points(points[part], 4 * LANDMARKS) for part in (under, lines & ~under))
    shares = (share_found_on(new, location.move(part) / max(new.size)) for part in parts)
    return not under.any() or any(share >= SAME_PLACE for share in shares)


def locate_by_landmarks(
    anchor: Anchor, rect: Rect, edition: Edition, expected_page: int, known_page: int | None
) -> Location | None:
    """Find the blobs that were around `rect`, or return None.

    `expected_page` and `known_page` are as in `locating.locate_anchor`.
    """
    landmarks, extent = anchor.landmarks[:LANDMARKS], max(anchor.size)
    if len(landmarks) < MIN_LANDMARKS:
        return None
    unmoved = None
    if known_page is not None:
        page = edition.pages[known_page]
        found, under = points_found_on(page, landmarks / extent), points_inside(landmarks, [rect])
        # If the print under it has changed, more of the rest must match to show a mere correction.
        is_covered = 2 * (found & under).sum() >= under.sum()
        if found.mean() >= (SAME_PLACE if is_covered else SAME_PRINT):
            unmoved = Location(known_page, max(page.size) / extent, corrected=not is_covered)
    shifted: list[Location] = []
    for number in _pages_near(edition, expected_page):
        if number != known_page and (unmoved or anchor.landmarks_repeat):
            continue
        side = max(edition.pages[number].size)
        for scale in dict.fromkeys((side / extent, 1.0)):
            shifts = _find_shifts(edition.pages[number], landmarks * scale / side)
            shifted += (Location(number, scale, tuple((each * side).tolist())) for each in shifts)
    if unmoved and not (unmoved.corrected and len(shifted) == 1):
        return unmoved
    return shifted[0] if len(shifted) == 1 else None
