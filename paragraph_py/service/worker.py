"""One worker process of the search server: uvicorn, on connections from a shared socket."""

import asyncio
import gc
import signal
import socket
import threading
import time
from multiprocessing import parent_process
from pathlib import Path

import uvicorn

from paragraph_py.service.api import ServerSettings, make_app

GRACE_SECONDS = 2  # for the responses under way, once the worker is told to stop
KEEP_ALIVE_SECONDS = 30  # a reader turns a page about this often
ACCEPT_RETRY_SECONDS = 0.1  # after an error, such as having no file descriptor left


class SharedSocketServer(uvicorn.Server):
    """A uvicorn server whose connections come from a blocking `accept` in a thread.

    The listening socket is shared with the other workers, and is never given to the event loop.
    On Windows only one process's loop can ever have a socket. On other systems the first loop to
    wake would take every waiting client, whereas blocked threads are given one each in turn.
    """

    def __init__(self, config: uvicorn.Config, listener: socket.socket) -> None:
        super().__init__(config)
        self._listener = listener

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets=[])
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._accept_connections, args=[loop], daemon=True).start()

    def _make_protocol(self) -> asyncio.Protocol:
        return self.config.http_protocol_class(  # type: ignore[call-arg]
            config=self.config, server_state=self.server_state, app_state=self.lifespan.state
        )

    def _accept_connections(self, loop: asyncio.AbstractEventLoop) -> None:
        while not self.should_exit:
            try:
                connection, _ = self._listener.accept()
            except OSError:
                time.sleep(ACCEPT_RETRY_SECONDS)
                continue
            if self.should_exit:
                connection.close()
                return
            # If a TLS handshake fails, asyncio closes the connection, and nothing is logged.
            serving = loop.connect_accepted_socket(
                self._make_protocol, connection, ssl=self.config.ssl
            )
            asyncio.run_coroutine_threadsafe(serving, loop)


def run_worker(settings: ServerSettings, listener: socket.socket, certificate: Path | None) -> None:
    """Answer requests until told to stop, or until the parent process has gone."""
    # A terminal's Ctrl-C reaches every process, and uvicorn raises it again once it has stopped.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    config = uvicorn.Config(
        make_app(settings),
        ssl_certfile=certificate,
        lifespan="off",
        ws="none",
        log_level="error",
        access_log=False,  # it would record what each address reads
        server_header=False,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = SharedSocketServer(config, listener)
    gc.freeze()  # or every full collection would walk the framework and a million documents

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            server.should_exit = True

    threading.Thread(target=exit_with_parent, daemon=True).start()
    server.run()
