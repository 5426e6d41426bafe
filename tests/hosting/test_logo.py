"""Logos as people save them, and the icons that are made of them."""

import io
from pathlib import Path

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageCms

from paragraph_py.errors import SourceError
from paragraph_py.hosting.logo import read_logo
from paragraph_py.site.icons import MASKABLE, logo_icons
from paragraph_py.site.logo import MAX_PIXELS, choose_plate_colour, scale_image
from paragraph_py.site.png import read_png, write_png

RED, BLUE = (200, 30, 40), (20, 40, 160)
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100">{}</svg>'


def halves(size=(200, 100)):
    image = Image.new("RGB", size, BLUE)
    image.paste(RED, (0, 0, size[0] // 2, size[1]))
    return image


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def opened(png):
    return Image.open(io.BytesIO(png))


def logo_of(content):
    return read_logo(Path("logo"), content)


def on_its_side():
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "A secret"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return saved(halves().rotate(90, expand=True), "JPEG", exif=exif, icc_profile=profile)


def with_margins():
    image = Image.new("RGBA", (400, 400))
    image.paste(halves(), (30, 70))
    return saved(image, "PNG")


SHAPES = (
    f'<rect width="200" height="100" fill="rgb{BLUE}"/><style>path {{ fill: rgb{RED} }}</style>'
    '<path d="M0 0h100v100H0z" onclick="secret()"/><script>secret()</script>'
)
KINDS = {
    "palette": lambda: saved(halves().quantize(4), "PNG"),
    "transparent": with_margins,
    "exif": on_its_side,
    "cmyk": lambda: saved(halves().convert("CMYK"), "JPEG", icc_profile=b"a secret"),
    "webp": lambda: saved(halves(), "WEBP", xmp=b"a secret"),
    "huge": lambda: saved(halves((6000, 3000)), "JPEG"),
    "svg": lambda: SVG.format(SHAPES).encode("utf-8-sig"),
    "svg in UTF-16": lambda: SVG.format(SHAPES).encode("utf-16"),
}


@pytest.mark.parametrize("kind", KINDS)
def test_only_a_logos_pixels_are_kept(kind):
    png = logo_of(KINDS[kind]())
    image = opened(png)
    image.load()
    assert (image.format, image.info) == ("PNG", {})
    assert image.width == pytest.approx(2 * image.height, abs=1)
    assert image.width * image.height <= MAX_PIXELS * 1.01
    left, right = (image.getpixel((image.width * at // 4, image.height // 2)) for at in (1, 3))
    assert np.allclose([left, right], [(*RED, 255), (*BLUE, 255)], atol=8)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"some words", "not a picture"),
        (b"<html></html>", "not a picture"),
        (b"<svg", "not a valid SVG"),
        (saved(halves(), "PNG")[:80], "damaged"),
        (saved(Image.new("RGBA", (9, 9)), "PNG"), "nothing in it is visible"),
        (SVG.format('<image href="other.png" width="9" height="9"/>').encode(), "links to another"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_logo_is_refused(content, cause):
    with pytest.raises((ValueError, SourceError), match=cause):
        logo_of(content)


def test_an_svgs_text_is_drawn_or_refused_but_never_dropped():
    svg = SVG.format('<rect width="9" height="9"/><text x="99" y="9" font-family="Rare">Hi</text>')
    try:
        image = opened(logo_of(svg.encode()))
    except ValueError as error:
        assert "no font" in str(error)
    else:
        assert image.width > 5 * image.height


def test_a_logo_gets_a_background_that_contrasts_with_it():
    def disc(colour):
        pixels = np.zeros((41, 41, 4), np.uint8)
        pixels[np.hypot(*(np.indices((41, 41)) - 20)) <= 20] = (*colour, 255)
        return pixels

    assert choose_plate_colour(disc((0, 0, 0)), "#7a1f3d") == "#ffffff"
    assert choose_plate_colour(disc((255, 255, 255)), "#7a1f3d") == "#7a1f3d"
    assert (
        choose_plate_colour(disc((255, 255, 255)), "#ffffee")
        == choose_plate_colour(disc((255,) * 3), None)
        < "#2"
    )
    assert choose_plate_colour(np.full((9, 9, 4), (1, 2, 3, 255), np.uint8), "#7a1f3d") == "#010203"


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (300, 300), (500, 120)])
def test_a_maskable_icon_has_the_whole_logo_inside_its_safe_circle(size):
    icons = logo_icons(np.full((*size, 4), (0, 0, 0, 255), np.uint8), "#ffffff")
    assert [opened(png).size[0] for png in icons.values()] == [180, 192, 512, 512]
    inked = np.argwhere(np.asarray(opened(icons[MASKABLE]))[..., 0] < 255)
    assert 0.39 < np.hypot(*(inked - 255.5).T).max() / 512 <= 0.401


def test_our_png_and_resampling_agree_with_pillows():
    random = np.random.default_rng(0)
    for height, width in random.integers(1, 30, (20, 2)).tolist():
        pixels = random.integers(0, 256, (3 * height, 3 * width, 4), np.uint8)
        png = write_png(pixels)
        assert np.array_equal(opened(png), pixels)
        assert np.array_equal(read_png(png), pixels)
        plane = Image.fromarray(pixels[..., 0].astype(np.float32))
        for scale, kind in ((1 / 3, Image.Resampling.BOX), (2, Image.Resampling.BILINEAR)):
            ours = scale_image(pixels.astype(float), scale)[..., 0]
            assert np.allclose(ours, plane.resize(ours.shape[::-1], kind), atol=0.01)
        with pytest.raises(ValueError, match="give it again"):
            read_png(png[: len(png) // 2])
