"""What a hotspot does when it is tapped."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from paragraph_py.content.checks import (
    MistakeError,
    as_object,
    as_page,
    as_text,
    printable,
    shown,
    within,
)
from paragraph_py.content.media import media_type
from paragraph_py.pack.store import Document

Action = dict[str, Any]
MediaNamer = Callable[[str, str], str]  # from a `src` and its kind to the file's name in the pack

MAX_ADDRESS = 8192  # characters; web servers refuse more
MAX_NOTE = 20_000  # characters: several pages
# "label" and "type" are printed for the reader's sake, and worked out afresh on the way in.
KEYS = {
    "link": ("href",),
    "page": ("page", "label"),
    "note": ("text",),
    "image": ("src", "type"),
    "audio": ("src", "type"),
    "video": ("src", "type"),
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


def _media(kind: str, src: str, name_media: MediaNamer) -> Action:
    with within(shown(src)):
        name = name_media(src, kind)
        mime = media_type(name)
        if not (mime and mime.startswith(kind)):
            raise MistakeError(f"it is no {kind}; change the kind or the file")
    return {"kind": kind, "src": name, "type": mime}


def read_action(value: object, document: Document, name_media: MediaNamer) -> Action:
    """Check one action of a hotspot in `document`, and give it in its full form."""
    if not isinstance(value, dict):
        raise MistakeError(f'it is {shown(value)}; write an object with a "kind"')
    kind = as_text(value.get("kind"), "kind", MAX_NOTE).lower()
    kind = _SPELLINGS.get(kind, kind)
    if kind not in KEYS:
        raise MistakeError(f"the kind {shown(value['kind'])} is unknown; use {', '.join(KEYS)}")
    key = KEYS[kind][0]
    given = as_object(value, ("kind", *KEYS[kind])).get(key)
    match key:
        case "href":
            return _address(kind, as_text(given, key, MAX_ADDRESS))
        case "src":
            return _media(kind, as_text(given, key, MAX_ADDRESS), name_media)
        case "page":
            page = as_page(given, document.pages)
            return {"kind": kind, "page": page, "label": document.label(page)}
    text = printable(as_text(given, key, MAX_NOTE))
    return {"kind": kind, "text": as_text(text, key, MAX_NOTE)}


def stored(action: Action) -> Action:
    """An action without what can be worked out from the rest."""
    key = KEYS[action["kind"]][0]
    return {"kind": action["kind"], key: action[key]}


def caption(action: Action) -> str:
    """A title for a hotspot that has none."""
    if action["kind"] == "page":
        return f"See page {action['label']}"
    if "href" in action:
        return re.sub(r"^\w+:(//([^/?#]*@)?)?|[/?#].*", "", action["href"]) or "Email"
    return str(action["kind"].capitalize())
