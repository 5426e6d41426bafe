"""The library's public face: `index` makes a `Pack`, and a pack finds its pages in images.

Indexing is imported only when it is used, so a search starts without it.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.options import DEFAULT_METHOD, DETAILS, METHODS, Detail, Method
from paragraph_py.pack import container
from paragraph_py.pack.damage import as_pack_error
from paragraph_py.pack.limits import PAGE_SECONDS
from paragraph_py.pack.store import Document, Store
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.search import recognise

if TYPE_CHECKING:
    from paragraph_py.indexing.recipe import Recipe

FilePath = str | os.PathLike[str]


class Pack:
    """Indexed pages, which can be found in images."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @classmethod
    def open(cls, path: FilePath) -> Pack:
        """Open a pack file. Each part is checked before it is first used. Raises `PackError`."""
        return cls(Store.open(path))

    def save(self, path: FilePath) -> None:
        """Write the pack to a file. A file that is not a pack is never overwritten.

        If writing fails, `path` is left as it was.
        """
        from paragraph_py.indexing.output import check_output

        if os.path.isfile(path):  # noqa: PTH113 - it never raises
            check_output(path)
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
        """Return the hotspots, as a hotspot file has them. `pdf_links` adds removed links."""
        from paragraph_py.content.hotspot_json import hotspots_json

        return hotspots_json(self.store, pdf_links=pdf_links)

    def set_hotspots(
        self,
        hotspots: FilePath | dict[str, Any] | list[Any],
        *,
        folder: FilePath = ".",
        pdf_links: bool = False,
    ) -> None:
        """Replace the hotspots by those of a file, or by values whose media are in `folder`."""
        from paragraph_py.content.hotspot_file import apply_hotspots
        from paragraph_py.editions.earlier import sync_earlier_hotspots

        edited = apply_hotspots(self.store, hotspots, folder, pdf_links=pdf_links).store
        self.store = sync_earlier_hotspots(self.store, edited)

    def set_title(self, document: str, title: str) -> None:
        """Set the title that readers see for a document; "" restores its file's own."""
        self._override(document, {"title": title})

    def set_language(self, document: str, language: str) -> None:
        """Set a document's language, such as "de"; "" restores its file's own."""
        self._override(document, {"language": language})

    def _override(self, document: str, overrides: dict[str, str]) -> None:
        from paragraph_py.content.overrides import apply_overrides
        from paragraph_py.indexing.updating.naming import resolve_document_name

        self.store = apply_overrides(
            self.store, {resolve_document_name(self.store, document): overrides}
        )

    def search(self, image: NDArray[np.uint8] | FilePath) -> Result:
        """Do as `find` does, and also return the time taken and why nothing matched."""
        if isinstance(image, str | os.PathLike):
            from paragraph_py.sources.images.source import read_photo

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


def _recipe(method: str, detail: str) -> Recipe:
    from paragraph_py.indexing.recipe import Recipe

    if detail not in DETAILS:
        raise ValueError(f"detail is one of {', '.join(DETAILS)}, not {detail!r}.")
    if method not in METHODS:
        raise ValueError(f"method is one of {', '.join(METHODS)}, not {method!r}.")
    if method == DEFAULT_METHOD:
        return Recipe.of(detail)
    if detail != "standard":
        raise ValueError(f"The method {method} has no {detail} detail; leave out one or the other.")
    from paragraph_py.reference import storage

    return storage.recipe(method)


def _no_report(line: str) -> None:
    """Discard a line of progress."""


def index(
    inputs: Iterable[FilePath] | FilePath,
    *,
    detail: Detail | None = None,
    method: Method | None = None,
    jobs: int = 1,
    progress: Callable[[int, int], None] | None = None,
    text: bool | None = None,
    language: str | None = None,
    password: str | Callable[[Path], str | None] | None = None,
    output: FilePath | None = None,
    add: bool = False,
    keep_earlier: bool = False,
    scheduler: str | None = None,
    page_seconds: float = PAGE_SECONDS,
    report: Callable[[str], None] = _no_report,
) -> Pack:
    """Index PDFs, images and folders of them. Raises `SourceError` and `PackError`.

    Args:
        inputs: paths.
        detail: how much to store of each page. The default is "standard", or with `add` the pack's.
        method: the default, or one of the dissertation's, which need scikit-image.
        jobs: how many worker processes to use. With one and no `output`, files are read in this
            process, without limits on time or memory.
        progress: called with the pages done and the pages in all.
        text: whether to store the words. By default they are stored unless a PDF needs a
            password; with `add`, the pack's earlier choice stands.
        language: a tag such as "de" or "pt-BR" for these files, in place of each PDF's own.
        password: for PDFs that need one, or a function that asks for a file's.
        output: build the pack in this file, not in memory. An interrupted run can then resume.
        add: keep the documents that `output` has; skip unchanged files, and replace changed ones.
        keep_earlier: keep the pages of `output` that the new pack would lack, so that copies
            already printed still scan.
        scheduler: the address of a Dask scheduler, whose workers then read the files.
        page_seconds: a file fails if one page takes longer.
        report: called with lines that say how the run is going.
    """
    from paragraph_py.indexing.output import open_existing
    from paragraph_py.indexing.pipeline import IndexOptions, index_in_memory, index_to_file

    if jobs < 1:
        raise ValueError(f"jobs is 1 or more, not {jobs}.")
    if add and output is None:
        raise ValueError("add needs output: the pack to add to.")
    if keep_earlier and output is None:
        raise ValueError("keep_earlier needs output: the pack that has the earlier pages.")
    if add and output and not (method or detail) and (old := open_existing(output)):
        recipe = recipe_of(old)
    else:
        recipe = _recipe(method or DEFAULT_METHOD, detail or "standard")
    options = IndexOptions(
        recipe=recipe,
        jobs=jobs,
        scheduler=scheduler,
        page_seconds=page_seconds,
        text=text,
        language=language or "",
        password=password,
        add=add,
        keep_earlier=keep_earlier,
        progress=progress,
        report=report,
    )
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    if output is None:
        return Pack(index_in_memory(paths, options))
    index_to_file(paths, output, options)
    return Pack.open(output)


def recipe_of(store: Store) -> Recipe:
    """Return the recipe that a pack was made with."""
    with as_pack_error(store.sections.name):
        return _recipe(store.method, store.detail)


def _unwrap(pack: Pack | FilePath) -> Store | FilePath:
    return pack.store if isinstance(pack, Pack) else pack


def merge(
    packs: Iterable[Pack | FilePath],
    *,
    output: FilePath | None = None,
    report: Callable[[str], None] = _no_report,
) -> Pack:
    """Merge several packs into one, in memory or in the file `output`. Raises `PackError`."""
    from paragraph_py.indexing.pipeline import merge_packs

    if isinstance(packs, str) or not (packs := list(packs)):
        raise ValueError("packs is a list of at least one pack.")
    return Pack(merge_packs([*map(_unwrap, packs)], output, recipe_of, report))


def remove(
    pack: Pack | FilePath,
    documents: Iterable[str] | str,
    *,
    report: Callable[[str], None] = _no_report,
) -> Pack:
    """Remove documents by name. A file is rewritten; a `Pack` gives a new one, in memory."""
    from paragraph_py.indexing.pipeline import remove_documents

    names = [documents] if isinstance(documents, str) else list(documents)
    return Pack(remove_documents(_unwrap(pack), names, recipe_of, report))
