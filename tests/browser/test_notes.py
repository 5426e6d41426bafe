"""notes.html, the marks file, and the reader's parts one by one, on the demo's site."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect
from skimage.transform import ProjectiveTransform

from browser.driving import button, wait_until
from browser.reading import SCANNER, card, chips, drag, in_module, on_screen, stored_marks, tap
from paragraph_py.marks.file import MarksError, mark_entry, parse_marks

COMMON = {"document": "<b>guide</b>.pdf", "label": "iv", "page": 4, "size": [595, 842]}
COMMON |= {"colour": "#ffd21f", "created": "2027-01-01T10:00:00Z"}
NOTE = COMMON | {"id": "a", "kind": "note", "rects": [[1, 2, 30, 14]], "text": "<i>Café</i>"}
INK = COMMON | {"id": "b", "kind": "ink", "points": [[1, 2], [30, 40]], "width": 1.5}


def file_of(*marks, **header):
    return json.dumps({"format": "paragraph-marks", "version": 1, "marks": marks} | header).encode()


@pytest.fixture
def notes(page, host):
    page.goto(host.url + "notes.html")
    yield page
    assert page.evaluate("violations") == []


def bring(page, content):
    file = {"name": "my.json", "mimeType": "application/json", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)
    return page.locator(".notice")


def test_marks_are_imported_edited_deleted_and_exported(notes):
    expect(bring(notes, b"\xef\xbb\xbf" + file_of(NOTE, INK))).to_have_text("Imported 2 marks.")
    expect(notes.get_by_role("heading", name=COMMON["document"])).to_be_visible()
    button(notes, "Edit: Note, Page iv").tap()
    notes.get_by_role("textbox").fill("Changed")
    button(notes, "Done").tap()
    expect(notes.get_by_text("Changed")).to_be_visible()

    # An older copy of the note replaces nothing, and is added only once.
    expect(bring(notes, file_of(NOTE, INK))).to_have_text("Imported 1 mark. 1 was here already.")
    expect(bring(notes, file_of(NOTE, INK))).to_contain_text("Imported no marks.")
    button(notes, "Delete: Drawing").tap()
    button(notes, "Undo").tap()
    expect(notes.locator(".marks li")).to_have_count(3)
    notes.reload()
    with notes.expect_download() as download:
        button(notes, "Export").tap()
    saved = json.loads(download.value.path().read_bytes())
    assert (saved["format"], saved["version"]) == ("paragraph-marks", 1)
    assert INK in saved["marks"]
    assert {mark.get("text") for mark in saved["marks"]} == {None, "Changed", NOTE["text"]}


def test_a_bad_file_gets_one_message_and_changes_nothing(notes):
    expect(bring(notes, file_of(NOTE))).to_have_text("Imported 1 mark.")
    for content, cause in [
        (file_of(INK)[:-9], "cut short"),
        (file_of(NOTE).replace(rb"\u00e9", b"\xe9"), "not JSON in UTF-8"),
        (b"null", "not a file of marks"),
        (file_of(INK, version=2), "another version"),
        (file_of(INK, NOTE | {"colour": "url(x)"}), "In mark 2, “colour” is not valid"),
        (file_of(INK | {"points": []}), "In mark 1, “points” is not valid"),
        (file_of(*[0] * 200_001), "more than 200,000 marks"),
    ]:
        expect(bring(notes, content)).to_contain_text(cause)
        expect(notes.locator(".notice")).to_contain_text("my.json was not imported.")
    large = "return m.importMarks({ size: 1e9 }).catch((error) => error.message)"
    assert "larger than 100 MB" in in_module(notes, "marks/store.js", large)
    assert stored_marks(notes) == [NOTE]


def mutated(value, rng):
    """A copy with one part, at any depth, taken out or replaced."""
    oddities = [None, -1, 0, 1e308, 2.5, "", "x" * 5000, [], [[]], {}, True, {"__proto__": {}}]
    if not isinstance(value, dict | list) or not value or rng.random() < 0.05:
        return oddities[rng.integers(len(oddities))]
    copy = value.copy()
    key = (list(copy) if isinstance(copy, dict) else range(len(copy)))[rng.integers(len(copy))]
    if rng.random() < 0.1:
        del copy[key]
    else:
        copy[key] = mutated(copy[key], rng)
    return copy


def test_a_fuzzed_file_is_refused_in_words_or_gives_marks_that_can_be_shown(notes):
    rng = np.random.default_rng(5)
    anchor = {"before": "a", "words": "b", "after": "c", "box": [1, 2, 3, 4], "letters": 3}
    anchor |= {"sketch": [1], "landmarks": [[1, 2]], "made": COMMON | {"rects": [[1, 2, 3, 4]]}}
    whole = json.loads(file_of(NOTE | {"anchor": anchor}, INK))
    files = [json.dumps(mutated(whole["marks"], rng)) for _ in range(400)]
    files = [f'{{"format": "paragraph-marks", "version": 1, "marks": {each}}}' for each in files]
    files += [json.dumps(mutated(whole, rng))[: rng.integers(900)] for _ in range(50)]
    files.append("[" * 100_000 + "]" * 100_000)
    refused, again = in_module(
        notes,
        "marks/store.js",
        """const { MarksError } = await load("marks/format.js");
        let refused = 0;
        for (const text of argument) {
          await m.importMarks(new Blob([text])).catch((error) => {
            if (!(error instanceof MarksError)) throw error;
            refused += 1;
          });
        }
        return [refused, await m.importMarks(await m.exportMarks())];""",
        files,
    )
    assert 200 < refused < len(files)
    assert again["added"] == 0 < again["known"]
    notes.reload()
    expect(notes.locator(".marks li").first).to_be_visible()


def test_the_app_and_python_take_the_same_files_and_keep_the_same_fields(notes):
    rng = np.random.default_rng(6)
    anchor = {"before": "a", "words": "b", "after": "c", "box": [1, 2, 3, 4], "letters": 3}
    anchor |= {"sketch": [1], "landmarks": [[1, 2]], "details": "{}"}
    more = {"edited": "2027-02-03T04:05:06Z", "corrected": "six", "unplaced": "ab", "sha256": "cd"}
    whole = [each | more | {"anchor": anchor | {"made": each}} for each in (NOTE, INK)]
    times = ["2027-02-30", "2027-02-03 04:05", "1969-01-01", "2027-02-03T24:00", "20270203", ""]
    entries = [*whole, *(NOTE | {"created": time} for time in times)]
    entries += [mutated(whole[rng.integers(2)], rng) for _ in range(1500)]
    body = """return argument.map((text) => {
      try { return m.cleanMark(JSON.parse(text)); } catch { return null; } })"""
    by_app = in_module(notes, "marks/format.js", body, [*map(json.dumps, entries)])
    for entry, cleaned in zip(entries, by_app):
        try:
            [mark] = parse_marks(file_of(entry), "")
        except MarksError:
            assert cleaned is None, entry
        else:
            assert cleaned, entry
            [again] = parse_marks(file_of(cleaned), "")
            assert mark_entry(again) | {"created": 0} == mark_entry(mark) | {"created": 0}
    assert 100 < sum(map(bool, by_app)) < 1200


def test_only_safe_addresses_and_media_reach_the_page(notes):
    unsafe = [
        "javascript:alert(1)",
        " JAVA\nSCRIPT:1",
        "data:text/html,x",
        "//example.org",
        "file:///",
    ]
    actions = [{"kind": "link", "href": href} for href in unsafe]
    actions += [{"kind": "image", "src": "a", "type": "image/svg+xml"}, {"kind": "script"}]
    actions += [{"kind": "video", "src": "a", "type": "text/html"}]
    disguised = {"kind": "email", "href": "https://bank.example@\u0430.example/"}
    hotspots = [{"title": "", "actions": actions}, {"title": "", "actions": [*actions, disguised]}]
    (kept,) = in_module(notes, "content/actions.js", "return m.safeHotspots(argument)", hotspots)
    assert [action["kind"] for action in kept["actions"]] == ["link"]
    assert kept["title"] == "Open xn--80a.example"


def laid_out(lines, step, after):
    """Words ten units square, running `step` apart from the middle of the page."""
    return [
        {"text": text, "line": row, "after": "\n" if i == len(line) - 1 else after}
        | {"rect": [300 + step * i, 20 * row, 310 + step * i, 20 * row + 10]}
        for row, line in enumerate(lines)
        for i, text in enumerate(line)
    ]


def test_words_are_found_and_selected_in_other_scripts(notes):
    def ask(words, expression):
        body = f"const text = new m.PageText(argument); return {expression}"
        return in_module(notes, "content/text.js", body, words)

    chinese = laid_out(["我们在图书", "馆学习。"], 10, "")
    assert ask(chinese, "text.find('图书馆')") == [[3, 5]]
    assert ask(chinese, "text.textOf([3, 8])") == "图书馆学习。"
    assert ask(chinese, "text.textOf(text.wholeWord(7))") == "学习"
    arabic = laid_out([["ذَهَبَ", "الولد", "إلى"], ["المدرسة"]], -14, " ")
    assert ask(arabic, "text.find('ذهب الولد')") == [[0, 1]]
    assert ask(arabic, "text.textOf([2, 3])") == "إلى المدرسة"
    assert ask(arabic, "text.rectsOf([0, 3])") == [[272, 0, 310, 10], [300, 20, 310, 30]]
    latin = laid_out([["“Café", "—", "ﬁne", "har"], ["bour”"]], 14, " ")
    latin[3]["after"] = ""
    assert ask(latin, "text.find('cafe fine harbour')") == [[0, 4]]
    assert ask(latin, "[text.wholeWord(4), text.find(' ! ')]") == [[3, 4], []]


def test_the_transform_of_a_plate_is_the_homography_of_its_corners(notes):
    rng = np.random.default_rng(1)
    box = np.array([[0, 0], [300, 0], [300, 200], [0, 200]], float)
    quads = box + rng.uniform(-45, 45, (20, 4, 2))
    body = "return argument.map((quad) => m.perspective([300, 200], quad))"
    *found, mirrored = in_module(
        notes, "reader/perspective.js", body, [*quads.tolist(), box[::-1].tolist()]
    )
    assert mirrored is None
    for text, quad in zip(found, quads, strict=True):
        matrix = np.array(text[len("matrix3d(") : -1].split(","), float).reshape(4, 4).T
        flat = ProjectiveTransform(matrix[np.ix_([0, 1, 3], [0, 1, 3])])
        np.testing.assert_allclose(flat(box), quad, atol=1e-6)


def test_on_the_desk_a_drag_moves_the_page_and_a_tap_opens_the_samples_hotspot(page, host):
    page.goto(host.url + "#desk")
    expect(chips(page)).to_be_visible()
    before = on_screen(page, (300, 350))
    drag(page, [(300, 350), (330, 350), (360, 350)])
    wait_until(page, f"{SCANNER}.scene.pages[0]?.toScreen(300, 350)[0] > argument + 15", before[0])
    expect(card(page)).to_be_hidden()
    tap(page, (300, 350))
    expect(card(page, "Welcome to Wrenmouth").get_by_role("link")).to_be_visible()
