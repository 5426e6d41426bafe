"""Time `find` natively and in Chromium beside a peer, on the same images in one run.

The peer is a command that takes the images as its last arguments and prints, as `paragraph find
--json` does, a JSON line with `ms` for each. In Chromium the time is that of
`await engine.find(bitmap)`, so it includes the trip to the worker and back.
"""

import argparse
import json
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

Answers = list[dict[str, Any]]

PARAGRAPH = [sys.executable, "-m", "paragraph_py"]
IN_PAGE = """async (names) => {
  const { openEngine } = await import("./paragraph.js");
  const engine = await openEngine();
  const answers = [];
  for (const name of names) {
    const bitmap = await createImageBitmap(await (await fetch(name)).blob());
    const start = performance.now();
    const { matches, reason } = await engine.find(bitmap);
    answers.push({ ms: performance.now() - start, reason, matches });
    bitmap.close();
  }
  return answers;
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


def answers_of(command: list[str]) -> Answers:
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def in_chromium(pack: str, images: list[str]) -> Answers:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        subprocess.run([*PARAGRAPH, "site", pack, "-o", folder], check=True, stdout=sys.stderr)
        names = [f"frame-{number}{Path(image).suffix}" for number, image in enumerate(images)]
        for image, name in zip(images, names):
            shutil.copy(image, Path(folder, name))
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as host:
            threading.Thread(target=host.serve_forever, daemon=True).start()
            browser = os.environ.get("PARAGRAPH_BROWSER") or shutil.which("chromium")
            page = playwright.chromium.launch(executable_path=browser).new_page()
            # Any page of the site's origin will do; the app's own would start a second job.
            page.goto(f"http://127.0.0.1:{host.server_port}/site.json")
            answers = page.evaluate(IN_PAGE, names)
            host.shutdown()
    return [{"image": image} | answer for image, answer in zip(images, answers)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("images", nargs="+")
    parser.add_argument("--peer", type=shlex.split, metavar="COMMAND")
    parser.add_argument("--answers", type=Path, metavar="FILE", help="save Chromium's answers")
    args = parser.parse_args()

    runs = {
        "native": answers_of([*PARAGRAPH, "find", "--json", args.pack, *args.images]),
        "Chromium": in_chromium(args.pack, args.images),
    }
    if args.peer:
        runs["peer"] = answers_of([*args.peer, *args.images])
    if args.answers:
        args.answers.write_text("".join(f"{json.dumps(row)}\n" for row in runs["Chromium"]))
    times = {name: [answer["ms"] for answer in answers] for name, answers in runs.items()}
    for name, ms in times.items():
        median, slow = statistics.median(ms), sorted(ms)[len(ms) * 9 // 10]
        ratio = f"{statistics.median(times['peer']) / median:6.1f}x the peer" if args.peer else ""
        print(f"{name:9} median {median:7.1f} ms   90th percentile {slow:7.1f} ms {ratio}")


if __name__ == "__main__":
    main()
