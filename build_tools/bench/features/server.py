"""The cases of the search server: one worker, kept busy by a few clients."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from bench.features.cases import Case, require
from bench.features.workload import View, Workload
from bench.serving import first_queries, run_clients, run_server

CLIENTS = 4
LOAD_SECONDS = 0.7


@cache
def server_port(work: Workload, pack: Path) -> int:
    """Start a search server that lasts as long as the workload, and return its port."""
    return work.stack.enter_context(run_server(pack, "--search", "--workers=1"))


@cache
def _search(work: Workload, view: View) -> float:
    """Return the server's mean time for a query."""
    bodies, port = list(first_queries(view.stills).values()), server_port(work, view.pack)
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop
        for _ in ("to warm up", "to count"):
            load = run_clients(port, bodies, CLIENTS, LOAD_SECONDS)
            results = thread.submit(asyncio.run, load).result()
    require(set(results.statuses) == {"200"}, "search")
    for answer in results.answers.values():
        best = json.loads(answer)["candidates"][0]
        require((best["document"], best["page"]) in view.pages, "search")
    return sum(results.latencies) / len(results.latencies) / CLIENTS


CASES: dict[str, Case] = {
    "search": lambda work: _search(work, work.prose_view),
    "search picture": lambda work: _search(work, work.picture_view),
}
