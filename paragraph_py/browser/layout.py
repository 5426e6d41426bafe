"""Cut packs into a site's files. web/packs/edition.js reads the result; see docs/publishing.md.

Files are named by their content, and where a section is made of pages its cuts are chosen by the
content too. So they stay put when something is added before them, and a new edition shares most
of its files with the old one.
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

LAYOUT = 1
POINTS, MEDIA, ORIGINALS = "recognition.points", "media", "originals"
# The sections that a scan can start without. All media files together are listed as one.
LATER = (POINTS, *(f"{role}.pages" for role in PAGE_ROLES), MEDIA)
NAME_DIGITS = 16  # of a SHA-256, in a file's name: 64 bits
LISTED_DOCUMENTS = 20  # in site.json, which every visit downloads
# Cloudflare Pages takes 20,000 files, or 1,000 by drag and drop. These leave room for the app.
MAX_FILES, MAX_DROPPED_FILES = 19_000, 850
# All sizes are in bytes. An interrupted download loses the files in flight, so they are small.
MAX_PIECE = 4 << 20
POINTS_PIECE = 1 << 20  # each file that arrives takes a little time from the frames
PAGES_PIECE = 24 << 10  # the words of about ten pages, so that turning one seldom waits
MEDIA_PIECE = 4 << 10  # only the smallest files are joined
# Hosts may not answer ranges, so a PDF over MAX_PIECE is cut, and a page fetches only its pieces.
ORIGINAL_PIECE = 1 << 20
# A frame's false hits touch a hundred pages at random. So a large pack's points are also cut into
# slices, which serve the first frames. A smaller pack's points all come before its first frame.
SLICES = "slices"
SLICE, SLICED_FROM = 8 << 10, 2 << 20
MAX_SLICES = 4096  # in a pack, give or take; a larger pack has larger slices
DRAWN_FROM = 2 << 10  # at the start of a page or file, which decide whether a cut follows it
TOO_RANDOM = ("recognition.table.entries", "recognition.table.tags")  # to be worth deflating
# The table and points sit in WebAssembly's memory, and no browser grants much more.
MAX_RECOGNITION = 1 << 30


@dataclass(frozen=True)
class Piece:
    """A file's content, which stays in the pack until `bytes(piece)` asks for it."""

    stretches: Sequence[tuple[Section, int, int]]

    def __len__(self) -> int:
        return sum(stop - start for _, start, stop in self.stretches)

    def __bytes__(self) -> bytes:
        return b"".join(section.read(start, stop) for section, start, stop in self.stretches)


@dataclass(frozen=True)
class Original:
    """The file that a document was made from, as readers get it."""

    type: str  # its media type
    files: Sequence[Section]  # a picture of each page; or a PDF, and perhaps its `page_tree`


Add = Callable[[str, bytes | Piece], object]  # takes a file's URL and content


class _Stream:
    """Sections end to end, and the places between pages or files where they may be cut."""

    def __init__(self, sections: Sequence[Section], bounds: Iterable[int] | None = None) -> None:
        self._sections = sections
        self.starts = np.cumsum([0, *map(len, sections)], dtype=np.int64)
        self.size = int(self.starts[-1])
        inside = self.starts.tolist() if bounds is None else bounds
        self._bounds = sorted({0, self.size, *(at for at in inside if 0 < at < self.size)})
        # A draw in [0, 1) for each unit, that depends on nothing but how it begins.
        self._draws = [
            zlib.crc32(bytes(self.piece(start, min(stop, start + DRAWN_FROM)))) / 2**32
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
        """Cut about every `size` bytes, from 0 to the end. A unit of that size is left alone."""
        cuts = [0]
        for (start, stop), draw in zip(pairwise(self._bounds), self._draws):
            if start > cuts[-1] and (stop - start >= size or stop - cuts[-1] > MAX_PIECE):
                cuts.append(start)
            cuts += range(start + MAX_PIECE, stop, MAX_PIECE)
            if draw * size < stop - start or stop == self.size:
                cuts.append(stop)
        return cuts

    def pieces(self, cuts: Iterable[int]) -> list[Piece]:
        return [self.piece(start, stop) for start, stop in pairwise(cuts)]


def _stream_of_originals(originals: Iterable[Original]) -> _Stream:
    files = [file for original in originals for file in original.files]
    bounds: list[int] = []
    start = 0
    for file in files:
        step = ORIGINAL_PIECE if len(file) > MAX_PIECE else MAX_PIECE
        bounds += range(start, start + len(file), step)
        start += len(file)
    return _Stream(files, bounds)


def summary(store: Store) -> Json:
    """What the app says of a pack before it has any of it."""
    current = [document for document in store.documents if not document.earlier]
    listed = current[:LISTED_DOCUMENTS]
    return {
        "pages": sum(document.pages for document in current),
        "documents": [{"name": d.name, "title": d.title, "pages": d.pages} for d in listed],
        "documentCount": len(current),
    }


def is_needed_at_start(section: str) -> bool:
    """Whether a section is of the table, which the browser loads before its first frame."""
    return section not in LATER and not section.startswith((f"{MEDIA}.", FINE_CHECKSUMS))


def check_size(name: str, lengths: Mapping[str, int]) -> None:
    """Refuse a pack, given its sections' lengths, that no browser could hold."""
    held = sum(size for part, size in lengths.items() if is_needed_at_start(part) or part == POINTS)
    if held > MAX_RECOGNITION:
        raise ParagraphError(
            f"{name}: its table and points take {held / 1e6:,.0f} MB, and a browser holds "
            f"{MAX_RECOGNITION / 1e6:,.0f} MB at most. Split it, or search it on a server."
        )


class _Cutter:
    """One pack."""

    def __init__(self, store: Store, originals: Mapping[str, Original]) -> None:
        self._store, parts = store, store.sections.parts
        check_size(store.sections.name, {name: len(part) for name, part in parts.items()})
        self._table = {name: _Stream([parts[name]]) for name in parts if is_needed_at_start(name)}
        self._media = sorted(name for name in parts if name.startswith(f"{MEDIA}."))
        self._later = {
            POINTS: _Stream([parts[POINTS]], (store.first_points * 4).tolist()),
            MEDIA: _Stream([parts[name] for name in self._media]),
        }
        for role in PAGE_ROLES:
            if f"{role}.starts" in parts:
                starts = np.frombuffer(store.sections[f"{role}.starts"], "<u8").tolist()
                self._later[f"{role}.pages"] = _Stream([parts[f"{role}.pages"]], starts)
        hashes = (d.sha256 for d in store.documents if not d.earlier and d.sha256 in originals)
        self._originals = {sha256: originals[sha256] for sha256 in hashes}
        if self._originals:
            self._later[ORIGINALS] = _stream_of_originals(self._originals.values())
        self._streams = self._table | self._later
        # The size to aim at for each section's pieces.
        self.sizes = dict.fromkeys(self._table, MAX_PIECE) | dict.fromkeys(self._later, PAGES_PIECE)
        self.sizes |= {POINTS: POINTS_PIECE, MEDIA: MEDIA_PIECE}
        points = self._later[POINTS]
        if points.size >= SLICED_FROM:
            self._streams[SLICES] = points
            # In powers of two, so that it seldom changes as a pack grows.
            self.sizes[SLICES] = SLICE << (points.size // (SLICE * MAX_SLICES)).bit_length()
        self.cuts = {name: self._streams[name].cuts(size) for name, size in self.sizes.items()}

    def coarsen(self, name: str) -> None:
        """Cut one section into half as many pieces."""
        self.sizes[name] *= 2
        self.cuts[name] = self._streams[name].cuts(self.sizes[name])

    def count(self) -> int:
        """The pack's files, at most: its pieces and its listing."""
        pieces = sum(len(cuts) - 1 for cuts in self.cuts.values())
        return pieces + len(self.cuts[POINTS]) * (SLICES in self.cuts) + 1

    def _originals_listed(self) -> Json:
        """By its document's SHA-256, each original's type, and where its files start and stop."""
        places = pairwise(self._later[ORIGINALS].starts.tolist())
        return {
            sha256: {"type": original.type, "files": [next(places) for _ in original.files]}
            for sha256, original in self._originals.items()
        }

    def write(self, add: Add) -> Json:
        cuts = self.cuts
        slices = sorted({*cuts[SLICES], *cuts[POINTS]}) if SLICES in cuts else []
        table = {
            name: [_add(piece, add, name not in TOO_RANDOM) for piece in stream.pieces(cuts[name])]
            for name, stream in self._table.items()
        }
        later = {
            name: [_add(piece, add) for piece in stream.pieces(cuts[name])]
            for name, stream in self._later.items()
        }
        places = pairwise(self._later[MEDIA].starts.tolist())
        listing = {
            "layout": LAYOUT,
            "table": table,
            "later": later,
            "slices": [_add(piece, add) for piece in self._later[POINTS].pieces(slices)],
            "media": {name.partition(".")[2]: place for name, place in zip(self._media, places)},
            "printed": page_digests(self._store),
            **({ORIGINALS: self._originals_listed()} if self._originals else {}),
        }
        sha256, size, _ = _add(zlib.compress(json.dumps(listing).encode()), add)
        first, rest = (sum(p[1] for each in part.values() for p in each) for part in (table, later))
        points = 0 if slices else self._later[POINTS].size
        has_models = any(name.endswith(".glb") for name in self._media)
        return {
            **summary(self._store),
            **({"hasModels": True} if has_models else {}),
            "bytes": size + first + rest,
            "startBytes": size + first + points,
            **({"originalBytes": self._later[ORIGINALS].size} if self._originals else {}),
            "edition": {"url": _url(sha256), "bytes": size, "sha256": sha256},
        }


def _url(sha256: str) -> str:
    # GitHub's pages list 1,000 files of a folder at most, and some hosts limit a folder too.
    return f"packs/{sha256[:2]}/{sha256[2:NAME_DIGITS]}.bin"


def _add(content: bytes | Piece, add: Add, deflate: bool = False) -> tuple[str, int, int]:
    """Add a file, and list it: its hash, its size, and the length of what it holds."""
    data = bytes(content)
    length = len(data)
    if deflate and len(deflated := zlib.compress(data)) < length:
        content = data = deflated
    sha256 = hashlib.sha256(data).hexdigest()
    add(_url(sha256), content)
    return sha256, len(data), length


def cut_packs(
    stores: Mapping[str, Store],
    add: Add,
    max_files: int = MAX_FILES,
    originals: Mapping[str, Original] | None = None,
) -> list[Json]:
    """Call `add(url, content)` for each file of the named packs, and list them for site.json.

    `bytes(content)` is the file. A URL that comes twice has the same content both times. A pack
    gets those of the `originals` whose key is the SHA-256 of one of its current documents.
    """
    cutters = {name: _Cutter(store, originals or {}) for name, store in stores.items()}
    while sum(cutter.count() for cutter in cutters.values()) > max_files:
        fine = [
            (c, name) for c in cutters.values() for name in c.sizes if c.sizes[name] < MAX_PIECE
        ]
        if not fine:
            raise ParagraphError(
                f"These packs would need over {max_files:,} files, which static hosts refuse. "
                "Merge small packs, link to large media, or make several sites."
            )
        cutter, name = max(fine, key=lambda each: len(each[0].cuts[each[1]]))
        cutter.coarsen(name)
    return [{"name": name, **cutter.write(add)} for name, cutter in cutters.items()]
