"""Fixtures: three small PDFs, and one studio that each file's tests share."""

import pytest
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import (
    PHONE,
    open_checked_page,
)
from browser.studio_actions import (
    add_files,
    page_tiles,
)
from support.layouts import prose
from support.pdfs import write_pdf


@pytest.fixture(scope="module")
def pdfs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keeping")
    return [write_pdf(folder / f"{name}.pdf", [prose(n)]) for n, name in enumerate("abc")]


@pytest.fixture(scope="module")
def shared_studio(chromium, site):
    with Host(site) as host, open_checked_page(chromium, **PHONE) as page:
        page.goto(f"{host.url}studio.html")
        yield page


@pytest.fixture
def studio(shared_studio, pdfs):
    """The shared studio, with only a.pdf in it."""
    add_files(shared_studio, pdfs[0])
    expect(page_tiles(shared_studio)).to_contain_text(["Scans well"])
    yield shared_studio
    for selector in (".document [name=remove]", "#notices button"):
        shared_studio.locator(selector).evaluate_all("(all) => all.forEach((b) => b.click())")
