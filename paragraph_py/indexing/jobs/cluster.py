"""A runner for a Dask cluster, whose scheduler gives a lost worker's tasks to another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from paragraph_py.errors import ParagraphError, SourceError
from paragraph_py.extras import requires_extra
from paragraph_py.indexing.jobs.runners import Outcome, Runner, check_page_seconds, run_concurrently
from paragraph_py.indexing.jobs.tasks import Task

if TYPE_CHECKING:
    from concurrent.futures import Future

    from paragraph_py.indexing.jobs.sandbox import Sandbox

CONNECT_SECONDS = 10
TASKS_PER_THREAD = 4  # are kept submitted, so that no thread of the cluster waits for this process


@cache
def _shared_sandbox() -> Sandbox:
    from paragraph_py.indexing.jobs.sandbox import Sandbox

    return Sandbox()


def _run_task(task: Task, page_seconds: float) -> Outcome:
    """Run a task on a Dask worker, in a sandbox, so that a bad file cannot crash the worker."""
    return _shared_sandbox().run(task, page_seconds)


def _connect(dask: Any, address: str) -> Any:
    try:
        return dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, AssertionError) as error:
        raise ParagraphError(
            f"{address}: no Dask scheduler answers; start one with `dask scheduler`, and give its "
            "address, as in tcp://HOST:8786."
        ) from error


@contextmanager
def cluster_runner(
    address: str, page_seconds: float, report: Callable[[str], None]
) -> Iterator[Runner]:
    """Yield a runner that uses the Dask scheduler at an address."""
    from concurrent.futures import CancelledError

    check_page_seconds(page_seconds)
    with requires_extra("dask"):
        dask = import_module("distributed")  # by name, since it has no type annotations

    def submit(task: Task) -> Future[Outcome]:
        return executor.submit(_run_task, replace(task, path=task.path.absolute()), page_seconds)

    def capacity() -> int:
        # Not `scheduler_info`: older versions have no total, and newer ones list only five workers.
        return TASKS_PER_THREAD * max(sum(client.nthreads().values()), 1)

    def run(tasks: Iterable[Task]) -> Iterator[tuple[Task, Outcome]]:
        try:
            for task, future in run_concurrently(tasks, submit, capacity):
                if isinstance(future.exception(), dask.KilledWorker):
                    message = f"{task.path}: several workers were lost on it; run again."
                    yield task, SourceError(message)
                else:
                    yield task, future.result()
        except (CancelledError, Exception) as error:  # Dask's failures have no common class
            raise ParagraphError(
                f"{address}: the cluster failed ({error!r:.200}); check that it is up and that its "
                "workers have this pARagraph, and run again to go on."
            ) from error

    with _connect(dask, address) as client:
        executor = client.get_executor(pure=False)
        if not client.nthreads():
            report(f"{address} has no workers yet; waiting for `dask worker {address}`.")
        yield run
