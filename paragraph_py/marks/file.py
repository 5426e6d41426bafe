"""The marks file, which the app exports and imports. Nothing in it is trusted."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.geometry import Floats
from paragraph_py.marks.mark import KINDS, Mark, MarksError

FORMAT, VERSION = "paragraph-marks", 1
MAX_BYTES = 100_000_000  # as in the app: some 40 hours of writing with the pen
MAX_MARKS = 200_000
MAX_TEXT = 100_000  # characters of a note, a quote or a name
MAX_LENGTH = 1e7  # in a page's unit; the largest PDF page is smaller
MIN_SIDE = 1e-2  # in a page's unit
MAX_PAGE = 10**7
COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # JavaScript leaves one when it cuts an emoji
_REMEDY = "mend it, or export the marks again"


class _EntryError(ValueError):
    """What is wrong with one mark."""


def _text(entry: dict[str, Any], key: str, *, needed: bool = False) -> str:
    value = entry.get(key)
    if value is None and not needed:
        return ""
    if not isinstance(value, str) or (needed and not value):
        raise _EntryError(f'"{key}" must be text in quotes')
    if len(value) > MAX_TEXT:
        raise _EntryError(f'"{key}" is longer than {MAX_TEXT:,} characters')
    return _LONE_SURROGATE.sub("\ufffd", value)


def _rows(rows: object, columns: int, wanted: str) -> Floats:
    """(N, columns) numbers, where N is 1 or more."""
    if not (
        isinstance(rows, list)
        and rows
        and all(isinstance(row, list) and len(row) == columns for row in rows)
        # By exact type: numpy would take `true` and "12" for numbers.
        and all(type(n) in (int, float) and abs(n) <= MAX_LENGTH for n in chain.from_iterable(rows))
    ):
        raise _EntryError(f"{wanted}, with no number beyond {MAX_LENGTH:,.0f}")
    return np.array(rows, np.float64)


def _created(entry: dict[str, Any]) -> datetime | None:
    if not (text := _text(entry, "created")):
        return None
    try:
        time = datetime.fromisoformat(text)
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise _EntryError('"created" must be a time such as "2026-05-01T09:30:00Z"') from None


def _shape(entry: dict[str, Any]) -> dict[str, Any]:
    if entry["kind"] != "ink":
        wanted = '"rects" must be a list of [left, top, right, bottom]'
        rects = _rows(entry.get("rects"), 4, wanted)
        if (rects[:, 2:] < rects[:, :2]).any():
            raise _EntryError(f"{wanted}, in that order")
        return {"rects": rects}
    points = _rows(entry.get("points"), 2, '"points" must be a list of [x, y]')
    width = entry.get("width")
    if type(width) not in (int, float) or not 0 < entry["width"] <= MAX_LENGTH:
        raise _EntryError('"width" must be a number above 0')
    return {"points": points, "width": float(entry["width"])}


def _mark(entry: object) -> Mark:
    if not isinstance(entry, dict):
        raise _EntryError("it must be an object, in braces")
    if entry.get("kind") not in KINDS:
        raise _EntryError(f'"kind" must be one of {", ".join(KINDS)}')
    page = entry.get("page")
    if type(page) is not int or not 1 <= page <= MAX_PAGE:
        raise _EntryError('"page" must be a whole number, from 1')
    wanted = '"size" must be the page’s [width, height]'
    width, height = _rows([entry.get("size")], 2, wanted)[0].tolist()
    if min(width, height) < MIN_SIDE:
        raise _EntryError(f"{wanted}, both above 0")
    colour = _text(entry, "colour", needed=True)
    if not COLOUR.fullmatch(colour):
        raise _EntryError('"colour" must be like "#1d4ed8"')
    return Mark(
        id=_text(entry, "id", needed=True),
        document=_text(entry, "document", needed=True),
        page=page,
        label=_text(entry, "label") or str(page),
        size=(width, height),
        kind=entry["kind"],
        colour=colour.lower(),
        created=_created(entry),
        text=_text(entry, "text"),
        quote=_text(entry, "quote"),
        sha256=_text(entry, "sha256"),
        **_shape(entry),
    )


def parse_marks(data: bytes, name: str) -> list[Mark]:
    """Read the bytes of a marks file, which messages call `name`. Raises `MarksError`."""
    if len(data) > MAX_BYTES:
        raise MarksError(f"{name}: larger than {MAX_BYTES // 10**6} MB; export fewer at a time.")
    try:
        content = json.loads(data)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise MarksError(f"{name}: not JSON at {place} ({error.msg}); {_REMEDY}.") from error
    except UnicodeDecodeError as error:
        raise MarksError(f"{name}: not UTF-8 text; give a marks file, saved as UTF-8.") from error
    except (ValueError, RecursionError):  # a number or a nest of brackets without end
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise MarksError(f"{name}: not a marks file; export one from the app’s notes.")
    if content.get("version") != VERSION:
        raise MarksError(f'{name}: its "version" is not {VERSION}; upgrade pARagraph.')
    entries = content.get("marks")
    if not isinstance(entries, list):
        raise MarksError(f'{name}: "marks" must be a list; {_REMEDY}.')
    if len(entries) > MAX_MARKS:
        raise MarksError(f"{name}: more than {MAX_MARKS:,} marks; export fewer at a time.")
    marks = []
    for number, entry in enumerate(entries, start=1):
        try:
            marks.append(_mark(entry))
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


def _entry(mark: Mark) -> dict[str, Any]:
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
    optional = {"text": mark.text, "quote": mark.quote, "sha256": mark.sha256}
    return entry | {key: value for key, value in optional.items() if value}


def marks_json(marks: Iterable[Mark]) -> bytes:
    """A marks file, with a line for each mark."""
    entries = ",\n".join(json.dumps(_entry(mark), ensure_ascii=False) for mark in marks)
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "marks": [\n{entries}\n]}}\n'.encode()
