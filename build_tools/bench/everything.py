"""Time every feature through each interface that has it, at the usual size and at ten times that.

Run it in build_tools/, as `python -m bench.everything [NAME...]`. The inputs are generated, and the
pictures simulated. "growth" is the large time over the small; "job" is how much the work itself
grows, and "!" marks a growth of over 1.5 times that. "v OpenCV" is OpenCV's time over ours, small
and large, so above 1 we are the quicker; a command is not compared with it for one picture.
"""

import argparse
import os
import sys
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bench.features.cases import Case
    from bench.features.workload import Workload

PEER = "opencv"
INTERFACES = ("library", "cli", "browser", "studio", "server", PEER)
# What the scale multiplies in each feature's input, and whether its job grows with that.
FEATURES = {
    "help": ("nothing", False),
    "index": ("documents", True),
    "index links": ("links on a page", True),
    "add": ("documents there", True),
    "merge": ("documents", True),
    "remove": ("documents", True),
    "open": ("documents", True),
    "check": ("documents", True),
    "info": ("documents", True),
    "find": ("documents", False),
    "find photo": ("pixels", True),
    "words": ("documents", False),
    "hotspots": ("hotspots", True),
    "site": ("documents", True),
    "tracking": ("frames", True),
    "pen": ("frames a stroke", True),
    "export svg": ("marks", True),
    "export pdf": ("marks", True),
    "export stroke": ("points a stroke", True),
    "search": ("documents", False),
}
RUNS, RUNS_SECONDS = 3, 0.4  # the best of so many, if they take no longer than this
SUSPECT = 1.5  # times the job's growth

Times = dict[tuple[str, str], list[float]]  # seconds at each scale, by feature and interface


def best(case: "Case", work: "Workload") -> float:
    """Seconds. The first quick run pays for imports and caches, which the later ones leave out."""
    runs: list[float] = []
    while len(runs) < RUNS and sum(runs) < RUNS_SECONDS:
        runs.append(case(work))
    return min(runs)


def chosen(names: list[str]) -> dict[tuple[str, str], "Case"]:
    """The cases of the features and of the interfaces that are named; of all, where none is."""
    interfaces = [each for each in INTERFACES if each in names] or INTERFACES
    features = [each for each in FEATURES if {each, each.split()[0]} & {*names}] or FEATURES
    cases = {each: import_module(f"bench.features.{each}").CASES for each in interfaces}
    return {
        (feature, interface): cases[interface][feature]
        for feature in features
        for interface in interfaces
        if feature in cases[interface]
    }


def measure(cases: dict[tuple[str, str], "Case"], scale: int) -> Times:
    from bench.features.workload import Workload

    times: Times = {key: [] for key in cases}
    with TemporaryDirectory() as folder:
        for each in (1, scale):
            with ExitStack() as stack:
                work = Workload(Path(folder), each, stack)
                for key, case in cases.items():
                    times[key].append(seconds := best(case, work))
                    print(f"x{each} {', '.join(key)}: {seconds:.3f} s", file=sys.stderr)
    return times


def report(times: Times, scale: int) -> None:
    row = "{:14} {:8} {:>10} {:>10} {:>7} {:>4} {:1} {:>13}  {}".format
    print(row("feature", "in", "small ms", "large ms", "growth", "job", "", "v OpenCV", "more"))
    for (feature, interface), (small, large) in times.items():
        more, grows = FEATURES[feature]
        growth, job, ratios = large / small, scale if grows else 1, ""
        peer = times.get((feature, PEER))
        if peer and interface != PEER and (interface != "cli" or feature == "index"):
            ratios = f"{peer[0] / small:.1f} {peer[1] / large:6.1f}"
        figures = f"{1000 * small:,.1f}", f"{1000 * large:,.1f}", f"{growth:.1f}", job
        print(row(feature, interface, *figures, "!" * (growth > SUSPECT * job), ratios, more))


def main() -> None:
    known = [*FEATURES, "export", *INTERFACES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these: {', '.join(known)}")
    parser.add_argument("--scale", type=int, default=10, help="of the large inputs")
    args = parser.parse_args()
    if unknown := {*args.names} - {*known}:
        parser.error(f"no feature or interface is called {min(unknown)}")
    if args.scale < 2:
        parser.error("--scale is 2 or more")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads: one core for all
    start = time.perf_counter()
    report(measure(chosen(args.names), args.scale), args.scale)
    print(f"All in {time.perf_counter() - start:.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    main()
