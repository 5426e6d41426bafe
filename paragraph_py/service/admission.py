"""Admission control: refuse a request early for its host, origin, rate or size, or under load."""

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

from paragraph_py.hosting.server import is_allowed_host
from paragraph_py.service.messages import MAX_REQUEST_BYTES, RequestError
from paragraph_py.service.rate_limit import RateLimiter

BASE_COST = 0.1  # of a typical request. Every request costs this, even one for a file of the app
TYPICAL_CPU_SECONDS = 0.005  # of the request that costs 1
BODY_SECONDS = 10  # for a request's body to arrive
MAX_WAITING = 256  # requests in a worker: about a second of work


def error_response(error: RequestError) -> Response:
    return JSONResponse({"detail": error.detail}, error.status, error.headers)


class AdmissionMiddleware:
    """ASGI middleware that checks a request's host and origin, and its client's rate.

    It puts `charge(cost)` into the scope, with which a route counts its work against the client.
    """

    def __init__(self, app: ASGIApp, limiter: RateLimiter, origins: Collection[str]) -> None:
        self._app, self._limiter, self._origins = app, limiter, origins
        self._host_names = frozenset(urlsplit(origin).hostname for origin in origins)

    def _check_host_and_origin(self, headers: Headers) -> None:
        host, origin = headers.get("host", "localhost"), headers.get("origin")
        if not is_allowed_host(host, self._host_names):
            raise RequestError(
                403, "This server does not go by that name. Give its address to --allow-origin."
            )
        # CORS alone would only hide the answer, after the work was done.
        if origin and origin not in self._origins and origin.partition("://")[2] != host:
            raise RequestError(
                403, "That site may not use this server. Give its origin to --allow-origin."
            )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        client = scope["client"][0] if scope.get("client") else ""
        try:
            self._check_host_and_origin(Headers(scope=scope))
            self._limiter.check(client)
        except RequestError as error:
            return await error_response(error)(scope, receive, send)
        scope["charge"] = partial(self._limiter.charge, client)
        scope["charge"](BASE_COST)
        return await self._app(scope, receive, send)


@contextmanager
def charge_cpu_time(request: Request) -> Iterator[None]:
    """Charge for the block's processor time, and at least 1. A query's size hides its cost."""
    start = time.thread_time()
    try:
        yield
    finally:
        cost = max((time.thread_time() - start) / TYPICAL_CPU_SECONDS, 1)
        request.scope["charge"](cost - BASE_COST)


async def read_body(request: Request) -> bytes:
    """Return a request's body. Raises `RequestError` if it is too long, or arrives too slowly."""
    body, declared = bytearray(), int(request.headers.get("content-length", 0))
    try:
        if declared <= MAX_REQUEST_BYTES:
            async with asyncio.timeout(BODY_SECONDS):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > MAX_REQUEST_BYTES:
                        break
    except (TimeoutError, ClientDisconnect) as error:
        raise RequestError(
            408, f"The request took over {BODY_SECONDS} s. Send it again."
        ) from error
    if max(declared, len(body)) > MAX_REQUEST_BYTES:
        limit = MAX_REQUEST_BYTES >> 10
        raise RequestError(413, f"The request is over {limit} KiB. Send fewer points.")
    return bytes(body)


class RequestQueue:
    """Sheds load. Searches take turns on the event loop: threads would contend for the GIL."""

    def __init__(self) -> None:
        self._waiting = 0

    async def wait_turn(self) -> None:
        """Let every request that has arrived join the queue, and refuse those that overfill it."""
        if self._waiting >= MAX_WAITING:
            raise RequestError(503, "The server is busy. Try again in a second.", retry_after=1)
        self._waiting += 1
        try:
            await asyncio.sleep(0)
        finally:
            self._waiting -= 1
