"""Chromium, and a loopback host through which it reads a workload's files."""

import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, Literal

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from bench.commands import run_paragraph
from bench.features.workload import Workload
from bench.sites import find_chromium, serve_folder
from bundle.for_tests import module_loader

TIMEOUT_MS = 300_000
CALL_DOCUMENT_WORKER = """async ([target, values, files]) => {
  const { DocumentWorker, PythonFile } = await load("documents/client.js");
  window.documentWorker ??= new DocumentWorker();
  await documentWorker.ready();
  for (const [index, url, asPath] of files) {
    const blob = await (await fetch(url)).blob();
    values[index] = asPath
      ? new PythonFile(url, url.split("/").pop(), () => blob)
      : new Uint8Array(await blob.arrayBuffer());
  }
  const start = performance.now();
  await documentWorker.run(target, values);
  return performance.now() - start;
}"""

_module_loader = cache(module_loader)


@cache
def _browser(work: Workload) -> Browser:
    playwright = work.stack.enter_context(sync_playwright())
    return work.stack.enter_context(playwright.chromium.launch(executable_path=find_chromium()))


@cache
def _host_url(work: Workload) -> str:
    return work.stack.enter_context(serve_folder(work.folder)).url


def url_of(work: Workload, path: Path) -> str:
    return _host_url(work) + path.relative_to(work.folder).as_posix()


def publish(work: Workload, folder: Path, pack: Path, *options: str | Path) -> str:
    """Write a pack's site into a folder, and return its address, which ends with a slash."""
    run_paragraph("site", pack, *options, "-o", folder)
    return f"{url_of(work, folder)}/"


@cache
def site_url(work: Workload, pack: Path, *options: str | Path) -> str:
    """Return the address of a site that cases share, and must not change."""
    return publish(work, work.new_path("site"), pack, *options)


def new_page(work: Workload, **options: Any) -> Page:
    """Open a page as for a first visit, with nothing cached or stored."""
    page = _browser(work).new_page(**options)
    page.set_default_timeout(TIMEOUT_MS)
    return page


@cache
def blank_page(work: Workload, site: str) -> Page:
    """Return a page of the site that runs none of the app, and can `load` any module of web/."""
    page = new_page(work)
    page.add_init_script(_module_loader())
    page.goto(f"{site}site.json")
    return page


def time_until(
    result: Locator, action: Callable[[], object], state: Literal["visible", "hidden"] = "visible"
) -> float:
    """Return the seconds from the start of an action until its result is shown, or hidden."""
    start = time.perf_counter()
    action()
    result.wait_for(state=state)
    return time.perf_counter() - start


def time_document_worker(work: Workload, target: str, *values: Any) -> float:
    """Time a call of the documents' worker. A JSON file is passed as bytes, any other by path."""
    paths = [(index, each) for index, each in enumerate(values) if isinstance(each, Path)]
    files = [(index, url_of(work, path), path.suffix != ".json") for index, path in paths]
    plain = [None if isinstance(each, Path) else each for each in values]
    page = blank_page(work, site_url(work, work.pack))
    return page.evaluate(CALL_DOCUMENT_WORKER, [f"paragraph_py.{target}", plain, files]) / 1000
