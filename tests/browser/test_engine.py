"""`openEngine()` and `engine.find`, on one engine that all these tests share."""

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from browser.host import Host
from browser.page_actions import cached_module_loader
from browser.photos import (
    CORNERS,
    empty_desk,
    image_to_base64,
    match_corners,
    outline_error,
    photograph,
)

OPEN_ENGINE = """async () => {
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
        opened.add_init_script(cached_module_loader())
        host.overrides["blank.html"] = b"<!doctype html>"
        opened.goto(host.url + "blank.html")
        opened.evaluate(OPEN_ENGINE)
        yield opened


def find(page, text):
    return page.evaluate("async (text) => engine.find(await decode(text))", text)


def assert_page_4_at(result, corners, pixels=3):
    match = result["matches"][0]
    assert match["page"] == 4
    assert np.abs(match_corners(match) - corners).max() < pixels
    assert outline_error(match, corners) < pixels


def test_progress_rises_to_the_total(page):
    steps = page.evaluate("steps")
    loaded = [step["loaded"] for step in steps]
    assert len(loaded) > 5
    assert loaded == sorted(loaded)
    assert loaded[-1] == steps[-1]["total"]


def test_find_gives_the_page_and_leaves_the_bitmap_usable(page, camera_frame):
    first, second, width = page.evaluate(
        """async (text) => {
          const bitmap = await decode(text);
          return [await engine.find(bitmap), await engine.find(bitmap), bitmap.width];
        }""",
        image_to_base64(camera_frame),
    )
    assert first.keys() >= {"matches", "ms", "reason"}
    assert_page_4_at(first, CORNERS)
    assert second["matches"] == first["matches"]
    assert width == camera_frame.width


@pytest.mark.parametrize("size", [(720, 1280), (1, 1), (5000, 3), (333, 77)])
def test_an_image_with_no_page_gives_a_reason(page, size):
    result = find(page, image_to_base64(empty_desk().resize(size)))
    assert result["matches"] == []
    assert len(result["reason"]) > 10


def test_concurrent_calls_each_get_their_own_result(page, sample_page):
    answers = page.evaluate(
        """async (texts) => {
          const bitmaps = await Promise.all(texts.map(decode));
          bitmaps[1].close();
          const calls = bitmaps.map((bitmap) => engine.find(bitmap));
          for (const bitmap of bitmaps) bitmap.close();
          const outcomes = await Promise.allSettled(calls);
          return outcomes.map(({ value, reason }) => value?.matches[0].page ?? reason.code);
        }""",
        [image_to_base64(photograph(sample_page(number))) for number in (2, 4, 7, 9)],
    )
    assert answers == [2, "photo", 7, 9]


@pytest.mark.parametrize("size", [(3000, 4000), (6000, 8000)])
def test_a_large_photos_match_is_in_its_own_pixels(page, sample_page, size):
    corners = CORNERS * 2 + (30, -280)
    scale = size[0] / 1500
    photo = photograph(sample_page(4), corners, (1500, 2000)).resize(size)
    assert_page_4_at(find(page, image_to_base64(photo)), corners * scale, pixels=4 * scale)


@pytest.mark.parametrize(
    ("orientation", "stored"), [(6, Image.Transpose.ROTATE_90), (3, Image.Transpose.ROTATE_180)]
)
def test_exif_rotation_is_applied(page, camera_frame, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    assert_page_4_at(
        find(page, image_to_base64(camera_frame.transpose(stored), exif=exif)), CORNERS
    )


def test_transparent_pixels_count_as_white(page, camera_frame):
    ink = Image.new("RGBA", camera_frame.size)
    ink.putalpha(ImageOps.invert(camera_frame.getchannel("G")))
    assert_page_4_at(find(page, image_to_base64(ink, "PNG")), CORNERS)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_copying_a_video_frame_gives_the_same_pixels_as_the_canvas(page, mode):
    noise = np.random.default_rng(0).integers(0, 256, (31, 45, 4), np.uint8)
    direct, drawn = page.evaluate(
        """async (text) => {
          const { readGrey } = await load("engine/worker/pixels.js");
          const bitmap = await decode(text), greens = [];
          for (const picture of [new VideoFrame(bitmap, { timestamp: 0 }), bitmap]) {
            greens.push([...(await readGrey(picture, bitmap))]);
            picture.close();
          }
          return greens;
        }""",
        image_to_base64(Image.fromarray(noise).convert(mode), "PNG"),
    )
    assert direct == drawn
    opacity = noise[..., 3] / 255 if mode == "RGBA" else 1
    assert np.abs(direct - np.ravel(255 - (255 - noise[..., 1]) * opacity)).max() <= 1.5


@pytest.mark.parametrize("layout", ["I420", "NV12"])
@pytest.mark.parametrize("full_range", [False, True])
def test_luma_is_copied_unscaled_with_black_at_zero(page, layout, full_range):
    luma = np.random.default_rng(1).integers(0, 256, (32, 48))
    read = page.evaluate(
        """async ([luma, format, fullRange]) => {
          const { readGrey } = await load("engine/worker/pixels.js");
          const planes = new Uint8Array(1.5 * luma.length).fill(128);
          planes.set(luma);
          const visibleRect = { x: 2, y: 4, width: 42, height: 22 };
          const frame = new VideoFrame(planes, {
            format, codedWidth: 48, codedHeight: 32, visibleRect, timestamp: 0,
            colorSpace: { fullRange, matrix: "bt709", primaries: "bt709", transfer: "bt709" },
          });
          return [...(await readGrey(frame, visibleRect).finally(() => frame.close()))];
        }""",
        [luma.ravel().tolist(), layout, full_range],
    )
    assert read == np.maximum(luma[4:26, 2:44] - (0 if full_range else 16), 0).ravel().tolist()


def test_a_frame_is_skipped_only_if_nothing_but_noise_has_changed(page, camera_frame, sample_page):
    noise = np.random.default_rng(2).normal(0, 5, (camera_frame.height, camera_frame.width, 1))
    noisy = Image.fromarray(np.clip(np.array(camera_frame) + noise, 0, 255).astype(np.uint8))
    nudged = photograph(sample_page(4), CORNERS + np.array([0, 1]))
    touched = nudged.copy()
    touched.paste((190, 140, 120), (300, 800, 380, 880))
    skipped = page.evaluate(
        """async (texts) => {
          const skipped = [];
          for (const [index, text] of texts.entries()) {
            const options = { live: true, time: index / 30, reset: !index, skipIfUnchanged: true };
            skipped.push((await engine.find(await decode(text), options)).wasSkipped ?? false);
          }
          return skipped;
        }""",
        [
            image_to_base64(picture, quality=95)
            for picture in (camera_frame, noisy, nudged, touched)
        ],
    )
    assert skipped == [False, True, False, False]


def test_a_call_that_fails_leaves_the_engine_running(page, camera_frame):
    worker = page.workers[0]
    assert page.evaluate("engine.call('no such call').catch(({ code }) => code)") == "request"
    assert_page_4_at(find(page, image_to_base64(camera_frame)), CORNERS)
    assert page.workers == [worker]


def test_find_works_in_a_browser_without_video_frames(page, camera_frame):
    result = page.evaluate(
        """async (text) => {
          const bitmap = await decode(text), original = VideoFrame;
          delete window.VideoFrame;
          const call = engine.find(bitmap);
          bitmap.close();
          return call.finally(() => window.VideoFrame = original);
        }""",
        image_to_base64(camera_frame),
    )
    assert_page_4_at(result, CORNERS)


def test_a_page_has_one_engine_which_can_be_closed_and_used_again(page, camera_frame):
    assert page.evaluate("async () => await api.openEngine() === engine")
    with page.workers[0].expect_event("close"):
        codes = page.evaluate(
            """async (text) => {
              const bitmap = await decode(text);
              const calls = [engine.find(bitmap), engine.find(bitmap)];
              engine.close();
              return (await Promise.allSettled(calls)).map(({ reason }) => reason.code);
            }""",
            image_to_base64(camera_frame),
        )
    assert codes == ["closed", "closed"]
    assert_page_4_at(find(page, image_to_base64(camera_frame)), CORNERS)
