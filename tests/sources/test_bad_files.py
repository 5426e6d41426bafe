"""A bad file gives one line with its cause: no traceback, no library warning, and no hang."""

import io
import os
import struct
import zipfile
import zlib
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from paragraph_py.errors import SourceError
from paragraph_py.sources.file_access import MAX_FILE_BYTES
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.images import source
from support import layouts
from support.pdfs import write_pdf
from support.raw_pdfs import stream, write_objects, write_page

pytestmark = pytest.mark.filterwarnings("error")
NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 96, 3), np.uint8))
FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIC", "BMP", "GIF", "JPEG2000", "PPM"]


def encoded(kind):
    file = io.BytesIO()
    if kind == "HEIC":
        pillow_heif.from_pillow(NOISE).save(file)
    elif kind == "TIFF":
        NOISE.save(file, kind, compression="tiff_lzw", save_all=True, append_images=[NOISE])
    else:
        NOISE.save(file, kind)
    return file.getvalue()


def png_claiming(width, height):
    """A PNG of a few bytes whose header claims a size."""
    data = encoded("PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def writer_of(data):
    return lambda path: path.write_bytes(data())


def skip_on_windows(reason):
    if os.name == "nt":
        pytest.skip(f"Windows {reason}")


def make_pipe(path):
    skip_on_windows("has no pipes among its files")
    os.mkfifo(path)


def link_to_device(path):
    skip_on_windows("has no devices among its files")
    path.symlink_to(os.devnull)


def write_oversized(path):
    skip_on_windows("would write all of the file's zeros")
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)  # takes no room on the disk


def write_zipped_pdf(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.pdf", write_page(path.with_name("inner")).read_bytes())


def page_tree(path, levels):
    """Ten to the power of `levels` pages, in a kilobyte."""
    nodes = [
        f"<</Type/Pages/Count {10 ** (levels - n)}/Kids[{f'{n + 3} 0 R ' * 10}]>>"
        for n in range(levels)
    ]
    write_objects(path, ["<</Type/Catalog/Pages 2 0 R>>", *nodes, "<</Type/Page>>"])


def page_tree_writer(kids, count):
    nodes = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {count}>>"]
    return lambda path: write_objects(path, [*nodes, "<</Type/Page/MediaBox[0 0 99 99]>>"])


def half_downloaded(path):
    """As in a PDF made for the web, a trailer comes first, so PDFium opens what has arrived."""
    data = write_page(path, "0 0 9 9 re f " * 99).read_bytes()
    path.write_bytes(data[:9] + b"trailer<</Root 1 0 R>>\n%%EOF\n" + data[9:600])


def drm(path):
    data = write_page(path).read_bytes()
    path.write_bytes(data.replace(b"/Root", b"/Encrypt<</Filter/EBX_HANDLER>>/Root"))


def xfa(path):
    form = "/NeedsRendering true/AcroForm<</Fields[]/XFA 5 0 R>>"
    write_page(path, more=[stream(b"<xdp/>")], catalogue=form)


def scan_of(side, coding, data):
    entries = f"/Subtype/Image/Width {side}/Height {side}/ColorSpace/DeviceRGB/BitsPerComponent 8"
    picture = stream(data, f"{entries}/Filter/{coding}Decode")
    return lambda path: write_page(
        path, "595 0 0 842 0 0 cm/I Do", "/XObject<</I 5 0 R>>", [picture]
    )


BAD_FILES = {
    "empty": (Path.touch, "is empty"),
    "web page": (writer_of(lambda: b"<html>Sign in</html>"), "that can be read"),
    "zipped PDF": (write_zipped_pdf, "that can be read"),
    "outsize": (write_oversized, "over 4,000 MB"),
    "device": (link_to_device, "a device"),
    "just past": (writer_of(lambda: png_claiming(15_000, 14_001)), "210 megapixels"),
    "bomb": (writer_of(lambda: png_claiming(60_000, 60_000)), "210 megapixels"),
    "ribbon": (writer_of(lambda: png_claiming(1, 10**8)), "65,535 pixels a side"),
} | {
    f"cut {kind}": (writer_of(lambda kind=kind: encoded(kind)[:2000]), "cut short")
    for kind in FORMATS
}
BAD_DOCUMENTS = {
    "pipe": (make_pipe, "a pipe"),
    "header alone": (writer_of(lambda: b"%PDF-1.7\n"), "cut short"),
    "half downloaded": (half_downloaded, "cut short"),
    "no pages": (page_tree_writer("", 0), "has no pages"),
    "lost page": (page_tree_writer("3 0 R 9 0 R", 2), "page 2 is damaged"),
    "a million pages": (lambda path: page_tree(path, 6), "over 50,000 pages"),
    "vast": (lambda path: write_page(path, box="0 0 999999999 842"), "100 metres"),
    "vast unit": (lambda path: write_page(path, page="/UserUnit 75000"), "100 metres"),
    "speck": (lambda path: write_page(path, box="0 0 .001 .001"), "1 point"),
    "garbled scan": (scan_of(2000, "JPX", bytes(999)), "page 1 is damaged"),
    "bomb of a scan": (scan_of(60_000, "Flate", zlib.compress(bytes(10**6))), "page 1 is damaged"),
    "DRM": (drm, "DRM"),
    "XFA": (xfa, "XFA"),
}
BAD_PHOTOS = {
    "PDF": (write_page, "is a PDF"),
    "folder": (Path.mkdir, "is a folder"),
    "pipe": (make_pipe, "is empty"),
}


def assert_refused(paragraph, case, *command):
    make, cause = case
    make(Path("bad.jpg"))
    (line,) = paragraph(*command, status=2).err
    assert line.startswith("paragraph: bad.jpg: ")
    assert cause in line
    assert "; " in line


@pytest.mark.parametrize("case", BAD_FILES | BAD_DOCUMENTS)
def test_indexing_a_bad_file_gives_one_line_with_its_cause(paragraph, case):
    assert_refused(paragraph, (BAD_FILES | BAD_DOCUMENTS)[case], "index", "bad.jpg", "-o", "a.pack")
    assert not Path("a.pack").exists()


@pytest.mark.parametrize("case", BAD_FILES | BAD_PHOTOS)
def test_searching_with_a_bad_file_gives_one_line_with_its_cause(clean, paragraph, case):
    clean.pack.save("a.pack")
    assert_refused(paragraph, (BAD_FILES | BAD_PHOTOS)[case], "find", "a.pack", "bad.jpg")


def test_a_tiff_with_too_many_pages_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_TIFF_PAGES", 1)
    (tmp_path / "a.tif").write_bytes(encoded("TIFF"))
    with pytest.raises(SourceError, match="over 1 pages"):
        open_source(tmp_path / "a.tif")


def test_a_phones_200_megapixels_are_within_the_limit(tmp_path):
    (tmp_path / "a.png").write_bytes(png_claiming(16_320, 12_240))
    usual = Image.MAX_IMAGE_PIXELS
    with closing(open_source(tmp_path / "a.png")) as source:
        assert len(source) == 1
    assert usual == Image.MAX_IMAGE_PIXELS


def test_one_pdfs_error_is_not_reported_for_the_next(tmp_path):
    write_pdf(tmp_path / "locked.pdf", [layouts.blank], encrypt="secret")
    page_tree_writer("", 0)(tmp_path / "empty.pdf")
    for name, cause in (("locked.pdf", "needs a password"), ("empty.pdf", "has no pages")):
        with pytest.raises(SourceError, match=cause):
            open_source(tmp_path / name)


@pytest.mark.parametrize("kind", [*FORMATS, "PDF"])
def test_damaged_bytes_give_pixels_or_a_source_error_and_print_nothing(tmp_path, capfd, kind):
    rng, path = np.random.default_rng(1), tmp_path / "a"
    whole = write_page(path, "9 9 50 50 re f").read_bytes() if kind == "PDF" else encoded(kind)
    read = 0
    for trial in range(int(os.environ.get("FUZZ_TRIALS", 12))):
        data = np.frombuffer(whole, np.uint8).copy()
        places = rng.integers(*[(0, 200), (-200, 0), (0, len(data))][trial % 3], 2)
        data[places] = rng.integers(0, 256, 2)
        path.write_bytes(data.tobytes())
        with suppress(SourceError), closing(open_source(path)) as source:
            read += source.page(len(source) - 1).grey.dtype == np.uint8
    assert read or kind == "PNG"  # whose checksums catch nearly all
    assert capfd.readouterr() == ("", "")
