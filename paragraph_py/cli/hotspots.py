"""The command that prints and replaces a pack's hotspots."""

from __future__ import annotations

import argparse
import json
import re
import sys
from pathlib import Path
from typing import Any

from paragraph_py.cli.output import counted, say

# JSON may hold these as they are, but a terminal would act on them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _print(entries: list[dict[str, Any]]) -> None:
    """One hotspot a line. Letters stay readable wherever they can be written as UTF-8."""
    escaped = sys.stdout.encoding.lower() != "utf-8"
    lines = ",".join(f"\n  {json.dumps(entry, ensure_ascii=escaped)}" for entry in entries)
    safe = _UNSAFE.sub(lambda found: json.dumps(found[0])[1:-1], lines)
    print(f'{{"hotspots": [{safe}\n]}}', flush=True)


def _show(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack
    from paragraph_py.content.hotspot_file import save_media
    from paragraph_py.content.hotspot_json import hotspots_json

    pack = Pack.open(args.pack)
    entries = hotspots_json(pack.store, pdf_links=args.pdf_links)["hotspots"]
    if args.media:
        save_media(pack.store, entries, args.media)
    _print(entries)
    return 0


def _set(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack
    from paragraph_py.content.hotspot_file import apply_hotspot_file
    from paragraph_py.editions.earlier import sync_earlier_hotspots
    from paragraph_py.pack.atomic import locked

    with locked(args.pack):
        store = Pack.open(args.pack).store
        replacement = apply_hotspot_file(store, args.set, pdf_links=args.pdf_links)
        Pack(sync_earlier_hotspots(store, replacement.store)).save(args.pack)
    say(f"{args.pack}: {counted(replacement.hotspots, 'hotspot')}")
    if replacement.links_left_out:
        say(
            f"{args.set} leaves out {counted(replacement.links_left_out, 'link')} from the PDFs. "
            "Readers will not get them; to bring them back, run this again with --pdf-links.",
            sys.stderr,
        )
    return 0


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    """Add `hotspots`."""
    parser = commands.add_parser("hotspots", help="print a pack's hotspots, or replace them")
    parser.add_argument("pack", metavar="PACK")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--set", type=Path, metavar="FILE", help="replace them all with a file's")
    either.add_argument("--media", type=Path, metavar="DIR", help="also save their media there")
    parser.add_argument(
        "--pdf-links", action="store_true", help="add the PDFs' own links, where they are left out"
    )
    parser.set_defaults(run=lambda args: _set(args) if args.set else _show(args))
