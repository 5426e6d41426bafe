"""Taking out of an earlier edition's pages what the new edition no longer shows.

A page may have been changed to withdraw what it said, and the first release stored words that a
page hides. So only the new edition can vouch for a word or a link, and only at the same place: a
name that is blacked out here may well be printed elsewhere.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from paragraph_py.content.actions import default_title
from paragraph_py.content.hotspots import Hotspot, PageHotspots
from paragraph_py.content.words import join_words, pack_words
from paragraph_py.editions.edition import EditionPage
from paragraph_py.editions.hotspots import reworded
from paragraph_py.editions.links import coincide, target
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.editions.text import fold_text

# Equal words in a row that are no chance: in their order on the same page, and after a move.
SAME_RUN, MOVED_RUN = 3, 6


def _equal(old: Sequence[object], new: Sequence[object], least: int) -> dict[int, int]:
    """From places in `old` to those in `new`, for the runs of `least` items that they share."""
    blocks = SequenceMatcher(None, old, new).get_matching_blocks()
    return {a + step: b + step for a, b, size in blocks if size >= least for step in range(size)}


def _with_words(page: EditionPage, places: Sequence[int]) -> EditionPage:
    """A page with only some of its words, which are given in order."""
    words, afters = [page.words[at] for at in places], []
    for word, at, following in zip(words, places, [*places[1:], None]):
        ends_line = following is None or page.words[following].line != word.line
        afters.append(word.after if following == at + 1 else "\n" if ends_line else " ")
    boxes, lines = np.array([word.rect for word in words]), [word.line for word in words]
    packed = pack_words(words, boxes, afters, lines, max(page.size))
    return replace(page, read_words=lambda: packed)


class Withdrawal:
    """What a new edition, whose pages show `hotspots`, leaves of the old one's pages."""

    def __init__(self, editions: EditionMap, hotspots: Sequence[PageHotspots]) -> None:
        self._editions, self._hotspots = editions, hotspots
        self._predecessors = {new: old for old, new in editions.pages.items()}
        shown = (hotspot for page in hotspots for hotspot in page.shown)
        self._targets = {target(action) for hotspot in shown for action in hotspot.actions}

    def _stayed(self, old: int, new: int) -> dict[int, int]:
        editions = self._editions
        return _equal(editions.old.pages[old].words, editions.new.pages[new].words, SAME_RUN)

    def _arrived(self, page: int) -> list[str | None]:
        """A new page's words, with None for those that it had before: each vouches only once."""
        old = self._predecessors.get(page)
        own = set() if old is None else set(self._stayed(old, page).values())
        words = self._editions.new.pages[page].words
        return [None if at in own else word for at, word in enumerate(words)]

    def _shown_words(self, page: int) -> list[int]:
        """The words that are on the page that this one became, or have flowed to one beside it."""
        editions = self._editions
        if (successor := editions.follow(page)) is None:
            return []
        shown = set(self._stayed(page, successor) if page in editions.pages else ())
        for near in range(len(editions.new.pages))[max(successor - 1, 0) : successor + 2]:
            rest = ["" if n in shown else w for n, w in enumerate(editions.old.pages[page].words)]
            shown.update(_equal(rest, self._arrived(near), MOVED_RUN))
        return sorted(shown)

    def _is_shown(self, page: int, link: Hotspot) -> bool:
        """Whether the new edition leads to the same address from a link's place."""
        wanted = target(link.actions[0])
        if wanted not in self._targets:
            return False
        if link.actions[0]["kind"] == "page":  # it has no address, and a book has thousands
            return self._editions.follow(page) is not None
        place = self._editions.move(page, link.rects)
        return place is not None and any(
            wanted in map(target, each.actions) and coincide(each.rects, place.rects)
            for each in self._hotspots[place.page].shown
        )

    def remainder(self, page: int, hotspots: PageHotspots) -> tuple[bytes, PageHotspots]:
        """The packed words and the hotspots that an old page may still publish."""
        links = [link for link in hotspots.links if self._is_shown(page, link)]
        return remainder(self._editions.old.pages[page], hotspots, self._shown_words(page), links)


def remainder(
    page: EditionPage,
    hotspots: PageHotspots,
    words: Sequence[int] = (),
    links: Sequence[Hotspot] = (),
) -> tuple[bytes, PageHotspots]:
    """A page's packed words and its hotspots, with only some of its PDF's words and links."""
    left = _with_words(page, words)
    legible = fold_text(join_words(page.words, words))
    # A link that the author gave another title is still that link.
    gone = {(n.rects, target(n.actions[0])) for n in hotspots.links if n not in links}

    def cut(hotspot: Hotspot) -> Hotspot:
        # A link's title is words near it, which need not be just those under it.
        if hotspot in links and fold_text(hotspot.title) not in legible:
            return replace(hotspot, title=default_title(hotspot.actions[0]))
        return reworded(hotspot, page, hotspot, left)

    shown = [
        cut(hotspot)
        for hotspot in hotspots.shown
        if all((hotspot.rects, target(action)) not in gone for action in hotspot.actions)
    ]
    return left.packed_words, PageHotspots(shown, [*map(cut, links)])
