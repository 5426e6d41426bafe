"""Bytes that belong to one page, such as its words, kept so that one page's can be read alone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

PAGE_ROLES = ("text", "hotspots")


def content_sections(role: str, pages: Sequence[bytes]) -> dict[str, memoryview]:
    """Lay out every page's bytes of one role. Where no page has any, there are no sections."""
    if not any(pages):
        return {}
    starts = np.cumsum([0, *map(len, pages)], dtype="<u8")
    return {f"{role}.starts": starts.data.cast("B"), f"{role}.pages": memoryview(b"".join(pages))}
