"""New packs from old ones, without the files that those were made of."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from paragraph_py.content.overrides import inherit_overrides
from paragraph_py.errors import PackError
from paragraph_py.indexing.building.builder import PackBuilder, check_size
from paragraph_py.indexing.pages import PageBatch, read_batches
from paragraph_py.indexing.updating.hotspots import is_authored, united
from paragraph_py.indexing.updating.identity import Names
from paragraph_py.indexing.updating.notices import PackWarning
from paragraph_py.indexing.updating.renames import pair_by_content, stored_version
from paragraph_py.indexing.updating.update import PackUpdate, with_media
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.content import PAGE_ROLES
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import SECTIONS, Store
from paragraph_py.sources.document_names import document_names, find_document_name

Held = tuple[Store, int]  # a document: its pack, and its place there

LISTED = 5  # documents that a message names


def kind(method: str, detail: str) -> str:
    """What a user calls a way of indexing."""
    return f"{detail} detail" if method == DEFAULT_METHOD else f"the method {method}"


def check_editable(store: Store) -> None:
    """Refuse a pack that has more in it than we know how to move."""
    for name in store.sections.without(*SECTIONS, container.FINE_CHECKSUMS, "media."):
        raise PackError(
            f"{store.sections.name}: has a section, {name!r:.60}, that this pARagraph does not "
            "know and would lose; upgrade pARagraph."
        )


def pages_of(store: Store, place: int, roles: Sequence[str] = PAGE_ROLES) -> Iterator[PageBatch]:
    """The pages of one of a pack's documents."""
    first, stop = store.first_pages[place : place + 2].tolist()
    return read_batches(store, first, stop, roles)


def merged_pages(
    draft: PackBuilder, copies: Sequence[Held], roles: Sequence[str] = PAGE_ROLES
) -> Iterator[PageBatch]:
    """A document's pages, with the hotspots of all its copies. The draft gets their media."""
    done, stores = 0, [store for store, _ in copies]
    for run in pages_of(*copies[0], roles):
        if len(copies) > 1:
            hotspots = [
                united([(store, int(store.first_pages[place]) + page) for store, place in copies])
                for page in range(done, done + len(run))
            ]
            run = replace(run, content={**run.content, "hotspots": hotspots})
        done += len(run)
        yield from with_media(draft, [run], stores)


def copy_document(draft: PackBuilder, store: Store, place: int) -> None:
    """Put one of a pack's documents into a draft."""
    draft.add(store.documents[place], merged_pages(draft, [(store, place)]))


def _identities(document: Document, name: str) -> list[tuple[object, ...]]:
    """A document in two packs is one if it is of the same bytes, and of one name or place."""
    facts = document.sha256, document.pages, document.skipped, document.earlier
    return [(*facts, mark) for mark in (name, *document.origin[:1]) if document.sha256]


def distinct(held: Iterable[Held], name: str = "") -> list[list[Held]]:
    """Group documents with their copies, kept pages last. `name` is taken for the name of all."""
    groups: list[list[Held]] = []
    known: dict[tuple[object, ...], list[Held]] = {}
    for store, place in held:
        document = store.documents[place]
        identities = _identities(document, name or document.name)
        group = next((known[each] for each in identities if each in known), [])
        if not group:
            groups.append(group)
        group.append((store, place))
        known |= dict.fromkeys(identities, group)
    return sorted(groups, key=lambda copies: copies[0][0].documents[copies[0][1]].earlier)


def _predecessors(old: PackUpdate, groups: Sequence[Sequence[Held]]) -> dict[int, int]:
    """For each merged document that the output has a version of, that version's place there."""
    new = [stored_version(*copies[0]) for copies in groups]
    new = [version for version in new if not version[0].earlier]
    places = [place for place, document in enumerate(old.documents) if not document.earlier]
    pairs = pair_by_content(old.store, places, new) if places else {}
    return {at: place for place, at in pairs.items()}


def merge_into(draft: PackBuilder, stores: Sequence[Store], old: PackUpdate) -> None:
    """Put the documents of some packs into a draft, each once, and under names that differ."""
    first = stores[0]
    for store in stores:
        check_editable(store)
        if (store.method, store.detail) != (first.method, first.detail):
            raise PackError(
                f"{store.sections.name}: was indexed with {kind(store.method, store.detail)}, and "
                f"{first.sections.name} with {kind(first.method, first.detail)}; index one of them "
                "again to match, or give both to `paragraph site`."
            )
    groups = distinct((store, place) for store in stores for place in range(len(store.documents)))
    documents = [store.documents[place] for (store, place), *_ in groups]
    check_size(sum(document.pages for document in documents))
    homes = list({Path(store.sections.name).with_suffix(""): None for store in stores})
    prefixes = dict(zip(homes, document_names(homes), strict=True))
    names, used = Names(documents), Names([])
    predecessors = _predecessors(old, groups)
    renamed: dict[tuple[Store, str], str] = {}  # so that kept pages follow their document
    for at, (document, copies) in enumerate(zip(documents, groups, strict=True)):
        home, sources = copies[0][0].sections.name, [store for store, _ in copies]
        name = renamed.get((sources[0], document.name), document.name)
        if name in used and (sources[0], document.name) not in renamed:
            name = names.take(f"{prefixes[Path(home).with_suffix('')]}/{document.name}")
            note = f"{home}: an earlier pack has another {document.name}; this one is now {name}."
            warnings.warn(PackWarning(note), stacklevel=2)
        renamed |= {(store, store.documents[place].name): name for store, place in copies}
        document = replace(document, name=name if name in used else used.take(name))
        runs: Iterable[PageBatch] = merged_pages(draft, copies)
        for store, place in copies[1:]:
            document = inherit_overrides(store.documents[place], document)
        if at in predecessors:
            document = inherit_overrides(old.documents[predecessors[at]], document)
            own = [held for held in copies if is_authored(*held)]
            runs = old.new_version(draft, predecessors[at], document, runs, own)
        draft.add(document, runs)
    replaced = {old.documents[place].name for place in predecessors.values()}
    old.drop(place for place, document in enumerate(old.documents) if document.name not in replaced)


def document_named(store: Store, given: str) -> str:
    """The name of the document that a user means. Raises `PackError`."""
    names = dict.fromkeys(document.name for document in store.documents)
    if (name := find_document_name(given, names)) is not None:
        return name
    ending = Path(given).name.casefold()
    near = [each for each in names if each.casefold().endswith(ending)][:LISTED]
    remedy = f"name {' or '.join(near)}" if near else "`paragraph info` lists its documents"
    raise PackError(f"{store.sections.name}: has no document {given}; {remedy}.")


def remove_into(draft: PackBuilder, store: Store, unwanted: Iterable[str], old: PackUpdate) -> None:
    """Put all but some of a pack's documents into a draft. Kept pages go with their document."""
    check_editable(store)
    gone = {document_named(store, given) for given in unwanted}
    if gone == {document.name for document in store.documents}:
        raise PackError(
            f"{store.sections.name}: no document would be left; delete the file instead."
        )
    for place, document in enumerate(store.documents):
        if document.name not in gone:
            copy_document(draft, store, place)
    old.drop((place for place, d in enumerate(old.documents) if d.name in gone), asked=True)
