"""Cuts packs into a site's files. web/packs/edition.js reads the result; see docs/publishing.md.

Files are named by their hash, and a section that is made of pages is cut by content-defined
chunking. So the cuts do not move when something is inserted before them, and a new edition shares
most of its files with the old one.
"""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from paragraph_py.editions.digests import page_digests
from paragraph_py.errors import ParagraphError
from paragraph_py.pack.container import FINE_CHECKSUMS
from paragraph_py.pack.content import PAGE_ROLES
from paragraph_py.pack.sections import Section
from paragraph_py.pack.store import Store

Json = dict[str, Any]

LAYOUT_VERSION = 1
POINTS, MEDIA, ORIGINALS = "recognition.points", "media", "originals"
# The sections that a scan can start without. All media files together are listed as one.
LATER = (POINTS, *(f"{role}.pages" for role in PAGE_ROLES), MEDIA)
NAME_DIGITS = 16  # of a SHA-256, in a file's name: 64 bits
LISTED_DOCUMENTS = 20  # in site.json, which every visit downloads
# Cloudflare Pages takes 20,000 files, or 1,000 by drag and drop. These leave room for the app.
MAX_FILES, MAX_DROPPED_FILES = 19_000, 850
# All sizes are in bytes. An interrupted download loses the files in flight, so they are small.
MAX_PIECE = 4 << 20
POINTS_PIECE = 1 << 20  # large, as each file that arrives delays a frame a little
PAGES_PIECE = 24 << 10  # the words of about ten pages, so that a page turn seldom waits
MEDIA_PIECE = 4 << 10  # only the smallest files are joined
# Hosts may not answer ranges, so a PDF over MAX_PIECE is cut, and a page fetches only its pieces.
ORIGINAL_PIECE = 1 << 20
# A frame's false candidates touch a hundred pages at random. So a large pack's points are also cut
# into small slices, for the first frames. A smaller pack's all download before its first frame.
SLICES = "slices"
SLICE, SLICED_FROM = 8 << 10, 2 << 20
MAX_SLICES = 4096  # in a pack, give or take; a larger pack has larger slices
CUT_HASH_BYTES = 2 << 10  # of a page or file, whose hash decides whether a cut follows it
INCOMPRESSIBLE = ("recognition.table.entries", "recognition.table.tags")
# The table and points sit in WebAssembly's memory, and no browser grants much more.
MAX_RECOGNITION = 1 << 30


@dataclass(frozen=True)
class Piece:
    """One file of a site, as ranges of a pack's sections. `bytes(piece)` reads them."""

    ranges: Sequence[tuple[Section, int, int]]

    def __len__(self) -> int:
        return sum(stop - start for _, start, stop in self.ranges)

    def __bytes__(self) -> bytes:
        return b"".join(section.read(start, stop) for section, start, stop in self.ranges)


@dataclass(frozen=True)
class Original:
    """The file that a document was indexed from, in the form that is published."""

    type: str  # its media type
    files: Sequence[Section]  # a picture of each page; or a PDF, and perhaps its `page_tree`


AddFile = Callable[[str, bytes | Piece], object]  # takes a file's URL and content


class _SectionStream:
    """Sections joined end to end, and divided into units (pages or files) to cut between."""

    def __init__(self, sections: Sequence[Section], bounds: Iterable[int] | None = None) -> None:
        """`bounds` are the units' offsets. By default each section is one unit."""
        self._sections = sections
        self.starts = np.cumsum([0, *map(len, sections)], dtype=np.int64)
        self.size = int(self.starts[-1])
        inside = self.starts.tolist() if bounds is None else bounds
        self._bounds = sorted({0, self.size, *(at for at in inside if 0 < at < self.size)})
        # A number in [0, 1) for each unit, which depends only on the unit's first bytes.
        self._cut_hashes = [
            zlib.crc32(bytes(self.piece(start, min(stop, start + CUT_HASH_BYTES)))) / 2**32
            for start, stop in pairwise(self._bounds)
        ]

    def piece(self, start: int, stop: int) -> Piece:
        first = int(self.starts.searchsorted(start, "right")) - 1
        last = int(self.starts.searchsorted(stop))
        offsets = self.starts[first:last].tolist()
        return Piece(
            [
                (section, max(start - offset, 0), min(stop - offset, len(section)))
                for section, offset in zip(self._sections[first:last], offsets)
            ]
        )

    def cuts(self, size: int) -> list[int]:
        """Return offsets from 0 to the end, about `size` bytes apart.

        A unit of at least that size gets a piece to itself, or several if it exceeds `MAX_PIECE`.
        """
        cuts = [0]
        for (start, stop), cut_hash in zip(pairwise(self._bounds), self._cut_hashes):
            if start > cuts[-1] and (stop - start >= size or stop - cuts[-1] > MAX_PIECE):
                cuts.append(start)
            cuts += range(start + MAX_PIECE, stop, MAX_PIECE)
            if cut_hash * size < stop - start or stop == self.size:
                cuts.append(stop)
        return cuts

    def pieces(self, cuts: Iterable[int]) -> list[Piece]:
        return [self.piece(start, stop) for start, stop in pairwise(cuts)]


def _originals_stream(originals: Iterable[Original]) -> _SectionStream:
    files = [file for original in originals for file in original.files]
    bounds: list[int] = []
    start = 0
    for file in files:
        step = ORIGINAL_PIECE if len(file) > MAX_PIECE else MAX_PIECE
        bounds += range(start, start + len(file), step)
        start += len(file)
    return _SectionStream(files, bounds)


def pack_summary(store: Store) -> Json:
    """Return what the app shows of a pack before downloading it: its pages and documents."""
    current = [document for document in store.documents if not document.earlier]
    listed = current[:LISTED_DOCUMENTS]
    return {
        "pages": sum(document.pages for document in current),
        "documents": [{"name": d.name, "title": d.title, "pages": d.pages} for d in listed],
        "documentCount": len(current),
    }


def is_needed_at_start(section: str) -> bool:
    """Return whether a section is part of the table, which is loaded before the first frame."""
    return section not in LATER and not section.startswith((f"{MEDIA}.", FINE_CHECKSUMS))


def check_size(name: str, lengths: Mapping[str, int]) -> None:
    """Raise `ParagraphError` if a pack with these section lengths would not fit in a browser."""
    resident = sum(
        size for part, size in lengths.items() if is_needed_at_start(part) or part == POINTS
    )
    if resident > MAX_RECOGNITION:
        raise ParagraphError(
            f"{name}: its table and points take {resident / 1e6:,.0f} MB, and a browser holds "
            f"{MAX_RECOGNITION / 1e6:,.0f} MB at most. Split it, or search it on a server."
        )


class _PackCutter:
    """Chooses where one pack is cut, and writes its files and their listing."""

    def __init__(self, store: Store, originals: Mapping[str, Original]) -> None:
        self._store, parts = store, store.sections.parts
        check_size(store.sections.name, {name: len(part) for name, part in parts.items()})
        self._table = {
            name: _SectionStream([parts[name]]) for name in parts if is_needed_at_start(name)
        }
        self._media = sorted(name for name in parts if name.startswith(f"{MEDIA}."))
        self._later = {
            POINTS: _SectionStream([parts[POINTS]], (store.first_points * 4).tolist()),
            MEDIA: _SectionStream([parts[name] for name in self._media]),
        }
        for role in PAGE_ROLES:
            if f"{role}.starts" in parts:
                starts = np.frombuffer(store.sections[f"{role}.starts"], "<u8").tolist()
                self._later[f"{role}.pages"] = _SectionStream([parts[f"{role}.pages"]], starts)
        hashes = (d.sha256 for d in store.documents if not d.earlier and d.sha256 in originals)
        self._originals = {sha256: originals[sha256] for sha256 in hashes}
        if self._originals:
            self._later[ORIGINALS] = _originals_stream(self._originals.values())
        self._streams = self._table | self._later
        # The target size of each section's pieces.
        self.piece_sizes = dict.fromkeys(self._table, MAX_PIECE) | dict.fromkeys(
            self._later, PAGES_PIECE
        )
        self.piece_sizes |= {POINTS: POINTS_PIECE, MEDIA: MEDIA_PIECE}
        points = self._later[POINTS]
        if points.size >= SLICED_FROM:
            self._streams[SLICES] = points
            # A power of two, so that the size seldom changes as a pack grows.
            self.piece_sizes[SLICES] = SLICE << (points.size // (SLICE * MAX_SLICES)).bit_length()
        self.cuts = {
            name: self._streams[name].cuts(size) for name, size in self.piece_sizes.items()
        }

    def coarsen(self, name: str) -> None:
        """Cut one section into half as many pieces."""
        self.piece_sizes[name] *= 2
        self.cuts[name] = self._streams[name].cuts(self.piece_sizes[name])

    def file_count(self) -> int:
        """Return an upper bound on the pack's files: its pieces and its listing."""
        pieces = sum(len(cuts) - 1 for cuts in self.cuts.values())
        return pieces + len(self.cuts[POINTS]) * (SLICES in self.cuts) + 1

    def _originals_listing(self) -> Json:
        """Return each original's type and its files' byte ranges, by its document's SHA-256."""
        ranges = pairwise(self._later[ORIGINALS].starts.tolist())
        return {
            sha256: {"type": original.type, "files": [next(ranges) for _ in original.files]}
            for sha256, original in self._originals.items()
        }

    def write(self, add: AddFile) -> Json:
        """Add all of the pack's files, and return its entry for site.json."""
        cuts = self.cuts
        slices = sorted({*cuts[SLICES], *cuts[POINTS]}) if SLICES in cuts else []
        table = {
            name: [
                _add_file(piece, add, name not in INCOMPRESSIBLE)
                for piece in stream.pieces(cuts[name])
            ]
            for name, stream in self._table.items()
        }
        later = {
            name: [_add_file(piece, add) for piece in stream.pieces(cuts[name])]
            for name, stream in self._later.items()
        }
        ranges = pairwise(self._later[MEDIA].starts.tolist())
        listing = {
            "layout": LAYOUT_VERSION,
            "table": table,
            "later": later,
            "slices": [_add_file(piece, add) for piece in self._later[POINTS].pieces(slices)],
            "media": {name.partition(".")[2]: place for name, place in zip(self._media, ranges)},
            "printed": page_digests(self._store),
            **({ORIGINALS: self._originals_listing()} if self._originals else {}),
        }
        sha256, size, _ = _add_file(zlib.compress(json.dumps(listing).encode()), add)
        table_bytes, later_bytes = (
            sum(entry[1] for entries in part.values() for entry in entries)
            for part in (table, later)
        )
        points = 0 if slices else self._later[POINTS].size
        has_models = any(name.endswith(".glb") for name in self._media)
        return {
            **pack_summary(self._store),
            **({"hasModels": True} if has_models else {}),
            "bytes": size + table_bytes + later_bytes,
            "startBytes": size + table_bytes + points,
            **({"originalBytes": self._later[ORIGINALS].size} if self._originals else {}),
            "edition": {"url": _file_url(sha256), "bytes": size, "sha256": sha256},
        }


def _file_url(sha256: str) -> str:
    # GitHub's pages list 1,000 files of a folder at most, and some hosts limit a folder too.
    return f"packs/{sha256[:2]}/{sha256[2:NAME_DIGITS]}.bin"


def _add_file(content: bytes | Piece, add: AddFile, deflate: bool = False) -> tuple[str, int, int]:
    """Add a file, and return its entry in a listing: its hash, its size and its inflated size."""
    data = bytes(content)
    length = len(data)
    if deflate and len(deflated := zlib.compress(data)) < length:
        content = data = deflated
    sha256 = hashlib.sha256(data).hexdigest()
    add(_file_url(sha256), content)
    return sha256, len(data), length


def cut_packs(
    stores: Mapping[str, Store],
    add: AddFile,
    max_files: int = MAX_FILES,
    originals: Mapping[str, Original] | None = None,
) -> list[Json]:
    """Call `add(url, content)` for each file of the named packs, and list them for site.json.

    `bytes(content)` is the file. A URL that comes twice has the same content both times. A pack
    gets those of the `originals` whose key is the SHA-256 of one of its current documents.
    """
    cutters = {name: _PackCutter(store, originals or {}) for name, store in stores.items()}
    while sum(cutter.file_count() for cutter in cutters.values()) > max_files:
        coarsenable = [
            (c, name)
            for c in cutters.values()
            for name in c.piece_sizes
            if c.piece_sizes[name] < MAX_PIECE
        ]
        if not coarsenable:
            raise ParagraphError(
                f"These packs would need over {max_files:,} files, which static hosts refuse. "
                "Merge small packs, link to large media, or make several sites."
            )
        cutter, name = max(coarsenable, key=lambda each: len(each[0].cuts[each[1]]))
        cutter.coarsen(name)
    return [{"name": name, **cutter.write(add)} for name, cutter in cutters.items()]
