"""Measure the app's start in Chromium, beside stock Pyodide's, and the studio's pace.

A return visit is timed from the navigation to the first match through a fake camera. Stock Pyodide
is timed from its page's navigation until numpy is imported, with its files in the browser's cache.
Run it in build_tools/, as `python -m bench.startup`.
"""

import argparse
import gzip
import json
import os
import shutil
import statistics
import subprocess
import threading
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pypdfium2 as pdfium
from PIL import Image
from playwright.sync_api import BrowserContext, Page, sync_playwright

from bench.speed import PARAGRAPH, QuietHandler
from bundle.downloads import node_packages, wasm_wheels
from paragraph_py.hosting.assets import asset

FRAME = (720, 1280)
PATIENCE_MS = 900_000
NOTE_FIRST_MATCH = """window.firstMatch = new Promise((resolve) => addEventListener(
  "paragraph-frame", (event) => event.detail.matches.length && resolve(performance.now())))"""
STOCK = """async (wheel) => {
  const { loadPyodide } = await import("./pyodide.mjs");
  const pyodide = await loadPyodide();
  await pyodide.loadPackage(new URL(wheel, location).href);
  pyodide.runPython("import numpy");
  return performance.now();
}"""
# Reaches the worker while it still reads its files.
NOTE_MEMORY = """() => {
  const { instantiate } = WebAssembly;
  WebAssembly.instantiate = async (...given) => {
    const made = await instantiate(...given);
    self.wasmMemory ??= made.exports?.memory;
    return made;
  };
}"""


class NotingHandler(QuietHandler):
    """Notes what is asked for, and lets the browser keep files as a static host would."""

    def __init__(self, asked: set[str], *args: Any, **options: Any) -> None:
        self.asked = asked
        super().__init__(*args, **options)

    def end_headers(self) -> None:
        self.asked.add(self.translate_path(self.path))
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()


def write_clip(pdf: Path, clip: Path) -> None:
    """A still camera that sees the whole of a page from the middle of the PDF."""
    document = pdfium.PdfDocument(pdf)
    page = document[len(document) // 3].render(scale=3, grayscale=True).to_pil()
    page.thumbnail((FRAME[0] - 40, FRAME[1] - 40))
    frame = Image.new("L", FRAME, 90)
    frame.paste(page, (20, 20))
    header = b"YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420jpeg\nFRAME\n" % FRAME
    clip.write_bytes(header + frame.tobytes() + b"\x80" * (FRAME[0] * FRAME[1] // 2))


def add_stock(folder: Path) -> str:
    """Copy Pyodide as npm has it, and return the name of numpy's wheel there."""
    shutil.copytree(node_packages() / "node_modules" / "pyodide", folder)
    (folder / "index.html").write_text("<!doctype html><title>Stock</title>")
    return Path(shutil.copy(next(wasm_wheels().glob("numpy-*")), folder)).name


def visit(context: BrowserContext, url: str) -> tuple[Page, float]:
    page = context.new_page()
    page.add_init_script(NOTE_FIRST_MATCH)
    page.on("worker", lambda worker: worker.evaluate(NOTE_MEMORY))
    page.goto(f"{url}#camera")
    return page, page.evaluate("firstMatch")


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
    wasm = page.workers[0].evaluate("wasmMemory.buffer.byteLength")
    return wasm / 1e6, (usage["totalSize"] + usage["backingStorageSize"]) / 1e6


def report_first_visit(context: BrowserContext, url: str, asked: set[str]) -> None:
    page, ms = visit(context, url)
    files = [path for path in map(Path, list(asked)) if path.is_file()]
    sizes = {path: len(gzip.compress(path.read_bytes())) for path in files}
    pack = sum(size for path, size in sizes.items() if "packs" in path.parts)
    total = sum(sizes.values())
    print(f"first scan    {(total - pack) / 1e6:.2f} MB gzipped, {total / 1e6:.2f} with the pack")
    print(f"first visit   {ms:.0f} ms")
    page.wait_for_timeout(3000)  # as a reader stays; the app stores what the next visit uses
    page.close()


def report_return_visits(context: BrowserContext, url: str, wheel: str, runs: int) -> None:
    ours, stock = [], []
    for _ in range(runs + 1):
        page = context.new_page()
        page.goto(f"{url}stock/")
        stock.append(page.evaluate(STOCK, wheel))
        page.close()
        page, ms = visit(context, url)
        ours.append(ms)
        page.wait_for_timeout(1000)
        wasm, script = worker_megabytes(page)
        page.close()
    # Stock Pyodide's first run filled the cache.
    mine, theirs = statistics.median(ours[:runs]), statistics.median(stock[1:])
    print(f"return visit  {mine:.0f} ms, {mine / theirs:.2f} of stock Pyodide's {theirs:.0f} ms")
    print(f"worker        {wasm + script:.0f} MB, of which {wasm:.0f} MB is WebAssembly's")


def report_studio(context: BrowserContext, url: str, pdf: Path) -> None:
    page = context.new_page()
    page.goto(f"{url}studio.html")
    page.locator("#loading", has_text="Ready").wait_for()
    start = page.evaluate("performance.now()")
    page.locator("#files").set_input_files(pdf)
    page.get_by_role("button", name="Download pack", disabled=False).wait_for()
    with page.expect_download():
        page.get_by_role("button", name="Download pack").click()
    seconds = (page.evaluate("performance.now()") - start) / 1000
    pages = len(pdfium.PdfDocument(pdf))
    print(f"studio        {pages / seconds:.1f} pages a second, from {pages} pages to their pack")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdf", type=Path, help="to scan and to index; by default, the sample")
    parser.add_argument("--pack", type=Path, help="one that holds the PDF; by default, only it")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=("start", "studio"))
    args = parser.parse_args()
    pdf = args.pdf or asset("sample/booklet.pdf")

    with TemporaryDirectory() as name, sync_playwright() as playwright:
        folder, asked = Path(name), set[str]()
        pack, site, clip = args.pack or folder / "bench.pack", folder / "site", folder / "clip.y4m"
        if not args.pack:
            subprocess.run([*PARAGRAPH, "index", pdf, "-o", pack], check=True, capture_output=True)
        subprocess.run([*PARAGRAPH, "site", pack, "-o", site], check=True, capture_output=True)
        wheel = add_stock(site / "stock")
        write_clip(pdf, clip)
        handler = partial(NotingHandler, asked, directory=site)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            url = f"http://127.0.0.1:{host.server_port}/"
            context = playwright.chromium.launch_persistent_context(
                folder / "profile",
                executable_path=os.environ.get("PARAGRAPH_BROWSER") or shutil.which("chromium"),
                args=[
                    "--use-fake-ui-for-media-stream",
                    "--use-fake-device-for-media-stream",
                    f"--use-file-for-fake-video-capture={clip}",
                ],
                viewport={"width": 390, "height": 844},
            )
            context.set_default_timeout(PATIENCE_MS)
            if args.only != "studio":
                report_first_visit(context, url, asked)
                report_return_visits(context, url, wheel, args.runs)
            if args.only != "start":
                report_studio(context, url, pdf)
            host.shutdown()


if __name__ == "__main__":
    main()
