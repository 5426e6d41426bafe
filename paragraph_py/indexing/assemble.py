"""Pages of points to a pack in memory."""

from __future__ import annotations

from collections.abc import Sequence

from paragraph_py.indexing.draft import Draft
from paragraph_py.indexing.keying import RingScheme
from paragraph_py.indexing.pages import IndexedPage as IndexedPage
from paragraph_py.indexing.pages import Pages
from paragraph_py.options import Detail
from paragraph_py.pack.documents import Document
from paragraph_py.pack.sections import Parts, Sections
from paragraph_py.pack.store import Store


def in_memory(draft: Draft) -> Store:
    """Finish a draft, and hold all of its pack in memory."""
    return Store(dict(draft.finish()))


def assemble(
    documents: Sequence[Document],
    pages: Sequence[IndexedPage],
    detail: Detail,
    media: Parts | None = None,
) -> Store:
    """Derive everything else in a pack from its points. `media` has files by their names."""
    draft, first = Draft(RingScheme(detail), detail), 0
    for document in documents:
        draft.add(document, [Pages.of(pages[first : first + document.pages])])
        first += document.pages
    draft.media = Sections(media or {}).parts
    return in_memory(draft)
