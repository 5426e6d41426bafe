"""The ways to look at a frame, cheapest and likeliest first."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame, Preprocessing
from paragraph_py.features.pyramid import ScaleLevel
from paragraph_py.features.tilt import rectify_letters
from paragraph_py.pack.store import Store
from paragraph_py.recognition.planes import CentralCrop, SteepPlane
from paragraph_py.retrieval.votes import RetrievalOptions

# Probing harder adds few hits; looking at the frame in another way adds more.
QUICK = RetrievalOptions(among=6, perturbations=1, max_cost=1.0, centres=140, hits=40)
STANDARD = RetrievalOptions(among=6, perturbations=3, max_cost=1.0, centres=1500, hits=80)
THOROUGH = RetrievalOptions(among=7, perturbations=3, max_cost=1.2, centres=1400, hits=200)
# A few lines hold words that many pages hold, so the right page is seldom among the first.
FRAGMENT = RetrievalOptions(
    among=7, perturbations=4, max_cost=1.3, centres=400, hits=700, candidates=10
)
# A table's columns are like those of any other, and their hits crowd out the few that tell.
TABLE = RetrievalOptions(
    among=7, perturbations=3, max_cost=1.2, centres=1400, hits=700, candidates=10
)
LETTERS = RetrievalOptions(
    among=6, perturbations=3, max_cost=1.2, centres=400, hits=200, candidates=10
)

USUAL_SIDE = 1280  # pixels: the longer side of the frame that the scales below are given for
FEW_BLOBS = 220
SMALL_SIDE = 800  # pixels: a frame this small holds few words, and is cheap to try again
TINY_SIDE = 400  # pixels: in a frame this small, letters never stand apart
# Clear words keep their blobs from one scale to the next: so many of them, and this share of all.
MANY_CLEAR, SOME_CLEAR, CLEAR_SHARE = 90, 25, 0.5
CLEAR_ERROR, CLEAR_AREA = 0.8, 25.0  # sigmas, and square sigmas
SLANTED = 1.7  # the foreshortening at a tilt of 54 degrees
# Attempts at the head of a schedule: that say all there is of many clear words; that find most
# pages; and that take in steep views of prose too.
FIRST_ATTEMPTS, LIKELY_ATTEMPTS, STEEP_ATTEMPTS = 4, 7, 9
FAINT, BOLD = 0.5, 2.0  # thresholds that join broken words, and that part smeared ones


@dataclass(frozen=True)
class Attempt:
    """One view, and how hard to search it."""

    scale: ScaleLevel
    options: RetrievalOptions = STANDARD
    ink: Ink = Ink.DARK
    threshold: float = 1.0  # times the usual threshold
    plane: SteepPlane | CentralCrop | None = None  # that is redrawn square-on first
    preprocessing: Preprocessing = "as is"
    lean: float = 1.0  # letters are levelled, by this many times the tilt that their sizes show
    for_spots: bool = False  # see `PageLayer.is_picture_blobs`

    def suits(self, stores: Sequence[Store]) -> bool:
        """Whether any of the packs holds what this attempt looks for."""
        if self.for_spots:
            return any(store.may_have_picture_blobs for store in stores)
        if self.ink is Ink.KEYPOINTS:
            return any(store.has_keypoints for store in stores)
        return self.ink is not Ink.LETTERS or any(store.detail == "fine" for store in stores)

    def options_for(self, view: BlobSet) -> RetrievalOptions:
        """A thorough search of few blobs can afford more."""
        return FRAGMENT if self.options is THOROUGH and len(view) <= FEW_BLOBS else self.options

    def view(self, frame: Frame) -> BlobSet:
        """Look at the frame in this way."""
        if self.plane is None:
            view = frame.view(self.scale, self.ink, self.threshold, self.preprocessing)
        else:
            to_plane, area = self.plane.in_frame(frame)
            view = frame.rectified(np.linalg.inv(to_plane), area, self.scale.sigma, self.ink).view()
        return rectify_letters(view, self.lean) if self.ink is Ink.LETTERS else view


def _halvings(width: int, height: int) -> int:
    """Photographs of many megapixels show a page at the same few sizes, in more pixels."""
    return max(math.floor(math.log2(max(width, height) / USUAL_SIDE) + 0.25), 0)


def _letter_attempts(side: int) -> list[Attempt]:
    if side < TINY_SIDE:
        return []
    level = (side // (SMALL_SIDE + 1)).bit_length()
    sharp, halved = ScaleLevel(level, 2), ScaleLevel(level + 1, 0)
    return [
        Attempt(scale, options, Ink.LETTERS, threshold, lean=lean)
        for scale, options, threshold, lean in (
            (sharp, LETTERS, 1.0, 1.0),
            (halved, FRAGMENT, 1.0, 1.0),
            (sharp, FRAGMENT, 0.75, 1.25),
            (sharp, FRAGMENT, 1.3, 0.8),
            (halved, FRAGMENT, 1.35, 1.25),
            (halved, FRAGMENT, 0.7, 0.8),
            (sharp, FRAGMENT, 1.0, 0.4),
        )
    ]


def _fragment_attempts(side: int) -> list[Attempt]:
    """For a small frame, which may take in only four to eight lines: the cores of their letters."""
    if side >= TINY_SIDE:
        scales = (ScaleLevel(2, 2), ScaleLevel(2, 4), ScaleLevel(1, 4))
        return [
            Attempt(each, FRAGMENT, Ink.GLYPHS, bold) for bold in (0.7, 1, 0.5) for each in scales
        ]
    # The lens alone has blurred such letters enough.
    ways = [(Ink.GLYPHS, passes, bold) for passes in (6, 4, 8) for bold in (1.0, 0.8, 1.25)]
    return [
        Attempt(ScaleLevel(0, passes), FRAGMENT, ink, bold, preprocessing="enlarged")
        for ink, passes, bold in (*ways, (Ink.DARK, 12, 1.0), (Ink.DARK, 12, 2.0))
    ]


@lru_cache(maxsize=8)
def _attempts(width: int, height: int, prose: bool) -> tuple[Attempt, ...]:
    """The order is that of frames gained for time spent, on the accuracy benchmark."""
    up, side = _halvings(width, height), max(width, height)

    def scale(level: int, passes: int) -> ScaleLevel:
        return ScaleLevel(level + up, passes)

    def keypoints(level: int) -> Attempt:
        return Attempt(ScaleLevel(max(level + up - (side <= SMALL_SIDE), 0), 0), ink=Ink.KEYPOINTS)

    def steep(level: ScaleLevel, *turns: float) -> list[Attempt]:
        return [Attempt(level, THOROUGH, plane=SteepPlane(scale(0, 2), turn)) for turn in turns]

    def middle(level: int, passes: int, plane: CentralCrop) -> Attempt:
        halvings = max(level + up - (side <= SMALL_SIDE), 0)
        return Attempt(ScaleLevel(halvings, passes), ink=Ink.KEYPOINTS, plane=plane)

    usual, near, nearer, far = scale(1, 6), scale(2, 2), scale(2, 4), scale(0, 6)
    quick = Attempt(usual, QUICK)
    likely = (
        [quick, Attempt(usual), Attempt(nearer), keypoints(2)]
        if prose
        else [keypoints(2), quick, Attempt(usual), Attempt(nearer)]
    )
    unruled = Attempt(ScaleLevel(0, 6), TABLE, preprocessing="unruled")
    likely += (
        [Attempt(far), unruled, keypoints(1)] if prose else [keypoints(1), Attempt(far), unruled]
    )
    pictures = [
        middle(0, 8, CentralCrop(0.5)),
        *(middle(2, 2, CentralCrop(0.72, SLANTED, direction)) for direction in (0, 90, 45, 135)),
    ]
    others = [
        Attempt(near),
        *steep(usual, 0),
        *([] if prose else pictures),
        Attempt(ScaleLevel(1, 2), TABLE, preprocessing="unruled"),
        Attempt(ScaleLevel(0, 6), TABLE, threshold=FAINT, preprocessing="unruled"),
        Attempt(scale(1, 2)),
        Attempt(near, THOROUGH, threshold=FAINT),
        *steep(usual, 40, -40),
        Attempt(scale(0, 4)),
        Attempt(ScaleLevel(1, 6), THOROUGH, preprocessing="unruled"),
        Attempt(nearer, THOROUGH, threshold=FAINT),
        Attempt(usual, THOROUGH, preprocessing="shadowless"),
        *(Attempt(each, ink=Ink.LIGHT) for each in (usual, scale(1, 2), nearer)),
        Attempt(scale(3, 2)),
        Attempt(scale(1, 4), THOROUGH, threshold=FAINT),
        Attempt(scale(0, 4), THOROUGH, threshold=BOLD),
        Attempt(scale(1, 2), THOROUGH, Ink.GLYPHS),
        Attempt(scale(0, 2)),
        *steep(near, 0),
        *steep(scale(1, 4), 18, -18),
        *steep(usual, 70, -70),
        *(pictures[:1] if prose else [keypoints(0)]),
    ]
    spots = [(Ink.DARK, 1, 4), (Ink.GLYPHS, 0, 2), (Ink.GLYPHS, 0, 6), (Ink.GLYPHS, 1, 6)]
    spots += [(Ink.DARK, 0, 6), (Ink.DARK, 1, 2), (Ink.LIGHT, 0, 2), (Ink.LIGHT, 0, 6)]
    others += [Attempt(scale(*at), THOROUGH, ink, for_spots=True) for ink, *at in spots]
    if up:  # a small page far off, or tiny print
        others.append(Attempt(ScaleLevel(up - 1, 4)))
    if side > SMALL_SIDE:
        return (*likely, *others, *_letter_attempts(side))
    # Letters are told apart by a pen's camera, and by any other that is as near.
    close = [*_letter_attempts(side), *_fragment_attempts(side)]
    return tuple(dict.fromkeys([*likely[:2], *close, *likely[2:], *others]))


def _is_prose(frame: Frame) -> bool:
    return frame.is_prose(1 + _halvings(*frame.size))


def schedule(frame: Frame) -> tuple[Attempt, ...]:
    """Every attempt worth making on a frame."""
    return _attempts(*frame.size, _is_prose(frame))


def first_keypoints(frame: Frame) -> BlobSet:
    """The frame's strongest keypoints, as its schedule first looks at them."""
    return next(each for each in schedule(frame) if each.ink is Ink.KEYPOINTS).view(frame)


def _clear_words(frame: Frame, fine: ScaleLevel, coarse: ScaleLevel) -> int:
    """How many blobs stay the same from one scale to another, if most of them do."""
    blobs, others = frame.view(fine).blobs, frame.view(coarse)
    if not (len(blobs) and len(others)):
        return 0
    kept = (others.nearest_blob(blobs.xy)[1] < CLEAR_ERROR**2) & (
        blobs.areas > CLEAR_AREA * blobs.sigma**2
    )
    return int(kept.sum()) if kept.mean() >= CLEAR_SHARE else 0


def attempts_needed(frame: Frame) -> int | None:
    """How many attempts a frame of clear prose is worth; None for any other frame.

    The later attempts are for pictures, and for print that is tiny, faint, smeared or in shadow.
    """
    if max(frame.size) <= SMALL_SIDE or not _is_prose(frame):
        return None
    up = _halvings(*frame.size)
    usual, near, nearer = ScaleLevel(1 + up, 6), ScaleLevel(2 + up, 2), ScaleLevel(2 + up, 4)
    clear = _clear_words(frame, usual, near)
    if clear >= MANY_CLEAR:
        return FIRST_ATTEMPTS
    is_clear = max(clear, _clear_words(frame, near, nearer)) >= SOME_CLEAR
    return STEEP_ATTEMPTS if is_clear else None


def useful_attempts(frame: Frame) -> Iterator[Attempt]:
    """The schedule, cut short for a frame that is clearly of a page that the pack lacks."""
    attempts = schedule(frame)
    yield from attempts[:FIRST_ATTEMPTS]
    yield from attempts[FIRST_ATTEMPTS : attempts_needed(frame)]


def close_range_schedule(frame: Frame) -> tuple[Attempt, ...]:
    """The schedule, for a camera that is likely to be a few lines from the paper."""
    side, usual = max(frame.size), _attempts(*frame.size, True)
    if side <= SMALL_SIDE:  # no phone's, so it never sees a whole page
        return (*_letter_attempts(side), *_fragment_attempts(side), *usual[:2])
    return tuple(dict.fromkeys([*_letter_attempts(side), *usual]))
