"""Print the table of docs/dissertation.md: every method, on the same pages and frames.

Each folder in FRAMES is a suite: images, and a truth.jsonl with a line for each, such as
{"image": "0007.jpg", "document": "guide.pdf", "page": 12}. A suite none of whose documents is in
PAGES has no right answer, and counts only towards the wrong pages. Needs Linux or macOS.
"""

import argparse
import json
import os
import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from paragraph_py.options import METHODS, Method

RSS_BYTES = 1 if sys.platform == "darwin" else 1024  # in the unit of `ru_maxrss`


@dataclass(frozen=True)
class Answer:
    suite: str
    is_known: bool  # whether the frame shows a page of the pack
    is_right: bool
    is_wrong: bool
    ms: float


def peak_mb() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * RSS_BYTES / 1e6


def measure_storage(pages: Path, method: Method, pack_path: Path) -> tuple[int, float, float]:
    """Index the pages, and return their number, the CPU milliseconds a page and the peak MB."""
    from paragraph_py import index

    start = time.process_time()
    pack = index(pages, method=method)
    ms = 1000 * (time.process_time() - start)
    pack.save(pack_path)
    return len(pack), ms / len(pack), peak_mb()


def measure_retrieval(pack_path: Path, frames: Path) -> tuple[list[Answer], float]:
    """Search every frame, and return the answers and the peak MB."""
    from paragraph_py import Pack
    from paragraph_py.sources.images.source import read_photo

    pack, answers = Pack.open(pack_path), list[Answer]()
    documents = {Path(document.name).name for document in pack.documents}
    for truth_file in sorted(frames.glob("*/truth.jsonl")):
        for truth in map(json.loads, truth_file.read_text("utf-8").splitlines()):
            image = read_photo(truth_file.parent / truth["image"])
            if not answers:
                pack.find(image)  # so that imports are not timed
            start = time.process_time()
            found = pack.find(image)[:1]
            ms = 1000 * (time.process_time() - start)
            names = [(Path(match.document).name, match.page) for match in found]
            right = names == [(truth["document"], truth["page"])]
            known = truth["document"] in documents
            answers.append(
                Answer(truth_file.parent.name, known, right, bool(found) and not right, ms)
            )
    return answers, peak_mb()


def measure_method(pages: Path, frames: Path, method: Method) -> dict[str, str]:
    """Return a row of the table. Each stage gets a new process, so that it has its own peak."""
    processes = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as folder, processes:
        pack_path = Path(folder) / "bench.pack"
        count, storage_ms, storage_mb = processes.submit(
            measure_storage, pages, method, pack_path
        ).result()
        answers, retrieval_mb = processes.submit(measure_retrieval, pack_path, frames).result()
        size = pack_path.stat().st_size
    known = [answer for answer in answers if answer.is_known]
    if not known:
        sys.exit(f"{frames}: no suite shows a document of {pages}.")
    row = {"method": f"`{method}`"}
    for suite in dict.fromkeys(answer.suite for answer in known):
        right = statistics.mean(answer.is_right for answer in known if answer.suite == suite)
        row[f"{suite}, right"] = f"{right:.0%}"
    return row | {
        "wrong pages": f"{sum(answer.is_wrong for answer in answers)} of {len(answers)}",
        "storage, ms a page": f"{storage_ms:.0f}",
        "retrieval, ms": f"{statistics.mean(answer.ms for answer in known):.1f}",
        "bytes a page": f"{size // count:,}",
        "peak MB, storage": f"{storage_mb:.0f}",
        "peak MB, retrieval": f"{retrieval_mb:.0f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, metavar="PAGES", help="a folder of PDFs to index")
    parser.add_argument("frames", type=Path, metavar="FRAMES", help="a folder of suites")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    args = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # idle threads spin, which counts as CPU time
    for number, method in enumerate(args.methods):
        row = measure_method(args.pages, args.frames, method)
        if number == 0:
            print("|", " | ".join(row), "|")
            print("|---" + "|--:" * (len(row) - 1) + "|")
        print("|", " | ".join(row.values()), "|", flush=True)


if __name__ == "__main__":
    main()
