"""The file that a pack is written to."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from paragraph_py.errors import PackError
from paragraph_py.pack import container
from paragraph_py.pack.atomic import explain_write_errors, locked
from paragraph_py.pack.store import Store

if TYPE_CHECKING:
    from paragraph_py.indexing.building.builder import PackBuilder
    from paragraph_py.indexing.recipe import Recipe

FilePath = str | os.PathLike[str]


def check_output(path: FilePath) -> None:
    """Raise `PackError` if a path cannot take a pack, or holds some other file that it would lose.

    Call this before the work starts, so that none is wasted.
    """
    path = Path(path)
    try:
        if not path.parent.is_dir():
            raise PackError(f"{path}: its folder does not exist; make it, or choose another.")
        if not path.exists():
            return
        if not path.is_file():
            raise PackError(f"{path}: is a folder or a device; name a file.")
        with path.open("rb") as file:
            start = file.read(len(container.MAGIC))
    except OSError as error:
        raise PackError(f"{path}: cannot be written ({error.strerror}); name a file.") from error
    if not (start in (container.MAGIC, b"") or path.suffix == ".pack"):
        raise PackError(f"{path}: is not a pack, and would be lost; name another output file.")


def has_content(path: FilePath) -> bool:
    """Return whether a file exists and is not empty."""
    return Path(path).exists() and Path(path).stat().st_size > 0


def open_existing(path: FilePath) -> Store | None:
    """Open the pack that an output file holds, or return None if there is none yet."""
    check_output(path)
    return Store.open(path) if has_content(path) else None


@contextmanager
def build_on_disk(recipe: Recipe, path: FilePath) -> Iterator[PackBuilder]:
    """Yield a builder that works in temporary files, and write its pack if the block succeeds."""
    folder = Path(os.path.realpath(path)).parent  # the system's own may be small, or be in memory
    with locked(path), explain_write_errors(path), ExitStack() as files:
        builder = recipe.new_builder(lambda: files.enter_context(TemporaryFile(dir=folder)))
        yield builder
        container.write(path, builder.finish())
