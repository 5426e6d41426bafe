"""An anchor as a marks file holds it.

The app checks and keeps the fields that the first release had. All that was added since is JSON
within one text field, `details`, which only this module reads.
"""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from paragraph_py.content.hotspots import Size
from paragraph_py.content.words import DECIMALS
from paragraph_py.editions.anchor import Anchor, Selector, Twin
from paragraph_py.editions.quotes import MAX_TWINS
from paragraph_py.editions.text import Hashes

Json = dict[str, Any]

MAX_TEXT = 100_000  # characters of a quote or of `details`, in a marks file
MAX_CONTEXT = 1000  # characters on each side of a quote
FEW_LETTERS = 60  # on a page; with no `details` to say so, it is then known by its blobs
_FLAGS = ("all_twins", "repeated", "pictorial", "margin")


def _hashes(values: list[int]) -> Hashes:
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


def _selector(entry: Json, page: int) -> Selector:
    before, words, after = (str(entry[key]) for key in ("before", "words", "after"))
    left, top, right, bottom = map(float, entry["box"])
    letters, sketch = max(int(entry["letters"]), 0), _hashes(entry["sketch"])
    return Selector(page, before, words, after, (left, top, right, bottom), letters, sketch)


def anchor_json(anchor: Anchor) -> Json:
    """Plain values."""
    details: Json = {flag: bool(getattr(anchor, flag)) for flag in _FLAGS}
    details["document"] = anchor.document.tolist()
    details["covered"] = anchor.covered
    details["twins"] = [
        _selector_json(twin.selector) | {"page": twin.selector.page, "lead": twin.lead}
        for twin in anchor.twins
    ]
    text = json.dumps(details, ensure_ascii=False, separators=(",", ":"))
    if len(text) > MAX_TEXT // 2:
        return anchor_json(replace(anchor, twins=(), all_twins=False, covered=None))
    landmarks = anchor.landmarks.round(DECIMALS).tolist()
    return _selector_json(anchor.quote) | {"landmarks": landmarks, "details": text}


def read_anchor(entry: Json, page: int, size: Size) -> Anchor:
    """The anchor of a mark that was made on a page. Details that make no sense are left out."""
    quote = _selector(entry, page)
    landmarks = np.array(entry["landmarks"], np.float64).reshape(-1, 2)
    anchor = Anchor(quote, size, landmarks=landmarks, pictorial=quote.letters < FEW_LETTERS)
    with suppress(ValueError, LookupError, TypeError, OverflowError, RecursionError):
        details = json.loads(entry["details"])
        all_twins, repeated, pictorial, margin = (bool(details[flag]) for flag in _FLAGS)
        twins = details["twins"][:MAX_TWINS]
        return Anchor(
            quote,
            size,
            tuple(Twin(_selector(each, int(each["page"])), float(each["lead"])) for each in twins),
            all_twins,
            _hashes(details["document"]),
            landmarks,
            repeated,
            pictorial,
            margin,
            None if details["covered"] is None else str(details["covered"]),
        )
    return anchor
