"""The ways to look at a frame, cheapest and likeliest first."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Ink, ScaleLevel
from paragraph_py.features.frame import Frame
from paragraph_py.features.levelling import levelled
from paragraph_py.geometry import Matrix, project
from paragraph_py.pack.store import Store
from paragraph_py.retrieval.votes import Effort

# Probing harder adds few hits; looking at the frame in another way adds more.
QUICK = Effort(among=6, doubts=1, max_cost=1.0, centres=140, hits=40)
STEADY = Effort(among=6, doubts=3, max_cost=1.0, centres=1500, hits=80)
THOROUGH = Effort(among=7, doubts=3, max_cost=1.2, centres=1400, hits=200)
# A few lines hold words that many pages hold, so the right page is seldom among the first.
FRAGMENT = Effort(among=7, doubts=4, max_cost=1.3, centres=400, hits=700, candidates=10)
LETTERS = Effort(among=6, doubts=3, max_cost=1.2, centres=400, hits=200, candidates=10)

USUAL_SIDE = 1280  # pixels: the longer side of the frame that the rungs below are given for
FEW_BLOBS = 220
SMALL_SIDE = 800  # pixels: a frame this small holds few words, and is cheap to try again
TINY_SIDE = 400  # pixels: in a frame this small, letters never stand apart
STEEP = math.radians(58)  # tried without perspective, which halves the directions
FAINT, BOLD = 0.5, 2.0  # thresholds that join broken words, and that part smeared ones


class Tilt(NamedTuple):
    """A guess at how the paper leans away from the camera."""

    direction: float  # radians, in the frame
    angle: float  # radians

    def plane_to_frame(self, width: int, height: int) -> Matrix:
        """From the paper, in pixels as they are at the frame's middle, to the frame."""
        along = np.array([math.cos(self.direction), math.sin(self.direction), 0])
        matrix = np.eye(3) + (math.cos(self.angle) - 1) * np.outer(along, along)
        return np.array([[1, 0, width / 2], [0, 1, height / 2], [0, 0, 1]]) @ matrix


@dataclass(frozen=True)
class Attempt:
    """One view, and how hard to search it."""

    scale: ScaleLevel
    effort: Effort = STEADY
    ink: Ink = Ink.DARK
    threshold: float = 1.0  # times the usual threshold
    tilt: Tilt | None = None  # that is undone first
    shadowless: bool = False  # look at the frame with its shadows taken out
    enlarged: bool = False  # the rung is of the frame at twice its size
    lean: float = 1.0  # letters are levelled, by this many times the tilt that their sizes show

    def suits(self, stores: Sequence[Store]) -> bool:
        """Whether any of the packs holds what this attempt looks for."""
        if self.ink is Ink.KEYPOINTS:
            return any(store.has_keypoints for store in stores)
        return self.ink is not Ink.LETTERS or any(store.detail == "fine" for store in stores)

    def effort_for(self, view: BlobSet) -> Effort:
        """A thorough search of few blobs can afford more."""
        return FRAGMENT if self.effort is THOROUGH and len(view) <= FEW_BLOBS else self.effort

    def view(self, frame: Frame) -> BlobSet:
        """Look at the frame in this way."""
        frame = frame.shadowless if self.shadowless else frame
        if self.enlarged:
            image = frame.enlarged(self.scale, self.ink)
        elif self.tilt is None:
            image = frame.at_scale(self.scale, self.ink)
        else:
            plane_to_frame = self.tilt.plane_to_frame(frame.width, frame.height)
            corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) * frame.size
            area = project(np.linalg.inv(plane_to_frame), corners)
            image = frame.rectified(plane_to_frame, area, self.scale.sigma, self.ink)
        view = image.view(self.threshold)
        return levelled(view, self.lean) if self.ink is Ink.LETTERS else view


def _letter_attempts(width: int, height: int) -> list[Attempt]:
    if max(width, height) < TINY_SIDE:
        return []
    level = (max(width, height) // (SMALL_SIDE + 1)).bit_length()
    sharp, halved = ScaleLevel(level, 2), ScaleLevel(level + 1, 0)
    return [
        Attempt(rung, effort, Ink.LETTERS, threshold, lean=lean)
        for rung, effort, threshold, lean in (
            (sharp, LETTERS, 1.0, 1.0),
            (halved, FRAGMENT, 1.0, 1.0),
            (sharp, FRAGMENT, 0.75, 1.25),
            (sharp, FRAGMENT, 1.3, 0.8),
            (halved, FRAGMENT, 1.35, 1.25),
            (halved, FRAGMENT, 0.7, 0.8),
            (sharp, FRAGMENT, 1.0, 0.4),
        )
    ]


@lru_cache(maxsize=8)
def _all(width: int, height: int) -> tuple[Attempt, ...]:
    """Every attempt worth making on a frame of this size."""
    # Photographs of many megapixels show a page at the same few sizes, in more pixels.
    up = max(math.floor(math.log2(max(width, height) / USUAL_SIDE) + 0.25), 0)
    finest, fine, small, smallish, usual, biggish, big, large, largest = (
        ScaleLevel(level + up, passes)
        for level, passes in (
            (0, 2),
            (0, 4),
            (1, 2),
            (1, 4),
            (1, 6),
            (2, 2),
            (2, 4),
            (3, 2),
            (3, 4),
        )
    )
    turns = [math.pi * eighth / 4 for eighth in range(4)]
    attempts = [
        Attempt(usual, QUICK),
        Attempt(ScaleLevel(2 + up, 0), ink=Ink.KEYPOINTS),
        Attempt(ScaleLevel(1 + up, 0), ink=Ink.KEYPOINTS),
        *(Attempt(rung) for rung in (usual, biggish, small, big, fine, large)),
        *(
            Attempt(rung, THOROUGH, Ink.GLYPHS)
            for rung in (small, fine, smallish, biggish, big, finest)
        ),
        *(Attempt(rung, ink=Ink.LIGHT) for rung in (usual, small, big)),
        *(Attempt(rung, THOROUGH, threshold=FAINT) for rung in (usual, big, biggish, smallish)),
        *(Attempt(rung, THOROUGH) for rung in (smallish, finest, largest)),
        *(Attempt(rung, THOROUGH, Ink.GLYPHS, 0.68) for rung in (finest, fine, small, usual)),
        *(Attempt(biggish, THOROUGH, tilt=Tilt(turn, STEEP)) for turn in turns),
        *(Attempt(smallish, THOROUGH, tilt=Tilt(turn + math.pi / 8, STEEP)) for turn in turns),
        *(Attempt(rung, THOROUGH, threshold=BOLD) for rung in (biggish, small, fine)),
        *(Attempt(rung, ink=Ink.LIGHT) for rung in (fine, large)),
    ]
    # Letters are told apart by a pen's camera, and by any other that is as near.
    place = 2 if max(width, height) <= SMALL_SIDE else len(attempts)
    attempts[place:place] = _letter_attempts(width, height)
    if max(width, height) <= SMALL_SIDE:
        # The usual blur of letters, were the frame to take in 4 to 8 lines.
        rungs = (finest, fine) if max(width, height) < TINY_SIDE else (biggish, big, smallish)
        attempts += [
            Attempt(rung, FRAGMENT, Ink.GLYPHS, threshold)
            for threshold in (1.0, 0.84, 1.3, 0.55)
            for rung in rungs
        ]
    if max(width, height) < TINY_SIDE:  # the lens alone has blurred its letters enough
        attempts[1:1] = [
            Attempt(ScaleLevel(0, passes), FRAGMENT, ink, threshold, enlarged=True)
            for ink, passes, threshold in (
                *((Ink.GLYPHS, passes, bold) for passes in (6, 4, 8) for bold in (1.0, 0.8, 1.25)),
                *((Ink.DARK, 12, bold) for bold in (1.0, 2.0)),
            )
        ]
    if not up:
        attempts += [
            Attempt(rung, THOROUGH, shadowless=True) for rung in (usual, biggish, smallish, big)
        ]
    else:  # a small page far off, or tiny print
        attempts += [Attempt(ScaleLevel(up - 1, 4)), Attempt(ScaleLevel(up - 1, 2))]
    return tuple(attempts)


@lru_cache(maxsize=8)
def close_schedule(width: int, height: int) -> tuple[Attempt, ...]:
    """The schedule, for a camera that is likely to be a few lines from the paper."""
    letters = _letter_attempts(width, height)
    others = [each for each in _all(width, height) if each not in letters]
    if max(width, height) <= SMALL_SIDE:  # no phone's, so it never sees a whole page
        others = [each for each in others if each.effort is FRAGMENT] + others[:2]
    return (*letters, *others)


def first_attempts(frame: Frame) -> Sequence[Attempt]:
    return schedule(frame)[:2]


def schedule(frame: Frame) -> Sequence[Attempt]:
    return _all(*frame.size)
