"""Stripping removes a media file's metadata, and leaves its pixels and sound unchanged."""

import io
import random
from contextlib import suppress

import av
import numpy as np
import pytest
from PIL import Image, ImageOps, ImageSequence

from paragraph_py.content import read_media
from paragraph_py.content.media import detect_format
from paragraph_py.content.media_import import import_media
from paragraph_py.content.metadata import strip_metadata, strip_section_metadata
from paragraph_py.content.validation import ContentError
from paragraph_py.pack.sections import Section
from support.tagged_media import GPS, ORIENTATION, SECRET, TAGS, end_tags, picture, recording

FRAGMENTS = {"movflags": "frag_keyframe+empty_moov", "frag_duration": "150000"}
LONG_TAGS = TAGS | {
    "comment": SECRET.decode() * 9000
}  # as a cover picture is: it spans Ogg's pages
PICTURES = {
    "jpeg": lambda: picture("JPEG") + SECRET,
    "upright jpeg": lambda: picture("JPEG", 1, progressive=True, restart_marker_blocks=1),
    "png": lambda: picture("PNG") + SECRET,
    "animated png": lambda: picture("PNG", frames=3),
    "gif": lambda: picture("GIF", frames=3) + SECRET,
    "webp": lambda: picture("WEBP"),
    "animated webp": lambda: picture("WEBP", 1, frames=3, lossless=True),
    "avif": lambda: picture("AVIF"),
}
SOUNDS = {
    "mp3": lambda: recording("mp3", "libmp3lame") + end_tags(),
    "aac": lambda: recording("adts", "aac") + end_tags(),
    "aac after a tag": lambda: recording("adts", "aac", write_id3v2="1"),
    "m4a": lambda: recording("ipod", "aac"),
    "wav": lambda: recording("wav", "pcm_s16le", write_bext="1"),
    "flac": lambda: recording("flac", "flac"),
    "opus": lambda: recording("ogg", "libopus", tags=LONG_TAGS),
    "vorbis": lambda: recording("ogg", "vorbis"),
    "flac in ogg": lambda: recording("ogg", "flac"),
    "weba": lambda: recording("webm", "libopus"),
}
VIDEOS = {
    "mp4": lambda: recording("mp4", "aac", "libx264"),
    "mp4 with a route": lambda: recording("mp4", "aac", "libx264", "mov_text"),
    "fragments with a route": lambda: recording("mp4", "aac", "libx264", "mov_text", **FRAGMENTS),
    "mp4 with keys": lambda: recording("mp4", None, "libx264", movflags="use_metadata_tags"),
    "webm with a route": lambda: recording("webm", "libopus", "libvpx", "webvtt"),
    "live webm": lambda: recording("webm", "libopus", "libvpx", live="1"),
    "matroska": lambda: recording("matroska", "libopus", "libx264"),
}
KINDS = {"image": PICTURES, "audio": SOUNDS, "video": VIDEOS}
FILES = [(kind, name) for kind, makers in KINDS.items() for name in makers]


def decode_image(data):
    image = Image.open(io.BytesIO(data))
    frames = ImageSequence.Iterator(image)
    pixels = [ImageOps.exif_transpose(frame).convert("RGB").tobytes() for frame in frames]
    return pixels, image.info.get("icc_profile"), image.info.get("loop")


def decode_recording(data):
    with av.open(io.BytesIO(data)) as file:
        frames = list(file.decode(*file.streams.video, *file.streams.audio))
        colours = [stream.codec_context.color_primaries for stream in file.streams.video]
    turns = [getattr(frame, "rotation", 0) for frame in frames]
    return [frame.to_ndarray().tobytes() for frame in frames], turns, colours


@pytest.mark.parametrize(("kind", "name"), FILES)
def test_a_file_loses_its_metadata_and_nothing_else(kind, name):
    data = KINDS[kind][name]()
    stored, stripped = import_media(data, kind)
    assert SECRET in data
    assert SECRET not in stripped
    assert import_media(stripped, kind) == (stored, stripped)
    if kind == "image":
        assert decode_image(stripped) == decode_image(data)
        image = Image.open(io.BytesIO(stripped))
        assert image.getexif().keys() <= {ORIENTATION}
        assert not {"Comment", "comment", "xmp"} & image.info.keys()
    else:
        assert decode_recording(stripped) == decode_recording(data)
        assert decode_recording(stripped)[0]
        with av.open(io.BytesIO(stripped)) as file:
            assert not {"location", "creation_time"} & file.metadata.keys()


@pytest.mark.parametrize(("kind", "name"), FILES)
def test_a_garbled_file_is_stripped_or_refused(kind, name):
    data, random_source = KINDS[kind][name](), random.Random(0)
    suffix = detect_format(data, kind)
    for _ in range(60):
        garbled = bytearray(
            data[: random_source.choice([len(data), random_source.randrange(1, len(data))])]
        )
        for _ in range(8):
            garbled[random_source.randrange(len(garbled))] = random_source.choice([0, 1, 127, 255])
        with suppress(ContentError):
            assert len(strip_metadata(garbled, suffix)) < len(garbled) + 64


@pytest.mark.parametrize(("kind", "name"), FILES)
def test_a_truncated_file_is_refused_unless_it_is_a_stream(kind, name):
    data = import_media(KINDS[kind][name](), kind)[1]
    if detect_format(data, kind) in ("mp3", "aac", "flac", "ogg", "gif"):
        assert import_media(data[: len(data) * 9 // 10], kind)
        return
    for tenths in (5, 7):
        with pytest.raises(ContentError, match=r"cut short|damaged"):
            import_media(data[: len(data) * tenths // 10], kind)


def test_any_byte_range_of_a_stripped_file_can_be_read_alone(rng):
    section = strip_section_metadata(Section(picture("JPEG")), "jpg")
    whole = bytes(section.read_all())
    for start, stop in np.sort(rng.integers(0, len(whole) + 1, (50, 2))).tolist():
        assert section.read(start, stop) == whole[start:stop]


def test_a_photographs_gps_position_is_not_stored(book, tmp_path):
    (tmp_path / "quay.jpg").write_bytes(picture("JPEG"))
    action = {"kind": "image", "src": "quay.jpg"}
    book.set_hotspots([{"page": 1, "rect": [9, 9, 90, 90], "actions": [action]}], folder=tmp_path)
    [hotspot] = book.hotspots()["hotspots"]
    stored = Image.open(io.BytesIO(read_media(book.store, hotspot["actions"][0]["src"])[0]))
    assert GPS in Image.open(tmp_path / "quay.jpg").getexif()
    assert dict(stored.getexif()) == {ORIENTATION: 6}
