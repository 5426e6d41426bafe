"""The `find` command, which says which page each image shows."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from paragraph_py.cli.arguments import StorePaths
from paragraph_py.cli.output import BAD_INPUT, describe_page, print_error, print_line
from paragraph_py.errors import SourceError

if TYPE_CHECKING:
    from paragraph_py.cli.arguments import Commands
    from paragraph_py.cli.pictures import PictureFolder
    from paragraph_py.recognition.match import Result


def _print_result(image: str, result: Result, with_text: bool) -> None:
    if not result.matches:
        print_line(f"{image}: no match. {result.reason}")
    for name in result.similar:
        print_line(f"{image}: similar to {describe_page(name)}, but some of its print differs")
    for match in result.matches:
        line = f"{image}: {describe_page(match.name)}; {match.inliers} inliers, {result.ms:.1f} ms"
        if match.ambiguous:
            line += "; ambiguous, as it looks the same as "
            line += " and ".join(map(describe_page, match.alternatives))
        print_line(line)
        if with_text:
            for words in match.text.splitlines() or ["(the pack has no words for this view)"]:
                print_line(f"  {words}")


def _result_json(image: str, result: Result, with_text: bool) -> dict[str, Any]:
    value: dict[str, Any] = {"image": image} | result.as_json()
    for match, entry in zip(result.matches, value["matches"]) if with_text else ():
        entry |= {"text": match.text, "words": [word.as_json() for word in match.words]}
    return value


def _run_find(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack
    from paragraph_py.sources.images.source import read_photo

    pack = Pack.open(args.pack)
    folders: list[PictureFolder] = []
    if args.draw or args.flatten:
        from paragraph_py.cli.pictures import OutlineFolder, ScanFolder

        kinds = ((OutlineFolder, args.draw), (ScanFolder, args.flatten))
        folders = [kind(path, args.images) for kind, path in kinds if path]
    status = 0
    for name in args.images:
        try:
            image = read_photo(name, colour=bool(folders))
        except SourceError as error:
            print_error(error)
            status = BAD_INPUT
            continue
        result = pack.search(image)
        if args.json:
            print(json.dumps(_result_json(name, result, args.text)), flush=True)
        else:
            _print_result(name, result, args.text)
        for folder in folders:
            folder.save(name, image, result)
    return status


def add_commands(commands: Commands) -> None:
    find = commands.add_parser("find", help="say which page each image shows, and where")
    find.add_argument("pack", metavar="PACK")
    find.add_argument("images", nargs="+", action=StorePaths, metavar="IMAGE")
    find.add_argument("--json", action="store_true", help="print one JSON line an image")
    find.add_argument("--text", action="store_true", help="also print the words in view")
    find.add_argument("--draw", type=Path, metavar="DIR", help="save each image with its outline")
    find.add_argument(
        "--flatten", type=Path, metavar="DIR", help="save each page found, flat and evenly lit"
    )
    find.set_defaults(run=_run_find)
