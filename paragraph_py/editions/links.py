"""Keeping a PDF's links out of a new edition, if the publisher removed them from the old one.

An edition may have no links at all, as when its PDF needs a password. The publisher's choices are
then stored for the next edition as placeholders, among the links that a page does not show. A
placeholder is a note. Its title is the choice, and its text is a checksum of the link's target, so
that the pack holds no address that is withheld.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from paragraph_py.content.actions import Action, action_target
from paragraph_py.content.hotspots import Hotspot, PageHotspots, is_placeholder_link, read_rects
from paragraph_py.content.validation import ContentError
from paragraph_py.content.words import Rect
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.editions.rects import points_inside, rect_centres

SHOWN, REMOVED, ALL_REMOVED = "shown", "removed", "all removed"  # these words are stored in packs
ANY_PAGE = "page"  # in place of the checksum, for a link to a page
NOWHERE: tuple[Rect, ...] = ((0.0, 0.0, 0.01, 0.01),)  # for a placeholder that has no place


def rects_coincide(a: Sequence[Rect], b: Sequence[Rect]) -> bool:
    """Return whether either list has a rectangle whose centre is in one of the other's."""
    return any(points_inside(rect_centres(one), other).any() for one, other in ((a, b), (b, a)))


def link_target(action: Action) -> tuple[str, object]:
    """Return an action's kind and target. Page numbers are left out, as editions change them."""
    return action["kind"], None if action["kind"] == "page" else action_target(action)


def _target_checksum(link: Hotspot) -> str:
    kind, address = link_target(link.actions[0])
    if is_placeholder_link(link):
        return str(address)
    return ANY_PAGE if kind == "page" else f"{zlib.crc32(ascii(address).encode()):08x}"


@dataclass(frozen=True)
class _LinkChoice:
    """What the publisher did with one of the PDF's links."""

    page: int
    rects: tuple[Rect, ...]
    checksum: str
    state: str  # `SHOWN`, `REMOVED` or `ALL_REMOVED`


def _link_choices(pages: Sequence[PageHotspots]) -> list[_LinkChoice]:
    """Return the choices for removed links, and for other links with the same targets."""
    # A publisher who kept none of the links, even under another title, wants no new ones either.
    wants_any = any({a.rects for a in p.links} & {b.rects for b in p.shown} for p in pages)
    choices = []
    for index, page in enumerate(pages):
        shown = {hotspot.key() for hotspot in page.shown}
        for link in page.links:
            state = SHOWN if link.key() in shown else REMOVED if wants_any else ALL_REMOVED
            state = link.title if is_placeholder_link(link) else state
            choices.append(_LinkChoice(index, link.rects, _target_checksum(link), state))
    removed = {choice.checksum for choice in choices if choice.state != SHOWN}
    return [choice for choice in choices if choice.checksum in removed]


def _placeholder_links(mapping: EditionMap, choices: Sequence[_LinkChoice]) -> list[PageHotspots]:
    """Return new pages that show nothing, and store the choices as placeholders."""
    pages = [PageHotspots([], []) for _ in mapping.new.pages]
    for choice in choices:
        page, rects = min(choice.page, len(pages) - 1), NOWHERE
        if placement := mapping.move(choice.page, choice.rects):
            with suppress(ContentError):  # it would lie off the page
                size = mapping.new.pages[placement.page].size
                page, rects = placement.page, read_rects(placement.rects, size)
        note: Action = {"kind": "note", "text": choice.checksum}
        pages[page].links.append(Hotspot(rects, choice.state, [note]))
    return pages


def map_links(
    mapping: EditionMap, old: Sequence[PageHotspots], links: Sequence[list[Hotspot]]
) -> list[PageHotspots]:
    """Return the new pages, each showing its `links` but for those that replace a removed one."""
    choices = _link_choices(old)
    if not any(links):
        return _placeholder_links(mapping, choices)
    if any(choice.state == ALL_REMOVED for choice in choices):
        return [PageHotspots([], page) for page in links]
    is_shown: dict[int, bool] = {}  # by the id of a new link
    lost, kept = set(), set()  # checksums: of removed links with no successor; of shown links
    for choice in choices:
        placement = mapping.move(choice.page, choice.rects) if choice.rects != NOWHERE else None
        successors = (
            [n for n in links[placement.page] if rects_coincide(n.rects, placement.rects)]
            if placement
            else []
        )
        same_target = [link for link in successors if _target_checksum(link) == choice.checksum]
        for successor in same_target or successors:
            is_shown[id(successor)] = choice.state == SHOWN and is_shown.get(id(successor), True)
        if choice.state == SHOWN:
            kept.add(choice.checksum)
        elif not successors:
            lost.add(choice.checksum)
    # A new link is left out if it may be a removed one that has moved.
    unwanted = (lost | ({choice.checksum for choice in choices} - kept)) - {ANY_PAGE}
    return [
        PageHotspots(
            [n for n in page if is_shown.get(id(n), _target_checksum(n) not in unwanted)], page
        )
        for page in links
    ]
