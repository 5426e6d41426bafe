"""The record that a pack keeps of each indexed file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from paragraph_py.errors import PackError
from paragraph_py.language_tags import usable_language_tag
from paragraph_py.pack.container import pack_json
from paragraph_py.pack.damage import DamageError, require
from paragraph_py.pack.limits import MAX_DOCUMENTS
from paragraph_py.pack.limits import MAX_PAGES as MAX_PAGES

MAX_COORDINATE = 1e6  # PDF points; longer than any page


def _is_rect(value: object) -> bool:
    return (
        isinstance(value, (list, tuple))
        and len(value) == 4
        and all(isinstance(side, (int, float)) and abs(side) < MAX_COORDINATE for side in value)
    )


@dataclass(frozen=True)
class Document:
    """One indexed file. The names of the fields are the keys that a pack stores."""

    name: str
    title: str  # as readers see it
    pages: int
    labels: tuple[str, ...] = ()  # printed page labels; empty if they are just the page numbers
    sha256: str = ""  # of the file
    unit: str = "pt"  # of coordinates on its pages: "pt" for a PDF, "px" for an image
    text: bool = True  # whether its words were to be stored
    origin: tuple[str, ...] = ()  # digests of the file's path; see indexing/updating/identity.py
    skipped: int = 0  # if the record covers only some of the file's pages, how many come before
    earlier: bool = False  # pages of an earlier edition, kept so that printed copies still scan
    withheld: bool = False  # its words were left out only because the file needs a password
    reading: int = 0  # the `INDEXER_VERSION` that read it; `--add` reads older ones again
    file_title: str | None = None  # the file's own title, if `title` is the publisher's
    # The paper's (left, top, right, bottom): one for each page, one for all, or none if uncut.
    trims: tuple[tuple[float, ...], ...] = ()
    spreads: bool = False  # whether a label with a dash means two printed pages, side by side
    language: str = ""  # a BCP 47 tag, if it is known
    file_language: str | None = None  # the file's own language, if `language` is the publisher's

    @property
    def page_numbers(self) -> range:
        """The numbers in the file, from 1, of the pages that this record covers."""
        return range(self.skipped + 1, self.skipped + self.pages + 1)

    def trim(self, page: int) -> tuple[float, ...] | None:
        """Return the paper's edge for a page (from 1), or None if it is printed uncut."""
        return self.trims[(page - 1 - self.skipped) % len(self.trims)] if self.trims else None

    def part(self, pages: range) -> Document:
        """Return a record that covers only a range of this one's page numbers."""
        rows = slice(pages.start - 1 - self.skipped, pages.stop - 1 - self.skipped)
        trims = self.trims[rows] if len(self.trims) > 1 else self.trims
        record = replace(self, pages=len(pages), labels=self.labels[rows], trims=trims)
        return replace(record, skipped=pages.start - 1, origin=())

    def label(self, page: int) -> str:
        """Return the printed label of a page, given its number from 1."""
        return self.labels[page - 1 - self.skipped] if self.labels else str(page)

    def has_pages_of(self, other: Document) -> bool:
        """Return whether two records cover the same pages of the same file."""
        facts = [(each.sha256, each.skipped, each.pages) for each in (self, other)]
        return bool(self.sha256) and facts[0] == facts[1]

    @classmethod
    def parse(cls, entry: Mapping[str, object]) -> Document:
        """Build a record from an entry of a pack's JSON. Raises `DamageError`."""
        name, title, pages, labels = entry["name"], entry["title"], entry["pages"], entry["labels"]
        origin, skipped = entry.get("origin", []), entry.get("skipped", 0)
        if not (isinstance(pages, int) and isinstance(labels, list) and len(labels) in (0, pages)):
            raise DamageError("a document's pages are miscounted")
        if not (isinstance(skipped, int) and isinstance(origin, list)):
            raise DamageError("a document's record is invalid")
        require(0 < pages <= MAX_PAGES, "a document's pages are miscounted")
        require(0 <= skipped < MAX_PAGES, "a document's pages are miscounted")
        trims = entry.get("trims", [])
        if not (isinstance(trims, (list, tuple)) and len(trims) in (0, 1, pages)):
            raise DamageError("a document's pages are miscounted")
        require(all(map(_is_rect, trims)), "a page's trim is invalid")
        return cls(
            str(name),
            str(title),
            pages,
            tuple(map(str, labels)),
            str(entry["sha256"]),
            str(entry["unit"]),
            bool(entry.get("text", True)),
            tuple(map(str, origin)),
            skipped,
            bool(entry.get("earlier", False)),
            bool(entry.get("withheld", False)),
            reading if isinstance(reading := entry.get("reading"), int) else 0,
            file_title=own if isinstance(own := entry.get("file_title"), str) else None,
            trims=tuple(map(tuple, trims)),
            spreads=bool(entry.get("spreads", False)),
            language=usable_language_tag(entry.get("language")),
            file_language=None
            if (own := entry.get("file_language")) is None
            else usable_language_tag(own),
        )


def pack_documents(documents: Sequence[Document]) -> bytes:
    """Encode the section that lists a pack's documents."""
    if len(documents) > MAX_DOCUMENTS:
        raise PackError(
            f"Too many files for one pack, which holds {MAX_DOCUMENTS:,}; make several packs."
        )
    return pack_json([vars(document) for document in documents])
