"""The commands that make, edit and describe packs."""

from __future__ import annotations

import argparse
import json
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.check import summary
from paragraph_py.cli.output import BAD_INPUT, counted, say
from paragraph_py.errors import ParagraphError
from paragraph_py.options import DEFAULT_METHOD, DETAILS, METHODS
from paragraph_py.pack.limits import PAGE_SECONDS

if TYPE_CHECKING:
    from paragraph_py.api import Pack

SUMMARY_PAGES = 20_000  # a larger pack is checked only when asked, since that takes a while


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _tell(line: str) -> None:
    say(line, sys.stderr)


def _ask_password(path: Path) -> str | None:
    from getpass import getpass

    _tell(f"{path} needs a password.")
    try:
        return getpass()
    except EOFError:
        return None


@contextmanager
def _noting() -> Iterator[None]:
    """Print the library's warnings as plain lines, once any progress bar has gone."""
    from paragraph_py.indexing.updating.notices import PackWarning
    from paragraph_py.sources.problems import FontWarning, SkippedFilesWarning, TextWithheldWarning

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        for category in (FontWarning, PackWarning, SkippedFilesWarning, TextWithheldWarning):
            warnings.simplefilter("always", category)
        try:
            yield
        finally:
            for warning in caught:
                _tell(f"paragraph: {warning.message}")


def _written(path: Path, pack: Pack) -> None:
    names = {document.name for document in pack.documents}
    contents = f"{counted(len(pack), 'page')} of {counted(len(names), 'document')}"
    _tell(f"{path}: {contents}, {path.stat().st_size:,} bytes.")


def _run_index(args: argparse.Namespace) -> Pack:
    from tqdm import tqdm

    from paragraph_py.api import index

    with _noting(), tqdm(unit=" pages", desc="Indexing", disable=None, leave=False) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)
            if done == total:
                bar.set_description("Writing")

        def report(line: str) -> None:
            bar.clear()
            _tell(line)

        return index(
            args.inputs,
            detail=args.detail,
            method=args.method,
            jobs=args.jobs,
            progress=progress,
            text=args.text,
            language=args.language,
            password=args.password or (_ask_password if sys.stdin and sys.stdin.isatty() else None),
            output=args.output,
            add=args.add,
            keep_earlier=args.keep_earlier,
            scheduler=args.scheduler,
            page_seconds=args.page_seconds,
            report=report,
        )


def _index(args: argparse.Namespace) -> int:
    from paragraph_py.indexing.checking.missing_text import missing_text_notices
    from paragraph_py.indexing.jobs.job import FilesError

    if args.method not in (None, DEFAULT_METHOD) and args.detail not in (None, "standard"):
        raise ParagraphError(f"--method {args.method} has no levels of detail; leave out --detail.")
    if args.scheduler is not None:
        import logging

        logging.disable()  # Dask logs a traceback for each failure that we explain in a line
    try:
        pack = _run_index(args)
    except FilesError as failure:
        for error in failure.errors:
            _tell(f"paragraph: {error}{failure.outcome * (error is failure.errors[-1])}")
        return BAD_INPUT
    for notice in missing_text_notices(pack.store):
        _tell(f"paragraph: {notice}")
    _written(args.output, pack)
    if len(pack) <= SUMMARY_PAGES:
        _tell(summary(pack.store))
    return 0


def _merge(args: argparse.Namespace) -> int:
    from paragraph_py.api import merge

    with _noting():
        pack = merge(args.packs, output=args.output, report=_tell)
    _written(args.output, pack)
    return 0


def _remove(args: argparse.Namespace) -> int:
    from paragraph_py.api import remove

    with _noting():
        pack = remove(args.pack, args.documents, report=_tell)
    _written(args.pack, pack)
    return 0


def _title(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack
    from paragraph_py.pack.atomic import locked

    with locked(args.pack):
        pack = Pack.open(args.pack)
        pack.set_title(args.document, args.title)
        pack.save(args.pack)
    _written(args.pack, pack)
    return 0


def _info(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack

    pack = Pack.open(args.pack)
    sizes = pack.store.sizes()
    if args.json:
        documents = [
            {"name": d.name, "title": d.title, "pages": d.pages}
            | ({"language": d.language} if d.language else {})
            | ({"earlier": True} if d.earlier else {})
            for d in pack.documents
        ]
        facts = {"pages": len(pack), "documents": documents, "bytes": sizes}
        print(json.dumps(facts | {"detail": pack.store.detail, "method": pack.method}))
        return 0
    kind = f"{pack.store.detail} detail" if pack.method == DEFAULT_METHOD else pack.method
    say(f"{args.pack}: {counted(len(pack), 'page')}, {kind}")
    for role, size in sizes.items():
        if size:
            say(f"  {role}: {size:,} bytes, {size // max(len(pack), 1):,} a page")
    for document in pack.documents:
        pages = counted(document.pages, "page") + " of an earlier edition" * document.earlier
        language = f" in {document.language}" if document.language else ""
        say(f"  {document.name}: {pages}{language}, {document.title}")
    return 0


def _add_index_arguments(index: argparse.ArgumentParser) -> None:
    index.add_argument("inputs", nargs="+", metavar="INPUT")
    index.add_argument("-o", "--output", required=True, type=Path, metavar="PACK")
    index.add_argument(
        "--add",
        action="store_true",
        help="keep what PACK has, at its detail; skip unchanged files, and replace changed ones",
    )
    index.add_argument(
        "--keep-earlier",
        action="store_true",
        help="keep the pages that a new version changes or drops, so printed copies still scan",
    )
    index.add_argument(
        "--text",
        action=argparse.BooleanOptionalAction,
        help="keep the words of PDFs (default: unless they need a password; with --add, as PACK)",
    )
    index.add_argument(
        "--language", metavar="CODE", help="of these files, such as de (default: each PDF's own)"
    )
    index.add_argument("--password", help="for PDFs that need one; at a terminal it is asked for")
    index.add_argument(
        "--detail",
        choices=DETAILS,
        help="default standard; compact is half the size; fine also finds a few lines close by",
    )
    index.add_argument(
        "--method",
        choices=METHODS,
        help=f"default {DEFAULT_METHOD}; the dissertation's others need scikit-image",
    )
    index.add_argument(
        "--jobs",
        type=_positive,
        default=_cores(),
        metavar="N",
        help="processes (default: all cores)",
    )
    index.add_argument("--scheduler", metavar="ADDRESS", help="read the files on a Dask cluster")
    index.add_argument(
        "--page-seconds",
        type=_positive,
        default=PAGE_SECONDS,
        metavar="N",
        help="give up on a file if one page takes longer (default %(default)s)",
    )


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    """Add `index`, `merge`, `remove`, `title` and `info`."""
    index = commands.add_parser("index", help="make a pack of PDFs, images and folders of them")
    _add_index_arguments(index)
    index.set_defaults(run=_index)

    merge = commands.add_parser("merge", help="make one pack of several, without their PDFs")
    merge.add_argument("packs", nargs="+", metavar="PACK")
    merge.add_argument("-o", "--output", required=True, type=Path, metavar="PACK")
    merge.set_defaults(run=_merge)

    remove = commands.add_parser("remove", help="take documents out of a pack")
    remove.add_argument("pack", type=Path, metavar="PACK")
    remove.add_argument("documents", nargs="+", metavar="DOCUMENT", help="as `info` names it")
    remove.set_defaults(run=_remove)

    title = commands.add_parser("title", help="give a document the title that readers see")
    title.add_argument("pack", type=Path, metavar="PACK")
    title.add_argument("document", metavar="DOCUMENT", help="as `info` names it")
    title.add_argument("title", type=str, metavar="TEXT", help="if empty, the file's own")
    title.set_defaults(run=_title)

    info = commands.add_parser("info", help="list a pack's documents and sizes")
    info.add_argument("pack", metavar="PACK")
    info.add_argument("--json", action="store_true", help="print one JSON object")
    info.set_defaults(run=_info)
