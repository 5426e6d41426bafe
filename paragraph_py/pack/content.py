"""Per-page content (words and hotspots), stored so that one page's can be read alone.

Each role has two sections: `ROLE.pages` is every page's bytes in a row, and `ROLE.starts` is
their offsets.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from paragraph_py.pack.damage import damaged_error
from paragraph_py.pack.sections import Sections

PAGE_ROLES = ("text", "hotspots")


def content_sections(role: str, pages: Sequence[bytes]) -> dict[str, memoryview]:
    """Return the sections for one role, given each page's bytes; none if all are empty."""
    if not any(pages):
        return {}
    starts = np.cumsum([0, *map(len, pages)], dtype="<u8")
    return {f"{role}.starts": starts.data.cast("B"), f"{role}.pages": memoryview(b"".join(pages))}


def split_content(sections: Sections, role: str, first: int, stop: int) -> list[bytes]:
    """Return one role's bytes for each of the pages from `first` up to `stop`."""
    if f"{role}.starts" not in sections:
        return [b""] * (stop - first)
    starts, pages = (sections.parts[f"{role}.{name}"] for name in ("starts", "pages"))
    bounds = np.frombuffer(starts.read(8 * first, 8 * stop + 8), "<u8").tolist()
    if bounds != sorted(bounds) or bounds[-1] > len(pages):
        raise damaged_error(sections.name, f"its pages of {role} are out of order")
    return [bytes(pages.read(a, b)) if a < b else b"" for a, b in pairwise(bounds)]
