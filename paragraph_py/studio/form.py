"""What is typed into the editor's form. Messages name its fields, and not a hotspot file's keys."""

from __future__ import annotations

import re
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from paragraph_py.content.actions import (
    KEYS,
    MAX_ADDRESS,
    MAX_NOTE,
    Action,
    address_action,
    read_action,
)
from paragraph_py.content.checks import MistakeError, as_list, as_text, printable, shown, within
from paragraph_py.content.hotspots import MAX_ACTIONS, MAX_TITLE, read_hotspot
from paragraph_py.content.intake import media_file
from paragraph_py.content.media import check_length
from paragraph_py.studio.hotspots import Targets, explained, form_fields
from paragraph_py.studio.packs import open_pack

Json = dict[str, Any]

# By kind: the field's label, the scheme of an address that is typed without one, and an example.
_ADDRESSES = {
    "link": ("Web address", "https://", "example.org"),
    "telephone": ("Telephone number", "tel:", "+44 1632 960123"),
    "email": ("E-mail address", "mailto:", "name@example.org"),
}
# What comes before a port, as in "localhost:8000", is no scheme.
_SCHEME = re.compile(r"tel:|[a-z][a-z0-9+-]*:(?!\d+([/?#]|$))", re.IGNORECASE)
# A host has a dot or a port. A bare word would be a valid one, but is far more likely a slip.
_HOST = re.compile(r"[^/?#.:]+[.:][^/?#.]|\[")
# What people also type as a web address. An "@" after the host, as in "example.org/@ann", is none.
_OTHER_KINDS = {"email": r"[^/?#:\s]+@[^/?#]+(\?.*)?", "telephone": r"\+?[-\d ()]{6,}"}


def _address(kind: str, typed: str) -> Action:
    """People type an address as they would print it, without its scheme."""
    address = as_text(typed, _ADDRESSES[kind][0], MAX_ADDRESS - len("https://")).strip()
    if _SCHEME.match(address):
        return {"kind": kind, "href": address}
    if kind == "link":
        kind = next((k for k, shape in _OTHER_KINDS.items() if re.fullmatch(shape, address)), kind)
    (label, scheme, example), rest = _ADDRESSES[kind], address.removeprefix("//")
    if kind != "link" or _HOST.match(rest):
        with suppress(MistakeError):  # whose message would quote a scheme that nobody typed
            return address_action(scheme + rest)
    raise MistakeError(f"{shown(address)} is no {label.lower()}; write it like {example}")


def _media(kind: str, file: Json) -> Action:
    path = Path(file["path"])
    with within(shown(file["name"])):
        check_length(path.stat().st_size, kind)
        return {"kind": kind, "src": media_file(path.read_bytes(), kind)[0]}


def _action(typed: Json, file: Json | None) -> Action:
    """An action as a hotspot file has it. The form may also hold the fields of other kinds."""
    kind = typed["kind"]
    key = KEYS[kind][0]
    value = typed.get(key) or ""
    if key == "href":
        return _address(kind, value)
    if key == "text":
        as_text(printable(value), "Note", MAX_NOTE)
    if key == "src" and file:
        return _media(kind, file)
    if key == "src" and not value:
        raise MistakeError(f"choose a file for the {'sound' if kind == 'audio' else kind}")
    return {"kind": kind, key: value}


def parse_form(path: str, page: int, typed: Json, files: list[Json | None]) -> Json:
    """A hotspot's `title`, `actions`, `id` and `when` as a pack would hold them.

    Args:
        path: a pack.
        page: the one that the hotspot is on, counted from 0.
        typed: the form's fields, and the hotspot's `quote` if it has one.
        files: for each action, the `name` and `path` of a file that was newly chosen.
    """
    targets, actions = Targets(open_pack(path).locate(page)[0]), []
    with explained():
        as_list(typed["actions"], "On a tap", MAX_ACTIONS)
        for number, (action, file) in enumerate(zip(typed["actions"], files, strict=True), 1):
            with within(f"action {number}") if len(files) > 1 else nullcontext():
                actions.append(read_action(_action(action, file), targets))
        if title := typed["title"].strip():
            as_text(title, "Title", MAX_TITLE)
        hotspot = read_hotspot(typed | {"title": title, "actions": actions}, (), targets)
    return form_fields(hotspot.stored()) | {"untitled": not title}
