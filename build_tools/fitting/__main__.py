"""Learn one of the engine's data files from the accuracy benchmark, and write it in place."""

import argparse

from accuracy.workspace import Workspace
from fitting import projection, verifier

FITS = {"verifier": verifier.fit, "projection": projection.fit}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="dev.py fit", description=__doc__)
    parser.add_argument("file", choices=list(FITS))
    Workspace.add_options(parser)
    args = parser.parse_args()
    FITS[args.file](Workspace.of(args))
