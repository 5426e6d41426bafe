"""Each failure shows its own message, and scanning can go on afterwards."""

from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from browser.page_actions import (
    button,
    choose_photo,
    next_match,
    scanner_status,
    start_scanning,
    track_states,
    wait_until,
)
from browser.photos import encode_image


def expect_problem(page, text):
    expect(page.get_by_role("alert")).to_contain_text(text)


def expect_recovery(page):
    button(page, "Try again").click()
    assert next_match(page)["page"] == 4
    expect(page.get_by_role("alert")).to_be_hidden()


def test_each_camera_failure_has_its_message_and_can_be_retried(page, host):
    page.add_init_script("window.cameraError = 'NotAllowedError'")
    start_scanning(page, host.url)
    expect_problem(page, "The camera is blocked")
    expect_problem(page, "Or choose a photo.")
    expect(button(page, "Choose a photo")).to_be_visible()
    for name, text in {"NotFoundError": "No camera", "NotReadableError": "camera is busy"}.items():
        page.evaluate("(name) => window.cameraError = name", name)
        button(page, "Try again").click()
        expect_problem(page, text)
    page.evaluate("window.cameraError = null")
    expect_recovery(page)

    end = "tracks.at(-1).stop(); tracks.at(-1).dispatchEvent(new Event('ended'))"
    page.evaluate(end)
    assert next_match(page)["page"] == 4
    assert track_states(page) == ["ended", "live"]
    page.evaluate(f"window.cameraError = 'NotReadableError'; {end}")
    expect_problem(page, "The camera stopped")
    # Permission that is taken back is not asked for again and again.
    page.evaluate("window.cameraError = 'NotAllowedError'")
    expect_problem(page, "The camera is blocked")
    page.evaluate("window.cameraError = null")
    expect_recovery(page)


def test_the_pen_screen_does_not_suggest_a_photo_when_the_camera_is_blocked(page, host):
    page.add_init_script("window.cameraError = 'NotAllowedError'")
    page.goto(host.url + "pen.html")
    alert = page.get_by_role("alert").filter(has_text="The camera is blocked")
    expect(alert).to_contain_text("Allow the camera")
    expect(alert).not_to_contain_text("photo")


def test_plain_http_has_no_camera_but_reads_photos(page, host, camera_frame):
    start_scanning(page, host.insecure_url)
    assert page.evaluate("crypto.subtle") is None
    expect_problem(page, "The camera needs HTTPS")
    choose_photo(page, encode_image(camera_frame))
    assert wait_until(page, "results[0]")["matches"][0]["page"] == 4


@pytest.mark.parametrize("fault", ["missing", "index page", "cut short", "one bit", "plain HTTP"])
def test_a_wrong_download_is_refused_and_can_be_tried_again(
    page, host, manifest, camera_frame, fault
):
    name = manifest["packs"][0]["edition"]["url"]
    right = (host.folder / name).read_bytes()
    wrong = {
        "missing": None,
        "index page": (host.folder / "index.html").read_bytes(),
        "cut short": right[:-1],
    }
    host.overrides[name] = wrong.get(fault, right[:-1] + bytes([right[-1] ^ 1]))
    page.goto(host.insecure_url if fault == "plain HTTP" else host.url)
    title = "The site is missing a file" if fault == "missing" else "The download failed"
    expect(page.locator("#readiness")).to_contain_text(title)
    choose_photo(page, encode_image(camera_frame))
    expect_problem(page, title)
    expect_problem(page, name)

    # The browser's cache still holds the wrong answer.
    host.overrides.clear()
    button(page, "Try again").click()
    assert wait_until(page, "results[0]")["matches"][0]["page"] == 4


def append_to_worker(host, code):
    (worker,) = host.folder.glob("code/*/engine-worker.js")
    host.overrides[worker.relative_to(host.folder).as_posix()] = worker.read_bytes() + code


@pytest.mark.parametrize("name", ["site.json", "code/{version}/engine-worker.js"])
def test_a_missing_manifest_or_script_is_named_as_missing(page, host, manifest, name):
    host.overrides[name.format(**manifest)] = None
    start_scanning(page, host.url)
    expect_problem(page, "The site is missing a file")
    assert set(track_states(page)) == {"ended"}
    host.overrides.clear()
    expect_recovery(page)


@pytest.mark.parametrize("address", ["url", "insecure_url"])
def test_a_missing_part_of_the_runtime_is_not_blamed_on_the_network(page, host, manifest, address):
    host.overrides[manifest["runtime"]["wasm"]["url"]] = None
    page.goto(getattr(host, address))
    expect(page.locator("#readiness")).to_contain_text("The site is missing a file")


def test_a_browser_that_is_too_old_is_told_so(page, host):
    append_to_worker(host, b"delete globalThis.DecompressionStream;")
    start_scanning(page, host.url)
    expect_problem(page, "The engine could not start")


# The reading layer may ask for a page's words between the crash and the next frame.
CALL_AFTER_CRASH = """async () => {
  const engine = await (await import("./paragraph.js")).openEngine();
  const { terminate } = Worker.prototype;
  Worker.prototype.terminate = function () {
    terminate.call(this);
    engine.call("searchHost").catch(() => {});
  };
}"""


@pytest.mark.parametrize("asked", [False, True])
def test_a_crashed_engine_restarts_while_the_camera_stays_on(page, host, manifest, asked):
    start_scanning(page, host.url)
    next_match(page)
    if asked:
        page.evaluate(CALL_AFTER_CRASH)
    host.held = {"site.json"}
    # The worker may be gone before it has answered.
    with suppress(Error):
        page.workers[0].evaluate("setTimeout(() => { throw new RangeError('out of memory') })")
    expect(scanner_status(page)).to_have_text("The engine stopped. Restarting it…")
    host.released.set()
    assert next_match(page)["page"] == 4
    expect(scanner_status(page)).to_contain_text(manifest["sample"]["title"])
    assert track_states(page) == ["live"]
    assert len(page.workers) == 1


@pytest.mark.parametrize("fault", ["for (;;);", "close()"])
def test_find_rejects_when_the_worker_hangs_or_vanishes(page, host, fault):
    page.clock.install()
    page.goto(host.url)
    page.evaluate(
        """async () => {
          window.engine = await (await import("./paragraph.js")).openEngine();
          window.bitmap = await createImageBitmap(new ImageData(64, 64));
        }"""
    )
    page.workers[0].evaluate(f"() => {{ postMessage = () => {{ {fault} }} }}")
    page.evaluate("() => { window.calls = [engine.find(bitmap), engine.find(bitmap)] }")
    page.evaluate("() => { window.outcomes = Promise.allSettled(calls) }")
    # A page that was suspended has not waited.
    page.clock.fast_forward(600_000)
    assert not page.evaluate("engine.hasCrashed")
    page.clock.run_for(16_000)
    lost, queued = page.evaluate("async () => (await outcomes).map(o => o.reason?.code ?? o.value)")
    assert lost == "crashed"
    assert queued["matches"] == []


def test_an_engine_that_keeps_crashing_is_given_up(page, host):
    append_to_worker(host, b"VideoFrame.prototype.close = null;")
    start_scanning(page, host.url)
    expect_problem(page, "The engine stopped")
    expect(button(page, "Try again")).to_be_visible()
    assert track_states(page) == ["ended"]
