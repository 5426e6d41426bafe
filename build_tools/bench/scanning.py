"""Play a y4m clip as Chromium's camera, scan it in the app, and report rate, cost and memory.

The worker's cost runs from a frame's arrival to the posting of its answer. A clip loops, so the
page jumps once a loop. Memory is read after a garbage collection; watch for a trend, not a level.

Run it in build_tools/, as `python -m bench.scanning`.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import threading
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from bench.speed import PARAGRAPH, QuietHandler

PHONE: ViewportSize = {"width": 390, "height": 844}
WARM_UP_FRAMES = 90  # with a page held: WebAssembly is compiled again once it is hot
WARM_UP_MS = 180_000
PERIODS = 10  # rows of the report
MB = 1e6

IN_PAGE = """
window.counts = { frames: 0, held: 0, since: 0 };
document.addEventListener("paragraph-frame", ({ detail }) => {
  counts.frames += 1;
  counts.held += detail.matches.length > 0;
});
window.warm = (frames, ms) => new Promise((resolve, reject) => {
  document.addEventListener("paragraph-frame", () => counts.held >= frames && resolve());
  setTimeout(reject, ms, new Error("No page of the pack was found in the clip."));
});
window.take = () => {
  const taken = { ...counts, seconds: (performance.now() - counts.since) / 1000 };
  counts = { frames: 0, held: 0, since: performance.now() };
  return taken;
};
"""
IN_WORKER = """() => {
  self.costs = [];
  // The worker's own listener comes first, and may have answered before this one is called.
  const requests = new Map(), post = postMessage;
  const note = (id, facts) => {
    requests.set(id, { ...requests.get(id), ...facts });
    const { arrived, answered, value } = requests.get(id);
    if (!arrived || !answered) return;
    requests.delete(id);
    if (value?.tracked && !value.unchanged) costs.push([answered - arrived, value.ms]);
  };
  addEventListener("message", ({ data, timeStamp }) => note(data.id, { arrived: timeStamp }));
  self.postMessage = (reply) => {
    post(reply);
    if (reply.id) note(reply.id, { answered: performance.now(), value: reply.value });
  };
  // Each frame is copied into WebAssembly's memory, which shows how large that is.
  self.wasmBytes = 0;
  const { set } = Uint8Array.prototype;
  Uint8Array.prototype.set = function (values, offset) {
    wasmBytes = Math.max(wasmBytes, this.buffer.byteLength);
    set.call(this, values, offset);
  };
}"""


def worker_heap(browser: Browser, page: Page) -> float:
    """Bytes of the engine worker's JavaScript heap."""
    devtools = browser.new_browser_cdp_session()
    targets = devtools.send("Target.getTargets")["targetInfos"]
    target = next(target["targetId"] for target in targets if target["type"] == "worker")
    session = devtools.send("Target.attachToTarget", {"targetId": target, "flatten": False})
    replies: dict[int, dict[str, float]] = {}

    def receive(event: dict[str, str]) -> None:
        reply = json.loads(event["message"])
        replies[reply.get("id")] = reply.get("result")

    devtools.on("Target.receivedMessageFromTarget", receive)
    for number, method in enumerate(("HeapProfiler.collectGarbage", "Runtime.getHeapUsage")):
        message = json.dumps({"id": number, "method": method})
        devtools.send("Target.sendMessageToTarget", session | {"message": message})
        while number not in replies:
            page.wait_for_timeout(10)
    devtools.detach()
    return replies[1]["usedSize"]


def page_heap(page: Page) -> float:
    """Bytes of the page's JavaScript heap."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("HeapProfiler.collectGarbage")
    used: float = devtools.send("Runtime.getHeapUsage")["usedSize"]
    devtools.detach()
    return used


def processes(browser: Browser) -> tuple[float, float]:
    """Resident bytes of all the browser's processes, where bitmaps live, and their CPU seconds."""
    devtools = browser.new_browser_cdp_session()
    found = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
    devtools.detach()
    command = ["ps", "-o", "rss=", "-p", ",".join(str(process["id"]) for process in found)]
    kibibytes = subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()
    return 1024 * sum(map(int, kibibytes)), sum(process["cpuTime"] for process in found)


def camera_rate(clip: Path) -> float:
    """Frames a second, from the clip's header."""
    with clip.open("rb") as file:
        field = next(field for field in file.readline().split() if field.startswith(b"F"))
    frames, seconds = map(int, field[1:].split(b":"))
    return frames / seconds


def measure(browser: Browser, page: Page, minutes: float, rate: float) -> None:
    """Print a row for each period, then the whole run's figures."""
    worker = page.workers[0]
    worker.evaluate(IN_WORKER)
    frames = held = seconds = 0.0
    costs = []
    print("minute    fps   held  worker ms  cores | MB: page JS  worker JS    wasm  processes")
    for _ in range(PERIODS):
        _, cpu_before = processes(browser)
        worker.evaluate("costs.length = 0")
        page.evaluate("take()")
        page.wait_for_timeout(minutes * 60_000 / PERIODS)
        counts = page.evaluate("take()")
        recent = worker.evaluate("costs.splice(0)")
        resident, cpu_after = processes(browser)
        costs += recent
        frames += counts["frames"]
        held += counts["held"]
        seconds += counts["seconds"]
        print(
            f"{seconds / 60:6.1f} {counts['frames'] / counts['seconds']:6.1f}"
            f" {counts['held'] / max(1, counts['frames']):6.1%}"
            f" {statistics.median([ms for ms, _ in recent] or [float('nan')]):10.1f}"
            f" {(cpu_after - cpu_before) / counts['seconds']:6.2f} |"
            f" {page_heap(page) / MB:11.1f} {worker_heap(browser, page) / MB:10.1f}"
            f" {worker.evaluate('wasmBytes') / MB:7.1f} {resident / MB:10.0f}",
            flush=True,
        )
    print(f"{frames / seconds:.1f} frames a second, {frames / seconds / rate:.1%} of the camera's")
    print(f"a page held in {held / max(1, frames):.1%} of them")
    if costs:
        whole = sorted(ms for ms, _ in costs)
        print(
            f"a tracked frame costs the worker {statistics.median(whole):.1f} ms at the median,"
            f" {statistics.mean(whole):.1f} on average and {whole[len(whole) * 95 // 100]:.1f} at"
            f" the 95th percentile; {statistics.median(ms - own for ms, own in costs):.1f} ms of"
            " it are outside the tracker"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("clip", type=Path, help="a y4m file that shows a page of the pack")
    parser.add_argument("--minutes", type=float, default=0.5)
    parser.add_argument("--pixel-ratio", type=float, default=1, help="of the simulated screen")
    parser.add_argument("--pen", action="store_true", help="write with it, on the pen's screen")
    args = parser.parse_args()

    rate = camera_rate(args.clip)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([*PARAGRAPH, "site", args.pack, "-o", folder], check=True, stdout=sys.stderr)
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as host:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            browser = playwright.chromium.launch(
                executable_path=os.environ.get("PARAGRAPH_BROWSER") or shutil.which("chromium"),
                args=[
                    "--use-fake-ui-for-media-stream",
                    "--use-fake-device-for-media-stream",
                    f"--use-file-for-fake-video-capture={args.clip.resolve()}",
                ],
            )
            page = browser.new_page(viewport=PHONE, device_scale_factor=args.pixel_ratio)
            page.add_init_script(IN_PAGE)
            screen = "pen.html" if args.pen else "#camera"
            page.goto(f"http://127.0.0.1:{host.server_port}/{screen}")
            page.evaluate("([frames, ms]) => warm(frames, ms)", [WARM_UP_FRAMES, WARM_UP_MS])
            if args.pen:
                page.keyboard.down("Space")
            measure(browser, page, args.minutes, rate)
            host.shutdown()


if __name__ == "__main__":
    main()
