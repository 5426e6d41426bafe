"""Photographs and scans, through Pillow."""

from __future__ import annotations

import ctypes
import io
import logging
import os
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from paragraph_py.errors import SourceError
from paragraph_py.features.lanes import Grey
from paragraph_py.sources.file_access import FileVersion, file_version, open_file
from paragraph_py.sources.formats import PDF_HEADER_BYTES, is_pdf
from paragraph_py.sources.images.decoding import Plane, decode_upright
from paragraph_py.sources.images.resampling import (
    HEIF_BRANDS,
    MAX_IMAGE_PIXELS,
    MAX_TIFF_PAGES,
    check_image_size,
    make_page_image,
    too_many_pixels_error,
    working_size,
)
from paragraph_py.sources.pages import Imposition, PageImage
from paragraph_py.sources.problems import (
    DAMAGED_IMAGE,
    NOT_A_DOCUMENT,
    NOT_AN_IMAGE,
    too_many_pages_error,
)

LARGE_PIXELS = 20_000_000  # above this, a JPEG's colour is not worth decoding for a search
FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "BMP", "GIF", "JPEG2000", "PPM")
PREVIEW_OR_MASK = 0b101  # bits of a TIFF's NewSubfileType
JPEG_SCAN, JPEG_END = b"\xff\xda", b"\xff\xd9"  # markers
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*")
# Pillow's many decoders have no common error.
_DAMAGE = (
    *(OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError),
    *(LookupError, ArithmeticError, struct.error),
)
_SETTINGS = threading.RLock()  # Pillow's limit and the warning filters belong to the process

# Faults reach us as exceptions. Pillow would also log them, and libtiff print them.
logging.getLogger("PIL").addHandler(logging.NullHandler())
with suppress(AttributeError, OSError):  # libtiff is linked out of reach on Windows
    ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)  # type: ignore[attr-defined]


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    with _SETTINGS, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of odd metadata
        # Pillow refuses twice its limit, which would be less than some phones' 200 megapixels.
        usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_IMAGE_PIXELS
        try:
            yield
        except Image.DecompressionBombError as error:
            raise too_many_pixels_error(path) from error
        except MemoryError as error:
            raise SourceError(f"{path}: too large for the memory; make it smaller.") from error
        except _DAMAGE as error:
            raise SourceError(f"{path}: {DAMAGED_IMAGE}.") from error
        finally:
            Image.MAX_IMAGE_PIXELS = usual


def _with_its_end(path: str | os.PathLike[str], image: Image.Image, file: BinaryIO) -> Image.Image:
    """Some cameras leave out a JPEG's end marker. Put it back, if nothing else is missing."""
    file.seek(-len(JPEG_END), os.SEEK_END)
    if file.read() == JPEG_END:
        return image
    check_image_size(path, image.size)
    file.seek(0)
    data = file.read()
    if data.rfind(JPEG_END) > data.rfind(JPEG_SCAN):  # a trailer follows it
        return image
    # Only a picture that is cut short would go on to read the filler as pixels.
    plain, filled = (Image.open(io.BytesIO(data + gap + JPEG_END)) for gap in (b"", b"\x5a" * 64))
    if plain.tobytes() != filled.tobytes():
        raise SourceError(f"{path}: {DAMAGED_IMAGE}.")
    return Image.open(io.BytesIO(data + JPEG_END))


def _identified(path: str | os.PathLike[str], file: BinaryIO, fault: str) -> Image.Image:
    """Read an image's header, or complain of `fault` if the file is something else."""
    start = file.read(PDF_HEADER_BYTES)
    try:
        # Given a name, Pillow would map a plain TIFF, and scramble one that lies on its side.
        image = Image.open(file, formats=FORMATS)
        return _with_its_end(path, image, file) if image.format == "JPEG" else image
    except UnidentifiedImageError as error:
        if start[4:8] == b"ftyp" and start[8:12] in HEIF_BRANDS:
            from pillow_heif import HeifImageFile

            file.seek(0)
            return HeifImageFile(file)  # type: ignore[no-untyped-call]
        if start.startswith(_SIGNATURES) or start[4:12] == b"ftypavif":
            raise
        if is_pdf(start):
            fault = "is a PDF, not an image; give a photograph of the page"
        raise SourceError(f"{path}: {fault}.") from error


@contextmanager
def open_image(path: Path, file: BinaryIO, fault: str) -> Iterator[Image.Image]:
    """Open an image within the limits, and explain any failure to decode it in the block."""
    with _explained(path):
        image = _identified(path, file, fault)
        check_image_size(path, image.size)
        yield image


def read_photo(path: str | os.PathLike[str], *, colour: bool = True) -> Grey:
    """Read an image to search with, as an upright (H, W) or (H, W, 3) array.

    Without `colour` it is the one plane that a search looks at, in a third of the memory.
    """
    with open_file(path, piped=True) as file, _explained(path):
        image = _identified(path, file, NOT_AN_IMAGE)
        check_image_size(path, image.size)
        if not colour and image.width * image.height > LARGE_PIXELS:
            image.draft("L", None)
        return decode_upright(image, "colour" if colour else "green")


@lru_cache(maxsize=4)  # a long document is opened again for each batch of its pages
def _tiff_pages(path: Path, _version: FileVersion) -> tuple[int, ...]:
    """The frames of a TIFF that are pages."""
    pages = []
    with open_file(path) as file, Image.open(file, formats=["TIFF"]) as image:
        for frame in count():
            try:
                image.seek(frame)
            except EOFError:
                break
            if frame == MAX_TIFF_PAGES:
                raise too_many_pages_error(path, MAX_TIFF_PAGES)
            if not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & PREVIEW_OR_MASK:
                check_image_size(path, image.size)
                pages.append(frame)
    return tuple(pages) or (0,)


class ImageSource:
    """An open image file: one page, or several in a TIFF."""

    unit = "px"
    locked = False

    def __init__(self, path: Path, *, colour: bool = False) -> None:
        self._path = path
        with _explained(path), ExitStack() as files:
            self._image = _identified(path, files.enter_context(open_file(path)), NOT_A_DOCUMENT)
            check_image_size(path, self._image.size)
            # Other formats' further frames are previews, depth maps or animation.
            paged = self._image.format == "TIFF"
            self._frames = _tiff_pages(path, file_version(path)) if paged else (self._image.tell(),)
            self._plane: Plane = "colour" if colour else "grey"
            if not colour:
                self._image.draft("L", None)  # a JPEG's brightness is stored apart from its colour
            self._files = files.pop_all()

    def __len__(self) -> int:
        return len(self._frames)

    def close(self) -> None:
        """Release the file and its pixels."""
        self._image.close()
        self._files.close()

    def title(self) -> str:
        """Images have none."""
        return ""

    def language(self) -> str:
        """Images name none."""
        return ""

    def labels(self) -> tuple[str, ...]:
        """Images have none."""
        return ()

    def pixels(self, index: int) -> Grey:
        """Decode a page, counted from 0, upright: (H, W), or (H, W, 3) if opened in colour."""
        with _explained(self._path):
            self._image.seek(self._frames[index])
            return decode_upright(self._image, self._plane)

    def imposition(self) -> Imposition:
        """An image is one printed page, whole."""
        return Imposition()

    def page(self, index: int, zoom: float = 1) -> PageImage:
        """Give a page, counted from 0."""
        image = Image.fromarray(self.pixels(index))
        grey = image.resize(working_size(image.size, zoom), Image.Resampling.BICUBIC)
        return make_page_image(np.asarray(grey), image.size, zoom)
