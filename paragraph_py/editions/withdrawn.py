"""Removing from an earlier edition's pages whatever the new edition no longer shows.

A page may have been changed in order to withdraw what it said, and the first release stored words
that a page hides. So a word or a link is kept only if the new edition has it too, and at the same
place: a name that is blacked out here may well be printed elsewhere.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paragraph_py.content.actions import default_title
from paragraph_py.content.hotspots import Hotspot, PageHotspots
from paragraph_py.content.words import join_words, pack_words
from paragraph_py.editions.alignment import pair_equal_runs
from paragraph_py.editions.edition import EditionPage
from paragraph_py.editions.hotspots import update_quote
from paragraph_py.editions.links import link_target, rects_coincide
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.editions.text import fold_text

# So many equal words in a row are no coincidence: on the same page, and after moving to another.
SAME_RUN, MOVED_RUN = 3, 6


def _keep_words(page: EditionPage, indices: Sequence[int]) -> EditionPage:
    """Return a page with only the words at some ascending indices."""
    words, afters = [page.words[index] for index in indices], []
    for word, index, following in zip(words, indices, [*indices[1:], None]):
        ends_line = following is None or page.words[following].line != word.line
        afters.append(word.after if following == index + 1 else "\n" if ends_line else " ")
    boxes, lines = np.array([word.rect for word in words]), [word.line for word in words]
    packed = pack_words(words, boxes, afters, lines, max(page.size))
    return replace(page, read_words=lambda: packed)


class WithdrawnContentFilter:
    """Filters old pages by a new edition, whose pages show `hotspots`."""

    def __init__(self, mapping: EditionMap, hotspots: Sequence[PageHotspots]) -> None:
        self._mapping, self._hotspots = mapping, hotspots
        self._predecessors = {new: old for old, new in mapping.pages.items()}
        shown = (hotspot for page in hotspots for hotspot in page.shown)
        self._targets = {link_target(action) for hotspot in shown for action in hotspot.actions}

    def _unmoved_words(self, old: int, new: int) -> dict[int, int]:
        mapping = self._mapping
        return pair_equal_runs(mapping.old.pages[old].words, mapping.new.pages[new].words, SAME_RUN)

    def _new_words(self, page: int) -> list[str | None]:
        """Return a new page's words, with None for those that it had before.

        That way each word of the new edition justifies keeping only one old word.
        """
        old = self._predecessors.get(page)
        unmoved = set() if old is None else set(self._unmoved_words(old, page).values())
        words = self._mapping.new.pages[page].words
        return [None if index in unmoved else word for index, word in enumerate(words)]

    def _words_still_shown(self, page: int) -> list[int]:
        """Return an old page's words that are on its new page, or one next to that."""
        mapping = self._mapping
        if (successor := mapping.follow(page)) is None:
            return []
        shown = set(self._unmoved_words(page, successor) if page in mapping.pages else ())
        for near in range(len(mapping.new.pages))[max(successor - 1, 0) : successor + 2]:
            rest = ["" if n in shown else w for n, w in enumerate(mapping.old.pages[page].words)]
            shown.update(pair_equal_runs(rest, self._new_words(near), MOVED_RUN))
        return sorted(shown)

    def _is_link_still_shown(self, page: int, link: Hotspot) -> bool:
        """Return whether the new edition has the same link at the same place."""
        target = link_target(link.actions[0])
        if target not in self._targets:
            return False
        if link.actions[0]["kind"] == "page":  # it has no address, and a book has thousands
            return self._mapping.follow(page) is not None
        placement = self._mapping.move(page, link.rects)
        return placement is not None and any(
            target in map(link_target, each.actions) and rects_coincide(each.rects, placement.rects)
            for each in self._hotspots[placement.page].shown
        )

    def filter_page(self, page: int, hotspots: PageHotspots) -> tuple[bytes, PageHotspots]:
        """Return the packed words and the hotspots that an old page may publish."""
        links = [link for link in hotspots.links if self._is_link_still_shown(page, link)]
        return filter_page(
            self._mapping.old.pages[page], hotspots, self._words_still_shown(page), links
        )


def filter_page(
    page: EditionPage,
    hotspots: PageHotspots,
    words: Sequence[int] = (),
    links: Sequence[Hotspot] = (),
) -> tuple[bytes, PageHotspots]:
    """Return a page's packed words and hotspots, keeping only some of its PDF's words and links.

    `words` are indices into the page's words. The publisher's own hotspots stay.
    """
    filtered = _keep_words(page, words)
    legible = fold_text(join_words(page.words, words))
    # A link that the publisher gave another title is still that link.
    withdrawn = {(n.rects, link_target(n.actions[0])) for n in hotspots.links if n not in links}

    def without_withdrawn_words(hotspot: Hotspot) -> Hotspot:
        # A link's title comes from the words near it, and not only from those under it.
        if hotspot in links and fold_text(hotspot.title) not in legible:
            return replace(hotspot, title=default_title(hotspot.actions[0]))
        return update_quote(hotspot, page, hotspot, filtered)

    shown = [
        without_withdrawn_words(hotspot)
        for hotspot in hotspots.shown
        if all((hotspot.rects, link_target(action)) not in withdrawn for action in hotspot.actions)
    ]
    return filtered.packed_words, PageHotspots(shown, [*map(without_withdrawn_words, links)])
