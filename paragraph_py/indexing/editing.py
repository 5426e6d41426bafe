"""New packs from old ones, without the files that those were made of."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from paragraph_py.content import media_named
from paragraph_py.errors import PackError
from paragraph_py.indexing.carrying import united
from paragraph_py.indexing.draft import Draft, check_size
from paragraph_py.indexing.namesakes import Names
from paragraph_py.indexing.pages import Pages, runs_of
from paragraph_py.options import DEFAULT_METHOD
from paragraph_py.pack import container
from paragraph_py.pack.damage import damaged
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import SECTIONS, Store
from paragraph_py.sources.names import document_names, named

Held = tuple[Store, int]  # a document: its pack, and its place there

LISTED = 5  # documents that a message names


class PackWarning(UserWarning):
    """A pack was changed as asked, and there is something that its author should know."""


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


def check_output(path: str | os.PathLike[str]) -> None:
    """Refuse, before the work, a place that cannot take a pack or that holds something else."""
    path = Path(path)
    try:
        if not path.parent.is_dir():
            raise PackError(f"{path}: its folder does not exist; make it, or choose another.")
        if not path.exists():
            return
        if not path.is_file():
            raise PackError(f"{path}: is a folder or a device; name a file.")
        with path.open("rb") as file:
            start = file.read(len(container.MAGIC))
    except OSError as error:
        raise PackError(f"{path}: cannot be written ({error.strerror}); name a file.") from error
    if not (start in (container.MAGIC, b"") or path.suffix == ".pack"):
        raise PackError(f"{path}: is not a pack, and would be lost; name another output file.")


def pages_of(store: Store, place: int) -> Iterator[Pages]:
    """The pages of one of a pack's documents."""
    return runs_of(store, *store.first_pages[place : place + 2].tolist())


def with_media(draft: Draft, runs: Iterable[Pages], stores: Sequence[Store]) -> Iterator[Pages]:
    """Pass pages on, and give the draft the files that their hotspots show."""
    for pages in runs:
        if any(store.has_media for store in stores):
            for name in set().union(*map(media_named, filter(None, pages.content["hotspots"]))):
                parts = (store.sections.parts.get(f"media.{name}") for store in stores)
                if (part := next((each for each in parts if each is not None), None)) is None:
                    raise damaged(stores[0].sections.name, "a media file is missing")
                draft.media[name] = part
        yield pages


def copy(draft: Draft, store: Store, place: int) -> None:
    """Put one of a pack's documents into a draft."""
    draft.add(store.documents[place], with_media(draft, pages_of(store, place), [store]))


def _unite(copies: Sequence[Held]) -> Iterator[Pages]:
    """A document that several packs have, with the hotspots of them all."""
    done = 0
    for run in pages_of(*copies[0]):
        if len(copies) > 1:
            hotspots = [
                united([(store, int(store.first_pages[place]) + page) for store, place in copies])
                for page in range(done, done + len(run))
            ]
            run = replace(run, content={**run.content, "hotspots": hotspots})
        done += len(run)
        yield run


def _identities(document: Document) -> list[tuple[object, ...]]:
    """A document in two packs is one if it is of the same bytes, and of one name or place."""
    facts = document.sha256, document.pages, document.skipped
    return [(*facts, mark) for mark in (document.name, *document.origin[:1]) if document.sha256]


def _distinct(stores: Sequence[Store]) -> list[list[Held]]:
    """Each document, with its copies."""
    groups: list[list[Held]] = []
    known: dict[tuple[object, ...], list[Held]] = {}
    for store in stores:
        for place, document in enumerate(store.documents):
            identities = _identities(document)
            group = next((known[each] for each in identities if each in known), [])
            if not group:
                groups.append(group)
            group.append((store, place))
            known |= dict.fromkeys(identities, group)
    return groups


def merge_into(draft: Draft, stores: Sequence[Store]) -> None:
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
    groups = _distinct(stores)
    documents = [store.documents[place] for (store, place), *_ in groups]
    check_size(sum(document.pages for document in documents))
    homes = list({Path(store.sections.name).with_suffix(""): None for store in stores})
    prefixes = dict(zip(homes, document_names(homes), strict=True))
    names, used = Names(documents), Names([])
    for document, copies in zip(documents, groups, strict=True):
        home = copies[0][0].sections.name
        if document.name in used:
            name = names.take(f"{prefixes[Path(home).with_suffix('')]}/{document.name}")
            note = f"{home}: an earlier pack has another {document.name}; this one is now {name}."
            warnings.warn(PackWarning(note), stacklevel=2)
            document = replace(document, name=name)
        used.take(document.name)
        draft.add(document, with_media(draft, _unite(copies), [store for store, _ in copies]))


def _lookup(store: Store, given: str, names: dict[str, int]) -> int:
    if (name := named(given, names)) is not None:
        return names[name]
    ending = Path(given).name.casefold()
    near = [each for each in names if each.casefold().endswith(ending)][:LISTED]
    remedy = f"name {' or '.join(near)}" if near else "`paragraph info` lists its documents"
    raise PackError(f"{store.sections.name}: has no document {given}; {remedy}.")


def remove_into(draft: Draft, store: Store, unwanted: Iterable[str]) -> None:
    """Put all but some of a pack's documents into a draft."""
    check_editable(store)
    names = {document.name: place for place, document in enumerate(store.documents)}
    gone = {_lookup(store, given, names) for given in unwanted}
    if len(gone) == len(store.documents):
        raise PackError(
            f"{store.sections.name}: no document would be left; delete the file instead."
        )
    for place in range(len(store.documents)):
        if place not in gone:
            copy(draft, store, place)
