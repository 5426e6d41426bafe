"""The kinds of action that a hotspot can have, and the validation of each.

Every kind is declared once, in `ACTION_KINDS`. Hotspot files, packs, a PDF's links and the studio's
form all validate by that table, so a new kind needs no other change in Python.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from paragraph_py.content.media import media_type
from paragraph_py.content.validation import (
    ContentError,
    as_object,
    as_text,
    error_context,
    format_value,
    strip_unprintable,
)

Action = dict[str, Any]  # "kind", and that kind's keys

MAX_ADDRESS = 8192  # characters; web servers refuse more
MAX_LABEL = 200  # characters of a page's printed label
MAX_NOTE = 20_000  # characters: several pages
_HOST = r"(\[[0-9a-f:.]+\]|[^\s/?#@:<>\[\]\\^|%\"]+)"


class TargetResolver(Protocol):
    """Resolves an action's media or page, which a hotspot file and a pack name differently."""

    def media(self, src: str, kind: str) -> str:
        """Return the name that a media file has in the pack."""

    def page(self, action: Action) -> Action:
        """Check the page number of a "page" action, and return its `page_action`."""


@dataclass(frozen=True, kw_only=True)
class ActionKind(ABC):
    """How one kind of action is written and validated. Each subclass is one type of target."""

    key: ClassVar[str]  # holds the action's target
    derived_keys: ClassVar[tuple[str, ...]] = ()  # filled in by `read`; ignored in a hotspot file

    label: str  # what the studio's messages call the target
    aliases: tuple[str, ...] = ()  # other spellings of the kind that a hotspot file may use
    autoplay: bool = False  # whether it may start without a tap, by `"when": "found"`

    @abstractmethod
    def read(self, kind: str, fields: Action, resolver: TargetResolver) -> Action:
        """Validate an action's fields, and return the action as a pack stores it."""

    def default_title(self, action: Action) -> str:
        """Return a title for a hotspot that has this action first, and no title of its own."""
        return str(action["kind"].capitalize())


@dataclass(frozen=True, kw_only=True)
class AddressKind(ActionKind):
    """Opens a URL. The URL's scheme decides the kind, so no two kinds may share a scheme."""

    key = "href"

    prefixes: tuple[str, ...]  # such as "tel:"; the first is added to an address that lacks one
    pattern: str  # matches all that follows the scheme's colon
    example: str  # a full URL, for messages about a hotspot file
    typed_example: str  # an address as people type it, for the studio's messages
    separators: str = ""  # matches what people add for legibility, which is removed

    def read(self, kind: str, fields: Action, resolver: TargetResolver) -> Action:
        # A "link" may hold an address of any kind, so it must state its scheme.
        href = as_text(fields.get(self.key), self.key, MAX_ADDRESS)
        if kind != "link" and ":" not in href:
            href = self.prefixes[0] + href.strip()
        action = address_action(href)
        if kind not in ("link", action["kind"]):
            raise ContentError(
                f"{format_value(href)} is not a valid {kind} address; write it like {self.example}"
            )
        return action

    def default_title(self, action: Action) -> str:
        host_or_number = re.sub(r"^\w+:(//([^/?#]*@)?)?|[/?#].*", "", action[self.key])
        return host_or_number or super().default_title(action)


class TextKind(ActionKind):
    """Holds plain text."""

    key = "text"

    def read(self, kind: str, fields: Action, resolver: TargetResolver) -> Action:
        text = strip_unprintable(as_text(fields.get(self.key), self.key, MAX_NOTE))
        return {"kind": kind, self.key: as_text(text, self.key, MAX_NOTE)}


class MediaKind(ActionKind):
    """Shows a file from the pack. The kind's name starts its media types in `media.FORMATS`."""

    key, derived_keys = "src", ("type",)

    def read(self, kind: str, fields: Action, resolver: TargetResolver) -> Action:
        src = as_text(fields.get(self.key), self.key, MAX_ADDRESS)
        with error_context(format_value(src)):
            name = resolver.media(src, kind)
            mime = media_type(name)
            if not (mime and mime.startswith(kind)):
                raise ContentError(
                    f"the file does not suit the kind {kind}; change the kind or the file"
                )
        return {"kind": kind, self.key: name, "type": mime}


class PageKind(ActionKind):
    """Refers to another page of the same document."""

    key, derived_keys = "page", ("label",)

    def read(self, kind: str, fields: Action, resolver: TargetResolver) -> Action:
        return resolver.page(fields) | {"kind": kind}

    def default_title(self, action: Action) -> str:
        return f"See page {action['label']}"


ACTION_KINDS: dict[str, ActionKind] = {
    "link": AddressKind(
        label="Web address",
        prefixes=("https://", "http://"),
        pattern=rf"//([^/?#\\]*@)?{_HOST}(:[0-9]{{0,5}})?([/?#].*)?",
        example="https://example.org/",
        typed_example="example.org",
    ),
    "page": PageKind(label="Page"),
    "note": TextKind(label="Note"),
    "image": MediaKind(label="Image"),
    "audio": MediaKind(label="Sound", autoplay=True),
    "video": MediaKind(label="Video", autoplay=True),
    "model": MediaKind(label="Model", autoplay=True),
    "telephone": AddressKind(
        label="Telephone number",
        aliases=("tel", "phone"),
        prefixes=("tel:",),
        pattern=r"\+?[-().]*[0-9][-0-9().*#,]*(;[-\w=+.;]*)?",
        example="tel:+441632960123",
        typed_example="+44 1632 960123",
        separators=r"\s|%20|/",
    ),
    "email": AddressKind(
        label="E-mail address",
        aliases=("e-mail",),
        prefixes=("mailto:",),
        pattern=r"[^/?@]+(@|%40).+|\?.+",
        example="mailto:name@example.org",
        typed_example="name@example.org",
    ),
}


def address_kinds() -> dict[str, AddressKind]:
    """Return the kinds that open a URL, by name."""
    return {name: kind for name, kind in ACTION_KINDS.items() if isinstance(kind, AddressKind)}


def _find_address_kind(href: str) -> tuple[str, AddressKind]:
    """Return the name and the kind that a URL's scheme belongs to."""
    kinds, scheme = address_kinds(), href.partition(":")[0].lower()
    for name, kind in kinds.items():
        if any(prefix.startswith(f"{scheme}:") for prefix in kind.prefixes):
            return name, kind
    *others, last = (prefix for kind in kinds.values() for prefix in kind.prefixes)
    raise ContentError(
        f"the address {format_value(href)} is not allowed; start it with {', '.join(others)} or "
        f"{last}"
    )


def address_action(href: str) -> Action:
    """Return the action that opens a URL. Raises `ContentError` if no kind has its scheme."""
    href = as_text(href, "href", MAX_ADDRESS).strip()
    name, kind = _find_address_kind(href)
    scheme, _, rest = href.partition(":")
    rest = re.sub(kind.separators, "", rest)
    # Browsers skip some control codes, so they would open a different address from the one shown.
    if not (rest.isprintable() and re.fullmatch(kind.pattern, rest, re.IGNORECASE)):
        raise ContentError(
            f"the address {format_value(href)} is malformed; write it like {kind.example}"
        )
    href = f"{scheme.lower()}:{rest.replace(' ', '%20')}"
    return {"kind": name, "href": as_text(href, "href", MAX_ADDRESS)}


def page_action(page: int, label: str) -> Action:
    """Return the action that refers to a page of the same document, counted from 1."""
    label = strip_unprintable(label[:MAX_LABEL]) or str(page)
    return {"kind": "page", "page": page, "label": label}


def read_action(value: object, resolver: TargetResolver) -> Action:
    """Validate one action from JSON, and return it as a pack stores it. Raises `ContentError`."""
    if not isinstance(value, dict):
        raise ContentError(f'it is {format_value(value)}; write an object with a "kind"')
    spelling = as_text(value.get("kind"), "kind", MAX_NOTE).strip().lower()
    for name, kind in ACTION_KINDS.items():
        if spelling == name or spelling in kind.aliases:
            fields = as_object(value, ("kind", kind.key, *kind.derived_keys))
            return kind.read(name, fields, resolver)
    raise ContentError(
        f"the kind {format_value(value['kind'])} is unknown; use {', '.join(ACTION_KINDS)}"
    )


def action_target(action: Action) -> object:
    """Return where an action leads: its URL, page number, text or media file's name."""
    return action[ACTION_KINDS[action["kind"]].key]


def default_title(action: Action) -> str:
    """Return a title for a hotspot that has this action first, and no title of its own."""
    return ACTION_KINDS[action["kind"]].default_title(action)
