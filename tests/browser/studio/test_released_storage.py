"""A project that the first release stored still opens."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from browser.page_actions import (
    PHONE,
    button,
)
from browser.studio_actions import (
    document_names,
    download_pack,
    press,
)
from paragraph_py.content.pages import page_words

# What the first release's studio stored of a PDF, an image and a pack, each with edits, while a
# further PDF was being indexed; and the hotspots of the pack that it made. Never make it again.
RELEASED = Path(__file__).with_name("released-studio.zip")
STORE_AS_RELEASED = """([project, blobs]) => new Promise((resolve) => {
  const opening = indexedDB.open(`paragraph-studio ${new URL("./", location).pathname}`, 1);
  opening.onupgradeneeded = ({target: {result: database}}) => {
    database.createObjectStore("records").put(project, "project");
    const store = database.createObjectStore("blobs");
    for (const id in blobs) store.put(new Blob([new Uint8Array(blobs[id])]), id);
  };
  opening.onsuccess = () => resolve(opening.result.close());
})"""


def test_the_first_releases_project_opens_intact_even_after_a_failed_start(
    open_page, host, tmp_path
):
    with zipfile.ZipFile(RELEASED) as stored:
        project, hotspots = (json.loads(stored.read(f"{n}.json")) for n in ("project", "hotspots"))
        blobs = {n[6:]: [*stored.read(n)] for n in stored.namelist() if n.startswith("blobs/")}
    page = open_page(**PHONE)
    page.goto(f"{host.url}licences.html")
    page.evaluate(STORE_AS_RELEASED, [project, blobs])
    host.overrides[next(host.folder.rglob("pypdfium2*")).relative_to(host.folder).as_posix()] = None
    page.goto(f"{host.url}studio.html")
    expect(button(page, "Try again")).to_be_visible()
    expect(page.locator("#activity")).to_contain_text("late.pdf")
    host.overrides.clear()
    press(page, "Try again")
    expect(document_names(page)).to_have_text(["memo.pdf", "scan.png", "theirs.pdf", "late.pdf"])
    expect(page.locator(".verdict")).to_have_text(["Scans well"] * 5)
    expect(page.get_by_label("Name of the pack")).to_have_value("Harbour")
    expect(page.locator(".fault")).to_have_count(0)

    pack = download_pack(page, tmp_path)
    # That release read an address under a black box, and made a hotspot of it.
    assert hotspots.pop(0)["title"] == "ann@example.org"
    assert "ann@example.org" not in page_words(pack.store, 0)
    assert pack.hotspots()["hotspots"] == hotspots
    media = [pack.store.media(a["src"]) for each in hotspots for a in each["actions"] if "src" in a]
    colours = [Image.open(io.BytesIO(each)).getpixel((0, 0)) for each in media]
    assert colours == [(255, 0, 0), (0, 0, 255)]
    scan = Image.open(io.BytesIO(bytes(blobs[project["documents"][1]["source"]["id"]])))
    assert [match.document for match in pack.find(np.asarray(scan.convert("L")))] == ["scan.png"]
