"""Rates, the queue, and the request's parser, without a server."""

import asyncio
import json
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest

from paragraph_py.browser.query import MAX_POINTS, MAX_VIEWS
from paragraph_py.service import allowance, gate
from paragraph_py.service.candidates import find_candidates
from paragraph_py.service.messages import MAX_EXTENT, MAX_REQUEST, RefusalError, parse_query

ODD_VALUES = [None, True, -1, 0, 1e-300, 1e300, 10**400, "1", [], {}, [[1]], float("nan"), 1e9]


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=100.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(allowance, "time", clock)
    return clock


def admitted(limits, clock, client, rate, seconds):
    count = 0
    for _ in range(rate * seconds):
        clock.now += 1 / rate
        try:
            limits.check(client)
        except RefusalError:
            continue
        limits.charge(client, 1)
        count += 1
    return count


def test_default_rates_pass_a_full_load_on_loopback_and_stop_floods(clock):
    limits = allowance.Allowance(None, workers=2)
    assert admitted(limits, clock, "127.0.0.1", 2 * 800, 10) == 16_000
    assert admitted(limits, clock, "::1", 20_000, 2) == pytest.approx(2000 * 4, abs=5)
    assert admitted(limits, clock, "192.0.2.1", 1000, 10) == pytest.approx(60 * 12, abs=2)
    assert admitted(limits, clock, "192.0.2.2", 50, 10) == 500


def test_one_ipv6_subscriber_is_one_client(clock):
    limits = allowance.Allowance(None, workers=1)
    limits.charge("2001:db8::1", 1000)
    limits.check("2001:db8:1::1")
    with pytest.raises(RefusalError, match="60 a second"):
        limits.check("2001:db8::2")


def test_a_full_queue_sheds_the_rest():
    async def crowd(queue):
        turns = [queue.turn() for _ in range(gate.MAX_WAITING + 7)]
        refusals = await asyncio.gather(*turns, return_exceptions=True)
        await queue.turn()
        return [refusal.status for refusal in refusals if refusal]

    assert asyncio.run(crowd(gate.Queue())) == [503] * 7


def test_a_body_that_never_comes(monkeypatch):
    async def stream():
        yield b"{"
        await asyncio.Event().wait()

    monkeypatch.setattr(gate, "BODY_SECONDS", 0)
    with pytest.raises(RefusalError) as refusal:
        asyncio.run(gate.read_body(SimpleNamespace(headers={}, stream=stream)))
    assert refusal.value.status == 408


def pages_for(library, body):
    """The candidates, or None for a refusal, which is one short line."""
    try:
        views = parse_query(body).views
    except RefusalError as refusal:
        assert refusal.status == 422
        assert len(refusal.detail) < 250
        return None
    return [lead.page.index for lead in find_candidates([library.pack.store], views)]


def spoilt_bytes(query, rng):
    body = bytearray(query.encode())
    for place in rng.integers(len(body), size=rng.integers(1, 4)):
        body[place] = rng.choice([rng.integers(256), *b'0123456789e-.,[]{}"'])
    return bytes(body[: rng.choice([len(body), rng.integers(len(body))])])


def spoilt_value(query, rng):
    parsed = json.loads(query)
    view = parsed["views"][0]
    holder = [parsed, parsed["views"], view, view["x"], view["area"]][rng.integers(5)]
    keys = [*holder, "x" * 999] if isinstance(holder, dict) else range(len(holder))
    holder[keys[rng.integers(len(keys))]] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
    return json.dumps(parsed).encode()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("spoilt", [spoilt_bytes, spoilt_value])
def test_a_spoilt_request_is_refused_or_leads_to_no_other_page(library, query, rng, spoilt):
    outcomes = [pages_for(library, spoilt(query, rng)) for _ in range(120)]
    assert None in outcomes
    assert [1] in outcomes
    assert all(outcome in (None, [], [1]) for outcome in outcomes)


@pytest.mark.parametrize(
    "body",
    [b"", b"\xff\xfe", b"[" * MAX_REQUEST, b'{"views":[' + b"{}," * 170_000 + b"{}]}", b"9" * 9999],
    ids=["empty", "not text", "deep", "many", "long number"],
)
def test_nonsense_is_refused(library, body):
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
    assert len(body) < MAX_REQUEST
    tracemalloc.start()
    try:
        assert pages_for(library, body) == []
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()
