"""Drivers for Firefox and WebKitGTK as Debian ships them. Playwright drives only its own builds.

Their tests are skipped where Debian's programs are missing, as on Windows and macOS.
"""

import glob
import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest
from selenium import webdriver

from browser.page_actions import TIMEOUT_MS

IPAD = (
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/18.3 Safari/605.1.15"
)
# Runs an async function, and reports what it returns or throws.
CALL_ASYNC = """const [argument, done] = arguments;
(%s)(argument).then((value) => done({ value }), (error) => done({ error: `${error}` }));"""
FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes into the profile
    "network.dns.disabled": True,  # the tests' hosts are on loopback, and it needs no others
    "network.proxy.type": 0,
    "media.autoplay.default": 0,  # a script's click is no gesture
}


def skip_without(packages):
    """Skip a test because a browser is missing, or fail if all must be run, as in CI."""
    stop_test = pytest.fail if os.environ.get("PARAGRAPH_ALL_BROWSERS") else pytest.skip
    stop_test(f"install {packages}")


def retry_until_timeout(attempt):
    end = time.monotonic() + TIMEOUT_MS / 1000
    while True:
        try:
            return attempt()
        except (OSError, ValueError):
            if time.monotonic() > end:
                raise
            time.sleep(0.05)


@contextmanager
def run_browser(command, home):
    """Start a browser with a home folder of its own, and end it with all of its children."""
    environment = {
        key: value
        for key, value in os.environ.items()
        if not (key.startswith("XDG_") or key.lower().endswith("_proxy"))
    }
    environment |= {"HOME": str(home), "TMPDIR": str(home)}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment, start_new_session=True, **quiet) as process:
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


class Tab:
    def __init__(self, goto, execute):
        self.goto, self._execute = goto, execute

    def run(self, function, argument=None):
        outcome = self._execute(CALL_ASYNC % function, argument)
        assert "error" not in outcome, outcome["error"]
        return outcome.get("value")


class Marionette:
    """Firefox's own remote protocol: each message is its length, a colon, and JSON."""

    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result


@contextmanager
def firefox(home):
    program = shutil.which("firefox-esr") or skip_without("firefox-esr")
    lines = (f'user_pref("{k}", {json.dumps(v)});' for k, v in FIREFOX_PREFERENCES.items())
    (home / "user.js").write_text("\n".join(lines))
    with run_browser(
        [program, "--headless", "--marionette", "--no-remote", "--profile", home], home
    ):
        port = retry_until_timeout(lambda: int((home / "MarionetteActivePort").read_text()))
        with socket.create_connection(("127.0.0.1", port), 3 * TIMEOUT_MS / 1000) as connection:
            send = Marionette(connection).send
            send("NewSession", timeouts={"script": 2 * TIMEOUT_MS})
            yield Tab(
                lambda url: send("Navigate", url=url),
                lambda code, value: send("ExecuteAsyncScript", script=code, args=[value])["value"],
            )


@contextmanager
def webkit(home):
    """Start WebKitGTK with an iPad's user agent. Its driver opens only private windows."""
    programs = glob.glob("/usr/lib/*/webkit2gtk-*/MiniBrowser")  # noqa: PTH207
    if not (programs and shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        skip_without("webkit2gtk-driver, xvfb and xauth")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    with run_browser(["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"], home):
        retry_until_timeout(lambda: socket.create_connection(("127.0.0.1", port)).close())
        options = webdriver.WebKitGTKOptions()
        options.binary_location = programs[0]
        options.add_argument("--automation")
        options.add_argument(f"--user-agent={IPAD}")
        with webdriver.Remote(f"http://127.0.0.1:{port}", options=options) as driver:
            driver.set_script_timeout(2 * TIMEOUT_MS / 1000)
            yield Tab(driver.get, driver.execute_async_script)
