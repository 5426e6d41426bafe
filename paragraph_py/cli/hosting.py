"""The commands that publish packs: `site`, `serve`, `demo`, `qr` and `strings`.

Each imports what it needs when it runs, so that `--help` answers at once.
"""

from __future__ import annotations

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.output import say
from paragraph_py.cli.search import add_search_options, refuse_search_options, run_search
from paragraph_py.cli.settings import add_settings, given_settings, settings_for
from paragraph_py.errors import ParagraphError

if TYPE_CHECKING:
    from paragraph_py.site.files import Site

DEFAULT_PORT = 8000
HIGHEST_PORT = 65535
ACCEPTING_THE_CERTIFICATE = """\
A phone's camera needs HTTPS, so this computer made its own certificate. Accept it on the phone:
  iPhone (Safari):   Show Details > visit this website > Visit Website
  Android (Chrome):  Advanced > Proceed
Anyone on this network can open the site. If the phone cannot, check this computer's firewall."""


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    site = commands.add_parser("site", help="write a folder for any static host")
    add_contents(site, packs="*")
    site.add_argument("-o", "--output", type=Path, required=True, metavar="DIR", help="the folder")
    site.add_argument(
        "--search", metavar="URL", help="a `serve --search` to ask about pages that the packs lack"
    )
    add_settings(
        site, "DIR keeps these for the next time; an empty value, as in --title=, clears one"
    )
    site.set_defaults(run=run_site)

    serve = commands.add_parser("serve", help="serve the app with your packs")
    add_contents(serve, packs="+")
    add_listening(serve)
    add_settings(serve)
    add_search_options(serve)
    serve.set_defaults(run=run_serve)

    demo = commands.add_parser("demo", help="serve the app with a sample booklet")
    add_listening(demo)
    demo.add_argument("--no-browser", action="store_true", help="do not open a browser")
    demo.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="write a static site instead of serving"
    )
    demo.set_defaults(run=run_demo)

    qr = commands.add_parser("qr", help="write a QR code of a site's address, to print")
    qr.add_argument("address", metavar="URL", help="where the site is published")
    qr.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help=".svg, .pdf or .png"
    )
    qr.set_defaults(run=run_qr)

    strings = commands.add_parser("strings", help="print the app's strings, to edit for --strings")
    strings.add_argument("language", nargs="?", default="en", metavar="CODE", help="default en")
    strings.set_defaults(run=run_strings)


def add_contents(parser: argparse.ArgumentParser, packs: str) -> None:
    parser.add_argument("packs", type=Path, nargs=packs, metavar="PACK", help="made by `index`")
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
        type=named_path,
        action="append",
        default=[],
        metavar="FILE_OR_FOLDER",
        help="also publish these indexed files, whole, so that readers can open each page; "
        "repeat it for several",
    )


def add_listening(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=port,
        default=DEFAULT_PORT,
        metavar="N",
        help="default %(default)s; 0 takes any free one",
    )
    parser.add_argument(
        "--lan", action="store_true", help="let phones on this network in: HTTPS and a QR code"
    )


def named_path(text: str) -> Path:
    if not text:  # `Path` would take it for the current folder
        raise argparse.ArgumentTypeError('the name is empty; for the current folder, write "."')
    return Path(text)


def port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= HIGHEST_PORT):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to {HIGHEST_PORT}")
    return int(text)


def run_site(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.originals import has_originals
    from paragraph_py.hosting.search import server_address
    from paragraph_py.hosting.site import build_site

    search = None if args.search is None else server_address(args.search)
    if not (args.packs or search):
        raise ParagraphError("a site needs a PACK, or --search URL; see `paragraph site --help`.")
    settings = settings_for(args.output, args)
    site = build_site(
        args.packs, args.wheel, search, settings=settings, original_paths=args.originals
    )
    if not args.originals and has_originals(args.output):
        site.notices.append("The originals were removed. To keep them, give --originals each time.")
    status = write(site, args.output)
    if search:
        say(f"Start the server at {search} with --allow-origin and this site's address.")
    return status


def run_serve(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.site import build_site

    if args.search and args.originals:
        raise ParagraphError("a search server publishes no --originals; leave out one of the two.")
    if args.search:
        return run_search(args, invite_phones)
    refuse_search_options(args)
    settings = given_settings(args)
    site = build_site(
        args.packs, args.wheel, settings=settings, original_paths=args.originals, lasting=True
    )
    return serve(site, args.port, lan=args.lan, browse=False)


def run_demo(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.demo import build_demo

    if args.output:
        return write(build_demo(), args.output)
    return serve(build_demo(), args.port, lan=args.lan, browse=not args.no_browser)


def run_qr(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.qr import SIDE_MM, write_qr

    write_qr(args.address, args.output)
    say(f"Wrote {args.output}: {SIDE_MM} mm square. Keep its white border when you print it.")
    return 0


def run_strings(args: argparse.Namespace) -> int:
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


def disclose(site: Site) -> None:
    for name in site.with_text:
        say(
            f"The pack {name} holds the full text of its pages, so this publishes that text: "
            "anyone who can open the site can read it. To prevent that, index with --no-text."
        )
    for notice in site.notices:
        say(notice)


def write(site: Site, folder: Path) -> int:
    from paragraph_py.hosting.folder import write_site

    write_site(
        site, folder, lambda: say(f"{folder}: waiting for another run to finish.", sys.stderr)
    )
    megabytes = sum(map(len, site.files.values())) / 1e6
    say(f"Wrote {folder}: {len(site.files):,} files, {megabytes:,.1f} MB.")
    disclose(site)
    print("Upload it to any static host with HTTPS.")
    return 0


def serve(site: Site, port: int, *, lan: bool, browse: bool) -> int:
    import threading
    import webbrowser

    from paragraph_py.hosting.server import SiteServer

    if lan:
        from paragraph_py.hosting.lan import certificate_path, ensure_certificate, lan_addresses

        addresses, certificate = lan_addresses(), certificate_path()
        ensure_certificate(certificate, addresses)
        server = SiteServer(site, "0.0.0.0", port, certificate)
        invite_phones([f"https://{address}:{server.port}/" for address in addresses])
        disclose(site)
    else:
        server = SiteServer(site, "127.0.0.1", port)
        for notice in site.notices:
            say(notice)
    url = f"{'https' if lan else 'http'}://127.0.0.1:{server.port}/"
    with server, suppress(KeyboardInterrupt):
        print(f"Serving at {url} (Ctrl-C stops it)", flush=True)
        if browse:
            # A text-mode browser does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.serve_forever()
    return 0


def invite_phones(urls: list[str]) -> None:
    import segno

    segno.make_qr(urls[0]).terminal(compact=True)
    print(f"On a phone on the same Wi-Fi, scan the code or open {' or '.join(urls)}")
    print(ACCEPTING_THE_CERTIFICATE)
