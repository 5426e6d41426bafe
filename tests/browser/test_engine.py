"""`openEngine()` and `engine.find`, on one engine that all these tests share."""

import base64

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from browser.host import Host
from browser.scenes import CORNERS, bare_desk, encoded, outline_error, photograph, placed_corners

OPEN = """async () => {
  window.api = await import("./paragraph.js");
  window.steps = [];
  window.engine = await api.openEngine({ onProgress: (step) => steps.push(step) });
  window.decode = (text) => {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    return createImageBitmap(new Blob([bytes]));
  };
}"""


@pytest.fixture(scope="module")
def page(chromium, site):
    with Host(site) as host, chromium.new_page() as opened:
        host.answers["blank.html"] = b"<!doctype html>"
        opened.goto(host.url + "blank.html")
        opened.evaluate(OPEN)
        yield opened


def as_text(image, *arguments, **options):
    return base64.b64encode(encoded(image, *arguments, **options)).decode()


def find(page, text):
    return page.evaluate("async (text) => engine.find(await decode(text))", text)


def assert_page_4_at(result, corners, pixels=3):
    match = result["matches"][0]
    assert match["page"] == 4
    assert np.abs(placed_corners(match) - corners).max() < pixels
    assert outline_error(match, corners) < pixels


def test_progress_rises_to_the_total(page):
    steps = page.evaluate("steps")
    loaded = [step["loaded"] for step in steps]
    assert len(loaded) > 5
    assert loaded == sorted(loaded)
    assert loaded[-1] == steps[-1]["total"]


def test_finds_a_page_and_leaves_the_bitmap_usable(page, shot):
    first, second, width = page.evaluate(
        """async (text) => {
          const bitmap = await decode(text);
          return [await engine.find(bitmap), await engine.find(bitmap), bitmap.width];
        }""",
        as_text(shot),
    )
    assert first.keys() == {"matches", "ms", "reason"}
    assert_page_4_at(first, CORNERS)
    assert second["matches"] == first["matches"]
    assert width == shot.width


@pytest.mark.parametrize("size", [(720, 1280), (1, 1), (5000, 3), (333, 77)])
def test_no_page_is_an_answer_with_a_reason(page, size):
    result = find(page, as_text(bare_desk().resize(size)))
    assert result["matches"] == []
    assert len(result["reason"]) > 10


def test_calls_made_at_once_each_get_their_own_answer(page, sample_page):
    answers = page.evaluate(
        """async (texts) => {
          const bitmaps = await Promise.all(texts.map(decode));
          bitmaps[1].close();
          const calls = bitmaps.map((bitmap) => engine.find(bitmap));
          for (const bitmap of bitmaps) bitmap.close();
          const outcomes = await Promise.allSettled(calls);
          return outcomes.map(({ value, reason }) => value?.matches[0].page ?? reason.code);
        }""",
        [as_text(photograph(sample_page(number))) for number in (2, 4, 7, 9)],
    )
    assert answers == [2, "photo", 7, 9]


@pytest.mark.parametrize("size", [(3000, 4000), (6000, 8000)])
def test_large_photos_are_answered_in_their_own_pixels(page, sample_page, size):
    corners = CORNERS * 2 + (30, -280)
    scale = size[0] / 1500
    photo = photograph(sample_page(4), corners, (1500, 2000)).resize(size)
    assert_page_4_at(find(page, as_text(photo)), corners * scale, pixels=4 * scale)


@pytest.mark.parametrize(
    ("orientation", "stored"), [(6, Image.Transpose.ROTATE_90), (3, Image.Transpose.ROTATE_180)]
)
def test_exif_rotation_is_applied(page, shot, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    assert_page_4_at(find(page, as_text(shot.transpose(stored), exif=exif)), CORNERS)


def test_transparent_pixels_count_as_white(page, shot):
    ink = Image.new("RGBA", shot.size)
    ink.putalpha(ImageOps.invert(shot.getchannel("G")))
    assert_page_4_at(find(page, as_text(ink, "PNG")), CORNERS)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_the_direct_copy_gives_what_the_canvas_gives(page, mode):
    noise = np.random.default_rng(0).integers(0, 256, (31, 45, 4), np.uint8)
    direct, drawn = page.evaluate(
        """async (text) => {
          const { copyPixels } = await import("./engine/pixels.js");
          const bitmap = await decode(text), greens = [];
          for (const picture of [new VideoFrame(bitmap, { timestamp: 0 }), bitmap]) {
            const frame = new Uint8Array(4 * bitmap.width * bitmap.height);
            await copyPixels(picture, bitmap, frame);
            greens.push([...frame.filter((_, i) => i % 4 === 1)]);
            picture.close();
          }
          return greens;
        }""",
        as_text(Image.fromarray(noise).convert(mode), "PNG"),
    )
    assert direct == drawn
    opacity = noise[..., 3] / 255 if mode == "RGBA" else 1
    assert np.abs(direct - np.ravel(255 - (255 - noise[..., 1]) * opacity)).max() <= 1.5


def test_works_in_a_browser_without_video_frames(page, shot):
    result = page.evaluate(
        """async (text) => {
          const bitmap = await decode(text), original = VideoFrame;
          delete window.VideoFrame;
          const call = engine.find(bitmap);
          bitmap.close();
          return call.finally(() => window.VideoFrame = original);
        }""",
        as_text(shot),
    )
    assert_page_4_at(result, CORNERS)


def test_a_page_has_one_engine_which_can_be_closed_and_used_again(page, shot):
    assert page.evaluate("async () => await api.openEngine() === engine")
    with page.workers[0].expect_event("close"):
        codes = page.evaluate(
            """async (text) => {
              const bitmap = await decode(text);
              const calls = [engine.find(bitmap), engine.find(bitmap)];
              engine.close();
              return (await Promise.allSettled(calls)).map(({ reason }) => reason.code);
            }""",
            as_text(shot),
        )
    assert codes == ["closed", "closed"]
    assert_page_4_at(find(page, as_text(shot)), CORNERS)
