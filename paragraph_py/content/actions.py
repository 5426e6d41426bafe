"""What a hotspot does when it is tapped, or its page is found."""

from __future__ import annotations

import re
from typing import Any, Protocol

from paragraph_py.content.checks import (
    MistakeError,
    as_object,
    as_text,
    printable,
    shown,
    within,
)
from paragraph_py.content.media import media_type

Action = dict[str, Any]

MAX_ADDRESS = 8192  # characters; web servers refuse more
MAX_LABEL = 200  # characters of a page's printed label
MAX_NOTE = 20_000  # characters: several pages
# The first of each kind's keys says where it leads. A hotspot file's other ones are ignored.
KEYS = {
    "link": ("href",),
    "page": ("page", "label"),
    "note": ("text",),
    "image": ("src", "type"),
    "audio": ("src", "type"),
    "video": ("src", "type"),
    "model": ("src", "type"),
    "telephone": ("href",),
    "email": ("href",),
}
_SPELLINGS = {"e-mail": "email", "tel": "telephone", "phone": "telephone"}
_SCHEMES = {"http": "link", "https": "link", "tel": "telephone", "mailto": "email"}
_HOST = r"(\[[0-9a-f:.]+\]|[^\s/?#@:<>\[\]\\^|%\"]+)"
# By kind: what follows the scheme, and an example.
_SHAPES = {
    "link": (rf"//([^/?#\\]*@)?{_HOST}(:[0-9]{{0,5}})?([/?#].*)?", "https://example.org/"),
    "telephone": (r"\+?[-().]*[0-9][-0-9().*#,]*(;[-\w=+.;]*)?", "tel:+441632960123"),
    "email": (r"[^/?@]+(@|%40).+|\?.+", "mailto:name@example.org"),
}


class Targets(Protocol):
    """What actions lead to, which a hotspot file names in one way and a pack in another."""

    def media(self, src: str, kind: str) -> str:
        """The name in the pack of a media file."""

    def page(self, action: Action) -> Action:
        """A checked `page_action`."""


def page_action(page: int, label: str) -> Action:
    """The action that refers to a page of the same document, counted from 1."""
    return {"kind": "page", "page": page, "label": printable(label[:MAX_LABEL]) or str(page)}


def address_action(href: str) -> Action:
    """The action that opens an http(s), mailto or tel address. Any other is a mistake."""
    href = as_text(href, "href", MAX_ADDRESS).strip()
    scheme, _, rest = href.partition(":")
    kind = _SCHEMES.get(scheme.lower())
    if kind is None:
        raise MistakeError(
            f"the address {shown(href)} is not allowed; start it with https://, http://, mailto: "
            "or tel:"
        )
    shape, example = _SHAPES[kind]
    if kind == "telephone":
        rest = re.sub(r"\s|%20|/", "", rest)
    # Browsers skip some control codes, so they would open another address than the one shown.
    if not (rest.isprintable() and re.fullmatch(shape, rest, re.IGNORECASE)):
        raise MistakeError(f"the address {shown(href)} is malformed; write it like {example}")
    href = f"{scheme.lower()}:{rest.replace(' ', '%20')}"
    return {"kind": kind, "href": as_text(href, "href", MAX_ADDRESS)}


def _address(kind: str, href: str) -> Action:
    if kind != "link" and ":" not in href:
        href = f"{'tel' if kind == 'telephone' else 'mailto'}:{href.strip()}"
    action = address_action(href)
    if kind not in ("link", action["kind"]):
        raise MistakeError(f"{shown(href)} is no {kind} address; write it like {_SHAPES[kind][1]}")
    return action


def _media(kind: str, src: str, targets: Targets) -> Action:
    with within(shown(src)):
        name = targets.media(src, kind)
        mime = media_type(name)
        if not (mime and mime.startswith(kind)):
            raise MistakeError(f"it is no {kind}; change the kind or the file")
    return {"kind": kind, "src": name, "type": mime}


def read_action(value: object, targets: Targets) -> Action:
    """Check one action, and give it in its full form."""
    if not isinstance(value, dict):
        raise MistakeError(f'it is {shown(value)}; write an object with a "kind"')
    kind = as_text(value.get("kind"), "kind", MAX_NOTE).strip().lower()
    kind = _SPELLINGS.get(kind, kind)
    if kind not in KEYS:
        raise MistakeError(f"the kind {shown(value['kind'])} is unknown; use {', '.join(KEYS)}")
    key = KEYS[kind][0]
    action = as_object(value, ("kind", *KEYS[kind]))
    given = action.get(key)
    match key:
        case "href":
            return _address(kind, as_text(given, key, MAX_ADDRESS))
        case "src":
            return _media(kind, as_text(given, key, MAX_ADDRESS), targets)
        case "page":
            return targets.page(action)
    text = printable(as_text(given, key, MAX_NOTE))
    return {"kind": kind, "text": as_text(text, key, MAX_NOTE)}


def destination(action: Action) -> object:
    """Where an action leads."""
    return action[KEYS[action["kind"]][0]]


def caption(action: Action) -> str:
    """A title for a hotspot that has none."""
    if action["kind"] == "page":
        return f"See page {action['label']}"
    if "href" in action:
        return re.sub(r"^\w+:(//([^/?#]*@)?)?|[/?#].*", "", action["href"]) or "Email"
    return str(action["kind"].capitalize())
