"""A pack that is being served, which its publisher may replace at any moment."""

import hashlib
import logging
import os
from functools import lru_cache
from pathlib import Path

from paragraph_py.errors import PackError
from paragraph_py.indexing.excerpt import excerpt
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.damage import explained
from paragraph_py.pack.store import Store
from paragraph_py.service.candidates import with_look_alikes

EDITION_DIGITS = 16  # of a SHA-256
KEPT_EXCERPTS = 128  # in a worker: most are about 10 KB, and the largest a few MB

log = logging.getLogger(__name__)

Stamp = tuple[tuple[int, int], int, int]  # which file, its size, and when it was last written


def _stamp(path: Path) -> Stamp | None:
    try:
        status = os.stat(path)  # noqa: PTH116 - for every request, and twice as quick
    except OSError:
        return None
    return (status.st_dev, status.st_ino), status.st_size, status.st_mtime_ns


class Edition:
    """A pack as it was when it was opened. Every worker maps the file, so they share its memory."""

    def __init__(self, path: Path) -> None:
        self.stamp, self.overwritten = _stamp(path), False
        self.store = Store.open(path)
        if self.store.method != DEFAULT_METHOD:
            raise PackError(
                f"{path}: a search server cannot use the method {self.store.method}; index it "
                "again without --method."
            )
        # The directory has every block's checksum, so copies of a pack get the same name.
        with explained(path), path.open("rb") as file:
            head = file.read(container.head_size(file.read(container.HEADER.size)))
        if _stamp(path) != self.stamp:
            raise PackError(f"{path}: it is being written; try again when that is done.")
        self.name = hashlib.sha256(head).hexdigest()[:EDITION_DIGITS]
        store = self.store  # not `self`: a cycle would keep a replaced file mapped

        @lru_cache(KEPT_EXCERPTS)
        def excerpt_of(pages: tuple[int, ...]) -> bytes:
            return excerpt(store, with_look_alikes(store, pages))

        self.excerpt = excerpt_of


class Served:
    """Whichever whole pack was last at a path."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seen: Stamp | None = None
        self._edition: Edition | None = None

    def current(self) -> Edition | None:
        """None while the only file that there was is being written over."""
        stamp = _stamp(self._path)
        if stamp and stamp != self._seen:
            self._seen = stamp
            # A file that was renamed away is still mapped. One that is written over must not be
            # read again: past its new end, that kills the process.
            if self._edition and self._edition.stamp and self._edition.stamp[0] == stamp[0]:
                self._edition.overwritten, self._edition = True, None
            try:
                self._edition = Edition(self._path)
            except (PackError, OSError) as error:
                log.warning("%s", error)
        return self._edition
