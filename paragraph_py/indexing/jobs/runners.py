"""Where tasks run: in this process, in processes beside it, or on a Dask cluster."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

from paragraph_py.errors import ParagraphError, SourceError
from paragraph_py.extras import requires_extra
from paragraph_py.indexing.jobs.tasks import Task

if TYPE_CHECKING:
    from concurrent.futures import Future

    from paragraph_py.indexing.jobs.sandbox import Sandbox

Outcome = bytes | ParagraphError
# Takes tasks only as it has room for them, and gives each back with its outcome, in any order.
Runner = Callable[[Iterable[Task]], Iterator[tuple[Task, Outcome]]]

MAX_SECONDS = 10**9  # for a page: thirty years, which the system's timers can still count
CONNECT_SECONDS = 10
CLUSTER_AHEAD = 4  # tasks waiting for each of a cluster's threads, so that none waits for us


def _check_seconds(seconds: float) -> None:
    from threading import TIMEOUT_MAX

    most = int(min(MAX_SECONDS, TIMEOUT_MAX / 2))  # Windows cannot wait as long
    if not 0 < seconds <= most:
        raise ParagraphError(f"--page-seconds is out of range; give a number from 1 to {most:,}.")


def in_process(tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
    """Run tasks one by one. This is all that Pyodide can do, and a crash is not contained."""
    for task in tasks:
        outcome: Outcome
        try:
            outcome = task.run()
        except SourceError as error:
            outcome = error
        yield task, outcome


def _overlapped(
    submit: Callable[[Task], Future[Outcome]], room: Callable[[], int], tasks: Iterable[Task]
) -> Iterator[tuple[Task, Future[Outcome]]]:
    from concurrent.futures import FIRST_COMPLETED, wait

    waiting, running = iter(tasks), dict["Future[Outcome]", Task]()
    while True:
        free = min(max(room() - len(running), 0), sys.maxsize)
        running |= {submit(task): task for task in islice(waiting, free)}
        if not running:
            return
        # Wake now and then, since a cluster may have grown.
        for future in wait(running, CONNECT_SECONDS, FIRST_COMPLETED).done:
            yield running.pop(future), future


@contextmanager
def in_processes(jobs: int, seconds: float) -> Iterator[Runner]:
    """Run tasks in up to `jobs` processes."""
    from concurrent.futures import ThreadPoolExecutor

    from paragraph_py.indexing.jobs.sandbox import Sandbox

    _check_seconds(seconds)
    with ThreadPoolExecutor(jobs) as threads, closing(Sandbox()) as sandbox:

        def run(tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
            done = _overlapped(
                lambda t: threads.submit(sandbox.run, t, seconds), lambda: jobs, tasks
            )
            return ((task, future.result()) for task, future in done)

        yield run


@cache
def _workers_sandbox() -> Sandbox:
    from paragraph_py.indexing.jobs.sandbox import Sandbox

    return Sandbox()


def _index_pages(task: Task, seconds: float) -> Outcome:
    """Runs on one of Dask's workers, which a bad file must not take down either."""
    return _workers_sandbox().run(task, seconds)


@contextmanager
def on_cluster(address: str, seconds: float, report: Callable[[str], None]) -> Iterator[Runner]:
    """Run tasks on Dask, whose scheduler gives those of a lost worker to another."""
    from concurrent.futures import CancelledError

    _check_seconds(seconds)
    with requires_extra("dask"):
        dask = import_module("distributed")  # by name, since it has no type annotations
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, AssertionError) as error:
        raise ParagraphError(
            f"{address}: no Dask scheduler answers; start one with `dask scheduler`, and give its "
            "address, as in tcp://HOST:8786."
        ) from error

    def submit(task: Task) -> Future[Outcome]:
        return executor.submit(_index_pages, replace(task, path=task.path.absolute()), seconds)

    def room() -> int:
        return CLUSTER_AHEAD * max(client.scheduler_info(n_workers=0).get("total_threads", 0), 1)

    def run(tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
        try:
            for task, done in _overlapped(submit, room, tasks):
                lost = SourceError(f"{task.path}: several workers were lost on it; run again.")
                yield (
                    task,
                    lost if isinstance(done.exception(), dask.KilledWorker) else done.result(),
                )
        except (CancelledError, Exception) as error:  # Dask's failures have no common class
            raise ParagraphError(
                f"{address}: the cluster failed ({error!r:.200}); check that it is up and that its "
                "workers have this pARagraph, and run again to go on."
            ) from error

    with client:
        executor = client.get_executor(pure=False)
        if not client.nthreads():
            report(f"{address} has no workers yet; waiting for `dask worker {address}`.")
        yield run
