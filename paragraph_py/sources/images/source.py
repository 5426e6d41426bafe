"""Open photographs and scans with Pillow, as pages to index or as frames to search with."""

from __future__ import annotations

import ctypes
import io
import logging
import os
import struct
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from paragraph_py.errors import SourceError
from paragraph_py.extras import requires_extra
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
# The two have one interface. pi-heif has no GPL encoder, but no wheels for a later Python.
HEIF_PACKAGE = "pi_heif" if sys.version_info < (3, 15) else "pillow_heif"
FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "BMP", "GIF", "JPEG2000", "PPM")
PREVIEW_OR_MASK = 0b101  # bits of a TIFF's NewSubfileType
JPEG_SCAN, JPEG_END = b"\xff\xda", b"\xff\xd9"  # markers
_SIGNATURES = (b"\xff\xd8\xff", b"\x89PNG", b"II*\0", b"MM\0*")
# Pillow's decoders have no common base class for their errors.
_DECODER_ERRORS = (
    *(OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError),
    *(LookupError, ArithmeticError, struct.error),
)
_GLOBAL_STATE_LOCK = threading.RLock()  # Pillow's limit and the warning filters are process-wide

# Errors reach us as exceptions. Without this, Pillow would also log them, and libtiff print them.
logging.getLogger("PIL").addHandler(logging.NullHandler())
with suppress(AttributeError, OSError):  # on Windows, libtiff's functions are not exported
    ctypes.CDLL(Image.core.__file__).TIFFSetErrorHandler(None)  # type: ignore[attr-defined]


@contextmanager
def _decoding_errors(path: str | os.PathLike[str]) -> Iterator[None]:
    """Apply our pixel limit in the block, and turn Pillow's failures into `SourceError`."""
    with _GLOBAL_STATE_LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Pillow warns about unusual metadata
        # By default Pillow refuses images of about 180 megapixels, and some phones take 200.
        previous, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MAX_IMAGE_PIXELS
        try:
            yield
        except Image.DecompressionBombError as error:
            raise too_many_pixels_error(path) from error
        except MemoryError as error:
            raise SourceError(f"{path}: too large for the memory; make it smaller.") from error
        except _DECODER_ERRORS as error:
            raise SourceError(f"{path}: {DAMAGED_IMAGE}.") from error
        finally:
            Image.MAX_IMAGE_PIXELS = previous


def _restore_jpeg_end(
    path: str | os.PathLike[str], image: Image.Image, file: BinaryIO
) -> Image.Image:
    """Add the end marker that some cameras leave out, if the JPEG is otherwise complete."""
    file.seek(-len(JPEG_END), os.SEEK_END)
    if file.read() == JPEG_END:
        return image
    check_image_size(path, image.size)
    file.seek(0)
    data = file.read()
    if data.rfind(JPEG_END) > data.rfind(JPEG_SCAN):  # a trailer follows it
        return image
    # Only a truncated image would go on to decode the filler bytes as pixels.
    plain, filled = (Image.open(io.BytesIO(data + gap + JPEG_END)) for gap in (b"", b"\x5a" * 64))
    if plain.tobytes() != filled.tobytes():
        raise SourceError(f"{path}: {DAMAGED_IMAGE}.")
    return Image.open(io.BytesIO(data + JPEG_END))


def _read_header(
    path: str | os.PathLike[str], file: BinaryIO, wrong_type_message: str
) -> Image.Image:
    """Open an image without decoding it. Raises `SourceError` if it is not an image."""
    start = file.read(PDF_HEADER_BYTES)
    try:
        # Given a path, Pillow would memory-map an uncompressed TIFF, and scramble a rotated one.
        image = Image.open(file, formats=FORMATS)
        return _restore_jpeg_end(path, image, file) if image.format == "JPEG" else image
    except UnidentifiedImageError as error:
        if start[4:8] == b"ftyp" and start[8:12] in HEIF_BRANDS:
            with requires_extra("heic"):
                heif = import_module(HEIF_PACKAGE)
            file.seek(0)
            return heif.HeifImageFile(file)
        if start.startswith(_SIGNATURES) or start[4:12] == b"ftypavif":
            raise
        if is_pdf(start):
            wrong_type_message = "is a PDF, not an image; give a photograph of the page"
        raise SourceError(f"{path}: {wrong_type_message}.") from error


@contextmanager
def open_image(path: Path, file: BinaryIO, wrong_type_message: str) -> Iterator[Image.Image]:
    """Open an image within the size limits. Decoding errors in the block raise `SourceError`."""
    with _decoding_errors(path):
        image = _read_header(path, file, wrong_type_message)
        check_image_size(path, image.size)
        yield image


def read_photo(path: str | os.PathLike[str], *, colour: bool = True) -> Grey:
    """Read an image to search with, as an upright (H, W) or (H, W, 3) array.

    Without `colour`, return only the channel that a search uses, in a third of the memory.
    """
    with open_file(path, piped=True) as file, _decoding_errors(path):
        image = _read_header(path, file, NOT_AN_IMAGE)
        check_image_size(path, image.size)
        if not colour and image.width * image.height > LARGE_PIXELS:
            image.draft("L", None)
        return decode_upright(image, "colour" if colour else "green")


@lru_cache(maxsize=4)  # a long document is opened again for each batch of its pages
def _tiff_page_frames(path: Path, _version: FileVersion) -> tuple[int, ...]:
    """Return the numbers of a TIFF's frames that are pages, not previews or masks."""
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
        with _decoding_errors(path), ExitStack() as files:
            self._image = _read_header(path, files.enter_context(open_file(path)), NOT_A_DOCUMENT)
            check_image_size(path, self._image.size)
            # Other formats' further frames are previews, depth maps or animation.
            paged = self._image.format == "TIFF"
            self._frames = (
                _tiff_page_frames(path, file_version(path)) if paged else (self._image.tell(),)
            )
            self._plane: Plane = "colour" if colour else "grey"
            if not colour:
                self._image.draft("L", None)  # a JPEG's luma can be decoded without its chroma
            self._files = files.pop_all()

    def __len__(self) -> int:
        return len(self._frames)

    def close(self) -> None:
        """Release the file and its pixels."""
        self._image.close()
        self._files.close()

    def title(self) -> str:
        """Return "": an image has no title."""
        return ""

    def language(self) -> str:
        """Return "": an image declares no language."""
        return ""

    def labels(self) -> tuple[str, ...]:
        """Return (): an image has no page labels."""
        return ()

    def pixels(self, index: int) -> Grey:
        """Decode a page, counted from 0, upright: (H, W), or (H, W, 3) if opened in colour."""
        with _decoding_errors(self._path):
            self._image.seek(self._frames[index])
            return decode_upright(self._image, self._plane)

    def imposition(self) -> Imposition:
        """Return the default: an image is one whole printed page."""
        return Imposition()

    def page(self, index: int, zoom: float = 1) -> PageImage:
        """Return a page, counted from 0, at `zoom` times the usual resolution."""
        image = Image.fromarray(self.pixels(index))
        grey = image.resize(working_size(image.size, zoom), Image.Resampling.BICUBIC)
        return make_page_image(np.asarray(grey), image.size, zoom)
