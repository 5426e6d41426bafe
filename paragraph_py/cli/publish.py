"""The commands that write what a publisher uploads or prints: `site`, `qr` and `strings`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.arguments import StorePaths
from paragraph_py.cli.output import print_line, print_status
from paragraph_py.cli.settings import add_setting_options, settings_for_rebuild
from paragraph_py.errors import ParagraphError

if TYPE_CHECKING:
    from paragraph_py.cli.arguments import Commands
    from paragraph_py.site.files import Site


def _parse_original_path(text: str) -> Path:
    if not text:  # `Path` would take it for the current folder
        raise argparse.ArgumentTypeError('the name is empty; for the current folder, write "."')
    return Path(text)


def _run_site(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.originals import has_originals
    from paragraph_py.hosting.search_address import parse_server_address
    from paragraph_py.hosting.site import build_site

    search = None if args.search is None else parse_server_address(args.search)
    if not (args.packs or search):
        raise ParagraphError("a site needs a PACK, or --search URL; see `paragraph site --help`.")
    settings = settings_for_rebuild(args.output, args)
    site = build_site(
        args.packs, args.wheel, search, settings=settings, original_paths=args.originals
    )
    if not args.originals and has_originals(args.output):
        site.notices.append("The originals were removed. To keep them, give --originals each time.")
    write_and_report(site, args.output)
    if search:
        print_line(f"Start the server at {search} with --allow-origin and this site's address.")
    return 0


def _run_qr(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.qr import SIDE_MM, write_qr

    write_qr(args.address, args.output)
    print_line(
        f"Wrote {args.output}: {SIDE_MM} mm square. Keep its white border when you print it."
    )
    return 0


def _run_strings(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.assets import read_folder
    from paragraph_py.language_tags import parse_language_tag
    from paragraph_py.site.languages import strings_file

    try:
        tag = parse_language_tag(args.language)
    except ValueError as error:
        raise ParagraphError(str(error)) from error
    # As bytes, since the file must be in UTF-8 whatever the terminal's encoding.
    sys.stdout.buffer.write(strings_file(read_folder("app"), tag))
    return 0


def print_disclosures(site: Site) -> None:
    """Tell the publisher what the site makes public, besides the pages' points."""
    for name in site.with_text:
        print_line(
            f"The pack {name} holds the full text of its pages, so this publishes that text: "
            "anyone who can open the site can read it. To prevent that, index with --no-text."
        )
    for notice in site.notices:
        print_line(notice)


def write_and_report(site: Site, folder: Path) -> None:
    from paragraph_py.hosting.folder import write_site

    write_site(site, folder, lambda: print_status(f"{folder}: waiting for another run to finish."))
    megabytes = sum(map(len, site.files.values())) / 1e6
    print_line(f"Wrote {folder}: {len(site.files):,} files, {megabytes:,.1f} MB.")
    print_disclosures(site)
    print("Upload it to any static host with HTTPS.")


def add_content_arguments(parser: argparse.ArgumentParser, pack_count: str) -> None:
    """Add what goes into a site. `pack_count` is argparse's `nargs` for the packs."""
    parser.add_argument(
        "packs",
        type=Path,
        nargs=pack_count,
        action=StorePaths,
        metavar="PACK",
        help="made by `index`",
    )
    parser.add_argument(
        "--wheel",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a Python wheel to install in the browser; repeat it for several",
    )
    parser.add_argument(
        "--originals",
        type=_parse_original_path,
        action="append",
        default=[],
        metavar="FILE_OR_FOLDER",
        help="also publish these indexed files, whole, so that readers can open each page; "
        "repeat it for several",
    )


def add_commands(commands: Commands) -> None:
    site = commands.add_parser("site", help="write a folder for any static host")
    add_content_arguments(site, pack_count="*")
    site.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder")
    site.add_argument(
        "--search", metavar="URL", help="a `serve --search` to ask about pages that the packs lack"
    )
    add_setting_options(
        site, "DIR keeps these for the next time; an empty value, as in --title=, clears one"
    )
    site.set_defaults(run=_run_site)

    qr = commands.add_parser("qr", help="write a QR code of a site's address, to print")
    qr.add_argument("address", metavar="URL", help="where the site is published")
    qr.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help=".svg, .pdf or .png"
    )
    qr.set_defaults(run=_run_qr)

    strings = commands.add_parser("strings", help="print the app's strings, to edit for --strings")
    strings.add_argument("language", nargs="?", default="en", metavar="CODE", help="default en")
    strings.set_defaults(run=_run_strings)
