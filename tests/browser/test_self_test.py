"""selftest.html. test_other_browsers.py runs it in Firefox and WebKit."""

from playwright.sync_api import expect

from browser.page_actions import PHONE, button, wait_until


def finished_report(page):
    expect(page.get_by_role("status")).to_contain_text("Finished")
    return page.get_by_label("Report").input_value()


def test_a_working_device_passes_and_nothing_is_sent_or_left_behind(open_page, host):
    page = open_page(**PHONE, permissions=["clipboard-read", "clipboard-write"])
    requests = []
    page.context.on("request", lambda request: requests.append(request))
    page.goto(host.url + "selftest.html")
    report = finished_report(page)
    assert report.count(": passed") == 5, report
    for line in ("of 60 frames", "first frame: 720 x 1280", "95th percentile"):
        assert line in report
    button(page, "Copy report").click()
    expect(page.get_by_role("status")).to_contain_text("Everything works. Copied.")
    # Windows' clipboard changes the ends of lines.
    assert page.evaluate("navigator.clipboard.readText()").splitlines() == report.splitlines()

    for request in requests:
        assert request.method == "GET" and "?" not in request.url
        assert request.url.startswith((host.url, "blob:"))
    assert page.evaluate("tracks.map((track) => track.readyState)") == ["ended"]
    stores = "[...await caches.keys(), ...(await indexedDB.databases()).map((each) => each.name)]"
    assert "paragraph-selftest" not in page.evaluate(f"async () => {stores}")


def test_each_failure_is_named_and_the_other_steps_still_run(page, host, manifest):
    host.overrides[manifest["runtime"]["wasm"]["url"]] = None
    page.add_init_script(
        """window.cameraError = "NotAllowedError";
        Cache.prototype.put = async () => { throw new DOMException("", "QuotaExceededError") }"""
    )
    page.goto(host.url + "selftest.html")
    report = finished_report(page)
    expect(page.get_by_role("status")).to_contain_text("Failed: Storage, Engine, Camera.")
    for line in ("QuotaExceededError", "wasm.", "Sample frames: skipped", "The camera is blocked"):
        assert line in report


def test_a_step_that_crashed_the_page_is_reported_and_not_tried_again(page, host, manifest):
    host.held.add(manifest["runtime"]["wasm"]["url"])
    page.add_init_script(
        """window.cameraError = "NotAllowedError";
        addEventListener("pagehide", (it) => window.crashes && it.stopImmediatePropagation())"""
    )
    page.goto(host.url + "selftest.html")
    status = page.get_by_role("status")
    expect(status).to_contain_text("Testing: Engine")
    # A reload is no crash.
    page.reload()
    wait_until(page, "sessionStorage.getItem('paragraph-selftest')?.includes('Engine')")
    expect(status).to_contain_text("Testing: Engine")
    page.evaluate("window.crashes = true")
    page.reload()
    assert "Engine: failed\n  problem: The browser ended the page" in finished_report(page)
