"""Small images, audio and video that name their author in every place that a format offers."""

import io
import struct
from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageCms, PngImagePlugin

SECRET = b"Ann Author"
GPS, ORIENTATION, ARTIST = 0x8825, 0x0112, 0x013B
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
TAGS = {"artist": SECRET.decode(), "title": SECRET.decode(), "location": "+51.5007-000.1246/"}


def picture(kind, orientation=6, frames=1, **options):
    pixels = np.random.default_rng(0).integers(0, 256, (frames, 24, 40, 3), np.uint8)
    first, *others = map(Image.fromarray, pixels)
    exif, text, file = Image.Exif(), PngImagePlugin.PngInfo(), io.BytesIO()
    exif[ORIENTATION], exif[ARTIST] = orientation, SECRET.decode()
    exif.get_ifd(GPS).update({1: "N", 2: (51.0, 30.0, 2.5)})
    text.add_text("Author", SECRET.decode())
    text.add_itxt("Comment", SECRET.decode(), zip=True)
    options |= {"save_all": True, "append_images": others, "loop": 0} if others else {}
    first.save(
        file,
        kind,
        exif=exif.tobytes(),
        xmp=b"<x>%s</x>" % SECRET,
        comment=SECRET,
        pnginfo=text,
        icc_profile=PROFILE,
        **options,
    )
    return file.getvalue()


def recording(container, audio=None, video=None, route=None, tags=TAGS, **options):
    """`route` is the codec of a track of positions, which drones record as subtitles."""
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=container, options=options) as file:
        file.metadata.update(tags)
        pictures = video and file.add_stream(video, rate=10, width=48, height=32)
        sound = audio and file.add_stream(audio, rate=48000, layout="stereo")
        positions = route and file.add_mux_stream(route)
        for stream in filter(None, (pictures, sound)):
            stream.metadata.update(tags | {"handler_name": SECRET.decode()})
        if pictures:
            pictures.set_display_rotation(90)
            pictures.codec_context.color_primaries = 9
        if sound:
            sound.codec_context.options = {"strict": "experimental"}
        for step in range(4):
            if pictures:
                frame = av.VideoFrame.from_ndarray(np.full((32, 48), 60 * step, np.uint8), "gray")
                frame.pts = step
                file.mux(pictures.encode(frame))
            if sound:
                wave = np.sin(np.arange(4800, dtype=np.float32) / (9 + step)) / 2
                frame = av.AudioFrame.from_ndarray(np.array([wave, wave]), "fltp", "stereo")
                frame.sample_rate, frame.pts = 48000, 4800 * step
                file.mux(sound.encode(frame))
            if positions:
                packet = av.Packet(SECRET)
                packet.stream, packet.time_base = positions, Fraction(1, 1000)
                packet.pts = packet.dts = 100 * step
                packet.duration = 100
                file.mux(packet)
        for stream in filter(None, (pictures, sound)):
            file.mux(stream.encode())
    return buffer.getvalue()


def end_tags():
    """APE, then ID3v1."""
    item = struct.pack("<II", len(SECRET), 0) + b"Artist\0" + SECRET
    edge = b"APETAGEX" + struct.pack("<IIII8x", 2000, len(item) + 32, 1, 1 << 31)
    return edge + item + edge + (b"TAG" + SECRET).ljust(128, b"\0")
