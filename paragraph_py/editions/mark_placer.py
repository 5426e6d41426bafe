"""Anchoring and placing a reader's marks in a pack. The app's web/marks/placement.js calls it."""

from __future__ import annotations

from paragraph_py.editions.anchor_json import Json
from paragraph_py.editions.edition import Edition, EditionPage, stored_pages
from paragraph_py.editions.file_names import common_suffix_length
from paragraph_py.editions.landmarks import NEARBY_PAGES
from paragraph_py.editions.marks import anchor_marks, belongs_to_document, place_mark
from paragraph_py.pack.store import Store

# Pages each way from a mark's old page that are searched. Each must be downloaded and read.
SEARCHED_PAGES = 200
CACHED_DOCUMENTS = 2  # whose pages stay unpacked


class MarkPlacer:
    """Answers for one page of a pack at a time, caching the pages of that page's document.

    A call that has to wait for a download is repeated, and then reuses the pages that it had read.
    """

    def __init__(self) -> None:
        self._pages: dict[tuple[Store, int], list[EditionPage]] = {}
        self._last: Edition | None = None

    def _edition(
        self, store: Store, index: int, reach: int, centre_number: int = 0
    ) -> tuple[Edition, int]:
        """Return the pages within `reach` of a page, and that page's index among them.

        With `centre_number`, they are the pages around the one of that number instead.
        """
        document_index = store.document_index(index)
        pages = self._pages.pop((store, document_index), None) or stored_pages(
            store, document_index
        )
        self._pages = dict(
            [*self._pages.items(), ((store, document_index), pages)][-CACHED_DOCUMENTS:]
        )
        document = store.documents[document_index]
        offset = index - int(store.first_pages[document_index])
        centre = centre_number - 1 - document.skipped if centre_number else offset
        start = max(min(centre - reach, len(pages) - 2 * reach - 1), 0)
        chosen = pages[start : start + 2 * reach + 1]
        if not (self._last and self._last.pages == chosen):
            is_complete = len(chosen) == len(pages) and not (document.earlier or document.skipped)
            self._last = Edition(chosen, is_complete=is_complete)
        return self._last, offset - start

    def anchors(self, store: Store, index: int, marks: list[Json]) -> dict[str, Json]:
        """Return new anchors, by id, for the marks that were made on a page."""
        return anchor_marks(*self._edition(store, index, NEARBY_PAGES), marks)

    def related(self, store: Store, index: int, files: list[list[Json]]) -> list[bool]:
        """Return whether a page's document is an edition of each file, given some marks of each.

        A file that is in the same pack is another document, however much the two have in common.
        """
        document, _ = store.locate(index)
        path = document.name.split("/")
        other_files = {each.sha256 for each in store.documents if each.name != document.name}
        edition, _ = self._edition(store, index, NEARBY_PAGES)
        return [
            marks[0].get("sha256") not in other_files
            and (
                common_suffix_length(marks[0]["document"], path) > 0
                or any(belongs_to_document(mark, edition, same_name=False) for mark in marks)
            )
            for marks in files
        ]

    def places(self, store: Store, index: int, marks: list[Json]) -> list[Json | None]:
        """Return where marks from other editions belong in a page's document."""
        places = []
        for mark in marks:
            # Rounded, so that marks on nearby pages share one index of the words.
            edition, _ = self._edition(store, index, SEARCHED_PAGES, round(mark["page"], -2) + 1)
            belongs = belongs_to_document(mark, edition, same_name=True)
            places.append(place_mark(mark, edition) if belongs else None)
        return places
