"""Workers that share one listening socket, under an imitation of Windows's rule for that.

There, the first event loop that is given a socket binds it to its own I/O completion port, and the
loop of any other process then fails to accept from it.
"""

import asyncio
import socket
import ssl
import threading
from contextlib import ExitStack

import httpx
import pytest
import uvicorn
from starlette.responses import PlainTextResponse

from paragraph_py.hosting.lan import ensure_certificate
from paragraph_py.service.supervisor import listen
from paragraph_py.service.worker import SharedSocketServer


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_each_worker_answers_and_no_event_loop_gets_the_listening_socket(
    scheme, tmp_path, monkeypatch
):
    def create_server(*args, **options):
        raise OSError(87, "The parameter is incorrect")

    monkeypatch.setattr(asyncio.BaseEventLoop, "create_server", create_server)
    certificate = tmp_path / "lan.pem"
    ensure_certificate(certificate, [])
    with listen("127.0.0.1", 0) as listener, ExitStack() as stack:
        address = listener.getsockname()
        for _ in range(2):  # at the end, this lets each thread return from `accept`
            stack.callback(lambda: socket.create_connection(address).close())
        for name in ("first", "second"):
            config = uvicorn.Config(
                PlainTextResponse(name),
                ssl_certfile=certificate if scheme == "https" else None,
                lifespan="off",
                ws="none",
                log_config=None,
            )
            server = SharedSocketServer(config, listener)
            thread = threading.Thread(target=server.run)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
        url = f"{scheme}://127.0.0.1:{address[1]}/"
        context, answers = ssl.create_default_context(cafile=certificate), set()
        for _ in range(5000):  # until the slower worker has started
            answers.add(httpx.get(url, verify=context, trust_env=False, timeout=60).text)
            if len(answers) == 2:
                break
        assert answers == {"first", "second"}
