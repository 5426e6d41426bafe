"""The top level of indexing: `index`, `merge` and `remove`, each as a list of steps."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

from paragraph_py.content.overrides import with_language
from paragraph_py.errors import PackError, SourceError
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.jobs import runners
from paragraph_py.indexing.jobs.cluster import cluster_runner
from paragraph_py.indexing.jobs.job import FilesError, IndexJob, Password, Progress
from paragraph_py.indexing.jobs.journal import Journal, open_journal
from paragraph_py.indexing.output import FilePath, build_on_disk, check_output, open_existing
from paragraph_py.indexing.recipe import Recipe, describe_recipe
from paragraph_py.indexing.updating.adding import add_files, replace_with_files, skip_unchanged
from paragraph_py.indexing.updating.copying import check_editable
from paragraph_py.indexing.updating.identity import match_files, path_digests
from paragraph_py.indexing.updating.merging import merge_into, remove_into
from paragraph_py.indexing.updating.recovery import OldPack, read_old_pack
from paragraph_py.indexing.updating.update import PackUpdate
from paragraph_py.pack import container
from paragraph_py.pack.atomic import explain_write_errors, locked
from paragraph_py.pack.store import Store
from paragraph_py.sources.discovery import collect_files

Report = Callable[[str], None]  # takes a line for the user
RecipeOf = Callable[[Store], Recipe]  # the caller's, since the dissertation's methods lie above


@dataclass(frozen=True, kw_only=True)
class IndexOptions:
    """The options of `paragraph_py.index`, which explains each of them."""

    recipe: Recipe
    jobs: int
    scheduler: str | None
    page_seconds: float
    text: bool | None
    language: str
    password: Password
    add: bool
    keep_earlier: bool
    progress: Progress | None
    report: Report


def index_in_memory(inputs: Iterable[FilePath], options: IndexOptions) -> Store:
    """Index files into a pack in memory. No work could be kept, so a bad file stops it early."""
    job = _start_job(inputs, options, Journal(io.BytesIO()), output=None)
    with _choose_runner(options, sandboxed=False) as runner:
        job.open_files(runner, options.password, disclosed=bool(options.text))
        if not job.errors:
            job.extract_pages(runner, options.progress)
    if errors := job.errors:
        raise errors[0] if len(errors) == 1 else FilesError(errors)
    job.warn_of_missing_fonts()
    builder = options.recipe.new_builder()
    for file in job.files:
        builder.add(file.document, job.batches(file))
    return builder.to_store()


def index_to_file(inputs: Iterable[FilePath], path: FilePath, options: IndexOptions) -> None:
    """Index files into a pack on disk, resuming any earlier run that did not finish."""
    check_output(path)
    with explain_write_errors(path), open_journal(path, _on_wait(path, options.report)) as journal:
        existing = _open_for_adding(path, options.recipe) if options.add else None
        job = _start_job(inputs, options, journal, path)
        unchanged = skip_unchanged(job, existing, options.text) if existing else 0
        del existing  # other writers may replace the file while the pages are read
        if job.files:
            with _choose_runner(options, sandboxed=True) as runner:
                job.open_files(runner, options.password, disclosed=bool(options.text))
                job.extract_pages(runner, options.progress)
        if job.resumed_pages:
            options.report(f"An earlier run had read {job.resumed_pages:,} of the pages.")
        _check_failures(job, options)
        job.warn_of_missing_fonts()
        _write_pack(job, path, options, unchanged)
        journal.finished = not (options.add and journal.is_mostly_unused)
    if job.errors:
        raise FilesError(job.errors, f" The other files are in {path}.")


def merge_packs(
    packs: Sequence[Store | FilePath], output: FilePath | None, recipe_of: RecipeOf, report: Report
) -> Store:
    """Merge packs into one, in memory or in the file `output`."""
    paths = {os.path.realpath(pack) for pack in packs if not isinstance(pack, Store)}
    is_input = output is not None and os.path.realpath(output) in paths
    return _rebuild(packs, merge_into, output, recipe_of, report, keeps_output=is_input)


def remove_documents(
    pack: Store | FilePath, names: Sequence[str], recipe_of: RecipeOf, report: Report
) -> Store:
    """Return a pack without the named documents. If it is given as a path, rewrite that file."""

    def fill(builder: PackBuilder, stores: Sequence[Store], update: PackUpdate) -> None:
        remove_into(builder, stores[0], names, update)

    output = None if isinstance(pack, Store) else pack
    if output is not None:
        container.open_pack(output).close()  # report a wrong path as an input, not as an output
    return _rebuild([pack], fill, output, recipe_of, report, keeps_output=False)


def _on_wait(path: FilePath, report: Report) -> Callable[[], None]:
    return lambda: report(f"{path}: waiting for another writer to finish.")


def _start_job(
    inputs: Iterable[FilePath], options: IndexOptions, journal: Journal, output: FilePath | None
) -> IndexJob:
    """Find and hash the input files, and put the options into each one's record."""
    if not (paths_by_name := collect_files(inputs, warn=True)):
        raise SourceError("Nothing to index; name at least one PDF, image or folder.")
    job = IndexJob(paths_by_name, options.recipe, journal)
    for file in job.files:
        origin = path_digests(file.path, output)
        document = replace(file.document, origin=origin, text=options.text is not False)
        file.document = with_language(document, options.language)
    return job


def _choose_runner(
    options: IndexOptions, *, sandboxed: bool
) -> AbstractContextManager[runners.Runner]:
    """Choose where tasks run. `sandboxed` asks for a worker process even if there is one job."""
    if options.scheduler is not None:
        return cluster_runner(options.scheduler, options.page_seconds, options.report)
    if sys.platform != "emscripten" and (sandboxed or options.jobs > 1):
        return runners.process_runner(options.jobs, options.page_seconds)
    return nullcontext(runners.run_in_this_process)


def _open_for_adding(path: FilePath, recipe: Recipe) -> Store | None:
    """Open the output's pack, if any, and check that pages of this recipe can be added to it."""
    if (store := open_existing(path)) is None:
        return None
    check_editable(store)
    theirs, ours = (store.method, store.detail), (recipe.scheme.method, recipe.detail)
    if theirs != ours:
        raise PackError(
            f"{path}: was indexed with {describe_recipe(*theirs)}, not {describe_recipe(*ours)}; "
            "leave out --detail and --method, or make another pack."
        )
    return store


def _check_failures(job: IndexJob, options: IndexOptions) -> None:
    """Stop if files failed, unless the others can be added.

    A new pack that lacks a file must not replace an old pack that may have it.
    """
    if job.errors and not (options.add and job.files):
        outcome = " The work on the other files is kept for the next run." if job.files else ""
        raise FilesError(job.errors, outcome)


def _check_pages_can_be_kept(old: OldPack, recipe: Recipe) -> None:
    if old.store and not old.is_damaged and old.store.method != recipe.scheme.method:
        raise PackError(
            f"{old.store.sections.name}: its pages cannot be kept, since it was indexed with the "
            f"method {old.store.method}; use that --method, or leave out --keep-earlier."
        )


def _write_pack(job: IndexJob, path: FilePath, options: IndexOptions, unchanged: int) -> None:
    """Combine a finished job with what the output holds, and replace the output."""
    with locked(path, _on_wait(path, options.report)):
        # The file is opened again, since another writer may have changed it during the run.
        if options.add:
            old = OldPack(_open_for_adding(path, options.recipe))
        else:
            old = read_old_pack(path)
        is_adding = options.add and old.store is not None
        if options.keep_earlier:
            _check_pages_can_be_kept(old, options.recipe)
        update = PackUpdate(path, old, keep_earlier=options.keep_earlier)
        editions = match_files(job, old.store, by_content=not is_adding)
        if job.files:
            with build_on_disk(options.recipe, path) as builder:
                (add_files if is_adding else replace_with_files)(builder, job, editions, update)
                update.add_earlier_pages(builder)
                update.save_leftovers()
    update.warn()
    if is_adding:
        added = len(job.files) - len(editions)
        options.report(f"{added:,} added, {len(editions):,} replaced, {unchanged:,} unchanged.")


def _open_all(packs: Sequence[Store | FilePath]) -> list[Store]:
    return [pack if isinstance(pack, Store) else Store.open(pack) for pack in packs]


def _rebuild(
    packs: Sequence[Store | FilePath],
    fill: Callable[[PackBuilder, Sequence[Store], PackUpdate], None],
    output: FilePath | None,
    recipe_of: RecipeOf,
    report: Report,
    *,
    keeps_output: bool,
) -> Store:
    """Build a pack from others, whose documents `fill` puts into the builder.

    `keeps_output` says that everything in the output file goes into the new pack, so that there
    are no hotspots to rescue from it.
    """
    if output is None:
        stores = _open_all(packs)
        builder = recipe_of(stores[0]).new_builder()
        fill(builder, stores, PackUpdate("", OldPack()))
        return builder.to_store()
    check_output(output)
    with locked(output, _on_wait(output, report)):  # before reading, as it may be an input too
        stores = _open_all(packs)
        recipe = recipe_of(stores[0])
        update = PackUpdate(output, OldPack() if keeps_output else read_old_pack(output))
        with build_on_disk(recipe, output) as builder:
            fill(builder, stores, update)
            update.save_leftovers()
            stores.clear()  # frees their records' memory before the table is built
        update.warn()
        return Store.open(output)
