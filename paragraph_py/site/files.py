"""The `Site` type, which holds a site's files, and their entries in site.json."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from paragraph_py.browser.layout import NAME_DIGITS, Piece

Content = bytes | Piece  # `bytes(content)` is the file
Json = dict[str, Any]

MANIFEST = "site.json"


@dataclass
class Site:
    """A site's files by relative URL, each listed before the files that refer to it."""

    files: dict[str, Content] = field(default_factory=dict)
    hashed: set[str] = field(default_factory=set)  # the URLs whose content can never change
    with_text: list[str] = field(default_factory=list)  # the packs that hold their pages' words
    notices: list[str] = field(default_factory=list)  # for the publisher, about its originals

    def add_immutable(self, url: str, content: Content) -> None:
        """Add a file that hosts and browsers may cache for ever."""
        self.files[url] = content
        self.hashed.add(url)

    def add_hashed(self, pattern: str, content: bytes) -> Json:
        """Add a file with its hash in place of `{}` in its name; return its site.json entry."""
        entry = file_entry(pattern, content)
        entry["url"] = pattern.format(entry["sha256"][:NAME_DIGITS])
        self.add_immutable(entry["url"], content)
        return entry


def file_entry(url: str, content: Content) -> Json:
    """Return a file's entry for site.json: its URL, length and hash."""
    return {"url": url, "bytes": len(content), "sha256": hashlib.sha256(bytes(content)).hexdigest()}


def file_entries(files: Mapping[str, Content]) -> list[Json]:
    return [file_entry(url, content) for url, content in files.items()]


def is_source_map(url: str) -> bool:
    """Return whether a file is a source map, which saved copies and a studio's sites omit."""
    return url.endswith(".map")
