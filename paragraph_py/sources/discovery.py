"""From what a user names to the documents to index."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from paragraph_py.errors import SourceError
from paragraph_py.sources.document_names import document_names
from paragraph_py.sources.file_access import open_file
from paragraph_py.sources.problems import SkippedFilesWarning

# What is taken from a folder. A file that is named is judged by its content instead.
SUFFIXES = frozenset(
    {".pdf", ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif"}
    | {".heic", ".heif", ".hif", ".bmp", ".gif", ".jp2", ".pbm", ".pgm", ".ppm", ".pnm"}
)
# Documents that a user may expect to be taken too. They have no fixed pages until they are printed.
UNREAD_KINDS = {
    **dict.fromkeys((".doc", ".docx", ".docm", ".rtf"), "Word"),
    **dict.fromkeys((".ppt", ".pptx", ".pptm", ".pps", ".ppsx"), "PowerPoint"),
    **dict.fromkeys((".xls", ".xlsx", ".xlsm"), "Excel"),
    **dict.fromkeys((".odt", ".odp", ".ods", ".odg"), "OpenDocument"),
    ".pages": "Pages",
    ".epub": "EPUB",
    ".indd": "InDesign",
}
# Where systems keep thumbnails and deleted files, under names that do not begin with a dot.
SYSTEM_FOLDERS = frozenset(
    {"__macosx", "$recycle.bin", "system volume information", "lost+found", "@eadir", "#recycle"}
)
SITE_LEDGER = ".paragraph-site.json"  # lists what `paragraph site` wrote into its folder


def is_hidden(name: str) -> bool:
    """Whether a file or a folder inside a folder is the system's, and so is passed over."""
    return name.startswith((".", "~$")) or name.lower() in SYSTEM_FOLDERS


def _natural(path: Path) -> list[tuple[str, int]]:
    """Sort page2 before page10."""
    return [(text, int(n or 0)) for text, n in re.findall(r"(\D*)(\d*)", path.as_posix().lower())]


def _of_a_site(folder: Path) -> set[Path]:
    """The icons and pictures of a site in a folder, which are nobody's pages."""
    try:
        with open_file(folder / SITE_LEDGER) as ledger:
            return {folder / name for name in json.load(ledger)["paragraph"]}
    except (SourceError, ValueError, KeyError, TypeError):
        return set()


def _is_special(path: Path) -> bool:
    """A pipe, a socket or a device is no document. A broken link may be a lost one."""
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113


def _walk(top: Path) -> Iterator[Path]:
    """Give the documents below a folder, and whatever may be or hold one but cannot be read."""
    real = Path(os.path.realpath(top))
    visited, ours = set(real.parents), set()  # a link to a parent is a loop, not more documents
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        if (real := Path(os.path.realpath(folder))) in visited:
            continue
        visited.add(real)
        try:
            names = sorted(os.listdir(folder))  # noqa: PTH208
        except OSError:
            yield folder
            continue
        ours |= _of_a_site(folder)
        for name in names:
            path = folder / name
            if is_hidden(name) or path in ours:
                continue
            # `Path.is_dir` raises for a path that cannot be reached; opening it will say why.
            if os.path.isdir(path):  # noqa: PTH112
                # Links come last, so that a folder is met under its own name.
                waiting.insert(0 if path.is_symlink() else len(waiting), path)
            elif path.suffix.lower() in SUFFIXES | UNREAD_KINDS.keys() and not _is_special(path):
                yield path


def describe_unsupported(paths: Iterable[Path]) -> str:
    """Count the documents among some files that cannot be indexed as they are; empty if none."""
    kinds = Counter(filter(None, (UNREAD_KINDS.get(path.suffix.lower()) for path in paths)))
    counts = [f"{n:,} {kind} file{'s' * (n > 1)}" for kind, n in kinds.most_common()]
    listed = " and ".join(filter(None, [", ".join(counts[:-1]), *counts[-1:]]))
    it = "it" if kinds.total() == 1 else "them"
    return f"passed over {listed}; export {it} as PDF to index {it}" if kinds else ""


def _in_folder(folder: Path, warn: bool) -> list[Path]:
    paths = sorted(_walk(folder))
    found = [path for path in paths if path.suffix.lower() not in UNREAD_KINDS]
    notice = describe_unsupported(paths)
    if not found:
        raise SourceError(
            f"{folder}: the folder holds no PDF or image; {notice or 'check the path'}."
        )
    if notice and warn:
        warnings.warn(SkippedFilesWarning(f"{folder}: {notice}."), stacklevel=2)
    return sorted(found, key=_natural)


def collect_files(
    inputs: Iterable[str | os.PathLike[str]], *, warn: bool = False
) -> dict[str, Path]:
    """List each file once, by its document's name. One that is unreadable fails when opened.

    With `warn`, say so of a folder that also holds documents which cannot be read, such as Word's.
    """
    files: dict[str, Path] = {}
    for name in inputs:
        if not os.fspath(name):  # `Path` would take it for the current folder
            raise SourceError('An input\'s name is empty; for the current folder, write ".".')
        given = Path(name)
        for path in _in_folder(given, warn) if os.path.isdir(given) else [given]:  # noqa: PTH112
            files.setdefault(os.path.realpath(path), path)
    return dict(zip(document_names(files.values()), files.values(), strict=True))
