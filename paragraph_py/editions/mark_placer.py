"""What a reader's marks ask of a pack. In the app, web/marks/placement.js makes the calls."""

from __future__ import annotations

from paragraph_py.editions.anchor_json import Json
from paragraph_py.editions.edition import Edition, EditionPage, stored_pages
from paragraph_py.editions.landmarks import REACH
from paragraph_py.editions.marks import anchor_marks, belongs_to_document, place_mark
from paragraph_py.pack.store import Store

# Pages each way from a mark's old page that are searched. Each must be downloaded and read.
SEARCHED = 200
KEPT_DOCUMENTS = 2  # whose pages stay unpacked


class MarkPlacer:
    """Answers about one page at a time, keeping what it has read of that page's document.

    A call that has to wait for a download is made again, and goes on from the pages that it had.
    """

    def __init__(self) -> None:
        self._pages: dict[tuple[Store, int], list[EditionPage]] = {}
        self._last: Edition | None = None

    def _edition(
        self, store: Store, index: int, reach: int, middle: int = 0
    ) -> tuple[Edition, int]:
        """The pages around one, or around the page numbered `middle`; and its place among them."""
        place = int(store.first_pages.searchsorted(index, "right")) - 1
        pages = self._pages.pop((store, place), None) or stored_pages(store, place)
        self._pages = dict([*self._pages.items(), ((store, place), pages)][-KEPT_DOCUMENTS:])
        document, own = store.documents[place], index - int(store.first_pages[place])
        centre = middle - 1 - document.skipped if middle else own
        start = max(min(centre - reach, len(pages) - 2 * reach - 1), 0)
        chosen = pages[start : start + 2 * reach + 1]
        if not (self._last and self._last.pages == chosen):
            is_whole = len(chosen) == len(pages) and not (document.earlier or document.skipped)
            self._last = Edition(chosen, is_whole=is_whole)
        return self._last, own - start

    def anchors(self, store: Store, index: int, marks: list[Json]) -> dict[str, Json]:
        """New anchors, by id, for the marks that were made on a page."""
        return anchor_marks(*self._edition(store, index, REACH), marks)

    def related(self, store: Store, index: int, files: list[list[Json]]) -> list[bool]:
        """For some marks of each of several files, whether this page's is an edition of that file.

        A file that is in the same pack is another document, however much they have in common.
        """
        own, _ = store.locate(index)
        name = own.name.rpartition("/")[2]
        present = {each.sha256 for each in store.documents if each.name != own.name}
        edition, _ = self._edition(store, index, REACH)
        return [
            marks[0].get("sha256") not in present
            and (
                marks[0]["document"].rpartition("/")[2] == name
                or any(belongs_to_document(mark, edition, same_name=False) for mark in marks)
            )
            for marks in files
        ]

    def places(self, store: Store, index: int, marks: list[Json]) -> list[Json | None]:
        """Where marks of other editions belong in the document that has a page."""
        places = []
        for mark in marks:
            # Rounded, so that marks on nearby pages share one index of the words.
            edition, _ = self._edition(store, index, SEARCHED, round(mark["page"], -2) + 1)
            is_own = belongs_to_document(mark, edition, same_name=True)
            places.append(place_mark(mark, edition) if is_own else None)
        return places
