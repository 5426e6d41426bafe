"""How packs are cut into a site's files, and put together again in the browser's registry."""

import hashlib
import json
import zlib
from itertools import accumulate, pairwise

import numpy as np
import pytest

from paragraph_py.browser import layout
from paragraph_py.browser.bridge import MissingBytesError
from paragraph_py.browser.pack_file import inspect_pack_file
from paragraph_py.browser.registry import PackRegistry
from paragraph_py.errors import ParagraphError
from paragraph_py.features.blobs import Ink
from paragraph_py.hosting.site import assemble_site
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.pages import IndexedPage
from paragraph_py.pack import container
from paragraph_py.pack.documents import Document
from paragraph_py.pack.points import Layer
from paragraph_py.pack.store import Store
from paragraph_py.recognition.search import recognise
from paragraph_py.studio.packs import MAX_PACK_BYTES
from support.camera import Shot
from support.sheets import picture_sheet, stroke_pack

PAGES = 60  # of a document


class JsBytes(bytes):
    """What Pyodide makes of a Uint8Array."""

    to_bytes = bytes.__bytes__

    def assign_to(self, target):
        target[:] = self


def page(seed, hotspots):
    rng = np.random.default_rng(seed)
    codes = np.sort(rng.integers(0, 2**32, rng.integers(100, 900), np.uint32))
    content = {"text": rng.bytes(rng.integers(0, 4000)), "hotspots": hotspots or rng.bytes(900)}
    return IndexedPage(600, 600, [Layer(codes, 1.0, Ink.DARK, 10)], content)


def library(numbers, edited=None):
    """Documents of random bytes, each with a picture; `edited` is a page with other hotspots."""
    documents = [Document(f"{n}.pdf", "", PAGES, sha256=str(n)) for n in numbers]
    seeds = [n * PAGES + i for n in numbers for i in range(PAGES)]
    pages = [page(seed, seed == edited and b"another hotspot") for seed in seeds]
    media = {f"{n}.png": np.random.default_rng(n).bytes(20_000) for n in numbers}
    return build_from_pages(documents, pages, "standard", media)


class Cut:
    def __init__(self, store, *limit):
        self.files = {}
        [self.entry] = layout.cut_packs({"a": store}, self.files.__setitem__, *limit)
        self.files = {url: bytes(content) for url, content in self.files.items()}
        self.listing = json.loads(zlib.decompress(self.files[self.entry["edition"]["url"]]))

    def content(self, pieces):
        whole = b""
        for sha256, size, length in pieces:
            data = self.files[f"packs/{sha256[:2]}/{sha256[2:16]}.bin"]
            assert (hashlib.sha256(data).hexdigest(), len(data)) == (sha256, size)
            whole += data if size == length else zlib.decompress(data)
        return whole

    def new_bytes(self, old, section):
        had = {sha256 for sha256, *_ in old.listing["later"][section]}
        return sum(size for sha256, size, _ in self.listing["later"][section] if sha256 not in had)


@pytest.fixture(scope="module")
def store():
    return library(range(1, 9))


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(layout, "POINTS_PIECE", 16 << 10)


@pytest.mark.parametrize("largest", [layout.MAX_PIECE, 3000])
def test_joining_the_pieces_gives_the_packs_sections(store, largest, monkeypatch):
    monkeypatch.setattr(layout, "MAX_PIECE", largest)
    monkeypatch.setattr(layout, "SLICED_FROM", 0)
    monkeypatch.setattr(layout, "POINTS_PIECE", 128 << 10)
    monkeypatch.setattr(layout, "SLICE", 2 << 10)
    cut = Cut(store)
    table, later, slices = (cut.listing[part] for part in ("table", "later", "slices"))
    media = cut.content(later.pop("media"))
    joined = {name: cut.content(pieces) for name, pieces in (table | later).items()}
    joined |= {f"media.{name}": media[a:b] for name, (a, b) in cut.listing["media"].items()}
    assert joined == {name: bytes(data) for name, data in store.sections.items()}
    assert cut.content(slices) == joined[layout.POINTS]
    assert len(slices) > len(later[layout.POINTS]) > 1
    assert {*accumulate(p[2] for p in later[layout.POINTS])} <= {*accumulate(p[2] for p in slices)}
    assert later.keys() == {layout.POINTS, "text.pages", "hotspots.pages"}
    assert max(size for pieces in (table | later).values() for _, size, _ in pieces) <= largest


@pytest.mark.parametrize("numbers", [range(9), [1, 2, 3, 20, *range(4, 9)], range(1, 10)])
@pytest.mark.usefixtures("small_pieces")
def test_a_new_document_leaves_the_others_files_alone(store, numbers):
    old, new = Cut(store), Cut(library(numbers))
    for section in (layout.POINTS, "text.pages", "hotspots.pages", "media"):
        # It is a ninth of the whole, and shares a piece with a neighbour at each end.
        assert 0 < new.new_bytes(old, section) < len(new.content(new.listing["later"][section])) / 3


def test_a_changed_hotspot_changes_a_few_small_files(store):
    old, new = Cut(store), Cut(library(range(1, 9), edited=200))
    changed = [content for url, content in new.files.items() if url not in old.files]
    assert 3 <= len(changed) <= 4  # the listing, where each page starts, and the page's own
    assert sum(map(len, changed)) < new.entry["bytes"] / 20


def test_a_usual_packs_points_come_before_its_first_frame_in_a_few_files(store):
    cut = Cut(store)
    assert cut.listing["slices"] == []
    assert len(cut.listing["later"][layout.POINTS]) < 10
    assert cut.entry["startBytes"] > len(store.sections[layout.POINTS])


@pytest.mark.parametrize("most", [150, 40])
def test_pieces_grow_until_their_number_is_within_a_hosts_limit(store, monkeypatch, most):
    monkeypatch.setattr(layout, "SLICED_FROM", 0)
    assert len(Cut(store).files) > most
    cut = Cut(store, most)
    assert most / 3 < len(cut.files) <= most
    assert cut.content(cut.listing["later"]["text.pages"]) == store.sections["text.pages"]
    assert cut.content(cut.listing["slices"]) == store.sections[layout.POINTS]
    with pytest.raises(ParagraphError, match="over 5 files"):
        Cut(store, 5)


def test_the_app_and_the_studios_largest_pack_fit_a_hosts_limit_for_drag_and_drop():
    app = assemble_site({}).files
    assert len(app) + layout.MAX_DROPPED_FILES <= 1000
    assert max(layout.MAX_PIECE, *map(len, app.values())) < 25 << 20
    # At the coarsest, a cut is drawn once a piece, and forced twice. Points are listed twice.
    assert 2 * 3 * MAX_PACK_BYTES / layout.MAX_PIECE < layout.MAX_DROPPED_FILES


def test_a_table_that_no_browser_could_hold_is_refused(store, monkeypatch):
    monkeypatch.setattr(layout, "MAX_RECOGNITION", 1000)
    with pytest.raises(ParagraphError, match="a browser holds"):
        Cut(store)


def register(registry, name, store, bounds=None, standing="plain"):
    """Give the registry a pack's table, as web/engine/worker/pack-loader.js does."""
    sections = store.sections
    filled = {n: [0, len(data)] for n, data in sections.items() if layout.is_needed_at_start(n)}
    lent = {name: len(sections[name]) for name in layout.LATER[1:] if name in sections}
    points = {layout.POINTS: bounds or [0, len(sections[layout.POINTS])]}
    registry.allocate(name, json.dumps({"resident": filled | points, "cached": lent}))
    for section in filled:
        registry.add_bytes(name, section, 0, JsBytes(sections[section]))
    registry.open(name, name, standing)


def find_on_demand(store, bounds, image):
    """The matches, and the bytes of points that they took, given where the slices start."""
    points, registry, given = store.sections[layout.POINTS], PackRegistry(), set()
    register(registry, "a", store, bounds)
    while True:
        try:
            return recognise(registry.stores, image).matches, sum(b - a for a, b in given)
        except MissingBytesError as error:
            starts, stops = np.array(error.missing["ranges"]).T
            wanted = {(a, b) for a, b in pairwise(bounds) if ((a < stops) & (starts < b)).any()}
            assert wanted - given
            for start, stop in wanted - given:
                registry.add_bytes("a", layout.POINTS, start, JsBytes(points[start:stop]))
            given |= wanted


def test_the_answer_does_not_depend_on_what_has_arrived(pack, sheets, rng):
    size = len(pack.store.sections[layout.POINTS])
    bounds = sorted({0, size, *(4 * rng.integers(0, size // 4, 200)).tolist()})
    image = Shot(sheets[rng.integers(5)]).image()
    found, _ = find_on_demand(pack.store, bounds, image)
    assert found
    assert [m.as_json() for m in found] == [m.as_json() for m in pack.find(image)]


def test_one_of_5000_pictures_is_found_from_a_few_of_a_sites_files():
    sheet, rng = picture_sheet(0), np.random.default_rng(0)
    store = stroke_pack([sheet]).store
    [layer] = store.is_keypoints.nonzero()[0]
    keypoints = store.points[slice(*store.first_points[layer : layer + 2])].reshape(-1, 4)

    def picture(rows):
        sigma = store.layers["sigma"][layer]
        layers = [Layer(rows.reshape(-1), sigma, Ink.KEYPOINTS, len(rows))]
        return IndexedPage(*sheet.size, layers)

    def other():
        """The same keypoints in other places, with a quarter of their codes' bits changed."""
        flips = np.bitwise_and(*rng.integers(2**32, size=(2, len(keypoints), 3), dtype=np.uint32))
        return picture(np.hstack([keypoints[:, :1], rng.permutation(keypoints[:, 1:]) ^ flips]))

    pages = [picture(keypoints) if number == 3000 else other() for number in range(1, 5001)]
    store = build_from_pages([Document("pictures.pdf", "", len(pages))], pages, "standard")
    cut = Cut(store, layout.MAX_DROPPED_FILES)
    bounds = [0, *accumulate(length for *_, length in cut.listing["slices"])]
    image = Shot(sheet, frame=(720, 1280), span=230).image()
    found, size = find_on_demand(store, bounds, image)
    assert [match.page for match in found] == [3000]
    assert size < bounds[-1] / 3
    assert len(cut.listing["later"][layout.POINTS]) < 50


def test_words_are_read_a_page_at_a_time(store):
    registry = PackRegistry()
    register(registry, "a", store)
    for index in [*range(40), 0]:  # by the end, the first page's have been dropped
        with pytest.raises(MissingBytesError) as caught:
            registry.stores[0].content("hotspots", index)
        _, section, [(start, stop)] = caught.value.missing.values()
        registry.add_bytes("a", section, start, JsBytes(store.sections[section][start:stop]))
        assert registry.stores[0].content("hotspots", index) == store.content("hotspots", index)


def test_a_readers_own_pack_hides_the_sites_copy_and_a_tried_one_hides_all():
    def scanned():
        return [registry.name_of(each) for each in registry.stores]

    registry, one = PackRegistry(), library([1])
    register(registry, "same", one)
    register(registry, "more", library([1, 2]))
    register(registry, "own", one, standing="preferred")
    assert scanned() == ["own", "more"]
    register(registry, "tried", one, standing="alone")
    assert scanned() == ["tried"]
    registry.remove("tried")
    registry.remove("own")
    assert scanned() == ["same", "more"]


def outline_of(data):
    return json.loads(
        inspect_pack_file("a.pack", len(data), lambda start, stop: JsBytes(data[start:stop]))
    )


def test_a_files_outline_leads_to_its_sections(store):
    data = container.to_bytes(store.sections)
    found = outline_of(data)
    listing = found["listing"]
    parts = (listing["table"] | listing["later"]).items()
    joined = {name: b"".join(data[at : at + n] for *_, n, at in each) for name, each in parts}
    media = joined.pop("media")
    joined |= {f"media.{name}": media[a:b] for name, (a, b) in listing["media"].items()}
    assert Store(joined).sections == store.sections
    assert found["summary"]["pages"] == 8 * PAGES


def test_a_damaged_file_is_refused_in_a_line(pack, rng):
    data = container.to_bytes(pack.store.sections)
    for at in [*rng.integers(0, 700, 20), *rng.integers(len(data) - 9000, len(data), 5)]:
        damaged = data[:at] + bytes([data[at] ^ 0x40]) + data[at + 1 :]
        for bad in (data[:at], damaged) if data[at] else (data[:at],):  # padding is never read
            answer = outline_of(bad)
            assert (answer["failure"], answer["detail"][:8]) == ("pack", "a.pack: ")
