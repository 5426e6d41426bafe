"""Play y4m clips as Chromium's camera, scan them in the app, and report rate, cost and memory.

Each run is a first visit, and is measured from its first match on. The worker's time runs from a
frame's arrival to the posting of its answer. Its CPU time, which other programs disturb less, also
takes in all else that it does. A clip loops, so the page jumps once a loop. Memory is read at the
end: to look for a leak, compare a short run with a long one.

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

from bench.sites import IPHONE_HELP, RIVAL_HELP, SITE_HELP, hosted, phone, worker_megabytes

EARLY_SECONDS = 3  # after the first match, while code is still cold and the pack still arrives
IN_PAGE = """window.seen = [];
addEventListener("paragraph-frame", ({ detail }) => {
  if (seen.length || detail.matches.length) seen.push([performance.now(), detail.matches.length]);
});"""
IN_WORKER = """() => {
  self.costs = [];
  // The worker's own listener comes first, and may have answered before this one is called.
  const requests = new Map(), post = postMessage;
  let hasMatched = false;
  const note = (id, facts) => {
    requests.set(id, { ...requests.get(id), ...facts });
    const { arrived, answered, value } = requests.get(id);
    if (!arrived || !answered) return;
    requests.delete(id);
    if (hasMatched && value?.matches && !value.wasSkipped) costs.push(answered - arrived);
    hasMatched ||= value?.matches?.length > 0;
  };
  addEventListener("message", ({ data, timeStamp }) => note(data.id, { arrived: timeStamp }));
  self.postMessage = (reply, ...more) => {
    post(reply, ...more);
    if (reply.id) note(reply.id, { answered: performance.now(), value: reply.value });
  };
}"""


def cpu_ms(context: BrowserContext) -> tuple[float, float]:
    """The time that workers' threads have run for, and that all of the browser's have."""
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


def measure(
    context: BrowserContext, url: str, seconds: float, pen: bool, after: float
) -> dict[str, float]:
    page = context.new_page()
    page.add_init_script(IN_PAGE)
    page.on("worker", lambda worker: worker.evaluate(IN_WORKER))
    page.goto(url + ("pen.html" if pen else "#camera"))
    page.evaluate("firstMatch")
    if pen:
        page.keyboard.down("Space")
    if after:
        page.wait_for_timeout(1000 * after)
        page.workers[0].evaluate("costs.length = 0")
        page.evaluate("seen.splice(0, seen.length - 1)")
    before, counted = cpu_ms(context), page.evaluate("seen.length")
    page.wait_for_timeout(1000 * seconds)
    spent, seen = cpu_ms(context), np.array(page.evaluate("seen"))
    costs, times = page.workers[0].evaluate("costs"), (seen[1:, 0] - seen[0, 0]) / 1000
    worker, browser = np.subtract(spent, before) / (len(seen) - counted)
    return {
        "frames/s": (times <= seconds).sum() / seconds,
        f"first {EARLY_SECONDS} s": (times <= EARLY_SECONDS).sum() / EARLY_SECONDS,
        "held, %": 100 * (seen[:, 1] > 0).mean(),
        "mean ms": np.mean(costs),
        "median": np.median(costs),
        "95th": np.percentile(costs, 95),
        "CPU ms": worker,
        "browser's": browser,
        "worker MB": sum(worker_megabytes(page)),
    }


@contextmanager
def beside_a_busy_loop() -> Iterator[None]:
    """Hold this thread, and the programs that it starts, to one core that is already in use."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as loop:
        try:
            yield
        finally:
            loop.kill()


def show(name: str, figures: dict[str, float]) -> None:
    print(f"{name:24}", *(f"{figure:9.1f}" for figure in figures.values()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help=SITE_HELP)
    parser.add_argument("clips", type=Path, nargs="+", help="each shows a page of the pack")
    parser.add_argument("--rival", type=Path, help=RIVAL_HELP)
    parser.add_argument("--iphone", action="store_true", help=IPHONE_HELP)
    parser.add_argument("--one-core", action="store_true", help="which a busy loop shares")
    parser.add_argument("--seconds", type=float, default=12, help="of each run")
    parser.add_argument("--after", type=float, default=0, help="seconds to leave out at first")
    parser.add_argument("--pixel-ratio", type=float, default=1, help="of the simulated screen")
    parser.add_argument("--pen", action="store_true", help="write with it, on the pen's screen")
    args = parser.parse_args()

    with ExitStack() as stack:
        sites = {"ours": args.site, **({"rival": args.rival} if args.rival else {})}
        urls = {name: stack.enter_context(hosted(site))[0] for name, site in sites.items()}
        if args.one_core:
            stack.enter_context(beside_a_busy_loop())
        playwright = stack.enter_context(sync_playwright())
        runs: dict[str, list[dict[str, float]]] = {name: [] for name in urls}
        for clip in args.clips:
            for name, url in urls.items():
                with phone(
                    playwright, clip, args.iphone, device_scale_factor=args.pixel_ratio
                ) as it:
                    figures = measure(it, url, args.seconds, args.pen, args.after)
                if not runs["ours"]:
                    print(" " * 24, *(f"{heading:>9}" for heading in figures))
                runs[name].append(figures)
                show(f"{name}, {clip.parent.name}/{clip.name}", figures)
    means = {
        name: {key: float(np.mean([run[key] for run in its])) for key in its[0]}
        for name, its in runs.items()
    }
    for name, figures in means.items():
        show(f"{name}, mean", figures)
    for key in ("mean ms", "CPU ms") if args.rival else ():
        print(f"{key}: {means['ours'][key] / means['rival'][key]:.2f} of the rival's")


if __name__ == "__main__":
    main()
