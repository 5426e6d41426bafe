"""Turn a request away before it costs anything: by its host, origin, rate and size."""

import asyncio
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from paragraph_py.hosting.server import is_own_host
from paragraph_py.service.allowance import Allowance
from paragraph_py.service.messages import MAX_REQUEST, RefusalError

ADMISSION = 0.1  # of a usual request: what any costs, such as one of the app's hundred files
USUAL_SECONDS = 0.005  # of processor time in a usual request
BODY_SECONDS = 10  # for a request's body to arrive
MAX_WAITING = 256  # requests in a worker: about a second of work


def refused(refusal: RefusalError) -> Response:
    """The answer that says so."""
    return JSONResponse({"detail": refusal.detail}, refusal.status, refusal.headers)


class Gate:
    """ASGI middleware. It leaves `charge(requests)` in the scope, for work done further in."""

    def __init__(self, app: ASGIApp, allowance: Allowance, origins: Collection[str]) -> None:
        self._app, self._allowance, self._origins = app, allowance, origins
        self._names = frozenset(urlsplit(origin).hostname for origin in origins)

    def _check_names(self, headers: Headers) -> None:
        host, origin = headers.get("host", "localhost"), headers.get("origin")
        if not is_own_host(host, self._names):
            raise RefusalError(
                403, "This server does not go by that name. Give its address to --allow-origin."
            )
        # CORS alone would only hide the answer, after the work was done.
        if origin and origin not in self._origins and origin.partition("://")[2] != host:
            raise RefusalError(
                403, "That site may not use this server. Give its origin to --allow-origin."
            )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        client = scope["client"][0] if scope.get("client") else ""
        try:
            self._check_names(Headers(scope=scope))
            self._allowance.check(client)
        except RefusalError as refusal:
            return await refused(refusal)(scope, receive, send)
        scope["charge"] = partial(self._allowance.charge, client)
        scope["charge"](ADMISSION)
        return await self._app(scope, receive, send)


@contextmanager
def charged(request: Request) -> Iterator[None]:
    """Count a request as one, or as more by its work, which its size does not show."""
    start = time.thread_time()
    try:
        yield
    finally:
        request.scope["charge"](max((time.thread_time() - start) / USUAL_SECONDS, 1) - ADMISSION)


async def read_body(request: Request) -> bytes:
    """A request's body, unless it is too long or too slow."""
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    try:
        if declared <= MAX_REQUEST:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > MAX_REQUEST:
                        break
    except (TimeoutError, ClientDisconnect) as error:
        raise RefusalError(
            408, f"The request took over {BODY_SECONDS} s. Send it again."
        ) from error
    if max(declared, len(body)) > MAX_REQUEST:
        raise RefusalError(413, f"The request is over {MAX_REQUEST >> 10} KiB. Send fewer points.")
    return bytes(body)


class Queue:
    """Sheds load. A search runs on the event loop, since threads would only fight for the GIL."""

    def __init__(self) -> None:
        self._waiting = 0

    async def turn(self) -> None:
        """Let every request that has arrived join the queue, and refuse those that overfill it."""
        if self._waiting >= MAX_WAITING:
            raise RefusalError(503, "The server is busy. Try again in a second.", retry_after=1)
        self._waiting += 1
        try:
            await asyncio.sleep(0)
        finally:
            self._waiting -= 1
