"""Photographs and scans, through Pillow."""

from __future__ import annotations

import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from paragraph_py.errors import SourceError
from paragraph_py.extraction.lanes import Grey
from paragraph_py.sources.pages import PageImage
from paragraph_py.sources.scans import page_image, working_size

MAX_IMAGE_PIXELS = 150_000_000  # A2 scanned at 600 dpi has 139 million
FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "BMP", "GIF", "JPEG2000", "PPM")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, struct.error)


@contextmanager
def _explained(path: str | os.PathLike[str], kinds: str = "an image") -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of odd metadata, and of sizes that we limit ourselves
            yield
    except UnidentifiedImageError as error:
        raise SourceError(
            f"{path}: not {kinds} that can be read; save it as JPEG, PNG, TIFF or WebP."
        ) from error
    except Image.DecompressionBombError as error:
        raise SourceError(
            f"{path}: the image has over {MAX_IMAGE_PIXELS // 10**6} megapixels; make it smaller."
        ) from error
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.filename:
            fault = f"cannot be read ({error.strerror}); check the path"
        else:
            fault = "the image is damaged; save or copy it again"
        raise SourceError(f"{path}: {fault}.") from error


def _as_shown(image: Image.Image) -> Image.Image:
    """Decode to 8-bit grey or RGB as a viewer shows it: upright, and on white."""
    if image.width * image.height > MAX_IMAGE_PIXELS:
        raise Image.DecompressionBombError
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I") or image.mode == "F":
        deep = np.asarray(image, np.float32)
        return Image.fromarray((deep.clip(0) * (255 / max(deep.max(), 1e-6))).astype(np.uint8))
    if image.has_transparency_data:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    return image if image.mode in ("L", "RGB") else image.convert("RGB")


@contextmanager
def _opened(path: str | os.PathLike[str]) -> Iterator[Image.Image]:
    """Given a name, Pillow would map a plain TIFF, and scramble one that EXIF turns on its side."""
    with Path(path).open("rb") as file, Image.open(file, formats=FORMATS) as image:
        yield image


def read_photo(path: str | os.PathLike[str]) -> Grey:
    """Read an image to search with, as an (H, W) or (H, W, 3) array."""
    with _explained(path), _opened(path) as image:
        return np.asarray(_as_shown(image))


class ImageSource:
    """An open image file: one page, or several in a TIFF."""

    unit = "px"

    def __init__(self, path: Path) -> None:
        self._path = path
        with _explained(path, "a PDF or an image"), ExitStack() as files:
            self._image = files.enter_context(_opened(path))
            # Other formats' further frames are previews, depth maps or animation.
            paged = self._image.format == "TIFF"
            self._count: int = getattr(self._image, "n_frames", 1) if paged else 1
            self._files = files.pop_all()

    def __len__(self) -> int:
        return self._count

    def close(self) -> None:
        """Release the file."""
        self._files.close()

    def title(self) -> str:
        """Images have none."""
        return ""

    def labels(self) -> tuple[str, ...]:
        """Images have none."""
        return ()

    def page(self, index: int, zoom: int = 1) -> PageImage:
        """Give a page, counted from 0."""
        with _explained(self._path):
            self._image.seek(index)
            image = _as_shown(self._image).convert("L")
        grey = image.resize(working_size(image.size, zoom), Image.Resampling.BICUBIC)
        return page_image(np.asarray(grey), image.size, zoom)
