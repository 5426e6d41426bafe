"""A pack that is being served, which its publisher may replace or write over at any moment."""

import hashlib
import logging
import os
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from pathlib import Path

from paragraph_py.content.publishing import published_media
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.excerpt import build_excerpt
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.damage import as_pack_error
from paragraph_py.pack.lease import read_lease
from paragraph_py.pack.store import Store
from paragraph_py.service.candidates import with_look_alikes

EDITION_DIGITS = 16  # of a SHA-256
KEPT_EXCERPTS = 128  # in a worker: most are about 10 KB, and the largest a few MB
KEPT_MEDIA = 128  # files of which a worker remembers where their metadata lies

log = logging.getLogger(__name__)

Stamp = tuple[tuple[int, int], int, int]  # which file, its size, and when it was last written


class OverwrittenError(PackError):
    """A pack's file is being written into, or has been since it was opened."""


def _stamp(status: os.stat_result) -> Stamp:
    return (status.st_dev, status.st_ino), status.st_size, status.st_mtime_ns


class Edition:
    """A pack as it was when it was opened. Every worker maps the file, so they share its memory.

    Its store may be read only inside `reading`.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._file = path, container.open_pack(path)
        weakref.finalize(self, self._file.close)
        self.stamp = _stamp(os.fstat(self._file.fileno()))
        with self.reading():
            self.store = store = Store(container.mapped(self._file, os.fspath(path)))
            # The directory has every block's checksum, so copies of a pack get the same name.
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
        @lru_cache(KEPT_EXCERPTS)
        def excerpt_of(pages: tuple[int, ...]) -> bytes:
            return build_excerpt(store, with_look_alikes(store, pages))

        self.excerpt = excerpt_of
        self.media = lru_cache(KEPT_MEDIA)(partial(published_media, store))

    def _overwritten(self) -> OverwrittenError:
        return OverwrittenError(f"{self._path}: it is being written; try again when that is done.")

    def _check(self) -> None:
        if _stamp(os.fstat(self._file.fileno())) != self.stamp:
            raise self._overwritten()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Raise `OverwrittenError` unless the file is unchanged from before a block until after."""
        with ExitStack() as stack:
            try:
                stack.enter_context(read_lease(self._file.fileno()))
            except BlockingIOError:
                raise self._overwritten() from None
            self._check()
            stack.callback(self._check)  # for where there are no leases
            yield


class Served:
    """Whichever whole pack was last at a path."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen: tuple[Stamp, int] | None = None
        self._edition: Edition | None = None

    def current(self) -> Edition | None:
        """None while the only file that there was is being written over."""
        try:
            status = os.stat(self._path)  # noqa: PTH116 - for every request, and twice as quick
        except OSError:
            return self._edition
        # `cp -p` can leave the size and the time of writing as they were, but not this time.
        if (seen := (_stamp(status), status.st_ctime_ns)) != self._seen:
            # A file that was renamed away is still mapped, and still good.
            if self._edition and self._edition.stamp[0] == seen[0][0]:
                self._edition = None
            try:
                self._edition = Edition(self._path)
            except OverwrittenError:
                return self._edition  # closing the file changes no stamp, so look again next time
            except (PackError, OSError) as error:
                log.warning("%s", error)
            self._seen = seen
        return self._edition
