"""A media file on its way into a pack."""

from __future__ import annotations

import hashlib

from paragraph_py.content.media import suffix_of
from paragraph_py.content.metadata import without_metadata


def media_file(data: bytes | memoryview, kind: str) -> tuple[str, bytes]:
    """Check an image, audio or video. Give its name in a pack, and its bytes without metadata."""
    suffix = suffix_of(data, kind)
    stripped = without_metadata(data, suffix)
    return f"{hashlib.sha256(stripped).hexdigest()}.{suffix}", stripped
