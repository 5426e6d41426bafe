"""The schedule: the attempts to make on a frame, the cheapest and likeliest first.

An attempt is one view of the frame and the options to search it with. Trying another view finds
more pages than searching one view harder. The attempts are ordered by how many frames of the
accuracy benchmark each one adds, for the time that it takes.
"""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, get_args

import numpy as np

from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame, Preprocessing
from paragraph_py.features.pyramid import ScaleLevel
from paragraph_py.features.tilt import rectify_letters
from paragraph_py.pack.store import Store
from paragraph_py.recognition.planes import CentralCrop, SteepPlane
from paragraph_py.retrieval.votes import RetrievalOptions

FrameKind = Literal["picture", "prose", "clear prose", "large prose"]

QUICK = RetrievalOptions(among=6, perturbations=1, max_cost=1.0, centres=140, hits=40)
STANDARD = RetrievalOptions(among=6, perturbations=3, max_cost=1.0, centres=1500, hits=80)
THOROUGH = RetrievalOptions(among=7, perturbations=3, max_cost=1.2, centres=1400, hits=200)
# A few lines hold words that many pages hold, so the right page is seldom among the first.
FRAGMENT = replace(THOROUGH, perturbations=4, max_cost=1.3, centres=400, hits=700, candidates=10)
# A table's columns are like those of any other, and their hits crowd out the distinctive ones.
TABLE = replace(THOROUGH, hits=700, candidates=10)
LETTERS = replace(THOROUGH, among=6, centres=400, candidates=10)

SMALL_SIDE = 800  # pixels: a frame this small holds few words, and is cheap to try again
TINY_SIDE = 400  # pixels: in a frame this small, letters never stand apart
FEW_BLOBS = 220  # in a view that can afford `FRAGMENT`
FAINT, BOLD = 0.5, 1.8  # thresholds that join broken words, and that part smeared ones
SLANTED = 1.7  # the foreshortening at a tilt of 54 degrees

# Above the first `prose_score`, words are tried before keypoints. Above the second, no finger or
# picture is likely to hide a part of the frame. Above the third, the words are so large and sharp
# that a quarter of the pixels show them as well.
PROSE_SCORES = (0.24, 0.5, 0.9)
# A word is clear if its blob is large, and stays in place from one scale to the next.
CLEAR_ERROR, CLEAR_AREA = 0.8, 25.0  # sigmas that it may move, and square sigmas that it must cover
FEW_WORDS = 10  # added to a frame's blobs, so that a few clear ones count for little
PROSE_WEIGHT, MAX_PROSE = 0.13, 2.0  # of the logarithm of `prose_score`, by logistic regression
CLARITIES = (0.42, 0.52)
ATTEMPTS_BY_CLARITY = (None, 14, 8)  # that are worth making below, between and above those
LIKELY_ATTEMPTS = 10  # find most pages of any kind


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
            view = frame.rectified(np.linalg.inv(to_plane), area, self.scale.sigma, self.ink)
        return rectify_letters(view, self.tilt_gain) if self.ink is Ink.LETTERS else view


# Shadows, fingers and the paper's edge all spoil the words beside them, unless divided out. But
# what a finger leaves of a word then looks like other print, so prose is first tried as it is.
SHADOWLESS = Attempt(ScaleLevel(0, 6), threshold=0.65, preprocessing="shadowless")
SHADOWLESS_NEAR = replace(SHADOWLESS, scale=ScaleLevel(1, 2))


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
def _attempts(side: int, halvings: int, kind: FrameKind) -> tuple[Attempt, ...]:
    """Build the schedule for frames of one size and kind."""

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
    quick, large = Attempt(usual, QUICK, threshold=0.75), Attempt(nearer)
    small, distant = Attempt(scale(1, 2)), Attempt(scale(0, 4))
    tables = [unruled(0, 6, TABLE, FAINT), unruled(0, 6, TABLE, 1), unruled(1, 6, THOROUGH, 1)]
    sparse = replace(keypoints(2), options=FRAGMENT, threshold=FAINT)  # a corner of a picture
    central = keypoints(0, 8, CentralCrop(0.5))
    slanted = [keypoints(2, 2, CentralCrop(0.72, SLANTED, way)) for way in (0, 90, 45, 135)]
    after_quick = [SHADOWLESS, SHADOWLESS_NEAR, keypoints(2), *tables, large]
    head = {
        "large prose": [Attempt(near, QUICK), *after_quick],
        "clear prose": [quick, *after_quick],
        "prose": [Attempt(usual), SHADOWLESS, small, distant, keypoints(2), large, *tables],
        "picture": [keypoints(2), SHADOWLESS, keypoints(1), small, distant, large, *tables],
    }[kind]
    # An attempt that the head already has is dropped from these at the end.
    others = [
        *(small, distant, SHADOWLESS_NEAR, Attempt(scale(1, 4)), Attempt(usual, THOROUGH)),
        steep(usual, 0),
        replace(SHADOWLESS, scale=ScaleLevel(0, 4), options=THOROUGH),
        Attempt(usual, THOROUGH, threshold=FAINT),
        *(Attempt(scale(0, passes)) for passes in (6, 2)),
        unruled(1, 2, TABLE, 1),
        Attempt(near, THOROUGH),
        Attempt(nearer, THOROUGH, threshold=FAINT),
        replace(SHADOWLESS, scale=ScaleLevel(1, 4), options=THOROUGH),
        *(replace(SHADOWLESS, scale=ScaleLevel(0, passes), threshold=1) for passes in (6, 2)),
        Attempt(usual, threshold=BOLD),
        steep(near, 0),
        *(steep(usual, turn) for turn in (40, -40)),
        Attempt(scale(1, 2), THOROUGH, Ink.GLYPHS),
        *(Attempt(each, ink=Ink.LIGHT) for each in (usual, scale(1, 2), nearer)),
        Attempt(scale(3, 2)),
        *([keypoints(1), sparse, central] if kind in ("picture", "prose") else ()),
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


def schedule(frame: Frame) -> tuple[Attempt, ...]:
    """Return every attempt that could find a page in a frame."""
    kind = get_args(FrameKind)[bisect(PROSE_SCORES, frame.prose_score)]
    return _attempts(max(frame.size), frame.halvings, kind)


def first_keypoints(frame: Frame) -> BlobSet:
    """Return the frame's strongest keypoints, as the schedule first detects them."""
    return next(each for each in schedule(frame) if each.ink is Ink.KEYPOINTS).view(frame)


def clarity(frame: Frame) -> float:
    """Rate how clearly a frame shows words, from about 0 to 0.8.

    It is mostly the share of the blobs that stay the same from one scale to the next, which those
    of pictures, and of print that is tiny, smeared or steeply tilted, do not.
    """
    words, coarser = SHADOWLESS.view(frame), SHADOWLESS_NEAR.view(frame)
    if not (len(words) and len(coarser)):
        return 0.0
    blobs = words.blobs
    is_clear = coarser.nearest_blob(blobs.xy)[1] < CLEAR_ERROR**2
    is_clear &= blobs.areas > CLEAR_AREA * blobs.sigma**2
    share = np.count_nonzero(is_clear) / (len(blobs) + FEW_WORDS)
    return share + PROSE_WEIGHT * math.log(min(frame.prose_score, MAX_PROSE))


def useful_attempts(frame: Frame) -> Iterator[Attempt]:
    """Yield the schedule, cut short for clear words, whose page is found early or not at all."""
    attempts, first = schedule(frame), ATTEMPTS_BY_CLARITY[-1]
    yield from attempts[:first]
    is_small = max(frame.size) <= SMALL_SIDE
    yield from attempts[
        first : None if is_small else ATTEMPTS_BY_CLARITY[bisect(CLARITIES, clarity(frame))]
    ]


def close_range_schedule(frame: Frame) -> tuple[Attempt, ...]:
    """Return the schedule for a camera that is likely to see only a few lines, such as a pen's."""
    side, usual = max(frame.size), _attempts(max(frame.size), frame.halvings, "prose")
    if side <= SMALL_SIDE:  # no phone's, so it never sees a whole page
        return (*_letter_attempts(side), *_fragment_attempts(side), *usual[:2])
    return tuple(dict.fromkeys([*_letter_attempts(side), *usual]))
