"""Taking what an author did to a document's hotspots from one edition to another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from paragraph_py.content.actions import default_title, page_action
from paragraph_py.content.hotspots import MAX_QUOTE, MAX_TITLE, Hotspot, PageHotspots, read_rects
from paragraph_py.content.pages import page_hotspots
from paragraph_py.content.validation import ContentError
from paragraph_py.editions.edition import EditionPage
from paragraph_py.editions.links import carry_links, coincide, target
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.editions.text import fold_text
from paragraph_py.pack.store import Store


@dataclass
class Carried:
    """The hotspots of a new edition's pages, and what their author should know."""

    pages: list[PageHotspots]
    corrected: set[int] = field(default_factory=set)  # new pages where words changed under one
    unplaced: list[tuple[int, Hotspot]] = field(default_factory=list)  # each with its old page


def document_hotspots(store: Store, place: int) -> list[PageHotspots]:
    """The hotspots of each page of one of a pack's documents."""
    pages = range(*store.first_pages[place : place + 2].tolist())
    return [page_hotspots(store, page) for page in pages]


def authored(page: PageHotspots) -> list[Hotspot]:
    """The hotspots that a page shows and that are not its PDF's links."""
    links = {link.key() for link in page.links}
    return [hotspot for hotspot in page.shown if hotspot.key() not in links]


def _automatic_title(hotspot: Hotspot) -> str:
    return (hotspot.quote or default_title(hotspot.actions[0]))[:MAX_TITLE].strip()


def _changed(hotspot: Hotspot, **changes: Any) -> Hotspot:
    """A copy, whose title follows the changes if it was automatic."""
    new = replace(hotspot, **changes)
    is_automatic = hotspot.title == _automatic_title(hotspot)
    return replace(new, title=_automatic_title(new)) if is_automatic else new


def _letters(text: str) -> str:
    return fold_text(text).replace(" ", "")


def reworded(old: Hotspot, old_page: EditionPage, new: Hotspot, new_page: EditionPage) -> Hotspot:
    """The `new` hotspot, quoting only words that are under it on its page.

    Words that have changed may have been blacked out, so neither a quote nor a title that was taken
    from the page outlives them.
    """
    if old_page.packed_words and old_page.packed_words == new_page.packed_words:
        return new
    before, now = old_page.text_under(old.rects), new_page.text_under(new.rects)
    is_changed = bool(before) and _letters(before) != _letters(now)
    if new.quote and (is_changed or _letters(new.quote) not in _letters(now)):
        new = _changed(new, quote=now[:MAX_QUOTE])
    if is_changed and _letters(new.title) == _letters(before):
        new = replace(new, title=now[:MAX_TITLE].strip() or default_title(new.actions[0]))
    return new


def move_hotspot(
    editions: EditionMap, page: int, hotspot: Hotspot
) -> tuple[int, Hotspot, bool] | None:
    """A hotspot's new page, itself as it is there, and whether its words were corrected.

    Returns None if its place, or a page that it leads to, is gone.
    """
    actions = []
    for action in hotspot.actions:
        if action["kind"] == "page":
            numbers = [each.number for each in editions.old.pages]
            known = action["page"] in numbers
            if not known or (to := editions.follow(numbers.index(action["page"]))) is None:
                return None
            action = page_action(editions.new.pages[to].number, editions.new.pages[to].label)
        actions.append(action)
    if not (place := editions.move(page, hotspot.rects, is_quote=bool(hotspot.quote))):
        return None
    try:
        rects = read_rects(place.rects, editions.new.pages[place.page].size)
    except ContentError:  # it would lie off the page
        return None
    return place.page, _changed(hotspot, rects=rects, actions=actions), place.corrected


def _addresses(hotspot: Hotspot, links: Sequence[Hotspot]) -> set[tuple[str, object]]:
    """The addresses that a hotspot shares with the PDF's links at its place."""
    own = {target(action) for action in hotspot.actions if "href" in action}
    alike = (link for link in links if target(link.actions[0]) in own)
    return {target(link.actions[0]) for link in alike if coincide(link.rects, hotspot.rects)}


def carry(
    editions: EditionMap,
    old: Sequence[PageHotspots],
    links: Sequence[list[Hotspot]],
    *,
    read_alike: bool,
) -> Carried:
    """Put the authored hotspots of each old page among the PDF's links of each new page.

    `read_alike` says that both editions were read by the same rules for hidden words.
    """
    carried = Carried(carry_links(editions, old, links))
    for number, page in enumerate(old):
        for hotspot in authored(page):
            if not (found := move_hotspot(editions, number, hotspot)):
                carried.unplaced.append((number, hotspot))
                continue
            new, moved, corrected = found
            before, now = editions.old.pages[number], editions.new.pages[new]
            # Where the text is left out, only print that is just the same vouches for a quote.
            if now.packed_words or not (read_alike and editions.is_same_print(number, new)):
                is_legible = bool(now.packed_words) and not corrected
                lost = _addresses(hotspot, page.links) - _addresses(moved, links[new])
                if lost and not is_legible:  # an edited link, whose address may be blacked out
                    carried.unplaced.append((number, hotspot))
                    continue
                final = reworded(hotspot, before, moved, now)
                moved, corrected = final, corrected or final != moved
            carried.pages[new].shown.append(moved)
            carried.corrected |= {new} if corrected else set()
    return carried
