"""A page's hotspots, and the bytes that hold them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from paragraph_py.content.actions import (
    ACTION_KINDS,
    Action,
    TargetResolver,
    default_title,
    page_action,
    read_action,
)
from paragraph_py.content.compression import deflate, inflate
from paragraph_py.content.media import media_type
from paragraph_py.content.validation import (
    ContentError,
    as_list,
    as_object,
    as_page,
    as_text,
    error_context,
    format_value,
    strip_unprintable,
)
from paragraph_py.content.words import DECIMALS, Rect, bounding_rect
from paragraph_py.pack.damage import damaged_error
from paragraph_py.pack.documents import MAX_PAGES

Size = tuple[float, float]

MAX_HOTSPOTS = 5000  # on a page; a book's index has a few hundred links
MAX_RECTS = 500  # of a hotspot: one for each line
MAX_ACTIONS = 20  # of a hotspot: more than a phone's menu shows
MAX_TITLE = 500  # characters
MAX_ID = 200  # characters
MAX_QUOTE = 5000  # characters: a page of print
TAP, FOUND = "tap", "found"  # when a hotspot acts
_FAR = 1e9  # page units; no page is as large, and NaN is not below it


@dataclass(frozen=True)
class Hotspot:
    """A part of a page that can be tapped."""

    rects: tuple[Rect, ...]  # one for each line that it covers
    title: str
    actions: list[Action]
    quote: str = ""  # the words that placed it, if any did
    id: str = ""  # its author's name for it, which a page's script is told
    when: str = TAP

    @property
    def rect(self) -> Rect:
        """The rectangle around all of it."""
        return bounding_rect(self.rects)

    def as_json(self) -> dict[str, Any]:
        """Plain values."""
        return {
            "rect": list(self.rect),
            "rects": [list(rect) for rect in self.rects],
            "title": self.title,
            "actions": [dict(action) for action in self.actions],
            **self._options(),
        }

    def _options(self) -> dict[str, str]:
        """The `id` and `when`, unless they are the defaults."""
        named = {"id": self.id} if self.id else {}
        return named if self.when == TAP else named | {"when": self.when}

    def stored(self) -> dict[str, Any]:
        """What a pack keeps. Hotspots that give the same are the same."""
        entry = {"rects": self.rects, "title": self.title, "actions": self.actions}
        entry |= self._options()
        return entry | {"quote": self.quote} if self.quote else entry

    def key(self) -> str:
        """Text that only equal hotspots share."""
        return json.dumps(self.stored())


@dataclass(frozen=True)
class PageHotspots:
    """The hotspots that a page shows, and its PDF's links, whether it shows those or not."""

    shown: list[Hotspot]
    links: list[Hotspot]


def is_placeholder_link(link: Hotspot) -> bool:
    """Whether one of a page's `links` only records a choice: see editions/links.py."""
    return link.actions[0]["kind"] == "note"


def read_rect(value: object, size: Size) -> Rect:
    """Check a rectangle, and cut it to the page."""
    if not (
        isinstance(value, list | tuple)
        and len(value) == 4
        and all(isinstance(n, int | float) and not isinstance(n, bool) for n in value)
        and all(abs(n) < _FAR for n in value)
    ):
        raise ContentError('a "rect" is not four finite numbers; write [left, top, right, bottom]')
    if value[0] >= value[2] or value[1] >= value[3]:
        raise ContentError(
            f'the "rect" {list(value)} is empty; write [left, top, right, bottom], measured from '
            "the page's top left"
        )
    left, top, right, bottom = (
        round(float(min(max(0, n), side)), DECIMALS) for n, side in zip(value, size * 2)
    )
    if left >= right or top >= bottom:
        raise ContentError(
            f'the "rect" {list(value)} covers none of the page; keep it within {size[0]:g} by '
            f"{size[1]:g}"
        )
    return left, top, right, bottom


def read_rects(value: object, size: Size) -> tuple[Rect, ...]:
    """Check the rectangles of a hotspot's lines."""
    return tuple(read_rect(rect, size) for rect in as_list(value, "rects", MAX_RECTS))


def _line(entry: Mapping[str, Any], key: str, limit: int) -> str:
    value = entry.get(key)
    if value is None or (isinstance(value, str) and not value.strip()):
        return ""
    return strip_unprintable(as_text(value, key, limit)).strip()


def _when(entry: Mapping[str, Any], actions: list[Action]) -> str:
    when = _line(entry, "when", MAX_TITLE).lower() or TAP
    if when not in (TAP, FOUND):
        raise ContentError(f'"when" is {format_value(entry["when"])}; write "{TAP}" or "{FOUND}"')
    others = [action["kind"] for action in actions if not ACTION_KINDS[action["kind"]].autoplay]
    if when == FOUND and others:
        raise ContentError(
            f"the {others[0]} action cannot start when the page is found; give it a hotspot of "
            "its own"
        )
    return when


def read_hotspot(
    entry: Mapping[str, Any], rects: tuple[Rect, ...], targets: TargetResolver
) -> Hotspot:
    """Check all else of a hotspot whose place is known."""
    actions = []
    for number, action in enumerate(as_list(entry.get("actions"), "actions", MAX_ACTIONS), 1):
        with error_context(f"action {number}"):
            actions.append(read_action(action, targets))
    quote = _line(entry, "quote", MAX_QUOTE)
    title = (
        _line(entry, "title", MAX_TITLE) or (quote or default_title(actions[0]))[:MAX_TITLE].strip()
    )
    return Hotspot(rects, title, actions, quote, _line(entry, "id", MAX_ID), _when(entry, actions))


def _packed(value: Mapping[str, Sequence[object]]) -> bytes:
    return deflate(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def pack_hotspots(page: PageHotspots) -> bytes:
    """Pack a page's hotspots."""
    if len(page.shown) > MAX_HOTSPOTS:
        raise ContentError(f"there are {len(page.shown):,}; keep to {MAX_HOTSPOTS:,} on a page")
    if not (page.shown or page.links):
        return b""
    value: dict[str, Sequence[object]] = {"links": [link.stored() for link in page.links]}
    if page.shown != page.links:
        places = {link.key(): place for place, link in enumerate(page.links)}
        value["shown"] = [places.pop(each.key(), each.stored()) for each in page.shown]
    return _packed(value)


def _entries(data: bytes) -> tuple[list[Any], list[Any]]:
    """A page's links, and what it shows: entries, or the places of links."""
    if not data:
        return [], []
    try:
        value = as_object(json.loads(inflate(data).decode()), ("links", "shown"))
    except (ValueError, RecursionError) as error:
        raise ContentError("they do not unpack") from error
    links = as_list(value.get("links"), "links", MAX_HOTSPOTS, least=0)
    showing = value.get("shown", list(range(len(links))))
    return links, as_list(showing, "shown", MAX_HOTSPOTS, least=0)


class _Packed:
    """Targets as a pack names them. It may hold only some of a document's pages."""

    def media(self, src: str, kind: str) -> str:
        return src

    def page(self, action: Action) -> Action:
        return page_action(
            as_page(action.get("page"), MAX_PAGES), _line(action, "label", MAX_TITLE)
        )


def unpack_hotspots(data: bytes, size: Size) -> PageHotspots:
    """Unpack a page's hotspots, and hold them to the rules of a hotspot file."""

    def read(value: object) -> Hotspot:
        entry = as_object(value, ("rects", "title", "actions", "quote", "id", "when"))
        return read_hotspot(entry, read_rects(entry.get("rects"), size), _Packed())

    entries, showing = _entries(data)
    links = [read(entry) for entry in entries]
    # Each link is shown once at most, or a few bytes could stand for a great many.
    unused = dict(enumerate(links))
    hotspots = []
    for entry in showing:
        if isinstance(entry, int) and entry not in unused:
            raise ContentError(f"there is no link {format_value(entry)} to show")
        hotspots.append(unused.pop(entry) if isinstance(entry, int) else read(entry))
    return PageHotspots(hotspots, links)


def referenced_media(data: bytes) -> set[str]:
    """The media files that a page's packed hotspots show. Raises `PackError`."""
    try:
        links, showing = _entries(data)
        entries = [entry for entry in links + showing if not isinstance(entry, int)]
        names = {each["src"] for entry in entries for each in entry["actions"] if "src" in each}
        return {name for name in names if media_type(name)}
    except (ContentError, KeyError, TypeError) as error:
        raise damaged_error("pack", "a page's hotspots do not unpack") from error


def drop_removed_links(data: bytes, pack: str) -> bytes:
    """A page's packed hotspots, less the PDF's links that it does not show. Raises `PackError`."""
    try:
        links, showing = _entries(data)
        unused = dict(enumerate(links))
        entries = [unused.pop(entry) if isinstance(entry, int) else entry for entry in showing]
        if not unused:
            return data
        return _packed({"links": [], "shown": entries}) if entries else b""
    except (ContentError, KeyError, UnicodeEncodeError) as error:
        raise damaged_error(pack, "a page's hotspots do not unpack") from error
