"""The studio's packs. Each file that is dropped becomes a part, and the parts make the whole.

A part is an ordinary pack, so what the studio has stored opens in every later version.
"""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from paragraph_py.content.overrides import overrides_of, title_override, with_title
from paragraph_py.content.pages import page_hotspots, page_size
from paragraph_py.content.publishing import published_document
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.building.keys import RingScheme
from paragraph_py.indexing.checking.missing_text import missing_text_notices
from paragraph_py.indexing.checking.report import check_pages
from paragraph_py.indexing.jobs.tasks import unpack_batch
from paragraph_py.indexing.updating.merging import merged_pages
from paragraph_py.options import DEFAULT_METHOD, DETAILS, Detail
from paragraph_py.pack import container
from paragraph_py.pack.content import PAGE_ROLES
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.store import DOCUMENTS, Store
from paragraph_py.sources.problems import FontWarning
from paragraph_py.sources.titles import document_title

Json = dict[str, Any]

MAX_PACK_BYTES = 500 * 10**6  # a pack is in memory three times over while it is written anew
MAX_PAGES = 20_000  # in the studio, which shows every one


@lru_cache(maxsize=2)  # the part that is being edited, and the whole
def open_pack(path: str) -> Store:
    """The pack at a path that is never used for another."""
    if Path(path).stat().st_size > MAX_PACK_BYTES:
        raise PackError(
            f"{path}: the pack is over {MAX_PACK_BYTES // 10**6} MB, too large for the studio; "
            "edit it with the command line."
        )
    store = Store.open(path)
    # Earlier pages go with their document. Those of one that is gone are shown as documents.
    current = {record.name for record in store.documents if not record.earlier}
    records = [replace(r, earlier=r.earlier and r.name in current) for r in store.documents]
    if records == store.documents:
        return store
    return Store(store.sections | {DOCUMENTS: pack_documents(records)})


@lru_cache(maxsize=2)
def _earlier_places(store: Store) -> dict[str, list[int]]:
    places: dict[str, list[int]] = {}
    for place, record in enumerate(store.documents):
        if record.earlier:
            places.setdefault(record.name, []).append(place)
    return places


def records_at(store: Store, first: int, *, keeps: bool) -> list[int]:
    """The place of the document that starts at a page, then of its earlier pages if it `keeps`."""
    place = int(store.first_pages.searchsorted(first))
    return [place, *(_earlier_places(store).get(store.documents[place].name, []) if keeps else [])]


def renamed(record: Document, name: str) -> Document:
    """A title that was made from the file's name, such as "guide-final-2", follows the name."""
    own = with_title(record, "")
    if own.title == document_title("", record.name):
        own = replace(own, title=document_title("", name))
    return with_title(replace(own, name=name), title_override(record))


def check_page_count(name: str, pages: int) -> None:
    """Refuse a file that would bring the studio's pages to this many."""
    if pages > MAX_PAGES:
        raise PackError(
            f"{name}: with it the studio would hold over {MAX_PAGES:,} pages; make several packs, "
            "or use the command line."
        )


def new_draft(detail: str) -> PackBuilder:
    """An empty pack of the studio's one method, in memory."""
    return PackBuilder(RingScheme(detail), detail)


def make_part(record: Json, batches: list[bytes], detail: Detail) -> Json:
    """The `part` of one document, and a `warning` if some of its text cannot be drawn, or read."""
    document, draft = Document.parse(record), new_draft(detail)
    unpacked = [*map(unpack_batch, batches)]
    draft.add(document, (pages for pages, _ in unpacked))
    missing = {page: names for _, fonts in unpacked for page, names in fonts.items()}
    part = container.to_bytes(draft.finish())
    warnings = [str(FontWarning.of(document.name, missing))] if missing else []
    warnings += missing_text_notices(Store(container.parse(part, document.name)))
    return {"part": part, "warning": " ".join(warnings)}


def verify_pack(path: str) -> None:
    """Check all of a pack from outside, so that its faults are met while it can be named."""
    store = open_pack(path)
    if store.method != DEFAULT_METHOD:
        raise PackError(
            f"{path}: its method, {store.method}, is not one that the studio has; drop its PDFs "
            "here instead."
        )
    check_page_count(path, len(store.pages))
    for section in store.sections.parts.values():
        section.read_all()


def list_documents(path: str) -> list[Json]:
    """A pack's documents, each with its pages, the place of its `first`, and `earlier` labels."""
    store = open_pack(path)

    def page(document: Document, index: int) -> Json:
        number = store.locate(index)[1]
        return {
            "number": number,
            "label": document.label(number),
            "size": list(page_size(store, index)),
            "hotspots": len(page_hotspots(store, index).shown),
        }

    def earlier(first: int) -> list[str]:
        records = (store.documents[place] for place in records_at(store, first, keeps=True)[1:])
        return [r.label(r.skipped + number) for r in records for number in range(1, r.pages + 1)]

    fields = ("name", "title", "sha256", "text", "reading")
    return [
        {
            **{key: getattr(document, key) for key in fields},
            "given": overrides_of(document),
            "earlier": earlier(first),
            "locked": document.withheld,
            "detail": store.detail,
            "hasWords": any(store.contents("text", first, first + document.pages)),
            "first": first,
            "pages": [page(document, first + offset) for offset in range(document.pages)],
        }
        for document, first in zip(store.documents, store.first_pages.tolist())
        if not document.earlier
    ]


def join_parts(documents: list[Json], text: bool) -> bytes | None:
    """Join documents, each given by its `name` and by its `first` page in the pack at `path`.

    Titles that were given are left for `hotspots.with_edits`, so that a new one needs no joining.
    The earlier pages of each one that `keeps` them come after all the documents.

    Returns:
        The pack, or None if the one part is that pack already.
    """
    paths = {each["path"] for each in documents}
    stores = {path: open_pack(path) for path in paths}
    chosen = []
    for each in documents:
        store = stores[each["path"]]
        for place in records_at(store, each["first"], keeps=each["keeps"]):
            held = published_document(with_title(store.documents[place], ""))
            record = replace(held, text=text and held.text, withheld=text and held.withheld)
            chosen.append((renamed(record, each["name"]), store, place))
    chosen.sort(key=lambda each: each[0].earlier)
    if len(stores) == 1 and [record for record, *_ in chosen] == chosen[0][1].documents:
        return None
    details = {store.detail for store in stores.values()}
    # The coarsest, since it is all that can be promised of every page.
    draft = new_draft(next((each for each in DETAILS if each in details), "standard"))
    roles = [role for role in PAGE_ROLES if text or role != "text"]
    for record, store, place in chosen:
        draft.add(record, merged_pages(draft, [(store, place)], roles))
    return container.to_bytes(draft.finish())


def list_findings(path: str) -> list[Json]:
    """What `paragraph check` finds: the `document` and `page`, the `problem`, and why."""
    report = check_pages(open_pack(path))
    return [
        {
            "document": finding.name.document,
            "page": finding.name.page,
            "problem": finding.problem,
            "reason": finding.reason,
            "remedy": finding.remedy,
            "like": [f"{like.name.document}, page {like.name.label}" for like in finding.like],
        }
        for finding in (*report.weak, *report.look_alikes, *report.no_text)
    ]
