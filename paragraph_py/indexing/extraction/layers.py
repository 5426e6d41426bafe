"""Turning one page's pixels into layers of points, chosen by its print's size and by a budget."""

from __future__ import annotations

from dataclasses import dataclass

from paragraph_py.features.blobs import Blobs
from paragraph_py.features.keypoints import KEYS
from paragraph_py.features.text_lines import in_lines
from paragraph_py.indexing.extraction.pictures import MAX_KEYPOINTS, PictureMap
from paragraph_py.indexing.extraction.scale_levels import PageScales
from paragraph_py.options import Detail
from paragraph_py.pack.points import KEYPOINT_WORDS, Layer, encode_points
from paragraph_py.sources.pages import PageImage

POINT_BYTES, KEY_BYTES = 4.0, 4.7  # in a pack; a key's include its share of the table's index
KEYPOINT_BYTES = KEYPOINT_WORDS * POINT_BYTES + KEYS * KEY_BYTES
PICTURE_BYTES = 11_400  # the budget for a page that is mostly picture
SOME_PICTURES = 0.04  # the share of a page that is picture, from which it may get landmarks
MOSTLY_PICTURES = 0.2  # the share from which it is a picture more than a page of words
AMPLE_WORDS = 110  # in lines; with fewer, many views of a page hold too few to find it by
WORD_LETTERS = 3  # blobs at the scale of letters, in a typical word
MAX_LANDMARKS = 280  # the largest blobs are kept
MIN_KEYPOINTS = 50  # fewer are not worth detecting
MIN_BLOBS = 12  # fewer are not worth a layer
MIN_BUDGET_LEFT = 0.15  # of the budget; with less left, no further layer is tried


@dataclass(frozen=True)
class Budget:
    """What one level of detail spends on a page."""

    size: int  # bytes; a dense page overruns it rather than lose words
    keyed_share: float  # the least share of the words that get keys
    keypoints: int = MAX_KEYPOINTS  # on a page of pictures
    zoom: float = 1  # of the rendering; letters snap to whole pixels, which moves small blobs
    close_up: bool = False  # whether to add, beyond `size`, the layers for views of a few lines


BUDGETS: dict[Detail, Budget] = {
    "compact": Budget(1700, 0.17, MAX_KEYPOINTS // 2),
    "standard": Budget(4050, 0.6),
    "fine": Budget(6500, 1.0, zoom=2**1.5, close_up=True),
}
MIN_EXTRA_KEYS = 600  # for a layer that is added beyond the budget, if it has that many points
EXTRA_KEYED_SHARE = 0.4  # a layer besides the words is worth storing only with this share keyed
CONTENTS_BUDGET_FACTOR = 2.1  # for a page of dot leaders, since a view of it holds few words
SCAN_BUDGET_FACTOR = 4  # for a scan or a photograph, whose scale and tone are only guesses


def _encode_layer(page: PageImage, blobs: Blobs, keyed: int) -> Layer:
    return Layer(encode_points(blobs, max(page.size)), blobs.sigma, blobs.ink, keyed)


def _blob_layers(
    page: PageImage, scales: PageScales, pictures: PictureMap, budget: Budget, bytes_left: float
) -> list[Layer]:
    """Return a page's layer of words, and as many other layers as `bytes_left` allows."""
    layers: list[Layer] = []
    for blobs in map(pictures.without_picture_blobs, scales.candidate_layers()):
        share = EXTRA_KEYED_SHARE if layers else budget.keyed_share
        affordable = int((bytes_left - POINT_BYTES * len(blobs)) / KEY_BYTES)
        if len(blobs) < MIN_BLOBS or (layers and affordable < share * len(blobs)):
            continue
        keyed = min(len(blobs), max(affordable, int(share * len(blobs))))
        layers.append(_encode_layer(page, blobs, keyed))
        bytes_left -= POINT_BYTES * len(blobs) + KEY_BYTES * keyed
        if bytes_left < MIN_BUDGET_LEFT * budget.size:
            break
    beyond_budget: list[tuple[Blobs, float]] = []
    if page.poster and layers:
        beyond_budget += [
            (blobs, 1.0) for blobs in scales.larger_print_layers(next(scales.candidate_layers()))
        ]
    if budget.close_up and layers:
        beyond_budget += scales.close_up_layers()
    stored = {(layer.sigma, layer.ink) for layer in layers}
    for found, share in beyond_budget:
        blobs = pictures.without_picture_blobs(found)
        if (blobs.sigma, blobs.ink) not in stored and len(blobs) >= MIN_BLOBS:
            keyed = min(len(blobs), max(int(share * len(blobs)), MIN_EXTRA_KEYS))
            layers.append(_encode_layer(page, blobs, keyed))
    return layers


def _keypoint_need(share: float, words: int) -> float:
    """Return the share of its keypoints that a page needs, from 0 to 1.

    `share` is how much of the page is picture, and `words` how many words it has in lines.
    """
    wordless = max(1 - words / AMPLE_WORDS, 0)
    return min(share / MOSTLY_PICTURES * (0.5 + wordless) + 0.4 * wordless**3, 1)


def _count_words_in_lines(words: Blobs, scales: PageScales, pictures: PictureMap) -> int:
    count = int(in_lines(words).sum())
    if count >= AMPLE_WORDS:
        return count
    # Words may have merged into whole lines at this scale, but then their letters still show.
    letters = pictures.without_picture_blobs(scales.letters)
    return max(count, int(in_lines(letters).sum()) // WORD_LETTERS)


def _page_bytes(page: PageImage, detail: Detail, scales: PageScales, is_picture: bool) -> float:
    """Return the bytes that a page may spend: more for a scan, and for a contents page."""
    size = BUDGETS[detail].size
    if page.scanned and not is_picture:
        return max(size, SCAN_BUDGET_FACTOR * min(size, BUDGETS["standard"].size))
    if detail != "compact" and scales.has_leaders():
        return size * CONTENTS_BUDGET_FACTOR
    return size


def _keypoint_layers(page: PageImage, pictures: PictureMap, count: int) -> list[Layer]:
    """Return a layer of up to `count` keypoints, or none if there would be too few."""
    if count < MIN_KEYPOINTS or len(keypoints := pictures.find_keypoints(count)) < MIN_BLOBS:
        return []
    return [_encode_layer(page, keypoints, len(keypoints))]


def _landmark_layers(page: PageImage) -> list[Layer]:
    """Return a layer of a page's largest blobs, without keys, or none if the page is blank."""
    blobs = next(PageScales(page, erase_rules=False).candidate_layers())
    landmarks = blobs.subset((-blobs.areas).argsort()[:MAX_LANDMARKS])
    return [_encode_layer(page, landmarks, 0)] if len(landmarks) else []


def page_layers(page: PageImage, detail: Detail) -> list[Layer]:
    """Return a page's layers: blobs for its words, and keypoints for what those do not cover.

    A page that is mostly picture begins with a layer that has no keys. Its blobs are the landmarks
    by which hotspots and marks are placed in another edition.
    """
    budget, scales = BUDGETS[detail], PageScales(page)
    blobs = next(scales.candidate_layers())
    pictures = PictureMap(page, scales.unruled.grey(0), scales.letters, blobs)
    words = pictures.without_picture_blobs(blobs)
    word_count = _count_words_in_lines(words, scales, pictures)
    is_picture = pictures.share >= MOSTLY_PICTURES
    bytes_left = _page_bytes(page, detail, scales, is_picture)

    keypoint_count = round(budget.keypoints * _keypoint_need(pictures.share, word_count))
    keypoints = _keypoint_layers(page, pictures, keypoint_count)
    if keypoints and is_picture:
        bytes_left = min(bytes_left, PICTURE_BYTES - KEYPOINT_BYTES * keypoints[0].keyed)

    has_few_words = word_count < AMPLE_WORDS or 2 * len(words) < len(blobs)
    landmarks = _landmark_layers(page) if pictures.share >= SOME_PICTURES and has_few_words else []
    bytes_left -= POINT_BYTES * sum(len(layer.points) for layer in landmarks)

    if keypoints and landmarks and word_count < MIN_BLOBS:
        return [*landmarks, *keypoints]
    return [*landmarks, *_blob_layers(page, scales, pictures, budget, bytes_left), *keypoints]
