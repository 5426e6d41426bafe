"""Measure the queries a second that `serve --search` answers for many clients on loopback.

The queries are the first that a browser would send for each image. With no PACK, it uses the sample
booklet. A folder of frames may have a truth.jsonl, as for scale.py. The clients write prepared
bytes to plain sockets, so that they leave the cores to the server.

Run it in build_tools/, as `python -m bench.serving [PACK FRAMES]`.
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

from bench.commands import PARAGRAPH
from bench.frames import list_images, read_truth
from paragraph_py.api import index
from paragraph_py.browser.query import queries
from paragraph_py.features.frame import USUAL_SIDE
from paragraph_py.hosting.assets import asset
from paragraph_py.pack.store import Store
from paragraph_py.service.candidates import find_candidates
from paragraph_py.service.messages import parse_query

TARGET_RATE = 200  # queries a second a core
WARM_UP_SECONDS = 3.0  # in which the workers start, and check the pack's blocks


@dataclass
class LoadResults:
    statuses: Counter[str] = field(default_factory=Counter)
    latencies: list[float] = field(default_factory=list)  # seconds
    answers: dict[int, bytes] = field(default_factory=dict)  # the last for each query's index


@contextmanager
def run_server(pack: Path, *options: str) -> Iterator[int]:
    """Run `paragraph serve` on a free port, and yield the port once it is serving."""
    command = [*PARAGRAPH, "serve", str(pack), "--port=0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            line = next(line for line in process.stdout or () if line.startswith(b"Serving at"))
            yield urlsplit(line.split()[2]).port or 0
        finally:
            process.terminate()


async def run_client(
    port: int, requests: Iterator[tuple[int, bytes]], end: float, results: LoadResults
) -> None:
    """Send requests on one connection until `end`, each as soon as the last is answered."""
    try:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        while (start := time.perf_counter()) < end:
            query_index, request = next(requests)
            writer.write(request)
            header = await reader.readuntil(b"\r\n\r\n")
            (length,) = re.findall(rb"content-length: (\d+)", header)
            results.answers[query_index] = await reader.readexactly(int(length))
            results.statuses[header[9:12].decode()] += 1
            results.latencies.append(time.perf_counter() - start)
        writer.close()
    except (OSError, asyncio.IncompleteReadError) as error:
        results.statuses[type(error).__name__] += 1


async def run_clients(
    port: int, bodies: Sequence[bytes], clients: int, seconds: float
) -> LoadResults:
    """Keep the server busy with these queries for so many seconds."""
    header = b"POST /search HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %d\r\n\r\n"
    requests = cycle(enumerate(header % len(body) + body for body in bodies))
    results, end = LoadResults(), time.perf_counter() + seconds
    await asyncio.gather(*(run_client(port, requests, end, results) for _ in range(clients)))
    return results


def first_queries(images: Sequence[Path]) -> dict[Path, bytes]:
    """Return the first query that a browser would send for each image that has any."""
    bodies_by_image = {}
    for path in images:
        with Image.open(path) as file:
            grey = np.asarray(ImageOps.exif_transpose(file).convert("L"))
        if body := next(queries(grey), None):
            bodies_by_image[path] = body.encode()
    return bodies_by_image


def search_ms(pack: Path, bodies: Sequence[bytes]) -> float:
    """Return the mean time of the search alone, with no HTTP or JSON."""
    stores, views = [Store.open(pack)], [parse_query(body).views for body in bodies]
    for _ in range(2):
        start = time.perf_counter()
        for each in views:
            find_candidates(stores, each)
    return 1000 * (time.perf_counter() - start) / len(views)


def report_recall(truth: dict[Path, tuple[str, int]], answers: dict[Path, bytes]) -> None:
    is_recalled = [
        any(
            (Path(each["document"]).name, each["page"]) == true_page
            for each in json.loads(answers[image]).get("candidates", ())
        )
        for image, true_page in truth.items()
        if image in answers
    ]
    print(
        "The first query's candidates hold the true page for "
        f"{sum(is_recalled)} of {len(is_recalled)}."
    )


def measure(pack: Path, folder: Path, args: argparse.Namespace) -> int:
    by_image = first_queries(list_images(folder))
    bodies = list(by_image.values())
    direct_ms = search_ms(pack, bodies)
    with run_server(pack, "--search", f"--workers={args.workers}") as port:
        for _ in range(2):
            asyncio.run(run_clients(port, bodies, args.clients, min(WARM_UP_SECONDS, args.seconds)))
        start, cpu_start = time.perf_counter(), time.process_time()
        results = asyncio.run(run_clients(port, bodies, args.clients, args.seconds))
        elapsed, client_cpu = time.perf_counter() - start, time.process_time() - cpu_start
    answered = results.statuses.pop("200", 0)
    rate, percentiles = (
        answered / elapsed / args.workers,
        statistics.quantiles(results.latencies, n=100),
    )
    size = statistics.median(map(len, bodies)) / 1000
    print(f"{len(Store.open(pack).pages):,} pages; {len(bodies)} queries of about {size:.1f} KB")
    print(
        f"{args.workers} workers, {args.clients} clients, "
        f"which took {client_cpu / elapsed:.0%} of a core"
    )
    print(
        f"{rate:.0f} queries a second a worker: "
        f"{rate / TARGET_RATE:.2f} times the target of {TARGET_RATE}"
    )
    print(f"The search alone takes {direct_ms:.2f} ms: {rate * direct_ms / 1000:.0%} of that time")
    print(
        f"Latency: median {1000 * percentiles[49]:.0f} ms, "
        f"99th percentile {1000 * percentiles[98]:.0f} ms"
    )
    print(f"Errors: {dict(results.statuses) or 'none'}")
    if truth := read_truth(folder):
        images = list(by_image)
        report_recall(
            truth, {images[query_index]: body for query_index, body in results.answers.items()}
        )
    return 1 if results.statuses else 0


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
