"""Measure how size, accuracy, time and memory grow, from a few real pages to a million.

Packs, answers and figures are kept in FOLDER, and a pack that is there is not built again, so a
second run only times them. Packs larger than the real pages are filled with synthetic distractors.
A folder of frames may have a truth.jsonl, with {"image", "document", "page"} on each line.

Run it in build_tools/, on Linux or macOS, as `python -m bench.scale`.
"""

import argparse
import json
import resource
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np

from bench.distractors import Typesetter
from bench.frames import list_images, read_truth
from paragraph_py.api import Pack, index, merge, recipe_of
from paragraph_py.indexing.output import build_on_disk
from paragraph_py.indexing.pages import StoredDocument
from paragraph_py.indexing.updating.copying import copy_document
from paragraph_py.pack.documents import Document
from paragraph_py.pack.limits import MAX_PAGES
from paragraph_py.pack.store import Store

Row = dict[str, Any]

DISTRACTOR_PAGES = 250  # in a synthetic document
ESTIMATED_PAGES = (20_000_000, 100_000_000)  # pages


def peak_megabytes() -> float:
    """Return this process's peak resident memory, which includes the pages of mapped files."""
    if sys.platform == "linux":  # whose `ru_maxrss` starts at the parent's
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def run_in_new_process(function: Callable[..., Row], *args: object) -> Row:
    """Call a function in a new process, so that its memory is its own and no cache is warm."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *args).result()


def add_distractors(real: Path, pages: int, output: Path) -> Row:
    """Write a pack of so many pages, with the real documents spread among synthetic ones.

    They are spread because the table keeps only the earliest points of a common key.
    """
    start, store = time.process_time(), Store.open(real)
    typesetter, rng = Typesetter(store), np.random.default_rng(pages)
    extra = range(pages - len(store.pages))
    shares = np.array_split(extra[::DISTRACTOR_PAGES], len(store.documents))
    with build_on_disk(recipe_of(store), output) as builder:
        for document_index, share in enumerate(shares):
            for first in share.tolist():
                count = len(extra[first : first + DISTRACTOR_PAGES])
                document = Document(f"synthetic/{first}", "A distractor", count)
                builder.add(document, [typesetter.pages(count, rng)])
            copy_document(builder, StoredDocument(store, document_index))
        del typesetter
    return {"build_s": time.process_time() - start, "build_mb": peak_megabytes()}


def merge_packs(packs: Sequence[Path], output: Path) -> Row:
    start = time.process_time()
    merge(packs, output=output)
    return {"build_s": time.process_time() - start, "build_mb": peak_megabytes()}


def build_missing_packs(args: argparse.Namespace) -> list[Path]:
    """Build whichever packs are missing, and return the paths of all of them."""
    shelf, more, real = (args.folder / f"{name}.pack" for name in ("shelf", "more", "real"))
    for path, inputs in ((shelf, args.shelf), (more, args.more)):
        if inputs and not path.exists():
            index(inputs, detail="compact", output=path, jobs=args.jobs)
    steps: dict[Path, tuple[Any, ...]] = (
        {real: (merge_packs, [shelf, more])} if more.exists() else {}
    )
    source = real if steps else shelf
    steps |= {args.folder / f"{n}.pack": (add_distractors, source, n) for n in args.pages}
    for path, step in steps.items():
        if not path.exists():
            print(f"Building {path}", file=sys.stderr)
            path.with_suffix(".json").write_text(json.dumps(run_in_new_process(*step, path)))
    return [shelf, *steps]


def time_searches(path: Path, images: Sequence[Path]) -> Row:
    """Search each image twice: the first time, the blocks that it reads are still to be checked."""
    start = time.perf_counter()
    pack = Pack.open(path)
    open_ms = 1000 * (time.perf_counter() - start)
    answers: list[Row] = [{"image": str(image)} | pack.search(image).as_json() for image in images]
    parts = pack.store.sections.parts.items()
    return {
        "pages": len(pack),
        "bytes": pack.store.sizes()["recognition"] / len(pack),
        "table_bytes": sum(len(part) for name, part in parts if ".table." in name) / len(pack),
        "open_ms": open_ms,
        "first_ms": statistics.median(answer["ms"] for answer in answers),
        "again_ms": statistics.median(pack.search(image).ms for image in images),
        "find_mb": peak_megabytes(),
        "answers": answers,
    }


def score_answer(answer: Row, true_page: tuple[str, int]) -> str:
    """Return "right", "wrong" or "none". The true page may be one of the match's alternatives."""
    if not answer["matches"]:
        return "none"
    pages_named = [answer["matches"][0], *answer["matches"][0]["alternatives"]]

    found = any((Path(each["document"]).name, each["page"]) == true_page for each in pages_named)
    return "right" if found else "wrong"


def measure_packs(packs: Sequence[Path], frames: Sequence[Path], rounds: int) -> list[Row]:
    """Search each pack in turn, for several rounds, and return a row with its best times."""
    images = [image for folder in frames for image in list_images(folder)]
    truths = {str(image): page for folder in frames for image, page in read_truth(folder).items()}
    runs = [
        [run_in_new_process(time_searches, path, images) for path in packs] for _ in range(rounds)
    ]
    rows = []
    for path, repeats in zip(packs, zip(*runs)):
        row, build_figures = repeats[0], path.with_suffix(".json")
        row |= {key: min(each[key] for each in repeats) for key in row if key.endswith("_ms")}
        answers = row.pop("answers")
        path.with_suffix(".jsonl").write_text("".join(f"{json.dumps(a)}\n" for a in answers))
        scores = Counter(
            score_answer(a, truths[a["image"]]) for a in answers if a["image"] in truths
        )
        row["right"] = 100 * scores["right"] / scores.total() if scores else np.nan
        row |= {"wrong": scores["wrong"], "synthetic": path.stem.isdecimal()}
        rows.append(row | (json.loads(build_figures.read_text()) if build_figures.exists() else {}))
    for row in rows:
        row |= {f"{n}_x": row[f"{n}_ms"] / rows[0][f"{n}_ms"] for n in ("first", "again")}
    return rows


COLUMNS = {
    "pages": ("pages", ",.0f"),
    "bytes": ("bytes a page", ",.0f"),
    "right": ("right, %", ".1f"),
    "wrong": ("wrong", ".0f"),
    "first_ms": ("first find, ms", ".2f"),
    "first_x": ("times the smallest's", ".2f"),
    "again_ms": ("again, ms", ".2f"),
    "again_x": ("times the smallest's", ".2f"),
    "open_ms": ("open, ms", ".0f"),
    "find_mb": ("find, peak MB", ",.0f"),
    "build_s": ("build, CPU s", ",.0f"),
    "build_mb": ("build, peak MB", ",.0f"),
}


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for cells in (headings, ["--:"] * len(headings), *rows):
        print(f"| {' | '.join(cells)} |")


def print_estimates(before: Row, last: Row) -> None:
    """Extrapolate from the two largest packs, to libraries of many packs of the greatest size."""

    def at_max_pages(key: str) -> float:
        slope = max(last[key] - before.get(key, 0), 0) / (last["pages"] - before["pages"])
        return float(last[key] + slope * (MAX_PAGES - last["pages"]))

    rows = []
    for pages in ESTIMATED_PAGES:
        packs = pages // MAX_PAGES
        figures = (
            pages * last["bytes"] / 1e9,
            pages * last["table_bytes"] / 1e9,
            packs * at_max_pages("again_ms"),
            packs * at_max_pages("build_s") / 3600,
            at_max_pages("build_mb") / 1000,
        )
        rows.append([f"{pages:,}", str(packs), *(f"{figure:,.1f}" for figure in figures)])
    print(f"\nEstimates, not measured, for packs of {MAX_PAGES:,} pages searched one by one:\n")
    sizes = ["pages", "packs", "disk, GB", "memory for the tables, GB"]
    print_table([*sizes, "find, ms", "build, CPU hours", "build, peak GB"], rows)


def plot(rows: Sequence[Row], path: Path) -> None:
    from matplotlib.figure import Figure

    panels: dict[str, tuple[dict[str, str | None], tuple[float, float], float]] = {
        "Median time, as times the smallest pack's": (
            {"first_x": "first search", "again_x": "searched again"},
            (0, 1.1 * max(3, *(row[key] for row in rows for key in ("first_x", "again_x")))),
            3,
        ),
        f"Right, % ({sum(row['wrong'] for row in rows)} wrong pages)": (
            {"right": None},
            (90, 100.5),
            98,
        ),
        "Bytes a page": ({"bytes": None}, (0, 2750), 2500),
        "Peak memory of the build, MB": ({"build_mb": None}, (0, 2200), 2000),
    }
    figure, pages = Figure(figsize=(9, 6), layout="constrained"), [row["pages"] for row in rows]
    real = max(row["pages"] for row in rows if not row["synthetic"])
    for axes, (title, (series, limits, target)) in zip(figure.subplots(2, 2).flat, panels.items()):
        for key, label in series.items():
            axes.plot(pages, [row.get(key, np.nan) for row in rows], "o-", label=label)
        axes.axhline(target, color="grey", linestyle="--", label="target")
        axes.axvspan(1.5 * real, 2 * pages[-1], color="0.93", label="with synthetic distractors")
        axes.set(title=title, xscale="log", xlim=(pages[0] / 2, 2 * pages[-1]), ylim=limits)
        axes.set_xticks(pages, [f"{count:,}" for count in pages])
        axes.minorticks_off()
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
    figure.supxlabel("pages in a compact pack; frames from a simulated camera")
    figure.savefig(path, dpi=100)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--shelf", nargs="+", metavar="PDFS", help="the pages that frames show")
    parser.add_argument("--more", nargs="+", metavar="PDFS", help="further real pages")
    parser.add_argument("--frames", nargs="+", type=Path, default=[], metavar="IMAGES")
    parser.add_argument("--pages", nargs="*", type=int, default=[100_000, 1_000_000], metavar="N")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--jobs", type=int, default=1, help="processes that read the PDFs")
    parser.add_argument("--plot", type=Path, metavar="FILE")
    args = parser.parse_args(argv)
    if not (args.shelf or (args.folder / "shelf.pack").exists()):
        parser.error("the first run needs --shelf")
    args.folder.mkdir(parents=True, exist_ok=True)
    packs = build_missing_packs(args)
    if not args.frames:
        return
    rows = measure_packs(packs, args.frames, args.rounds)
    cells = [[format(r[k], f) if k in r else "" for k, (_, f) in COLUMNS.items()] for r in rows]
    print_table([heading for heading, _ in COLUMNS.values()], cells)
    if "build_s" in rows[-1]:
        print_estimates(*rows[-2:])
    if args.plot:
        plot(rows, args.plot)


if __name__ == "__main__":
    main()
