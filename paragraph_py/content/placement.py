"""Where an entry of a hotspot file lies on its page."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from paragraph_py.content.hotspots import MAX_QUOTE, read_rect, read_rects
from paragraph_py.content.pages import page_size, page_words
from paragraph_py.content.text_search import Concordance, is_legacy_reading
from paragraph_py.content.validation import ContentError, as_text, format_value
from paragraph_py.content.words import Rect, bounding_rect, line_rects, rects_overlap
from paragraph_py.pack.store import Store

KEPT_PAGES = 64  # whose words stay unpacked, for entries that are not in the order of their pages
NEARBY = 20  # pages either way on which a missing quote is sought: a book's front matter
AGREEMENT = 0.5  # page units by which "rect" may differ from the bounds of "rects"


class HotspotPlacer:
    """Places entries on the pages of one pack."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._text = lru_cache(KEPT_PAGES)(lambda page: Concordance(page_words(store, page)))

    def rects(self, entry: Mapping[str, Any], page: int) -> tuple[Rect, ...]:
        """The rectangles of an entry's lines."""
        drawn = self._drawn(entry, page)
        if entry.get("quote", "") == "":
            if not drawn:
                raise ContentError('it has no place; give it a "rect" or a "quote"')
            return drawn
        quote = as_text(entry["quote"], "quote", MAX_QUOTE)
        if drawn and not self._text(page).words:
            return drawn
        places = [line_rects(words) for words in self._text(page).find(quote)]
        if not places and drawn and is_legacy_reading(quote, self._text(page).words, drawn):
            return drawn
        if not places:
            raise ContentError(self._absence(quote, page))
        if not drawn:
            return read_rects(_choose(places, quote, entry), page_size(self._store, page))
        if not any(rects_overlap(bounding_rect(place), bounding_rect(drawn)) for place in places):
            raise ContentError(
                f'the quote {format_value(quote)} is not in the "rect"; remove one of them'
            )
        return drawn

    def _drawn(self, entry: Mapping[str, Any], page: int) -> tuple[Rect, ...]:
        size = page_size(self._store, page)
        whole = (read_rect(entry["rect"], size),) if "rect" in entry else ()
        if "rects" not in entry:
            return whole
        lines = read_rects(entry["rects"], size)
        if whole and any(abs(a - b) > AGREEMENT for a, b in zip(whole[0], bounding_rect(lines))):
            raise ContentError('"rect" is not the box around "rects"; remove one of them')
        return lines

    def _absence(self, quote: str, page: int) -> str:
        document, number = self._store.locate(page)
        cause = f"the quote {format_value(quote)} is not on page {number} of {document.name}"
        nearby = range(max(number - NEARBY, 1), min(number + NEARBY, document.pages) + 1)
        for other in sorted(nearby, key=lambda other: abs(other - number)):
            if self._text(page + other - number).find(quote):
                return f"{cause}, but on page {other}; count pages from the file's first"
        if not self._text(page).words:
            return f'{cause}, which has no text (a scan, or indexed with --no-text); give a "rect"'
        return f'{cause}; copy it from the page, or give a "rect"'


def _choose(
    places: list[tuple[Rect, ...]], quote: str, entry: Mapping[str, Any]
) -> tuple[Rect, ...]:
    count = len(places)
    if count > 1 and "occurrence" not in entry:
        raise ContentError(
            f"the quote {format_value(quote)} is on the page {count} times; quote more words, or "
            f'add "occurrence": a number from 1 to {count}'
        )
    chosen = entry.get("occurrence", 1)
    if isinstance(chosen, bool) or chosen not in range(1, count + 1):
        raise ContentError(
            f'"occurrence" is {format_value(chosen)}; give a number from 1 to {count}'
        )
    return places[int(chosen) - 1]
