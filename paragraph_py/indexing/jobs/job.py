"""Files to pages of points. A file that cannot be read fails alone, and no work is done twice."""

from __future__ import annotations

import hashlib
import json
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from paragraph_py.errors import SourceError
from paragraph_py.indexing.building.builder import check_size
from paragraph_py.indexing.jobs.journal import EDITION, Journal, key_of
from paragraph_py.indexing.jobs.runners import Outcome, Runner
from paragraph_py.indexing.jobs.tasks import Fonts, Task, changed, described, unpack_batch
from paragraph_py.indexing.pages import PageBatch
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.pack.documents import Document
from paragraph_py.pack.sections import CHUNK
from paragraph_py.sources.file_access import FileVersion, file_version, open_file
from paragraph_py.sources.problems import FontWarning, PasswordError, TextWithheldWarning

Progress = Callable[[int, int], None]  # pages done, and pages in all
Password = str | Callable[[Path], str | None] | None  # or a way to ask for a file's

BATCH = 24  # pages a task: enough to pay for opening the file and loading its fonts
PASSWORD_TRIES = 3


class FilesError(SourceError):
    """Some of the files could not be indexed. The message has a line for each."""

    def __init__(self, errors: Sequence[SourceError], outcome: str = "") -> None:
        super().__init__("\n".join(map(str, errors)) + outcome)
        self.errors, self.outcome = list(errors), outcome


@dataclass
class File:
    """One input, and what is known of it so far."""

    path: Path
    document: Document  # with no pages until the file has been opened
    version: FileVersion
    password: str | None = None

    def is_as_it_was(self) -> bool:
        """Whether its checksum still holds."""
        try:
            return file_version(self.path) == self.version
        except OSError:
            return False


class IndexJob:
    """The reading of some files into a journal."""

    def __init__(self, named: Mapping[str, Path], recipe: Recipe, journal: Journal) -> None:
        self._recipe, self._journal = recipe, journal
        self._order = list(named.values())
        self._files: dict[Path, File] = {}
        self._errors: dict[Path, SourceError] = {}
        self.resumed = 0  # pages that an earlier run had read
        for name, path in named.items():
            try:
                self._files[path] = _identify(name, path)
            except SourceError as error:
                self._errors[path] = error
        self.known = self.files  # with those that are skipped, or fail, later

    @property
    def files(self) -> list[File]:
        """Those that have neither failed nor been skipped, in order."""
        return list(self._files.values())

    @property
    def errors(self) -> list[SourceError]:
        """One for each file that failed, in order."""
        return [self._errors[path] for path in self._order if path in self._errors]

    def skip(self, file: File) -> None:
        """Leave a file out."""
        del self._files[file.path]

    def _task(self, file: File, pages: range = range(0)) -> Task:
        size, text = file.version[1], file.document.text
        return Task(file.path, size, self._recipe, text, file.password, pages)

    def _batches(self, file: File) -> Iterator[range]:
        count = file.document.pages
        return (range(count)[first : first + BATCH] for first in range(0, count, BATCH))

    def _key(self, file: File, pages: range) -> bytes:
        document, recipe = file.document, self._recipe
        return key_of(document.sha256, recipe.scheme.method, recipe.detail, document.text, pages)

    def _succeeded(
        self, outcomes: Iterable[tuple[Task, Outcome]]
    ) -> Iterator[tuple[File, range, bytes]]:
        """Pass results on, and set aside the files that fail."""
        for task, outcome in outcomes:
            if (file := self._files.get(task.path)) is None:
                continue
            if isinstance(outcome, bytes) and not file.is_as_it_was():
                outcome = changed(file.path)
            if isinstance(outcome, bytes):
                yield file, task.pages, outcome
            elif isinstance(outcome, SourceError):
                self._errors[file.path] = outcome
                self.skip(file)
            else:
                raise outcome

    def _asking(
        self, run: Runner, ask: Callable[[Path], str | None], task: Task, outcome: Outcome
    ) -> tuple[Task, Outcome]:
        """Open a file again with each password that the user gives."""
        file = self._files[task.path]
        for _ in range(PASSWORD_TRIES):
            if not (isinstance(outcome, PasswordError) and (password := ask(file.path))):
                break
            file.password = password
            ((task, outcome),) = run([self._task(file)])
        return task, outcome

    def open(self, run: Runner, password: Password, text: bool | None = None) -> None:
        """Count the pages of every file. Passwords are asked for now, not hours into the run.

        Unless `text` is True, a PDF that needs a password keeps back its words, links and title.
        """
        for file in self.files:
            file.password = None if callable(password) else password
        outcomes = run(map(self._task, self.files))
        if callable(password):
            outcomes = (self._asking(run, password, *each) for each in outcomes)
        for file, _, facts in self._succeeded(outcomes):
            file.document = described(file.document, json.loads(facts), disclosed=bool(text))
            if file.document.withheld:
                warnings.warn(TextWithheldWarning.of(file.path), stacklevel=2)

    def read(self, run: Runner, progress: Progress | None) -> None:
        """Read the pages that the journal lacks."""
        total = sum(file.document.pages for file in self.files)
        check_size(total)
        todo = [
            (file, pages)
            for file in self.files
            for pages in self._batches(file)
            if self._key(file, pages) not in self._journal
        ]
        done = self.resumed = total - sum(len(pages) for _, pages in todo)
        if progress and done:
            progress(done, total)
        tasks = (self._task(file, pages) for file, pages in todo if file.path in self._files)
        for file, pages, data in self._succeeded(run(tasks)):
            self._journal[self._key(file, pages)] = data
            done += len(pages)
            if progress:
                progress(done, total)

    def pages(self, file: File) -> Iterator[PageBatch]:
        """All that was read of a file."""
        return (pages for pages, _ in self._unpacked(file))

    def _unpacked(self, file: File) -> Iterator[tuple[PageBatch, Fonts]]:
        return (unpack_batch(self._journal[self._key(file, b)]) for b in self._batches(file))

    def warn_of_fonts(self) -> None:
        """Name each file that was read without some of its text."""
        for file in self.files:
            missing = {p: names for _, fonts in self._unpacked(file) for p, names in fonts.items()}
            if missing:
                warnings.warn(FontWarning.of(file.path, missing), stacklevel=2)


def _identify(name: str, path: Path) -> File:
    with open_file(path) as file:
        try:
            stamp, digest = file_version(path), hashlib.sha256()
            while chunk := file.read(CHUNK):
                digest.update(chunk)
        except OSError as error:
            raise SourceError(f"{path}: cannot be read ({error.strerror}); try again.") from error
    return File(path, Document(name, "", 0, sha256=digest.hexdigest(), reading=EDITION), stamp)
