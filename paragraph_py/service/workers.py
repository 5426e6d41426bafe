"""Several processes that answer on one port, and end together.

uvicorn's own supervisor cannot hand its workers shared memory or a socket each.
"""

import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing import get_context, parent_process
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from types import FrameType

import uvicorn

from paragraph_py.errors import ParagraphError
from paragraph_py.service.api import Settings, make_app

GRACE_SECONDS = 2  # for the answers under way, once told to stop
RESTART_SECONDS = 0.5  # so that a worker that cannot start does not take a core
KEEP_ALIVE_SECONDS = 30  # a reader turns a page about this often

log = logging.getLogger(__name__)


def listen(host: str, port: int, workers: int) -> list[socket.socket]:
    """A socket for each worker. They accept connections from now on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        sockets = [socket.create_server((host, port), family=family)] * workers
        # On one socket, the first worker to wake takes every client that is waiting. Linux can
        # deal them out instead; the first socket has shown that no other server has the port.
        if sys.platform == "linux" and workers > 1:
            address = sockets[0].getsockname()
            sockets[0].close()
            sockets = [
                socket.create_server(address, family=family, reuse_port=True) for _ in sockets
            ]
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise ParagraphError(
            f"{host}, port {port}: cannot listen there ({cause}). Choose another --port or --host, "
            "or stop the program that uses it."
        ) from error
    for each in sockets:
        each.listen(socket.SOMAXCONN)
        # Or an answer's body would wait 40 ms for its head to be acknowledged.
        each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return sockets


def _work(settings: Settings, listener: socket.socket, certificate: Path | None) -> None:
    # A terminal's Ctrl-C reaches every process, and uvicorn raises it again once it has stopped.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    config = uvicorn.Config(
        make_app(settings),
        ssl_certfile=certificate,
        backlog=socket.SOMAXCONN,
        lifespan="off",
        ws="none",
        log_level="error",
        access_log=False,  # it would record what each address reads
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    gc.freeze()  # or every full collection would walk the framework and a million documents

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            server.should_exit = True

    threading.Thread(target=follow_parent, daemon=True).start()
    server.run([listener])


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def _stop(workers: list[BaseProcess]) -> None:
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(GRACE_SECONDS + 1)
        worker.kill()
        worker.join()


def usable_cores() -> int:
    """How many workers can run at once."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def run_workers(
    settings: Settings,
    sockets: list[socket.socket],
    certificate: Path | None,
    on_started: Callable[[], None],
) -> None:
    """Serve until Ctrl-C or SIGTERM, and replace any worker that dies."""
    workers: list[BaseProcess] = []

    def start(listener: socket.socket) -> BaseProcess:
        arguments = (settings, listener, certificate)
        worker = get_context("spawn").Process(target=_work, args=arguments, daemon=True)
        worker.start()
        return worker

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        workers.extend(map(start, sockets))
        on_started()
        while True:
            wait([worker.sentinel for worker in workers])
            time.sleep(RESTART_SECONDS)
            for place, worker in enumerate(workers):
                if not worker.is_alive():
                    log.warning("A worker ended (%s), and another takes over.", worker.exitcode)
                    workers[place] = start(sockets[place])
    except KeyboardInterrupt:
        pass
    finally:
        _stop(workers)
