"""Reading and writing the marks file, and exporting it as SVG."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from paragraph_py.marks import MarksError, file, read_marks, save_marks, save_svg
from paragraph_py.marks.file import mark_entry, marks_json, parse_marks
from paragraph_py.marks.mark import KINDS
from paragraph_py.marks.svg import marks_svg
from support.marking import bounds, entry, marks, marks_file, points_with_colour, render_with_mupdf
from support.node import under_node

SVG = "{http://www.w3.org/2000/svg}"


def test_marks_come_back_as_they_were_saved(tmp_path):
    entries = [*map(entry, KINDS), entry("note", text="港\n🖊", quote="harbour", sha256="ab")]
    save_marks(marks(*entries), tmp_path / "marks.json")
    saved = json.loads((tmp_path / "marks.json").read_bytes())["marks"]
    assert saved == [each | {"created": "2026-05-01T09:30:00.000+00:00"} for each in entries]
    assert [mark.kind for mark in read_marks(tmp_path / "marks.json")] == [*KINDS, "note"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_may_have_a_byte_order_mark_and_windows_line_ends(encoding):
    clean = marks_file(entry("note", text="Café"))
    text = json.dumps(json.loads(clean), indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    edited = (text + "\r\n").encode(encoding)
    assert marks_json(parse_marks(edited, "")) == marks_json(parse_marks(clean, ""))


@pytest.mark.parametrize(
    "fields",
    [
        {"kind": "circle"},
        {"page": 0},
        {"page": True},
        {"document": ""},
        {"size": [300, 0]},
        {"colour": "red"},
        {"colour": '#ff0000" onload="'},
        {"created": "yesterday"},
        {"points": []},
        {"points": [[1, "2"]]},
        {"points": [[1, float("nan")]]},
        {"points": [[1, 10**400]]},
        {"width": 0},
        {"rects": [[9, 9, 1, 1]], "kind": "highlight"},
        {"text": "x" * 100_001},
    ],
    ids=lambda fields: str(fields)[:30],
)
def test_an_error_names_the_mark_and_the_field(fields):
    with pytest.raises(MarksError, match=f'^marks.json: mark 2: "{next(iter(fields))}" '):
        marks(entry(), entry() | fields)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not JSON at line 1"),
        (b'{\n"marks": [1,]}', "not JSON at line 2"),
        ('{"text": "Café"}'.encode("cp1252"), "not UTF-8"),
        (b"[" * 200_000, "not a marks file"),
        (b"9" * 5000, "not a marks file"),
        (b'{"hotspots": []}', "not a marks file"),
        (b'{"format": "paragraph-marks", "version": 2}', "upgrade"),
    ],
    ids=range(7),
)
def test_other_files_are_refused(data, cause):
    with pytest.raises(MarksError, match=cause):
        parse_marks(data, "marks.json")


def test_too_many_marks_or_bytes_are_refused(tmp_path, monkeypatch):
    (tmp_path / "marks.json").write_bytes(marks_file(entry(), entry()))
    monkeypatch.setattr(file, "MAX_MARKS", 1)
    with pytest.raises(MarksError, match="more than 1 marks"):
        read_marks(tmp_path / "marks.json")
    monkeypatch.setattr(file, "MAX_BYTES", 100)
    with pytest.raises(MarksError, match="larger than"):
        read_marks(tmp_path / "marks.json")


def mutate_entry(value, rng):
    """Return a copy with one part, at any depth, removed or replaced."""
    oddities = [None, -1, 0, 1e308, 2.5, "", "x" * 5000, [], [[]], {}, True, {"__proto__": {}}]
    if not isinstance(value, dict | list) or not value or rng.random() < 0.05:
        return oddities[rng.integers(len(oddities))]
    copy = value.copy()
    key = (list(copy) if isinstance(copy, dict) else range(len(copy)))[rng.integers(len(copy))]
    if rng.random() < 0.1:
        del copy[key]
    else:
        copy[key] = mutate_entry(copy[key], rng)
    return copy


def test_the_app_and_python_accept_the_same_marks(rng):
    anchor = {"before": "a", "words": "b", "after": "c", "box": [1, 2, 3, 4], "letters": 3}
    anchor |= {"sketch": [1], "landmarks": [[1, 2]], "details": "{}"}
    more = {"edited": "2027-02-03T04:05:06Z", "corrected": "six", "unplaced": "ab", "sha256": "cd"}
    plain = [entry("note", text="Café", title="Guide"), entry("ink")]
    whole = [each | more | {"anchor": anchor | {"made": each}} for each in plain]
    times = ["2027-02-30", "2027-02-03 04:05", "1969-01-01", "2027-02-03T24:00", "20270203", ""]
    entries = [*whole, *(entry() | {"created": time} for time in times)]
    entries += [mutate_entry(whole[rng.integers(2)], rng) for _ in range(1500)]
    cleaning = """argument.map((entry) => {
      try { return m.cleanMark(entry) }
      catch (error) { if (!(error instanceof m.MarksError)) throw error }
    })"""
    by_app = under_node("marks/format.js", cleaning, entries)
    for given, cleaned in zip(entries, by_app, strict=True):
        try:
            [mark] = marks(given)
        except MarksError:
            assert cleaned is None, given
        else:
            assert cleaned, given
            [again] = marks(cleaned)
            assert mark_entry(again) | {"created": 0} == mark_entry(mark) | {"created": 0}
    assert 100 < sum(map(bool, by_app)) < 1200


ODD_VALUES = [
    *(None, True, 0, -1, 1e-300, 1e7, 1e300, 2**70, float("inf"), "", "\0\ud800", "0001-01-01"),
    *("0001-01-01T00:00+23:00", [], {}, [[]], [[0, 0]], [[0, 0, 0, 0]], [1e7, 0.01], [[{}, 1]]),
    *KINDS,
]


def test_any_mark_that_parses_can_be_exported(rng, tmp_path):
    pymupdf = pytest.importorskip("pymupdf")
    from paragraph_py.marks import save_pdf

    read = []
    for _ in range(400):
        fields = entry(KINDS[rng.integers(4)], text="a", quote="b", anchor={})
        fields[rng.choice(list(fields))] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
        data = bytearray(marks_file(fields))
        if rng.random() < 0.3:
            data[rng.integers(len(data))] = rng.integers(256)
        try:
            read += parse_marks(bytes(data), "marks.json")
        except MarksError as error:
            assert str(error).startswith("marks.json: ")
    assert 30 < len(read) < 300
    assert len(parse_marks(marks_json(read), "")) == len(read)
    assert len(ElementTree.fromstring(marks_svg(read)).findall(".//*[@class]")) == len(read)
    with pymupdf.open() as pdf:
        pdf.new_page(width=300, height=400)
        pdf.save(tmp_path / "guide.pdf")
    fitting = [mark for mark in read if (mark.page, mark.size) == (1, (300, 400))]
    written = save_pdf(fitting, tmp_path / "guide.pdf", tmp_path / "copy.pdf", document="guide.pdf")
    with pymupdf.open(tmp_path / "copy.pdf") as pdf:
        assert len(pdf[0].annot_xrefs()) == len(written) > 20


def test_svg_coordinates_match_the_page(tmp_path):
    underline = entry("underline", colour="#0000ff", rects=[[20, 180, 200, 205]])
    save_svg(marks(entry(), underline), tmp_path / "ink.svg")
    picture = render_with_mupdf(tmp_path / "ink.svg")
    assert picture.shape[0] / picture.shape[1] == pytest.approx(400 / 300)
    assert np.allclose(
        bounds(points_with_colour(picture, (255, 0, 0), 300)), [29, 39, 126, 151], atol=0.4
    )
    assert np.allclose(
        bounds(points_with_colour(picture, (0, 0, 255), 300)), [19, 203, 201, 205], atol=0.4
    )


def test_vertical_writing_is_underlined_on_its_right():
    picture = marks_svg(marks(entry("underline", rects=[[100, 20, 125, 200]])))
    assert (
        ElementTree.fromstring(picture).find(f".//{SVG}polyline").get("points") == "124,20 124,200"
    )


def test_svg_has_pages_in_order_and_text_stays_text():
    text = "</text><script>alert(1)</script> & ]]>"
    made = marks(entry(page=9, label="ix"), entry("note", text=text + "\x01", document="<a>.pdf"))
    root = ElementTree.fromstring(marks_svg(made))
    assert [page.findtext(f"{SVG}title") for page in root] == [
        "<a>.pdf, page 1",
        "guide.pdf, page ix",
    ]
    assert root.findtext(f".//*[@class='note']/{SVG}title") == text + "\ufffd"
    assert text in " ".join(line.text for line in root.iter(f"{SVG}text"))
    assert root.find(f".//{SVG}script") is None
