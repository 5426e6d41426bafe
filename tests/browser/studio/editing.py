"""Steps that several of the studio's tests take."""

from browser.studio_actions import (
    page_tiles,
    press,
    save_hotspot,
)


def type_note(page, text, tile=0):
    page_tiles(page).nth(tile).click()
    press(page, "Add hotspot")
    page.get_by_label("On a tap").select_option("note")
    page.get_by_role("textbox", name="Note").fill(text)


def add_note(page, text, tile=0):
    type_note(page, text, tile)
    save_hotspot(page)
    press(page, "Back to all pages")


def choose_file(page, name, path):
    with page.expect_file_chooser() as chooser:
        press(page, name)
    chooser.value.set_files(path)


def note_texts(pack):
    actions = [action for each in pack.hotspots()["hotspots"] for action in each["actions"]]
    return [action["text"] for action in actions if action["kind"] == "note"]
