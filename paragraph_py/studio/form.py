"""Checking the hotspot editor's form. Messages name its fields, not a hotspot file's keys."""

from __future__ import annotations

import re
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Any

from paragraph_py.content.actions import (
    ACTION_KINDS,
    MAX_ADDRESS,
    MAX_NOTE,
    Action,
    address_action,
    address_kinds,
    read_action,
)
from paragraph_py.content.hotspots import MAX_ACTIONS, MAX_TITLE, read_hotspot
from paragraph_py.content.media import check_length
from paragraph_py.content.media_import import import_media
from paragraph_py.content.validation import (
    ContentError,
    as_list,
    as_text,
    error_context,
    format_value,
    strip_unprintable,
)
from paragraph_py.studio.hotspots import TargetResolver, as_hotspot_error, form_fields
from paragraph_py.studio.packs import open_pack

Json = dict[str, Any]

# What comes before a port, as in "localhost:8000", is not a scheme.
_SCHEME = re.compile(r"tel:|[a-z][a-z0-9+-]*:(?!\d+([/?#]|$))", re.IGNORECASE)
# A host has a dot or a port. A bare word would be a valid one, but is far more likely a typo.
_HOST = re.compile(r"[^/?#.:]+[.:][^/?#.]|\[")
# What people also type into the field for a web address. "example.org/@ann" is not an e-mail.
_OTHER_KINDS = {"email": r"[^/?#:\s]+@[^/?#]+(\?.*)?", "telephone": r"\+?[-\d ()]{6,}"}


def _parse_address(kind: str, typed: str) -> Action:
    """Return the action for an address, which people type as printed: without its scheme."""
    address = as_text(typed, ACTION_KINDS[kind].label, MAX_ADDRESS - len("https://")).strip()
    if _SCHEME.match(address):
        return {"kind": kind, "href": address}
    if kind == "link":
        kind = next((k for k, shape in _OTHER_KINDS.items() if re.fullmatch(shape, address)), kind)
    declared, rest = address_kinds()[kind], address.removeprefix("//")
    if kind != "link" or _HOST.match(rest):
        with suppress(ContentError):  # its message would quote a scheme that nobody typed
            return address_action(declared.prefixes[0] + rest)
    raise ContentError(
        f"{format_value(address)} is no {declared.label.lower()}; "
        f"write it like {declared.typed_example}"
    )


def _import_file(kind: str, file: Json) -> Action:
    path = Path(file["path"])
    with error_context(format_value(file["name"])):
        check_length(path.stat().st_size, kind)
        return {"kind": kind, "src": import_media(path.read_bytes(), kind)[0]}


def _parse_action(typed: Json, file: Json | None) -> Action:
    """Return an action as a hotspot file has it, ignoring the fields of other kinds."""
    kind = typed["kind"]
    key, label = ACTION_KINDS[kind].key, ACTION_KINDS[kind].label
    value = typed.get(key) or ""
    if key == "href":
        return _parse_address(kind, value)
    if key == "text":
        as_text(strip_unprintable(value), label, MAX_NOTE)
    if key == "src" and file:
        return _import_file(kind, file)
    if key == "src" and not value:
        raise ContentError(f"choose a file for the {label.lower()}")
    return {"kind": kind, key: value}


def parse_form(path: str, page: int, typed: Json, files: list[Json | None]) -> Json:
    """Check the form, and return its `title`, `actions`, `id` and `when` as a pack stores them.

    Args:
        path: of a pack.
        page: the index of the page that the hotspot is on.
        typed: the form's fields, and the hotspot's `quote` if it has one.
        files: for each action, the `name` and `path` of a newly chosen file, if any.
    """
    targets, actions = TargetResolver(open_pack(path).locate(page)[0]), []
    with as_hotspot_error():
        as_list(typed["actions"], "On a tap", MAX_ACTIONS)
        for number, (action, file) in enumerate(zip(typed["actions"], files, strict=True), 1):
            with error_context(f"action {number}") if len(files) > 1 else nullcontext():
                actions.append(read_action(_parse_action(action, file), targets))
        if title := typed["title"].strip():
            as_text(title, "Title", MAX_TITLE)
        hotspot = read_hotspot(typed | {"title": title, "actions": actions}, (), targets)
    return form_fields(hotspot.stored()) | {"untitled": not title}
