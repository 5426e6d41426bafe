"""Time `find` natively and in Chromium beside a peer, on the same images in one run.

The peer is a command that takes the images as its last arguments and prints, as `paragraph find
--json` does, a JSON line with `ms` for each. In Chromium the time is that of
`await engine.find(bitmap)`, so it includes the trip to the worker and back.
"""

import argparse
import json
import shlex
import shutil
import statistics
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from bench.commands import PARAGRAPH, read_json_lines, run_paragraph
from bench.sites import find_chromium, serve_folder

Answers = list[dict[str, Any]]


FIND_ALL = """async (names) => {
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


def find_in_chromium(pack: str, images: list[str]) -> Answers:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        run_paragraph("site", pack, "-o", folder)
        names = [f"frame-{number}{Path(image).suffix}" for number, image in enumerate(images)]
        for image, name in zip(images, names):
            shutil.copy(image, Path(folder, name))
        with serve_folder(Path(folder)) as host:
            page = playwright.chromium.launch(executable_path=find_chromium()).new_page()
            # Any page of the site's origin will do; the app's own would also start the engine.
            page.goto(f"{host.url}site.json")
            answers = page.evaluate(FIND_ALL, names)

    return [{"image": image} | answer for image, answer in zip(images, answers)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pack")
    parser.add_argument("images", nargs="+")
    parser.add_argument("--peer", type=shlex.split, metavar="COMMAND")
    parser.add_argument("--answers", type=Path, metavar="FILE", help="save Chromium's answers")
    args = parser.parse_args()

    runs = {
        "native": read_json_lines([*PARAGRAPH, "find", "--json", args.pack, *args.images]),
        "Chromium": find_in_chromium(args.pack, args.images),
    }
    if args.peer:
        runs["peer"] = read_json_lines([*args.peer, *args.images])
    if args.answers:
        args.answers.write_text("".join(f"{json.dumps(row)}\n" for row in runs["Chromium"]))
    times = {name: [answer["ms"] for answer in answers] for name, answers in runs.items()}
    for name, ms in times.items():
        median, percentile_90 = statistics.median(ms), sorted(ms)[len(ms) * 9 // 10]
        ratio = f"{statistics.median(times['peer']) / median:6.1f}x the peer" if args.peer else ""
        print(f"{name:9} median {median:7.1f} ms   90th percentile {percentile_90:7.1f} ms {ratio}")


if __name__ == "__main__":
    main()
