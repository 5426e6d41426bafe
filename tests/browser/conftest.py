"""Fixtures: the demo site on a static host, and a Chromium whose camera plays a clip."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from bench.sites import find_chromium
from browser.host import INSECURE_HOSTNAME, Host
from browser.page_actions import PHONE, TIMEOUT_MS, open_checked_page
from browser.photos import photograph, write_clip

expect.set_options(timeout=TIMEOUT_MS)

DISABLED_FEATURES = [
    # Each new window would draw its address bar's pop-ups, at a third of a second of CPU.
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI"),
    *("WebUIReloadButton", "PreloadTopChromeWebUI"),
    # From Playwright's own list, which this one replaces.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "PaintHolding"),
    *("HttpsUpgrades", "HttpsFirstBalancedModeAutoEnable", "ThirdPartyStoragePartitioning"),
    *("AvoidCorsURLLoaderRestartOnRedirect", "NetworkTimeServiceQuerying", "OptimizationHints"),
    *("AimEnabled", "LensOverlay", "MediaRouter", "PreconnectToSearch"),
]


@pytest.fixture(scope="session")
def run_paragraph():
    def run(*arguments):
        subprocess.run([sys.executable, "-m", "paragraph_py", *arguments], check=True)

    return run


@pytest.fixture(scope="session")
def site(tmp_path_factory, run_paragraph):
    folder = tmp_path_factory.mktemp("browser") / "site"
    run_paragraph("demo", "-o", folder)
    return folder


@pytest.fixture(scope="session")
def manifest(site):
    return json.loads((site / "site.json").read_bytes())


@pytest.fixture(scope="session")
def sample_page(site, manifest):
    """A function from a page's number in the sample booklet to its image."""
    return lambda number: Image.open(site / manifest["sample"]["pages"][number - 1]["image"])


@pytest.fixture(scope="session")
def camera_frame(sample_page):
    """The frame that the camera shows by default: page 4, at CORNERS."""
    return photograph(sample_page(4))


@pytest.fixture
def host(site):
    with Host(site) as running:
        yield running


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """The path of the camera's clip. Chromium reads it again whenever the camera is opened."""
    return tmp_path_factory.mktemp("camera") / "clip.y4m"


# Not for the whole session: a thread runs only one Playwright, and other tests may want theirs.
@pytest.fixture(scope="module")
def chromium(clip, camera_frame):
    write_clip(clip, [camera_frame])
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=find_chromium(),
            args=[
                "--disable-gpu",
                f"--disable-features={','.join(DISABLED_FEATURES)}",
                "--no-proxy-server",
                f"--host-resolver-rules=MAP {INSECURE_HOSTNAME} 127.0.0.1",
                "--use-fake-ui-for-media-stream",
                "--use-fake-device-for-media-stream",
                f"--use-file-for-fake-video-capture={clip}",
            ],
        )


@pytest.fixture
def open_page(chromium, clip, camera_frame):
    """A function that opens a page. An uncaught error in any such page fails the test."""
    write_clip(clip, [camera_frame])
    with ExitStack() as pages:
        yield lambda **options: pages.enter_context(open_checked_page(chromium, **options))


@pytest.fixture
def page(open_page):
    return open_page(**PHONE)
