"""Convert a pen's strokes to marks."""

from __future__ import annotations

import uuid
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from paragraph_py.editions.anchor_json import Json
from paragraph_py.editions.mark_placer import MarkPlacer
from paragraph_py.ink.line_width import ink_width
from paragraph_py.marks.file import COLOUR, mark_entry
from paragraph_py.marks.mark import Mark, MarksError

if TYPE_CHECKING:
    from paragraph_py.ink.strokes import Stroke

DEFAULT_INK_COLOUR = "#1d4ed8"


def _stroke_to_mark(stroke: Stroke, colour: str) -> Mark:
    assert stroke.match.store
    document, _ = stroke.match.store.locate(stroke.match.index)
    return Mark(
        id=str(uuid.uuid4()),
        document=stroke.document,
        page=stroke.page,
        label=stroke.label,
        size=stroke.size,
        kind="ink",
        colour=colour,
        created=datetime.now(UTC),
        points=np.array(stroke.points, np.float64),
        width=ink_width(stroke.size, document.unit),
        sha256=document.sha256,
    )


def ink_marks(strokes: Iterable[Stroke], *, colour: str = DEFAULT_INK_COLOUR) -> list[Mark]:
    """Return a mark for each of `pen.strokes`, in a colour "#rrggbb"."""
    if not COLOUR.fullmatch(colour):
        raise MarksError(f"{colour!r} is not a colour; give one like '{DEFAULT_INK_COLOUR}'.")
    strokes = list(strokes)
    marks = [_stroke_to_mark(stroke, colour.lower()) for stroke in strokes]
    pages = defaultdict(list)
    for stroke, mark in zip(strokes, marks):
        assert stroke.match.store
        pages[stroke.match.store, stroke.match.index].append(mark_entry(mark))
    marking, anchors = MarkPlacer(), dict[str, Json]()
    for page, entries in pages.items():
        anchors |= marking.anchors(*page, entries)
    return [replace(mark, anchor=anchors[mark.id]) for mark in marks]
