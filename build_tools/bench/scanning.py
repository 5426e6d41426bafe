"""Play y4m clips as Chromium's camera, scan them in the app, and report rate, cost and memory.

Each run is a first visit, and is measured from its first match on. The worker's time runs from a
frame's arrival to the posting of its answer. Its CPU time, which other programs disturb less, also
includes everything else that it does. A clip loops, so the page jumps once a loop. Memory is read
at the end: to look for a leak, compare a short run with a long one.

Run it in build_tools/, on Linux, as `python -m bench.scanning`.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import BrowserContext, sync_playwright

from bench.sites import (
    BASELINE_HELP,
    IPHONE_HELP,
    SITE_HELP,
    launch_phone,
    serve_site,
    worker_megabytes,
)

EARLY_SECONDS = 3  # after the first match, while code is still cold and the pack still arrives
LOG_FRAMES = """window.frameLog = [];
addEventListener("paragraph-frame", ({ detail }) => {
  const found = detail.matches.length;
  if (frameLog.length || found) frameLog.push([performance.now(), found]);
});"""
TIME_WORKER = """() => {
  self.durations = [];
  // The worker's own listener comes first, and may have answered before this one is called.
  const requests = new Map(), post = postMessage;
  let hasMatched = false;
  const record = (id, facts) => {
    requests.set(id, { ...requests.get(id), ...facts });
    const { arrived, answered, value } = requests.get(id);
    if (!arrived || !answered) return;
    requests.delete(id);
    if (hasMatched && value?.matches && !value.wasSkipped) durations.push(answered - arrived);
    hasMatched ||= value?.matches?.length > 0;
  };
  addEventListener("message", ({ data, timeStamp }) => record(data.id, { arrived: timeStamp }));
  self.postMessage = (reply, ...more) => {
    post(reply, ...more);
    if (reply.id) record(reply.id, { answered: performance.now(), value: reply.value });
  };
}"""


def read_cpu_ms(context: BrowserContext) -> tuple[float, float]:
    """Return the CPU time so far of the workers' threads, and of the whole browser."""
    assert context.browser
    devtools = context.browser.new_browser_cdp_session()
    processes = devtools.send("SystemInfo.getProcessInfo")["processInfo"]
    devtools.detach()
    threads = [
        thread for each in processes for thread in Path(f"/proc/{each['id']}").glob("task/*")
    ]
    nanoseconds = sum(
        int((thread / "schedstat").read_text().split()[0])
        for thread in threads
        if thread.exists() and (thread / "comm").read_text().startswith("DedicatedWorker")
    )
    return nanoseconds / 1e6, 1000 * sum(each["cpuTime"] for each in processes)


def measure_scanning(
    context: BrowserContext, url: str, seconds: float, pen: bool, skip_seconds: float
) -> dict[str, float]:
    """Scan in a new page for so many seconds, and return the figures by their headings."""
    page = context.new_page()
    page.add_init_script(LOG_FRAMES)
    page.on("worker", lambda worker: worker.evaluate(TIME_WORKER))
    page.goto(url + ("pen.html" if pen else "#camera"))
    page.evaluate("firstMatch")
    if pen:
        page.keyboard.down("Space")
    if skip_seconds:
        page.wait_for_timeout(1000 * skip_seconds)
        page.workers[0].evaluate("durations.length = 0")
        page.evaluate("frameLog.splice(0, frameLog.length - 1)")
    cpu_before, frames_before = read_cpu_ms(context), page.evaluate("frameLog.length")
    page.wait_for_timeout(1000 * seconds)
    cpu_after, frames = read_cpu_ms(context), np.array(page.evaluate("frameLog"))
    durations, times = page.workers[0].evaluate("durations"), (frames[1:, 0] - frames[0, 0]) / 1000
    worker, browser = np.subtract(cpu_after, cpu_before) / (len(frames) - frames_before)
    return {
        "frames/s": (times <= seconds).sum() / seconds,
        f"first {EARLY_SECONDS} s": (times <= EARLY_SECONDS).sum() / EARLY_SECONDS,
        "held, %": 100 * (frames[:, 1] > 0).mean(),
        "mean ms": np.mean(durations),
        "median": np.median(durations),
        "95th": np.percentile(durations, 95),
        "CPU ms": worker,
        "browser's": browser,
        "worker MB": sum(worker_megabytes(page)),
    }


@contextmanager
def sharing_one_core() -> Iterator[None]:
    """Pin this thread, and the programs that it starts, to a core that a busy loop also uses."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as loop:
        try:
            yield
        finally:
            loop.kill()


def print_row(name: str, figures: dict[str, float]) -> None:
    print(f"{name:24}", *(f"{figure:9.1f}" for figure in figures.values()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help=SITE_HELP)
    parser.add_argument("clips", type=Path, nargs="+", help="each shows a page of the pack")
    parser.add_argument("--baseline", type=Path, help=BASELINE_HELP)
    parser.add_argument("--iphone", action="store_true", help=IPHONE_HELP)
    parser.add_argument("--one-core", action="store_true", help="share one core with a busy loop")
    parser.add_argument("--seconds", type=float, default=12, help="of each run")
    parser.add_argument("--after", type=float, default=0, help="seconds to leave out at first")
    parser.add_argument("--pixel-ratio", type=float, default=1, help="of the simulated screen")
    parser.add_argument("--pen", action="store_true", help="write on the Pen screen instead")
    args = parser.parse_args()

    with ExitStack() as stack:
        sites = {"ours": args.site, **({"baseline": args.baseline} if args.baseline else {})}
        urls = {name: stack.enter_context(serve_site(site)).url for name, site in sites.items()}
        if args.one_core:
            stack.enter_context(sharing_one_core())
        playwright = stack.enter_context(sync_playwright())
        runs: dict[str, list[dict[str, float]]] = {name: [] for name in urls}
        for clip in args.clips:
            for name, url in urls.items():
                with launch_phone(
                    playwright, clip, args.iphone, device_scale_factor=args.pixel_ratio
                ) as context:
                    figures = measure_scanning(context, url, args.seconds, args.pen, args.after)
                if not runs["ours"]:
                    print(" " * 24, *(f"{heading:>9}" for heading in figures))
                runs[name].append(figures)
                print_row(f"{name}, {clip.parent.name}/{clip.name}", figures)
    means = {
        name: {key: float(np.mean([run[key] for run in site_runs])) for key in site_runs[0]}
        for name, site_runs in runs.items()
    }
    for name, figures in means.items():
        print_row(f"{name}, mean", figures)
    for key in ("mean ms", "CPU ms") if args.baseline else ():
        print(f"{key}: {means['ours'][key] / means['baseline'][key]:.2f} of the baseline's")


if __name__ == "__main__":
    main()
