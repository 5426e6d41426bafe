"""The media that the booklet's hotspots show, in formats for every browser."""

import math
import shutil
from pathlib import Path

import av
import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from PIL import Image, ImageChops
from reportlab.pdfgen.canvas import Canvas

from .document import SOURCE
from .model import lighthouse_model
from .pictures import Picture
from .theme import register_fonts

NARRATION = SOURCE / "stairs.mp3"  # see narration.py
NIGHT_WIDTH = 336  # pixels
FILM_SIZE = (504, 264)  # pixels, in the printed picture's proportions; H.264 needs even numbers
FILM_RATE, FILM_SECONDS = 24, 5
SWELL = 2  # pixels by which the boat rises and falls
SAMPLE_RATE = 22_050  # Hz
BIT_RATE = 32_000  # bits a second
# Each note of a curlew's call: its seconds, and its first and last pitch in Hz.
CALL = [(0.55, 1150, 2100), (0.55, 1200, 2200), (0.35, 1300, 2300)] + [(0.11, 1700, 2500)] * 12
REST = 0.35  # of a note's length, after it


def _painted(name: str, width: int) -> Image.Image:
    """A picture with square corners, on nothing."""
    picture = Picture(SOURCE / "pictures" / f"{name}.svg", width, corner_radius=0)
    canvas = Canvas("", pagesize=(width, round(picture.height)))
    picture.drawOn(canvas, 0, 0)
    with pdfium.PdfDocument(canvas.getpdfdata()) as pdf:  # type: ignore[no-untyped-call]
        return pdf[0].render(fill_color=(0, 0, 0, 0)).to_pil().convert("RGBA")


def _write_film(path: Path) -> None:
    """The ferry sails out of the picture and back in, so that the film loops."""
    width, count = FILM_SIZE[0], FILM_RATE * FILM_SECONDS
    shore, boat, ripples = (_painted(name, width) for name in ("crossing", "steamer", "ripples"))
    # With its index first, a film plays before all of it has arrived.
    with av.open(path, "w", options={"movflags": "faststart"}) as file:
        stream = file.add_stream("libx264", FILM_RATE, {"profile": "baseline", "crf": "26"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = FILM_SIZE
        stream.pix_fmt = "yuv420p"
        for number in range(count):
            along = number / count
            rise = round(SWELL * math.sin(3 * math.tau * along))
            sway = round(4 * SWELL * math.sin(math.tau * along))
            frame = Image.alpha_composite(shore, ImageChops.offset(ripples, sway, 0))
            frame.alpha_composite(ImageChops.offset(boat, round(along * width), rise))
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(frame), "rgba")))
        file.mux(stream.encode())


def _note(seconds: float, first: float, last: float) -> NDArray[np.float64]:
    along = np.linspace(0, 1, round(seconds * SAMPLE_RATE))
    phase = math.tau * np.cumsum(first + (last - first) * along**2) / SAMPLE_RATE
    tone = (np.sin(phase) + 0.15 * np.sin(2 * phase)) * np.sin(math.pi * along) ** 2
    return np.append(0.4 * tone, np.zeros(round(REST * len(tone))))


def write_mp3(path: Path, samples: NDArray[np.float64], bit_rate: int = BIT_RATE) -> None:
    """Write one channel of samples from -1 to 1, at `SAMPLE_RATE`."""
    frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(path, "w") as file:
        stream = file.add_stream("libmp3lame", SAMPLE_RATE, layout="mono", bit_rate=bit_rate)
        assert isinstance(stream, av.AudioStream)
        file.mux(stream.encode(frame))
        file.mux(stream.encode())


def build_hotspots(folder: Path) -> Path:
    """Write the booklet's hotspot file and its media into `folder`, and give the file's path."""
    register_fonts()
    media = folder / "media"
    media.mkdir(exist_ok=True)
    _painted("night", NIGHT_WIDTH).convert("RGB").save(media / "night.png")
    _write_film(media / "ferry.mp4")
    write_mp3(media / "curlew.mp3", np.concatenate([_note(*note) for note in CALL]))
    shutil.copy(NARRATION, media)
    (media / "lighthouse.glb").write_bytes(lighthouse_model())
    return Path(shutil.copy(SOURCE / "hotspots.json", folder))
