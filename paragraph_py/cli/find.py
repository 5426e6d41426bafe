"""The command that finds pages in images."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paragraph_py.cli.output import BAD_INPUT, complain, say
from paragraph_py.errors import SourceError

if TYPE_CHECKING:
    from paragraph_py.recognition.match import PageName, Result


def page_words(name: PageName) -> str:
    """`guide.pdf, page 12 (labelled x)`."""
    label = "" if name.label == str(name.page) else f" (labelled {name.label})"
    return f"{name.document}, page {name.page}{label}"


def _print(image: str, result: Result, with_text: bool) -> None:
    if not result.matches:
        say(f"{image}: no match. {result.reason}")
    for name in result.similar:
        say(f"{image}: similar to {page_words(name)}, but some of its print differs")
    for match in result.matches:
        line = f"{image}: {page_words(match.name)}; {match.inliers} inliers, {result.ms:.1f} ms"
        if match.ambiguous:
            line += "; ambiguous, as it looks the same as "
            line += " and ".join(map(page_words, match.alternatives))
        say(line)
        if with_text:
            for words in match.text.splitlines() or ["(the pack has no words for this view)"]:
                say(f"  {words}")


def _as_json(image: str, result: Result, with_text: bool) -> dict[str, Any]:
    value: dict[str, Any] = {"image": image} | result.as_json()
    for match, entry in zip(result.matches, value["matches"]) if with_text else ():
        entry |= {"text": match.text, "words": [word.as_json() for word in match.words]}
    return value


def _find(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack
    from paragraph_py.cli.drawing import Drawings, Scans
    from paragraph_py.retrieval.delaunay import warm_up
    from paragraph_py.sources.images.source import read_photo

    pack = Pack.open(args.pack)
    drawings = Drawings(args.draw, args.images) if args.draw else None
    scans = Scans(args.flatten, args.images) if args.flatten else None
    warm_up()
    status = 0
    for name in args.images:
        try:
            image = read_photo(name, colour=bool(args.draw or args.flatten))
        except SourceError as error:
            complain(error)
            status = BAD_INPUT
            continue
        result = pack.search(image)
        if args.json:
            print(json.dumps(_as_json(name, result, args.text)), flush=True)
        else:
            _print(name, result, args.text)
        if drawings:
            captions = [page_words(match.name) for match in result.matches]
            drawings.save(name, image, result, "; ".join(captions) or str(result.reason))
        if scans:
            scans.save(name, image, result)
    return status


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    """Add `find`."""
    find = commands.add_parser("find", help="say which page each image shows, and where")
    find.add_argument("pack", metavar="PACK")
    find.add_argument("images", nargs="+", metavar="IMAGE")
    find.add_argument("--json", action="store_true", help="print one JSON line an image")
    find.add_argument("--text", action="store_true", help="also print the words in view")
    find.add_argument("--draw", type=Path, metavar="DIR", help="save each image with its outline")
    find.add_argument(
        "--flatten", type=Path, metavar="DIR", help="save each page found, flat and evenly lit"
    )
    find.set_defaults(run=_find)
