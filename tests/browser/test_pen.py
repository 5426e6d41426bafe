"""The Pen screen, with a fake camera on a pen that goes round and round one ring."""

import shutil
from dataclasses import replace

import numpy as np
import pymupdf
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import button, wait_until
from browser.photos import image_to_base64, write_clip
from browser.reader_actions import stored_marks
from support import layouts
from support.handwriting import Writing
from support.marking import bounds, points_with_colour, render_with_mupdf
from support.pdfs import printed, write_pdf
from support.sheets import MM

PAGE, CENTRE, RADIUS = 4, np.array([150, 300]), 2.5 * MM
TURNS = np.linspace(0, 2 * np.pi, 200)
RING = CENTRE + RADIUS * np.stack([np.cos(TURNS), np.sin(TURNS)], 1)
TIP = np.array([320, 240]) / (560, 440)  # of the frames, which are cut to that size


def crop_frames(frames):
    return [Image.fromarray(frame[:440, :560]) for frame in frames]


@pytest.fixture(scope="module")
def booklet(site, manifest):
    return site / manifest["sample"]["pdf"]


@pytest.fixture(scope="module")
def writing(booklet):
    return Writing(printed(booklet, PAGE), RING, speed=20, span=50)


def wait_for_marks(page, count):
    wait_until(page, f"(await (await load('marks/store.js')).allMarks()).length === {count}")


def wait_for_frames(page, count, condition="pen.position"):
    seen = page.evaluate("results.length")
    wait_until(page, f"results.slice({seen}).filter(({{pen}}) => {condition}).length >= {count}")


def mm_from_ring(points):
    """Return the points' median distance from the ring."""
    return np.median(np.abs(np.hypot(*(np.array(points) - CENTRE).T) - RADIUS)) / MM


def tap_picture(page, shares):
    x, y = page.locator("paragraph-scanner").evaluate(
        """(scanner, [x, y]) => {
          const { frame, frameToScreen } = scanner.scene, box = scanner.getBoundingClientRect();
          const [left, top] = frameToScreen(x * frame.width, y * frame.height);
          return [box.left + left, box.top + top];
        }""",
        list(shares),
    )
    page.mouse.click(x, y)


def download(page, act):
    with page.expect_download() as waiting:
        act()
    return waiting.value


def test_ink_survives_a_reload_and_is_exported_to_svg_and_pdf(
    page, host, clip, writing, booklet, tmp_path
):
    write_clip(clip, crop_frames(frame for _, frame in writing.frames()))
    uploads = []
    page.context.on("request", lambda request: request.method == "GET" or uploads.append(request))
    page.goto(f"{host.url}pen.html")
    expect(page.locator("#paper text").first).to_be_attached()
    button(page, "Calibrate").click()
    wait_for_frames(page, 2)
    tap_picture(page, TIP)
    button(page, "Done").click()
    wait_for_frames(page, 3)
    assert stored_marks(page) == []

    page.get_by_role("radio", name="Red").check()
    page.keyboard.down("Space")
    wait_for_frames(page, 25, "pen.writing")
    expect(page.locator(".growing")).to_have_attribute("stroke", "#dc2626")
    page.keyboard.up("Space")
    wait_for_frames(page, 3, "!pen.writing")
    red = page.locator(".marks .ink").count()
    wait_for_marks(page, red)

    page.get_by_role("radio", name="Green").check()
    button(page, "Hold to write").hover()
    page.mouse.down()
    wait_for_frames(page, 2, "pen.writing")
    page.mouse.up()
    wait_for_frames(page, 3, "!pen.writing")
    wait_for_marks(page, both := page.locator(".marks .ink").count())
    assert stored_marks(page)[-1]["colour"] == "#15803d"
    for _ in range(both - red):
        button(page, "Undo").click()
    wait_for_marks(page, red)

    page.reload()
    expect(page.locator(".marks .ink")).to_have_count(red)
    wait_for_frames(page, 3)
    marks = stored_marks(page)
    assert {(m["document"], m["page"], m["colour"]) for m in marks} == {
        (booklet.name, PAGE, "#dc2626")
    }
    # Only the ends: a busy machine drops frames, and the ink then cuts across the ring.
    assert mm_from_ring([mark["points"][end] for mark in marks for end in (0, -1)]) < 0.3
    # The tip was remembered.
    assert (
        mm_from_ring(
            page.evaluate("results.flatMap(({pen}) => pen.position ? [pen.position] : [])")
        )
        < 0.3
    )

    button(page, "Export").click()
    svg = download(page, button(page, "Save as SVG").click)
    assert svg.path().read_text("utf-8").count("<polyline") == red
    chooser = page.locator("dialog input[type=file]")
    chooser.set_input_files(write_pdf(tmp_path / booklet.name, [layouts.prose(1)]))
    expect(page.locator("dialog .outcome")).to_contain_text("seems not to be the marked")
    button(page, "Use it anyway").click()
    expect(page.locator("dialog")).to_contain_text("has no place for the ink on page")

    with pymupdf.open(booklet) as pdf:
        pdf.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame")
    chooser.set_input_files(tmp_path / "locked.pdf")
    page.get_by_label("Password").fill("sesame")
    unlocked = download(page, button(page, "Unlock").click)
    assert unlocked.suggested_filename == "locked-marked.pdf"

    copy = shutil.copy(
        download(page, lambda: chooser.set_input_files(booklet)).path(), tmp_path / "a.pdf"
    )
    before, after = (render_with_mupdf(path, PAGE) for path in (booklet, copy))
    after[(after == before).all(axis=2)] = 255
    ink = np.concatenate([mark["points"] for mark in marks])
    shown = points_with_colour(after, (220, 38, 38), marks[0]["size"][0])
    assert bounds(shown) == pytest.approx(bounds(ink), abs=0.8)
    assert uploads == [] and page.evaluate("violations") == []


def test_calibrating_on_one_spot_enables_writing_by_height(page, host, clip, writing):
    turns = [*range(-24, 25, 4), *range(22, -24, -4)]
    write_clip(clip, crop_frames(replace(writing.shot(0), turn=turn).image() for turn in turns))
    page.goto(f"{host.url}pen.html")
    button(page, "Calibrate").click()
    by_height = page.get_by_role("checkbox", name="Write whenever")
    expect(by_height).to_be_disabled()
    for width, height in [(320, 480), (568, 320), (780, 360), (390, 780)]:
        page.set_viewport_size({"width": width, "height": height})
        expect(button(page, "Done")).to_be_in_viewport(ratio=1)
    wait_for_frames(page, 1)
    button(page, "Start").click()
    expect(page.locator("#advice")).to_contain_text("Calibrated")
    by_height.check()
    assert not page.evaluate("results.some(({pen}) => pen.writing)")
    button(page, "Done").click()
    wait_for_frames(page, 5, "pen.writing")
    position = page.evaluate("results.findLast(({pen}) => pen.position).pen.position")
    assert position == pytest.approx(RING[0], abs=0.3 * MM)


def test_the_tip_keeps_its_place_in_a_frame_that_is_reduced(page, host, writing):
    [picture] = crop_frames([writing.shot(0).image()])
    page.goto(host.url)
    position = page.evaluate(
        """async ([text, tip]) => {
          const engine = await (await import("./paragraph.js")).openEngine();
          const file = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
          const large = { resizeWidth: 2800, resizeHeight: 2200, resizeQuality: "high" };
          const bitmap = await createImageBitmap(file, large);
          for (let frame = 0; frame < 60; frame++) {
            const options = { live: true, time: frame / 30, pen: { tip } };
            const { pen } = await engine.find(bitmap, options);
            if (pen.position) return pen.position;
          }
        }""",
        [image_to_base64(picture, "PNG"), TIP.tolist()],
    )
    assert position == pytest.approx(RING[0], abs=0.3 * MM)


def test_the_demo_writes_without_a_camera_even_when_storage_is_full(open_page, host):
    page = open_page(viewport={"width": 1000, "height": 700})
    page.goto(f"{host.url}pen.html#desk")
    expect(page.locator("#paper text").first).to_be_attached()
    corners = [[200, 280], [200, 300], [225, 300]]
    to_screen = """(svg, places) => places.map(([x, y]) => {
      const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
      return [point.x, point.y];
    })"""
    first, *rest = page.locator("#paper > svg").evaluate(to_screen, corners)
    page.mouse.move(*first)
    wait_for_frames(page, 1, "Math.abs(pen.position?.[1] - 280) < 1")
    page.mouse.down()
    for corner in rest:
        page.mouse.move(*corner, steps=3)
    page.mouse.up()
    wait_for_frames(page, 1, "Math.abs(pen.position?.[0] - 225) < 1 && !pen.writing")
    wait_for_marks(page, page.locator(".marks .ink").count())
    marks = stored_marks(page)
    assert np.allclose([marks[0]["points"][0], marks[-1]["points"][-1]], corners[::2], atol=1)
    assert page.evaluate("tracks.length") == 0

    # With no room on the device, the ink can be exported, and is stored once there is some.
    page.evaluate("""() => {
      window.put = IDBObjectStore.prototype.put;
      IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };
    }""")
    page.mouse.click(*rest[-1])
    expect(page.locator("#unsaved")).to_be_visible()
    button(page, "Export").click()
    expect(page.locator("dialog")).to_contain_text(f"{len(marks) + 1} marks on 1 page")
    page.evaluate("() => { IDBObjectStore.prototype.put = put; }")
    expect(page.locator("#unsaved")).to_be_hidden()
    assert len(stored_marks(page)) == len(marks) + 1


def test_a_pack_without_fine_detail_says_how_to_index_it_again(page, pack, run_paragraph, tmp_path):
    pack.save(tmp_path / "coarse.pack")
    run_paragraph("site", tmp_path / "coarse.pack", "-o", tmp_path / "site")
    with Host(tmp_path / "site") as host:
        page.goto(f"{host.url}pen.html")
        alert = page.get_by_role("alert").filter(has_text="The pen needs a fine pack")
        expect(alert).to_contain_text(pack.documents[0].name)
        expect(alert).to_contain_text("--detail fine")
        wait_until(page, "tracks.every((track) => track.readyState === 'ended')")
