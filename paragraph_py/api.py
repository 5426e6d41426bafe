"""The library: `index` makes a `Pack`, and a pack finds its pages in images."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.options import DEFAULT_METHOD, DETAILS, METHODS, Detail, Method
from paragraph_py.pack import container
from paragraph_py.pack.store import Document, Store
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.search import recognise

FilePath = str | os.PathLike[str]


class Pack:
    """Indexed pages."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @classmethod
    def open(cls, path: FilePath) -> Pack:
        """Map a pack file into memory, having checked all of it. Raises `PackError`."""
        return cls(Store.open(path))

    def save(self, path: FilePath) -> None:
        """Write the pack. If that fails, whatever was at `path` is untouched."""
        container.write(path, self.store.sections)

    def __len__(self) -> int:
        return len(self.store.pages)

    @property
    def documents(self) -> Sequence[Document]:
        """The files that were indexed, in order."""
        return self.store.documents

    @property
    def method(self) -> Method:
        """How the pack was indexed, which is also how it is searched."""
        return self.store.method

    def hotspots(self, *, pdf_links: bool = False) -> dict[str, list[dict[str, Any]]]:
        """All the hotspots, as a hotspot file has them; `pdf_links` adds links left out."""
        from paragraph_py.content.authoring import hotspots_json

        return hotspots_json(self.store, pdf_links=pdf_links)

    def set_hotspots(
        self,
        hotspots: FilePath | dict[str, Any] | list[Any],
        *,
        folder: FilePath = ".",
        pdf_links: bool = False,
    ) -> None:
        """Replace the hotspots by a file's, or by values whose media are in `folder`."""
        from paragraph_py.content.file import apply

        self.store = apply(self.store, hotspots, folder, pdf_links=pdf_links).store

    def search(self, image: NDArray[np.uint8] | FilePath) -> Result:
        """As `find`, with the reason when there is no match, and the time taken."""
        if isinstance(image, str | os.PathLike):
            from paragraph_py.sources.images import read_photo

            image = read_photo(image, colour=False)
        if self.method == DEFAULT_METHOD:
            return recognise([self.store], np.asarray(image))
        from paragraph_py.reference import retrieval

        return retrieval.recognise([self.store], np.asarray(image))

    def find(self, image: NDArray[np.uint8] | FilePath) -> list[Match]:
        """Find the pages in an image, best first.

        Args:
            image: a uint8 array of shape (H, W), (H, W, 3) or (H, W, 4), or an image file.
        """
        return self.search(image).matches


def index(
    inputs: Iterable[FilePath] | FilePath,
    *,
    detail: Detail = "standard",
    method: Method = DEFAULT_METHOD,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
) -> Pack:
    """Index PDFs, images and folders of them. Raises `SourceError`.

    Args:
        inputs: paths.
        detail: how much to store of each page.
        method: ours, or one of the dissertation's, which need scikit-image and have one detail.
        jobs: processes. With more than one, a script needs `if __name__ == "__main__":`.
        progress: called with the pages done and the pages in all.
    """
    from paragraph_py.indexing.build import build

    if detail not in DETAILS:
        raise ValueError(f"detail is one of {', '.join(DETAILS)}, not {detail!r}.")
    if method not in METHODS:
        raise ValueError(f"method is one of {', '.join(METHODS)}, not {method!r}.")
    if method != DEFAULT_METHOD and detail != "standard":
        raise ValueError(f"The method {method} has no {detail} detail; leave out one or the other.")
    if jobs < 1:
        raise ValueError(f"jobs is 1 or more, not {jobs}.")
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    if method == DEFAULT_METHOD:
        return Pack(build(paths, detail, jobs, progress))
    from paragraph_py.reference import storage

    return Pack(storage.build(paths, method, jobs, progress))
