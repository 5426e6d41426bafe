"""Measure `Pen` on simulated handwriting over random pages of some PDFs, which a `fine` pack holds.

Each stroke has its own shape, speed, tilt and height. The pen wobbles, its cone is in view, its ink
lies over the print, and each frame is smeared by its motion.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from bench.simulators import handwriting, pdfs
from paragraph_py import Pack, Pen

PIXELS_PER_MM = 19  # as the pen's camera sees the paper
MIN_INK = 0.05  # share of the paper round a stroke that is inked, since people write on print


def simulate_strokes(pack: Pack, paths: list[Path], seed: int) -> Iterator[tuple[Path, int, Any]]:
    """Yield endless strokes, each with its PDF and page number, taking the shapes in turn."""
    rng, pages = np.random.default_rng(seed), {each.name: each.pages for each in pack.documents}
    while True:
        for shape in handwriting.SHAPES.values():
            while True:
                path = paths[rng.integers(len(paths))]
                page = int(rng.integers(pages[path.name])) + 1
                sheet, shares = pdfs.printed(path, page, PIXELS_PER_MM), rng.uniform(0.2, 0.8, 2)
                x, y = (shares * sheet.grey.shape[::-1]).astype(int)
                if (sheet.grey[y - 200 : y + 200, x - 200 : x + 200] < 128).mean() > MIN_INK:
                    break
            yield path, page, handwriting.Writing(
                sheet,
                shape + shares * sheet.size,
                speed=rng.uniform(20, 45),
                span=rng.uniform(29, 37),
                tilt=rng.uniform(15, 36),
                turn=rng.uniform(0, 360),
                towards=rng.uniform(0, 360),
                seed=int(rng.integers(1 << 30)),
            )  # fmt: skip


def plot_examples(examples: list[tuple[Any, list[Any]]], out: Path) -> None:
    """Save a picture of each stroke's true path above the captured one."""
    from matplotlib import pyplot

    figure, axes = pyplot.subplots(2, len(examples), figsize=(2.4 * len(examples), 2.9))
    for column, (writing, strokes) in zip(axes.T, examples):
        (width, height), (x, y) = writing.sheet.size, writing.path.mean(axis=0)
        for axis, lines in zip(column, ([writing.path], [stroke.points for stroke in strokes])):
            axis.imshow(writing.sheet.grey, "gray", extent=(0, width, height, 0), alpha=0.3)
            for line in lines:
                axis.plot(*line.T, color="#0b6e5c" if axis is column[0] else "#c2410c")
            axis.set(xlim=(x - 58, x + 58), ylim=(y + 30, y - 30), xticks=[], yticks=[])
    axes[0, 0].set_ylabel("true path")
    axes[1, 0].set_ylabel("captured")
    figure.tight_layout(pad=0.4)
    figure.savefig(out, dpi=80)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("pdfs", nargs="+", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--strokes", type=int, default=40)
    parser.add_argument("--picture", type=Path, help="draw the first stroke of each shape")
    args = parser.parse_args()

    pack, rows = Pack.open(args.pack), []
    examples: list[Any] = []
    tracked_ms: list[float] = []
    searched_ms: list[float] = []
    for _, (path, page, writing) in zip(
        range(args.strokes), simulate_strokes(pack, args.pdfs, args.seed)
    ):
        pen = Pen(pack)
        for frame_time, frame in writing.frames():
            start = time.perf_counter()
            found = pen.update(frame, time=frame_time)
            durations = tracked_ms if found else searched_ms
            durations.append(1000 * (time.perf_counter() - start))
        on_true_page = [
            each for each in pen.strokes if (each.document, each.page) == (path.name, page)
        ]
        rows.append(
            (
                *handwriting.measure_strokes(on_true_page, writing.path),
                len(on_true_page),
                len(pen.strokes) - len(on_true_page),
            )
        )
        if rows[-1][1] < 0.97 or rows[-1][2:] != (1, 0):
            print(f"{path.name} page {page}:", np.round(rows[-1], 3), file=sys.stderr)
        if len(examples) < len(handwriting.SHAPES):
            examples.append((writing, on_true_page))
    error, covered, pieces, wrong = np.array(rows).T
    print(f"{np.sqrt(np.nanmean(error**2)):.3f} mm RMS; {covered.mean():.1%} of the path covered")
    print(f"of {len(rows)} strokes, {(pieces == 1).sum()} whole, {(pieces == 0).sum()} not found")
    print(f"{wrong.sum():.0f} on a wrong page")
    print(f"a tracked frame takes {statistics.median(tracked_ms):.1f} ms", end="; ")
    print(f"a searched one {statistics.median(searched_ms or [np.nan]):.1f} ms")
    if args.picture:
        plot_examples(examples, args.picture)


if __name__ == "__main__":
    main()
