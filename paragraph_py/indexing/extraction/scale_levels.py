"""A page's blobs on a ladder of scales, and which of its rungs suit the page's print."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.features.dot_leaders import remove_dot_leaders
from paragraph_py.features.pyramid import Pyramid, ScaleLevel
from paragraph_py.features.rings import RING
from paragraph_py.features.rules import HORIZONTAL_LENGTH, VERTICAL_LENGTH, remove_page_rules
from paragraph_py.geometry import Floats
from paragraph_py.sources.pages import PageImage

PAGE_THRESHOLD = 1.38  # a threshold above a frame's, since a lens takes some contrast away
LADDER = [ScaleLevel(level, passes) for level in range(5) for passes in (2, 4)]
# Square sigmas: the typical blob while blobs are words. Past that, it halves with each rung.
WORD_AREAS = (38.0, 100.0)
LEADER_AREA = 25.0  # square sigmas; blobs this small say nothing of the print's size
# Further layers, the most useful first, in rungs from the words.
FURTHER = (
    (-2, Ink.GLYPHS),
    (0, Ink.LIGHT),
    (-1, Ink.DARK),
    (-2, Ink.LIGHT),
    (1, Ink.DARK),
    (-2, Ink.DARK),
    (-3, Ink.GLYPHS),
    (-3, Ink.LIGHT),
    (2, Ink.DARK),
)
MOSTLY_DARK = 0.5  # of a page, whose main print may then be light
DARK_BACKGROUND = 0.4  # of the paper's brightness: dark print lies on something lighter
MIN_DARK_SHARE = 0.02  # of a page, before light print is looked for
LIGHT_BACKGROUND = 0.7  # of the paper's brightness: light print lies on something darker
LARGE_PRINT = 2  # rungs above book print's, from which a letter's stroke is as long as a rule
# A sharp view of a few lines shows letters, and a coarse one their cores. These shares get keys.
LETTERS_KEYED, CORES_KEYED = 0.6, 0.6
LETTERS_SCALE = ScaleLevel(0, 4)
MANY_DOTS = 150
MERGED_SHARE = 0.6  # of a rung's blobs are left, at most, once a size of print has run into words


def _typical_area(blobs: Blobs) -> float:
    """The median blob's area in square sigmas, each counted by its width, roughly."""
    areas = np.sort(blobs.areas) / blobs.sigma**2
    weights = np.cumsum(np.minimum(areas, LEADER_AREA) ** 2)
    return float(areas[weights.searchsorted(weights[-1] / 2)]) if len(areas) else 0.0


class Ladder:
    """A page's blobs at any rung, in the page's unit."""

    def __init__(self, page: PageImage, erase_rules: bool = True) -> None:
        self._page = page
        self._pyramid = self.unruled = Pyramid(page.grey)
        if erase_rules and self.dark_share() <= MOSTLY_DARK:
            lengths = (
                int(each * page.usual_sigma) + 1 for each in (HORIZONTAL_LENGTH, VERTICAL_LENGTH)
            )
            self.unruled = Pyramid(remove_page_rules(page.grey, *lengths))
        misfit = np.abs(np.log([scale.sigma / page.usual_sigma for scale in LADDER]))
        self._usual_step = max(int(misfit.argmin()), 1)
        self._found: dict[tuple[int, Ink], Blobs] = {}

    def blobs(self, step: int, ink: Ink = Ink.DARK) -> Blobs:
        if (step, ink) not in self._found:
            as_is = ink is Ink.LIGHT or step >= self._usual_step + LARGE_PRINT
            pyramid = self._pyramid if as_is else self.unruled
            found = remove_dot_leaders(pyramid.blobs(LADDER[step], ink, PAGE_THRESHOLD))
            if ink is Ink.LIGHT:
                found = found.subset(self._ground(found) < LIGHT_BACKGROUND)
            elif pyramid is not self._pyramid:
                found = found.subset(self._ground(found) > DARK_BACKGROUND)
            self._found[step, ink] = found.scaled(1 / self._page.scale)
        return self._found[step, ink]

    def _ground(self, blobs: Blobs) -> Floats:
        """From 0 to 1, the brightness around blobs: it tells print from the gaps in other print."""
        level = min(round(math.log2(blobs.sigma * 8)), 6)
        return self._pyramid.brightness(blobs.xy, level) / 255

    @cached_property
    def letters(self) -> Blobs:
        """The blobs at the scale of book print's letters, with any dot leaders."""
        found = self.unruled.blobs(LADDER[max(self._usual_step - 2, 0)])
        return found.scaled(1 / self._page.scale)

    def has_leaders(self) -> bool:
        """Whether this is a contents page or an index, most of which is dots."""
        return len(self.letters) - len(remove_dot_leaders(self.letters)) > MANY_DOTS

    def dark_share(self) -> float:
        """How much of the page could carry light print."""
        return float((self._pyramid.grey(4) < LIGHT_BACKGROUND * 255).mean())

    def word_step(self, ink: Ink) -> int:
        """The rung at which letters have run together and words have not."""
        step = usual = self._usual_step
        while step > max(usual - 2, 1) and 0 < _typical_area(self.blobs(step, ink)) < WORD_AREAS[0]:
            step -= 1
        while usual <= step < len(LADDER) - 1:
            here, above = self.blobs(step, ink), self.blobs(step + 1, ink)
            if _typical_area(above) < WORD_AREAS[1] or len(above) > 0.8 * len(here):
                break
            step += 1
        return step

    def larger_print(self, first: Blobs) -> Iterator[Blobs]:
        """A poster's larger words: each rung above its first layer at which many blobs merge."""
        last = first
        for step in range(self.word_step(first.ink) + 1, len(LADDER)):
            blobs = self.blobs(step, first.ink)
            if RING < len(blobs) < MERGED_SHARE * len(last):
                yield (last := blobs)

    def close_up(self) -> Iterator[tuple[Blobs, float]]:
        """The layers for views of a few lines, each with the share of it that gets keys."""
        letters = self.unruled.blobs(LETTERS_SCALE, Ink.LETTERS, PAGE_THRESHOLD)
        yield remove_dot_leaders(letters).scaled(1 / self._page.scale), LETTERS_KEYED
        yield self.blobs(max(self.word_step(Ink.DARK) - 2, 0), Ink.GLYPHS), CORES_KEYED

    def wanted(self) -> Iterator[Blobs]:
        """Every layer worth having, the words first."""
        dark = self.dark_share()
        light = dark > MOSTLY_DARK and len(self.blobs(3, Ink.LIGHT)) > len(self.blobs(3))
        main = Ink.LIGHT if light else Ink.DARK
        words = self.word_step(main)
        # A scan's words may lie a rung off the guess, so for it those rungs come before glyphs.
        own_first = light or self._page.scanned
        choices = [(0, main), *sorted(FURTHER, key=lambda choice: own_first and choice[1] != main)]
        for step, ink in dict.fromkeys((max(words + offset, 0), ink) for offset, ink in choices):
            if step < len(LADDER) and (ink is not Ink.LIGHT or dark > MIN_DARK_SHARE):
                yield self.blobs(step, ink)
