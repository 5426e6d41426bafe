"""Images as cameras and scanners really save them, both as pages and as photographs."""

import os
import subprocess
import sys
import threading
from contextlib import closing

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

from paragraph_py import index
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.images import decoding
from paragraph_py.sources.images.resampling import make_page_image, working_size
from paragraph_py.sources.images.source import read_photo
from support.verdicts import FLAT_MM

INVERSE_ORIENTATION = {6: 8, 8: 6}  # every other orientation undoes itself


def exif(orientation):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    return tags


def save_with_orientation(image, path, orientation, **options):
    """Store an upright image as a camera does, transposed and with this Exif orientation."""
    image = image.copy()
    image.getexif()[ExifTags.Base.Orientation] = INVERSE_ORIENTATION.get(orientation, orientation)
    stored = Image.fromarray(np.asarray(ImageOps.exif_transpose(image)))
    if path.suffix == ".heic":
        heif = pillow_heif.from_pillow(stored)
        heif.save(path, exif=exif(orientation).tobytes(), enc_params={"preset": "ultrafast"})
    else:
        stored.save(path, exif=exif(orientation), **options)


def high_bit_depth(image, most=65535):
    return Image.fromarray((np.asarray(image.convert("L")) * (most / 255)).astype(np.uint16))


def as_alpha_channel(image):
    """Return an all-black image that is as transparent as `image` is light."""
    black = Image.new("RGBA", image.size)
    black.putalpha(ImageOps.invert(image.convert("L")))
    return black


def with_transparent_paper(image):
    """A palette whose lightest colour is stored as black, and is transparent."""
    levels = image.convert("L").point(lambda value: min(value // 16, 11))
    levels.putpalette([22 * level for level in range(11) for _ in "rgb"] + [0, 0, 0])
    levels.info["transparency"] = 11
    return levels


def bilevel(image):
    return image.convert("L").point(lambda value: 255 * (value > 150), "1")


def with_second_picture(image, path):
    image.save(path, "MPO", save_all=True, append_images=[image.reduce(4).rotate(180)])


def motion_photo(image, path):
    image.save(path)
    path.write_bytes(path.read_bytes() + b"\0\0\0\x18ftypmp42" + bytes(range(256)) * 99)


KINDS = {
    "sideways.jpg": lambda image, path: save_with_orientation(image, path, 6),
    "sideways.heic": lambda image, path: save_with_orientation(image, path, 6),
    "progressive.jpg": lambda image, path: image.save(path, progressive=True),
    "two pictures.jpg": with_second_picture,
    "motion.jpg": motion_photo,
    "bad exif.png": lambda image, path: image.save(path, exif=b"Exif\0\0junk", compress_level=1),
    "lossy.webp": lambda image, path: image.save(path, method=0),
    "cmyk.jpg": lambda image, path: image.convert("CMYK").save(path),
    "cmyk.tif": lambda image, path: image.convert("CMYK").save(path),
    "lab.tif": lambda image, path: Image.merge("LAB", [image.convert("L")] * 3).save(path),
    "16 bits.png": lambda image, path: high_bit_depth(image).save(path, compress_level=1),
    "12 bits.tif": lambda image, path: high_bit_depth(image, 4095).save(path),
    "white is 0.tif": lambda image, path: high_bit_depth(ImageOps.invert(image)).save(
        path, tiffinfo={262: 0}
    ),
    "transparent.png": lambda image, path: as_alpha_channel(image).save(path, compress_level=1),
    "palette.gif": lambda image, path: image.quantize(64, Image.Quantize.FASTOCTREE).save(path),
    "clear palette.png": lambda image, path: with_transparent_paper(image).save(
        path, compress_level=1
    ),
    "1 bit.tif": lambda image, path: bilevel(image).save(path, compression="group4"),
    "png.jpg": lambda image, path: image.save(path, "PNG", compress_level=1),
}


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_image_can_be_indexed(clean, tmp_path, name):
    KINDS[name](Image.fromarray(clean.scan).convert("RGB"), tmp_path / name)
    pack = index([tmp_path])
    assert len(pack) == 1
    assert clean.assert_found_in(pack).size == clean.scan.shape[::-1]


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_image_can_be_searched_with(clean, tmp_path, name):
    KINDS[name](Image.fromarray(clean.photo), tmp_path / name)
    (match,) = clean.pack.find(tmp_path / name)
    assert clean.shot.error(match) < FLAT_MM


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "avif", "heic"])
def test_every_orientation_comes_upright(tmp_path, monkeypatch, suffix, orientation):
    monkeypatch.setattr(decoding, "STRIP_PIXELS", 1000)
    upright = np.arange(0, 240, 40, np.uint8).reshape(2, 3).repeat(32, 0).repeat(32, 1)
    path = tmp_path / f"a.{suffix}"
    save_with_orientation(Image.fromarray(upright).convert("RGB"), path, orientation)
    for read in (np.atleast_3d(read_photo(path))[..., 0], read_photo(path, colour=False)):
        assert np.abs(read.astype(int) - upright).mean() < 3
    with closing(open_source(path)) as source:
        assert source.page(0).size == (96, 64)


def test_a_tiffs_pages_may_differ_and_its_previews_are_not_pages(clean, tmp_path):
    scan = Image.fromarray(clean.scan)
    preview, sideways = scan.reduce(8), bilevel(scan).transpose(Image.Transpose.ROTATE_90)
    preview.encoderinfo = {"tiffinfo": {ExifTags.Base.NewSubfileType: 1}}
    sideways.encoderinfo = {"tiffinfo": {ExifTags.Base.Orientation: 6}}
    cover = Image.new("P", (300, 200))
    cover.save(tmp_path / "a.tif", save_all=True, append_images=[preview, sideways, cover])
    pack = index([tmp_path])
    assert len(pack) == 3
    assert clean.assert_found_in(pack, 2).size == scan.size


MEASURE = """
import sys
from paragraph_py import Pack, index
from paragraph_py.sources.images import source
def peak():
    return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
pack, before = Pack.open(sys.argv[1]), peak()
index([sys.argv[2]]), pack.find(sys.argv[2])
print(peak() - before)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_48_megapixel_photograph_is_handled_in_bounded_memory(clean, tmp_path):
    path, photo = tmp_path / "a.jpg", Image.fromarray(clean.photo[:, :960])
    stored = photo.transpose(Image.Transpose.ROTATE_90)
    stored.resize((6000, 8000), Image.Resampling.BILINEAR).save(path, exif=exif(6))
    (large,), (small,) = clean.pack.find(path), clean.pack.find(np.asarray(photo))
    xy = np.array([[200.0, 200.0], [700, 500]])
    assert large.to_page(xy * 8000 / 960) == pytest.approx(small.to_page(xy), abs=0.5)
    (match,) = index([path]).find(np.asarray(photo))
    assert match.to_page(xy) == pytest.approx(xy * 8000 / 960, abs=8)
    clean.pack.save(tmp_path / "a.pack")
    grown = subprocess.check_output([sys.executable, "-c", MEASURE, tmp_path / "a.pack", path])
    assert int(grown) < 8 * 48e6


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")  # noqa: PTH112
def test_a_photograph_may_come_through_a_pipe(clean):
    source, sink = os.pipe()

    def send():
        with os.fdopen(sink, "wb") as file:
            Image.fromarray(clean.photo).save(file, "PNG", compress_level=1)

    threading.Thread(target=send).start()
    with os.fdopen(source):
        assert (read_photo(f"/dev/fd/{source}") == clean.photo).all()


@pytest.mark.parametrize("size", [(500, 700), (1300, 1800), (4000, 2900), (3, 900)])
def test_resampling_with_numpy_agrees_with_pillow(clean, size):
    image = Image.fromarray(clean.scan).resize(size)
    ours = make_page_image(np.asarray(image), size).grey
    pillows = np.asarray(image.resize(working_size(size), Image.Resampling.BICUBIC))
    assert np.abs(ours.astype(int) - pillows).mean() < 0.5
