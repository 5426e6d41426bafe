"""Which of a pack's documents a file is a version of, where its name and place do not say."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from paragraph_py.indexing.pages import PageBatch, read_batches
from paragraph_py.indexing.updating.hotspots import edition_of, is_authored
from paragraph_py.pack.documents import Document
from paragraph_py.pack.store import Store

Version = tuple[
    Document, Callable[[], Iterable[PageBatch]]
]  # a record, and a way to read its pages

SAME_DOCUMENT = 0.5  # of a document's pages, or of its phrases, are in its new version
PHRASE_STRIDE = 16  # one phrase in this many is compared: about a hundred for a page of prose
MAX_READ = 20_000  # pages whose words are compared, unless hotspots are at stake: about a minute


def _file(version: Version) -> set[object]:
    return {version[0].sha256} if version[0].sha256 else set()


def _name(version: Version) -> set[object]:
    return {version[0].name}


def _prints(version: Version) -> set[object]:
    return {hash(points) for pages in version[1]() for points in pages.prints() if points}


def _phrases(version: Version) -> set[object]:
    pages = (page for run in version[1]() for page in edition_of(version[0], [run]).pages)
    hashes = (page.text.phrases for page in pages)
    return {each for own in hashes for each in own[own % PHRASE_STRIDE == 0].tolist()}


def stored_version(store: Store, place: int) -> Version:
    """One of a pack's documents."""
    first, stop = store.first_pages[place : place + 2].tolist()
    return store.documents[place], lambda: read_batches(store, first, stop)


def shares_pages(old: Version, new: Version) -> bool:
    """Whether half of a document's pages are in another, unchanged."""
    prints = _prints(old)
    return len(prints & _prints(new)) >= SAME_DOCUMENT * max(len(prints), 1)


def pair_by_content(store: Store, places: Iterable[int], new: Sequence[Version]) -> dict[int, int]:
    """For some of a pack's documents, the place in `new` that has their content, or else name."""
    pairs: dict[int, int] = {}
    left = set(places)
    for features in (_file, _prints, _phrases, _name):
        sought = left
        if features is _phrases and sum(store.documents[p].pages for p in left) > MAX_READ:
            sought = {place for place in left if is_authored(store, place)}
        taken, holders = set(pairs.values()), defaultdict(list)
        for at, version in enumerate(new if sought else ()):
            for feature in () if at in taken else features(version):
                holders[feature].append(at)
        offers = []
        for place in sought if holders else ():
            own = features(stored_version(store, place))
            votes = Counter(at for feature in own for at in holders.get(feature, ()))
            offers += [(-count / len(own), place, at) for at, count in votes.items()]
        for share, place, at in sorted(offers):
            if -share >= SAME_DOCUMENT and place in left and at not in taken:
                pairs[place] = at
                left.remove(place)
                taken.add(at)
    return pairs
