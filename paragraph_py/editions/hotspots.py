"""Moving a publisher's hotspots from one edition of a document to another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from paragraph_py.content.actions import default_title, page_action
from paragraph_py.content.hotspots import MAX_QUOTE, MAX_TITLE, Hotspot, PageHotspots, read_rects
from paragraph_py.content.pages import page_hotspots
from paragraph_py.content.validation import ContentError
from paragraph_py.editions.edition import EditionPage
from paragraph_py.editions.links import link_target, map_links, rects_coincide
from paragraph_py.editions.mapping import EditionMap
from paragraph_py.editions.text import fold_text
from paragraph_py.pack.store import Store


@dataclass
class MappedHotspots:
    """The hotspots of a new edition's pages, and what their publisher should be told."""

    pages: list[PageHotspots]
    corrected_pages: set[int] = field(default_factory=set)  # where words changed under a hotspot
    unplaced: list[tuple[int, Hotspot]] = field(default_factory=list)  # each with its old page


def document_hotspots(store: Store, document_index: int) -> list[PageHotspots]:
    """Return the hotspots of each page of one of a pack's documents."""
    return [page_hotspots(store, page) for page in store.page_range(document_index)]


def authored_hotspots(page: PageHotspots) -> list[Hotspot]:
    """Return the hotspots that a page shows and that are not its PDF's own links."""
    links = {link.key() for link in page.links}
    return [hotspot for hotspot in page.shown if hotspot.key() not in links]


def _automatic_title(hotspot: Hotspot) -> str:
    return (hotspot.quote or default_title(hotspot.actions[0]))[:MAX_TITLE].strip()


def _with_changes(hotspot: Hotspot, **changes: Any) -> Hotspot:
    """Return a changed copy of a hotspot. An automatic title follows the changes."""
    new = replace(hotspot, **changes)
    is_automatic = hotspot.title == _automatic_title(hotspot)
    return replace(new, title=_automatic_title(new)) if is_automatic else new


def _folded_letters(text: str) -> str:
    return fold_text(text).replace(" ", "")


def update_quote(
    old: Hotspot, old_page: EditionPage, new: Hotspot, new_page: EditionPage
) -> Hotspot:
    """Return the `new` hotspot, quoting only words that are under it on its page.

    Words that have changed may have been blacked out. So they must not survive in a quote, or in a
    title that was taken from the page.
    """
    if old_page.packed_words and old_page.packed_words == new_page.packed_words:
        return new
    old_text, new_text = old_page.text_under(old.rects), new_page.text_under(new.rects)
    is_changed = bool(old_text) and _folded_letters(old_text) != _folded_letters(new_text)
    if new.quote and (is_changed or _folded_letters(new.quote) not in _folded_letters(new_text)):
        new = _with_changes(new, quote=new_text[:MAX_QUOTE])
    if is_changed and _folded_letters(new.title) == _folded_letters(old_text):
        new = replace(new, title=new_text[:MAX_TITLE].strip() or default_title(new.actions[0]))
    return new


def move_hotspot(
    mapping: EditionMap, page: int, hotspot: Hotspot
) -> tuple[int, Hotspot, bool] | None:
    """Return a hotspot's new page, the hotspot there, and whether its words were corrected.

    Returns None if its place, or a page that it links to, is not in the new edition.
    """
    actions = []
    for action in hotspot.actions:
        if action["kind"] == "page":
            numbers = [each.number for each in mapping.old.pages]
            is_known = action["page"] in numbers
            target = mapping.follow(numbers.index(action["page"])) if is_known else None
            if target is None:
                return None
            action = page_action(mapping.new.pages[target].number, mapping.new.pages[target].label)
        actions.append(action)
    if not (placement := mapping.move(page, hotspot.rects, is_quote=bool(hotspot.quote))):
        return None
    try:
        rects = read_rects(placement.rects, mapping.new.pages[placement.page].size)
    except ContentError:  # it would lie off the page
        return None
    return placement.page, _with_changes(hotspot, rects=rects, actions=actions), placement.corrected


def _shared_addresses(hotspot: Hotspot, links: Sequence[Hotspot]) -> set[tuple[str, object]]:
    """Return the addresses that a hotspot shares with the PDF's links at its place."""
    addresses = {link_target(action) for action in hotspot.actions if "href" in action}
    same_address = (link for link in links if link_target(link.actions[0]) in addresses)
    return {
        link_target(link.actions[0])
        for link in same_address
        if rects_coincide(link.rects, hotspot.rects)
    }


def map_hotspots(
    mapping: EditionMap,
    old: Sequence[PageHotspots],
    links: Sequence[list[Hotspot]],
    *,
    same_indexer: bool,
) -> MappedHotspots:
    """Put the authored hotspots of each old page among the PDF's `links` of each new page.

    `same_indexer` says that both editions were read by the same rules for hidden words.
    """
    result = MappedHotspots(map_links(mapping, old, links))
    for index, page in enumerate(old):
        for hotspot in authored_hotspots(page):
            if not (found := move_hotspot(mapping, index, hotspot)):
                result.unplaced.append((index, hotspot))
                continue
            new, moved, corrected = found
            old_page, new_page = mapping.old.pages[index], mapping.new.pages[new]
            # If the new page has no words, only identical print shows that a quote still holds.
            if new_page.packed_words or not (same_indexer and mapping.is_same_print(index, new)):
                is_legible = bool(new_page.packed_words) and not corrected
                lost = _shared_addresses(hotspot, page.links) - _shared_addresses(moved, links[new])
                if lost and not is_legible:  # an edited link, whose address may be blacked out
                    result.unplaced.append((index, hotspot))
                    continue
                updated = update_quote(hotspot, old_page, moved, new_page)
                moved, corrected = updated, corrected or updated != moved
            result.pages[new].shown.append(moved)
            if corrected:
                result.corrected_pages.add(new)
    return result
