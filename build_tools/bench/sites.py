"""What the app's benchmarks share: sites on loopback, and a Chromium whose camera is a clip."""

import json
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import BrowserContext, Page, Playwright

from bench.commands import run_paragraph

SITE_HELP = "a pack, or the folder that `paragraph site` made of one"
BASELINE_HELP = "the folder of another build's site, which is measured in turns"
IPHONE_HELP = "take the paths that an iPhone does: no VideoFrame, and no wasm-gc"
IPHONE_USER_AGENT = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/18.3 Mobile/15E148 Safari/604.1"
)
TIMEOUT_MS = 900_000
RECORD_FIRST_MATCH = """window.firstMatch = new Promise((resolve) => addEventListener(
  "paragraph-frame", (event) => event.detail.matches.length && resolve(performance.now())))"""
# Playwright runs this in the worker while that is still downloading, so before Python starts.
RECORD_WASM_MEMORY = """() => {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...values) => {
    const instance = await instantiate(...values);
    self.wasmMemory ??= instance.exports?.memory;
    return instance;
  };
}"""


class _Handler(SimpleHTTPRequestHandler):
    server: "StaticHost"

    def end_headers(self) -> None:
        self.server.requested.add(Path(self.translate_path(self.path)))
        if self.server.is_cacheable:
            self.send_header("Cache-Control", "max-age=600")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class StaticHost(ThreadingHTTPServer):
    """Serves a folder on loopback, and records which files are requested."""

    def __init__(self, folder: Path, is_cacheable: bool) -> None:
        super().__init__(("127.0.0.1", 0), partial(_Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.is_cacheable = is_cacheable
        self.requested = set[Path]()

    def handle_error(self, *_: Any) -> None:
        """Ignore a browser that closes in the middle of a download."""


@contextmanager
def serve_folder(folder: Path, *, is_cacheable: bool = False) -> Iterator[StaticHost]:
    with StaticHost(folder, is_cacheable) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


@contextmanager
def serve_site(site: Path) -> Iterator[StaticHost]:
    """Serve a site's folder, or the site of a pack, with the caching of a common static host."""
    with ExitStack() as stack:
        if site.is_file():
            pack, site = site, Path(stack.enter_context(TemporaryDirectory()))
            run_paragraph("site", pack, "-o", site)
        yield stack.enter_context(serve_folder(site, is_cacheable=True))


def find_chromium() -> str | None:
    """Return the browser's path, or None for the one that Playwright has downloaded."""
    return os.environ.get("PARAGRAPH_BROWSER") or shutil.which("chromium")


@contextmanager
def launch_phone(
    playwright: Playwright, clip: Path, iphone: bool, **options: Any
) -> Iterator[BrowserContext]:
    """Launch Chromium with a new profile, a phone's screen, and a camera that plays a y4m file."""
    with (
        TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile,
            executable_path=find_chromium(),
            args=[
                "--use-fake-ui-for-media-stream",
                "--use-fake-device-for-media-stream",
                f"--use-file-for-fake-video-capture={clip.resolve()}",
            ],
            viewport={"width": 390, "height": 844},
            user_agent=IPHONE_USER_AGENT if iphone else None,
            **options,
        ) as context,
    ):
        context.set_default_timeout(TIMEOUT_MS)
        context.add_init_script(RECORD_FIRST_MATCH + ";delete window.VideoFrame" * iphone)
        context.on(
            "page", lambda page: page.on("worker", lambda it: it.evaluate(RECORD_WASM_MEMORY))
        )
        yield context


def worker_megabytes(page: Page) -> tuple[float, float]:
    """Return the size of the worker's WebAssembly memory, and of its JavaScript heap."""
    session = page.context.new_cdp_session(page)
    targets = session.send("Target.getTargets")["targetInfos"]
    target = next(each["targetId"] for each in targets if each["type"] == "worker")
    worker = session.send("Target.attachToTarget", {"targetId": target})["sessionId"]
    messages: list[str] = []
    session.on("Target.receivedMessageFromTarget", lambda event: messages.append(event["message"]))

    def send(method: str) -> Any:
        message = json.dumps({"id": 1, "method": method})
        session.send("Target.sendMessageToTarget", {"sessionId": worker, "message": message})
        while not (replies := [each for each in map(json.loads, messages) if "id" in each]):
            page.wait_for_timeout(20)
        messages.clear()
        return replies[0]["result"]

    send("HeapProfiler.collectGarbage")
    usage = send("Runtime.getHeapUsage")
    session.detach()
    wasm = page.workers[0].evaluate("wasmMemory.buffer.byteLength")
    return wasm / 1e6, (usage["totalSize"] + usage["backingStorageSize"]) / 1e6
