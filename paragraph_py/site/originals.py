"""Prepare an indexed file for publishing: a PDF unchanged, or an image without its metadata."""

from __future__ import annotations

import hashlib
from pathlib import Path

from paragraph_py.browser.layout import MAX_PIECE, Original
from paragraph_py.content.media import FORMATS, MAX_BYTES, detect_format
from paragraph_py.content.metadata import strip_section_metadata
from paragraph_py.content.validation import ContentError
from paragraph_py.errors import SourceError
from paragraph_py.pack.sections import Section
from paragraph_py.site.page_tree import copy_page_tree_blocks
from paragraph_py.sources.file_access import file_version, open_file
from paragraph_py.sources.formats import PDF_HEADER_BYTES, is_pdf

PDF, JPEG = "application/pdf", "image/jpeg"


class FileSection(Section):
    """A section that is read from disk. Reading fails if the file changes, so its hash holds."""

    def __init__(self, path: Path) -> None:
        super().__init__(b"")
        self.path = path
        with open_file(path) as file:
            self._version, self._length = file_version(path), file.seek(0, 2)

    def __len__(self) -> int:
        return self._length

    def read(self, start: int, stop: int) -> memoryview:
        with open_file(self.path) as file:
            file.seek(start)
            data = file.read(stop - start)
        if file_version(self.path) != self._version:
            raise SourceError(f"{self.path}: changed while the site was being made; try again.")
        return memoryview(data)

    def sha256(self) -> str:
        """Return the file's hash, as a pack records it."""
        digest = hashlib.sha256()
        for chunk in self.chunks():
            digest.update(chunk)
        return digest.hexdigest()


def prepare_original(file: FileSection, pages: int) -> Original | None:
    """Return an indexed file as readers get it, or None if its pages must be rendered instead.

    Rendering is needed for an image that browsers cannot show, or whose metadata cannot be removed.
    """
    if is_pdf(bytes(file.read(0, PDF_HEADER_BYTES))):
        tree = copy_page_tree_blocks(file) if len(file) > MAX_PIECE else b""
        return Original(PDF, [file, Section(tree)] if tree else [file])
    if pages > 1 or len(file) > MAX_BYTES:
        return None
    try:
        suffix = detect_format(file.read_all(), "image")
        return Original(FORMATS[suffix][0], [strip_section_metadata(file, suffix)])
    except ContentError:
        return None
