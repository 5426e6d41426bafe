"""Time every feature through each interface that has it, at the usual size and at ten times that.

Run it in build_tools/, as `python -m bench.everything [NAME...]`. The inputs are generated, and the
photographs are simulated. In the table, "growth" is the large time over the small one, and "job" is
how much the work itself grows. "!" marks a growth of over 1.5 times the job's. "v OpenCV" is
OpenCV's time over ours, small and large, so above 1 we are faster. A command that reads one image
is not compared with OpenCV, since its time is mostly Python's start.
"""

import argparse
import os
import sys
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from bench.features.cases import Case
    from bench.features.workload import Workload


class Feature(NamedTuple):
    scaled: str  # what the scale multiplies in its input
    job_grows: bool = True  # False if its time should not depend on that


BASELINE = "opencv"
# Each is a module of bench/features/, whose CASES has a function for each feature that it offers.
INTERFACES = ("library", "cli", "browser", "studio", "server", BASELINE)
FEATURES = {
    "help": Feature("nothing", job_grows=False),
    "index": Feature("documents"),
    "index fine": Feature("documents"),
    "index images": Feature("scanned pages"),
    "index pictures": Feature("pages of pictures"),
    "index forms": Feature("near-duplicate pages"),
    "index links": Feature("links on a page"),
    "add": Feature("documents in the pack"),
    "merge": Feature("documents"),
    "remove": Feature("documents"),
    "title": Feature("documents"),
    "edition pages": Feature("pages, with --keep-earlier"),
    "edition hotspots": Feature("hotspots to map"),
    "edition marks": Feature("marks to map"),
    "open": Feature("documents"),
    "check": Feature("documents"),
    "check forms": Feature("near-duplicate pages"),
    "info": Feature("documents"),
    "find": Feature("documents", job_grows=False),
    "find photo": Feature("pixels"),
    "find picture": Feature("pages of pictures", job_grows=False),
    "find spread": Feature("documents", job_grows=False),
    "find form": Feature("near-duplicate pages", job_grows=False),
    "find unknown": Feature("documents", job_grows=False),
    "words": Feature("documents", job_grows=False),
    "pose": Feature("frames"),
    "flatten": Feature("pixels"),
    "flatten pdf": Feature("scans"),
    "hotspots": Feature("hotspots"),
    "hotspots list": Feature("hotspots"),
    "model": Feature("triangles"),
    "site": Feature("documents"),
    "site settings": Feature("documents"),
    "site originals": Feature("documents"),
    "site strings": Feature("nothing", job_grows=False),
    "site qr": Feature("nothing", job_grows=False),
    "site serve": Feature("documents"),
    "visit": Feature("documents", job_grows=False),
    "visit language": Feature("documents", job_grows=False),
    "visit original": Feature("pages", job_grows=False),
    "offline save": Feature("pages"),
    "offline update": Feature("pages"),
    "offline add": Feature("documents"),
    "tracking": Feature("frames"),
    "tracking picture": Feature("frames"),
    "tracking spread": Feature("frames"),
    "pen": Feature("frames a stroke"),
    "import marks": Feature("marks"),
    "export svg": Feature("marks"),
    "export pdf": Feature("marks"),
    "export stroke": Feature("points a stroke"),
    "search": Feature("documents", job_grows=False),
    "search picture": Feature("pages of pictures", job_grows=False),
}
MAX_RUNS = 3  # of a case, whose best time counts
REPEAT_SECONDS = 0.4  # a case is not repeated once it has taken this long in all
SUSPECT_GROWTH = 1.5  # times the job's growth

CaseKey = tuple[str, str]  # a feature and an interface
Times = dict[CaseKey, list[float]]  # seconds at the small scale and at the large one


def best_time(case: "Case", workload: "Workload") -> float:
    """Return a case's best time in seconds. Repeats leave out imports and cold caches."""
    runs: list[float] = []
    while len(runs) < MAX_RUNS and sum(runs) < REPEAT_SECONDS:
        runs.append(case(workload))
    return min(runs)


def select_cases(names: list[str]) -> dict[CaseKey, "Case"]:
    """Return the cases of the named features and interfaces. Naming none of either means all."""
    interfaces = [each for each in INTERFACES if each in names] or INTERFACES
    features = [each for each in FEATURES if {each, each.split()[0]} & {*names}] or FEATURES
    cases = {each: import_module(f"bench.features.{each}").CASES for each in interfaces}
    return {
        (feature, interface): cases[interface][feature]
        for feature in features
        for interface in interfaces
        if feature in cases[interface]
    }


def time_cases(cases: dict[CaseKey, "Case"], large_scale: int) -> Times:
    from bench.features.workload import Workload

    times: Times = {key: [] for key in cases}
    with TemporaryDirectory() as folder:
        for scale in (1, large_scale):
            with ExitStack() as stack:
                workload = Workload(Path(folder), scale, stack)
                for key, case in cases.items():
                    times[key].append(seconds := best_time(case, workload))
                    print(f"x{scale} {', '.join(key)}: {seconds:.3f} s", file=sys.stderr)
    return times


def print_table(times: Times, scale: int) -> None:
    row = "{:16} {:8} {:>10} {:>10} {:>7} {:>4} {:1} {:>13}  {}".format
    print(row("feature", "in", "small ms", "large ms", "growth", "job", "", "v OpenCV", "more"))
    for (name, interface), (small, large) in times.items():
        feature, growth, ratios = FEATURES[name], large / small, ""
        job_growth = scale if feature.job_grows else 1
        baseline = times.get((name, BASELINE))
        if baseline and interface != BASELINE and (interface != "cli" or name.startswith("index")):
            ratios = f"{baseline[0] / small:.1f} {baseline[1] / large:6.1f}"
        figures = f"{1000 * small:,.1f}", f"{1000 * large:,.1f}", f"{growth:.1f}", job_growth
        warning = "!" if growth > SUSPECT_GROWTH * job_growth else ""
        print(row(name, interface, *figures, warning, ratios, feature.scaled))


def main() -> None:
    groups = [name.split()[0] for name in FEATURES]
    known = [*dict.fromkeys([*FEATURES, *groups]), *INTERFACES]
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
    print_table(time_cases(select_cases(args.names), args.scale), args.scale)
    print(f"All in {time.perf_counter() - start:.0f} s.", file=sys.stderr)


if __name__ == "__main__":
    main()
