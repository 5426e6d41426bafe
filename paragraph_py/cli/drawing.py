"""Pictures of what `find` found."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from pathlib import Path

from PIL import Image, ImageDraw

from paragraph_py.errors import ParagraphError
from paragraph_py.features.lanes import Grey
from paragraph_py.pack.atomic import replacing
from paragraph_py.recognition.match import Result

GREEN = (0, 190, 120)


class Drawings:
    """A folder of drawings, none of which replaces another or one of the images."""

    def __init__(self, folder: Path, images: Iterable[str]) -> None:
        self._folder = folder
        self._taken = {str(Path(image).resolve()).lower() for image in images}

    def _place(self, image: str) -> Path:
        stem = Path(image).stem
        names = (f"{stem}.found{'' if n == 1 else f'-{n}'}.jpg" for n in count(1))
        paths = ((self._folder / name).resolve() for name in names)
        path = next(path for path in paths if str(path).lower() not in self._taken)
        self._taken.add(str(path).lower())
        return path

    def save(self, name: str, image: Grey, result: Result, caption: str) -> None:
        """Outline the pages on a copy of an image."""
        picture = Image.fromarray(image).convert("RGB")
        pen = ImageDraw.Draw(picture, "RGBA")
        unit = max(min(picture.size) // 180, 2)
        for match in result.matches:
            corners = [(x, y) for x, y in match.outline().tolist()]
            pen.polygon(corners, fill=(*GREEN, 40))
            pen.line([*corners, corners[0]], fill=GREEN, width=unit)
        pen.rectangle((0, 0, picture.width, 9 * unit), fill=(0, 0, 0, 170))
        pen.text((2 * unit, 2 * unit), caption, fill="white", font_size=4.5 * unit)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(self._place(name)) as file:
                picture.save(file, "JPEG", quality=90)
        except OSError as error:
            raise ParagraphError(
                f"{self._folder}: cannot be written ({error.strerror}); name another folder."
            ) from error
