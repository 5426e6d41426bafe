"""A new kind of action needs only its entry in `ACTION_KINDS`."""

import pytest

from paragraph_py import Pack, ParagraphError
from paragraph_py.content.actions import ACTION_KINDS, AddressKind, TextKind
from paragraph_py.studio import form
from support.typesetting import read, write

PLACE = {"page": 1, "rect": [72, 90, 300, 140]}
SMS = {"kind": "sms", "href": "sms:+447700900123"}
COPY = {"kind": "copy", "text": "HARBOUR10"}


@pytest.fixture(autouse=True)
def new_kinds(monkeypatch):
    sms = AddressKind(
        label="Mobile number",
        prefixes=("sms:",),
        pattern=r"\+?[0-9]+(\?body=.*)?",
        example="sms:+447700900123",
        typed_example="+447700900123",
    )
    monkeypatch.setitem(ACTION_KINDS, "sms", sms)
    monkeypatch.setitem(ACTION_KINDS, "copy", TextKind(label="Text to copy", autoplay=True))


def test_new_kinds_pass_from_a_hotspot_file_through_a_pack(book, tmp_path):
    book.set_hotspots(
        [
            PLACE | {"actions": [SMS | {"href": "+447700900123"}]},
            PLACE | {"actions": [COPY], "when": "found"},
        ]
    )
    book.save(tmp_path / "new.pack")
    hotspots = Pack.open(tmp_path / "new.pack").hotspots()["hotspots"]
    assert [(each["title"], each["actions"]) for each in hotspots] == [
        ("+447700900123", [SMS]),
        ("Copy", [COPY]),
    ]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"actions": [SMS | {"href": "sms:ann"}]}, r"write it like sms:\+447700900123"),
        ({"actions": [SMS], "when": "found"}, "the sms action cannot start"),
        ({"actions": [{"kind": "link", "href": "ftp://example.org"}]}, "mailto: or sms:"),
        ({"actions": [{"kind": "fax"}]}, "email, sms, copy"),
    ],
)
def test_errors_mention_the_new_kinds(book, fields, cause):
    with pytest.raises(ParagraphError, match=cause):
        book.set_hotspots([PLACE | fields])


def test_a_pdf_link_with_a_new_scheme_becomes_a_hotspot(tmp_path):
    link = f"/Annots[<</Subtype/Link/Rect[50 50 99 70]/A<</S/URI/URI({SMS['href']})>>>>]"
    [hotspot] = read(write(tmp_path, "", page=link))[1]
    assert hotspot.actions == [SMS]


def test_the_studios_form_validates_new_kinds(guide):
    def submit(action):
        typed = {"title": "", "actions": [action]}
        return form.parse_form(str(guide / "guide.pack"), 0, typed, [None])["actions"]

    assert submit(SMS | {"href": "+447700900123"}) == [SMS]
    assert submit(COPY) == [COPY]
    with pytest.raises(ParagraphError, match="is no mobile number"):
        submit(SMS | {"href": "ann"})
    with pytest.raises(ParagraphError, match="Text to copy"):
        submit(COPY | {"text": ""})
