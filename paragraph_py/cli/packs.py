"""The commands that make and describe packs."""

from __future__ import annotations

import argparse
import json
import os
import sys
from pathlib import Path

from paragraph_py.cli.check import summary
from paragraph_py.cli.output import counted, say
from paragraph_py.errors import PackError, ParagraphError
from paragraph_py.options import DEFAULT_METHOD, DETAILS, METHODS


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _check_output(path: Path) -> None:
    """Refuse, before the work, a place that cannot take a pack or that holds something else."""
    from paragraph_py.pack.container import MAGIC

    try:
        if not path.parent.is_dir():
            raise PackError(f"{path}: its folder does not exist; make it, or choose another.")
        if not path.exists():
            return
        with path.open("rb") as file:
            start = file.read(len(MAGIC))
    except OSError as error:
        raise PackError(f"{path}: cannot be written ({error.strerror}); name a file.") from error
    if not (start == MAGIC or path.suffix == ".pack" or (not start and path.is_file())):
        raise PackError(f"{path}: is not a pack, and would be lost; name another output file.")


def _index(args: argparse.Namespace) -> int:
    from tqdm import tqdm

    from paragraph_py.api import index

    if args.method != DEFAULT_METHOD and args.detail != "standard":
        raise ParagraphError(f"--method {args.method} has no levels of detail; leave out --detail.")
    _check_output(args.output)
    with tqdm(unit=" pages", desc="Indexing", disable=None, leave=False) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        pack = index(
            args.inputs, detail=args.detail, method=args.method, jobs=args.jobs, progress=progress
        )
    pack.save(args.output)
    contents = f"{counted(len(pack), 'page')} of {counted(len(pack.documents), 'document')}"
    say(f"{args.output}: {contents}, {args.output.stat().st_size:,} bytes.", sys.stderr)
    say(summary(pack.store), sys.stderr)
    return 0


def _info(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack

    pack = Pack.open(args.pack)
    sizes = pack.store.sizes()
    if args.json:
        documents = [{"name": d.name, "title": d.title, "pages": d.pages} for d in pack.documents]
        facts = {"pages": len(pack), "documents": documents, "bytes": sizes}
        print(json.dumps(facts | {"detail": pack.store.detail, "method": pack.method}))
        return 0
    kind = f"{pack.store.detail} detail" if pack.method == DEFAULT_METHOD else pack.method
    say(f"{args.pack}: {counted(len(pack), 'page')}, {kind}")
    for role, size in sizes.items():
        if size:
            say(f"  {role}: {size:,} bytes, {size // max(len(pack), 1):,} a page")
    for document in pack.documents:
        say(f"  {document.name}: {counted(document.pages, 'page')}, {document.title}")
    return 0


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    """Add `index` and `info`."""
    index = commands.add_parser("index", help="make a pack of PDFs, images and folders of them")
    index.add_argument("inputs", nargs="+", metavar="INPUT")
    index.add_argument("-o", "--output", required=True, type=Path, metavar="PACK")
    index.add_argument(
        "--detail",
        choices=DETAILS,
        default="standard",
        help="compact is half the size; fine also finds a few lines seen from close by",
    )
    index.add_argument(
        "--method",
        choices=METHODS,
        default=DEFAULT_METHOD,
        help="default %(default)s; the others are the dissertation's, and need scikit-image",
    )
    index.add_argument(
        "--jobs",
        type=_positive,
        default=_cores(),
        metavar="N",
        help="processes (default: all cores)",
    )
    index.set_defaults(run=_index)

    info = commands.add_parser("info", help="list a pack's documents and sizes")
    info.add_argument("pack", metavar="PACK")
    info.add_argument("--json", action="store_true", help="print one JSON object")
    info.set_defaults(run=_info)
