"""Learn one of the engine's data files from the accuracy benchmark, and write it in place."""

import argparse
from pathlib import Path

from accuracy.workspace import Workspace
from fitting import projection, verifier

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="dev.py fit", description=__doc__)
    parser.add_argument("file", choices=("verifier", "projection"))
    parser.add_argument("--earlier", type=Path, help="the corpus's pack in format 2, to fit to too")
    Workspace.add_options(parser)
    args = parser.parse_args()
    if args.file == "verifier":
        verifier.fit(Workspace.of(args), args.earlier)
    else:
        projection.fit(Workspace.of(args))
