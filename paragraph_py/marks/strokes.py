"""From a pen's strokes to marks."""

from __future__ import annotations

import uuid
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from paragraph_py.marks.file import COLOUR
from paragraph_py.marks.mark import Mark, MarksError, sheet_scale

if TYPE_CHECKING:
    from paragraph_py.api import Pack
    from paragraph_py.ink.pen import Stroke

BLUE = "#1d4ed8"
NIB = 1.1  # points: 0.4 mm, a ballpoint's line


def ink_marks(strokes: Iterable[Stroke], pack: Pack, *, colour: str = BLUE) -> list[Mark]:
    """Make a mark of each of a pen's strokes.

    Args:
        strokes: `pen.strokes`.
        pack: the pen's; it knows each document's checksum, by which `save_pdf` tells it again.
        colour: "#rrggbb".
    """
    if not COLOUR.fullmatch(colour):
        raise MarksError(f"{colour!r} is not a colour; give one like '{BLUE}'.")
    documents = {document.name: document for document in pack.documents}
    return [
        Mark(
            id=str(uuid.uuid4()),
            document=stroke.document,
            page=stroke.page,
            label=stroke.label,
            size=stroke.size,
            kind="ink",
            colour=colour.lower(),
            created=datetime.now(UTC),
            points=np.array(stroke.points, np.float64),
            # The paper size of an image is unknown, and A4 is the guess.
            width=NIB
            * (1 if documents[stroke.document].unit == "pt" else sheet_scale(stroke.size)),
            sha256=documents[stroke.document].sha256,
        )
        for stroke in strokes
        if len(stroke.points)
    ]
