"""Index a corpus, photograph it with a simulated camera, search every frame and score the answers.

The exit status is 1 if any frame got a wrong page.
"""

import argparse
import sys
from collections.abc import Sequence

from accuracy.frames import SUITES, write_clips
from accuracy.score import score, show
from accuracy.workspace import Workspace
from paragraph_py.options import DETAILS


def measure(work: Workspace, suites: Sequence[str]) -> dict[str, dict[str, float]]:
    """Each suite's figures."""
    table = {}
    for detail in DETAILS:
        if by_suite := work.queries(detail, suites):
            pack = work.pack(detail)
            for name, queries in by_suite.items():
                table[name] = score(queries, [pack.search(query.image) for query in queries])
    return table


def main() -> int:
    parser = argparse.ArgumentParser(prog="dev.py accuracy", description=__doc__)
    Workspace.add_options(parser)
    parser.add_argument("--suites", nargs="*", default=list(SUITES), choices=list(SUITES))
    parser.add_argument("--videos", type=int, default=0, help="also make clips, of 250 MB each")
    parser.add_argument("--film", default="part", choices=list(SUITES), help="the clips' suite")
    args = parser.parse_args()
    work = Workspace.of(args)
    if args.videos:
        folder = work.folder / "clips" / args.film
        write_clips(work.corpus, args.film, folder, args.seed, args.videos)
        print(f"The clips are in {folder}.")
    if table := measure(work, args.suites):
        show(table)
    return int(any(row["wrong"] for row in table.values()))


if __name__ == "__main__":
    sys.exit(main())
