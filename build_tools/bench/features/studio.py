"""The cases of the studio. A job that has a control of its own is timed from the click.

The time of a change to the documents includes the check that follows it.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from playwright.sync_api import Locator, Page

from bench.features.cases import Case, time_call
from bench.features.chromium import new_page, site_url, time_document_worker, time_until
from bench.features.workload import (
    BOOK_PAGES,
    DOCUMENT_PAGES,
    FORM_PAGES,
    PICTURE_PAGES,
    Workload,
)


def _button(page: Page, name: str) -> Locator:
    return page.get_by_role("button", name=name, exact=True)


def _wait_for_pages(page: Page, count: int) -> None:
    """Wait until exactly so many pages are listed, and no file is being worked on."""
    tiles = page.locator(".document li button")
    if count:
        tiles.nth(count - 1).wait_for(state="attached")
    tiles.nth(count).wait_for(state="detached")
    page.locator("#activity").wait_for(state="hidden")


def _add(page: Page, paths: Sequence[Path], total_pages: int) -> None:
    page.locator("input[type=file]").set_input_files(paths)
    _wait_for_pages(page, total_pages)


def _remove(page: Page, name: str, total_pages: int) -> None:
    _button(page, f"Remove {name}").click()
    _wait_for_pages(page, total_pages)


def _choose_file(button: Locator, path: Path) -> None:
    with button.page.expect_file_chooser() as chooser:
        button.click()
    chooser.value.set_files(path)


def _replace(page: Page, new_pdf: Path, total_pages: int) -> None:
    _choose_file(_button(page, f"Replace {new_pdf.name}"), new_pdf)
    _wait_for_pages(page, total_pages)


def _download(page: Page, button_name: str) -> None:
    with page.expect_download() as download:
        _button(page, button_name).click()
    download.value.path()


@cache
def _shared_studio(work: Workload) -> Page:
    page = new_page(work)
    page.goto(f"{site_url(work, work.pack)}studio.html")
    page.locator("#loading", has_text="Ready").wait_for()
    return page


@contextmanager
def _empty_studio(work: Workload) -> Iterator[Page]:
    """Lend the one studio, since starting its Python takes seconds, and empty it afterwards."""
    yield (page := _shared_studio(work))
    page.locator(".document [name=remove]").evaluate_all("(all) => all.forEach((b) => b.click())")
    _wait_for_pages(page, 0)


def _enter_site_settings(page: Page, settings: dict[str, str | Path]) -> None:
    _button(page, "Site settings").click()
    for name, value in settings.items():
        control = page.locator(f"#site [name={name}]")
        if isinstance(value, Path):
            _choose_file(control, value)
            page.get_by_text(value.name, exact=True).wait_for()
        else:
            control.fill(value)
    _button(page, "Done").click()


@cache
def _publishing_times(work: Workload) -> dict[str, float]:
    """Return the seconds for each step from the documents to their site, by feature."""
    pages, extra = DOCUMENT_PAGES * len(work.documents), work.extra_document
    with _empty_studio(work) as page:
        seconds = {
            "index": time_call(_add, page, work.documents, pages),
            "add": time_call(_add, page, [extra], pages + DOCUMENT_PAGES),
            "remove": time_call(_remove, page, extra.name, pages),
            "merge": time_call(_add, page, [work.extra_pack], pages + DOCUMENT_PAGES),
            "site": time_call(_download, page, "Download site"),
        }
        _button(page, "Site settings").click()
        page.get_by_label("Publish the original files").check()
        _button(page, "Done").click()
        seconds["site originals"] = time_call(_download, page, "Download site")
        _button(page, "Undo").click()
        _enter_site_settings(page, work.site_settings)
        seconds["site settings"] = time_call(_download, page, "Download site")
    return seconds


def _index(work: Workload, paths: list[Path], pages: int) -> float:
    with _empty_studio(work) as page:
        return time_call(_add, page, paths, pages)


@cache
def _new_edition(work: Workload, old_pack: Path, new_pdf: Path, old_pages: int) -> float:
    """Time the replacing of a pack's one document by an edition that has one more page."""
    with _empty_studio(work) as page:
        _add(page, [old_pack], old_pages)
        return time_call(_replace, page, new_pdf, old_pages + 1)


def _hotspots(work: Workload) -> float:
    pages = range(DOCUMENT_PAGES)
    edits = [{"page": page, "hotspots": work.hotspots[page::DOCUMENT_PAGES]} for page in pages]
    return time_document_worker(work, "studio.hotspots:export_pack", work.pack, edits, {})


def _model(work: Workload) -> float:
    """Time Save, on a hotspot whose model has just been chosen."""
    with _empty_studio(work) as page:
        _add(page, [work.extra_pack], DOCUMENT_PAGES)
        page.locator(".document li button").first.click()
        page.locator(".sheet img[src]").wait_for()
        _button(page, "Add hotspot").click()
        page.get_by_label("On a tap").select_option("model")
        _choose_file(_button(page, "Choose a file"), work.model)
        page.get_by_text(work.model.name).wait_for()
        form = page.get_by_role("form", name="Hotspot")
        seconds = time_until(form, _button(page, "Save").click, "hidden")
        _button(page, "Back to all pages").click()
        page.locator("#editor").wait_for(state="detached")
    return seconds


def _step(feature: str) -> Case:
    return lambda work: _publishing_times(work)[feature]


def _call(function: str) -> Case:
    return lambda work: time_document_worker(work, f"studio.packs:{function}", work.pack)


_STEPS = ("index", "add", "merge", "remove", "site", "site settings", "site originals")
CASES: dict[str, Case] = {feature: _step(feature) for feature in _STEPS} | {
    "index images": lambda work: _index(work, work.scanned_pages, len(work.scanned_pages)),
    "index pictures": lambda work: _index(work, [work.pictures], PICTURE_PAGES * work.scale),
    "index forms": lambda work: _index(work, [work.forms], FORM_PAGES * work.scale),
    "edition pages": lambda work: _new_edition(
        work, work.book.old_pack, work.book.new_pdf, BOOK_PAGES * work.scale
    ),
    "edition hotspots": lambda work: _new_edition(
        work, work.revised_first.old_pack, work.revised_first.new_pdf, DOCUMENT_PAGES
    ),
    "open": _call("verify_pack"),
    "check": _call("list_findings"),
    "check forms": lambda work: time_document_worker(
        work, "studio.packs:list_findings", work.forms_pack
    ),
    "info": _call("list_documents"),
    "hotspots": _hotspots,
    "model": _model,
}
