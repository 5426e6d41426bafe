"""The `Hotspot` type, its validation, and the encoding of a page's hotspots in a pack."""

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

MAX_HOTSPOTS = 5000  # per page; a book's index has a few hundred links
MAX_RECTS = 500  # per hotspot: one for each line of text
MAX_ACTIONS = 20  # per hotspot: more than a phone's menu shows
MAX_TITLE = 500  # characters
MAX_ID = 200  # characters
MAX_QUOTE = 5000  # characters: a page of print
TAP, FOUND = "tap", "found"  # the values of "when": on a tap, or as soon as the page is found
_MAX_COORDINATE = 1e9  # page units; no page is this large, and NaN fails the comparison too


@dataclass(frozen=True)
class Hotspot:
    """A region of a page, with actions that run when it is tapped or its page is found."""

    rects: tuple[Rect, ...]  # one for each line that it covers
    title: str
    actions: list[Action]
    quote: str = ""  # the printed words by which it was placed, if any
    id: str = ""  # the author's name for it, which scripts receive in events
    when: str = TAP

    @property
    def rect(self) -> Rect:
        """The bounding rectangle of all its lines."""
        return bounding_rect(self.rects)

    def as_json(self) -> dict[str, Any]:
        """Return the hotspot as plain values, as the app and `paragraph hotspots` get it."""
        return {
            "rect": list(self.rect),
            "rects": [list(rect) for rect in self.rects],
            "title": self.title,
            "actions": [dict(action) for action in self.actions],
            **self._optional_fields(),
        }

    def _optional_fields(self) -> dict[str, str]:
        """Return the `id` and `when` fields, leaving out any that has its default."""
        named = {"id": self.id} if self.id else {}
        return named if self.when == TAP else named | {"when": self.when}

    def stored(self) -> dict[str, Any]:
        """Return the fields that a pack stores. Hotspots with equal fields are equal."""
        entry = {"rects": self.rects, "title": self.title, "actions": self.actions}
        entry |= self._optional_fields()
        return entry | {"quote": self.quote} if self.quote else entry

    def key(self) -> str:
        """Return a string that only equal hotspots share, for use in sets."""
        return json.dumps(self.stored())


@dataclass(frozen=True)
class PageHotspots:
    """A page's active hotspots (`shown`), and its PDF's own `links`, active or not."""

    shown: list[Hotspot]
    links: list[Hotspot]


def is_placeholder_link(link: Hotspot) -> bool:
    """Return whether one of a page's `links` is a placeholder, not a real link.

    A placeholder only records which links the publisher removed: see editions/links.py.
    """
    return link.actions[0]["kind"] == "note"


def read_rect(value: object, size: Size) -> Rect:
    """Validate a JSON rectangle, and return it clipped to a page of this width and height."""
    if not (
        isinstance(value, list | tuple)
        and len(value) == 4
        and all(isinstance(n, int | float) and not isinstance(n, bool) for n in value)
        and all(abs(n) < _MAX_COORDINATE for n in value)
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
    """Validate a JSON list of rectangles, one for each line of a hotspot."""
    return tuple(read_rect(rect, size) for rect in as_list(value, "rects", MAX_RECTS))


def _optional_text(entry: Mapping[str, Any], key: str, limit: int) -> str:
    """Return a text field, stripped, or "" if it is missing or blank."""
    value = entry.get(key)
    if value is None or (isinstance(value, str) and not value.strip()):
        return ""
    return strip_unprintable(as_text(value, key, limit)).strip()


def _read_trigger(entry: Mapping[str, Any], actions: list[Action]) -> str:
    """Return the entry's "when", after checking that its actions allow it."""
    when = _optional_text(entry, "when", MAX_TITLE).lower() or TAP
    if when not in (TAP, FOUND):
        raise ContentError(f'"when" is {format_value(entry["when"])}; write "{TAP}" or "{FOUND}"')
    needing_tap = [
        action["kind"] for action in actions if not ACTION_KINDS[action["kind"]].autoplay
    ]
    if when == FOUND and needing_tap:
        raise ContentError(
            f"the {needing_tap[0]} action cannot start when the page is found; "
            "give it a hotspot of its own"
        )
    return when


def read_hotspot(
    entry: Mapping[str, Any], rects: tuple[Rect, ...], resolver: TargetResolver
) -> Hotspot:
    """Validate an entry's actions, title and options. Its `rects` are already known."""
    actions = []
    for number, action in enumerate(as_list(entry.get("actions"), "actions", MAX_ACTIONS), 1):
        with error_context(f"action {number}"):
            actions.append(read_action(action, resolver))
    quote = _optional_text(entry, "quote", MAX_QUOTE)
    title = (
        _optional_text(entry, "title", MAX_TITLE)
        or (quote or default_title(actions[0]))[:MAX_TITLE].strip()
    )
    return Hotspot(
        rects,
        title,
        actions,
        quote,
        _optional_text(entry, "id", MAX_ID),
        _read_trigger(entry, actions),
    )


def _encode(value: Mapping[str, Sequence[object]]) -> bytes:
    return deflate(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def pack_hotspots(page: PageHotspots) -> bytes:
    """Encode a page's hotspots for a pack. A link that is shown is stored only once."""
    if len(page.shown) > MAX_HOTSPOTS:
        raise ContentError(f"there are {len(page.shown):,}; keep to {MAX_HOTSPOTS:,} on a page")
    if not (page.shown or page.links):
        return b""
    value: dict[str, Sequence[object]] = {"links": [link.stored() for link in page.links]}
    if page.shown != page.links:
        link_indices = {link.key(): index for index, link in enumerate(page.links)}
        value["shown"] = [link_indices.pop(each.key(), each.stored()) for each in page.shown]
    return _encode(value)


def _decode(data: bytes) -> tuple[list[Any], list[Any]]:
    """Return a page's raw link entries, and its shown entries, where an int indexes a link."""
    if not data:
        return [], []
    try:
        value = as_object(json.loads(inflate(data).decode()), ("links", "shown"))
    except (ValueError, RecursionError) as error:
        raise ContentError("they do not unpack") from error
    links = as_list(value.get("links"), "links", MAX_HOTSPOTS, least=0)
    shown_entries = value.get("shown", list(range(len(links))))
    return links, as_list(shown_entries, "shown", MAX_HOTSPOTS, least=0)


class _PackResolver:
    """Resolves stored actions. An excerpt lacks pages, so any page number is accepted."""

    def media(self, src: str, kind: str) -> str:
        return src

    def page(self, action: Action) -> Action:
        return page_action(
            as_page(action.get("page"), MAX_PAGES), _optional_text(action, "label", MAX_TITLE)
        )


def unpack_hotspots(data: bytes, size: Size) -> PageHotspots:
    """Decode a page's hotspots, and validate them as strictly as a hotspot file."""

    def read(value: object) -> Hotspot:
        entry = as_object(value, ("rects", "title", "actions", "quote", "id", "when"))
        return read_hotspot(entry, read_rects(entry.get("rects"), size), _PackResolver())

    entries, shown_entries = _decode(data)
    links = [read(entry) for entry in entries]
    # A link may be shown only once, or a few bytes could expand to a great many hotspots.
    unused = dict(enumerate(links))
    hotspots = []
    for entry in shown_entries:
        if isinstance(entry, int) and entry not in unused:
            raise ContentError(f"there is no link {format_value(entry)} to show")
        hotspots.append(unused.pop(entry) if isinstance(entry, int) else read(entry))
    return PageHotspots(hotspots, links)


def referenced_media(data: bytes) -> set[str]:
    """Return the names of the media in a page's encoded hotspots. Raises `PackError`."""
    try:
        links, shown_entries = _decode(data)
        entries = [entry for entry in links + shown_entries if not isinstance(entry, int)]
        names = {each["src"] for entry in entries for each in entry["actions"] if "src" in each}
        return {name for name in names if media_type(name)}
    except (ContentError, KeyError, TypeError) as error:
        raise damaged_error("pack", "a page's hotspots do not unpack") from error


def drop_removed_links(data: bytes, pack: str) -> bytes:
    """Return a page's encoded hotspots without the PDF links that are not shown.

    Raises `PackError`, whose message calls the pack `pack`.
    """
    try:
        links, shown_entries = _decode(data)
        unused = dict(enumerate(links))
        entries = [
            unused.pop(entry) if isinstance(entry, int) else entry for entry in shown_entries
        ]
        if not unused:
            return data
        return _encode({"links": [], "shown": entries}) if entries else b""
    except (ContentError, KeyError, UnicodeEncodeError) as error:
        raise damaged_error(pack, "a page's hotspots do not unpack") from error
