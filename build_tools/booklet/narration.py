"""Record the narrated page again: `python -m booklet.narration`, in build_tools/.

It needs eSpeak NG. The recording is kept in static/booklet/, so that a build does not.
"""

import io
import subprocess
import wave
from xml.etree import ElementTree

import numpy as np

from .document import SOURCE
from .media import NARRATION, SAMPLE_RATE, write_mp3

PAGE = SOURCE / "pages" / "04-stairs.xml"
WORDS_A_MINUTE = 155
BIT_RATE = 24_000  # bits a second


def main() -> None:
    page = ElementTree.parse(PAGE)
    words = " ".join(f"{page.findtext('h1')}. {page.findtext('lead')}".split())
    command = ["espeak-ng", "-v", "en-gb", "-s", str(WORDS_A_MINUTE), "--stdout", words]
    spoken = subprocess.run(command, capture_output=True, check=True).stdout
    with wave.open(io.BytesIO(spoken)) as sound:
        assert sound.getframerate() == SAMPLE_RATE
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
    write_mp3(NARRATION, samples / 2**15, BIT_RATE)


if __name__ == "__main__":
    main()
