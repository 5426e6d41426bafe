"""Taking what an author did to a document's hotspots from one edition to another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from paragraph_py.content.actions import Action, caption, destination, page_action
from paragraph_py.content.checks import MistakeError
from paragraph_py.content.hotspots import MAX_QUOTE, MAX_TITLE, Hotspot, PageHotspots, read_rects
from paragraph_py.content.pages import page_hotspots
from paragraph_py.content.words import Rect, joined
from paragraph_py.editions.edition import Page, inside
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


def coincide(a: Sequence[Rect], b: Sequence[Rect]) -> bool:
    """Whether the middle of one of either's rectangles is in the other."""
    return any(
        inside(np.reshape(first, (-1, 2, 2)).mean(axis=1), second).any()
        for first, second in ((a, b), (b, a))
    )


def target(action: Action) -> tuple[str, object]:
    """Where an action leads, in terms that hold in any edition: so not by a page's number."""
    return action["kind"], None if action["kind"] == "page" else destination(action)


def _automatic_title(hotspot: Hotspot) -> str:
    return (hotspot.quote or caption(hotspot.actions[0]))[:MAX_TITLE].strip()


def _is_titled_by_words(page: Page, hotspot: Hotspot) -> bool:
    """Whether a hotspot's title is the words under it, as that of a PDF's link is."""
    words = joined(page.words, page.words_of(page.tokens_under(hotspot.rects)))
    return fold_text(words) == fold_text(hotspot.title)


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
    except MistakeError:  # it would lie off the page
        return None
    # Words that have changed may have been blacked out, so a quote never outlives them.
    quote = hotspot.quote and " ".join(place.words.split())
    quote = quote if quote or place.corrected else hotspot.quote
    moved = replace(hotspot, rects=rects, actions=actions, quote=quote[:MAX_QUOTE])
    if hotspot.title == _automatic_title(hotspot):
        moved = replace(moved, title=_automatic_title(moved))
    elif place.corrected and place.words and _is_titled_by_words(editions.old.pages[page], hotspot):
        moved = replace(moved, title=" ".join(place.words.split())[:MAX_TITLE].strip())
    return place.page, moved, place.corrected


def _shows_a_link(page: PageHotspots) -> bool:
    return not {link.rects for link in page.links}.isdisjoint(each.rects for each in page.shown)


def _shown_links(
    editions: EditionMap, old: Sequence[PageHotspots], links: Sequence[list[Hotspot]]
) -> list[list[Hotspot]]:
    """The new PDF's links, without those that took the place of one that the author took away."""
    known = []
    for number, page in enumerate(old):
        shown = {hotspot.key() for hotspot in page.shown}
        known += [(number, link, link.key() in shown) for link in page.links]
    # An author who wanted none of the links, even with another title, wants no new ones either.
    if known and not any(_shows_a_link(page) for page in old):
        return [[] for _ in links]
    removed = {target(link.actions[0]) for _, link, is_shown in known if not is_shown}
    verdicts: dict[int, bool] = {}  # by the id of a new link
    untraced, kept = set(), set()  # removed links that have no successor, and links that are shown
    for number, link, is_shown in known:
        if target(link.actions[0]) not in removed:
            continue
        place = editions.move(number, link.rects)
        successors = (
            [n for n in links[place.page] if coincide(n.rects, place.rects)] if place else []
        )
        alike = [n for n in successors if target(n.actions[0]) == target(link.actions[0])]
        for successor in alike or successors:
            verdicts[id(successor)] = is_shown and verdicts.get(id(successor), True)
        if is_shown:
            kept.add(target(link.actions[0]))
        elif not successors and link.actions[0]["kind"] != "page":
            untraced.add(target(link.actions[0]))
    # A link that is new stays away if it may be a removed one that has moved.
    unwanted = untraced | (removed - kept - {("page", None)})
    return [
        [link for link in page if verdicts.get(id(link), target(link.actions[0]) not in unwanted)]
        for page in links
    ]


def carry(
    editions: EditionMap, old: Sequence[PageHotspots], links: Sequence[list[Hotspot]]
) -> Carried:
    """Put the authored hotspots of each old page among the PDF's links of each new page."""
    shown = _shown_links(editions, old, links)
    carried = Carried([PageHotspots(*page) for page in zip(shown, links)])
    for number, page in enumerate(old):
        for hotspot in authored(page):
            if moved := move_hotspot(editions, number, hotspot):
                new, hotspot, corrected = moved
                shown[new].append(hotspot)
                carried.corrected |= {new} if corrected else set()
            else:
                carried.unplaced.append((number, hotspot))
    return carried
