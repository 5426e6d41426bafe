"""The library: `index` makes a `Pack`, and a pack finds its pages in images."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from paragraph_py.options import DEFAULT_METHOD, DETAILS, METHODS, Detail, Method
from paragraph_py.pack import container
from paragraph_py.pack.atomic import locked
from paragraph_py.pack.damage import as_pack_error
from paragraph_py.pack.limits import PAGE_SECONDS
from paragraph_py.pack.store import Document, Store
from paragraph_py.recognition.match import Match, Result
from paragraph_py.recognition.search import recognise

if TYPE_CHECKING:
    from paragraph_py.indexing.building.builder import PackBuilder
    from paragraph_py.indexing.recipe import Recipe
    from paragraph_py.indexing.updating.update import PackUpdate

FilePath = str | os.PathLike[str]


class Pack:
    """Indexed pages."""

    def __init__(self, store: Store) -> None:
        self.store = store

    @classmethod
    def open(cls, path: FilePath) -> Pack:
        """Map a pack file. Each part is checked before it is first used. Raises `PackError`."""
        return cls(Store.open(path))

    def save(self, path: FilePath) -> None:
        """Write the pack, over no file but a pack. If that fails, `path` is untouched."""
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
        """All the hotspots, as a hotspot file has them; `pdf_links` adds links left out."""
        from paragraph_py.content.hotspot_json import hotspots_json

        return hotspots_json(self.store, pdf_links=pdf_links)

    def set_hotspots(
        self,
        hotspots: FilePath | dict[str, Any] | list[Any],
        *,
        folder: FilePath = ".",
        pdf_links: bool = False,
    ) -> None:
        """Replace the hotspots by a file's, or by values whose media are in `folder`."""
        from paragraph_py.content.hotspot_file import apply_hotspots
        from paragraph_py.editions.earlier import sync_earlier_hotspots

        edited = apply_hotspots(self.store, hotspots, folder, pdf_links=pdf_links).store
        self.store = sync_earlier_hotspots(self.store, edited)

    def set_title(self, document: str, title: str) -> None:
        """Give the named document the title that readers see; "" brings back its file's own."""
        self._give(document, {"title": title})

    def set_language(self, document: str, language: str) -> None:
        """Give the named document a language, such as "de"; "" brings back its file's own."""
        self._give(document, {"language": language})

    def _give(self, document: str, given: dict[str, str]) -> None:
        from paragraph_py.content.overrides import apply_overrides
        from paragraph_py.indexing.updating.merging import document_named

        self.store = apply_overrides(self.store, {document_named(self.store, document): given})

    def search(self, image: NDArray[np.uint8] | FilePath) -> Result:
        """As `find`, with the reason when there is no match, and the time taken."""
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


def _quietly(line: str) -> None:
    """The `report` of a caller who wants none."""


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
    report: Callable[[str], None] = _quietly,
) -> Pack:
    """Index PDFs, images and folders of them. Raises `SourceError` and `PackError`.

    Args:
        inputs: paths.
        detail: how much to store of each page: "standard", or with `add` the pack's.
        method: ours, or one of the dissertation's, which need scikit-image and have one detail.
        jobs: processes. With one and no `output`, files are read in this process, without caps.
        progress: called with the pages done and the pages in all.
        text: whether to keep the words: unless a PDF needs a password, or with `add` as before.
        language: a tag such as "de" or "pt-BR" for these files, in place of each PDF's own.
        password: for PDFs that need one, or a function that asks for a file's.
        output: build the pack in this file, not in memory. A run that stops can then go on.
        add: keep the documents that `output` has; skip unchanged files, and replace changed ones.
        keep_earlier: keep the pages of `output` that the new pack would lack, so that copies
            already printed still scan.
        scheduler: the address of a Dask scheduler, whose workers then read the files.
        page_seconds: a file fails if one page takes longer.
        report: called with lines that say how the run is going.
    """
    from paragraph_py.indexing.pipeline import Run, existing

    if jobs < 1:
        raise ValueError(f"jobs is 1 or more, not {jobs}.")
    if add and output is None:
        raise ValueError("add needs output: the pack to add to.")
    if keep_earlier and output is None:
        raise ValueError("keep_earlier needs output: the pack that has the earlier pages.")
    if add and output and not (method or detail) and (old := existing(output)):
        recipe = recipe_of(old)
    else:
        recipe = _recipe(method or DEFAULT_METHOD, detail or "standard")
    choices = (text, password, progress, report, keep_earlier, language or "")
    run = Run(recipe, jobs, scheduler, page_seconds, *choices)
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    if output is None:
        return Pack(run.in_memory(paths))
    run.to_file(paths, output, add)
    return Pack.open(output)


def recipe_of(store: Store) -> Recipe:
    """How a pack was made."""
    with as_pack_error(store.sections.name):
        return _recipe(store.method, store.detail)


def _edit(
    packs: Sequence[Pack | FilePath],
    fill: Callable[[PackBuilder, list[Store], PackUpdate], None],
    output: FilePath | None,
    report: Callable[[str], None],
    is_merged: bool = False,
) -> Pack:
    """`is_merged` says that all of what `output` holds goes into the new pack."""
    from paragraph_py.indexing.building.builder import PackBuilder, in_memory
    from paragraph_py.indexing.output import build_on_disk, check_output
    from paragraph_py.indexing.pipeline import waiting_for
    from paragraph_py.indexing.updating.recovery import Previous, previous
    from paragraph_py.indexing.updating.update import PackUpdate

    with ExitStack() as stack:
        if output is not None:  # it may be one of the packs, so it is locked before they are read
            check_output(output)
            stack.enter_context(locked(output, waiting_for(output, report)))
        stores = [pack.store if isinstance(pack, Pack) else Store.open(pack) for pack in packs]
        recipe = recipe_of(stores[0])
        if output is None:
            fill(
                draft := PackBuilder(recipe.scheme, recipe.detail),
                stores,
                PackUpdate("", Previous()),
            )
            return Pack(in_memory(draft))
        old = PackUpdate(output, Previous() if is_merged else previous(output))
        with build_on_disk(recipe, output) as draft:
            fill(draft, stores, old)
            old.save()
            stores.clear()  # their records are no longer needed in memory
        old.warn()
        return Pack.open(output)


def merge(
    packs: Iterable[Pack | FilePath],
    *,
    output: FilePath | None = None,
    report: Callable[[str], None] = _quietly,
) -> Pack:
    """Make one pack of several, in memory or in the file `output`. Raises `PackError`."""
    from paragraph_py.indexing.updating.merging import merge_into

    if isinstance(packs, str) or not (packs := list(packs)):
        raise ValueError("packs is a list of at least one pack.")
    paths = {os.path.realpath(pack) for pack in packs if not isinstance(pack, Pack)}
    is_merged = output is not None and os.path.realpath(output) in paths
    return _edit(packs, merge_into, output, report, is_merged)


def remove(
    pack: Pack | FilePath,
    documents: Iterable[str] | str,
    *,
    report: Callable[[str], None] = _quietly,
) -> Pack:
    """Take documents out, by name. A file is rewritten; a `Pack` gives a new one, in memory."""
    from paragraph_py.indexing.updating.merging import remove_into

    names = [documents] if isinstance(documents, str) else list(documents)
    output = None if isinstance(pack, Pack) else pack
    if output is not None:
        container.read(output)  # so that a wrong path is blamed as a pack, not as an output
    return _edit(
        [pack], lambda draft, stores, old: remove_into(draft, stores[0], names, old), output, report
    )
