"""The case of the search server: one worker, kept busy by a few clients."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from bench.features.cases import Case, require
from bench.features.workload import FIRST, Workload
from bench.serving import first_queries, load, server

CLIENTS = 4
SECONDS = 0.7


@cache
def port_of(work: Workload) -> int:
    return work.stack.enter_context(server(work.pack, workers=1))


@cache
def _search(work: Workload) -> float:
    bodies = list(first_queries(work.shots[0].parent).values())
    with ThreadPoolExecutor() as aside:  # Playwright has this thread's event loop
        for _ in ("to warm up", "to count"):
            tally = aside.submit(
                asyncio.run, load(port_of(work), bodies, CLIENTS, SECONDS)
            ).result()
    require(set(tally.statuses) == {"200"}, "search")
    for answer in tally.answers.values():
        require(json.loads(answer)["candidates"][0]["document"] == FIRST, "search")
    return sum(tally.seconds) / len(tally.seconds) / CLIENTS


CASES: dict[str, Case] = {"search": _search}
