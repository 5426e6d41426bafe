"""Measure the app's start in Chromium, beside stock Pyodide's, and the studio's pace.

A return visit is timed from the navigation to the first match through a fake camera. Stock Pyodide
is timed from its page's navigation until numpy is imported, with its files in the browser's cache.
Run it in build_tools/, as `python -m bench.startup`.
"""

import argparse
import gzip
import shutil
import statistics
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2 as pdfium
from PIL import Image
from playwright.sync_api import BrowserContext, Page, sync_playwright

from bench.commands import run_paragraph
from bench.sites import (
    BASELINE_HELP,
    IPHONE_HELP,
    SITE_HELP,
    StaticHost,
    launch_phone,
    serve_site,
    worker_megabytes,
)
from bundle.downloads import node_packages, wasm_wheels
from paragraph_py.hosting.assets import asset

FRAME = (720, 1280)
START_STOCK_PYODIDE = """async (wheel) => {
  const { loadPyodide } = await import("./pyodide.mjs");
  const pyodide = await loadPyodide();
  await pyodide.loadPackage(new URL(wheel, location).href);
  pyodide.runPython("import numpy");
  return performance.now();
}"""


def write_clip(pdf: Path, clip: Path) -> None:
    """Write a y4m clip of one frame, which shows a whole page from a third of the way in."""
    document = pdfium.PdfDocument(pdf)
    page = document[len(document) // 3].render(scale=3, grayscale=True).to_pil()
    page.thumbnail((FRAME[0] - 40, FRAME[1] - 40))
    frame = Image.new("L", FRAME, 90)
    frame.paste(page, (20, 20))
    header = b"YUV4MPEG2 W%d H%d F30:1 Ip A1:1 C420jpeg\nFRAME\n" % FRAME
    clip.write_bytes(header + frame.tobytes() + b"\x80" * (FRAME[0] * FRAME[1] // 2))


def copy_stock_pyodide(folder: Path) -> str:
    """Copy Pyodide as npm has it, and return the name of numpy's wheel there."""
    shutil.copytree(node_packages() / "node_modules" / "pyodide", folder)
    (folder / "index.html").write_text("<!doctype html><title>Stock</title>")
    return Path(shutil.copy(next(wasm_wheels().glob("numpy-*")), folder)).name


def scan_until_match(context: BrowserContext, url: str) -> tuple[Page, float]:
    """Open the scanner, and return its page and the milliseconds until the first match."""
    page = context.new_page()
    page.goto(f"{url}#camera")
    return page, page.evaluate("firstMatch")


def report_first_visit(context: BrowserContext, name: str, host: StaticHost) -> None:
    page, ms = scan_until_match(context, host.url)
    files = [path for path in list(host.requested) if path.is_file()]
    page.wait_for_timeout(3000)  # for the app to store what the next visit starts from
    page.close()
    sizes = {path: len(gzip.compress(path.read_bytes(), 6)) / 1e6 for path in files}
    pack = sum(size for path, size in sizes.items() if "packs" in path.parts)
    total, code = sum(sizes.values()), sum(path.suffix in (".js", ".css") for path in files)
    print(
        f"{name}: first visit   {ms:.0f} ms; {code} scripts and styles;"
        f" {total - pack:.3f} MB gzipped, {total:.3f} with the pack"
    )


def report_return_visits(
    context: BrowserContext, urls: dict[str, str], stock_url: str, wheel: str, runs: int
) -> None:
    def stock_ms() -> float:
        with context.new_page() as page:
            page.goto(stock_url)
            return float(page.evaluate(START_STOCK_PYODIDE, wheel))

    stock_ms()  # to fill the browser's cache
    stock_times, times, memory = [], {name: list[float]() for name in urls}, {}
    for _ in range(runs):
        stock_times.append(stock_ms())
        for name, url in urls.items():
            page, ms = scan_until_match(context, url)
            times[name].append(ms)
            page.wait_for_timeout(500)
            memory[name] = worker_megabytes(page)
            page.close()
    stock_median = statistics.median(stock_times)
    for name, (wasm, script) in memory.items():
        ms = statistics.median(times[name])
        print(
            f"{name}: return visit  {ms:.0f} ms, "
            f"{ms / stock_median:.2f} of stock Pyodide's {stock_median:.0f}"
        )
        print(f"{name}: worker        {wasm + script:.0f} MB, of which {wasm:.0f} is WebAssembly's")


def report_studio(context: BrowserContext, url: str, pdf: Path) -> None:
    page = context.new_page()
    page.goto(f"{url}studio.html")
    page.get_by_text("Ready").wait_for()
    start = page.evaluate("performance.now()")
    page.locator("input[type=file]").first.set_input_files(pdf)
    page.get_by_role("button", name="Download pack", disabled=False).wait_for()
    with page.expect_download():
        page.get_by_role("button", name="Download pack").click()
    seconds = (page.evaluate("performance.now()") - start) / 1000
    pages = len(pdfium.PdfDocument(pdf))
    print(f"studio: {pages / seconds:.1f} pages a second, from {pages} pages to their pack")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pdf", type=Path, help="to scan and to index; by default, the sample")
    parser.add_argument("--site", type=Path, help=f"{SITE_HELP}; by default, of the PDF alone")
    parser.add_argument("--clip", type=Path, help="a y4m file to scan, in place of the PDF")
    parser.add_argument("--baseline", type=Path, help=BASELINE_HELP)
    parser.add_argument("--iphone", action="store_true", help=IPHONE_HELP)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", choices=("start", "studio"))
    args = parser.parse_args()
    pdf = args.pdf or asset("sample/booklet.pdf")

    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        site, clip = args.site or folder / "bench.pack", args.clip or folder / "clip.y4m"
        if not args.site:
            run_paragraph("index", pdf, "-o", site)
        if not args.clip:
            write_clip(pdf, clip)
        sites = {"ours": site, **({"baseline": args.baseline} if args.baseline else {})}
        hosts = {name: stack.enter_context(serve_site(each)) for name, each in sites.items()}
        urls = {name: host.url for name, host in hosts.items()}
        wheel = copy_stock_pyodide(folder / "stock")
        stock_url = stack.enter_context(serve_site(folder / "stock")).url
        playwright = stack.enter_context(sync_playwright())
        context = stack.enter_context(launch_phone(playwright, clip, args.iphone))
        if args.only != "studio":
            for name, host in hosts.items():
                report_first_visit(context, name, host)
            report_return_visits(context, urls, stock_url, wheel, args.runs)
        if args.only != "start":
            report_studio(context, urls["ours"], pdf)


if __name__ == "__main__":
    main()
