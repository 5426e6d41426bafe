"""The pictures that `find --draw` and `find --flatten` save."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from PIL import Image, ImageDraw

from paragraph_py.cli.output import describe_page
from paragraph_py.errors import ParagraphError
from paragraph_py.features.lanes import Grey
from paragraph_py.flattening.page import default_dpi
from paragraph_py.pack.atomic import atomic_write
from paragraph_py.recognition.match import Result

GREEN = (0, 190, 120)


class PictureFolder(ABC):
    """A folder of pictures, none of which overwrites another, or one of the input images."""

    def __init__(self, folder: Path, images: Iterable[str]) -> None:
        self._folder = folder
        # In lower case, since Windows and macOS ignore the case of a name.
        self._taken = {str(Path(image).resolve()).lower() for image in images}

    @abstractmethod
    def save(self, name: str, image: Grey, result: Result) -> None:
        """Save the pictures for the input image `name`."""

    def _write(self, picture: Image.Image, names: Iterable[str], **options: Any) -> None:
        """Save a picture under the first of `names` that is not taken."""
        paths = ((self._folder / name).resolve() for name in names)
        path = next(path for path in paths if str(path).lower() not in self._taken)
        self._taken.add(str(path).lower())
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with atomic_write(path) as file:
                picture.save(file, "JPEG", quality=90, **options)
        except OSError as error:
            raise ParagraphError(
                f"{self._folder}: cannot be written ({error.strerror}); name another folder."
            ) from error


class OutlineFolder(PictureFolder):
    """Gets a copy of each image, NAME.found.jpg, with its pages outlined and named."""

    def save(self, name: str, image: Grey, result: Result) -> None:
        pages = "; ".join(describe_page(match.name) for match in result.matches)
        caption = pages or str(result.reason)
        picture = Image.fromarray(image).convert("RGB")
        draw = ImageDraw.Draw(picture, "RGBA")
        unit = max(min(picture.size) // 180, 2)  # pixels: the width of a line
        for match in result.matches:
            corners = [(x, y) for x, y in match.outline().tolist()]
            draw.polygon(corners, fill=(*GREEN, 40))
            draw.line([*corners, corners[0]], fill=GREEN, width=unit)
        draw.rectangle((0, 0, picture.width, 9 * unit), fill=(0, 0, 0, 170))
        draw.text((2 * unit, 2 * unit), caption, fill="white", font_size=4.5 * unit)
        stem = Path(name).stem
        self._write(picture, (f"{stem}.found{'' if n == 1 else f'-{n}'}.jpg" for n in count(1)))


class ScanFolder(PictureFolder):
    """Gets a flat scan of each page found: NAME.1.jpg, NAME.2.jpg and so on, best first."""

    def save(self, name: str, image: Grey, result: Result) -> None:
        for match in result.matches:
            dpi = default_dpi(match.size)
            names = (f"{Path(name).stem}.{n}.jpg" for n in count(1))
            self._write(Image.fromarray(match.flatten(image, dpi)), names, dpi=(dpi, dpi))
