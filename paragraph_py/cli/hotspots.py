"""The `hotspots` command, which prints a pack's hotspots or replaces them."""

from __future__ import annotations

import argparse
import json
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paragraph_py.cli.output import pluralise, print_line, print_status

if TYPE_CHECKING:
    from paragraph_py.cli.arguments import Commands

# JSON may hold these as they are, but a terminal would act on them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _print_hotspots(entries: list[dict[str, Any]]) -> None:
    """Print JSON with one hotspot a line. Letters are escaped only if the output is not UTF-8."""
    ascii_only = sys.stdout.encoding.lower() != "utf-8"
    lines = ",".join(f"\n  {json.dumps(entry, ensure_ascii=ascii_only)}" for entry in entries)
    safe = _UNSAFE.sub(lambda found: json.dumps(found[0])[1:-1], lines)
    print(f'{{"hotspots": [{safe}\n]}}', flush=True)


def _run_show(args: argparse.Namespace) -> int:
    from paragraph_py.content.hotspot_json import hotspots_json
    from paragraph_py.pack.store import Store

    store = Store.open(args.pack)
    entries = hotspots_json(store, pdf_links=args.pdf_links)["hotspots"]
    if args.media:
        from paragraph_py.content.hotspot_file import save_media

        save_media(store, entries, args.media)
    _print_hotspots(entries)
    return 0


def _run_set(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack
    from paragraph_py.content.hotspot_file import apply_hotspot_file
    from paragraph_py.editions.earlier import sync_earlier_hotspots
    from paragraph_py.pack.atomic import locked

    with locked(args.pack):
        store = Pack.open(args.pack).store
        replacement = apply_hotspot_file(store, args.set, pdf_links=args.pdf_links)
        Pack(sync_earlier_hotspots(store, replacement.store)).save(args.pack)
    print_line(f"{args.pack}: {pluralise(replacement.hotspots, 'hotspot')}")
    if replacement.links_left_out:
        print_status(
            f"{args.set} leaves out {pluralise(replacement.links_left_out, 'link')} from the PDFs. "
            "Readers will not get them; to bring them back, run this again with --pdf-links."
        )
    return 0


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("hotspots", help="print a pack's hotspots, or replace them")
    parser.add_argument("pack", metavar="PACK")
    exclusive = parser.add_mutually_exclusive_group()
    exclusive.add_argument(
        "--set", type=Path, metavar="FILE", help="replace them all with a file's"
    )
    exclusive.add_argument("--media", type=Path, metavar="DIR", help="also save their media there")
    parser.add_argument(
        "--pdf-links", action="store_true", help="add the PDFs' own links, where they are left out"
    )
    parser.set_defaults(run=lambda args: _run_set(args) if args.set else _run_show(args))
