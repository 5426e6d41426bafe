"""A media file on its way into a pack."""

from __future__ import annotations

import hashlib

from paragraph_py.content.checks import MistakeError
from paragraph_py.content.media import suffix_of
from paragraph_py.content.metadata import without_metadata
from paragraph_py.content.truncation import is_truncated


def media_file(data: bytes | memoryview, kind: str) -> tuple[str, bytes]:
    """Check a media file. Give its name in a pack, and its bytes without metadata."""
    suffix = suffix_of(data, kind)
    stripped = without_metadata(data, suffix)
    if is_truncated(memoryview(stripped), suffix):
        raise MistakeError("the file is cut short; copy or export it again")
    return f"{hashlib.sha256(stripped).hexdigest()}.{suffix}", stripped
