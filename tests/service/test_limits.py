"""Rates, the queue, and the request's parser, without a server."""

import asyncio
import json
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from paragraph_py.browser.query import MAX_POINTS, MAX_VIEWS
from paragraph_py.service import admission, rate_limit
from paragraph_py.service.candidates import find_candidates
from paragraph_py.service.messages import MAX_EXTENT, MAX_REQUEST_BYTES, RequestError, parse_query

ODD_VALUES = [None, True, -1, 0, 1e-300, 1e300, 10**400, "1", [], {}, [[1]], float("nan"), 1e9]


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(rate_limit, "time", clock)
    return clock


def count_admitted(limiter, clock, client, rate, seconds):
    count = 0
    for _ in range(rate * seconds):
        clock.now += 1 / rate
        try:
            limiter.check(client)
        except RequestError:
            continue
        limiter.charge(client, 1)
        count += 1
    return count


def test_default_rates_pass_a_full_load_on_loopback_and_stop_floods(clock):
    limiter = rate_limit.RateLimiter(None, workers=2)
    assert count_admitted(limiter, clock, "127.0.0.1", 2 * 800, 10) == 16_000
    assert count_admitted(limiter, clock, "::1", 20_000, 2) == pytest.approx(2000 * 4, abs=5)
    assert count_admitted(limiter, clock, "192.0.2.1", 1000, 10) == pytest.approx(60 * 12, abs=2)
    assert count_admitted(limiter, clock, "192.0.2.2", 50, 10) == 500


def test_one_ipv6_subscriber_is_one_client(clock):
    limiter = rate_limit.RateLimiter(None, workers=1)
    limiter.charge("2001:db8::1", 1000)
    limiter.check("2001:db8:1::1")
    with pytest.raises(RequestError, match="60 a second"):
        limiter.check("2001:db8::2")


def test_a_full_queue_refuses_further_requests():
    async def crowd(queue):
        turns = [queue.wait_turn() for _ in range(admission.MAX_WAITING + 7)]
        refusals = await asyncio.gather(*turns, return_exceptions=True)
        await queue.wait_turn()
        return [refusal.status for refusal in refusals if refusal]

    assert asyncio.run(crowd(admission.RequestQueue())) == [503] * 7


def test_a_body_that_never_arrives_times_out(monkeypatch):
    async def stream():
        yield b"{"
        await asyncio.Event().wait()

    monkeypatch.setattr(admission, "BODY_SECONDS", 0)
    with pytest.raises(RequestError) as error:
        asyncio.run(admission.read_body(SimpleNamespace(headers={}, stream=stream)))
    assert error.value.status == 408


def pages_for(library, body):
    """Return the candidates' pages, or None if the request is refused with one short line."""
    try:
        views = parse_query(body).views
    except RequestError as error:
        assert error.status == 422
        assert len(error.detail) < 250
        return None
    return [each.page.index for each in find_candidates([library.pack.store], views)]


def corrupt_bytes(query, rng):
    body = bytearray(query.encode())
    for place in rng.integers(len(body), size=rng.integers(1, 4)):
        body[place] = rng.choice([rng.integers(256), *b'0123456789e-.,[]{}"'])
    return bytes(body[: rng.choice([len(body), rng.integers(len(body))])])


def corrupt_value(query, rng):
    parsed = json.loads(query)
    view = parsed["views"][0]
    holder = [parsed, parsed["views"], view, view["x"], view["area"]][rng.integers(5)]
    keys = [*holder, "x" * 999] if isinstance(holder, dict) else range(len(holder))
    holder[keys[rng.integers(len(keys))]] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
    return json.dumps(parsed).encode()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("corrupt", [corrupt_bytes, corrupt_value])
def test_a_corrupt_request_is_refused_or_leads_to_no_other_page(library, query, rng, corrupt):
    outcomes = [pages_for(library, corrupt(query, rng)) for _ in range(120)]
    assert None in outcomes
    assert [1] in outcomes
    assert all(outcome in (None, [], [1]) for outcome in outcomes)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff\xfe",
        b"[" * MAX_REQUEST_BYTES,
        b'{"views":[' + b"{}," * 170_000 + b"{}]}",
        b"9" * 9999,
    ],
    ids=["empty", "not text", "deep", "many", "long number"],
)
def test_a_body_that_is_no_query_is_refused(library, body):
    assert pages_for(library, body) is None


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", ["one place", "line", "lattice", "two clumps", "spread"])
def test_the_largest_degenerate_requests_are_bounded_in_memory(library, shape):
    rng, steps = np.random.default_rng(0), np.arange(MAX_POINTS)
    x, y = {
        "one place": np.zeros((2, MAX_POINTS)),
        "line": (4.0 * steps, 0.0 * steps),
        "lattice": (steps % 40 * 9.0, steps // 40 * 9.0),
        "two clumps": rng.random((2, MAX_POINTS)) + steps % 2 * (MAX_EXTENT - 1),
        "spread": rng.random((2, MAX_POINTS)) * MAX_EXTENT,
    }[shape]
    area = (10 ** rng.uniform(-3, 9, MAX_POINTS)).tolist()
    view = {"sigma": 1, "x": x.tolist(), "y": y.tolist(), "area": area, "thorough": True}
    body = json.dumps({"views": [view] * MAX_VIEWS}).encode()
    assert len(body) < MAX_REQUEST_BYTES
    tracemalloc.start()
    try:
        assert pages_for(library, body) == []
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()
