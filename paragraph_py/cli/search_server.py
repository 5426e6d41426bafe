"""`serve --search`: its options, and starting the server."""

from __future__ import annotations

import argparse
from ipaddress import ip_address
from pathlib import Path

from paragraph_py.cli.arguments import integer, usable_cores
from paragraph_py.cli.lan import ALL_ADDRESSES, LOOPBACK, print_phone_instructions
from paragraph_py.cli.output import pluralise, print_line
from paragraph_py.cli.settings import settings_from_options
from paragraph_py.errors import ParagraphError
from paragraph_py.extras import requires_extra

MAX_DEFAULT_WORKERS = 8  # each takes about 100 MB
MAX_WORKERS = 256
MAX_RATE = 1_000_000  # requests a second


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
        type=integer(1, MAX_WORKERS),
        metavar="N",
        help=f"processes; default one a core, up to {MAX_DEFAULT_WORKERS}",
    )
    options.add_argument(
        "--rate", type=integer(1, MAX_RATE), metavar="N", help="requests a second for each address"
    )


def refuse_search_options(args: argparse.Namespace) -> None:
    """Raise `ParagraphError` if any of these options was given to a plain `serve`."""
    if args.allow_origin or args.host or args.workers or args.rate:
        raise ParagraphError(
            "--allow-origin, --host, --workers and --rate are for a search server; add --search."
        )


def _local_url(host: str, port: int, scheme: str) -> str:
    """Return the URL at which this computer reaches a server that listens on `host`."""
    address = ip_address(host)
    if address.is_unspecified:
        address = ip_address(LOOPBACK if address.version == 4 else "::1")
    return f"{scheme}://{address if address.version == 4 else f'[{address}]'}:{port}/"


def run_search(args: argparse.Namespace) -> int:
    from paragraph_py.hosting.lan import prepare_lan
    from paragraph_py.hosting.search_address import SAME_SERVER, parse_origin
    from paragraph_py.hosting.site import build_site

    with requires_extra("server"):
        from paragraph_py.service.api import ServerSettings
        from paragraph_py.service.packs import PackEdition
        from paragraph_py.service.rate_limit import RateLimiter
        from paragraph_py.service.supervisor import listen, run_workers

    if args.lan and args.host:
        raise ParagraphError("--lan listens on every address; leave out --host.")
    origins = [parse_origin(address, "--allow-origin") for address in args.allow_origin]
    packs: list[Path] = list(dict.fromkeys(args.packs))
    pages = sum(len(PackEdition(path).store.pages) for path in packs)
    workers = args.workers or min(usable_cores(), MAX_DEFAULT_WORKERS)
    site = build_site([], args.wheel, SAME_SERVER, settings=settings_from_options(args))
    settings = ServerSettings(packs, site, origins, RateLimiter(args.rate, workers))
    addresses, certificate = prepare_lan() if args.lan else ([], None)
    listener = listen(ALL_ADDRESSES if args.lan else args.host or LOOPBACK, args.port)
    host, port = listener.getsockname()[:2]

    def announce() -> None:
        if addresses:
            print_phone_instructions(addresses, port)
        if origins or not ip_address(host).is_loopback:
            print_line(
                "Anyone who can reach this server can fetch every page's words and hotspots."
            )
        print_line(f"Searching {pluralise(pages, 'page')} with {pluralise(workers, 'worker')}.")
        url = _local_url(host, port, "https" if args.lan else "http")
        print_line(f"Serving at {url} (Ctrl-C stops it)")

    with listener:
        run_workers(workers, settings, listener, certificate, announce)
    return 0
