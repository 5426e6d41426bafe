"""A publisher's own site: made in the studio as by the command line, and as readers meet it."""

import json
import zipfile

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import button, next_match
from browser.studio_actions import (
    LAPTOP,
    add_files,
    document_names,
    download,
    notices,
    press,
    reload_when_stored,
)
from paragraph_py import Pack
from paragraph_py.cli.main import main
from paragraph_py.site.settings import SETTINGS
from support import layouts
from support.pdfs import write_pdf

TITLE, GUIDE = "Harbour <b>Museum</b> & café", "A walk <i>round</i> the quay"
TYPED_SETTINGS = {
    "title": TITLE,
    "description": "Point your phone at the guide.",
    "colour": "#FFD400",
    "address": "https://example.org/guide",
    "language": "nl",
}
SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 30 10" onload="fetch('ran')">
<script>fetch('ran')</script><rect width="30" height="10" fill="navy"/></svg>"""


@pytest.fixture
def logo(tmp_path):
    image = Image.new("RGBA", (900, 400))
    ImageDraw.Draw(image).ellipse((40, 40, 860, 300), "white")
    ImageDraw.Draw(image).rectangle((300, 120, 600, 220), (200, 30, 40, 100))
    image.save(tmp_path / "logo.png")
    return tmp_path / "logo.png"


def run_cli(*arguments):
    assert main([*map(str, arguments)]) == 0


def choose_setting_file(page, name, path):
    with page.expect_file_chooser() as chooser:
        page.locator(f"#site [name={name}]").click()
    chooser.value.set_files(path)


def test_the_studio_and_the_command_line_make_the_same_site(open_page, host, logo, tmp_path):
    pdf = write_pdf(tmp_path / "guide.pdf", [layouts.prose(1)], title="Draft")
    (tmp_path / "logo.svg").write_text(SVG)
    page = open_page(**LAPTOP)
    page.goto(f"{host.url}studio.html")
    add_files(page, pdf)
    press(page, "Describe guide.pdf")
    page.get_by_label("Title").fill(GUIDE)
    page.get_by_label("Language").fill("fr-ca")
    press(page, "Done")

    press(page, "Site settings")
    dialog = page.locator("#site")
    for name in SETTINGS:
        expect(dialog.locator(f"[name={name}]")).to_be_visible()
    dialog.locator("[name=colour]").fill("yellowish")
    dialog.locator("[name=colour]").blur()
    expect(dialog.get_by_role("alert")).to_contain_text("is not a colour")
    for name, value in TYPED_SETTINGS.items():
        dialog.locator(f"[name={name}]").fill(value)
    choose_setting_file(page, "logo", tmp_path / "logo.svg")
    expect(dialog.locator("img")).to_have_js_property("naturalWidth", 887)
    choose_setting_file(page, "logo", pdf)
    expect(dialog.get_by_role("alert").filter(has_text="can be a logo")).to_be_visible()
    choose_setting_file(page, "logo", logo)
    expect(dialog.get_by_text("logo.png", exact=True)).to_be_visible()
    # Dutch is not shipped, so it is a mistake until there are strings for it.
    no_dutch = dialog.get_by_role("alert").filter(has_text="no strings in nl")
    dialog.locator("[name=language]").blur()
    expect(no_dutch).to_be_visible()
    strings = download(page, "Get a file to edit", tmp_path / "strings.json")
    assert json.loads(strings.read_bytes())["nl"]["common.scan"] == "Scan"
    choose_setting_file(page, "strings", strings)
    expect(no_dutch).to_be_hidden()
    dialog.get_by_label("Publish the original files").check()
    press(page, "Done")
    assert not [name for name, _ in host.sent if name.endswith("ran")]

    # The settings outlast a reload, and the document's title a new edition.
    reload_when_stored(page)
    write_pdf(pdf, [layouts.prose(1), layouts.prose(2)], title="Second draft")
    expect(document_names(page)).to_have_count(1)
    with page.expect_file_chooser() as chooser:
        press(page, "Replace guide.pdf")
    chooser.value.set_files(pdf)
    expect(notices(page)).to_have_text("guide.pdf was replaced.")
    pack = download(page, "Download pack", tmp_path / "guide.pack")
    assert [(each.title, each.language) for each in Pack.open(pack).documents] == [(GUIDE, "fr-CA")]
    archive = zipfile.ZipFile(download(page, "Download site", tmp_path / "site.zip"))
    expect(notices(page).filter(has_text="the whole file of guide.pdf")).to_be_visible()

    folder, options = (
        tmp_path / "site",
        [f"--{name}={value}" for name, value in TYPED_SETTINGS.items()],
    )
    options += ["--logo", logo, "--strings", strings, "--originals", pdf]
    run_cli("site", pack, "-o", folder, *options)
    files = (path for path in folder.rglob("[!.]*") if path.is_file() and path.suffix != ".map")
    cli_files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    assert json.loads(archive.read("site.json")) == json.loads(cli_files["site.json"])
    assert sorted(archive.namelist()) == sorted(cli_files)
    assert [name for name in cli_files if archive.read(name) != cli_files[name]] == []


def test_readers_see_the_publishers_home_screen_and_updates_to_it(page, site, logo, tmp_path):
    pack, folder = tmp_path / "guide.pack", tmp_path / "site"
    run_cli("index", site / "sample/booklet.pdf", "-o", pack, "--jobs", 1)
    run_cli("title", pack, "booklet.pdf", GUIDE)
    run_cli("site", pack, "-o", folder, "--title", TITLE, "--colour", "#ffd400", "--logo", logo)
    with Host(folder) as host:
        page.goto(host.url)
        expect(page).to_have_title(TITLE)
        expect(page.get_by_role("heading", level=1)).to_have_text(TITLE)
        expect(page.get_by_text(GUIDE, exact=True)).to_be_visible()
        expect(page.locator("#scan")).to_have_css("background-color", "rgb(255, 212, 0)")
        expect(page.locator("#scan")).to_have_css("color", "rgb(0, 0, 0)")
        button(page, "Save offline").click()
        expect(page.get_by_text("Available offline")).to_be_visible()
        expect(page.get_by_role("link")).to_have_text(["Notes", "Licences"])

        run_cli("site", pack, "-o", folder, "--title", "The Quay")
        page.reload()
        expect(page).to_have_title(TITLE)
        button(page, "Update").click()
        expect(page).to_have_title("The Quay")
        expect(page.get_by_text("Available offline")).to_be_visible()

    page.reload()
    expect(page.locator(".logo")).to_have_js_property("naturalWidth", 821)
    button(page, "Scan").click()
    assert next_match(page)["title"] == GUIDE
    assert page.evaluate("violations") == []
    page.goto(f"{host.url}notes.html")
    expect(page).to_have_title("Your notes · The Quay")
