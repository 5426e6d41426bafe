"""Limit each client's rate of requests, counted across all of the worker processes."""

import ctypes
import math
import multiprocessing
import time
import zlib
from functools import lru_cache
from ipaddress import IPv6Address, ip_address

from paragraph_py.service.messages import RequestError

DEFAULT_RATE = 60  # requests a second: a school class behind one address, all turning a page
LOOPBACK_RATE = 1000  # for each worker: more than one can search, so only a flood reaches it
BURST_SECONDS = 2.0  # this many seconds' worth of requests may come at once
BUCKETS = 1 << 16  # clients are hashed into this many, so that a flood cannot use up memory
LOOPBACK_BUCKET = BUCKETS  # one more, for this computer
IPV6_PREFIX_BYTES = 8  # one subscriber has all of the addresses in a /64


@lru_cache(maxsize=1024)
def _bucket_of(client: str) -> int:
    try:
        address = ip_address(client)
    except ValueError:  # a proxy may name its client in any way
        return zlib.crc32(client.encode()) % BUCKETS
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return LOOPBACK_BUCKET
    return zlib.crc32(address.packed[:IPV6_PREFIX_BYTES]) % BUCKETS


class RateLimiter:
    """A leaky bucket for each client, stored as the time at which it will be empty.

    The times are in shared memory with no lock: a race can only let one request go uncounted.
    """

    def __init__(self, rate: float | None, workers: int) -> None:
        """`rate` is in requests a second. If given, it holds for this computer too."""
        self._remote_rate = rate or DEFAULT_RATE
        self._loopback_rate = rate or LOOPBACK_RATE * workers
        self._empty_at = multiprocessing.get_context("spawn").RawArray(ctypes.c_double, BUCKETS + 1)

    def _rate_of(self, bucket: int) -> float:
        return self._loopback_rate if bucket == LOOPBACK_BUCKET else self._remote_rate

    def charge(self, client: str, cost: float) -> None:
        """Count work against a client. A typical request has a `cost` of 1."""
        bucket = _bucket_of(client)
        start = max(self._empty_at[bucket], time.monotonic())
        self._empty_at[bucket] = start + cost / self._rate_of(bucket)

    def check(self, client: str) -> None:
        """Raise `RequestError`, with status 429, if a client is over its rate."""
        bucket = _bucket_of(client)
        wait = self._empty_at[bucket] - time.monotonic() - BURST_SECONDS
        if wait > 0:
            seconds, rate = math.ceil(wait), self._rate_of(bucket)
            detail = f"Too many requests: the limit is {rate:g} a second. Wait {seconds} s."
            raise RequestError(429, detail, retry_after=seconds)
