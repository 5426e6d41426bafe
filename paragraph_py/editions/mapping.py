"""Two editions side by side: which page became which, and where a rectangle on one belongs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby

import numpy as np

from paragraph_py.content.text_search import is_legacy_reading
from paragraph_py.content.words import Rect, bounding_rect, line_rects
from paragraph_py.editions import landmarks
from paragraph_py.editions.anchor import Location
from paragraph_py.editions.edition import Edition, EditionPage
from paragraph_py.editions.locating import describe, locate

SAME_PAGE = 0.4  # of a page's own phrases are on the page that it became
PROBES = 64  # blobs by which two pages are compared
# Of the blobs of a page that is printed alike: if its words are known to be the same, and if not.
SAME_BLOBS, SAME_BLOBS_ALONE = 0.7, 0.98
WHOLE_PAGE = 0.7  # of a page's area: a rectangle this large stands for the page
MAX_RUNS = 40  # of words under one rectangle, such as a column of a table, that are followed


@dataclass(frozen=True)
class Place:
    """Rectangles on a page of the new edition."""

    page: int  # its place in the edition's `pages`
    rects: tuple[Rect, ...]
    corrected: bool = False


def _key(page: EditionPage) -> int:
    """Equal for pages that were indexed to the very same words and blobs."""
    return hash((page.size, page.packed_words, page.points.tobytes()))


def _rects(location: Location, rects: Sequence[Rect]) -> tuple[Rect, ...]:
    return tuple(map(tuple, location.move(np.array(rects)).tolist()))


class EditionMap:
    """From the pages and places of one edition to those of another. Pages count from 0."""

    def __init__(self, old: Edition, new: Edition, *, same_file: bool = False) -> None:
        self.old, self.new, self._same_file = old, new, same_file
        self._identical = dict(enumerate(range(len(new.pages)))) if same_file else self._copies()
        self.pages = dict(self._identical)  # one to one; a page that is gone has no entry
        rest = [page for page in range(len(old.pages)) if page not in self.pages]
        taken = set(self.pages.values())
        offers = [(-share, abs(a - b), a, b) for a in rest for b, share in self._likeness(a)]
        for *_, page, successor in sorted(offers):
            if page not in self.pages and successor not in taken:
                self.pages[page] = successor
                taken.add(successor)

    def _copies(self) -> dict[int, int]:
        """Pair the pages that have not changed. Among equal ones, their neighbours decide."""
        old, new = ([*map(_key, edition.pages)] for edition in (self.old, self.new))
        blocks = SequenceMatcher(None, old, new).get_matching_blocks()
        pairs = {a + step: b + step for a, b, size in blocks for step in range(size)}
        moved = defaultdict(list)
        for page in sorted(set(range(len(new))) - set(pairs.values()), reverse=True):
            moved[new[page]].append(page)
        for page, key in enumerate(old):
            if page not in pairs and moved[key]:
                pairs[page] = moved[key].pop()
        return pairs

    def _likeness(self, page: int) -> Iterator[tuple[int, float]]:
        """The new pages that an old one may have become, each with a score."""
        phrases, are_enough = self.old.rarest_phrases(page)
        shares = self.new.phrases.shares(phrases, len(self.new.pages))
        if are_enough and self.new.has_text:
            # Doubled, to vie with the sums of two shares below.
            yield from ((n, 2 * shares[n]) for n in (shares >= SAME_PAGE).nonzero()[0].tolist())
            return
        points = landmarks.own_points(self.old, page, PROBES)
        for other in landmarks.likely_pages(self.new, points, page):
            share = landmarks.share_on(self.new.pages[other], points)
            if share >= landmarks.SAME_PAGE:
                yield other, share + shares[other]

    def is_same_print(self, page: int, successor: int) -> bool:
        """Whether not a blob differs between an old page and a new one."""
        old, new = self.old.pages[page], self.new.pages[successor]
        return self._same_file or np.array_equal(old.points, new.points)

    def is_printed_alike(self, page: int) -> bool:
        """Whether a printed copy of an old page is as good as one of the page that it became."""
        if page in self._identical or page not in self.pages:
            return page in self._identical
        old, new = self.old.pages[page], self.new.pages[self.pages[page]]
        has_words = bool(old.packed_words and new.packed_words)
        if has_words and old.packed_words != new.packed_words:
            return False
        return all(
            landmarks.share_on(a, landmarks.sample(b.points, 8 * PROBES))
            >= (SAME_BLOBS if has_words else SAME_BLOBS_ALONE)
            for a, b in ((old, new), (new, old))
        )

    def follow(self, page: int) -> int | None:
        """Where a reference to an old page should lead: its successor, or most of its text."""
        if page in self.pages or not 0 <= page < len(self.old.pages):
            return self.pages.get(page)
        phrases, are_enough = self.old.rarest_phrases(page)
        shares = self.new.phrases.shares(phrases, len(self.new.pages))
        is_there = (self.new.phrases.counts(phrases) > 0).sum() >= SAME_PAGE * len(phrases)
        return int(shares.argmax()) if are_enough and is_there else None

    def _with_page(self, page: int, rects: Sequence[Rect]) -> Place | None:
        if (successor := self.pages.get(page)) is None:
            return None
        scale = max(self.new.pages[successor].size) / max(self.old.pages[page].size)
        return Place(successor, _rects(Location(successor, scale), rects))

    def _locate(self, page: int, rect: Rect, tokens: Sequence[int] = ()) -> Location | None:
        anchor = describe(self.old, page, rect, tokens)
        return locate(anchor, rect, self.new, on_words=bool(tokens), home=self.pages.get(page))

    def _with_words(
        self, page: int, rects: Sequence[Rect], under: list[int], is_quote: bool
    ) -> Place | None:
        own = self.old.pages[page]
        rank = (own.text.spans[:, 1] > 0).cumsum().tolist()  # breaks do not end a run
        groups = groupby(enumerate(under), lambda pair: rank[pair[1]] - pair[0])
        runs = sorted(([token for _, token in run] for _, run in groups), key=len, reverse=True)
        found = [(run, self._locate(page, bounding_rect(rects), run)) for run in runs[:MAX_RUNS]]
        votes = Counter[int]()
        for run, location in found:
            votes[location.page if location else -1] += len(run)
        [(number, _)] = votes.most_common(1)
        if number < 0:
            return None
        there = [location for _, location in found if location and location.page == number]
        new, tokens = self.new.pages[number], sorted({t for each in there for t in each.tokens})
        words = new.words_of(tokens)
        lines = line_rects(new.words[at] for at in words)
        # What was drawn keeps its shape, as long as that covers the same words and no others.
        shapes = [] if is_quote else [_rects(there[0], rects), (bounding_rect(lines),)]
        if shapes and (len(runs) > MAX_RUNS or new.tokens_under(shapes[0]) == tokens):
            lines = shapes[0]
        elif shapes and len(rects) == 1 and new.tokens_under(shapes[1]) == tokens:
            lines = shapes[1]
        return Place(number, lines, any(each.corrected for each in there))

    def _is_unchanged(self, page: int, rects: Sequence[Rect], is_quote: bool) -> bool:
        if page not in self._identical:
            return False
        # The same file gives fewer words once hidden ones are left out, and so must its quotes.
        old, new = self.old.pages[page], self.new.pages[self._identical[page]]
        is_comparable = is_quote and bool(old.packed_words) and self.new.has_text
        if not is_comparable or old.packed_words == new.packed_words:
            return True
        return is_legacy_reading(old.text_under(rects), new.words, rects)

    def move(self, page: int, rects: Sequence[Rect], *, is_quote: bool = False) -> Place | None:
        """Where rectangles on an old page belong, or None if they have no place.

        Args:
            page: the old one.
            rects: one for each line, or a single one that was drawn.
            is_quote: they were made to fit their words, and should fit them again.
        """
        own, whole = self.old.pages[page], bounding_rect(rects)
        area = sum((right - left) * (bottom - top) for left, top, right, bottom in rects)
        if self._is_unchanged(page, rects, is_quote) or (
            area >= WHOLE_PAGE * np.prod(own.size) and not is_quote
        ):
            return self._with_page(page, rects)
        if (under := own.tokens_under(rects)) and self.new.has_text:
            return self._with_words(page, rects, under, is_quote)
        if not (location := self._locate(page, whole)):
            return self._with_page(page, rects) if self.is_printed_alike(page) else None
        moved = _rects(location, rects)
        if not (
            location.tokens or landmarks.holds(own, rects, self.new.pages[location.page], location)
        ):
            return None
        if own.packed_words and not under and self.new.pages[location.page].tokens_under(moved):
            return None  # it was beside the words, and would now cover some
        return Place(location.page, moved, corrected=location.corrected)
