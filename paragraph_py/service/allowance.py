"""How much each client may ask, counted across all of the workers."""

import ctypes
import math
import multiprocessing
import time
import zlib
from functools import lru_cache
from ipaddress import IPv6Address, ip_address

from paragraph_py.service.messages import RefusalError

USUAL_RATE = 60  # requests a second: a class behind one address, all turning a page at once
LOOPBACK_RATE = 1000  # for each worker: more than one can search, so only a flood meets it
BURST = 2.0  # seconds' worth of requests that may come at once
SLOTS = 1 << 16  # clients are hashed into this many, so that no flood can take memory
NETWORK_BYTES = 8  # of an IPv6 address: a subscriber has all that begin alike


@lru_cache(maxsize=1024)
def _place(client: str) -> tuple[int, bool]:
    """A client's slot, and whether it is this computer."""
    try:
        address = ip_address(client)
    except ValueError:  # a proxy may name its client in any way
        return zlib.crc32(client.encode()) % SLOTS, False
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback:
        return SLOTS, True
    return zlib.crc32(address.packed[:NETWORK_BYTES]) % SLOTS, False


class Allowance:
    """A leaky bucket for each client, kept as the time at which it will be empty.

    The times are in shared memory with no lock: a race can only let one request go uncounted.
    """

    def __init__(self, rate: float | None, workers: int) -> None:
        """`rate` is requests a second for every client, this computer too."""
        self._rates = (rate or USUAL_RATE, rate or LOOPBACK_RATE * workers)
        self._empty_at = multiprocessing.get_context("spawn").RawArray(ctypes.c_double, SLOTS + 1)

    def charge(self, client: str, requests: float) -> None:
        """Count work that is worth this many usual requests."""
        slot, local = _place(client)
        start = max(self._empty_at[slot], time.monotonic())
        self._empty_at[slot] = start + requests / self._rates[local]

    def check(self, client: str) -> None:
        """Refuse a client that has had its share."""
        slot, local = _place(client)
        wait = self._empty_at[slot] - time.monotonic() - BURST
        if wait > 0:
            seconds, rate = math.ceil(wait), self._rates[local]
            detail = f"Too many requests: the limit is {rate:g} a second. Wait {seconds} s."
            raise RefusalError(429, detail, retry_after=seconds)
