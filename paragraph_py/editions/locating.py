"""From a place to its anchor, and from an anchor to its place in any edition."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from paragraph_py.content.words import Rect, bounding_rect
from paragraph_py.editions import landmarks, quotes
from paragraph_py.editions.anchor import Anchor, Location, Selector
from paragraph_py.editions.edition import Edition, EditionPage, inside
from paragraph_py.editions.respacing import respaced

DOCUMENT_SKETCH = 16  # phrases kept of the whole document
# Of the phrases of an anchor's page or of its document: if the file has the same name, and if not.
SAME_DOCUMENT, SAME_DOCUMENT_RENAMED = 0.35, 0.6


def _nearest_token(page: EditionPage, rect: Rect) -> int | None:
    starts, stops = page.text.spans.T
    if not len(tokens := (stops > starts).nonzero()[0]):
        return None
    boxes = np.reshape([word.rect for word in page.words], (-1, 2, 2))[starts[tokens]]
    centre = np.reshape(rect, (2, 2)).mean(axis=0)
    return int(tokens[np.hypot(*(centre.clip(boxes[:, 0], boxes[:, 1]) - centre).T).argmin()])


def _is_in_margin(page: EditionPage, rect: Rect) -> bool:
    """Whether a rectangle's middle is to one side of all the words at about its height."""
    reach = page.size[1] / 10
    level = [w.rect for w in page.words if rect[1] - reach < w.rect[1] < rect[3] + reach]
    left, _, right, _ = bounding_rect(level) if level else (0, 0, 0, 0)
    return not left < (rect[0] + rect[2]) / 2 < right


def describe(edition: Edition, page: int, rect: Rect, tokens: Sequence[int] = ()) -> Anchor:
    """Record a place on a page.

    Args:
        edition: all of the document, or the pages around this one.
        page: its place in `edition.pages`.
        rect: around what lies there.
        tokens: of the page, in a row, if it is on words; otherwise it goes with the nearest word.
    """
    own = edition.pages[page]
    points, repeated = landmarks.landmarks_of(edition, page, rect)
    on_picture = inside(points, [rect]).sum() >= landmarks.MIN_LANDMARKS
    quote, twins, margin = Selector(own.number, "", "", "", rect), None, False
    if not tokens and (nearest := _nearest_token(own, rect)) is not None:
        tokens, margin = [nearest], _is_in_margin(own, rect)
    if tokens:
        quote = quotes.selector_of(edition, page, tokens[0], tokens[-1])
        twins = quotes.twins_of(quote, edition, page, tokens[0])
    lowest = np.concatenate([each.text.phrases[:DOCUMENT_SKETCH] for each in edition.pages])
    return Anchor(
        quote,
        own.size,
        twins or (),
        all_twins=edition.is_whole,
        document=np.array(sorted(set(lowest.tolist()))[:DOCUMENT_SKETCH], np.uint32),
        landmarks=points,
        repeated=repeated,
        pictorial=not edition.rarest_phrases(page)[1]
        or bool(on_picture and not own.tokens_under([rect])),
        margin=margin,
    )


def _by_letters(anchor: Anchor, edition: Edition, near: int, home: int | None) -> Location | None:
    """Find an anchor whose words an earlier indexer parted in other places."""
    other = respaced(anchor, edition.vocabulary)
    return quotes.by_words(other, edition, near, home) if other else None


def is_related(anchor: Anchor, edition: Edition, *, same_name: bool) -> bool:
    """Whether an edition has enough of the print that an anchor knew to be of the same document."""
    sketches = [sketch for sketch in (anchor.quote.sketch, anchor.document) if len(sketch)]
    if not (sketches and edition.has_text):
        return same_name or landmarks.page_by_landmarks(anchor, edition, 0) is not None
    needed = SAME_DOCUMENT if same_name else SAME_DOCUMENT_RENAMED
    if any((edition.phrases.counts(sketch) > 0).mean() >= needed for sketch in sketches):
        return True
    # Phrases take in their spaces, so those of such an anchor are in no edition.
    return same_name and bool(anchor.quote.words and _by_letters(anchor, edition, 0, None))


def locate(
    anchor: Anchor, rect: Rect, edition: Edition, *, on_words: bool, home: int | None = None
) -> Location | None:
    """Find an anchor's place, or None if it is gone or cannot be told from another.

    Args:
        anchor: from `describe`.
        rect: as it was given there.
        edition: to search.
        on_words: whether what lies there covers the anchor's words, and is not just beside them.
        home: the place in `edition.pages` of the anchor's own page, if the caller knows it.
    """
    has_words = bool(anchor.quote.words) and edition.has_text
    near = bisect_left(edition.pages, anchor.quote.page, key=lambda page: page.number)
    near = min(near, len(edition.pages) - 1)
    if home is None and (anchor.pictorial or not has_words):
        home = landmarks.page_by_landmarks(anchor, edition, near)
    near = near if home is None else home
    if not has_words or (anchor.pictorial and not on_words):
        found = landmarks.by_landmarks(anchor, rect, edition, near, home)
        if found or not has_words:
            return found
    return quotes.by_words(anchor, edition, near, home) or _by_letters(anchor, edition, near, home)
