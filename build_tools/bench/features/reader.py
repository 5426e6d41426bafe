"""The browser's cases that use the app's own screens, timed from a navigation or a click."""

from functools import cache
from pathlib import Path

from playwright.sync_api import Page

from bench.commands import run_paragraph
from bench.features.cases import Case
from bench.features.chromium import new_page, publish, site_url, time_until
from bench.features.workload import BOOK_PAGES, Workload


def _visit(work: Workload, url: str, ready_selector: str, locale: str = "en") -> float:
    """Time a first visit, until an element shows that the page is ready."""
    with new_page(work, locale=locale) as page:
        return time_until(page.locator(ready_selector), lambda: page.goto(url))


def _visit_home(work: Workload, locale: str, ready_text: str) -> float:
    return _visit(work, site_url(work, work.pack), f"#readiness :text-is('{ready_text}')", locale)


def _visit_original(work: Workload) -> float:
    """Time a shared address of a long document's last page, until that is drawn sharply."""
    site = site_url(work, work.book.old_pack, "--originals", work.book.old_pdf)
    url = f"{site}page.html#page={BOOK_PAGES * work.scale}"
    return _visit(work, url, 'canvas.original[aria-busy="false"]')


def _time_saving(page: Page, button_name: str) -> float:
    button = page.get_by_role("button", name=button_name)
    page.locator("#readiness", has_text="Ready").wait_for()
    button.wait_for()
    return time_until(page.get_by_text("Available offline"), button.click)


@cache
def _save_and_update(work: Workload) -> tuple[float, float]:
    """Return the seconds for "Save offline", and for "Update" once there is a new edition."""
    folder, pack = work.new_path("site"), work.copy_pack(work.book.old_pack)
    with new_page(work) as page:
        page.goto(publish(work, folder, pack))
        save_seconds = _time_saving(page, "Save offline")
        run_paragraph("index", work.book.new_pdf, "--add", "--jobs=1", "-o", pack)
        publish(work, folder, pack)
        page.reload()
        return save_seconds, _time_saving(page, "Update")


def _time_choosing_file(page: Page, path: Path, done_selector: str) -> float:
    chooser, done = page.locator("input[type=file]"), page.locator(done_selector)
    chooser.wait_for(state="attached")
    return time_until(done, lambda: chooser.set_input_files(path))


@cache
def _add_to_library(work: Workload) -> float:
    """Time the adding of a pack's file, which also starts the engine and saves the app."""
    with new_page(work) as page:
        page.goto(f"{site_url(work, work.book.old_pack)}library.html")
        return _time_choosing_file(page, work.pack, "#added .state:text-is('Saved')")


def _import_marks(work: Workload) -> float:
    with new_page(work) as page:
        page.goto(f"{site_url(work, work.pack)}notes.html")
        return _time_choosing_file(page, work.marks_file, ".notice:has-text('Imported')")


CASES: dict[str, Case] = {
    "visit": lambda work: _visit_home(work, "en", "Ready"),
    "visit language": lambda work: _visit_home(work, "de", "Bereit"),
    "visit original": _visit_original,
    "offline save": lambda work: _save_and_update(work)[0],
    "offline update": lambda work: _save_and_update(work)[1],
    "offline add": _add_to_library,
    "import marks": _import_marks,
}
