"""What the benchmarks of the app share: sites on loopback, and a Chromium that films a clip."""

import json
import os
import shutil
import subprocess
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import BrowserContext, Page, Playwright

from bench.speed import PARAGRAPH, QuietHandler

SITE_HELP = "a pack, or the folder that `paragraph site` made of one"
RIVAL_HELP = "the folder of another build's site, which is measured in turns"
IPHONE_HELP = "take the paths that an iPhone does: no VideoFrame, and no wasm-gc"
IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_3 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/18.3 Mobile/15E148 Safari/604.1"
)
PATIENCE_MS = 900_000
NOTE_FIRST_MATCH = """window.firstMatch = new Promise((resolve) => addEventListener(
  "paragraph-frame", (event) => event.detail.matches.length && resolve(performance.now())))"""
# Reaches the worker while it still reads its files.
NOTE_MEMORY = """() => {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    self.wasmMemory ??= made.exports?.memory;
    return made;
  };
}"""


class _Handler(QuietHandler):
    """Notes what is asked for, and lets the browser keep files as a static host would."""

    def __init__(self, asked: set[Path], *args: Any, **options: Any) -> None:
        self.asked = asked
        super().__init__(*args, **options)

    def end_headers(self) -> None:
        self.asked.add(Path(self.translate_path(self.path)))
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()


class _Host(ThreadingHTTPServer):
    def handle_error(self, *_: Any) -> None:
        """A browser that closes in mid-download is no fault."""


@contextmanager
def hosted(site: Path) -> Iterator[tuple[str, set[Path]]]:
    """Serve a folder, or a pack's site. Gives its address, and the files that are asked for."""
    with ExitStack() as stack:
        if site.is_file():
            pack, site = site, Path(stack.enter_context(TemporaryDirectory()))
            subprocess.run([*PARAGRAPH, "site", pack, "-o", site], check=True, capture_output=True)
        asked = set[Path]()
        handler = partial(_Handler, asked, directory=site)
        host = stack.enter_context(_Host(("127.0.0.1", 0), handler))
        threading.Thread(target=host.serve_forever, daemon=True).start()
        stack.callback(host.shutdown)
        yield f"http://127.0.0.1:{host.server_port}/", asked


@contextmanager
def phone(
    playwright: Playwright, clip: Path, iphone: bool, **more: Any
) -> Iterator[BrowserContext]:
    """A Chromium with a new profile and a phone's screen, whose camera plays a y4m file."""
    with (
        TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile,
            executable_path=os.environ.get("PARAGRAPH_BROWSER") or shutil.which("chromium"),
            args=[
                "--use-fake-ui-for-media-stream",
                "--use-fake-device-for-media-stream",
                f"--use-file-for-fake-video-capture={clip.resolve()}",
            ],
            viewport={"width": 390, "height": 844},
            user_agent=IPHONE if iphone else None,
            **more,
        ) as context,
    ):
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(NOTE_FIRST_MATCH + ";delete window.VideoFrame" * iphone)
        context.on("page", lambda page: page.on("worker", lambda it: it.evaluate(NOTE_MEMORY)))
        yield context


def worker_megabytes(page: Page) -> tuple[float, float]:
    """The worker's WebAssembly memory, and its JavaScript heap with its buffers."""
    session = page.context.new_cdp_session(page)
    targets = session.send("Target.getTargets")["targetInfos"]
    target = next(each["targetId"] for each in targets if each["type"] == "worker")
    worker = session.send("Target.attachToTarget", {"targetId": target})["sessionId"]
    heard: list[str] = []
    session.on("Target.receivedMessageFromTarget", lambda event: heard.append(event["message"]))

    def ask(method: str) -> Any:
        message = json.dumps({"id": 1, "method": method})
        session.send("Target.sendMessageToTarget", {"sessionId": worker, "message": message})
        while not (answers := [each for each in map(json.loads, heard) if "id" in each]):
            page.wait_for_timeout(20)
        heard.clear()
        return answers[0]["result"]

    ask("HeapProfiler.collectGarbage")
    usage = ask("Runtime.getHeapUsage")
    session.detach()
    wasm = page.workers[0].evaluate("wasmMemory.buffer.byteLength")
    return wasm / 1e6, (usage["totalSize"] + usage["backingStorageSize"]) / 1e6
