"""`serve --search`: its options, and starting the server."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path

from paragraph_py.cli.output import counted, say
from paragraph_py.cli.settings import given_settings
from paragraph_py.errors import ParagraphError

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
USUAL_WORKERS = 8  # at most, unasked: each takes about 100 MB
MAX_WORKERS = 256
MAX_RATE = 1_000_000


def _up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"{text!r} is not a number from 1 to {most}")
        return int(text)

    return number


def add_search_options(serve: argparse.ArgumentParser) -> None:
    options = serve.add_argument_group("search server")
    options.add_argument(
        "--search",
        action="store_true",
        help="keep the packs here, and answer browsers' points with pages: for large libraries",
    )
    options.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        metavar="URL",
        help="a site that may use the server, or the server's own address; repeat it for several",
    )
    options.add_argument(
        "--host", metavar="ADDRESS", help=f"where to listen, in plain HTTP; default {LOOPBACK}"
    )
    options.add_argument(
        "--workers",
        type=_up_to(MAX_WORKERS),
        metavar="N",
        help=f"processes; default one a core, up to {USUAL_WORKERS}",
    )
    options.add_argument(
        "--rate", type=_up_to(MAX_RATE), metavar="N", help="requests a second for each address"
    )


def refuse_search_options(args: argparse.Namespace) -> None:
    if args.allow_origin or args.host or args.workers or args.rate:
        raise ParagraphError(
            "--allow-origin, --host, --workers and --rate are for a search server; add --search."
        )


def run_search(args: argparse.Namespace, invite_phones: Callable[[list[str]], None]) -> int:
    from ipaddress import ip_address

    from paragraph_py.hosting import lan
    from paragraph_py.hosting.search import OWN_SERVER, origin_of
    from paragraph_py.hosting.site import build_site
    from paragraph_py.service.allowance import Allowance
    from paragraph_py.service.api import Settings
    from paragraph_py.service.served import Edition
    from paragraph_py.service.workers import listen, run_workers, usable_cores

    if args.lan and args.host:
        raise ParagraphError("--lan listens on every address; leave out --host.")
    origins = [origin_of(address, "--allow-origin") for address in args.allow_origin]
    packs: list[Path] = list(dict.fromkeys(args.packs))
    pages = sum(len(Edition(path).store.pages) for path in packs)
    workers = args.workers or min(usable_cores(), USUAL_WORKERS)
    site = build_site([], args.wheel, OWN_SERVER, settings=given_settings(args))
    settings = Settings(packs, site, origins, Allowance(args.rate, workers))

    addresses, certificate = [], None
    if args.lan:
        addresses, certificate = lan.lan_addresses(), lan.certificate_path()
        lan.ensure_certificate(certificate, addresses)
    sockets = listen(EVERYWHERE if args.lan else args.host or LOOPBACK, args.port, workers)
    host, port = sockets[0].getsockname()[:2]
    bound = ip_address(host)

    def announce() -> None:
        if addresses:
            invite_phones([f"https://{address}:{port}/" for address in addresses])
        if origins or not bound.is_loopback:
            say("Anyone who can reach this server can fetch every page's words and hotspots.")
        say(f"Searching {counted(pages, 'page')} with {counted(workers, 'worker')}.")
        near = ip_address(LOOPBACK if bound.version == 4 else "::1")
        shown = near if bound.is_unspecified else bound
        name = f"[{shown}]" if shown.version == 6 else shown
        say(f"Serving at {'https' if args.lan else 'http'}://{name}:{port}/ (Ctrl-C stops it)")

    run_workers(settings, sockets, certificate, announce)
    return 0
