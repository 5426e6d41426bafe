"""One page's pixels to its layers of points, chosen by the size of its print and by a budget."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from paragraph_py.features.blobs import Blobs, Ink, Pyramid, ScaleLevel
from paragraph_py.features.keypoints import KEYS
from paragraph_py.features.leaders import without_leaders
from paragraph_py.features.lines import in_lines
from paragraph_py.features.rings import RING
from paragraph_py.features.rules import ACROSS, ALONG, without_rules
from paragraph_py.geometry import Mask
from paragraph_py.indexing.pictures import MOST_KEYPOINTS, Pictures
from paragraph_py.options import Detail
from paragraph_py.pack.points import KEYPOINT_WORDS, Layer, encode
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
MIN_DARK_SHARE = 0.02  # of a page, before light print is looked for
LIGHT_BACKGROUND = 0.7  # of the paper's brightness: light print lies on something darker
LARGE_PRINT = 2  # rungs above book print's, from which a letter's stroke is as long as a rule
POINT_BYTES, KEY_BYTES = 4.0, 4.7
KEYPOINT_BYTES = KEYPOINT_WORDS * POINT_BYTES + KEYS * KEY_BYTES
PICTURE_BYTES = 11_500  # that a page of pictures may spend in all
# The share of a page that words leave uncovered, at which it gets keypoints, and all that it can.
SOME_PICTURES, ALL_PICTURES = 0.04, 0.2
FEW_WORDS = 90  # in lines; with fewer, many views of a page hold too few to find it by
MIN_BLOBS = 12  # fewer are not worth a layer


@dataclass(frozen=True)
class Budget:
    """What a level of detail spends on a page."""

    size: int  # bytes; a dense page overruns it rather than lose words
    keyed_share: float  # of the words get a key, at least
    keypoints: int = MOST_KEYPOINTS  # of a page of pictures
    zoom: float = 1  # a renderer moves letters to whole pixels, which tells at the scale of glyphs
    close_up: bool = False  # also hold, beyond the size, what a view of a few lines shows


BUDGETS: dict[Detail, Budget] = {
    "compact": Budget(1700, 0.17, MOST_KEYPOINTS // 2),
    "standard": Budget(4200, 0.6),
    "fine": Budget(6500, 1.0, zoom=2**1.5, close_up=True),
}
# A sharp view of a few lines shows letters, and a coarse one their cores. These shares get keys.
LETTERS_KEYED, CORES_KEYED = 0.6, 0.6
FEW_KEYS = 600  # a layer of so few points is keyed in full
LETTERS_SCALE = ScaleLevel(0, 4)
FURTHER_KEYED_SHARE = 0.4  # a further layer is worth its points only with this many keys
CONTENTS_ALLOWANCE = 2.1  # for a page of dot leaders, a view of which holds few words
MANY_DOTS = 150
MERGED_SHARE = 0.6  # of a rung's blobs are left, at most, once a size of print has run into words
SCAN_ALLOWANCE = 4  # times the budget for a scan or photograph, whose scale and tone are guesses


def _typical_area(blobs: Blobs) -> float:
    """The median blob's area in square sigmas, each counted by its width, roughly."""
    areas = np.sort(blobs.areas) / blobs.sigma**2
    weights = np.cumsum(np.minimum(areas, LEADER_AREA) ** 2)
    return float(areas[weights.searchsorted(weights[-1] / 2)]) if len(areas) else 0.0


class _Ladder:
    """A page's blobs at any rung, in the page's unit."""

    def __init__(self, page: PageImage, pictures: Pictures) -> None:
        self._page, self._pictures = page, pictures
        self._pyramid = Pyramid(page.grey)
        lengths = (int(each * page.usual_sigma) + 1 for each in (ALONG, ACROSS))
        self._unruled = Pyramid(without_rules(page.grey, *lengths))
        misfit = np.abs(np.log([scale.sigma / page.usual_sigma for scale in LADDER]))
        self._usual_step = max(int(misfit.argmin()), 1)
        self._found: dict[tuple[int, Ink], Blobs] = {}

    def blobs(self, step: int, ink: Ink = Ink.DARK) -> Blobs:
        if (step, ink) not in self._found:
            as_is = ink is Ink.LIGHT or step >= self._usual_step + LARGE_PRINT
            pyramid = self._pyramid if as_is else self._unruled
            found = without_leaders(pyramid.blobs(LADDER[step], ink, PAGE_THRESHOLD))
            if ink is Ink.LIGHT:
                found = found.subset(self._on_dark(found))
            self._found[step, ink] = self._pictures.words_of(found.scaled(1 / self._page.scale))
        return self._found[step, ink]

    def _on_dark(self, blobs: Blobs) -> Mask:
        """Tell light print from the gaps in dark print."""
        level = min(round(math.log2(blobs.sigma * 8)), 6)
        return self._pyramid.brightness(blobs.xy, level) < LIGHT_BACKGROUND * 255

    def has_leaders(self) -> bool:
        """Whether this is a contents page or an index, most of which is dots."""
        with_dots = self._unruled.blobs(LADDER[max(self._usual_step - 2, 0)])
        return len(with_dots) - len(without_leaders(with_dots)) > MANY_DOTS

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
        letters = self._unruled.blobs(LETTERS_SCALE, Ink.LETTERS, PAGE_THRESHOLD)
        yield without_leaders(letters).scaled(1 / self._page.scale), LETTERS_KEYED
        yield self.blobs(max(self.word_step(Ink.DARK) - 2, 0), Ink.GLYPHS), CORES_KEYED

    def wanted(self) -> Iterator[Blobs]:
        """Every layer worth having, the words first."""
        dark = self.dark_share()
        light = dark > 0.5 and len(self.blobs(3, Ink.LIGHT)) > len(self.blobs(3))
        main = Ink.LIGHT if light else Ink.DARK
        words = self.word_step(main)
        # A scan's words may lie a rung off the guess, so for it those rungs come before glyphs.
        own_first = light or self._page.scanned
        choices = [(0, main), *sorted(FURTHER, key=lambda choice: own_first and choice[1] != main)]
        for step, ink in dict.fromkeys((max(words + offset, 0), ink) for offset, ink in choices):
            if step < len(LADDER) and (ink is not Ink.LIGHT or dark > MIN_DARK_SHARE):
                yield self.blobs(step, ink)


def _blob_layers(page: PageImage, ladder: _Ladder, budget: Budget, left: float) -> list[Layer]:
    """A page's words, and then as many other layers as `left` bytes allow."""
    layers: list[Layer] = []
    for blobs in ladder.wanted():
        share = FURTHER_KEYED_SHARE if layers else budget.keyed_share
        affordable = int((left - POINT_BYTES * len(blobs)) / KEY_BYTES)
        if len(blobs) < MIN_BLOBS or (layers and affordable < share * len(blobs)):
            continue
        keyed = min(len(blobs), max(affordable, int(share * len(blobs))))
        layers.append(Layer(encode(blobs, max(page.size)), blobs.sigma, blobs.ink, keyed))
        left -= POINT_BYTES * len(blobs) + KEY_BYTES * keyed
        if left < 0.15 * budget.size:
            break
    more: list[tuple[Blobs, float]] = []
    if page.poster and layers:
        more += [(blobs, 1.0) for blobs in ladder.larger_print(next(ladder.wanted()))]
    if budget.close_up and layers:
        more += ladder.close_up()
    held = {(layer.sigma, layer.ink) for layer in layers}
    for blobs, share in more:
        if (blobs.sigma, blobs.ink) not in held and len(blobs) > RING:
            keyed = min(len(blobs), max(int(share * len(blobs)), FEW_KEYS))
            layers.append(Layer(encode(blobs, max(page.size)), blobs.sigma, blobs.ink, keyed))
    return layers


def page_layers(page: PageImage, detail: Detail) -> list[Layer]:
    """Find a page's layers: blobs for its words, and keypoints for what those do not cover."""
    budget, pictures = BUDGETS[detail], Pictures(page.grey, page.scale)
    ladder, left = _Ladder(page, pictures), float(budget.size)
    words = next(ladder.wanted())
    uncovered = pictures.uncovered(words)
    share, few_words = float(uncovered.mean()), in_lines(words).sum() < FEW_WORDS
    if page.scanned:
        left = max(left, SCAN_ALLOWANCE * min(budget.size, BUDGETS["standard"].size))
    elif detail != "compact" and ladder.has_leaders():
        left *= CONTENTS_ALLOWANCE
    if share < SOME_PICTURES and not few_words:
        return _blob_layers(page, ladder, budget, left)
    wanted = round(budget.keypoints * min(share / ALL_PICTURES + few_words / 2, 1))
    keypoints = pictures.keypoints(wanted, uncovered)
    if few_words:
        left = min(left, PICTURE_BYTES - KEYPOINT_BYTES * len(keypoints))
    layers = _blob_layers(page, ladder, budget, left)
    if len(keypoints) >= MIN_BLOBS:
        codes = encode(keypoints, max(page.size))
        layers.append(Layer(codes, keypoints.sigma, Ink.KEYPOINTS, len(keypoints)))
    return layers
