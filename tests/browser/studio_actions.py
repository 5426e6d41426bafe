"""What a publisher does in the studio. Points are in the page's coordinates."""

from playwright.sync_api import expect

from browser.reader_actions import run_with_module
from paragraph_py import Pack

LAPTOP = {"viewport": {"width": 1100, "height": 800}}


def press(page, name):
    """Click the button of this name in the topmost dialog, or else on the page."""
    root = page.locator("#studio, dialog[open]").last
    root.get_by_role("button", name=name, exact=True).click()


def add_files(page, *paths):
    page.locator("input[type=file]").set_input_files(paths)


def wait_until_idle(page):
    expect(page.locator("#activity")).to_be_hidden()


def document_names(page):
    return page.locator(".document h2")


def page_tiles(page):
    return page.locator(".document li button")


def notices(page):
    return page.locator("#notices span")


def download(page, name, path):
    with page.expect_download() as waiting:
        press(page, name)
    waiting.value.save_as(path)
    return path


def download_pack(page, folder):
    path = folder / f"{len(list(folder.iterdir()))}.pack"
    return Pack.open(download(page, "Download pack", path))


def drag_on_page(page, start, end, width):
    """Drag the mouse over the editor's page, which is `width` of its own units wide."""
    sheet = page.locator(".sheet").bounding_box()
    scale = sheet["width"] / width
    page.mouse.move(sheet["x"] + start[0] * scale, sheet["y"] + start[1] * scale)
    page.mouse.down()
    page.mouse.move(sheet["x"] + end[0] * scale, sheet["y"] + end[1] * scale, steps=2)
    page.mouse.up()


def reload_when_stored(page):
    """Reload once the work is stored. Reading a table waits for the writes to it."""
    body = """const storage = new m.StudioStorage();
      await storage.get("any");
      await storage.load("draft")"""
    run_with_module(page, "screens/studio/state/storage.js", body)
    page.reload()


def save_hotspot(page):
    press(page, "Save")
    expect(page.get_by_role("form", name="Hotspot")).to_be_hidden()
