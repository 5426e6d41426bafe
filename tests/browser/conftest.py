"""The built demo site on a static host, and a Chromium whose camera plays our clips."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from browser.host import PLAIN_NAME, Host
from browser.page_actions import PHONE, TIMEOUT_MS, opened_page
from browser.photos import photograph, write_clip

expect.set_options(timeout=TIMEOUT_MS)

UNWANTED_FEATURES = [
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
def paragraph():
    def run(*arguments):
        subprocess.run([sys.executable, "-m", "paragraph_py", *arguments], check=True)

    return run


@pytest.fixture(scope="session")
def site(tmp_path_factory, paragraph):
    folder = tmp_path_factory.mktemp("browser") / "site"
    paragraph("demo", "-o", folder)
    return folder


@pytest.fixture(scope="session")
def manifest(site):
    return json.loads((site / "site.json").read_bytes())


@pytest.fixture(scope="session")
def sample_page(site, manifest):
    """A page's picture, by its number."""
    return lambda number: Image.open(site / manifest["sample"]["pages"][number - 1]["image"])


@pytest.fixture(scope="session")
def shot(sample_page):
    """Page 4, at CORNERS."""
    return photograph(sample_page(4))


@pytest.fixture
def host(site):
    with Host(site) as running:
        yield running


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Chromium reads this file anew whenever the camera is opened."""
    return tmp_path_factory.mktemp("camera") / "clip.y4m"


# Not for the whole session: a thread runs only one Playwright, and other tests may want theirs.
@pytest.fixture(scope="module")
def chromium(clip, shot):
    write_clip(clip, [shot])
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=os.environ.get("PARAGRAPH_BROWSER") or shutil.which("chromium"),
            args=[
                "--disable-gpu",
                f"--disable-features={','.join(UNWANTED_FEATURES)}",
                "--no-proxy-server",
                f"--host-resolver-rules=MAP {PLAIN_NAME} 127.0.0.1",
                "--use-fake-ui-for-media-stream",
                "--use-fake-device-for-media-stream",
                f"--use-file-for-fake-video-capture={clip}",
            ],
        )


@pytest.fixture
def open_page(chromium, clip, shot):
    """Opens pages that see `shot`. An uncaught error in any of them fails the test."""
    write_clip(clip, [shot])
    with ExitStack() as pages:
        yield lambda **options: pages.enter_context(opened_page(chromium, **options))


@pytest.fixture
def page(open_page):
    return open_page(**PHONE)
