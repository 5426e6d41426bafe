"""Reading and writing an anchor as the JSON of a marks file.

The app validates and stores the fields that the first release had. Everything added since is JSON
inside one text field, `details`, which only this module reads.
"""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from paragraph_py.content.hotspots import Size
from paragraph_py.content.words import DECIMALS
from paragraph_py.editions.anchor import Anchor, Repetition, Selector
from paragraph_py.editions.quotes import MAX_REPETITIONS
from paragraph_py.editions.text import Hashes

Json = dict[str, Any]

MAX_TEXT = 100_000  # characters of a quote or of `details`, in a marks file
MAX_CONTEXT = 1000  # characters on each side of a quote
FEW_LETTERS = 60  # an anchor without `details`, on a page with fewer, is taken to be pictorial
# The stored key of each of an anchor's flags.
_FLAG_KEYS = {
    "has_all_repetitions": "all_twins",
    "landmarks_repeat": "repeated",
    "is_pictorial": "pictorial",
    "in_margin": "margin",
}


def _parse_hashes(values: list[int]) -> Hashes:
    return np.array([value % 2**32 for value in values], np.uint32)


def _selector_json(selector: Selector) -> Json:
    return {
        "before": selector.before[-MAX_CONTEXT:],
        "words": selector.words[: MAX_TEXT // 2],  # a character may take two UTF-16 units
        "after": selector.after[:MAX_CONTEXT],
        "box": list(selector.box),
        "letters": selector.letters,
        "sketch": selector.sketch.tolist(),
    }


def _parse_selector(entry: Json, page: int) -> Selector:
    before, words, after = (str(entry[key]) for key in ("before", "words", "after"))
    left, top, right, bottom = map(float, entry["box"])
    letters, sketch = max(int(entry["letters"]), 0), _parse_hashes(entry["sketch"])
    return Selector(page, before, words, after, (left, top, right, bottom), letters, sketch)


def anchor_json(anchor: Anchor) -> Json:
    """Return an anchor as JSON values, leaving out details that would be too long."""
    details: Json = {key: bool(getattr(anchor, flag)) for flag, key in _FLAG_KEYS.items()}
    details["document"] = anchor.document.tolist()
    details["covered"] = anchor.covered
    details["twins"] = [
        _selector_json(each.selector) | {"page": each.selector.page, "lead": each.margin}
        for each in anchor.repetitions
    ]
    text = json.dumps(details, ensure_ascii=False, separators=(",", ":"))
    if len(text) > MAX_TEXT // 2:
        return anchor_json(replace(anchor, repetitions=(), has_all_repetitions=False, covered=None))
    landmarks = anchor.landmarks.round(DECIMALS).tolist()
    return _selector_json(anchor.quote) | {"landmarks": landmarks, "details": text}


def read_anchor(entry: Json, page: int, size: Size) -> Anchor:
    """Parse the anchor of a mark on a page of this number and size. Bad details are ignored."""
    quote = _parse_selector(entry, page)
    landmarks = np.array(entry["landmarks"], np.float64).reshape(-1, 2)
    anchor = Anchor(quote, size, landmarks=landmarks, is_pictorial=quote.letters < FEW_LETTERS)
    with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError):
        details = json.loads(entry["details"])
        flags: Json = {flag: bool(details[key]) for flag, key in _FLAG_KEYS.items()}
        return replace(
            anchor,
            repetitions=tuple(
                Repetition(_parse_selector(each, int(each["page"])), float(each["lead"]))
                for each in details["twins"][:MAX_REPETITIONS]
            ),
            document=_parse_hashes(details["document"]),
            covered=None if details["covered"] is None else str(details["covered"]),
            **flags,
        )
    return anchor
