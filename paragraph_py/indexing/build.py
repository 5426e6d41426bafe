"""Files to a pack, on as many cores as there are."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from paragraph_py.errors import SourceError
from paragraph_py.indexing.assemble import IndexedPage, assemble
from paragraph_py.indexing.content import page_content
from paragraph_py.indexing.layers import BUDGETS, page_layers
from paragraph_py.options import Detail
from paragraph_py.pack.points import Layer
from paragraph_py.pack.store import Document, Store
from paragraph_py.sources.files import gather, open_source
from paragraph_py.sources.pages import PageImage

Progress = Callable[[int, int], None]  # pages done, and pages in all
Extractor = Callable[[PageImage], Sequence[Layer]]  # picklable, since it goes to other processes

BATCH = 24  # pages a task: enough to pay for opening the file and loading its fonts


@dataclass(frozen=True)
class _Task:
    path: Path
    pages: range
    extract: Extractor
    zoom: int


def _describe(name: str, path: Path) -> Document:
    with closing(open_source(path)) as source, path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return Document(
            name, source.title() or path.stem, len(source), source.labels(), digest, source.unit
        )


def _run(task: _Task) -> list[IndexedPage]:
    with closing(open_source(task.path)) as source:
        pages = ((index, source.page(index, task.zoom)) for index in task.pages)
        return [
            IndexedPage(*page.size, task.extract(page), page_content(source, index, text=True))
            for index, page in pages
        ]


def _results(tasks: Sequence[_Task], jobs: int) -> Iterator[list[IndexedPage]]:
    if jobs == 1 or len(tasks) == 1:
        yield from map(_run, tasks)
        return
    from concurrent.futures import ProcessPoolExecutor  # Pyodide has no processes

    pool = ProcessPoolExecutor(min(jobs, len(tasks)))
    try:
        futures = [pool.submit(_run, task) for task in tasks]
        for task, future in zip(tasks, futures, strict=True):
            try:
                yield future.result()
            except BrokenExecutor as error:
                raise SourceError(
                    f"{task.path}: reading this file, or one just after it, crashed; "
                    "index it alone to tell, and export it again."
                ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def read_pages(
    inputs: Iterable[str | os.PathLike[str]],
    extract: Extractor,
    jobs: int,
    progress: Progress | None,
    zoom: int = 1,
) -> tuple[list[Document], list[IndexedPage]]:
    """Find the layers of every page of PDFs, images and folders of them."""
    files = gather(inputs)
    if not files:
        raise SourceError("Nothing to index; name at least one PDF, image or folder.")
    # Every file is opened before any is drawn, so that a bad one is named at once.
    documents = [_describe(name, path) for name, path in files.items()]
    tasks = [
        _Task(path, range(document.pages)[first : first + BATCH], extract, zoom)
        for path, document in zip(files.values(), documents, strict=True)
        for first in range(0, document.pages, BATCH)
    ]
    total = sum(document.pages for document in documents)
    pages: list[IndexedPage] = []
    for batch in _results(tasks, jobs):
        pages += batch
        if progress:
            progress(len(pages), total)
    return documents, pages


def build(
    inputs: Iterable[str | os.PathLike[str]], detail: Detail, jobs: int, progress: Progress | None
) -> Store:
    """Index PDFs, images and folders of them."""
    documents, pages = read_pages(
        inputs, partial(page_layers, detail=detail), jobs, progress, BUDGETS[detail].zoom
    )
    return assemble(documents, pages, detail)
