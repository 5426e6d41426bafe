"""Keeping a PDF's links away in a new edition, if its author removed them from the old one.

An edition may come without links, as a PDF that needs a password does. Its pages then hold
stand-ins among the links that they do not show. A stand-in is a note: its title is the author's
choice, and its text is a checksum, so that the pack has no address that is kept back.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from paragraph_py.content.actions import Action, action_target
from paragraph_py.content.hotspots import Hotspot, PageHotspots, is_placeholder_link, read_rects
from paragraph_py.content.validation import ContentError
from paragraph_py.content.words import Rect
from paragraph_py.editions.edition import inside
from paragraph_py.editions.mapping import EditionMap

SHOWN, REMOVED, ALL_REMOVED = "shown", "removed", "all removed"  # a pack holds these words
ANY_PAGE = "page"
NOWHERE: tuple[Rect, ...] = ((0.0, 0.0, 0.01, 0.01),)  # for a stand-in whose place is gone


def coincide(a: Sequence[Rect], b: Sequence[Rect]) -> bool:
    """Whether the middle of one of either's rectangles is in the other."""
    return any(
        inside(np.reshape(first, (-1, 2, 2)).mean(axis=1), second).any()
        for first, second in ((a, b), (b, a))
    )


def target(action: Action) -> tuple[str, object]:
    """Where an action leads, in terms that hold in any edition: so not by a page's number."""
    return action["kind"], None if action["kind"] == "page" else action_target(action)


def _checksum(link: Hotspot) -> str:
    kind, address = target(link.actions[0])
    if is_placeholder_link(link):
        return str(address)
    return ANY_PAGE if kind == "page" else f"{zlib.crc32(ascii(address).encode()):08x}"


@dataclass(frozen=True)
class _Choice:
    """What the author did with one link."""

    page: int
    rects: tuple[Rect, ...]
    checksum: str
    state: str


def _choices(pages: Sequence[PageHotspots]) -> list[_Choice]:
    """The links that were removed, and the others that lead where one of those does."""
    # An author who wanted none of the links, even with another title, wants no new ones either.
    wants_any = any({a.rects for a in p.links} & {b.rects for b in p.shown} for p in pages)
    choices = []
    for number, page in enumerate(pages):
        shown = {hotspot.key() for hotspot in page.shown}
        for link in page.links:
            state = SHOWN if link.key() in shown else REMOVED if wants_any else ALL_REMOVED
            state = link.title if is_placeholder_link(link) else state
            choices.append(_Choice(number, link.rects, _checksum(link), state))
    removed = {choice.checksum for choice in choices if choice.state != SHOWN}
    return [choice for choice in choices if choice.checksum in removed]


def _stand_ins(editions: EditionMap, choices: Sequence[_Choice]) -> list[PageHotspots]:
    pages = [PageHotspots([], []) for _ in editions.new.pages]
    for choice in choices:
        page, rects = min(choice.page, len(pages) - 1), NOWHERE
        if place := editions.move(choice.page, choice.rects):
            with suppress(ContentError):  # it would lie off the page
                page, rects = (
                    place.page,
                    read_rects(place.rects, editions.new.pages[place.page].size),
                )
        note: Action = {"kind": "note", "text": choice.checksum}
        pages[page].links.append(Hotspot(rects, choice.state, [note]))
    return pages


def carry_links(
    editions: EditionMap, old: Sequence[PageHotspots], links: Sequence[list[Hotspot]]
) -> list[PageHotspots]:
    """The new pages, showing their `links` but for those in the place of one that was removed."""
    choices = _choices(old)
    if not any(links):
        return _stand_ins(editions, choices)
    if any(choice.state == ALL_REMOVED for choice in choices):
        return [PageHotspots([], page) for page in links]
    verdicts: dict[int, bool] = {}  # by the id of a new link
    untraced, kept = set(), set()  # removed links that have no successor, and links that are shown
    for choice in choices:
        place = editions.move(choice.page, choice.rects) if choice.rects != NOWHERE else None
        successors = (
            [n for n in links[place.page] if coincide(n.rects, place.rects)] if place else []
        )
        alike = [link for link in successors if _checksum(link) == choice.checksum]
        for successor in alike or successors:
            verdicts[id(successor)] = choice.state == SHOWN and verdicts.get(id(successor), True)
        if choice.state == SHOWN:
            kept.add(choice.checksum)
        elif not successors:
            untraced.add(choice.checksum)
    # A link that is new stays away if it may be a removed one that has moved.
    unwanted = (untraced | ({choice.checksum for choice in choices} - kept)) - {ANY_PAGE}
    return [
        PageHotspots([n for n in page if verdicts.get(id(n), _checksum(n) not in unwanted)], page)
        for page in links
    ]
