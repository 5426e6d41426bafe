"""Find the rectangles of a hotspot file's entry, from its "rect", "rects" or "quote"."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from paragraph_py.content.hotspots import MAX_QUOTE, read_rect, read_rects
from paragraph_py.content.pages import page_size, page_words
from paragraph_py.content.text_search import WordIndex, is_legacy_reading
from paragraph_py.content.validation import ContentError, as_text, format_value
from paragraph_py.content.words import Rect, bounding_rect, line_rects, rects_overlap
from paragraph_py.pack.store import Store

CACHED_PAGES = 64  # whose words stay decoded, since entries need not be in page order
NEARBY_PAGES = 20  # searched each way for a missing quote: the length of a book's front matter
RECT_TOLERANCE = 0.5  # page units by which "rect" may differ from the bounds of "rects"


class HotspotPlacer:
    """Positions hotspot entries on the pages of one pack."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._word_index = lru_cache(CACHED_PAGES)(lambda page: WordIndex(page_words(store, page)))

    def rects(self, entry: Mapping[str, Any], page: int) -> tuple[Rect, ...]:
        """Return a rectangle for each line that an entry covers. Raises `ContentError`."""
        explicit = self._explicit_rects(entry, page)
        if entry.get("quote", "") == "":
            if not explicit:
                raise ContentError('it has no place; give it a "rect" or a "quote"')
            return explicit
        quote = as_text(entry["quote"], "quote", MAX_QUOTE)
        if explicit and not self._word_index(page).words:
            return explicit
        occurrences = [line_rects(words) for words in self._word_index(page).find(quote)]
        if (
            not occurrences
            and explicit
            and is_legacy_reading(quote, self._word_index(page).words, explicit)
        ):
            return explicit
        if not occurrences:
            raise ContentError(self._explain_missing_quote(quote, page))
        if not explicit:
            return read_rects(
                _choose_occurrence(occurrences, quote, entry), page_size(self._store, page)
            )
        area = bounding_rect(explicit)
        if not any(rects_overlap(bounding_rect(each), area) for each in occurrences):
            raise ContentError(
                f'the quote {format_value(quote)} is not in the "rect"; remove one of them'
            )
        return explicit

    def _explicit_rects(self, entry: Mapping[str, Any], page: int) -> tuple[Rect, ...]:
        """Return the rectangles that an entry states, or () if it states none."""
        size = page_size(self._store, page)
        outer = (read_rect(entry["rect"], size),) if "rect" in entry else ()
        if "rects" not in entry:
            return outer
        line_boxes = read_rects(entry["rects"], size)
        around_lines = bounding_rect(line_boxes)
        if outer and any(abs(a - b) > RECT_TOLERANCE for a, b in zip(outer[0], around_lines)):
            raise ContentError('"rect" is not the box around "rects"; remove one of them')
        return line_boxes

    def _explain_missing_quote(self, quote: str, page: int) -> str:
        document, number = self._store.locate(page)
        cause = f"the quote {format_value(quote)} is not on page {number} of {document.name}"
        nearby = range(
            max(number - NEARBY_PAGES, 1), min(number + NEARBY_PAGES, document.pages) + 1
        )
        for other in sorted(nearby, key=lambda other: abs(other - number)):
            if self._word_index(page + other - number).find(quote):
                return f"{cause}, but on page {other}; count pages from the file's first"
        if not self._word_index(page).words:
            return f'{cause}, which has no text (a scan, or indexed with --no-text); give a "rect"'
        return f'{cause}; copy it from the page, or give a "rect"'


def _choose_occurrence(
    occurrences: list[tuple[Rect, ...]], quote: str, entry: Mapping[str, Any]
) -> tuple[Rect, ...]:
    count = len(occurrences)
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
    return occurrences[int(chosen) - 1]
