"""Read and write the marks file, which the app exports and imports. Nothing in it is trusted."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.editions.anchor_json import Json
from paragraph_py.marks.mark import Mark, MarksError

# The app validates by the same table. Its "about" entry explains the rules.
_SCHEMA = json.loads(Path(__file__).with_name("rules.json").read_bytes())
_RULES: dict[str, Json] = _SCHEMA["rules"]
FORMAT, VERSION = _SCHEMA["format"], _SCHEMA["version"]
MAX_BYTES, MAX_MARKS = _SCHEMA["maxBytes"], _SCHEMA["maxMarks"]
COLOUR = re.compile(_RULES["colour"]["pattern"])
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # JavaScript leaves one when it cuts an emoji
_REMEDY = "fix it, or export the marks again"


class _EntryError(ValueError):
    """One mark in a file is invalid."""


def _parse_time(text: str) -> datetime | None:
    with suppress(ValueError):
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def _satisfies(value: Any, rule: Json) -> bool:
    """Return whether a value satisfies a rule. A rule's fields are left to `_validate`."""
    if "number" in rule:
        least, most = rule["number"]
        # By exact type, since `True` is an int.
        is_within = type(value) in (int, float) and least <= value <= most
        return is_within and not ("isWhole" in rule and value % 1)
    if "list" in rule:
        least, most = rule["list"]
        return (
            isinstance(value, list)
            and least <= len(value) <= most
            and all(map(_satisfies, value, repeat(_RULES[rule["of"]])))
            and ("isOrdered" not in rule or (value[0] <= value[2] and value[1] <= value[3]))
        )
    if "text" in rule:
        least, most = rule["text"]
        return (
            isinstance(value, str)
            and least <= len(value.encode("utf-16-le", "surrogatepass")) // 2 <= most
            and ("pattern" not in rule or bool(re.fullmatch(rule["pattern"], value, re.ASCII)))
            and ("isTime" not in rule or _parse_time(value) is not None)
        )
    return isinstance(value, dict)


def _validate(value: Any, rule: Json, name: str, is_ink: bool) -> Any:
    """Return a valid value with only the fields that its rule names. Errors call it `name`."""
    if not _satisfies(value, rule):
        raise _EntryError(f"{name} must be {rule['wanted']}")
    if "text" in rule:
        return _LONE_SURROGATE.sub("\ufffd", value)
    if "fields" not in rule:
        return int(value) if "isWhole" in rule else value
    kept = {}
    for key, rule_name in (rule["fields"] | rule.get("ink" if is_ink else "others", {})).items():
        field = key.removesuffix("?")
        if field == key or value.get(field) not in (None, {}):
            kept[field] = _validate(value.get(field), _RULES[rule_name], f'"{field}"', is_ink)
    return kept


def read_mark(value: object) -> Mark:
    """Validate one entry of a marks file, and return it as a `Mark`."""
    is_ink = isinstance(value, dict) and value.get("kind") == "ink"
    entry = _validate(value, _RULES["mark"], "it", is_ink)
    for place in (entry, entry.get("anchor", {}).get("made", entry)):
        place["label"] = place.get("label") or str(place["page"])
    entry |= {
        "size": tuple(map(float, entry["size"])),
        "colour": entry["colour"].lower(),
        "rects": np.array(entry.get("rects", ()), np.float64).reshape(-1, 4),
        "points": np.array(entry.get("points", ()), np.float64).reshape(-1, 2),
        "width": float(entry.get("width", 0)),
    }
    return Mark(**entry | {key: _parse_time(entry.get(key, "")) for key in ("created", "edited")})


def parse_marks(data: bytes, name: str) -> list[Mark]:
    """Parse the bytes of a marks file, which errors call `name`. Raises `MarksError`."""
    if len(data) > MAX_BYTES:
        raise MarksError(f"{name}: larger than {MAX_BYTES // 10**6} MB; export fewer at a time.")
    try:
        content = json.loads(data)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise MarksError(f"{name}: not JSON at {place} ({error.msg}); {_REMEDY}.") from error
    except UnicodeDecodeError as error:
        raise MarksError(f"{name}: not UTF-8 text; give a marks file, saved as UTF-8.") from error
    except (ValueError, RecursionError):  # an absurdly long number, or brackets nested too deeply
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise MarksError(f"{name}: not a marks file; export one from the app’s notes.")
    if content.get("version") != VERSION or content["version"] is True:
        raise MarksError(f'{name}: its "version" is not {VERSION}; upgrade pARagraph.')
    entries = content.get("marks")
    if not isinstance(entries, list):
        raise MarksError(f'{name}: "marks" must be a list; {_REMEDY}.')
    if len(entries) > MAX_MARKS:
        raise MarksError(f"{name}: more than {MAX_MARKS:,} marks; export fewer at a time.")
    marks = []
    for number, entry in enumerate(entries, start=1):
        try:
            marks.append(read_mark(entry))
        except _EntryError as error:
            raise MarksError(f"{name}: mark {number}: {error}; {_REMEDY}.") from None
    return marks


def read_marks(path: str | os.PathLike[str]) -> list[Mark]:
    """Read a marks file. Raises `MarksError`."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise MarksError(f"{path}: cannot be read ({error.strerror}); check the path.") from error
    return parse_marks(data, os.fspath(path))


def mark_entry(mark: Mark) -> Json:
    """Return a mark as its entry in a marks file."""
    created = mark.created or datetime.now(UTC)
    entry = {
        "id": mark.id,
        "document": mark.document,
        "page": mark.page,
        "label": mark.label,
        "size": list(mark.size),
        "kind": mark.kind,
        "colour": mark.colour,
        "created": created.isoformat(timespec="milliseconds"),
    }
    if mark.kind == "ink":
        entry |= {"points": mark.points.round(3).tolist(), "width": mark.width}
    else:
        entry["rects"] = mark.rects.tolist()
    optional = {
        key: getattr(mark, key)
        for key in ("title", "text", "quote", "sha256", "corrected", "unplaced", "anchor")
    }
    optional["edited"] = mark.edited and mark.edited.isoformat(timespec="milliseconds")
    return entry | {key: value for key, value in optional.items() if value}


def marks_json(marks: Iterable[Mark]) -> bytes:
    """Return the bytes of a marks file, with one line for each mark."""
    entries = ",\n".join(json.dumps(mark_entry(mark), ensure_ascii=False) for mark in marks)
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "marks": [\n{entries}\n]}}\n'.encode()
