"""Measure whether `paragraph check` tells the truth about which pages will be found.

The simulated camera takes an easy view of each page: whole, nearly square-on and well lit. A page
that `check` passes should be found in it, and few that it flags should be.
"""

from collections import defaultdict
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from accuracy.camera import photograph
from accuracy.frames import SUITES, draw_pose, draw_sheet
from bench.frames import parse_corpus_arguments
from paragraph_py import Pack
from paragraph_py.indexing.checking.report import check_pages
from paragraph_py.pack.page import Page

EASY = SUITES["page"]


def is_found(pack: Pack, path: Path, number: int, rng: np.random.Generator) -> bool:
    """Say whether an easy view of a page gets that page's name."""
    pdf = pdfium.PdfDocument(path)
    page = pdf[number - 1]
    sheet = draw_sheet(path.name, number, page, 2 * min(EASY.size) / min(page.get_size()))
    pose, seeds = draw_pose(EASY, sheet, rng), rng.integers(2**31, size=2).tolist()
    frame, _ = photograph(sheet.image, sheet.scale, pose, EASY.light, EASY.size, *seeds)
    return any((each.document, each.page) == (path.name, number) for each in pack.find(frame)[:1])


def main() -> None:
    args = parse_corpus_arguments(__doc__)
    pack, rng = Pack.open(args.pack), np.random.default_rng(args.seed)
    report = check_pages(pack.store)
    problems = {each.name: each.problem for each in report.look_alikes + report.weak}
    paths = {path.name: path for path in args.corpus.rglob("*.pdf")}
    names = [Page(pack.store, index).name for index in rng.permutation(report.pages).tolist()]
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for name in [name for name in names if name.document in paths][: args.count]:
        verdict = problems.get(name, "passed")
        found = is_found(pack, paths[name.document], name.page, rng)
        outcomes[verdict].append(found)
        if verdict == "passed" and not found:
            print(f"Passed, but not found: {name.document}, page {name.page}")
    total_found = sum(map(sum, outcomes.values()))
    for verdict, pages in sorted(outcomes.items()):
        print(
            f"{verdict}: {sum(pages)} of {len(pages)} found ({np.mean(pages):.1%}), "
            f"which are {sum(pages) / max(total_found, 1):.1%} of all that were found"
        )


if __name__ == "__main__":
    main()
