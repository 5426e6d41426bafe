"""`--originals`: find the files that the packs were made from, and say what becomes public."""

from __future__ import annotations

import io
import json
import mmap
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile

from paragraph_py.browser.layout import Original
from paragraph_py.errors import ParagraphError, SourceError
from paragraph_py.pack.documents import Document
from paragraph_py.pack.sections import Section
from paragraph_py.pack.store import Store
from paragraph_py.site.files import MANIFEST
from paragraph_py.site.originals import JPEG, PDF, FileSection, prepare_original
from paragraph_py.sources.discovery import collect_files
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.problems import PasswordError

MAX_NAMES_SHOWN = 5  # of documents, in one message
MAX_IMAGE_SIDE = 4000  # pixels, at most: Safari allows a canvas 16 million
JPEG_QUALITY = 90


def _join_names(names: Iterable[str]) -> str:
    distinct = [*dict.fromkeys(names)]
    more = (
        f" and {len(distinct) - MAX_NAMES_SHOWN:,} more" if len(distinct) > MAX_NAMES_SHOWN else ""
    )
    return ", ".join(distinct[:MAX_NAMES_SHOWN]) + more


def _needs_password(path: Path) -> bool:
    try:
        open_source(path).close()
    except PasswordError:
        return True
    return False


def _convert_to_jpeg(path: Path) -> Original:
    """Convert each page of an image to a JPEG, which has its pixels and none of its metadata."""
    from PIL import Image

    from paragraph_py.sources.images.source import ImageSource

    pages = []
    with closing(ImageSource(path, colour=True)) as source:
        for index in range(len(source)):
            image, jpeg = Image.fromarray(source.pixels(index)), io.BytesIO()
            image.thumbnail((MAX_IMAGE_SIDE, MAX_IMAGE_SIDE))
            image.save(jpeg, "JPEG", quality=JPEG_QUALITY)
            pages.append(Section(jpeg.getvalue()))
    return Original(JPEG, pages)


def _hash_files(folder: Path) -> Iterator[tuple[str, FileSection]]:
    """Yield each PDF and image below a folder, with its SHA-256. Unreadable ones are skipped."""
    for path in collect_files([folder]).values():
        with suppress(SourceError):
            file = FileSection(path)
            yield file.sha256(), file


class Originals:
    """The files among some paths that the packs' current documents were made from."""

    def __init__(self, paths: Sequence[Path], stores: Iterable[Store]) -> None:
        """Raises `ParagraphError` for a path that has no original, or a file that has changed."""
        documents = [document for store in stores for document in store.documents]
        self._current = {d.sha256: d for d in documents if not d.earlier}
        self._earlier = {d.sha256: d for d in documents if d.earlier}
        # A publisher who kept a document's text out of the pack may forget that it is in a folder,
        # so such a file is published only if it is named.
        self._without_text = {d.sha256 for d in documents if not (d.earlier or d.text)}
        self._files: dict[str, FileSection] = {}
        self._withheld: set[str] = set()  # those that were found only in a folder
        self._unmatched: dict[str, Path] = {}  # the folders' other files, by name
        for path in paths:
            (self._add_folder if os.path.isdir(path) else self._add_file)(path)  # noqa: PTH112
        self._withheld -= self._files.keys()
        for document in self._missing_documents():
            if unmatched := self._unmatched.get(PurePosixPath(document.name).name):
                raise self._changed_error(unmatched, document)

    def _missing_documents(self) -> list[Document]:
        found = self._files.keys() | self._withheld
        return [document for sha256, document in self._current.items() if sha256 not in found]

    @staticmethod
    def _changed_error(path: Path, document: Document) -> ParagraphError:
        return ParagraphError(
            f"{path}: is not the file that was indexed as {document.name}: its SHA-256 has "
            "changed. Index it again, or give --originals the file that was indexed."
        )

    def _unmatched_error(self, path: Path, sha256: str) -> ParagraphError:
        if earlier := self._earlier.get(sha256):
            return ParagraphError(
                f"{path}: is an earlier edition of {earlier.name}, and would give away what was "
                "changed since. Give --originals the current edition."
            )
        for document in self._current.values():
            if PurePosixPath(document.name).name == path.name:
                return self._changed_error(path, document)
        return ParagraphError(
            f"{path}: no document of the packs was made from this file: none has its SHA-256. "
            "Index it first, or leave it out of --originals."
        )

    def _add_file(self, path: Path) -> None:
        file = FileSection(path)
        sha256 = file.sha256()
        if sha256 not in self._current:
            raise self._unmatched_error(path, sha256)
        self._files[sha256] = file

    def _add_folder(self, folder: Path) -> None:
        has_any = False
        for sha256, file in _hash_files(folder):
            has_any |= sha256 in self._current
            if sha256 in self._without_text:
                self._withheld.add(sha256)
            elif sha256 in self._current:
                self._files[sha256] = file
            else:
                self._unmatched[file.path.name] = file.path
        names = {PurePosixPath(document.name).name for document in self._current.values()}
        # A file that has changed gets its own message, once all the paths have been searched.
        if not (has_any or names & self._unmatched.keys()):
            raise ParagraphError(
                f"{folder}: no document of the packs was made from a file in this folder: none "
                "has its SHA-256. Give --originals the files that were indexed."
            )

    def prepare(self) -> dict[str, Original]:
        """Return each original as readers will get it, by its document's SHA-256."""
        return {
            sha256: prepare_original(file, self._current[sha256].pages)
            or _convert_to_jpeg(file.path)
            for sha256, file in self._files.items()
        }

    def notices(self, published: Mapping[str, Original]) -> list[str]:
        """Return messages for the publisher about what becomes public, and what is left out."""
        pdfs = [sha256 for sha256, original in published.items() if original.type == PDF]
        hashes_by_notice = {
            "This publishes the whole file of {}: anyone who can open the site can download it, "
            "with any hidden text, comments, attachments and metadata.": pdfs,
            "This publishes the whole picture of {}, without metadata such as where it was "
            "taken.": [sha256 for sha256 in published if published[sha256].type != PDF],
            "The words of {} were kept out of the pack, but the original has them all.": [
                sha256 for sha256 in published if sha256 in self._without_text
            ],
            "Readers will be asked for the password of {}. Anyone can download the locked file, "
            "and try passwords on it.": [s for s in pdfs if _needs_password(self._files[s].path)],
            "Not published, since the pack keeps back the words (--no-text, or a password): {}. "
            "To publish such a file, name it in --originals.": sorted(self._withheld),
            "No original was given for {}, so readers cannot open those pages.": [
                document.sha256 for document in self._missing_documents()
            ],
        }
        return [
            notice.format(_join_names(self._current[sha256].name for sha256 in hashes))
            for notice, hashes in hashes_by_notice.items()
            if hashes
        ]


def has_originals(folder: Path) -> bool:
    """Return whether a folder holds a site that publishes originals."""
    try:
        packs = json.loads((folder / MANIFEST).read_bytes())["packs"]
        return any("originalBytes" in pack for pack in packs)
    except (OSError, ValueError, KeyError, TypeError):
        return False


def copy_originals(originals: Mapping[str, Original]) -> dict[str, Original]:
    """Copy originals to a temporary file, so that later changes to their files do no harm."""
    sections = [section for original in originals.values() for section in original.files]
    if not sections:
        return {}
    try:
        with TemporaryFile() as copy:
            for section in sections:
                copy.writelines(section.chunks())
            copy.flush()
            rest = memoryview(mmap.mmap(copy.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        raise ParagraphError(
            f"The originals cannot be copied to the temporary folder ({error.strerror}); set "
            "TMPDIR to a folder with room."
        ) from error
    copies = {}
    for section in sections:
        copies[section], rest = Section(rest[: len(section)]), rest[len(section) :]
    return {
        sha256: replace(original, files=[copies[section] for section in original.files])
        for sha256, original in originals.items()
    }
