"""One page's pixels to its layers of points, chosen by the size of its print and by a budget."""

from __future__ import annotations

from dataclasses import dataclass

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import KEYS
from paragraph_py.features.lines import in_lines
from paragraph_py.indexing.ladder import Ladder
from paragraph_py.indexing.pictures import MOST_KEYPOINTS, Pictures
from paragraph_py.options import Detail
from paragraph_py.pack.points import KEYPOINT_WORDS, Layer, encode
from paragraph_py.sources.pages import PageImage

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
FEW_KEYS = 600  # a layer of so few points is keyed in full
FURTHER_KEYED_SHARE = 0.4  # a further layer is worth its points only with this many keys
CONTENTS_ALLOWANCE = 2.1  # for a page of dot leaders, a view of which holds few words
SCAN_ALLOWANCE = 4  # times the budget for a scan or photograph, whose scale and tone are guesses


def _layer(page: PageImage, blobs: Blobs, keyed: int) -> Layer:
    return Layer(encode(blobs, max(page.size)), blobs.sigma, blobs.ink, keyed)


def _blob_layers(
    page: PageImage, ladder: Ladder, pictures: Pictures, budget: Budget, left: float
) -> list[Layer]:
    """A page's words, and then as many other layers as `left` bytes allow."""
    layers: list[Layer] = []
    for blobs in map(pictures.words_of, ladder.wanted()):
        share = FURTHER_KEYED_SHARE if layers else budget.keyed_share
        affordable = int((left - POINT_BYTES * len(blobs)) / KEY_BYTES)
        if len(blobs) < MIN_BLOBS or (layers and affordable < share * len(blobs)):
            continue
        keyed = min(len(blobs), max(affordable, int(share * len(blobs))))
        layers.append(_layer(page, blobs, keyed))
        left -= POINT_BYTES * len(blobs) + KEY_BYTES * keyed
        if left < 0.15 * budget.size:
            break
    more: list[tuple[Blobs, float]] = []
    if page.poster and layers:
        more += [(blobs, 1.0) for blobs in ladder.larger_print(next(ladder.wanted()))]
    if budget.close_up and layers:
        more += ladder.close_up()
    held = {(layer.sigma, layer.ink) for layer in layers}
    for found, share in more:
        blobs = pictures.words_of(found)
        if (blobs.sigma, blobs.ink) not in held and len(blobs) >= MIN_BLOBS:
            keyed = min(len(blobs), max(int(share * len(blobs)), FEW_KEYS))
            layers.append(_layer(page, blobs, keyed))
    return layers


def page_layers(page: PageImage, detail: Detail) -> list[Layer]:
    """Find a page's layers: blobs for its words, and keypoints for what those do not cover.

    A page that is mostly picture begins with a layer that has no keys: all of its blobs, as the
    landmarks by which hotspots and marks are placed in another edition.
    """
    budget, ladder = BUDGETS[detail], Ladder(page)
    pictures = Pictures(page.grey, ladder.unruled.grey(0), page.scale)
    blobs, left = next(ladder.wanted()), float(budget.size)
    words = pictures.words_of(blobs)
    uncovered = pictures.uncovered(words)
    share, few_words = float(uncovered.mean()), in_lines(words).sum() < FEW_WORDS
    if page.scanned:
        left = max(left, SCAN_ALLOWANCE * min(budget.size, BUDGETS["standard"].size))
    elif detail != "compact" and ladder.has_leaders():
        left *= CONTENTS_ALLOWANCE
    if share < SOME_PICTURES and not few_words:
        return _blob_layers(page, ladder, pictures, budget, left)

    first, last = [], []
    wanted = round(budget.keypoints * min(share / ALL_PICTURES + few_words / 2, 1))
    if len(keypoints := pictures.keypoints(wanted, uncovered)) >= MIN_BLOBS:
        last = [_layer(page, keypoints, len(keypoints))]
    if share >= SOME_PICTURES and (few_words or 2 * len(words) < len(blobs)):
        landmarks = next(Ladder(page, erase_rules=False).wanted())
        first = [_layer(page, landmarks, 0)] if len(landmarks) else []
    if few_words:
        spent = KEYPOINT_BYTES * len(keypoints) + POINT_BYTES * sum(len(e.codes) for e in first)
        left = min(left, PICTURE_BYTES - spent)
    return [*first, *_blob_layers(page, ladder, pictures, budget, left), *last]
