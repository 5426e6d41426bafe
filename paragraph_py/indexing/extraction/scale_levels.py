"""A page's blobs at each scale level, and the choice of the levels that suit its print."""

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

PAGE_THRESHOLD = 1.38  # for ink; higher than a frame's, since a lens takes some contrast away
SCALE_LEVELS = [ScaleLevel(level, passes) for level in range(5) for passes in (2, 4)]
# Square sigmas: the typical blob's area while blobs are words. Past that, it halves at each level.
WORD_AREAS = (38.0, 100.0)
LEADER_AREA = 25.0  # square sigmas; blobs this small say nothing of the print's size
# The layers besides the words, the most useful first: levels above the words' level, and the ink.
EXTRA_LAYERS = (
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
LARGE_PRINT = 2  # levels above book print's, from which a letter's stroke is as long as a rule
# A sharp view of a few lines shows letters, and a coarse one their cores. These shares get keys.
LETTERS_KEYED, CORES_KEYED = 0.6, 0.6
LETTERS_SCALE = ScaleLevel(0, 4)
MANY_DOTS = 150  # of dot leaders, on a contents page or an index
MERGED_SHARE = 0.6  # of a level's blobs are left, at most, once letters have merged into words
SETTLED_SHARE = 0.8  # if more of a level's blobs are left at the next, they were words already


def _typical_area(blobs: Blobs) -> float:
    """Return the median blob area in square sigmas, giving tiny blobs little weight."""
    areas = np.sort(blobs.areas) / blobs.sigma**2
    weights = np.cumsum(np.minimum(areas, LEADER_AREA) ** 2)
    return float(areas[weights.searchsorted(weights[-1] / 2)]) if len(areas) else 0.0


class PageScales:
    """Finds and caches a page's blobs at any of `SCALE_LEVELS`, in the page's unit."""

    def __init__(self, page: PageImage, erase_rules: bool = True) -> None:
        self._page = page
        self._pyramid = self.unruled = Pyramid(page.grey)
        if erase_rules and self.dark_share() <= MOSTLY_DARK:
            lengths = (
                int(each * page.usual_sigma) + 1 for each in (HORIZONTAL_LENGTH, VERTICAL_LENGTH)
            )
            self.unruled = Pyramid(remove_page_rules(page.grey, *lengths))
        errors = np.abs(np.log([scale.sigma / page.usual_sigma for scale in SCALE_LEVELS]))
        self._usual_level = max(int(errors.argmin()), 1)
        self._cache: dict[tuple[int, Ink], Blobs] = {}

    def blobs(self, level: int, ink: Ink = Ink.DARK) -> Blobs:
        """Return the blobs of one ink at an index of `SCALE_LEVELS`, without dot leaders."""
        if (level, ink) not in self._cache:
            keeps_rules = ink is Ink.LIGHT or level >= self._usual_level + LARGE_PRINT
            pyramid = self._pyramid if keeps_rules else self.unruled
            found = remove_dot_leaders(pyramid.blobs(SCALE_LEVELS[level], ink, PAGE_THRESHOLD))
            if ink is Ink.LIGHT:
                found = found.subset(self._background(found) < LIGHT_BACKGROUND)
            elif pyramid is not self._pyramid:
                found = found.subset(self._background(found) > DARK_BACKGROUND)
            self._cache[level, ink] = found.scaled(1 / self._page.scale)
        return self._cache[level, ink]

    def _background(self, blobs: Blobs) -> Floats:
        """Return the brightness around each blob, from 0 to 1.

        It tells real print from the gaps within print of the opposite colour.
        """
        halvings = min(round(math.log2(blobs.sigma * 8)), 6)
        return self._pyramid.brightness(blobs.xy, halvings) / 255

    @cached_property
    def letters(self) -> Blobs:
        """The blobs at the scale of book print's letters, including any dot leaders."""
        found = self.unruled.blobs(SCALE_LEVELS[max(self._usual_level - 2, 0)])
        return found.scaled(1 / self._page.scale)

    def has_leaders(self) -> bool:
        """Return whether this is a contents page or an index, which is mostly dots."""
        return len(self.letters) - len(remove_dot_leaders(self.letters)) > MANY_DOTS

    def dark_share(self) -> float:
        """Return the share of the page that is dark enough to carry light print."""
        return float((self._pyramid.grey(4) < LIGHT_BACKGROUND * 255).mean())

    def word_level(self, ink: Ink) -> int:
        """Return the level at which letters have merged into words, but words are apart."""
        level = usual = self._usual_level
        while (
            level > max(usual - 2, 1) and 0 < _typical_area(self.blobs(level, ink)) < WORD_AREAS[0]
        ):
            level -= 1
        while usual <= level < len(SCALE_LEVELS) - 1:
            here, above = self.blobs(level, ink), self.blobs(level + 1, ink)
            if _typical_area(above) < WORD_AREAS[1] or len(above) > SETTLED_SHARE * len(here):
                break
            level += 1
        return level

    def larger_print_layers(self, first: Blobs) -> Iterator[Blobs]:
        """Yield a poster's larger words: each higher level where many blobs merge."""
        last = first
        for level in range(self.word_level(first.ink) + 1, len(SCALE_LEVELS)):
            blobs = self.blobs(level, first.ink)
            if RING < len(blobs) < MERGED_SHARE * len(last):
                yield (last := blobs)

    def close_up_layers(self) -> Iterator[tuple[Blobs, float]]:
        """Yield the layers for views of a few lines, each with its share to key."""
        letters = self.unruled.blobs(LETTERS_SCALE, Ink.LETTERS, PAGE_THRESHOLD)
        yield remove_dot_leaders(letters).scaled(1 / self._page.scale), LETTERS_KEYED
        yield self.blobs(max(self.word_level(Ink.DARK) - 2, 0), Ink.GLYPHS), CORES_KEYED

    def candidate_layers(self) -> Iterator[Blobs]:
        """Yield every layer that is worth storing, the words first."""
        dark = self.dark_share()
        light = dark > MOSTLY_DARK and len(self.blobs(3, Ink.LIGHT)) > len(self.blobs(3))
        main = Ink.LIGHT if light else Ink.DARK
        words = self.word_level(main)
        # A scan's words may be a level off the guess, so those levels come before its glyphs.
        main_ink_first = light or self._page.scanned
        choices = [
            (0, main),
            *sorted(EXTRA_LAYERS, key=lambda choice: main_ink_first and choice[1] != main),
        ]
        for level, ink in dict.fromkeys((max(words + offset, 0), ink) for offset, ink in choices):
            if level < len(SCALE_LEVELS) and (ink is not Ink.LIGHT or dark > MIN_DARK_SHARE):
                yield self.blobs(level, ink)
