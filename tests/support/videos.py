"""Video files, as a phone writes them."""

from fractions import Fraction

import av
import numpy as np

TICK = Fraction(1, 1000)  # seconds


def write_video(path, frames, times, rotation=0):
    with av.open(str(path), "w") as video:
        stream = video.add_stream("libx264", options={"crf": "16", "preset": "ultrafast"})
        stream.height, stream.width = frames[0].shape
        stream.time_base = stream.codec_context.time_base = TICK
        if rotation:
            stream.set_display_rotation(rotation)
        for pixels, time in zip(frames, times):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "gray")
            frame.pts, frame.time_base = round(time / TICK), TICK
            video.mux(stream.encode(frame))
        video.mux(stream.encode())
