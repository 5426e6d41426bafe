"""Adding good and bad files to the studio. All of the tests share one studio."""

import numpy as np
import pillow_heif
import pymupdf
import pytest
from PIL import ExifTags, Image, ImageOps
from playwright.sync_api import expect

from browser.host import Host
from browser.page_actions import (
    TIMEOUT_MS,
    hold_worker_calls,
    open_checked_page,
    track_states,
    wait_until,
)
from browser.photos import CORNERS, encode_image, photograph, write_clip
from browser.studio_actions import (
    LAPTOP,
    add_files,
    document_names,
    download_pack,
    notices,
    press,
    wait_until_idle,
)
from paragraph_py.sources.problems import DAMAGED_IMAGE, NOT_A_DOCUMENT
from support.layouts import prose
from support.pdfs import printed, write_pdf

# Counts the locks that are held.
WAKE_LOCK = """window.awake = 0;
navigator.wakeLock.request = async () => (awake++, {release: async () => awake--});"""


@pytest.fixture(scope="module")
def shared_studio(chromium, site):
    with Host(site) as host, open_checked_page(chromium, **LAPTOP) as page:
        page.clock.install()
        page.add_init_script(WAKE_LOCK)
        page.goto(f"{host.url}studio.html")
        yield page


@pytest.fixture
def studio(shared_studio):
    yield shared_studio
    for selector in (".document [name=remove]", "#notices button"):
        shared_studio.locator(selector).evaluate_all("(all) => all.forEach((b) => b.click())")


def exif_orientation(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif


def transparent(image):
    return Image.merge("LA", [Image.new("L", image.size), ImageOps.invert(image)])


def twelve_bits(image):
    return Image.fromarray(np.asarray(image, np.uint16) * 16)


def sideways(image):
    return image.transpose(Image.Transpose.ROTATE_90)


IMAGE_WRITERS = {
    "turned.JPG": lambda image, path: sideways(image).save(path, exif=exif_orientation(6)),
    "cmyk.jpg": lambda image, path: image.convert("CMYK").save(path),
    "clear.png": lambda image, path: transparent(image).save(path),
    "deep.png": lambda image, path: twelve_bits(image).save(path),
    "deep.tif": lambda image, path: twelve_bits(image).save(path, compression="tiff_deflate"),
    "turned.tif": lambda image, path: sideways(image).save(
        path, exif=exif_orientation(6), compression="tiff_lzw"
    ),
    "turned.heic": lambda image, path: pillow_heif.from_pillow(sideways(image)).save(
        path, exif=exif_orientation(6).tobytes(), enc_params={"preset": "ultrafast"}
    ),
}


def test_each_image_format_is_indexed_upright_and_in_place(studio, tmp_path):
    pdf = write_pdf(tmp_path / "a.pdf", [prose(seed) for seed in range(len(IMAGE_WRITERS) + 2)])
    pictures = [Image.fromarray(printed(pdf, n + 1, 6).grey) for n in range(len(IMAGE_WRITERS) + 2)]
    for (name, write), picture in zip(IMAGE_WRITERS.items(), pictures):
        write(picture, tmp_path / name)
    first, second = (each.point(lambda v: 255 * (v > 160), "1") for each in pictures[-2:])
    first.save(tmp_path / "fax.tiff", compression="group4", save_all=True, append_images=[second])
    add_files(studio, *(tmp_path / name for name in (*IMAGE_WRITERS, "fax.tiff")))
    pack = download_pack(studio, tmp_path)
    expect(studio.locator("#notices .fault")).to_have_count(0)

    expected = [*((name, 1) for name in IMAGE_WRITERS), ("fax.tiff", 1), ("fax.tiff", 2)]
    for expected_page, picture in zip(expected, pictures, strict=True):
        [match] = pack.find(np.asarray(photograph(picture)))
        assert (match.document, match.page) == expected_page
        width, height = picture.size
        corners = [(0, 0), (width, 0), (width, height), (0, height)]
        assert np.abs(match.to_frame(np.array(corners, float)) - CORNERS).max() < 3, expected_page


def test_each_bad_file_gets_its_own_error_and_the_good_one_is_kept(studio, tmp_path):
    good = write_pdf(tmp_path / "good.pdf", [prose(1)])
    picture = Image.fromarray(printed(good, 1, 3).grey)
    jpeg = encode_image(picture)
    size_at = jpeg.index(b"\xff\xc0") + 5
    bad = {
        "<b>.txt": (b"Minutes", NOT_A_DOCUMENT),
        "cut.jpg": (jpeg[: len(jpeg) // 2], DAMAGED_IMAGE),
        "cut.pdf": (good.read_bytes()[:9000], "damaged or cut short"),
        "cut.tif": (encode_image(picture, "TIFF")[:9000], NOT_A_DOCUMENT),
        "drawing.svg": (
            b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
            NOT_A_DOCUMENT,
        ),
        "empty.pdf": (b"", "the file is empty"),
        "huge.jpg": (jpeg[:size_at] + b"\x40\0\x40\0" + jpeg[size_at + 4 :], "megapixels"),
        "old.pack": (b"\x89PARA\r\n\x1a" + bytes(5), "the pack is damaged"),
    }
    # From memory, since Windows allows no "<" in a file's name.
    files = {good.name: good.read_bytes()} | {name: content for name, (content, _) in bad.items()}
    add_files(
        studio, *({"name": name, "mimeType": "", "buffer": data} for name, data in files.items())
    )
    wait_until_idle(studio)
    messages = dict(text.split(": ", 1) for text in notices(studio).all_inner_texts())
    assert messages.keys() == bad.keys()
    assert [name for name, (_, cause) in bad.items() if cause not in messages[name]] == []
    expect(document_names(studio)).to_have_text(["good.pdf"])

    # A corrected file clears the errors of its name, and any other file clears them all.
    add_files(studio, write_pdf(tmp_path / "cut.pdf", [prose(2)]))
    expect(notices(studio)).to_have_count(len(bad) - 3)
    wait_until_idle(studio)
    add_files(studio, good)
    expect(notices(studio)).to_have_text(["good.pdf is here already."])


def test_a_password_is_asked_for_until_it_is_right(studio, tmp_path):
    with pymupdf.open(write_pdf(tmp_path / "open.pdf", [prose(1)])) as pdf:
        pdf.save(tmp_path / "shut.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="clé 1")
    add_files(studio, tmp_path / "shut.pdf")
    studio.get_by_role("button", name="Skip").click()
    expect(notices(studio)).to_contain_text(["shut.pdf: the PDF needs a password"])
    add_files(studio, tmp_path / "shut.pdf")
    for password, error_text in (("cle", ""), ("clé 1", "That is not the password.")):
        expect(studio.locator("#password[open] .mistake")).to_have_text(error_text)
        studio.locator("#password input").fill(password)
        press(studio, "Open")
    expect(studio.locator(".verdict")).to_have_text(["Scans well"])
    expect(notices(studio)).to_have_count(0)


def write_endless_pdf(path):
    """Write a PDF in which each form draws the one before ten times: a billion squares in all."""
    with pymupdf.open() as pdf:
        page, drawing, resources = pdf.new_page(), b"0 0 9 9 re f ", "<<>>"
        for _ in range(9):
            form = pdf.get_new_xref()
            pdf.update_object(form, f"<</Subtype/Form/BBox[0 0 99 99]/Resources{resources}>>")
            pdf.update_stream(form, drawing)
            drawing, resources = b"/F Do " * 10, f"<</XObject<</F {form} 0 R>>>>"
        content = pdf.get_new_xref()
        pdf.update_object(content, "<<>>")
        pdf.update_stream(content, drawing)
        pdf.xref_set_key(page.xref, "Resources", resources)
        page.set_contents(content)
        pdf.save(path)
    return path


def test_a_pdf_that_hangs_fails_alone_and_work_can_be_cancelled(studio, tmp_path):
    add_files(studio, write_pdf(tmp_path / "b.pdf", [prose(1)]))
    expect(studio.locator(".verdict")).to_have_text(["Scans well"])
    # It may also run out of memory first, so no other file is under way while the clock runs.
    add_files(studio, write_endless_pdf(tmp_path / "c.pdf"))
    for _ in range(TIMEOUT_MS // 500):
        studio.wait_for_timeout(500)
        if notices(studio).count():
            break
        studio.clock.run_for("00:20")
    expect(notices(studio)).to_contain_text(["c.pdf: reading it crashed, hung or took too much"])
    expect(document_names(studio)).to_have_text(["b.pdf"])

    with hold_worker_calls(studio, "index_pdf_page"):
        add_files(studio, write_pdf(tmp_path / "long.pdf", [prose(2)] * 3))
        expect(studio.locator("#activity")).to_contain_text("Page 1 of 3")
        press(studio, "Cancel")
    assert [each.name for each in download_pack(studio, tmp_path).documents] == ["b.pdf"]


def test_a_locked_phone_is_not_taken_for_a_hang_and_the_screen_stays_on(studio, tmp_path):
    with hold_worker_calls(studio, "index_pdf_page"):
        add_files(studio, write_pdf(tmp_path / "long.pdf", [prose(2)] * 2))
        wait_until(studio, "held.length && awake === 1")
        # As when a page wakes: the clock has run on, and each timer that is due fires once.
        studio.clock.fast_forward("30:00")
    expect(document_names(studio)).to_have_text(["long.pdf"])
    expect(notices(studio)).to_have_count(0)
    wait_until(studio, "awake === 0")

    held = []
    studio.context.route("**/site.json*", lambda route: held.append(route))
    press(studio, "Download site")
    wait_until(studio, "awake === 1")
    while not held:
        studio.wait_for_timeout(20)
    with studio.expect_download():
        held[0].continue_()
        studio.context.unroute("**/site.json*")
    wait_until(studio, "awake === 0")


def test_photographed_and_dropped_pages_are_indexed(studio, clip, tmp_path):
    picture = Image.fromarray(printed(write_pdf(tmp_path / "a.pdf", [prose(1)]), 1, 5).grey)
    write_clip(clip, [picture.resize((900, 1272))])
    press(studio, "Photograph pages")
    expect(studio.locator("#photographer")).to_be_visible()
    press(studio, "Take photo")
    expect(document_names(studio)).to_have_text(["photo-1.jpg"])
    press(studio, "Done")

    folder = tmp_path / "term"
    for number, part in enumerate(("autumn", "spring"), 5):
        (folder / part).mkdir(parents=True)
        write_pdf(folder / part / "sheet.pdf", [prose(number)])
        (folder / part / "marks.csv").write_text("1,2")
    devtools = studio.context.new_cdp_session(studio)
    data = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})
    expect(document_names(studio)).to_have_text(
        ["photo-1.jpg", "autumn/sheet.pdf", "spring/sheet.pdf"]
    )
    wait_until_idle(studio)
    [match] = download_pack(studio, tmp_path).find(np.asarray(photograph(picture)))
    assert match.document == "photo-1.jpg"
    assert track_states(studio) == ["ended"]
