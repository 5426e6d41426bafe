"""`paragraph hotspots`, and the hotspot files that it reads."""

import json
import os
import shutil
import unicodedata
from pathlib import Path

import pytest

from paragraph_py import Pack
from paragraph_py.content import hotspot_file, media, read_media

NOTE = {"kind": "note", "text": "Built 1821 \u2013 café"}
PICTURE = {"kind": "image", "src": "media/quay.png"}


def entry(**changes):
    usual = {"document": "guide.pdf", "page": 1, "rect": [72, 90, 300, 140], "title": "Quay"}
    return usual | {"actions": [NOTE]} | changes


def write_hotspot_file(*entries, **top):
    Path("spots.json").write_text(json.dumps({"hotspots": entries} | top), "utf-8")
    return "spots.json"


def listed_hotspots(paragraph, *options):
    return json.loads(paragraph("hotspots", "guide.pack", *options).out)["hotspots"]


def error_line(paragraph, name):
    before = Path("guide.pack").read_bytes()
    result = paragraph("hotspots", "guide.pack", "--set", name, status=2)
    assert Path("guide.pack").read_bytes() == before
    [line] = result.err.splitlines()
    assert line.startswith(f"paragraph: {name}: ")
    return line


def test_listed_hotspots_can_be_set_again_without_the_media_files(paragraph):
    picture = Path("media/quay.png").read_bytes()
    lines = entry(
        rect=None, quote="and the miller's", actions=[PICTURE, {"kind": "page", "page": 2}]
    )
    paragraph("hotspots", "guide.pack", "--set", write_hotspot_file(entry(), lines, pdf_links=True))
    shutil.rmtree("media")
    text, before = paragraph("hotspots", "guide.pack").out, Path("guide.pack").read_bytes()
    Path("again.json").write_text(text, "utf-8")
    assert paragraph("hotspots", "guide.pack", "--set", "again.json").err == ""
    assert Path("guide.pack").read_bytes() == before
    note, menu, link = json.loads(text)["hotspots"]
    assert note == entry()
    assert len(menu["rects"]) == 2
    assert (link["title"], link["actions"][0]["href"]) == (
        "Opening hours",
        "https://example.org/hours",
    )
    data, mime = read_media(Pack.open("guide.pack").store, menu["actions"][0]["src"])
    assert (data, mime) == (picture, "image/png")


def test_saved_media_let_the_hotspots_move_to_a_new_pack(paragraph):
    paragraph("hotspots", "guide.pack", "--set", write_hotspot_file(entry(actions=[PICTURE])))
    text = paragraph("hotspots", "guide.pack", "--media", "kept").out
    Path("kept/spots.json").write_text(text, "utf-8")
    paragraph("index", "guide.pdf", "-o", "new.pack")
    paragraph("hotspots", "new.pack", "--set", "kept/spots.json")
    assert paragraph("hotspots", "new.pack").out == text


def test_links_that_are_left_out_are_reported_and_can_be_brought_back(paragraph):
    [link] = listed_hotspots(paragraph)
    result = paragraph("hotspots", "guide.pack", "--set", write_hotspot_file(entry()))
    assert "leaves out 1 link" in result.err
    assert listed_hotspots(paragraph) == [entry()]
    assert listed_hotspots(paragraph, "--pdf-links") == [entry(), link]
    for entries in ([], [link]):
        assert not paragraph(
            "hotspots", "guide.pack", "--set", write_hotspot_file(*entries), "--pdf-links"
        ).err
        assert listed_hotspots(paragraph) == [link]


def test_unused_media_are_removed_from_the_pack(paragraph):
    paragraph(
        "hotspots", "guide.pack", "--set", write_hotspot_file(*[entry(actions=[PICTURE])] * 2)
    )
    assert Pack.open("guide.pack").store.sizes()["media"] == Path("media/quay.png").stat().st_size
    paragraph("hotspots", "guide.pack", "--set", write_hotspot_file())
    assert Pack.open("guide.pack").store.sizes()["media"] == 0


def test_listed_text_has_no_terminal_control_codes(paragraph):
    paragraph(
        "hotspots",
        "guide.pack",
        "--set",
        write_hotspot_file(entry(title="a\x1b[2J\x9b\u202e\u2028<b>")),
    )
    assert '"a[2J\\u2028<b>"' in paragraph("hotspots", "guide.pack").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_may_use_any_unicode_encoding_and_windows_conventions(paragraph, encoding):
    entries = [entry(page=1.0), entry(actions=[{"kind": "Image", "src": "media\\quay.png"}])]
    text = json.dumps({"hotspots": entries}, indent="\t", ensure_ascii=False)
    Path("spots.json").write_text(f"\n{text}\n\n", encoding, newline="\r\n")
    paragraph("hotspots", "guide.pack", "--set", "spots.json")
    assert listed_hotspots(paragraph)[0] == entry()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "line 1, column 1: not JSON"),
        (b'{"hotspots": [\n{},\n]}', "not JSON"),
        ('{"hotspots": "é"}'.encode("cp1252"), "save it as UTF-8"),
        (b'{"hotspots": [{"title": "A", "page": 1, "page": 2}]}', '"A" has the key "page" twice'),
        (b"[" * 100_000, "nests too deeply"),
        (b"{}", '"hotspots" is missing'),
        (b'{"hotspot": []}', 'the key "hotspot" is unknown'),
    ],
    ids=range(7),
)
def test_a_malformed_file_is_refused_with_its_cause(paragraph, data, cause):
    Path("spots.json").write_bytes(data)
    assert cause in error_line(paragraph, "spots.json")


def link_action(href):
    return {"actions": [{"kind": "link", "href": href}]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"document": "Guide.pdf"}, 'no document "Guide.pdf"; name "guide.pdf"'),
        *(({"page": page}, "a number from 1 to 2") for page in (0, 3, "1", True, 1.5, None)),
        ({"rect": [0, 0, float("nan"), 9]}, "four finite numbers"),
        ({"rect": [0, 0, 10**400, 9]}, "four finite numbers"),
        ({"rect": [50, 50, 20, 90]}, "is empty"),
        ({"rect": [700, 0, 800, 9]}, "covers none of the page"),
        ({"rect": None}, "has no place"),
        ({"rects": [[0, 0, 9, 9]]}, 'not the box around "rects"'),
        ({"quote": "Opening hours"}, 'is not in the "rect"'),
        ({"rect": None, "quote": "a lighthouse"}, "not on page 1 of guide.pdf, but on page 2"),
        ({"rect": None, "quote": "twice a"}, "on the page 2 times"),
        ({"rect": None, "quote": "twice a", "occurrence": 3}, "from 1 to 2"),
        ({"rect": None, "quote": "arbour"}, "copy it from the page"),
        ({"titel": "x"}, 'the key "titel" is unknown'),
        ({"actions": []}, '"actions" has 0 entries'),
        ({"actions": [NOTE, {"kind": "script"}]}, 'action 2: the kind "script" is unknown'),
        ({"actions": [{"kind": "note", "text": "x" * 20_001}]}, "shorten it to 20,000"),
        ({"actions": [{"kind": "page", "page": 3}]}, "a number from 1 to 2"),
        (
            {"actions": [{"kind": "email", "href": "https://example.org"}]},
            "not a valid email address",
        ),
        ({"actions": [PICTURE | {"kind": "video"}]}, "save it as MP4 or WebM"),
        *(
            (link_action(href), "is not allowed")
            for href in (
                "javascript:f()",
                " JavaScript:f()",
                "java\tscript:f()",
                "data:,x",
                "//a.b",
            )
        ),
        *(
            (link_action(href), "malformed")
            for href in ("https://", "https:a.b", "http://a\\@b", "tel:x")
        ),
    ],
)
def test_an_error_names_the_entry_and_the_cause(paragraph, changes, cause):
    line = error_line(paragraph, write_hotspot_file(entry(title="Good"), entry(**changes)))
    assert 'hotspot 2 ("Quay")' in line
    assert cause in line


def test_media_come_only_from_the_files_folder(paragraph):
    outside = Path(shutil.copy("media/quay.png", "../secret.png")).resolve()
    Path("media/link.png").symlink_to(outside)
    Path("up").symlink_to("..")
    Path("loop.png").symlink_to("loop.png")
    if hasattr(os, "mkfifo"):
        os.mkfifo("pipe.png")
    causes = {
        "../secret.png": "outside the folder",
        "media/link.png": "outside the folder",
        "up/secret.png": "outside the folder",
        str(outside): "is absolute",
        "C:\\secret.png": "is absolute",
        outside.as_uri(): "from an address",
        "https://example.org/a.png": "from an address",
        "pipe.png": "no such file",
        "media": "no such file",
        f"{'0' * 64}.png": "no such file",
        "loop.png": "loop.png",
        "a\0.png": "u0000.png" if os.name == "nt" else "cannot be read",
    }
    for src, cause in causes.items():
        assert cause in error_line(
            paragraph, write_hotspot_file(entry(actions=[PICTURE | {"src": src}]))
        )


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
def test_media_are_found_whichever_unicode_form_their_names_have(paragraph, stored, typed):
    shutil.copy("media/quay.png", unicodedata.normalize(stored, "media/café.png"))
    action = PICTURE | {"src": unicodedata.normalize(typed, "media/café.png")}
    paragraph("hotspots", "guide.pack", "--set", write_hotspot_file(entry(actions=[action])))
    assert listed_hotspots(paragraph)[0]["actions"][0]["type"] == "image/png"


def test_html_and_svg_are_refused_whatever_the_files_name(paragraph):
    for text in ('<svg onload="f()"/>', "\ufeff <!doctype html><script>f()</script>"):
        Path("media/quay.png").write_text(text, "utf-8")
        assert "could run scripts" in error_line(
            paragraph, write_hotspot_file(entry(actions=[PICTURE]))
        )


def test_files_past_the_limits_are_refused(paragraph):
    os.truncate("media/quay.png", media.MAX_BYTES + 1)
    assert "over 256 MB" in error_line(paragraph, write_hotspot_file(entry(actions=[PICTURE])))
    assert "keep to 5,000 on a page" in error_line(paragraph, write_hotspot_file(*[entry()] * 5001))
    os.truncate("spots.json", hotspot_file.MAX_FILE_BYTES + 1)
    assert "over 256 MB" in error_line(paragraph, "spots.json")
