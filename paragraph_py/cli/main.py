"""The `paragraph` command: its arguments, and how errors leave it."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from paragraph_py.cli import check, export, find, hosting, hotspots, packs, pen
from paragraph_py.cli.output import BAD_INPUT, complain
from paragraph_py.errors import ParagraphError

INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports those signals


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ParagraphError(f"{message}; see `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
    parser = _Parser(prog="paragraph", description="Recognise printed pages through a camera.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (packs, find, check, hotspots, pen, export, hosting):
        module.add_commands(commands)
    # The engine's matrices are tiny: BLAS threads only fight the indexing processes for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        args = parser.parse_args(argv)
        return int(args.run(args))
    except ParagraphError as error:
        complain(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
