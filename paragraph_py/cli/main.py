"""The `paragraph` command: its arguments, and how errors leave it."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from paragraph_py.cli import check, export, find, hosting, hotspots, packs, pen
from paragraph_py.cli.output import BAD_INPUT, checked_output, complain
from paragraph_py.errors import ParagraphError

INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports those signals


def _named(text: str) -> str:
    """An unset shell variable gives an empty name, which a path would take for this folder."""
    if not text:
        raise argparse.ArgumentTypeError("it is empty")
    return text


class _Parser(argparse.ArgumentParser):
    """Refuses an empty path, or any empty positional argument. Each command's is one too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("type", Path, lambda text: Path(_named(text)))

    def add_argument(self, *names: Any, **options: Any) -> argparse.Action:
        if not names[0].startswith("-"):
            options.setdefault("type", _named)
        return super().add_argument(*names, **options)

    def error(self, message: str) -> NoReturn:
        raise ParagraphError(f"{message}; see `{self.prog} --help`.")


def _run(argv: Sequence[str] | None) -> int:
    parser = _Parser(prog="paragraph", description="Recognise printed pages through a camera.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (packs, find, check, hotspots, pen, export, hosting):
        module.add_commands(commands)
    # The engine's matrices are tiny: BLAS threads only fight the indexing processes for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with checked_output():
        args = parser.parse_args(argv)
        return int(args.run(args))


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and give its exit status."""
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
        complain(problem)
    return BAD_INPUT
