"""Count how many of some PDFs' web links become hotspots in the right place.

    python build_tools/bench/links.py PDF_OR_FOLDER...

MuPDF gives the truth, for each PDF as it is and for copies whose pages are rotated, cropped, or
both. With --printed, the links are taken out of a copy instead, to count how many of those whose
address is printed in full are found again from the text alone. It needs pymupdf.
"""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pymupdf

from paragraph_py.content.hotspots import Hotspot, unpack_hotspots
from paragraph_py.indexing.extraction.content import page_content
from paragraph_py.sources.formats import open_source

TOLERANCE_POINTS = 0.5  # points, at each edge of a link
CROP = (31, 47, -83, -59)  # points added to the edges: enough to cut through links
VARIANTS = {
    "as it is": (False, False),
    "rotated": (True, False),
    "cropped": (False, True),
    "both": (True, True),
}
# Its annotations are not those of a strictly typed package.
mupdf: Any = pymupdf


def write_copy(source: Path, path: Path, rotate: bool, crop: bool) -> None:
    """Copy a PDF, with its pages cropped, and rotated by 90, 180 and 270 degrees in turn."""
    with mupdf.open(source) as pdf:
        for page in pdf:
            if crop:
                page.set_cropbox(page.cropbox + CROP)
            if rotate:
                page.set_rotation(90 * (1 + page.number % 3))
        pdf.save(path)


def web_links(page: Any) -> Iterator[tuple[str, Any]]:
    """Yield each web link's address, and the part of its box that is on the page as shown."""
    for link in page.get_links():
        box = link["from"] & page.rect
        if re.match("https?://.", link.get("uri", ""), re.IGNORECASE) and not box.is_empty:
            yield unquote(link["uri"]).strip(), box


def extract_hotspots(path: Path, pages: list[int]) -> Iterator[list[Hotspot]]:
    """Yield our hotspots for each page, by way of the bytes that a pack would hold."""
    with closing(open_source(path)) as source, mupdf.open(path) as pdf:
        for index in pages:
            data = page_content(source, index, text=False).get("hotspots", b"")
            yield unpack_hotspots(data, tuple(pdf[index].rect[2:])).shown


def href_of(hotspot: Hotspot) -> str:
    return unquote(hotspot.actions[0].get("href", ""))


def count_links(path: Path, name: str) -> Counter[str]:
    """Count "all" of a PDF's web links, and those that became the "right" hotspot."""
    with mupdf.open(path) as pdf:
        truth = {page.number: links for page in pdf if (links := list(web_links(page)))}
    counts: Counter[str] = Counter()
    for (index, links), ours in zip(truth.items(), extract_hotspots(path, list(truth))):
        for uri, box in links:
            right = any(
                href_of(each) == uri
                and max(abs(a - b) for a, b in zip(each.rect, box)) < TOLERANCE_POINTS
                for each in ours
            )
            counts.update(all=1, right=right)
            if not right:
                print(f"  missed in {name}, page {index + 1}: {uri!a}")
    return counts


def count_printed(source: Path, path: Path) -> Counter[str]:
    """Remove the links in a copy at `path`, and count the printed addresses that are found."""
    truth = {}
    with mupdf.open(source) as pdf:
        for page in pdf:
            if links := {uri for uri, _ in web_links(page)}:
                text = "".join(page.get_text().split())
                truth[page.number] = {uri for uri in links if uri in text}
                pdf.xref_set_key(page.xref, "Annots", "[]")
        pdf.save(path)
    counts: Counter[str] = Counter()
    for (index, uris), ours in zip(truth.items(), extract_hotspots(path, list(truth))):
        missed = uris - set(map(href_of, ours))
        counts.update(all=len(uris), right=len(uris) - len(missed))
        for uri in sorted(missed):
            print(f"  missed in {source.name}, page {index + 1}: {uri!a}")
    return counts


def report(name: str, counts: Counter[str]) -> None:
    share = counts["right"] / max(counts["all"], 1)
    print(f"{name}: {counts['right']:,} of {counts['all']:,} ({share:.2%})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="+", type=Path)
    parser.add_argument("--printed", action="store_true")
    args = parser.parse_args()
    pdfs = [pdf for each in args.inputs for pdf in sorted(each.rglob("*.pdf")) or [each]]
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, "copy.pdf")
        if args.printed:
            report("printed", sum((count_printed(pdf, copy) for pdf in pdfs), Counter()))
            return
        for name, (rotate, crop) in VARIANTS.items():
            counts: Counter[str] = Counter()
            for pdf in pdfs:
                write_copy(pdf, copy, rotate, crop)
                counts += count_links(copy, pdf.name)
            report(name, counts)


if __name__ == "__main__":
    main()
