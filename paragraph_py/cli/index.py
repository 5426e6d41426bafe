"""The `index` command, which makes a pack or adds to one."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.arguments import StorePaths, integer, usable_cores
from paragraph_py.cli.check import check_summary
from paragraph_py.cli.output import BAD_INPUT, print_status
from paragraph_py.cli.packs import print_written, printing_warnings
from paragraph_py.errors import ParagraphError
from paragraph_py.options import DEFAULT_METHOD, DETAILS, METHODS
from paragraph_py.pack.limits import PAGE_SECONDS

if TYPE_CHECKING:
    from paragraph_py.api import Pack
    from paragraph_py.cli.arguments import Commands

MAX_CHECKED_PAGES = 20_000  # a larger pack is checked only when asked, since that takes a while


def _prompt_for_password(path: Path) -> str | None:
    from getpass import getpass

    print_status(f"{path} needs a password.")
    try:
        return getpass()
    except EOFError:
        return None


def _index_with_progress(args: argparse.Namespace) -> Pack:
    from tqdm import tqdm

    from paragraph_py.api import index

    with (
        printing_warnings(),
        tqdm(unit=" pages", desc="Indexing", disable=None, leave=False) as bar,
    ):

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)
            if done == total:
                bar.set_description("Writing")

        def report(line: str) -> None:
            bar.clear()
            print_status(line)

        return index(
            args.inputs,
            detail=args.detail,
            method=args.method,
            jobs=args.jobs,
            progress=progress,
            text=args.text,
            language=args.language,
            password=args.password
            or (_prompt_for_password if sys.stdin and sys.stdin.isatty() else None),
            output=args.output,
            add=args.add,
            keep_earlier=args.keep_earlier,
            scheduler=args.scheduler,
            page_seconds=args.page_seconds,
            report=report,
        )


def _run_index(args: argparse.Namespace) -> int:
    from paragraph_py.indexing.checking.missing_text import missing_text_notices
    from paragraph_py.indexing.jobs.job import FilesError

    if args.method not in (None, DEFAULT_METHOD) and args.detail not in (None, "standard"):
        raise ParagraphError(f"--method {args.method} has no levels of detail; leave out --detail.")
    if args.scheduler is not None:
        import logging

        logging.disable()  # Dask logs a traceback for each failure that we explain in a line
    try:
        pack = _index_with_progress(args)
    except FilesError as failure:
        for error in failure.errors:
            print_status(f"paragraph: {error}{failure.outcome * (error is failure.errors[-1])}")
        return BAD_INPUT
    for notice in missing_text_notices(pack.store):
        print_status(f"paragraph: {notice}")
    print_written(args.output, pack)
    if len(pack) <= MAX_CHECKED_PAGES:
        print_status(check_summary(pack.store))
    return 0


def add_commands(commands: Commands) -> None:
    index = commands.add_parser("index", help="make a pack of PDFs, images and folders of them")
    index.set_defaults(run=_run_index)
    index.add_argument("inputs", nargs="+", action=StorePaths, metavar="INPUT")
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
        type=integer(1),
        default=usable_cores(),
        metavar="N",
        help="processes (default: all cores)",
    )
    index.add_argument("--scheduler", metavar="ADDRESS", help="read the files on a Dask cluster")
    index.add_argument(
        "--page-seconds",
        type=integer(1),
        default=PAGE_SECONDS,
        metavar="N",
        help="give up on a file if one page takes longer (default %(default)s)",
    )
