"""Files to a pack, on as many cores as there are."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from paragraph_py.errors import SourceError
from paragraph_py.indexing.assemble import IndexedPage, assemble
from paragraph_py.indexing.layers import page_layers
from paragraph_py.options import Detail
from paragraph_py.pack.store import Document, Store
from paragraph_py.sources.files import gather, open_source

Progress = Callable[[int, int], None]  # pages done, and pages in all

BATCH = 24  # pages a task: enough to pay for opening the file and loading its fonts


@dataclass(frozen=True)
class _Task:
    path: Path
    pages: range
    detail: Detail


def _describe(name: str, path: Path) -> Document:
    with closing(open_source(path)) as source, path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return Document(name, source.title() or path.stem, len(source), source.labels(), digest)


def _run(task: _Task) -> list[IndexedPage]:
    with closing(open_source(task.path)) as source:
        return [
            IndexedPage(*page.size, page_layers(page, task.detail))
            for page in map(source.page, task.pages)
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


def build(
    inputs: Iterable[str | os.PathLike[str]], detail: Detail, jobs: int, progress: Progress | None
) -> Store:
    """Index PDFs, images and folders of them."""
    files = gather(inputs)
    if not files:
        raise SourceError("Nothing to index; name at least one PDF, image or folder.")
    # Every file is opened before any is drawn, so that a bad one is named at once.
    documents = [_describe(name, path) for name, path in files.items()]
    tasks = [
        _Task(path, range(document.pages)[first : first + BATCH], detail)
        for path, document in zip(files.values(), documents, strict=True)
        for first in range(0, document.pages, BATCH)
    ]
    total = sum(document.pages for document in documents)
    pages: list[IndexedPage] = []
    for batch in _results(tasks, jobs):
        pages += batch
        if progress:
            progress(len(pages), total)
    return assemble(documents, pages, detail)
