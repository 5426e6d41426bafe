"""Start the search server's worker processes on one port, replace any that die, and stop them.

uvicorn's own supervisor cannot give its workers shared memory.
"""

import logging
import signal
import socket
import time
from collections.abc import Callable
from multiprocessing import get_context
from multiprocessing.process import BaseProcess
from pathlib import Path

from paragraph_py.errors import ParagraphError
from paragraph_py.service.api import ServerSettings
from paragraph_py.service.worker import GRACE_SECONDS, run_worker

CHECK_SECONDS = 0.5  # between looks at the workers, so one that cannot start does not take a core

log = logging.getLogger(__name__)


def listen(host: str, port: int) -> socket.socket:
    """Return the socket that all of the workers share. Clients can connect from now on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise ParagraphError(
            f"{host}, port {port}: cannot listen there ({cause}). Choose another --port or --host, "
            "or stop the program that uses it."
        ) from error
    # Connections inherit this. Without it a body would wait 40 ms for its headers' acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _stop_workers(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(GRACE_SECONDS + 1)
        worker.kill()
        worker.join()


def run_workers(
    count: int,
    settings: ServerSettings,
    listener: socket.socket,
    certificate: Path | None,
    on_started: Callable[[], None],
) -> None:
    """Serve with `count` processes until Ctrl-C or SIGTERM."""
    workers: list[BaseProcess] = []

    def start_worker() -> BaseProcess:
        arguments = (settings, listener, certificate)
        worker = get_context("spawn").Process(target=run_worker, args=arguments, daemon=True)
        worker.start()
        return worker

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    try:
        workers.extend(start_worker() for _ in range(count))
        on_started()
        while True:
            time.sleep(CHECK_SECONDS)
            for index, worker in enumerate(workers):
                if not worker.is_alive():
                    log.warning("A worker ended (%s), and another takes over.", worker.exitcode)
                    workers[index] = start_worker()
    except KeyboardInterrupt:
        pass
    finally:
        _stop_workers(workers)
