"""3D models: their checks, the manual's three.js example, and the studio."""

import hashlib
import re

import numpy as np
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import button, wait_until
from browser.photos import CORNERS, photograph, write_clip
from browser.playing.book import (
    GREEN,
    MODEL_RECT,
    model_viewer_url,
    wait_for_square,
)
from browser.reader_actions import SCANNER
from browser.saved_sites import save_offline
from browser.studio_actions import (
    LAPTOP,
    add_files,
    download_pack,
    drag_on_page,
    page_tiles,
    press,
    save_hotspot,
)
from bundle.downloads import node_packages
from paragraph_py.pack import container
from support.layouts import prose
from support.manual import examples
from support.models import glb, gltf, pyramid
from support.pdfs import write_pdf


def test_a_site_without_models_saves_no_viewer_and_checks_an_added_packs_model(page, folder, book):
    with Host(folder / "plain") as host:
        page.goto(host.url)
        save_offline(page)
        assert not {model_viewer_url(host.folder), "paragraph.d.ts"} & dict(host.sent).keys()

        # A pack that was not made by `paragraph` may hold anything under a model's name.
        tree, buffer = pyramid()
        fetching = glb(tree | {"images": [{"uri": host.url + "beacon.png"}]}, buffer)
        name = f"{hashlib.sha256(fetching).hexdigest()}.glb"
        sections = book.store.sections | {f"media.{name}": memoryview(fetching)}
        host.overrides["other.pack"] = container.to_bytes(sections)
        ask = """async (names) => {
          const engine = await (await import("./paragraph.js")).openEngine();
          await engine.call("tryPack", "other", await (await fetch("other.pack")).blob());
          const ask = (name) => engine.call("media", { pack: "other", index: 0 }, name);
          return Promise.all(names.map((name) => ask(name).then((b) => b.type, (e) => e.code)));
        }"""
        own = book.hotspots()["hotspots"][0]["actions"][0]["src"]
        assert page.evaluate(ask, [own, name]) == ["model/gltf-binary", "pack"]


def test_the_manuals_three_js_example_stands_a_cube_on_the_page(page, host, page_image, clip):
    (example,) = (code for code in examples("docs/javascript.md", "js") if "THREE" in code)
    for file in (node_packages() / "node_modules/three/build").glob("three.*.js"):
        host.overrides[file.name] = file.read_bytes()
    host.overrides["own.html"] = f"""<!doctype html>
        <meta name="viewport" content="width=device-width">
        <script type="importmap">{{"imports": {{"three": "./three.module.js"}}}}</script>
        <script type="module" src="paragraph.js"></script>
        <paragraph-scanner plain style="height: 500px"></paragraph-scanner>
        <script type="module">{example}
          // Flat and of one colour, so that a screenshot shows just where it stands.
          cube.material = new THREE.MeshBasicMaterial({{ color: "lime" }});
          cube.scale.z = cube.position.z = -0.001;
        </script>""".encode()
    page.goto(host.url + "own.html")
    wait_for_square(page, GREEN, [200, 250, 300, 350])
    assert page.request.get(host.url + "paragraph.d.ts").text().count("paragraph-found") == 1

    # A page that only trembles keeps its pose, and a focal length that is given is used.
    write_clip(clip, [photograph(page_image(1), np.add(CORNERS, (dx, 0))) for dx in (0, 3, 6, 3)])
    page.evaluate(f"{SCANNER}.findOptions = {{ focal: 1500 }}; {SCANNER}.start()")
    wait_until(page, f"{SCANNER}.scene.result?.focal === 1500 && {SCANNER}.scene.pages[0]?.pose")
    page.evaluate("window.seen = []")
    page.evaluate(f"void {SCANNER}.addLayer({{ draw: (_, it) => seen.push(...it.pages) }})")
    poses = wait_until(page, "seen.length > 8 && seen.map(({ pose }) => pose)")
    assert np.ptp(poses, axis=0)[:12].max() < 0.02
    assert np.ptp(poses, axis=0)[12:].max() < 0.02 * abs(poses[0][14])


def test_the_studio_gives_a_page_a_model_that_stands_when_it_is_found(
    open_page, host, folder, tmp_path
):
    page = open_page(**LAPTOP)
    (tmp_path / "boat.gltf").write_bytes(gltf(*pyramid()))
    tree, buffer = pyramid()
    packed = tree | {"extensionsRequired": ["KHR_draco_mesh_compression"]}
    (tmp_path / "packed.glb").write_bytes(glb(packed, buffer))
    page.goto(f"{host.url}studio.html")
    add_files(page, write_pdf(tmp_path / "leaf.pdf", [prose(1)]))
    page_tiles(page).first.click()
    drag_on_page(page, MODEL_RECT[:2], MODEL_RECT[2:], 595)
    page.get_by_label("On a tap").select_option("model")
    page.get_by_label("Starts").select_option("found")
    page.get_by_role("textbox", name="ID (optional").fill("boat")
    for name in ("packed.glb", "boat.gltf"):
        with page.expect_file_chooser() as chooser:
            button(page, re.compile("Choose (a|another) file")).click()
        chooser.value.set_files(tmp_path / name)
        if name == "packed.glb":
            press(page, "Save")
            expect(page.get_by_text("it needs Draco compression")).to_be_visible()
    save_hotspot(page)
    press(page, "Try this page")
    expect(page.locator(".models")).to_be_visible()
    for _ in range(2):
        dialogs = page.locator("dialog[open]").count()
        page.keyboard.press("Escape")
        expect(page.locator("dialog[open]")).to_have_count(dialogs - 1)
    (made,) = download_pack(page, tmp_path).hotspots()["hotspots"]
    assert (made["id"], made["when"], made["actions"][0]["kind"]) == ("boat", "found", "model")
