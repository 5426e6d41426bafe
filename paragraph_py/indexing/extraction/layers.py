"""One page's pixels to its layers of points, chosen by the size of its print and by a budget."""

from __future__ import annotations

from dataclasses import dataclass

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import KEYS
from paragraph_py.features.text_lines import in_lines
from paragraph_py.indexing.extraction.pictures import MAX_KEYPOINTS, Pictures
from paragraph_py.indexing.extraction.scale_levels import Ladder
from paragraph_py.options import Detail
from paragraph_py.pack.points import KEYPOINT_WORDS, Layer, encode_points
from paragraph_py.sources.pages import PageImage

POINT_BYTES, KEY_BYTES = 4.0, 4.7
KEYPOINT_BYTES = KEYPOINT_WORDS * POINT_BYTES + KEYS * KEY_BYTES
PICTURE_BYTES = 11_400  # that a page of pictures may spend in all
# The shares of a page that are picture, at which it is worth any keypoints, and at which it is a
# picture more than a page of words.
SOME_PICTURES, MOSTLY_PICTURES = 0.04, 0.2
AMPLE_WORDS = 110  # in lines; with fewer, many views of a page hold too few to find it by
WORD_LETTERS = 3  # blobs at the scale of letters, in a word
MOST_LANDMARKS = 280  # the largest
FEWEST_KEYPOINTS = 50  # that are worth asking for
MIN_BLOBS = 12  # fewer are not worth a layer


@dataclass(frozen=True)
class Budget:
    """What a level of detail spends on a page."""

    size: int  # bytes; a dense page overruns it rather than lose words
    keyed_share: float  # of the words get a key, at least
    keypoints: int = MAX_KEYPOINTS  # of a page of pictures
    zoom: float = 1  # a renderer moves letters to whole pixels, which tells at the scale of glyphs
    close_up: bool = False  # also hold, beyond the size, what a view of a few lines shows


BUDGETS: dict[Detail, Budget] = {
    "compact": Budget(1700, 0.17, MAX_KEYPOINTS // 2),
    "standard": Budget(4050, 0.6),
    "fine": Budget(6500, 1.0, zoom=2**1.5, close_up=True),
}
FEW_KEYS = 600  # a layer of so few points is keyed in full
FURTHER_KEYED_SHARE = 0.4  # a further layer is worth its points only with this many keys
CONTENTS_ALLOWANCE = 2.1  # for a page of dot leaders, a view of which holds few words
SCAN_ALLOWANCE = 4  # times the budget for a scan or photograph, whose scale and tone are guesses


def _layer(page: PageImage, blobs: Blobs, keyed: int) -> Layer:
    return Layer(encode_points(blobs, max(page.size)), blobs.sigma, blobs.ink, keyed)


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


def _need_of_keypoints(share: float, words: int) -> float:
    """From 0 to 1, for a page with this share of picture and so many words in lines."""
    wordless = max(1 - words / AMPLE_WORDS, 0)
    return min(share / MOSTLY_PICTURES * (0.5 + wordless) + 0.4 * wordless**3, 1)


def page_layers(page: PageImage, detail: Detail) -> list[Layer]:
    """Find a page's layers: blobs for its words, and keypoints for what those do not cover.

    A page that is mostly picture begins with a layer that has no keys: all of its blobs, as the
    landmarks by which hotspots and marks are placed in another edition.
    """
    budget, ladder = BUDGETS[detail], Ladder(page)
    blobs, left = next(ladder.wanted()), float(budget.size)
    pictures = Pictures(page, ladder.unruled.grey(0), ladder.letters, blobs)
    words = pictures.words_of(blobs)
    lined = int(in_lines(words).sum())
    if lined < AMPLE_WORDS:  # its words may have run into lines, but then their letters show
        lined = max(lined, int(in_lines(pictures.words_of(ladder.letters)).sum()) // WORD_LETTERS)
    is_picture = pictures.share >= MOSTLY_PICTURES
    if page.scanned and not is_picture:
        left = max(left, SCAN_ALLOWANCE * min(budget.size, BUDGETS["standard"].size))
    elif detail != "compact" and ladder.has_leaders():
        left *= CONTENTS_ALLOWANCE

    first, last = [], []
    wanted = round(budget.keypoints * _need_of_keypoints(pictures.share, lined))
    if wanted >= FEWEST_KEYPOINTS and len(keypoints := pictures.keypoints(wanted)) >= MIN_BLOBS:
        last = [_layer(page, keypoints, len(keypoints))]
        left = min(left, PICTURE_BYTES - KEYPOINT_BYTES * len(keypoints)) if is_picture else left
    if pictures.share >= SOME_PICTURES and (lined < AMPLE_WORDS or 2 * len(words) < len(blobs)):
        landmarks = next(Ladder(page, erase_rules=False).wanted())
        landmarks = landmarks.subset((-landmarks.areas).argsort()[:MOST_LANDMARKS])
        first = [_layer(page, landmarks, 0)] if len(landmarks) else []
        left -= POINT_BYTES * len(landmarks)
    if last and first and lined < MIN_BLOBS:
        return [*first, *last]
    return [*first, *_blob_layers(page, ladder, pictures, budget, left), *last]
