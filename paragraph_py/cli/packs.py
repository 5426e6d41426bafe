"""The commands that edit or describe a pack: `merge`, `remove`, `title` and `info`."""

from __future__ import annotations

import argparse
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.arguments import StorePaths
from paragraph_py.cli.output import pluralise, print_line, print_status
from paragraph_py.options import DEFAULT_METHOD

if TYPE_CHECKING:
    from paragraph_py.api import Pack
    from paragraph_py.cli.arguments import Commands


@contextmanager
def printing_warnings() -> Iterator[None]:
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
                print_status(f"paragraph: {warning.message}")


def print_written(path: Path, pack: Pack) -> None:
    """Say what a pack that has just been written holds."""
    names = {document.name for document in pack.documents}
    contents = f"{pluralise(len(pack), 'page')} of {pluralise(len(names), 'document')}"
    print_status(f"{path}: {contents}, {path.stat().st_size:,} bytes.")


def _run_merge(args: argparse.Namespace) -> int:
    from paragraph_py.api import merge

    with printing_warnings():
        pack = merge(args.packs, output=args.output, report=print_status)
    print_written(args.output, pack)
    return 0


def _run_remove(args: argparse.Namespace) -> int:
    from paragraph_py.api import remove

    with printing_warnings():
        pack = remove(args.pack, args.documents, report=print_status)
    print_written(args.pack, pack)
    return 0


def _run_title(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack
    from paragraph_py.pack.atomic import locked

    with locked(args.pack):
        pack = Pack.open(args.pack)
        pack.set_title(args.document, args.title)
        pack.save(args.pack)
    print_written(args.pack, pack)
    return 0


def _run_info(args: argparse.Namespace) -> int:
    from paragraph_py.pack.store import Store  # not `Pack`, which imports the whole engine

    store = Store.open(args.pack)
    sizes, page_count = store.sizes(), len(store.pages)
    if args.json:
        documents = [
            {"name": d.name, "title": d.title, "pages": d.pages}
            | ({"language": d.language} if d.language else {})
            | ({"earlier": True} if d.earlier else {})
            for d in store.documents
        ]
        summary = {"pages": page_count, "documents": documents, "bytes": sizes}
        print(json.dumps(summary | {"detail": store.detail, "method": store.method}))
        return 0
    kind = f"{store.detail} detail" if store.method == DEFAULT_METHOD else store.method
    print_line(f"{args.pack}: {pluralise(page_count, 'page')}, {kind}")
    for role, size in sizes.items():
        if size:
            print_line(f"  {role}: {size:,} bytes, {size // max(page_count, 1):,} a page")
    for document in store.documents:
        pages = pluralise(document.pages, "page") + " of an earlier edition" * document.earlier
        language = f" in {document.language}" if document.language else ""
        print_line(f"  {document.name}: {pages}{language}, {document.title}")
    return 0


def add_commands(commands: Commands) -> None:
    merge = commands.add_parser("merge", help="make one pack of several, without their PDFs")
    merge.add_argument("packs", nargs="+", action=StorePaths, metavar="PACK")
    merge.add_argument("-o", "--output", required=True, type=Path, metavar="PACK")
    merge.set_defaults(run=_run_merge)

    remove = commands.add_parser("remove", help="take documents out of a pack")
    remove.add_argument("pack", type=Path, metavar="PACK")
    remove.add_argument("documents", nargs="+", metavar="DOCUMENT", help="as `info` names it")
    remove.set_defaults(run=_run_remove)

    title = commands.add_parser("title", help="give a document the title that readers see")
    title.add_argument("pack", type=Path, metavar="PACK")
    title.add_argument("document", metavar="DOCUMENT", help="as `info` names it")
    title.add_argument("title", type=str, metavar="TEXT", help="if empty, the file's own")
    title.set_defaults(run=_run_title)

    info = commands.add_parser("info", help="list a pack's documents and sizes")
    info.add_argument("pack", metavar="PACK")
    info.add_argument("--json", action="store_true", help="print one JSON object")
    info.set_defaults(run=_run_info)
