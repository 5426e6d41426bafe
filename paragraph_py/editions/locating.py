"""Making the anchor for a place, and finding an anchor's place in any edition."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paragraph_py.content.words import Rect, bounding_rect
from paragraph_py.editions import landmarks, quotes
from paragraph_py.editions.anchor import Anchor, Location, Selector
from paragraph_py.editions.edition import Edition, EditionPage, cached_in_edition
from paragraph_py.editions.rects import points_inside, rect_centres
from paragraph_py.editions.respacing import respace_anchor
from paragraph_py.editions.text import Hashes

DOCUMENT_SKETCH = 16  # phrases stored of the whole document
# The share of the phrases of an anchor's page, or of its document, that another edition must have:
# if the file has the same name, and if it does not.
SAME_DOCUMENT, SAME_DOCUMENT_RENAMED = 0.35, 0.6


def _nearest_token(page: EditionPage, rect: Rect) -> int | None:
    starts, stops = page.text.spans.T
    if not len(tokens := (stops > starts).nonzero()[0]):
        return None
    boxes = page.word_rects.reshape(-1, 2, 2)[starts[tokens]]
    centre = rect_centres([rect])[0]
    return int(tokens[np.hypot(*(centre.clip(boxes[:, 0], boxes[:, 1]) - centre).T).argmin()])


def _is_in_margin(page: EditionPage, rect: Rect) -> bool:
    """Return whether a rectangle's centre is to one side of all the words near its height."""
    reach = page.size[1] / 10
    level = [w.rect for w in page.words if rect[1] - reach < w.rect[1] < rect[3] + reach]
    left, _, right, _ = bounding_rect(level) if level else (0, 0, 0, 0)
    return not left < (rect[0] + rect[2]) / 2 < right


@cached_in_edition
def _document_sketch(edition: Edition) -> Hashes:
    lowest = np.concatenate([each.text.phrases[:DOCUMENT_SKETCH] for each in edition.pages])
    return np.array(sorted(set(lowest.tolist()))[:DOCUMENT_SKETCH], np.uint32)


def _is_sought_by_landmarks(anchor: Anchor, edition: Edition, *, on_words: bool) -> bool:
    """Return whether the search for an anchor's place tries its blobs before its words."""
    return not (anchor.quote.words and edition.has_text) or (anchor.is_pictorial and not on_words)


def make_anchor(
    edition: Edition,
    page: int,
    rect: Rect,
    tokens: Sequence[int] = (),
    *,
    target: Edition | None = None,
) -> Anchor:
    """Return the anchor for a place on a page.

    Args:
        edition: the whole document, or the pages around this one.
        page: an index into `edition.pages`.
        rect: around the thing that is anchored.
        tokens: the consecutive tokens that it covers. With none, it follows the nearest word.
        target: the only edition in which it will be sought, if that is known. The slow search for
            repeated landmarks is then left out, unless the result will be needed.
    """
    anchor_page, on_words = edition.pages[page], bool(tokens)
    points = landmarks.choose_landmarks(edition, page, rect)
    on_picture = points_inside(points, [rect]).sum() >= landmarks.MIN_LANDMARKS
    quote, repetitions, in_margin = Selector(anchor_page.number, "", "", "", rect), None, False
    if not tokens and (nearest := _nearest_token(anchor_page, rect)) is not None:
        tokens, in_margin = [nearest], _is_in_margin(anchor_page, rect)
    if tokens:
        quote = quotes.make_selector(edition, page, tokens[0], tokens[-1])
        repetitions = quotes.find_repetitions(quote, edition, page, tokens[0])
    anchor = Anchor(
        quote,
        anchor_page.size,
        repetitions or (),
        has_all_repetitions=edition.is_complete,
        document=_document_sketch(edition),
        landmarks=points,
        is_pictorial=not edition.rarest_phrases(page)[1]
        or bool(on_picture and not anchor_page.tokens_under([rect])),
        in_margin=in_margin,
    )
    if target and not _is_sought_by_landmarks(anchor, target, on_words=on_words):
        return anchor
    return replace(anchor, landmarks_repeat=landmarks.do_landmarks_repeat(edition, page, rect))


def _locate_respaced(
    anchor: Anchor, edition: Edition, expected_page: int, known_page: int | None
) -> Location | None:
    """Find an anchor whose text an earlier indexer split into words differently."""
    other = respace_anchor(anchor, edition.vocabulary)
    return quotes.locate_by_words(other, edition, expected_page, known_page) if other else None


def is_same_document(anchor: Anchor, edition: Edition, *, same_name: bool) -> bool:
    """Return whether an edition has enough of an anchor's print to be the same document."""
    sketches = [sketch for sketch in (anchor.quote.sketch, anchor.document) if len(sketch)]
    if not (sketches and edition.has_text):
        return same_name or landmarks.find_page_by_landmarks(anchor, edition, 0) is not None
    required = SAME_DOCUMENT if same_name else SAME_DOCUMENT_RENAMED
    if any((edition.phrases.counts(sketch) > 0).mean() >= required for sketch in sketches):
        return True
    # Phrases include spaces, so those of a wrongly spaced anchor are in no edition.
    return same_name and bool(anchor.quote.words and _locate_respaced(anchor, edition, 0, None))


def locate_anchor(
    anchor: Anchor, rect: Rect, edition: Edition, *, on_words: bool, known_page: int | None = None
) -> Location | None:
    """Find an anchor's place; return None if it is gone or cannot be told from another.

    The search starts at the `expected_page`: the `known_page`, or else the one of the old number.

    Args:
        anchor: from `make_anchor`.
        rect: as it was given there.
        edition: to search.
        on_words: whether the anchored thing covers the anchor's words, and is not just beside them.
        known_page: the index of the page that the anchor's page became, if the caller knows it.
    """
    has_words = bool(anchor.quote.words) and edition.has_text
    expected_page = bisect_left(edition.pages, anchor.quote.page, key=lambda page: page.number)
    expected_page = min(expected_page, len(edition.pages) - 1)
    if known_page is None and (anchor.is_pictorial or not has_words):
        known_page = landmarks.find_page_by_landmarks(anchor, edition, expected_page)
    expected_page = expected_page if known_page is None else known_page
    if _is_sought_by_landmarks(anchor, edition, on_words=on_words):
        found = landmarks.locate_by_landmarks(anchor, rect, edition, expected_page, known_page)
        if found or not has_words:
            return found
    found = quotes.locate_by_words(anchor, edition, expected_page, known_page)
    return found or _locate_respaced(anchor, edition, expected_page, known_page)
