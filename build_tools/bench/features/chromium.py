"""Chromium, and a loopback host through which it reads a workload's files."""

import os
import shutil
import threading
from functools import cache, partial
from http.server import ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from bench.features import cli
from bench.features.workload import Workload
from bench.speed import QuietHandler
from bundle.for_tests import module_loader

PATIENCE_MS = 300_000


@cache
def _browser(work: Workload) -> Browser:
    playwright = work.stack.enter_context(sync_playwright())
    path = os.environ.get("PARAGRAPH_BROWSER") or shutil.which("chromium")
    return work.stack.enter_context(playwright.chromium.launch(executable_path=path))


@cache
def _port(work: Workload) -> int:
    handler = partial(QuietHandler, directory=work.shared)
    host = work.stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), handler))
    threading.Thread(target=host.serve_forever, daemon=True).start()
    work.stack.callback(host.shutdown)
    return host.server_port


def url_of(work: Workload, path: Path) -> str:
    return f"http://127.0.0.1:{_port(work)}/{path.relative_to(work.shared).as_posix()}"


@cache
def site_of(work: Workload, pack: Path) -> str:
    """The address of a site with this pack, up to its last slash."""
    cli.run("site", pack, "-o", folder := work.fresh("site"))
    return f"{url_of(work, folder)}/"


def visit(work: Workload, url: str) -> Page:
    """As a first visit: nothing is cached or stored."""
    page = _browser(work).new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.add_init_script(module_loader())
    page.goto(url)
    return page
