"""The marks file, which the app exports and imports. Nothing in it is trusted."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.editions.records import MAX_TEXT, Json
from paragraph_py.marks.mark import KINDS, Mark, MarksError

FORMAT, VERSION = "paragraph-marks", 1
MAX_BYTES = 100_000_000  # as in the app: some 40 hours of writing with the pen
MAX_MARKS = 200_000
# The app's web/marks/format.js has the same rules, and a test holds the two together.
MAX_NAME = 4096  # characters of an id, a name or a label
MAX_POINTS = 200_000  # or rectangles, of one mark
MAX_SAMPLES = 1000  # of an anchor's phrases or blobs
MAX_WHOLE = 2**53 - 1  # JavaScript's largest exact whole number
MAX_LENGTH = 1e7  # in a page's unit; the largest PDF page is smaller
MIN_SIDE = 1e-2  # in a page's unit
MAX_PAGE = 10**7
COLOUR = re.compile(r"#[0-9a-fA-F]{6}")
_TIME = re.compile(
    r"(19[7-9]\d|2\d{3})-\d\d-\d\d"
    r"([T ]([01]\d|2[0-3]):\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?[0-5]\d)?)?",
    re.ASCII,
)
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")  # JavaScript leaves one when it cuts an emoji
_REMEDY = "mend it, or export the marks again"


class _EntryError(ValueError):
    """What is wrong with one mark."""


def _text(entry: Json, key: str, limit: int = MAX_NAME, *, needed: bool = False) -> str:
    value = entry.get(key)
    if value is None and not needed:
        return ""
    if not isinstance(value, str) or (needed and not value):
        raise _EntryError(f'"{key}" must be text in quotes')
    if len(value.encode("utf-16-le", "surrogatepass")) > 2 * limit:  # as JavaScript counts
        raise _EntryError(f'"{key}" is longer than {limit:,} characters')
    return _LONE_SURROGATE.sub("\ufffd", value)


def _rows(rows: object, columns: int, wanted: str, least: int = 1, most: int = MAX_POINTS) -> Any:
    """A list of lists of numbers."""
    if not (
        isinstance(rows, list)
        and least <= len(rows) <= most
        and all(isinstance(row, list) and len(row) == columns for row in rows)
        # By exact type: numpy would take `true` and "12" for numbers.
        and all(type(n) in (int, float) and abs(n) <= MAX_LENGTH for n in chain.from_iterable(rows))
    ):
        raise _EntryError(f"{wanted}, with no number beyond {MAX_LENGTH:,.0f}")
    return rows


def _whole(value: Any, least: int, most: int, wanted: str) -> int:
    if type(value) not in (int, float) or not least <= value <= most or value % 1:
        raise _EntryError(wanted)
    return int(value)


def _time(entry: Json, key: str) -> datetime | None:
    if entry.get(key) is None:
        return None
    with suppress(ValueError):
        if _TIME.fullmatch(text := _text(entry, key)):
            time = datetime.fromisoformat(text)
            return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    raise _EntryError(f'"{key}" must be a time such as "2026-05-01T09:30:00Z"')


def _object(value: object, name: str) -> Json:
    if not isinstance(value, dict):
        raise _EntryError(f"{name} must be an object, in braces")
    return value


def _width(entry: Json) -> float:
    if type(entry.get("width")) not in (int, float) or not 0 < entry["width"] <= MAX_LENGTH:
        raise _EntryError('"width" must be a number above 0')
    return float(entry["width"])


def _place(entry: Json, kind: str) -> Json:
    """Where a mark is, or where it was made."""
    page = _whole(entry.get("page"), 1, MAX_PAGE, '"page" must be a whole number, from 1')
    wanted = '"size" must be the page’s [width, height]'
    [size] = _rows([entry.get("size")], 2, wanted)
    if min(size) < MIN_SIDE:
        raise _EntryError(f"{wanted}, both above 0")
    place = {"page": page, "label": _text(entry, "label") or str(page), "size": size}
    if sha256 := _text(entry, "sha256"):
        place["sha256"] = sha256
    if kind == "ink":
        place["points"] = _rows(entry.get("points"), 2, '"points" must be a list of [x, y]')
        return place if entry.get("width") is None else place | {"width": _width(entry)}
    wanted = '"rects" must be a list of [left, top, right, bottom]'
    place["rects"] = _rows(entry.get("rects"), 4, wanted)
    if any(right < left or bottom < top for left, top, right, bottom in place["rects"]):
        raise _EntryError(f"{wanted}, in that order")
    return place


def _anchor(entry: Json, kind: str) -> Json:
    wanted = '"anchor" must be as the app wrote it'
    limits = {"before": MAX_NAME, "words": MAX_TEXT, "after": MAX_NAME}
    sketch = entry.get("sketch")
    if not (isinstance(sketch, list) and len(sketch) <= MAX_SAMPLES) or None in map(
        entry.get, limits
    ):
        raise _EntryError(wanted)
    anchor: Json = {key: _text(entry, key, limit) for key, limit in limits.items()}
    anchor |= {
        "box": _rows([entry.get("box")], 4, wanted)[0],
        "letters": _whole(entry.get("letters"), -MAX_WHOLE, MAX_WHOLE, wanted),
        "sketch": [_whole(each, -MAX_WHOLE, MAX_WHOLE, wanted) for each in sketch],
        "landmarks": _rows(entry.get("landmarks"), 2, wanted, 0, MAX_SAMPLES),
    }
    if details := _text(entry, "details", MAX_TEXT):
        anchor["details"] = details
    if entry.get("made") is not None:
        anchor["made"] = _place(_object(entry["made"], '"made"'), kind)
    return anchor


def read_mark(value: object) -> Mark:
    """Check one entry of a marks file."""
    entry = _object(value, "it")
    if (kind := entry.get("kind")) not in KINDS:
        raise _EntryError(f'"kind" must be one of {", ".join(KINDS)}')
    place, anchor = _place(entry, kind), entry.get("anchor")
    colour = _text(entry, "colour", needed=True)
    if not COLOUR.fullmatch(colour):
        raise _EntryError('"colour" must be like "#1d4ed8"')
    return Mark(
        id=_text(entry, "id", needed=True),
        document=_text(entry, "document", needed=True),
        page=place["page"],
        label=place["label"],
        size=(float(place["size"][0]), float(place["size"][1])),
        kind=kind,
        colour=colour.lower(),
        created=_time(entry, "created"),
        rects=np.array(place.get("rects", ()), np.float64).reshape(-1, 4),
        points=np.array(place.get("points", ()), np.float64).reshape(-1, 2),
        width=_width(entry) if kind == "ink" else 0.0,
        text=_text(entry, "text", MAX_TEXT),
        quote=_text(entry, "quote", MAX_TEXT),
        sha256=place.get("sha256", ""),
        edited=_time(entry, "edited"),
        anchor=None if anchor in (None, {}) else _anchor(_object(anchor, '"anchor"'), kind),
        corrected=_text(entry, "corrected", MAX_TEXT),
        unplaced=_text(entry, "unplaced"),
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
    """A mark as the file has it."""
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
        for key in ("text", "quote", "sha256", "corrected", "unplaced", "anchor")
    }
    optional["edited"] = mark.edited and mark.edited.isoformat(timespec="milliseconds")
    return entry | {key: value for key, value in optional.items() if value}


def marks_json(marks: Iterable[Mark]) -> bytes:
    """A marks file, with a line for each mark."""
    entries = ",\n".join(json.dumps(mark_entry(mark), ensure_ascii=False) for mark in marks)
    return f'{{"format": "{FORMAT}", "version": {VERSION}, "marks": [\n{entries}\n]}}\n'.encode()
