"""The files of one seed of the benchmark. Each is made when it is first needed, and then kept."""

from __future__ import annotations

import argparse
import os
import shutil
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from accuracy.drawings import write_books
from accuracy.frames import SUITES, write_suite
from accuracy.manuals import download_manuals
from accuracy.prints import write_prints
from accuracy.quotations import write_quotations
from accuracy.score import Query, read_queries
from paragraph_py import Pack, index
from paragraph_py.options import Detail

CACHE = Path(__file__).parents[2] / ".cache" / "accuracy"
BOOKS = 8  # that are generated, of which four go to the catalogue
HALVES = ("tuning", "held-out", "all")


def _half_of(query: Query) -> str:
    """Photographs of one original stay together, so that tuning has seen none of the other half."""
    return HALVES[zlib.crc32((query.document or query.image.name).encode()) % 2]


@dataclass(frozen=True)
class Workspace:
    """A corpus, the frames of it, and its packs."""

    root: Path = CACHE
    seed: int = 0
    count: int = 100  # frames a suite
    art: Path | None = None  # a folder of pictures for each book; without it they are generated
    photos: Sequence[Path] = ()  # folders that have corpus/ and frames/SUITE/truth.jsonl
    half: str = "tuning"  # of those photographs
    manuals: bool = True  # without them, only the suites that are not prose can be run
    reindex: bool = True  # false uses the packs of the last run

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        """Add the options that `of` reads."""
        parser.add_argument("--seed", type=int, default=0)
        parser.add_argument("--count", type=int, default=100, help="frames a suite")
        parser.add_argument("--art", type=Path, help="has a folder of pictures for each book")
        parser.add_argument(
            "--photos", type=Path, nargs="+", default=[], help="each has corpus/ and frames/"
        )
        parser.add_argument("--half", choices=HALVES, default="tuning", help="of the photographs")
        parser.add_argument("--work", type=Path, default=CACHE, help="where files are kept")
        parser.add_argument("--keep-packs", action="store_true", help="do not index again")

    @classmethod
    def of(cls, args: argparse.Namespace) -> Workspace:
        """The workspace that a command line asks for."""
        settings = args.work, args.seed, args.count, args.art, args.photos, args.half
        return cls(*settings, reindex=not args.keep_packs)

    @property
    def folder(self) -> Path:
        """Where this seed's files are."""
        return self.root / f"seed-{self.seed}{'' if self.art else '-generated'}"

    @cached_property
    def corpus(self) -> Path:
        """The PDFs, a folder for each kind. All are indexed but those in absent/."""
        corpus = self.folder / "corpus"
        if not corpus.exists():
            unfinished = self.folder / "unfinished"
            if self.manuals:
                download_manuals(self.root / "manuals")
                shutil.copytree(self.root / "manuals", unfinished, dirs_exist_ok=True)
                write_quotations(unfinished, self.seed)
            if not self.art:
                write_books(self.folder / "books", self.seed, BOOKS)
            write_prints(self.art or self.folder / "books", unfinished, self.seed)
            unfinished.rename(corpus)
        return corpus

    def pack(self, detail: Detail = "standard") -> Pack:
        """Index the corpus and the photographs' originals, all in one pack."""
        path = self.folder / f"{detail}.pack"
        if path.exists() and not self.reindex:
            return Pack.open(path)
        folders = [each for each in sorted(self.corpus.iterdir()) if each.name != "absent"]
        folders += [each / "corpus" for each in self.photos]
        path.unlink(missing_ok=True)
        return index(folders, detail=detail, output=path, jobs=os.cpu_count() or 1, text=False)

    def simulated(self, suite: str) -> list[Query]:
        """The frames of one of `SUITES`."""
        folder = self.folder / "frames" / suite
        listed = (folder / "truth.jsonl").exists()
        if not listed or len(read_queries(folder, self.corpus)) < self.count:
            write_suite(self.corpus, suite, folder, self.seed, self.count)
        return read_queries(folder, self.corpus)[: self.count]

    def photographed(self) -> dict[str, list[Query]]:
        """The real photographs of the chosen half, by suite."""
        return {
            f"{photos.name}/{folder.name}": [
                query
                for query in read_queries(folder, photos / "corpus")
                if self.half in ("all", _half_of(query))
            ]
            for photos in self.photos
            for folder in sorted((photos / "frames").iterdir())
        }

    def queries(self, detail: Detail, suites: Sequence[str] = (*SUITES,)) -> dict[str, list[Query]]:
        """The frames that are meant for a pack of one detail, by suite."""
        simulated = {name: self.simulated(name) for name in suites if SUITES[name].detail == detail}
        return simulated | (self.photographed() if detail == "standard" else {})
