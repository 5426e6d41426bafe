"""Videos and folders of frames."""

import numpy as np
import pytest

from paragraph_py import ParagraphError

av = pytest.importorskip("av")
from PIL import Image  # noqa: E402

from paragraph_py.sources.recordings import read_frames  # noqa: E402
from support.videos import write_video  # noqa: E402

CORNERED = np.full((48, 64), 200, np.uint8)
CORNERED[:16, :16] = 20  # the top left


def test_frames_come_with_their_own_times(tmp_path):
    times = [5, 5.04, 5.3, 5.31]
    write_video(tmp_path / "pen.mp4", [CORNERED] * 4, times)
    frames, got = zip(*read_frames(tmp_path / "pen.mp4"))
    assert got == pytest.approx([0, 0.04, 0.3, 0.31])
    assert np.abs(frames[0].astype(int) - CORNERED).mean() < 3


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_rotated_video_is_read_upright(tmp_path, turns):
    # A display matrix counts degrees anticlockwise, as `rot90` does.
    write_video(tmp_path / "pen.mp4", [np.rot90(CORNERED, -turns)], [0], rotation=90 * turns)
    [(frame, _)] = read_frames(tmp_path / "pen.mp4")
    assert np.abs(frame.astype(int) - CORNERED).mean() < 3


def test_a_folder_is_read_in_natural_order(tmp_path):
    (tmp_path / "thumbnails").mkdir()
    for name, level in {"10.png": 3, "9.png": 2, "1.png": 1, "thumbnails/2.png": 9}.items():
        Image.new("L", (8, 8), level).save(tmp_path / name)
    (tmp_path / "guide.pdf").write_bytes(b"%PDF")
    got = [(frame[0, 0], time) for frame, time in read_frames(tmp_path, fps=20)]
    assert got == [(1, 0), (2, 0.05), (3, 0.1)]


@pytest.mark.parametrize("content", [b"", b"not a video", b"ffconcat version 1.0\nfile real.mp4\n"])
def test_other_files_and_playlists_are_refused(tmp_path, monkeypatch, content):
    monkeypatch.chdir(tmp_path)
    write_video(tmp_path / "real.mp4", [CORNERED], [0])
    (tmp_path / "pen.mp4").write_bytes(content)
    with pytest.raises(ParagraphError, match=r"pen\.mp4: not a video that can be read"):
        list(read_frames(tmp_path / "pen.mp4"))


def test_a_damaged_video_raises_only_our_own_error(tmp_path, rng):
    write_video(tmp_path / "pen.mp4", [CORNERED] * 5, np.arange(5) / 30)
    whole, refused = np.frombuffer((tmp_path / "pen.mp4").read_bytes(), np.uint8), 0
    for _ in range(40):
        damaged = whole.copy()
        damaged[rng.integers(len(whole), size=12)] = rng.integers(256, size=12)
        (tmp_path / "bad.mp4").write_bytes(damaged.tobytes())
        try:
            times = [time for _, time in read_frames(tmp_path / "bad.mp4")]
            assert times == sorted(set(times))
        except ParagraphError:
            refused += 1
    assert refused


def test_metadata_that_is_not_utf_8_is_ignored(tmp_path):
    write_video(tmp_path / "pen.mp4", [CORNERED], [0])
    content = (tmp_path / "pen.mp4").read_bytes()
    assert b"VideoHandler" in content
    (tmp_path / "pen.mp4").write_bytes(content.replace(b"VideoHandler", b"Vid\xe9oHandler"))
    assert len(list(read_frames(tmp_path / "pen.mp4"))) == 1
