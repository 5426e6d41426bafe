"""Measure how well the words that indexing takes from PDFs agree with the truth, and their cost.

    python -m bench.words pdfs PDF_OR_FOLDER...           beside MuPDF's words
    python -m bench.words scripts LOCALE_FOLDER           beside the text that Chromium printed
    python -m bench.words time BASELINE PDF_OR_FOLDER...  CPU time beside another checkout's

`scripts` prints the translations in a folder such as /usr/share/locale, which Debian's
libgtk-3-common fills, and needs fonts-noto-core and fonts-noto-cjk. Agreement is the Dice
coefficient: twice the words in common, over the words of both. With a source text, the words must
also be in its order.
"""

import argparse
import gettext
import html
import os
import random
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path
from typing import Any

import pymupdf

from paragraph_py.content.words import Word, unpack_words
from paragraph_py.indexing.extraction.content import page_content
from paragraph_py.sources.formats import open_source
from paragraph_py.sources.text.scripts import IDEOGRAPHS

mupdf: Any = pymupdf  # its annotations are not those of a strictly typed package

LANGUAGES = "de ru el ar he hi bn ta th ja ja-vertical zh_CN ko"
RIGHT_TO_LEFT = ("ar", "fa", "he", "ug", "ur", "yi")
UNSPACED = ("th", "lo", "km", "my", "ko")  # a line of these may break inside what spaces enclose
PARAGRAPHS, SENTENCES = 24, 6  # of each language, and in each paragraph
_TOKEN = re.compile(f"[{IDEOGRAPHS}]|[^\\s{IDEOGRAPHS}]+")
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
TIMING_SCRIPT = """
import sys, time
from pathlib import Path
from paragraph_py.indexing.jobs.tasks import extract_batch
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.sources.pdf.source import PdfSource
for line in sys.stdin:
    pages, path = line.rstrip("\\n").split(" ", 1)
    start = time.process_time()
    source = PdfSource(Path(path))
    extract_batch(source, map(int, pages.split(",")), Recipe.of("standard"), True)
    source.close()
    print(time.process_time() - start, flush=True)
"""


def tokenise(text: str) -> list[str]:
    """Split text into words or ideographs. A hyphen splits too, since a line may break there."""
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return _TOKEN.findall(re.sub("[-\u2010]", " ", plain))


def extract_words(path: Path, pages: list[int]) -> Iterator[list[Word]]:
    with closing(open_source(path)) as source:
        for index in pages:
            yield unpack_words(page_content(source, index, text=True).get("text", b""))


def sample_pages(path: Path, count: int, seed: int) -> list[int]:
    with mupdf.open(path) as pdf:
        return sorted(random.Random(seed).sample(range(len(pdf)), min(count, len(pdf))))


def report(name: str, counts: Counter[str]) -> None:
    share = 2 * counts["both"] / max(counts["ours"] + counts["true"], 1)
    print(f"{name}: {share:.2%} of {counts['true']:,} words", flush=True)


def compare_with_mupdf(path: Path, pages: list[int], verbose: bool) -> Counter[str]:
    """Count our words, MuPDF's, and those of both. Each half of a hyphenated word counts."""
    counts: Counter[str] = Counter()
    with mupdf.open(path) as pdf:
        for index, words in zip(pages, extract_words(path, pages)):
            ends = [word.line != after.line for word, after in pairwise(words)]
            text = "".join(w + (w.after or " " * end) for w, end in zip(words, [*ends, True]))
            ours, true = Counter(tokenise(text)), Counter(tokenise(pdf[index].get_text()))
            counts.update(ours=ours.total(), true=true.total(), both=(ours & true).total())
            if verbose and ours != true:
                print(f"  page {index + 1}: {[*ours - true][:12]} for {[*true - ours][:12]}")
    return counts


def sample_paragraphs(locales: Path, language: str, seed: int) -> list[str]:
    """Return paragraphs of GTK's translated sentences that have no placeholders or markup."""
    texts: set[str] = set()
    for path in (locales / language / "LC_MESSAGES").glob("gtk30*.mo"):
        with path.open("rb") as file:
            texts.update(vars(gettext.GNUTranslations(file))["_catalog"].values())
    plain = sorted(t for t in texts if len(t) > 20 and not re.search(r"[%_<>\n\\/=|]", t))
    rng = random.Random(seed)
    return [" ".join(rng.sample(plain, SENTENCES)) for _ in range(PARAGRAPHS)]


def print_to_pdf(texts: list[str], language: str, path: Path, vertical: bool) -> None:
    """Print the paragraphs with Chromium, in serif and sans type, ragged and justified."""
    styles = ["font:15px/1.7 sans-serif", "font:13px/1.8 serif;text-align:justify"]
    body = "".join(f'<p style="{styles[n % 2]}">{html.escape(t)}' for n, t in enumerate(texts))
    page = path.with_suffix(".html")
    page.write_text(
        f'<html lang="{language.replace("_", "-")}" '
        f"dir={'rtl' if language in RIGHT_TO_LEFT else 'ltr'} "
        f'style="writing-mode:{"vertical-rl" if vertical else "horizontal-tb"}">'
        f"<meta charset=utf-8>{body}",
        "utf-8",
    )
    browser = os.environ.get("PARAGRAPH_BROWSER", "chromium")
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    options += ["--no-pdf-header-footer", f"--user-data-dir={path.parent / 'profile'}"]
    command = [browser, *options, f"--print-to-pdf={path}", page.resolve().as_uri()]
    subprocess.run(command, capture_output=True, check=True)


def compare_with_source(
    path: Path, texts: list[str], unspaced: bool, verbose: bool
) -> Counter[str]:
    """Count our words, the source text's, and those that both have in the same order."""
    pages = extract_words(path, sample_pages(path, sys.maxsize, 0))
    text = "".join(word + word.after for words in pages for word in words)
    true = tokenise("\n".join(texts))
    if unspaced:  # a line's end may or may not stand for a space
        source, lines = " ".join(true), [" ".join(tokenise(line)) for line in text.splitlines()]
        pairs = zip(lines, [*lines[1:], ""])
        text = "".join(a + " " * (a[-8:] + b[:8] not in source) for a, b in pairs)
    ours = tokenise(text)
    counts = Counter(ours=len(ours), true=len(true))
    for kind, a, b, c, d in SequenceMatcher(None, ours, true, autojunk=False).get_opcodes():
        if kind == "equal":
            counts["both"] += b - a
        elif verbose:
            print(f"  {ours[a:b][:8]} for {true[c:d][:8]}")
    return counts


def compare_scripts(args: argparse.Namespace) -> Iterator[tuple[str, Counter[str]]]:
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.languages.split():
            language, _, vertical = name.partition("-")
            texts = sample_paragraphs(args.locales, language, args.seed)
            path = Path(args.keep or scratch, f"{name}.{args.seed}.pdf")
            if not path.exists():
                print_to_pdf(texts, language, path, bool(vertical))
            yield name, compare_with_source(path, texts, language in UNSPACED, args.verbose)


def compare_times(baseline: Path, jobs: list[tuple[Path, list[int]]], rounds: int) -> None:
    """Index the same pages with both checkouts, and keep each one's best time for each file."""
    workers = [
        subprocess.Popen(
            [sys.executable, "-c", TIMING_SCRIPT],
            cwd=folder,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        for folder in (Path(__file__).parents[2], baseline)
    ]

    def seconds(worker: Any, path: Path, pages: list[int]) -> float:
        print(",".join(map(str, pages)), path.resolve(), file=worker.stdin, flush=True)
        return float(worker.stdout.readline())

    totals = [0.0, 0.0]
    for path, pages in jobs:
        times = [[seconds(worker, path, pages) for worker in workers] for _ in range(rounds)]
        ours, baseline_time = map(min, zip(*times))
        totals = [totals[0] + ours, totals[1] + baseline_time]
        print(f"{path.name}: {ours:.2f} s, the baseline {baseline_time:.2f} s", flush=True)
    print(f"all: {totals[0]:.2f} s, the baseline {totals[1]:.2f} s ({totals[0] / totals[1]:.3f})")
    for worker in workers:
        worker.communicate()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    pdfs, printing, timing = map(commands.add_parser, ("pdfs", "scripts", "time"))
    timing.add_argument("baseline", type=Path, help="a folder that holds another paragraph_py")
    timing.add_argument("--rounds", type=int, default=2)
    printing.add_argument("locales", type=Path)
    printing.add_argument("--languages", default=LANGUAGES)
    printing.add_argument("--keep", type=Path, help="a folder for the PDFs, to print them once")
    for each in (pdfs, timing):
        each.add_argument("inputs", nargs="+", type=Path)
        each.add_argument("--pages", type=int, default=8, help="sampled from each file")
    for each in (pdfs, printing, timing):
        each.add_argument("--seed", type=int, default=0)
        each.add_argument("--verbose", action="store_true")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    if args.command == "scripts":
        results = compare_scripts(args)
    else:
        paths = [pdf for each in args.inputs for pdf in sorted(each.rglob("*.pdf")) or [each]]
        jobs = [(path, sample_pages(path, args.pages, args.seed)) for path in paths]
        if args.command == "time":
            return compare_times(args.baseline, jobs, args.rounds)
        results = (
            (path.name, compare_with_mupdf(path, pages, args.verbose)) for path, pages in jobs
        )
    total: Counter[str] = Counter()
    for name, counts in results:
        total += counts
        if counts["true"] or counts["ours"]:
            report(name, counts)
    return report("all", total)


if __name__ == "__main__":
    main()
