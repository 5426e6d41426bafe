"""Checks that an export overwrites only an earlier export, and never any other file."""

from __future__ import annotations

import os
import re
from contextlib import closing, suppress
from pathlib import Path

from paragraph_py.errors import ParagraphError
from paragraph_py.marks.file import read_marks
from paragraph_py.marks.mark import KINDS, MarksError
from paragraph_py.pack.atomic import explain_write_errors

FilePath = str | os.PathLike[str]

SVG_HEADER_BYTES = 1 << 16  # an exported SVG's first mark comes within these
_EXPORTED_SVG = re.compile(
    rf'<title>[^<]*, page [^<]*</title>.*?<g class="({"|".join(KINDS)})"'.encode(), re.DOTALL
)


def check_distinct(output: FilePath, original: FilePath) -> None:
    """Raise `MarksError` if the output is the original, through any link or spelling."""
    try:
        # `realpath` first, as writing does: it gets past a folder that is missing before "..".
        same = Path(os.path.realpath(output)).samefile(original)
    except OSError:  # one of them is missing, which is reported when it is opened
        return
    if same:
        raise MarksError(f"{output}: would overwrite {original}; name another output file.")


def _is_export(path: Path, suffix: str, password: str | None) -> bool:
    if suffix == ".svg":
        with path.open("rb") as file:
            return bool(_EXPORTED_SVG.search(file.read(SVG_HEADER_BYTES)))
    with suppress(ParagraphError):
        if suffix == ".json":
            read_marks(path)
            return True
        from paragraph_py.marks.annotations import has_exported_marks
        from paragraph_py.sources.pdf.source import PdfSource

        with closing(PdfSource(path, password)) as source:
            return has_exported_marks(source.pdf)
    return False


def check_replaceable(path: FilePath, suffix: str, password: str | None = None) -> None:
    """Raise `MarksError` if `path` holds anything but an export in the format of `suffix`."""
    target = Path(os.path.realpath(path))
    with explain_write_errors(path):
        if target.is_file() and target.stat().st_size and not _is_export(target, suffix, password):
            raise MarksError(
                f"{path}: is not an earlier export, and would be lost; name another output file."
            )
