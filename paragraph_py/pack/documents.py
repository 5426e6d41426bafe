"""What a pack records of each file that was indexed."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from paragraph_py.errors import PackError
from paragraph_py.pack.container import pack_json
from paragraph_py.pack.damage import DamageError, require
from paragraph_py.pack.limits import MAX_DOCUMENTS
from paragraph_py.pack.limits import MAX_PAGES as MAX_PAGES


@dataclass(frozen=True)
class Document:
    """One indexed file."""

    name: str
    title: str  # as readers see it
    pages: int
    labels: tuple[str, ...] = ()  # printed page labels; none where they are just the numbers
    sha256: str = ""
    unit: str = "pt"  # of places on its pages: "pt" for a PDF, "px" for an image
    text: bool = True  # whether its words were asked for
    origin: tuple[str, ...] = ()  # digests of where the file lay; see indexing/namesakes.py
    skipped: int = 0  # in an excerpt, the file's pages before those that the pack holds
    earlier: bool = False  # pages of an earlier edition, kept so that printed copies still scan
    withheld: bool = False  # its words were left out only because it needs a password
    reading: int = 0  # the indexer's edition, so that `--add` reads an older one's files again
    file_title: str | None = None  # the file's own, if `title` is one that the publisher gave

    def label(self, page: int) -> str:
        """The printed label of a page, counted from 1."""
        return self.labels[page - 1 - self.skipped] if self.labels else str(page)

    def has_pages_of(self, other: Document) -> bool:
        """Whether two records are of the same pages of the same file."""
        facts = [(each.sha256, each.skipped, each.pages) for each in (self, other)]
        return bool(self.sha256) and facts[0] == facts[1]

    @classmethod
    def parse(cls, entry: Mapping[str, object]) -> Document:
        """Check an entry of a pack's list of documents."""
        name, title, pages, labels = entry["name"], entry["title"], entry["pages"], entry["labels"]
        origin, skipped = entry.get("origin", []), entry.get("skipped", 0)
        if not (isinstance(pages, int) and isinstance(labels, list) and len(labels) in (0, pages)):
            raise DamageError("a document's pages are miscounted")
        if not (isinstance(skipped, int) and isinstance(origin, list)):
            raise DamageError("a document's record is spoilt")
        require(0 < pages <= MAX_PAGES, "a document's pages are miscounted")
        require(0 <= skipped < MAX_PAGES, "a document's pages are miscounted")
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
        )


def pack_documents(documents: Sequence[Document]) -> bytes:
    """Encode a pack's list of documents."""
    if len(documents) > MAX_DOCUMENTS:
        raise PackError(
            f"Too many files for one pack, which holds {MAX_DOCUMENTS:,}; make several packs."
        )
    return pack_json([vars(document) for document in documents])
