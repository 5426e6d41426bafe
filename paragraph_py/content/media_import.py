"""Validate a media file, and prepare it for a pack."""

from __future__ import annotations

import hashlib

from paragraph_py.content.media import detect_format
from paragraph_py.content.metadata import strip_metadata
from paragraph_py.content.truncation import is_truncated
from paragraph_py.content.validation import ContentError


def import_media(data: bytes | memoryview, kind: str) -> tuple[str, bytes]:
    """Return a file's name in a pack (its hash and suffix), and its bytes without metadata."""
    suffix = detect_format(data, kind)
    stripped = strip_metadata(data, suffix)
    if is_truncated(memoryview(stripped), suffix):
        raise ContentError("the file is cut short; copy or export it again")
    return f"{hashlib.sha256(stripped).hexdigest()}.{suffix}", stripped
