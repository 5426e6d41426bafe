"""Decode a logo's file, in any common format, for `site/logo.py`."""

import io
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import resvg_py
from PIL import Image, ImageCms, ImageOps

from paragraph_py.site.logo import DECODED_SIDE, logo_png
from paragraph_py.site.png import Pixels
from paragraph_py.sources.images.decoding import decode_upright
from paragraph_py.sources.images.source import open_image

NOT_A_LOGO = "is not a picture that can be a logo; give a PNG, JPEG, WebP or SVG file"
SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"
CSS_DPI = 96
# resvg drops the text of a font that it lacks, unless it is told of one that is there. These are
# the usual ones of Windows and macOS, and of Linux.
FONTS = {
    "serif_family": ("Times New Roman", "Liberation Serif", "DejaVu Serif", "Noto Serif"),
    "sans_serif_family": ("Arial", "Liberation Sans", "DejaVu Sans", "Noto Sans"),
}


def read_logo(path: Path, content: bytes) -> bytes:
    """Return the site's PNG for a file's content. Raises ValueError and `SourceError`."""
    # XML, after any byte order mark and in UTF-8 or UTF-16.
    is_svg = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    return logo_png(_render_svg(content) if is_svg else _decode_raster(path, content))


def _decode_raster(path: Path, content: bytes) -> Pixels:
    """Return a bitmap image as upright sRGB with alpha, at most `DECODED_SIDE` pixels a side."""
    box = (DECODED_SIDE, DECODED_SIDE)
    with open_image(path, io.BytesIO(content), NOT_A_LOGO) as image:
        image.draft(None, box)
        profile = image.info.get("icc_profile")
        if image.has_transparency_data:
            image = ImageOps.exif_transpose(image).convert("RGBA")
        elif image.mode == "CMYK":
            image = ImageOps.exif_transpose(image)
        else:
            image = Image.fromarray(decode_upright(image, "colour"))
        image.thumbnail(box)
        if profile:
            # Viewers ignore a profile that is damaged, or is for other channels than the image's.
            with suppress(ImageCms.PyCMSError):
                mode = "RGBA" if image.mode == "RGBA" else "RGB"
                source, screen = io.BytesIO(profile), ImageCms.createProfile("sRGB")
                image = ImageCms.profileToProfile(image, source, screen, outputMode=mode) or image
        return np.asarray(image.convert("RGBA"))


def _run_resvg(svg: str, side: int, fonts: dict[str, str]) -> Pixels:
    png = resvg_py.svg_to_bytes(svg, width=side, height=side, dpi=CSS_DPI, **fonts)  # type: ignore[arg-type]
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def _find_installed_font(families: tuple[str, ...]) -> str:
    """Return the first of some font families in which resvg can draw a letter."""
    sample = f'<svg xmlns="{SVG_NAMESPACE[1:-1]}" viewBox="0 0 16 16"><text y="16">A</text></svg>'
    for family in families:
        if _run_resvg(sample, 16, {"font_family": family, "serif_family": family}).any():
            return family
    raise ValueError("this computer has no font for its text; save it with the text as outlines.")


def _render_svg(content: bytes) -> Pixels:
    """Return an SVG as RGBA pixels, unless it links to another file."""
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ValueError(f"it is not a valid SVG ({error}); save it again.") from error
    if root.tag != f"{SVG_NAMESPACE}svg":
        raise ValueError(f"it {NOT_A_LOGO}.")
    # resvg would draw any picture on this computer that the file names, and so publish it.
    for element in root.iter():
        links = [value for name, value in element.items() if name.endswith("href")]
        is_picture = element.tag.endswith(("image", "feImage"))
        allowed_prefixes = ("data:", "#") if element.tag.endswith("feImage") else ("data:",)
        if is_picture and not all(link.strip().startswith(allowed_prefixes) for link in links):
            raise ValueError("it links to another picture; save it with that picture embedded.")
    has_text = any("".join(text.itertext()).strip() for text in root.iter(f"{SVG_NAMESPACE}text"))
    fonts = {kind: _find_installed_font(names) for kind, names in FONTS.items() if has_text}
    try:
        return _run_resvg(ElementTree.tostring(root, "unicode"), DECODED_SIDE, fonts)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it cannot be drawn ({error}); save it as a PNG.") from error
