"""The argument parser, and the argument types that several commands use."""

from __future__ import annotations

import argparse
import glob
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from paragraph_py.errors import ParagraphError

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction[argparse.ArgumentParser]

SHELL_EXPANDS_WILDCARDS = os.name != "nt"


def _non_empty(text: str) -> str:
    """Refuse the empty name that an unset shell variable gives, which `Path` takes for "."."""
    if not text:
        raise argparse.ArgumentTypeError("it is empty")
    return text


class Parser(argparse.ArgumentParser):
    """Raises `ParagraphError` for a mistake, including an empty path or positional argument."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("type", Path, lambda text: Path(_non_empty(text)))

    def add_argument(self, *names: Any, **options: Any) -> argparse.Action:
        if not names[0].startswith("-"):
            options.setdefault("type", _non_empty)
        return super().add_argument(*names, **options)

    def error(self, message: str) -> NoReturn:
        raise ParagraphError(f"{message}; see `{self.prog} --help`.")


class StorePaths(argparse.Action):
    """Stores a list of paths. On Windows it expands `*` and `?`, since the shells there do not."""

    def __call__(
        self, parser: Any, namespace: argparse.Namespace, values: Any, option: str | None = None
    ) -> None:
        if not SHELL_EXPANDS_WILDCARDS:
            values = [type(value)(path) for value in values for path in _expand(str(value))]
        setattr(namespace, self.dest, values)


def _expand(pattern: str) -> Sequence[str]:
    """Return the paths that match. A pattern that matches none stays, to be reported as missing."""
    # Brackets are common in file names, and are no wildcard on Windows.
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]  # noqa: PTH207


def integer(least: int, most: int | None = None) -> Callable[[str], int]:
    """Return an argument type for a whole number within inclusive limits."""

    def parse(text: str) -> int:
        if text.isdecimal() and int(text) >= least and (most is None or int(text) <= most):
            return int(text)
        kind = (
            f"whole number above {least - 1}" if most is None else f"number from {least} to {most}"
        )
        raise argparse.ArgumentTypeError(f"{text!r} is not a {kind}")

    return parse


def usable_cores() -> int:
    """Return how many processes can run at once."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
