"""Measure the rate of tracking with a model on the page, and without, in turns.

The page is the sample booklet's map, with its lighthouse or a model of your own, and the camera
drifts over it. With no GPU, Chromium draws the model on the same cores that track the page.

Run it in build_tools/, on Linux, as `python -m bench.model`.
"""

import argparse
import json
import math
import shutil
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np
import pypdfium2 as pdfium
from PIL import Image
from playwright.sync_api import sync_playwright

from bench.scanning import measure_scanning, print_row
from bench.sites import launch_phone, serve_site
from paragraph_py import index
from paragraph_py.hosting.assets import asset

FRAME = (720, 1280)
FRAMES = 60  # in one round of the camera's drift
DRIFT_PIXELS = 25  # pixels
PAGE_SCALE = 1.5  # pixels to a point
WARM_UP_SECONDS = 5  # in which the model loads, and its shaders are compiled


def write_clip(path: Path, page: Image.Image) -> None:
    """Write a y4m clip in which the page drifts round a small circle."""
    with av.open(path, "w") as file:
        stream = file.add_stream("rawvideo", 30)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = FRAME
        for angle in np.linspace(0, math.tau, FRAMES, endpoint=False):
            shift = (
                round(DRIFT_PIXELS * math.cos(angle)) - 90,
                round(DRIFT_PIXELS * math.sin(angle)),
            )
            moved = page.rotate(2 * math.sin(angle), Image.Resampling.BICUBIC, translate=shift)
            pixels = np.asarray(moved.crop((0, 0, *FRAME)).convert("RGB"))
            file.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, format="rgb24")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=asset("sample/media/lighthouse.glb"))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=10, help="of each run")
    args = parser.parse_args()

    pdf = asset("sample/booklet.pdf")
    entries = json.loads(asset("sample/hotspots.json").read_bytes())["hotspots"]
    hotspot = next(each for each in entries if each.get("id") == "lighthouse")
    hotspot["actions"][0]["src"] = args.model.name
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        shutil.copy(args.model, folder)
        page = pdfium.PdfDocument(pdf)[hotspot["page"] - 1]
        write_clip(folder / "clip.y4m", page.render(scale=PAGE_SCALE).to_pil().convert("RGB"))
        pack, urls = index(pdf), {}
        for name, hotspots in {"without": [], "with a model": [hotspot]}.items():
            pack.set_hotspots({"hotspots": hotspots}, folder=folder)
            pack.save(folder / f"{name}.pack")
            urls[name] = stack.enter_context(serve_site(folder / f"{name}.pack")).url
        playwright = stack.enter_context(sync_playwright())
        rates: dict[str, list[float]] = {name: [] for name in urls}
        for name, url in [*urls.items()] * args.rounds:
            with launch_phone(playwright, folder / "clip.y4m", iphone=False) as context:
                figures = measure_scanning(
                    context, url, args.seconds, pen=False, skip_seconds=WARM_UP_SECONDS
                )
                if context.pages[-1].locator(".models").is_visible() == (name == "without"):
                    raise SystemExit(f"{name}: the screen did not show what was to be measured.")
            if not rates["without"]:
                print(" " * 24, *(f"{heading:>9}" for heading in figures))
            print_row(name, figures)
            rates[name].append(figures["frames/s"])
    without, with_model = (np.median(each) for each in rates.values())
    print(f"{with_model:.1f} frames a second with a model, and {without:.1f} without")


if __name__ == "__main__":
    main()
