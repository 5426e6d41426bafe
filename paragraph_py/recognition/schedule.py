"""The schedule: the attempts to make on a frame, the cheapest and likeliest first.

An attempt is one view of the frame and the options to search it with. Trying another view finds
more pages than searching one view harder. The attempts are ordered by how many frames of the
accuracy benchmark each one adds, for the time that it takes.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame, Preprocessing
from paragraph_py.features.pyramid import ScaleLevel
from paragraph_py.features.tilt import rectify_letters
from paragraph_py.pack.store import Store
from paragraph_py.recognition.planes import CentralCrop, SteepPlane
from paragraph_py.retrieval.votes import RetrievalOptions

FrameKind = Literal["prose", "clear prose", "picture"]

QUICK = RetrievalOptions(among=6, perturbations=1, max_cost=1.0, centres=140, hits=40)
STANDARD = RetrievalOptions(among=6, perturbations=3, max_cost=1.0, centres=1500, hits=80)
THOROUGH = RetrievalOptions(among=7, perturbations=3, max_cost=1.2, centres=1400, hits=200)
# A few lines hold words that many pages hold, so the right page is seldom among the first.
FRAGMENT = replace(THOROUGH, perturbations=4, max_cost=1.3, centres=400, hits=700, candidates=10)
# A table's columns are like those of any other, and their hits crowd out the distinctive ones.
TABLE = replace(THOROUGH, hits=700, candidates=10)
LETTERS = replace(THOROUGH, among=6, centres=400, candidates=10)

USUAL_SIDE = 1280  # pixels: the longer side of the frame that the scales below are given for
SMALL_SIDE = 800  # pixels: a frame this small holds few words, and is cheap to try again
TINY_SIDE = 400  # pixels: in a frame this small, letters never stand apart
FEW_BLOBS = 220  # in a view that can afford `FRAGMENT`
FAINT, BOLD = 0.5, 1.8  # thresholds that join broken words, and that part smeared ones
SLANTED = 1.7  # the foreshortening at a tilt of 54 degrees

# Above the first `prose_score`, words are tried before keypoints. Above the second, no finger or
# picture is likely to hide a part of the frame.
MOSTLY_PROSE, ALL_PROSE = 0.24, 0.5
# A word is clear if its blob is large, and stays in place from one scale to the next.
CLEAR_ERROR, CLEAR_AREA = 0.8, 25.0  # sigmas that it may move, and square sigmas that it must cover
CLEAR_SHARE = 0.5  # of a view's blobs that must be clear, for any to count
MANY_CLEAR, SOME_CLEAR = 90, 25  # clear words in a frame
FIRST_ATTEMPTS = 4  # are made before any time is spent on counting clear words
CLEAR_ATTEMPTS = 7  # are enough for a frame with many clear words
LIKELY_ATTEMPTS = 10  # are enough for one with some, and find most pages of any kind


@dataclass(frozen=True)
class Attempt:
    """One view of a frame, and how hard to search it."""

    scale: ScaleLevel
    options: RetrievalOptions = STANDARD
    ink: Ink = Ink.DARK
    threshold: float = 1.0  # times the usual threshold
    plane: SteepPlane | CentralCrop | None = None  # that is rectified first
    preprocessing: Preprocessing = "as is"
    tilt_gain: float = 1.0  # letters are rectified by this many times their estimated tilt
    for_picture_blobs: bool = False  # see `PageLayer.is_picture_blobs`

    def suits(self, stores: Sequence[Store]) -> bool:
        """Whether any of the packs holds what this attempt looks for."""
        if self.for_picture_blobs:
            return any(store.may_have_picture_blobs for store in stores)
        if self.ink is Ink.KEYPOINTS:
            return any(store.has_keypoints for store in stores)
        return self.ink is not Ink.LETTERS or any(store.detail == "fine" for store in stores)

    def options_for(self, view: BlobSet) -> RetrievalOptions:
        """Return the options to search a view with. A thorough search of few blobs does more."""
        return FRAGMENT if self.options is THOROUGH and len(view) <= FEW_BLOBS else self.options

    def view(self, frame: Frame) -> BlobSet:
        """Detect this attempt's features in a frame."""
        if self.plane is None:
            view = frame.view(self.scale, self.ink, self.threshold, self.preprocessing)
        else:
            to_plane, area = self.plane.in_frame(frame)
            view = frame.rectified(np.linalg.inv(to_plane), area, self.scale.sigma, self.ink).view()
        return rectify_letters(view, self.tilt_gain) if self.ink is Ink.LETTERS else view


def _halvings(width: int, height: int) -> int:
    """Return how often a frame must be halved to be of about the usual size."""
    return max(math.floor(math.log2(max(width, height) / USUAL_SIDE) + 0.25), 0)


def _letter_attempts(side: int) -> list[Attempt]:
    """List the attempts on whole letters, which only a `fine` pack holds."""
    if side < TINY_SIDE:
        return []
    level = (side // (SMALL_SIDE + 1)).bit_length()
    sharp, halved = ScaleLevel(level, 2), ScaleLevel(level + 1, 0)
    return [
        Attempt(scale, options, Ink.LETTERS, threshold, tilt_gain=gain)
        for scale, options, threshold, gain in (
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
    """List the attempts on letters' cores, for a small frame of only four to eight lines."""
    if side >= TINY_SIDE:
        scales = (ScaleLevel(2, 2), ScaleLevel(2, 4), ScaleLevel(1, 4))
        return [
            Attempt(each, FRAGMENT, Ink.GLYPHS, threshold)
            for threshold in (0.7, 1, 0.5)
            for each in scales
        ]
    # The lens alone has blurred such letters enough.
    ways = [(Ink.GLYPHS, passes, each) for passes in (6, 4, 8) for each in (1.0, 0.8, 1.25)]
    return [
        Attempt(ScaleLevel(0, passes), FRAGMENT, ink, threshold, preprocessing="enlarged")
        for ink, passes, threshold in (*ways, (Ink.DARK, 12, 1.0), (Ink.DARK, 12, 2.0))
    ]


@lru_cache(maxsize=8)
def _attempts(width: int, height: int, kind: FrameKind) -> tuple[Attempt, ...]:
    """Build the schedule for frames of one size and kind."""
    halvings, side = _halvings(width, height), max(width, height)

    def scale(level: int, passes: int) -> ScaleLevel:
        return ScaleLevel(level + halvings, passes)

    def keypoints(level: int, passes: int = 0, plane: CentralCrop | None = None) -> Attempt:
        level = max(level + halvings - (side <= SMALL_SIDE), 0)
        return Attempt(ScaleLevel(level, passes), ink=Ink.KEYPOINTS, plane=plane)

    def steep(level: ScaleLevel, turn: float) -> Attempt:
        return Attempt(level, THOROUGH, plane=SteepPlane(scale(0, 2), turn))

    def unruled(level: int, passes: int, options: RetrievalOptions, threshold: float) -> Attempt:
        return Attempt(ScaleLevel(level, passes), options, Ink.DARK, threshold, None, "unruled")

    # The nearer the camera is, the larger the words are, and the more blur they need.
    usual, near, nearer = scale(1, 6), scale(2, 2), scale(2, 4)
    words = [Attempt(usual, QUICK), Attempt(usual), Attempt(nearer)]
    tables = [unruled(0, 6, TABLE, FAINT), unruled(0, 6, TABLE, 1), unruled(1, 6, THOROUGH, 1)]
    distant = [Attempt(scale(0, 6)), Attempt(scale(1, 2))]
    faint = Attempt(usual, THOROUGH, threshold=FAINT)
    shadowed = Attempt(usual, THOROUGH, preprocessing="shadowless")
    central = keypoints(0, 8, CentralCrop(0.5))
    slanted = [keypoints(2, 2, CentralCrop(0.72, SLANTED, way)) for way in (0, 90, 45, 135)]
    head = {
        "clear prose": [*words, keypoints(2), *tables, faint, steep(near, 0), distant[1]],
        "prose": [*words, keypoints(2), *distant, faint, *tables],
        "picture": [keypoints(2), *words, keypoints(1), *distant, *tables, central],
    }[kind]
    # An attempt that the head already has is dropped from these at the end.
    others = [
        *(*distant, faint, shadowed, steep(near, 0), Attempt(scale(0, 4)), keypoints(1)),
        unruled(1, 2, TABLE, 1),
        Attempt(scale(1, 4)),
        Attempt(near, THOROUGH),
        *(steep(usual, turn) for turn in (0, 40, -40)),
        Attempt(usual, threshold=BOLD),
        *(
            replace(base, scale=each, threshold=FAINT)
            for base in (shadowed, faint)
            for each in (scale(1, 4), near, nearer)
        ),
        Attempt(scale(1, 2), THOROUGH, Ink.GLYPHS),
        Attempt(scale(0, 2)),
        *(Attempt(each, ink=Ink.LIGHT) for each in (usual, scale(1, 2), nearer)),
        Attempt(scale(3, 2)),
        central,
        *(slanted if kind == "picture" else ()),
    ]
    blobs = [(Ink.DARK, 1, 4), (Ink.GLYPHS, 0, 2), (Ink.GLYPHS, 0, 6), (Ink.GLYPHS, 1, 6)]
    blobs += [(Ink.DARK, 0, 6), (Ink.DARK, 1, 2), (Ink.LIGHT, 0, 2), (Ink.LIGHT, 0, 6)]
    others += [Attempt(scale(*at), THOROUGH, ink, for_picture_blobs=True) for ink, *at in blobs]
    if halvings:  # a small page far off, or tiny print
        others.append(Attempt(ScaleLevel(halvings - 1, 4)))
    if side > SMALL_SIDE:
        return tuple(dict.fromkeys([*head, *others, *_letter_attempts(side)]))
    # Letters are told apart by a pen's camera, and by any other that is as near.
    close = [*_letter_attempts(side), *_fragment_attempts(side)]
    return tuple(dict.fromkeys([*head[:2], *close, *head[2:], *others]))


def _prose_score(frame: Frame) -> float:
    return frame.prose_score(1 + _halvings(*frame.size))


def schedule(frame: Frame) -> tuple[Attempt, ...]:
    """Return every attempt that could find a page in a frame."""
    return _attempts(*frame.size, "prose" if _prose_score(frame) > MOSTLY_PROSE else "picture")


def first_keypoints(frame: Frame) -> BlobSet:
    """Return the frame's strongest keypoints, as the schedule first detects them."""
    return next(each for each in schedule(frame) if each.ink is Ink.KEYPOINTS).view(frame)


def _clear_words(frame: Frame, fine: ScaleLevel, coarse: ScaleLevel) -> int:
    """Count the blobs that stay the same from one scale to another; 0 unless most of them do."""
    blobs, others = frame.view(fine).blobs, frame.view(coarse)
    if not (len(blobs) and len(others)):
        return 0
    kept = others.nearest_blob(blobs.xy)[1] < CLEAR_ERROR**2
    kept &= blobs.areas > CLEAR_AREA * blobs.sigma**2
    return int(kept.sum()) if kept.mean() >= CLEAR_SHARE else 0


def _attempts_needed(frame: Frame) -> int | None:
    """Return how many attempts a frame of clear prose is worth; None for any other frame.

    The later attempts are for pictures, and for print that is tiny, faint, smeared or in shadow.
    """
    if max(frame.size) <= SMALL_SIDE or _prose_score(frame) < ALL_PROSE:
        return None
    level = 1 + _halvings(*frame.size)
    usual, near, nearer = ScaleLevel(level, 6), ScaleLevel(level + 1, 2), ScaleLevel(level + 1, 4)
    clear = _clear_words(frame, usual, near)
    if clear >= MANY_CLEAR:
        return CLEAR_ATTEMPTS
    is_clear = max(clear, _clear_words(frame, near, nearer)) >= SOME_CLEAR
    return LIKELY_ATTEMPTS if is_clear else None


def useful_attempts(frame: Frame) -> Iterator[Attempt]:
    """Yield the schedule, cut short for clear prose, whose page is found early or not at all."""
    yield from schedule(frame)[:FIRST_ATTEMPTS]
    needed = _attempts_needed(frame)
    attempts = _attempts(*frame.size, "clear prose") if needed else schedule(frame)
    yield from attempts[FIRST_ATTEMPTS:needed]


def close_range_schedule(frame: Frame) -> tuple[Attempt, ...]:
    """Return the schedule for a camera that is likely to see only a few lines, such as a pen's."""
    side, usual = max(frame.size), _attempts(*frame.size, "prose")
    if side <= SMALL_SIDE:  # no phone's, so it never sees a whole page
        return (*_letter_attempts(side), *_fragment_attempts(side), *usual[:2])
    return tuple(dict.fromkeys([*_letter_attempts(side), *usual]))
