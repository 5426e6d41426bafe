"""The commands that serve a site from this computer: `serve` and `demo`."""

from __future__ import annotations

import argparse
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.arguments import integer
from paragraph_py.cli.lan import ALL_ADDRESSES, LOOPBACK, print_phone_instructions
from paragraph_py.cli.output import print_line
from paragraph_py.cli.publish import add_content_arguments, print_disclosures, write_and_report
from paragraph_py.cli.search_server import add_search_options, refuse_search_options, run_search
from paragraph_py.cli.settings import add_setting_options, settings_from_options
from paragraph_py.errors import ParagraphError

if TYPE_CHECKING:
    from paragraph_py.cli.arguments import Commands
    from paragraph_py.site.files import Site

DEFAULT_PORT = 8000
HIGHEST_PORT = 65535


def _serve(site: Site, port: int, *, lan: bool, open_browser: bool) -> int:
    import threading
    import webbrowser

    from paragraph_py.hosting.server import SiteServer

    if lan:
        from paragraph_py.hosting.lan import prepare_lan

        addresses, certificate = prepare_lan()
        server = SiteServer(site, ALL_ADDRESSES, port, certificate)
        print_phone_instructions(addresses, server.port)
        print_disclosures(site)
    else:
        server = SiteServer(site, LOOPBACK, port)
        for notice in site.notices:
            print_line(notice)
    url = f"{'https' if lan else 'http'}://{LOOPBACK}:{server.port}/"
    with server, suppress(KeyboardInterrupt):
        print_line(f"Serving at {url} (Ctrl-C stops it)")
        if open_browser:
            # In a thread, since a text-mode browser does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.serve_forever()
    return 0


def _run_serve(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.site import build_site

    if args.search and args.originals:
        raise ParagraphError("a search server publishes no --originals; leave out one of the two.")
    if args.search:
        return run_search(args)
    refuse_search_options(args)
    settings = settings_from_options(args)
    site = build_site(
        args.packs, args.wheel, settings=settings, original_paths=args.originals, copy_inputs=True
    )
    return _serve(site, args.port, lan=args.lan, open_browser=False)


def _run_demo(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.demo import build_demo

    if args.output:
        write_and_report(build_demo(), args.output)
        return 0
    return _serve(build_demo(), args.port, lan=args.lan, open_browser=not args.no_browser)


def _add_listening_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        type=integer(0, HIGHEST_PORT),
        default=DEFAULT_PORT,
        metavar="N",
        help="default %(default)s; 0 takes any free one",
    )
    parser.add_argument(
        "--lan", action="store_true", help="let phones on this network in: HTTPS and a QR code"
    )


def add_commands(commands: Commands) -> None:
    serve = commands.add_parser("serve", help="serve the app with your packs")
    add_content_arguments(serve, pack_count="+")
    _add_listening_options(serve)
    add_setting_options(serve)
    add_search_options(serve)
    serve.set_defaults(run=_run_serve)

    demo = commands.add_parser("demo", help="serve the app with a sample booklet")
    _add_listening_options(demo)
    demo.add_argument("--no-browser", action="store_true", help="do not open a browser")
    demo.add_argument(
        "-o", "--output", type=Path, metavar="DIR", help="write a static site instead of serving"
    )
    demo.set_defaults(run=_run_demo)
