"""`IndexJob`: reading many files into pages. A bad file fails alone, and no work is done twice."""

from __future__ import annotations

import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from paragraph_py.errors import SourceError
from paragraph_py.indexing.building.builder import check_pack_size
from paragraph_py.indexing.jobs.journal import Journal, journal_key
from paragraph_py.indexing.jobs.runners import Outcome, Runner
from paragraph_py.indexing.jobs.tasks import (
    PAGES_PER_TASK,
    Task,
    complete_record,
    file_changed_error,
    hash_file,
    missing_fonts,
    new_record,
    unpack_batch,
)
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.pack.documents import Document
from paragraph_py.sources.file_access import FileVersion, file_version
from paragraph_py.sources.problems import FontWarning, PasswordError, TextWithheldWarning

Progress = Callable[[int, int], None]  # called with the pages done and the pages in all
AskPassword = Callable[[Path], str | None]
Password = str | AskPassword | None

PASSWORD_TRIES = 3


class FilesError(SourceError):
    """Some files could not be indexed.

    The message has a line for each of `errors`, and then `outcome`: what became of the other files.
    """

    def __init__(self, errors: Sequence[SourceError], outcome: str = "") -> None:
        super().__init__("\n".join(map(str, errors)) + outcome)
        self.errors, self.outcome = list(errors), outcome


@dataclass
class InputFile:
    """One file to index, and what is known of it so far."""

    path: Path
    document: Document  # it has no pages until the file has been opened
    version: FileVersion  # when it was hashed
    password: str | None = None

    def is_unchanged(self) -> bool:
        """Return whether the file is still the one that was hashed."""
        try:
            return file_version(self.path) == self.version
        except OSError:
            return False

    def page_ranges(self) -> Iterator[range]:
        """Yield the page indices of each of the file's tasks."""
        pages = range(self.document.pages)
        return (pages[first : first + PAGES_PER_TASK] for first in pages[::PAGES_PER_TASK])


class IndexJob:
    """Reads files into a journal. Call `open_files`, then `extract_pages`, then `batches`."""

    def __init__(self, paths_by_name: Mapping[str, Path], recipe: Recipe, journal: Journal) -> None:
        self._recipe, self._journal = recipe, journal
        self._paths = list(paths_by_name.values())
        self._files: dict[Path, InputFile] = {}
        self._errors: dict[Path, SourceError] = {}
        self.resumed_pages = 0  # that were in the journal from an earlier run
        for name, path in paths_by_name.items():
            try:
                sha256, version = hash_file(path)
                self._files[path] = InputFile(path, new_record(name, sha256), version)
            except SourceError as error:
                self._errors[path] = error
        self.all_files = self.files  # this keeps the files that are later skipped, or fail

    @property
    def files(self) -> list[InputFile]:
        """The files that have neither failed nor been skipped, in order."""
        return list(self._files.values())

    @property
    def errors(self) -> list[SourceError]:
        """An error for each file that failed, in order."""
        return [self._errors[path] for path in self._paths if path in self._errors]

    def skip(self, file: InputFile) -> None:
        """Leave a file out of the job."""
        del self._files[file.path]

    def open_files(self, runner: Runner, password: Password, *, disclosed: bool) -> None:
        """Complete each file's record. Passwords are asked for now, not hours into the run.

        `disclosed` is as for `complete_record`.
        """
        for file in self.files:
            file.password = None if callable(password) else password
        outcomes = runner(map(self._task, self.files))
        if callable(password):
            outcomes = (self._retry_with_passwords(runner, password, *each) for each in outcomes)
        for file, _, result in self._successes(outcomes):
            file.document = complete_record(file.document, json.loads(result), disclosed=disclosed)
            if file.document.withheld:
                warnings.warn(TextWithheldWarning.of(file.path), stacklevel=2)

    def extract_pages(self, runner: Runner, progress: Progress | None) -> None:
        """Extract the pages that are not in the journal yet, and put them there."""
        total = sum(file.document.pages for file in self.files)
        check_pack_size(total)
        missing = [
            (file, pages)
            for file in self.files
            for pages in file.page_ranges()
            if self._journal_key(file, pages) not in self._journal
        ]
        done = self.resumed_pages = total - sum(len(pages) for _, pages in missing)
        if progress and done:
            progress(done, total)
        # This is lazy, so that the rest of a file that has failed is not started.
        tasks = (self._task(file, pages) for file, pages in missing if file.path in self._files)
        for file, pages, result in self._successes(runner(tasks)):
            self._journal[self._journal_key(file, pages)] = result
            done += len(pages)
            if progress:
                progress(done, total)

    def batches(self, file: InputFile) -> Iterator[PageBatch]:
        """Yield a file's extracted pages, from the journal."""
        return map(unpack_batch, self._results(file))

    def warn_of_missing_fonts(self) -> None:
        """Warn of each file some of whose text could not be drawn."""
        for file in self.files:
            if fonts := missing_fonts(self._results(file)):
                warnings.warn(FontWarning.of(file.path, fonts), stacklevel=2)

    def _task(self, file: InputFile, pages: range = range(0)) -> Task:
        size, text = file.version[1], file.document.text
        return Task(file.path, size, self._recipe, text, file.password, pages)

    def _journal_key(self, file: InputFile, pages: range) -> bytes:
        record, recipe = file.document, self._recipe
        return journal_key(record.sha256, recipe.scheme.method, recipe.detail, record.text, pages)

    def _results(self, file: InputFile) -> Iterator[bytes]:
        return (self._journal[self._journal_key(file, pages)] for pages in file.page_ranges())

    def _successes(
        self, outcomes: Iterable[tuple[Task, Outcome]]
    ) -> Iterator[tuple[InputFile, range, bytes]]:
        """Yield each result with its file and pages. Record each failure, and drop its file."""
        for task, outcome in outcomes:
            if (file := self._files.get(task.path)) is None:
                continue
            if isinstance(outcome, bytes) and not file.is_unchanged():
                outcome = file_changed_error(file.path)
            if isinstance(outcome, bytes):
                yield file, task.pages, outcome
            elif isinstance(outcome, SourceError):
                self._errors[file.path] = outcome
                self.skip(file)
            else:
                raise outcome

    def _retry_with_passwords(
        self, runner: Runner, ask: AskPassword, task: Task, outcome: Outcome
    ) -> tuple[Task, Outcome]:
        """While a file needs a password, ask the user for one and open the file again."""
        file = self._files[task.path]
        for _ in range(PASSWORD_TRIES):
            if not (isinstance(outcome, PasswordError) and (password := ask(file.path))):
                break
            file.password = password
            ((task, outcome),) = runner([self._task(file)])
        return task, outcome
