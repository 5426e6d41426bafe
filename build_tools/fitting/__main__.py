"""Learn one of the engine's data files from the accuracy benchmark, and write it in place."""

import argparse
from pathlib import Path

from accuracy.workspace import Workspace
from fitting import network, projection, verifier
from fitting.examples import benchmark_examples

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="dev.py fit", description=__doc__)
    parser.add_argument("file", choices=("verifier", "network", "projection"))
    parser.add_argument("--earlier", type=Path, help="the corpus's pack in format 2, to fit to too")
    Workspace.add_options(parser)
    args = parser.parse_args()
    if args.file == "projection":
        projection.fit(Workspace.of(args))
    else:
        write = verifier.write if args.file == "verifier" else network.write
        write(benchmark_examples(Workspace.of(args), args.earlier))
