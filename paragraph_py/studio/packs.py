"""The studio's packs. Each dropped file becomes a part, and the parts are joined into the whole.

A part is an ordinary pack, so what the studio has stored opens in every later version.
"""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from paragraph_py.content.overrides import overrides_of, title_override, with_title
from paragraph_py.content.pages import page_hotspots, page_size
from paragraph_py.content.publishing import published_document
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.builder import PackBuilder
from paragraph_py.indexing.checking.missing_text import missing_text_notices
from paragraph_py.indexing.checking.report import check_pages
from paragraph_py.indexing.jobs.tasks import missing_fonts, unpack_batch
from paragraph_py.indexing.pages import StoredDocument
from paragraph_py.indexing.recipe import Recipe
from paragraph_py.indexing.updating.copying import merge_copies
from paragraph_py.options import DEFAULT_METHOD, DETAILS, Detail
from paragraph_py.pack import container
from paragraph_py.pack.content import PAGE_ROLES
from paragraph_py.pack.documents import Document, pack_documents
from paragraph_py.pack.store import DOCUMENTS, Store
from paragraph_py.sources.problems import FontWarning
from paragraph_py.sources.titles import document_title

Json = dict[str, Any]

MAX_PACK_BYTES = 500 * 10**6  # a pack is in memory three times over while it is rewritten
MAX_PAGES = 20_000  # in the studio, which shows every one


@lru_cache(maxsize=2)  # the part that is being edited, and the whole
def open_pack(path: str) -> Store:
    """Open a pack, and cache it. The studio never reuses a path for another pack."""
    if Path(path).stat().st_size > MAX_PACK_BYTES:
        raise PackError(
            f"{path}: the pack is over {MAX_PACK_BYTES // 10**6} MB, too large for the studio; "
            "edit it with the command line."
        )
    store = Store.open(path)
    # Earlier pages are shown with their document, or as a document if that has been dropped.
    current = {record.name for record in store.documents if not record.earlier}
    records = [replace(r, earlier=r.earlier and r.name in current) for r in store.documents]
    if records == store.documents:
        return store
    return Store(store.sections | {DOCUMENTS: pack_documents(records)})


@lru_cache(maxsize=2)
def _earlier_indices(store: Store) -> dict[str, list[int]]:
    indices: dict[str, list[int]] = {}
    for index, record in enumerate(store.documents):
        if record.earlier:
            indices.setdefault(record.name, []).append(index)
    return indices


def find_records(store: Store, first_page: int, *, with_earlier: bool) -> list[StoredDocument]:
    """Return the document that starts at a page and, if asked, the records of its earlier pages."""
    index = store.document_index(first_page)
    earlier = _earlier_indices(store).get(store.documents[index].name, []) if with_earlier else []
    return [StoredDocument(store, each) for each in (index, *earlier)]


def rename_record(record: Document, name: str) -> Document:
    """Return a record with a new name. A title that was made from the old name follows it."""
    plain = with_title(record, "")
    if plain.title == document_title("", record.name):
        plain = replace(plain, title=document_title("", name))
    return with_title(replace(plain, name=name), title_override(record))


def check_page_count(name: str, pages: int) -> None:
    """Raise `PackError` if a file would bring the studio's total to too many pages."""
    if pages > MAX_PAGES:
        raise PackError(
            f"{name}: with it the studio would hold over {MAX_PAGES:,} pages; make several packs, "
            "or use the command line."
        )


def new_builder(details: Container[str]) -> PackBuilder:
    """Return a builder for pages of these levels of detail.

    The pack gets the coarsest of them, since that is all that holds for every page.
    """
    return Recipe.of(next((each for each in DETAILS if each in details), "standard")).new_builder()


def make_part(record: Json, batches: list[bytes], detail: Detail) -> Json:
    """Return a document's `part`, and a `warning` if some of its text cannot be drawn or read."""
    document, builder = Document.parse(record), new_builder([detail])
    builder.add(document, map(unpack_batch, batches))
    part = container.to_bytes(builder.finish())
    fonts = missing_fonts(batches)
    warnings = [str(FontWarning.of(document.name, fonts))] if fonts else []
    warnings += missing_text_notices(Store.from_bytes(part, document.name))
    return {"part": part, "warning": " ".join(warnings)}


def verify_pack(path: str) -> None:
    """Check all of a dropped pack now, while an error can still name the file."""
    store = open_pack(path)
    if store.method != DEFAULT_METHOD:
        raise PackError(
            f"{path}: its method, {store.method}, is not one that the studio has; drop its PDFs "
            "here instead."
        )
    check_page_count(path, len(store.pages))
    store.sections.verify()


def list_documents(path: str) -> list[Json]:
    """Return a pack's documents, as the studio shows them.

    Each has its `pages`, the index of its `first` page, and the labels of its `earlier` pages.
    """
    store = open_pack(path)

    def page(document: Document, index: int) -> Json:
        number = store.locate(index)[1]
        return {
            "number": number,
            "label": document.label(number),
            "size": list(page_size(store, index)),
            "hotspots": len(page_hotspots(store, index).shown),
        }

    def earlier_labels(first: int) -> list[str]:
        records = (each.record for each in find_records(store, first, with_earlier=True)[1:])
        return [record.label(number) for record in records for number in record.page_numbers]

    fields = ("name", "title", "sha256", "text", "reading")
    return [
        {
            **{key: getattr(document, key) for key in fields},
            "given": overrides_of(document),
            "earlier": earlier_labels(first),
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
    """Join documents into one pack, with their words if `text` says so.

    Each document has a `name`, the `path` of its part, its `first` page there, and whether it
    `keeps` its earlier pages, which then come after all the documents. The publisher's titles are
    left for `hotspots.export_pack`, so that changing one needs no new join.

    Returns:
        The pack file, or None if the only part is that pack already.
    """
    stores = {path: open_pack(path) for path in {each["path"] for each in documents}}
    chosen = []
    for each in documents:
        for stored in find_records(stores[each["path"]], each["first"], with_earlier=each["keeps"]):
            record = published_document(with_title(stored.record, ""))
            record = replace(record, text=text and record.text, withheld=text and record.withheld)
            chosen.append((rename_record(record, each["name"]), stored))
    chosen.sort(key=lambda each: each[0].earlier)
    if len(stores) == 1 and [record for record, _ in chosen] == chosen[0][1].store.documents:
        return None
    builder = new_builder({store.detail for store in stores.values()})
    roles = [role for role in PAGE_ROLES if text or role != "text"]
    for record, stored in chosen:
        builder.add(record, merge_copies(builder, [stored], roles))
    return container.to_bytes(builder.finish())


def list_findings(path: str) -> list[Json]:
    """Return what `paragraph check` finds: each `document` and `page`, its `problem`, and why."""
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
