"""Queries a second that `serve --search` answers for many clients on loopback.

The queries are the first that a browser would send for each picture. With no PACK, it uses
the sample booklet. A folder of frames may have a truth.jsonl, as for scale.py. The clients write
ready-made bytes to bare sockets, so that they leave the cores to the server.

Run it from build_tools/, as `python -m bench.serving [PACK FRAMES]`.
"""

import argparse
import asyncio
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageOps

from bench.scale import IMAGES
from paragraph_py.api import index
from paragraph_py.browser.query import queries
from paragraph_py.hosting.assets import asset
from paragraph_py.pack.store import Store
from paragraph_py.recognition.schedule import USUAL_SIDE
from paragraph_py.service.candidates import find_candidates
from paragraph_py.service.messages import parse_query

TARGET = 200  # queries a second a core
WARMING_SECONDS = 3.0  # in which the workers start, and check the pack's blocks


@dataclass
class Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    seconds: list[float] = field(default_factory=list)
    answers: dict[int, bytes] = field(default_factory=dict)  # by the query's place


@contextmanager
def server(pack: Path, workers: int) -> Iterator[int]:
    """Gives its port."""
    command = [sys.executable, "-m", "paragraph_py", "serve", str(pack), "--search", "--port", "0"]
    with subprocess.Popen([*command, f"--workers={workers}"], stdout=subprocess.PIPE) as process:
        try:
            line = next(line for line in process.stdout or () if line.startswith(b"Serving at"))
            yield urlsplit(line.split()[2]).port or 0
        finally:
            process.terminate()


async def client(
    port: int, requests: Iterator[tuple[int, bytes]], end: float, tally: Tally
) -> None:
    """Ask again as soon as an answer has come."""
    try:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (start := time.perf_counter()) < end:
            place, request = next(requests)
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            (length,) = re.findall(rb"content-length: (\d+)", head)
            tally.answers[place] = await reader.readexactly(int(length))
            tally.statuses[head[9:12].decode()] += 1
            tally.seconds.append(time.perf_counter() - start)
        writer.close()
    except (OSError, asyncio.IncompleteReadError) as error:
        tally.statuses[type(error).__name__] += 1


async def load(port: int, bodies: Sequence[bytes], clients: int, seconds: float) -> Tally:
    head = b"POST /search HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %d\r\n\r\n"
    requests = cycle(enumerate(head % len(body) + body for body in bodies))
    tally, end = Tally(), time.perf_counter() + seconds
    await asyncio.gather(*(client(port, requests, end, tally) for _ in range(clients)))
    return tally


def first_queries(folder: Path) -> dict[str, bytes]:
    found = {}
    for path in sorted(each for each in folder.iterdir() if each.suffix.lower() in IMAGES):
        with Image.open(path) as file:
            grey = np.asarray(ImageOps.exif_transpose(file).convert("L"))
        if body := next(queries(grey), None):
            found[path.name] = body.encode()
    return found


def bare_ms(pack: Path, bodies: Sequence[bytes]) -> float:
    """The mean time of the search alone, with no HTTP or JSON."""
    stores, views = [Store.open(pack)], [parse_query(body).views for body in bodies]
    for _ in range(2):
        start = time.perf_counter()
        for each in views:
            find_candidates(stores, each)
    return 1000 * (time.perf_counter() - start) / len(views)


def report_truth(folder: Path, answers: dict[str, bytes]) -> None:
    truths = map(json.loads, (folder / "truth.jsonl").read_text().splitlines())
    held = [
        any(
            (Path(each["document"]).name, each["page"]) == (truth["document"], truth["page"])
            for each in json.loads(answers[truth["image"]]).get("candidates", ())
        )
        for truth in truths
        if truth["image"] in answers
    ]
    print(f"The first query's candidates hold the true page for {sum(held)} of {len(held)}.")


def measure(pack: Path, folder: Path, args: argparse.Namespace) -> int:
    named = first_queries(folder)
    bodies = list(named.values())
    alone_ms = bare_ms(pack, bodies)
    with server(pack, args.workers) as port:
        for _ in range(2):
            asyncio.run(load(port, bodies, args.clients, min(WARMING_SECONDS, args.seconds)))
        start, own_start = time.perf_counter(), time.process_time()
        tally = asyncio.run(load(port, bodies, args.clients, args.seconds))
        taken, own = time.perf_counter() - start, time.process_time() - own_start
    answered = tally.statuses.pop("200", 0)
    rate, cuts = answered / taken / args.workers, statistics.quantiles(tally.seconds, n=100)
    size = statistics.median(map(len, bodies)) / 1000
    print(f"{len(Store.open(pack).pages):,} pages; {len(bodies)} queries of about {size:.1f} KB")
    print(f"{args.workers} workers, {args.clients} clients, which took {own / taken:.0%} of a core")
    print(f"{rate:.0f} queries a second a worker: {rate / TARGET:.2f} times the target of {TARGET}")
    print(f"The search alone takes {alone_ms:.2f} ms: {rate * alone_ms / 1000:.0%} of that time")
    print(f"Latency: median {1000 * cuts[49]:.0f} ms, 99th percentile {1000 * cuts[98]:.0f} ms")
    print(f"Errors: {dict(tally.statuses) or 'none'}")
    if (folder / "truth.jsonl").exists():
        names = list(named)
        report_truth(folder, {names[place]: body for place, body in tally.answers.items()})
    return 1 if tally.statuses else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack", type=Path, nargs="?")
    parser.add_argument("frames", type=Path, nargs="?", help="a folder of pictures of its pages")
    parser.add_argument("--workers", type=int, default=1, help="leave a core for the clients")
    parser.add_argument("--clients", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=15)
    args = parser.parse_args()
    if args.pack:
        return measure(args.pack, args.frames or parser.error("a pack needs frames"), args)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        booklet = asset("sample/booklet.pdf")
        index([booklet], detail="compact", output=folder / "sample.pack")
        with pdfium.PdfDocument(booklet) as pdf:
            for number, page in enumerate(pdf):
                scale = USUAL_SIDE / max(page.get_size())
                page.render(scale=scale).to_pil().save(folder / f"{number}.png")
        return measure(folder / "sample.pack", folder, args)


if __name__ == "__main__":
    sys.exit(main())
