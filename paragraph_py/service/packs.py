"""The packs that a search server has open. A publisher may replace or overwrite one at any time."""

import hashlib
import logging
import os
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple, Self

from paragraph_py.content.publishing import published_media
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.excerpt import build_excerpt
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.damage import as_pack_error
from paragraph_py.pack.lease import read_lease
from paragraph_py.pack.store import Store
from paragraph_py.service.candidates import with_similar_pages

EDITION_DIGITS = 16  # of a SHA-256
CACHED_EXCERPTS = 128  # in each worker: most are about 10 KB, and the largest a few MB
CACHED_MEDIA = 128  # files for which a worker remembers which bytes are metadata

log = logging.getLogger(__name__)


class FileVersion(NamedTuple):
    """Enough of a file's status to tell whether it has been replaced or written to."""

    identity: tuple[int, int]  # its device and inode
    size: int
    modified_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> Self:
        return cls((status.st_dev, status.st_ino), status.st_size, status.st_mtime_ns)


class OverwrittenError(PackError):
    """A pack's file is being written into, or has been since it was opened."""


class PackEdition:
    """A pack as it was when it was opened. Every worker maps the file, so they share its memory.

    Its store may be read only inside `guard_reads`.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, container.open_pack(path)
        weakref.finalize(self, self._file.close)
        self.version = FileVersion.of(os.fstat(self._file.fileno()))
        with self.guard_reads():
            self.store = store = Store(container.mapped(self._file, os.fspath(path)))
            # The directory has every block's checksum, so its hash identifies the content.
            with as_pack_error(path):
                start = self._file.read(container.HEADER.size)
                head = start + self._file.read(container.head_size(start) - len(start))
        if store.method != DEFAULT_METHOD:
            raise PackError(
                f"{path}: a search server cannot use the method {store.method}; index it again "
                "without --method."
            )
        self.name = hashlib.sha256(head).hexdigest()[:EDITION_DIGITS]

        # These refer to `store`, not `self`: a cycle would keep a replaced file mapped.
        @lru_cache(CACHED_EXCERPTS)
        def excerpt_of(pages: tuple[int, ...]) -> bytes:
            return build_excerpt(store, with_similar_pages(store, pages))

        self.excerpt = excerpt_of
        self.media = lru_cache(CACHED_MEDIA)(partial(published_media, store))

    def _overwritten_error(self) -> OverwrittenError:
        return OverwrittenError(f"{self._path}: it is being written; try again when that is done.")

    def _check_unchanged(self) -> None:
        if FileVersion.of(os.fstat(self._file.fileno())) != self.version:
            raise self._overwritten_error()

    @contextmanager
    def guard_reads(self) -> Iterator[None]:
        """Raise `OverwrittenError` unless the file is unchanged from before a block until after."""
        with ExitStack() as stack:
            try:
                stack.enter_context(read_lease(self._file.fileno()))
            except BlockingIOError:
                raise self._overwritten_error() from None
            self._check_unchanged()
            stack.callback(self._check_unchanged)  # for systems that have no leases
            yield


class WatchedPack:
    """The last valid pack at a path. It is opened again whenever the file there changes."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen: tuple[FileVersion, int] | None = None
        self._edition: PackEdition | None = None

    def current(self) -> PackEdition | None:
        """Return the edition to serve, or None while its own file is being overwritten."""
        try:
            status = os.stat(self._path)  # noqa: PTH116 - twice as quick as Path.stat
        except OSError:
            return self._edition
        version = FileVersion.of(status)
        # `cp -p` can leave the size and the mtime as they were, but not the ctime.
        if (seen := (version, status.st_ctime_ns)) != self._seen:
            # A file that was replaced stays valid while it is mapped; an overwritten one does not.
            if self._edition and self._edition.version.identity == version.identity:
                self._edition = None
            try:
                self._edition = PackEdition(self._path)
            except OverwrittenError:
                return self._edition  # closing the file changes no status, so look again next time
            except (PackError, OSError) as error:
                log.warning("%s", error)
            self._seen = seen
        return self._edition
