"""Make the booklet's video and sounds again: `python -m booklet.recordings`, in build_tools/.

This needs PyAV and eSpeak NG. The results are kept in static/booklet/, so that building a wheel
needs neither of those, nor the GPL encoders that PyAV bundles.
"""

import io
import math
import subprocess
import wave
from pathlib import Path
from xml.etree import ElementTree

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops

from .document import SOURCE
from .media import render_picture

Samples = NDArray[np.float64]  # one channel, from -1 to 1, at `SAMPLE_RATE`

VIDEO_SIZE = (504, 264)  # pixels, in the printed picture's proportions; H.264 needs even numbers
VIDEO_RATE, VIDEO_SECONDS = 24, 5
SWELL = 2  # pixels by which the boat rises and falls
SAMPLE_RATE = 22_050  # Hz
BIRD_BIT_RATE, SPEECH_BIT_RATE = 32_000, 24_000  # bits a second
# Each note of a curlew's call: its seconds, and its first and last pitch in Hz.
NOTES = [(0.55, 1150, 2100), (0.55, 1200, 2200), (0.35, 1300, 2300)] + [(0.11, 1700, 2500)] * 12
REST = 0.35  # the silence after a note, as a share of its length
NARRATED_PAGE = SOURCE / "pages" / "04-stairs.xml"
WORDS_A_MINUTE = 155


def write_ferry_video(path: Path) -> None:
    """Write a video in which the ferry sails out of the picture and back in, so that it loops."""
    width, count = VIDEO_SIZE[0], VIDEO_RATE * VIDEO_SECONDS
    shore, boat, ripples = (render_picture(n, width) for n in ("crossing", "steamer", "ripples"))
    # With its index first, a video plays before all of it has arrived.
    with av.open(path, "w", options={"movflags": "faststart"}) as file:
        stream = file.add_stream("libx264", VIDEO_RATE, {"profile": "baseline", "crf": "26"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = VIDEO_SIZE
        stream.pix_fmt = "yuv420p"
        for number in range(count):
            phase = number / count
            rise = round(SWELL * math.sin(3 * math.tau * phase))
            sway = round(4 * SWELL * math.sin(math.tau * phase))
            frame = Image.alpha_composite(shore, ImageChops.offset(ripples, sway, 0))
            frame.alpha_composite(ImageChops.offset(boat, round(phase * width), rise))
            file.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(frame), "rgba")))
        file.mux(stream.encode())


def synthesise_note(seconds: float, first_pitch: float, last_pitch: float) -> Samples:
    """Return a rising whistle, and the rest after it."""
    progress = np.linspace(0, 1, round(seconds * SAMPLE_RATE))
    pitch = first_pitch + (last_pitch - first_pitch) * progress**2
    phase = math.tau * np.cumsum(pitch) / SAMPLE_RATE
    tone = (np.sin(phase) + 0.15 * np.sin(2 * phase)) * np.sin(math.pi * progress) ** 2
    return np.append(0.4 * tone, np.zeros(round(REST * len(tone))))


def synthesise_narration() -> Samples:
    """Return the narrated page's heading and lead, as eSpeak NG speaks them."""
    page = ElementTree.parse(NARRATED_PAGE)
    words = " ".join(f"{page.findtext('h1')}. {page.findtext('lead')}".split())
    command = ["espeak-ng", "-v", "en-gb", "-s", str(WORDS_A_MINUTE), "--stdout", words]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    with wave.open(io.BytesIO(wav)) as sound:
        assert sound.getframerate() == SAMPLE_RATE
        return np.frombuffer(sound.readframes(sound.getnframes()), "<i2") / 2**15


def write_mp3(path: Path, samples: Samples, bit_rate: int) -> None:
    frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
    frame.sample_rate = SAMPLE_RATE
    with av.open(path, "w") as file:
        stream = file.add_stream("libmp3lame", SAMPLE_RATE, layout="mono", bit_rate=bit_rate)
        assert isinstance(stream, av.AudioStream)
        file.mux(stream.encode(frame))
        file.mux(stream.encode())


def main() -> None:
    write_ferry_video(SOURCE / "ferry.mp4")
    bird_call = np.concatenate([synthesise_note(*note) for note in NOTES])
    write_mp3(SOURCE / "curlew.mp3", bird_call, BIRD_BIT_RATE)
    write_mp3(SOURCE / "stairs.mp3", synthesise_narration(), SPEECH_BIT_RATE)


if __name__ == "__main__":
    main()
