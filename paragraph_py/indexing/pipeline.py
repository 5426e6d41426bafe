"""A run of indexing from start to end: from files to a pack in memory, or to one on disk."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from paragraph_py.content.overrides import with_language
from paragraph_py.errors import PackError, SourceError
from paragraph_py.indexing.building.builder import PackBuilder, in_memory
from paragraph_py.indexing.jobs import runners
from paragraph_py.indexing.jobs.job import FilesError, IndexJob, Password, Progress
from paragraph_py.indexing.jobs.journal import Journal, journal_for
from paragraph_py.indexing.output import FilePath, build_on_disk, check_output
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.indexing.updating.adding import Addition, skip_unchanged
from paragraph_py.indexing.updating.identity import origin
from paragraph_py.indexing.updating.merging import check_editable, kind
from paragraph_py.indexing.updating.recovery import Previous, previous
from paragraph_py.indexing.updating.update import PackUpdate
from paragraph_py.pack.atomic import explain_write_errors, locked
from paragraph_py.pack.store import Store
from paragraph_py.sources.discovery import collect_files

Report = Callable[[str], None]  # takes a line for the user


def waiting_for(path: FilePath, report: Report) -> Callable[[], None]:
    """What to do when another writer has a pack."""
    return lambda: report(f"{path}: waiting for another writer to finish.")


def existing(path: FilePath) -> Store | None:
    """The pack to add to, if there is one yet."""
    check_output(path)
    return Store.open(path) if Path(path).exists() and Path(path).stat().st_size else None


@dataclass(frozen=True)
class Run:
    """How to index. `paragraph_py.index` explains each choice."""

    recipe: Recipe
    jobs: int
    scheduler: str | None
    page_seconds: float
    text: bool | None
    password: Password
    progress: Progress | None
    report: Report
    keep_earlier: bool = False
    language: str = ""

    def _runner(self, contained: bool) -> AbstractContextManager[runners.Runner]:
        if self.scheduler is not None:
            return runners.on_cluster(self.scheduler, self.page_seconds, self.report)
        if sys.platform != "emscripten" and (contained or self.jobs > 1):
            return runners.in_processes(self.jobs, self.page_seconds)
        return nullcontext(runners.in_process)

    def _start(
        self, inputs: Iterable[FilePath], journal: Journal, pack: FilePath | None
    ) -> IndexJob:
        if not (named := collect_files(inputs, warn=True)):
            raise SourceError("Nothing to index; name at least one PDF, image or folder.")
        reading = IndexJob(named, self.recipe, journal)
        for file in reading.files:
            where = origin(file.path, pack)
            document = replace(file.document, origin=where, text=self.text is not False)
            file.document = with_language(document, self.language)
        return reading

    def in_memory(self, inputs: Iterable[FilePath]) -> Store:
        """Make a pack in memory. No work could be kept, so a bad file ends the run early."""
        reading = self._start(inputs, Journal(io.BytesIO()), None)
        with self._runner(contained=False) as run:
            reading.open(run, self.password, self.text)
            if not reading.errors:
                reading.read(run, self.progress)
        if errors := reading.errors:
            raise errors[0] if len(errors) == 1 else FilesError(errors)
        reading.warn_of_fonts()
        draft = PackBuilder(self.recipe.scheme, self.recipe.detail)
        for file in reading.files:
            draft.add(file.document, reading.pages(file))
        return in_memory(draft)

    def _to_add_to(self, path: FilePath) -> Store | None:
        store, ours = existing(path), (self.recipe.scheme.method, self.recipe.detail)
        if store:
            check_editable(store)
            if (store.method, store.detail) != ours:
                raise PackError(
                    f"{path}: was indexed with {kind(store.method, store.detail)}, not "
                    f"{kind(*ours)}; leave out --detail and --method, or make another pack."
                )
        return store

    def _check_method(self, store: Store) -> None:
        if store.method != self.recipe.scheme.method:
            raise PackError(
                f"{store.sections.name}: its pages cannot be kept, since it was indexed with the "
                f"method {store.method}; use that --method, or leave out --keep-earlier."
            )

    def _write(self, reading: IndexJob, path: FilePath, add: bool, unchanged: int) -> None:
        with locked(path, waiting_for(path, self.report)):
            # It is opened afresh, since another writer may have changed it during the run.
            old = Previous(self._to_add_to(path)) if add else previous(path)
            if self.keep_earlier and old.store and not old.is_damaged:
                self._check_method(old.store)
            succession = PackUpdate(path, old, keep_earlier=self.keep_earlier)
            addition = Addition(reading, succession)
            if reading.files:
                with build_on_disk(self.recipe, path) as draft:
                    (addition.fill if add and old.store else addition.fill_afresh)(draft)
                    succession.add_earlier(draft)
                    succession.save()
        succession.warn()
        if add and old.store:
            counts = {**addition.counts, "unchanged": unchanged}
            self.report(", ".join(f"{n:,} {how}" for how, n in counts.items()) + ".")

    def to_file(self, inputs: Iterable[FilePath], path: FilePath, add: bool) -> None:
        """Make a pack on disk, or add to it, going on from any run that did not finish."""
        check_output(path)
        with (
            explain_write_errors(path),
            journal_for(path, waiting_for(path, self.report)) as journal,
        ):
            store = self._to_add_to(path) if add else None
            reading = self._start(inputs, journal, path)
            unchanged = skip_unchanged(reading, store, self.text) if store else 0
            del store
            if reading.files:
                with self._runner(contained=True) as run:
                    reading.open(run, self.password, self.text)
                    reading.read(run, self.progress)
            if reading.resumed:
                self.report(f"An earlier run had read {reading.resumed:,} of the pages.")
            errors, others = reading.errors, bool(reading.files)
            # A new pack without a file would take the place of one that may have it.
            if errors and not (add and others):
                kept = " The work on the other files is kept for the next run."
                raise FilesError(errors, kept * others)
            reading.warn_of_fonts()
            self._write(reading, path, add, unchanged)
            journal.finished = not (add and journal.mostly_unused)
        if errors:
            raise FilesError(errors, f" The other files are in {path}.")
