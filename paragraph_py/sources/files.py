"""From what a user names to the documents to index."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.errors import SourceError

if TYPE_CHECKING:
    from paragraph_py.sources.images import ImageSource
    from paragraph_py.sources.pdf import PdfSource

# What is taken from a folder. A file that is named is judged by its content instead.
SUFFIXES = frozenset(
    {".pdf", ".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp", ".avif", ".bmp", ".gif", ".jp2"}
    | {".heic", ".heif"}  # not readable, but skipping them in silence would lose pages
)
PDF_HEADER_BYTES = 1024  # viewers accept this much before "%PDF"
IMAGE_STARTS = (b"\xff\xd8", b"\x89PNG", b"II*", b"MM\0")  # their metadata may say "%PDF" too


def _natural(path: Path) -> list[tuple[str, int]]:
    """Sort page2 before page10."""
    return [(text, int(n or 0)) for text, n in re.findall(r"(\D*)(\d*)", path.as_posix().lower())]


def _in_folder(folder: Path) -> list[Path]:
    found = [
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not found:
        raise SourceError(f"{folder}: the folder holds no PDF or image; check the path.")
    return sorted(sorted(found), key=_natural)


def gather(inputs: Iterable[str | os.PathLike[str]]) -> dict[str, Path]:
    """List each file once, by the shortest end of its path that no other shares."""
    files: dict[str, Path] = {}
    for given in map(Path, inputs):
        # `Path.is_dir` raises for a path that cannot be reached; opening it will explain why.
        for path in _in_folder(given) if os.path.isdir(given) else [given]:  # noqa: PTH112
            files.setdefault(os.path.realpath(path), path)
    # Not `resolve`: a link keeps its own name.
    parts = [Path(os.path.abspath(path)).parts for path in files.values()]  # noqa: PTH100
    endings = Counter(each[-depth:] for each in parts for depth in range(1, len(each) + 1))
    names = [
        next((each[-n:] for n in range(1, len(each)) if endings[each[-n:]] == 1), each[1:])
        for each in parts
    ]
    return {"/".join(name): path for name, path in zip(names, files.values(), strict=True)}


def open_source(path: Path, password: str | None = None) -> PdfSource | ImageSource:
    """Open a PDF or an image, whatever its name says."""
    try:
        with path.open("rb") as file:
            start = file.read(PDF_HEADER_BYTES)
    except OSError as error:
        raise SourceError(f"{path}: cannot be read ({error.strerror}); check the path.") from error
    # Each library is imported only when needed: the browser has PDFium but no Pillow.
    if b"%PDF" in start and not start.startswith(IMAGE_STARTS):
        from paragraph_py.sources.pdf import PdfSource

        return PdfSource(path, password)
    from paragraph_py.sources.images import ImageSource

    return ImageSource(path)
