"""The cases of the studio. Where a job has a button of its own, it is timed from the click."""

from functools import cache
from pathlib import Path

from playwright.sync_api import Page

from bench.features.browser import in_document_worker
from bench.features.cases import Case, timed
from bench.features.chromium import site_of, visit
from bench.features.workload import PAGES, Workload


def _settle(page: Page, pages: int) -> None:
    """Wait until exactly so many pages are shown, and nothing is being done."""
    tiles = page.locator(".document li button")
    tiles.nth(pages - 1).wait_for(state="attached")
    tiles.nth(pages).wait_for(state="detached")
    page.locator("#activity").wait_for(state="hidden")


def _drop(page: Page, paths: list[Path], pages: int) -> None:
    page.locator("input[type=file]").set_input_files(paths)
    _settle(page, pages)


def _download(page: Page, name: str) -> None:
    with page.expect_download() as waiting:
        page.get_by_role("button", name=name).click()
    waiting.value.path()


@cache
def _session(work: Workload) -> dict[str, float]:
    """Seconds for each step of one author's visit. Changes include the check that follows them."""
    page = visit(work, f"{site_of(work, work.pack)}studio.html")
    page.locator("#loading", has_text="Ready").wait_for()
    pages, seconds = PAGES * len(work.documents), {}

    def remove() -> None:
        page.get_by_label(f"Remove {work.extra.name}", exact=True).click()
        _settle(page, pages)

    seconds["index"] = timed(_drop, page, work.documents, pages)
    seconds["add"] = timed(_drop, page, [work.extra], pages + PAGES)
    seconds["remove"] = timed(remove)
    seconds["merge"] = timed(_drop, page, [work.extra_pack], pages + PAGES)
    seconds["site"] = timed(_download, page, "Download site")
    page.close()
    return seconds


def _hotspots(work: Workload) -> float:
    edits = [{"page": page, "hotspots": work.hotspots[page::PAGES]} for page in range(PAGES)]
    return in_document_worker(work, "studio.hotspots:export_pack", work.pack, edits, {})


CASES: dict[str, Case] = {
    "index": lambda work: _session(work)["index"],
    "add": lambda work: _session(work)["add"],
    "merge": lambda work: _session(work)["merge"],
    "remove": lambda work: _session(work)["remove"],
    "open": lambda work: in_document_worker(work, "studio.packs:verify_pack", work.pack),
    "check": lambda work: in_document_worker(work, "studio.packs:list_findings", work.pack),
    "info": lambda work: in_document_worker(work, "studio.packs:list_documents", work.pack),
    "hotspots": _hotspots,
    "site": lambda work: _session(work)["site"],
}
