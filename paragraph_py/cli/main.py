"""Run one `paragraph` command, and turn any failure into a message and an exit status.

Each command imports what it needs when it runs, so that `--help` and the quick ones start at once.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from paragraph_py.cli import check, export, find, hotspots, index, packs, pen, publish, serve
from paragraph_py.cli.arguments import Parser
from paragraph_py.cli.output import BAD_INPUT, checked_output, print_error
from paragraph_py.errors import ParagraphError

INTERRUPTED, PIPE_CLOSED = 130, 141  # the statuses that a shell gives those signals


def _run(argv: Sequence[str] | None) -> int:
    parser = Parser(prog="paragraph", description="Recognise printed pages through a camera.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (index, packs, find, check, hotspots, pen, export, publish, serve):
        module.add_commands(commands)
    # The engine's matrices are tiny, so BLAS threads would only compete with other processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with checked_output():
        args = parser.parse_args(argv)
        return int(args.run(args))


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    try:
        return _run(argv)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except ParagraphError as error:
        problem = str(error)
    except MemoryError:
        problem = "out of memory; give it less at a time, or more memory."
    except OSError as error:  # from printing, if it names no file
        problem = (
            f"{error.filename}: cannot be used ({error.strerror}); check the path."
            if error.filename
            else f"the output cannot be written ({error.strerror}); send it somewhere else."
        )
    with suppress(OSError), checked_output():
        print_error(problem)
    return BAD_INPUT
