"""Edition mapping of a reader's marks. The packs are given straight to the engine's worker."""

import base64
import textwrap
from itertools import islice

import numpy as np
import pytest

from browser.host import Host
from browser.page_actions import TIMEOUT_MS, cached_module_loader
from browser.reader_actions import rect_centre, run_with_module, stored_marks
from paragraph_py import PackWarning, index
from paragraph_py.pack import container
from support.layouts import SLIDE, prose, slide
from support.pdfs import words, write_pdf
from support.sheets import A4

QUOTE = "the old harbour"
STORY = list(islice(words(7), 1500))
# On the second page; the same words are on the first and third too.
for place in (200, 700, 1200):
    STORY[place : place + 3] = QUOTE.split()


def flow_into_pages(text, columns=80, rows=36):
    """Return pages for `write_pdf` with these words as running text."""
    lines = textwrap.wrap(" ".join(text), columns)

    def page(own):
        return lambda pen: [pen.text(60, 80 + 15 * row, line) for row, line in enumerate(own)]

    return [page(lines[start : start + rows]) for start in range(0, len(lines), rows)]


class PackSet:
    """Named packs in one page's engine, and the marks on them."""

    def __init__(self, page, folder):
        self.page, self.folder, self.stores = page, folder, {}
        self._open_pack = None

    def add(self, name, pages, size=A4, file="guide.pdf", beside=(), **options):
        (self.folder / name).mkdir()
        path = write_pdf(self.folder / name / file, pages, size, title=name)
        self.stores[name] = index([path, *beside], jobs=1, **options).store

    def _page_key(self, pack, index_):
        """Open a pack in the engine, which tries one at a time, and return one page's key."""
        if pack != self._open_pack:
            data = base64.b64encode(container.to_bytes(self.stores[pack].sections)).decode()
            body = """await (await load("marks/placement.js")).anchorMarks();
              const bytes = Uint8Array.from(atob(argument[1]), (c) => c.charCodeAt(0));
              await m.engine.call("tryPack", argument[0], new Blob([bytes]))"""
            run_with_module(self.page, "engine/client.js", body, [pack, data])
            self._open_pack = pack
        return {"pack": pack, "index": index_}

    def add_mark(self, pack, number, **fields):
        body = """const { putMarks } = await load("marks/store.js");
          await putMarks(await m.newMark(...argument));
          await m.anchorMarks()"""
        key = self._page_key(pack, number - 1)
        run_with_module(
            self.page, "marks/placement.js", body, [key, {"colour": "#ff0000", **fields}]
        )

    def highlight(self, pack, number, quote=QUOTE):
        (rects,) = self.quote_rects(pack, number, quote)
        self.add_mark(pack, number, kind="highlight", quote=quote, rects=rects)
        return rects

    def quote_rects(self, pack, number, quote=QUOTE):
        body = """const { text } = await m.loadPageContent(argument[0]);
          return (await m.findText(...argument)).map((run) => text.rectsOf(run))"""
        key = self._page_key(pack, number - 1)
        return run_with_module(self.page, "content/page-content.js", body, [key, quote])

    def marks_by_page(self, pack):
        """Return a pack's marks by page number, looking at the last page first."""
        found = {}
        for index_ in reversed(range(len(self.stores[pack].pages))):
            key = self._page_key(pack, index_)
            if marks := run_with_module(
                self.page, "marks/placement.js", "return m.marksOnPage(argument)", key
            ):
                found[index_ + 1] = marks
        return found


@pytest.fixture(scope="module")
def all_editions(chromium, site, tmp_path_factory):
    with Host(site) as host:
        page = chromium.new_page()
        page.add_init_script(cached_module_loader())
        page.set_default_timeout(TIMEOUT_MS)
        packs = PackSet(page, tmp_path_factory.mktemp("editions"))
        page.goto(host.url + "notes.html")
        packs.add("first", flow_into_pages(STORY))
        yield packs
        page.close()


@pytest.fixture
def packs(all_editions):
    yield all_editions
    body = "for (const x of await m.allMarks()) await m.removeMarks(x.id)"
    run_with_module(all_editions.page, "marks/store.js", body)


def test_a_mark_follows_its_words_to_a_longer_edition_and_back(packs):
    rects = packs.highlight("first", 2)
    x, y = rect_centre(rects[0])
    packs.add_mark("first", 2, kind="ink", width=1, points=[[x - 3, y], [x + 3, y]])
    assert list(packs.marks_by_page("first")) == [2]

    longer = [*islice(words(8), 330), *STORY[:690], "inserted", *STORY[690:]]
    packs.add("longer", [prose(1), prose(2), *flow_into_pages(longer, columns=70)])
    ((number, (highlight, ink)),) = packs.marks_by_page("longer").items()
    numbers = [n for n in range(1, 7) for _ in packs.quote_rects("longer", n)]
    assert number == numbers[1] != 2
    assert highlight["rects"] in packs.quote_rects("longer", number)
    assert any(
        left < ink["points"][0][0] < right and top < ink["points"][0][1] < bottom
        for left, top, right, bottom in highlight["rects"]
    )
    assert [mark["page"] for mark in stored_marks(packs.page)] == [number, number]
    assert packs.marks_by_page("first")[2][0]["rects"] == rects


def test_another_file_of_that_name_gets_no_mark_even_where_it_quotes_the_passage(packs):
    packs.highlight("first", 2)
    other = list(islice(words(9), 1500))
    other[660:740] = STORY[660:740]
    packs.add("same name", flow_into_pages(other))
    assert packs.quote_rects("same name", 2)
    assert packs.marks_by_page("same name") == {}
    assert stored_marks(packs.page)[0]["title"] == "first"
    assert list(packs.marks_by_page("first")) == [2]


def test_a_near_duplicate_beside_the_marked_file_gets_no_mark(packs):
    packs.highlight("first", 2)
    packs.add("both", flow_into_pages(STORY), beside=[packs.folder / "first/guide.pdf"])
    assert list(packs.marks_by_page("both")) == [len(packs.stores["first"].pages) + 2]


@pytest.mark.parametrize("text", [True, False])
def test_a_mark_survives_renaming_its_file_and_its_pack(packs, text):
    packs.add(f"named {text}", flow_into_pages(STORY), text=text)
    packs.add_mark(f"named {text}", 2, kind="ink", width=1, points=[[100, 100], [150, 120]])
    packs.add(f"unrelated {text}", [prose(1), prose(2)], file="atlas.pdf", text=text)
    assert packs.marks_by_page(f"unrelated {text}") == {}
    assert "unplaced" not in stored_marks(packs.page)[0]
    packs.add(
        f"renamed {text}", [prose(1), *flow_into_pages(STORY)], file="handbook.pdf", text=text
    )
    assert list(packs.marks_by_page(f"renamed {text}")) == [3]
    assert stored_marks(packs.page)[0]["document"] == "handbook.pdf"


def test_a_mark_stays_on_a_correction_and_shows_on_pages_kept_from_before(packs):
    packs.highlight("first", 2)
    container.write(packs.folder / "kept.pack", packs.stores["first"].sections)
    corrected = flow_into_pages([*STORY[:701], "new", *STORY[702:]])
    with pytest.warns(PackWarning):
        packs.add("kept", corrected, output=packs.folder / "kept.pack", keep_earlier=True)
    packs.highlight("kept", 2, " ".join(STORY[720:725]))
    found = packs.marks_by_page("kept")
    assert [mark.get("corrected") for mark in found.pop(2)] == ["the new harbour", None]
    ((_, on_kept_page),) = found.items()
    assert [mark.get("corrected") for mark in on_kept_page] == [None, None]
    assert {mark["sha256"] for mark in stored_marks(packs.page)} == {
        packs.stores["kept"].documents[0].sha256
    }


def test_a_mark_whose_words_were_cut_is_set_aside(packs):
    packs.highlight("first", 2)
    packs.add("cut", flow_into_pages(STORY[:700] + STORY[703:]))
    assert packs.marks_by_page("cut") == {}
    assert stored_marks(packs.page)[0]["quote"] == QUOTE
    assert stored_marks(packs.page)[0]["unplaced"] == packs.stores["cut"].documents[0].sha256
    assert list(packs.marks_by_page("first")) == [2]


def test_a_passage_that_was_edited_or_split_keeps_what_is_left(packs):
    packs.highlight("first", 2, " ".join(STORY[700:720]))
    edited = [*STORY[:710], "new", *STORY[711:]]
    packs.add("edited", flow_into_pages(edited))
    (mark,) = packs.marks_by_page("edited")[2]
    assert [mark["rects"]] == packs.quote_rects("edited", 2, " ".join(edited[700:720]))
    packs.add("split", flow_into_pages(STORY[:712]) + flow_into_pages(STORY[712:]))
    ((number, (mark,)),) = packs.marks_by_page("split").items()
    assert [mark["rects"]] == packs.quote_rects("split", number, " ".join(STORY[700:712]))


def test_a_mark_stays_on_its_own_step_of_a_slide(packs):
    steps = [slide(5, bullets) for bullets in (2, 3, 4)]
    packs.add("talk", steps, size=SLIDE)
    packs.add("longer talk", [slide(6), *steps], size=SLIDE)
    packs.highlight("talk", 2, " ".join(islice(words(5), 5, 9)))
    assert list(packs.marks_by_page("talk")) == [2]
    assert list(packs.marks_by_page("longer talk")) == [3]


def test_without_text_a_mark_follows_its_pages_blobs(packs):
    packs.add("bare", [prose(1), prose(2)], text=False)
    packs.add("bare again", [prose(1), prose(3), prose(2)], text=False)
    packs.add_mark("bare", 2, kind="ink", width=1, points=[[100, 100], [150, 120]])
    ((number, (ink,)),) = packs.marks_by_page("bare again").items()
    assert (number, ink["points"]) == (3, [[100, 100], [150, 120]])


def test_a_mark_with_only_a_quote_is_found_and_then_anchored(packs):
    quote = " ".join(STORY[697:706])
    (rects,) = packs.quote_rects("first", 2, quote)
    mark = {"id": "a", "document": "guide.pdf", "page": 2, "label": "2", "size": list(A4)}
    mark |= {"kind": "underline", "colour": "#000000", "created": "2027-01-01T00:00:00Z"}
    body = "await m.putMarks(argument)"
    run_with_module(packs.page, "marks/store.js", body, mark | {"rects": rects, "quote": quote})
    packs.add("with a cover", [prose(4), *flow_into_pages(STORY)])
    assert list(packs.marks_by_page("with a cover")) == [3]
    run_with_module(packs.page, "marks/placement.js", "await m.anchorMarks()")
    np.testing.assert_allclose(stored_marks(packs.page)[0]["rects"], rects)
    assert list(packs.marks_by_page("first")) == [2]
