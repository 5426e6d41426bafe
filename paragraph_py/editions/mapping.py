"""`EditionMap`: which old page became which new one, and where a rectangle belongs."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from paragraph_py.content.text_search import is_legacy_reading
from paragraph_py.content.words import Rect, bounding_rect, line_rects
from paragraph_py.editions import landmarks
from paragraph_py.editions.alignment import pair_equal_runs
from paragraph_py.editions.anchor import Location
from paragraph_py.editions.edition import Edition, EditionPage
from paragraph_py.editions.locating import locate_anchor, make_anchor

SAME_PAGE = 0.4  # of a page's rarest phrases are on the page that it became
PROBES = 64  # blobs by which two pages are compared
# The share of blobs that two pages have in common if they are printed alike: when their words are
# known to be the same, and when they are not known.
SAME_BLOBS, SAME_BLOBS_ALONE = 0.7, 0.98
WHOLE_PAGE = 0.7  # of a page's area; a rectangle this large follows the page, not the words
MAX_RUNS = 40  # of words under one rectangle, such as a column of a table, that are located


@dataclass(frozen=True)
class Placement:
    """Rectangles on a page of the new edition."""

    page: int  # an index into the edition's `pages`
    rects: tuple[Rect, ...]
    corrected: bool = False  # whether the words under them have changed


def _page_hash(page: EditionPage) -> int:
    """Return a hash that is equal for pages with exactly the same words and blobs."""
    return hash((page.size, page.packed_words, page.points.tobytes()))


def _are_printed_alike(old: EditionPage, new: EditionPage) -> bool:
    has_words = bool(old.packed_words and new.packed_words)
    if has_words and old.packed_words != new.packed_words:
        return False
    return all(
        landmarks.share_found_on(a, landmarks.sample_points(b.points, 8 * PROBES))
        >= (SAME_BLOBS if has_words else SAME_BLOBS_ALONE)
        for a, b in ((old, new), (new, old))
    )


def _move_rects(location: Location, rects: Sequence[Rect]) -> tuple[Rect, ...]:
    return tuple(map(tuple, location.move(np.array(rects)).tolist()))


class EditionMap:
    """Maps the pages and places of an old edition to a new one. Pages are indices, from 0.

    `same_file` says that both were indexed from the same pages of the same file.
    """

    def __init__(self, old: Edition, new: Edition, *, same_file: bool = False) -> None:
        self.old, self.new, self._same_file = old, new, same_file
        self._is_alike: dict[int, bool] = {}  # by old page
        self._identical = (
            dict(enumerate(range(len(new.pages)))) if same_file else self._pair_identical_pages()
        )
        self.pages = dict(self._identical)  # one to one; a page that is gone has no entry
        rest = [page for page in range(len(old.pages)) if page not in self.pages]
        taken = set(self.pages.values())
        candidates = [
            (-share, abs(a - b), a, b) for a in rest for b, share in self._similar_pages(a)
        ]
        for *_, page, successor in sorted(candidates):
            if page not in self.pages and successor not in taken:
                self.pages[page] = successor
                taken.add(successor)

    def _pair_identical_pages(self) -> dict[int, int]:
        """Pair the unchanged pages. Among identical ones, their neighbours decide."""
        old, new = ([*map(_page_hash, edition.pages)] for edition in (self.old, self.new))
        pairs = pair_equal_runs(old, new)
        moved = defaultdict(list)
        for page in sorted(set(range(len(new))) - set(pairs.values()), reverse=True):
            moved[new[page]].append(page)
        for page, key in enumerate(old):
            if page not in pairs and moved[key]:
                pairs[page] = moved[key].pop()
        return pairs

    def _similar_pages(self, page: int) -> Iterator[tuple[int, float]]:
        """Yield the new pages that an old one may have become, each with a score."""
        phrases, is_distinctive = self.old.rarest_phrases(page)
        shares = self.new.phrases.shares(phrases, len(self.new.pages))
        if is_distinctive and self.new.has_text:
            # Doubled, to be comparable with the sums of two shares below.
            yield from ((n, 2 * shares[n]) for n in (shares >= SAME_PAGE).nonzero()[0].tolist())
            return
        points = landmarks.distinctive_points(self.old, page, PROBES)
        for other in landmarks.likely_pages(self.new, points, page):
            share = landmarks.share_found_on(self.new.pages[other], points)
            if share >= landmarks.SAME_PAGE:
                yield other, share + shares[other]

    def is_same_print(self, page: int, successor: int) -> bool:
        """Return whether an old page and a new one have exactly the same blobs."""
        old, new = self.old.pages[page], self.new.pages[successor]
        return self._same_file or np.array_equal(old.points, new.points)

    def is_printed_alike(self, page: int) -> bool:
        """Return whether a printed copy of an old page can stand in for the new page."""
        if page in self._identical or page not in self.pages:
            return page in self._identical
        if page not in self._is_alike:
            old, new = self.old.pages[page], self.new.pages[self.pages[page]]
            self._is_alike[page] = _are_printed_alike(old, new)
        return self._is_alike[page]

    def follow(self, page: int) -> int | None:
        """Return the new page for a link to an old one: its successor, or most of its text."""
        if page in self.pages or not 0 <= page < len(self.old.pages):
            return self.pages.get(page)
        phrases, is_distinctive = self.old.rarest_phrases(page)
        shares = self.new.phrases.shares(phrases, len(self.new.pages))
        is_present = (self.new.phrases.counts(phrases) > 0).sum() >= SAME_PAGE * len(phrases)
        return int(shares.argmax()) if is_distinctive and is_present else None

    def _move_with_page(self, page: int, rects: Sequence[Rect]) -> Placement | None:
        if (successor := self.pages.get(page)) is None:
            return None
        scale = max(self.new.pages[successor].size) / max(self.old.pages[page].size)
        return Placement(successor, _move_rects(Location(successor, scale), rects))

    def _locate(self, page: int, rect: Rect, tokens: Sequence[int] = ()) -> Location | None:
        anchor = make_anchor(self.old, page, rect, tokens, target=self.new)
        return locate_anchor(
            anchor, rect, self.new, on_words=bool(tokens), known_page=self.pages.get(page)
        )

    def _move_with_words(
        self, page: int, rects: Sequence[Rect], under: list[int], is_quote: bool
    ) -> Placement | None:
        """Move rectangles to the new place of the tokens `under` them."""
        old_page = self.old.pages[page]
        ranks = (old_page.text.spans[:, 1] > 0).cumsum()[under].tolist()  # breaks do not end a run
        groups = groupby(enumerate(under), lambda pair: ranks[pair[0]] - pair[0])
        runs = sorted(([token for _, token in run] for _, run in groups), key=len, reverse=True)
        found = [(run, self._locate(page, bounding_rect(rects), run)) for run in runs[:MAX_RUNS]]
        votes = Counter[int]()
        for run, location in found:
            votes[location.page if location else -1] += len(run)
        [(number, _)] = votes.most_common(1)
        if number < 0:
            return None
        locations = [location for _, location in found if location and location.page == number]
        new, tokens = self.new.pages[number], sorted({t for each in locations for t in each.tokens})
        words = new.words_of(tokens)
        lines = line_rects(new.words[index] for index in words)
        # A drawn rectangle keeps its shape, as long as that covers the same words and no others.
        shapes = [] if is_quote else [_move_rects(locations[0], rects), (bounding_rect(lines),)]
        if shapes and (len(runs) > MAX_RUNS or new.tokens_under(shapes[0]) == tokens):
            lines = shapes[0]
        elif shapes and len(rects) == 1 and new.tokens_under(shapes[1]) == tokens:
            lines = shapes[1]
        return Placement(number, lines, any(each.corrected for each in locations))

    def _has_same_words(self, page: int) -> bool:
        """Return whether a page's successor has its words in their places, and they identify it."""
        if (successor := self.pages.get(page)) is None:
            return False
        old, new = self.old.pages[page], self.new.pages[successor]
        return (
            (old.size, old.packed_words) == (new.size, new.packed_words)
            and self.old.rarest_phrases(page)[1]
            and self.new.rarest_phrases(successor)[1]
        )

    def _is_unchanged(self, page: int, rects: Sequence[Rect], is_quote: bool) -> bool:
        if page not in self._identical:
            # Builds of PDFium smooth letters differently, so the studio and the command line get
            # slightly different blobs from one page. Its words vouch only for what lies on them:
            # elsewhere a picture may have moved or changed.
            return self._has_same_words(page) and bool(self.old.pages[page].tokens_under(rects))
        # The same file has fewer words once hidden ones are left out, and its quotes must too.
        old, new = self.old.pages[page], self.new.pages[self._identical[page]]
        is_comparable = is_quote and bool(old.packed_words) and self.new.has_text
        if not is_comparable or old.packed_words == new.packed_words:
            return True
        return is_legacy_reading(old.text_under(rects), new.words, rects)

    def move(self, page: int, rects: Sequence[Rect], *, is_quote: bool = False) -> Placement | None:
        """Return where rectangles on an old page belong, or None if they have no place.

        Args:
            page: the old page.
            rects: one for each line, or a single one that was drawn.
            is_quote: whether they were fitted to their words, and should be fitted again.
        """
        old_page, bounds = self.old.pages[page], bounding_rect(rects)
        area = sum((right - left) * (bottom - top) for left, top, right, bottom in rects)
        if self._is_unchanged(page, rects, is_quote) or (
            area >= WHOLE_PAGE * np.prod(old_page.size) and not is_quote
        ):
            return self._move_with_page(page, rects)
        if (under := old_page.tokens_under(rects)) and self.new.has_text:
            return self._move_with_words(page, rects, under, is_quote)
        if not (location := self._locate(page, bounds)):
            return self._move_with_page(page, rects) if self.is_printed_alike(page) else None
        moved = _move_rects(location, rects)
        if not (
            location.tokens
            or landmarks.is_print_at(old_page, rects, self.new.pages[location.page], location)
        ):
            return None
        if (
            old_page.packed_words
            and not under
            and self.new.pages[location.page].tokens_under(moved)
        ):
            return None  # it was beside the words, and would now cover some
        return Placement(location.page, moved, corrected=location.corrected)
