"""The file that a pack is written to."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile

from paragraph_py.errors import PackError
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.pack import container
from paragraph_py.pack.atomic import explain_write_errors, locked


def check_output(path: str | os.PathLike[str]) -> None:
    """Refuse, before the work, a place that cannot take a pack or that holds something else."""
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


FilePath = str | os.PathLike[str]


@contextmanager
def build_on_disk(recipe: Recipe, path: FilePath) -> Iterator[PackBuilder]:
    """Give a draft that works in files beside a pack, and write the pack if the block ends well."""
    folder = Path(os.path.realpath(path)).parent  # /tmp may be small, or be memory
    with locked(path), explain_write_errors(path), ExitStack() as files:
        draft = PackBuilder(
            recipe.scheme, recipe.detail, lambda: files.enter_context(TemporaryFile(dir=folder))
        )
        yield draft
        container.write(path, draft.finish())
