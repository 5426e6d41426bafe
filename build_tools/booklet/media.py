"""The booklet's hotspot file, and the media that it names."""

import shutil
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image
from reportlab.pdfgen.canvas import Canvas

from .document import SOURCE
from .model import lighthouse_model
from .pictures import Picture
from .theme import register_fonts

RECORDINGS = ("curlew.mp3", "ferry.mp4", "stairs.mp3")  # recordings.py makes them
NIGHT_WIDTH = 336  # pixels


def render_picture(name: str, width: int) -> Image.Image:
    """Render one of the SVG pictures `width` pixels wide, on a transparent background."""
    register_fonts()
    picture = Picture(SOURCE / "pictures" / f"{name}.svg", width, corner_radius=0)
    canvas = Canvas("", pagesize=(width, round(picture.height)))
    picture.drawOn(canvas, 0, 0)
    with pdfium.PdfDocument(canvas.getpdfdata()) as pdf:  # type: ignore[no-untyped-call]
        return pdf[0].render(fill_color=(0, 0, 0, 0)).to_pil().convert("RGBA")


def build_hotspots(folder: Path) -> Path:
    """Write the booklet's hotspot file and its media into `folder`, and return the file's path."""
    media = folder / "media"
    media.mkdir(exist_ok=True)
    render_picture("night", NIGHT_WIDTH).convert("RGB").save(media / "night.png")
    for name in RECORDINGS:
        shutil.copy(SOURCE / name, media)
    (media / "lighthouse.glb").write_bytes(lighthouse_model())
    return Path(shutil.copy(SOURCE / "hotspots.json", folder))
