"""Fixtures: small sites that a test can publish again, and photos of their pages."""

import pytest

from browser.saved_sites import (
    photograph_sheet,
)
from paragraph_py.browser import layout
from paragraph_py.hosting import site as site_module
from paragraph_py.hosting.folder import write_site
from paragraph_py.site.assembly import VERSION_PLACEHOLDER
from support.sheets import stroke_pack


@pytest.fixture(scope="module")
def photos(sheets):
    return [photograph_sheet(sheet) for sheet in sheets]


@pytest.fixture(scope="module")
def other_pack(sheets):
    """The one sheet that `pack` lacks."""
    return stroke_pack(sheets[5:])


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """A function that writes a site, whose tiny packs are cut into pieces as a large one's are."""
    monkeypatch.setattr(layout, "SLICED_FROM", 0)
    monkeypatch.setattr(layout, "SLICE", 256)
    read_folder = site_module.read_folder

    def write(pack, folder="", release=1, **others):
        def with_release_number(name):
            files = read_folder(name)
            for script in ("home.js", "engine-worker.js"):
                files[f"code/{VERSION_PLACEHOLDER}/{script}"] += (
                    b"(globalThis.releases ??= []).push(%d);" % release
                )
            return files

        monkeypatch.setattr(site_module, "read_folder", with_release_number)
        stores = {name: each.store for name, each in {"guide": pack, **others}.items()}
        write_site(site_module.assemble_site(stores), tmp_path / folder)
        return tmp_path / folder

    return write
