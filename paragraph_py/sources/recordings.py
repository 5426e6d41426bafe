"""Read timed frames from a video file, or from a folder of images."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from paragraph_py.errors import SourceError
from paragraph_py.extras import requires_extra
from paragraph_py.features.lanes import Grey
from paragraph_py.sources.discovery import collect_files
from paragraph_py.sources.images.source import read_photo

MAX_FRAME_PIXELS = 40_000_000  # 8K video has 33 million
# FFmpeg also opens playlists, which must not make it read other files or URLs.
_CONTAINER_OPTIONS = {"protocol_whitelist": "none"}


def _folder_frames(folder: Path, fps: float) -> Iterator[tuple[Grey, float]]:
    paths = [
        path
        for path in collect_files([folder]).values()
        if path.parent == folder and path.suffix.lower() != ".pdf"
    ]
    if not paths:
        raise SourceError(f"{folder}: the folder itself holds no image; name the frames’ folder.")
    for number, path in enumerate(paths):
        yield read_photo(path), number / fps


def _video_frames(path: Path, fps: float) -> Iterator[tuple[Grey, float]]:
    with requires_extra("video"):
        import av

    # Before version 19, PyAV fails on metadata that is not UTF-8 unless it is given this option.
    is_old = int(av.__version__.partition(".")[0]) < 19
    lenient: dict[str, Any] = {"metadata_errors": "ignore"} if is_old else {}
    start, time = None, -1 / fps
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=_CONTAINER_OPTIONS, **lenient) as video,
        ):
            if not video.streams.video:
                raise SourceError(f"{path}: has no picture; give a video, or a folder of frames.")
            stream = video.streams.video[0]
            if not stream.codec_context:  # it has no decoder, and PyAV up to 18.0 would crash
                raise OSError("no decoder")
            stream.codec_context.options = {"max_pixels": str(MAX_FRAME_PIXELS)}
            for frame in video.decode(stream):
                start = frame.time if start is None else start
                stamp = -np.inf if frame.time is None else frame.time - start
                # Raw streams have no timestamps, and concatenated ones restart theirs.
                time = stamp if stamp > time else time + 1 / fps
                grey = frame.to_ndarray(format="gray").astype(np.uint8, copy=False)
                yield np.ascontiguousarray(np.rot90(grey, round(frame.rotation / 90))), time
    except (av.FFmpegError, OSError) as error:
        if isinstance(error, av.FFmpegError) or not error.filename:
            where = "not a video that can be read" if time < 0 else f"damaged after {time:.1f} s"
            fault = f"{where}; save it again as MP4 or WebM, up to 8K"
        else:
            fault = f"cannot be read ({error.strerror}); check the path"
        raise SourceError(f"{path}: {fault}.") from error
    if time < 0:
        raise SourceError(f"{path}: has no frames; record it again.")


def read_frames(path: str | os.PathLike[str], fps: float = 30) -> Iterator[tuple[Grey, float]]:
    """Yield each frame, upright as a player shows it, and its time in seconds from the first.

    Args:
        path: a video, or a folder of images, which are taken in the natural order of their names.
        fps: frames a second, for frames that have no timestamps.
    """
    is_folder = os.path.isdir(path)  # noqa: PTH112
    return (_folder_frames if is_folder else _video_frames)(Path(path), fps)
