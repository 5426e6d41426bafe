"""Expand the files and folders that a user names into the list of documents to index."""

from __future__ import annotations

import json
import os
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from paragraph_py.errors import SourceError
from paragraph_py.sources.document_names import document_names
from paragraph_py.sources.file_access import open_file
from paragraph_py.sources.problems import SkippedFilesWarning

# The files that are collected from a folder. A file that is named directly may have any suffix.
SUFFIXES = frozenset(
    {".pdf", ".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif"}
    | {".heic", ".heif", ".hif", ".bmp", ".gif", ".jp2", ".pbm", ".pgm", ".ppm", ".pnm"}
)
# Documents that a user may expect to be indexed too, but which have no fixed pages until printed.
UNSUPPORTED_KINDS = {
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
    """Return whether a name within a folder is a hidden or system file, which is skipped."""
    return name.startswith((".", "~$")) or name.lower() in SYSTEM_FOLDERS


def _natural_sort_key(path: Path) -> list[tuple[str, int]]:
    """Return a key that sorts page2 before page10."""
    return [(text, int(n or 0)) for text, n in re.findall(r"(\D*)(\d*)", path.as_posix().lower())]


def _site_files(folder: Path) -> set[Path]:
    """Return the files that `paragraph site` wrote in a folder. Its icons are not documents."""
    try:
        with open_file(folder / SITE_LEDGER) as ledger:
            return {folder / name for name in json.load(ledger)["paragraph"]}
    except (SourceError, ValueError, KeyError, TypeError):
        return set()


def _is_special_file(path: Path) -> bool:
    """Return whether a path is a pipe, a socket or a device.

    A broken link is not: it may be a lost document, which should be reported.
    """
    return os.path.exists(path) and not os.path.isfile(path)  # noqa: PTH110, PTH113


def _walk(top: Path) -> Iterator[Path]:
    """Yield the documents below a folder, and any unreadable entry that might be or hold one."""
    real = Path(os.path.realpath(top))
    visited, site_files = set(real.parents), set()  # never follow a link to a parent
    pending = [top]
    while pending:
        folder = pending.pop()
        if (real := Path(os.path.realpath(folder))) in visited:
            continue
        visited.add(real)
        try:
            names = sorted(os.listdir(folder))  # noqa: PTH208
        except OSError:
            yield folder
            continue
        site_files |= _site_files(folder)
        for name in names:
            path = folder / name
            if is_hidden(name) or path in site_files:
                continue
            # `Path.is_dir` would raise for an unreachable path. Opening it later explains the
            # problem.
            if os.path.isdir(path):  # noqa: PTH112
                # Links are visited last, so that a folder is found under its real name.
                pending.insert(0 if path.is_symlink() else len(pending), path)
            elif (
                path.suffix.lower() in SUFFIXES | UNSUPPORTED_KINDS.keys()
                and not _is_special_file(path)
            ):
                yield path


def describe_unsupported(paths: Iterable[Path]) -> str:
    """Return a notice that counts the documents of unsupported kinds, or "" if none."""
    kinds = Counter(filter(None, (UNSUPPORTED_KINDS.get(path.suffix.lower()) for path in paths)))
    counts = [f"{n:,} {kind} file{'s' * (n > 1)}" for kind, n in kinds.most_common()]
    listed = " and ".join(filter(None, [", ".join(counts[:-1]), *counts[-1:]]))
    it = "it" if kinds.total() == 1 else "them"
    return f"skipped {listed}; export {it} as PDF to index {it}" if kinds else ""


def _documents_in_folder(folder: Path, warn: bool) -> list[Path]:
    paths = sorted(_walk(folder))
    found = [path for path in paths if path.suffix.lower() not in UNSUPPORTED_KINDS]
    notice = describe_unsupported(paths)
    if not found:
        raise SourceError(
            f"{folder}: the folder holds no PDF or image; {notice or 'check the path'}."
        )
    if notice and warn:
        warnings.warn(SkippedFilesWarning(f"{folder}: {notice}."), stacklevel=2)
    return sorted(found, key=_natural_sort_key)


def _file_identity(path: Path) -> object:
    """Return a key that is equal for all paths to one file.

    On macOS, paths that differ in case or in Unicode form lead to the same file. Hard links with
    different names are still separate documents.
    """
    real = os.path.realpath(path)
    try:
        status = Path(real).stat()
    except OSError:  # reported when the file is opened
        return real
    return status.st_dev, status.st_ino, unicodedata.normalize("NFC", real).casefold()


def collect_files(
    inputs: Iterable[str | os.PathLike[str]], *, warn: bool = False
) -> dict[str, Path]:
    """Return each input file once, by its document's name.

    Folders are searched recursively. An unreadable file is included, and fails when it is opened.
    With `warn`, a folder that also holds unsupported documents, such as Word's, gives a
    `SkippedFilesWarning`.
    """
    files: dict[object, Path] = {}
    for name in inputs:
        if not os.fspath(name):  # `Path` would take it for the current folder
            raise SourceError('An input\'s name is empty; for the current folder, write ".".')
        named = Path(name)
        for path in _documents_in_folder(named, warn) if os.path.isdir(named) else [named]:  # noqa: PTH112
            files.setdefault(_file_identity(path), path)
    return dict(zip(document_names(files.values()), files.values(), strict=True))
