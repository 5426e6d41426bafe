"""Models, and hotspots that have an id or start when their page is found."""

import io
import json
import random
import struct
from contextlib import suppress

import pytest
from PIL import Image

from content.conftest import first_page, second_page
from paragraph_py import Pack, ParagraphError, index
from paragraph_py.content import page_json, read_media
from paragraph_py.content.media_import import import_media
from paragraph_py.content.models import limits
from paragraph_py.content.validation import ContentError
from paragraph_py.studio import form, hotspots
from support.models import AUTHOR, data_uri, glb, gltf, pyramid, texture
from support.mutations import corrupt_bytes, mutate_json
from support.pdfs import write_pdf

TREE, BUFFER = pyramid()
MODEL = {"kind": "model", "src": "boat.glb"}
BOAT = {"page": 1, "rect": [72, 90, 300, 300], "id": "boat", "when": "found", "actions": [MODEL]}


def import_model(data):
    return import_media(data, "model")[1]


def parse_glb(data):
    """Return a .glb file's JSON, and the bytes of each of its buffer views."""
    (length,) = struct.unpack_from("<I", data, 12)
    tree, binary = json.loads(data[20 : 20 + length]), data[28 + length :]
    return tree, [binary[v["byteOffset"] :][: v["byteLength"]] for v in tree["bufferViews"]]


def test_a_model_keeps_only_what_is_rendered():
    secret = AUTHOR.encode()
    view = {"buffer": 0, "byteOffset": len(BUFFER), "byteLength": len(secret)}
    more = {
        "bufferViews": [*TREE["bufferViews"], view],
        "images": [{"uri": data_uri(texture("red")), "name": "A thumbnail"}, *TREE["images"]],
        "textures": [{"source": 1}],
        "cameras": [{"type": "perspective"}],
        "extensions": {"KHR_xmp_json_ld": {"packets": [{"dc:creator": AUTHOR}]}},
        "nodes": [{"mesh": 0, "camera": 0, "by": AUTHOR}],
    }
    plain = import_model(glb(TREE | more, BUFFER + secret))
    assert secret not in plain
    assert (
        plain
        == import_model(glb(TREE, BUFFER))
        == import_model(gltf(TREE, BUFFER))
        == import_model(plain)
    )
    assert plain == import_model(b"\xef\xbb\xbf" + gltf(TREE, BUFFER))
    tree, views = parse_glb(plain)
    assert views[:5] == parse_glb(glb(TREE, BUFFER))[1][:5]
    assert Image.open(io.BytesIO(views[5])).getpixel((0, 0)) == (255, 0, 255)
    for kept in ("accessors", "animations", "materials", "meshes", "extensionsUsed"):
        assert tree[kept] == TREE[kept]


def test_an_extension_that_is_not_needed_is_left_out():
    lit = {"nodes": [{"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}]}
    assert b"KHR_lights" not in import_model(glb(TREE | lit, BUFFER))


def accessor(place, **changes):
    every = [each | changes if at == place else each for at, each in enumerate(TREE["accessors"])]
    return {"accessors": every}


ZEROS = {"componentType": 5126, "type": "VEC3"}
HUGE = texture("red")[:16] + struct.pack(">II", 8192, 8192) + texture("red")[24:]
REFUSED = {
    'needs another file, "boat.bin"': {"buffers": [{"uri": "boat.bin"}]},
    'needs another file, "https://example.org/a.png"': {
        "images": [{"uri": "https://example.org/a.png"}]
    },
    "needs Draco compression": {"extensionsRequired": ["KHR_draco_mesh_compression"]},
    'needs "ACME_sparkle"': {"extensionsRequired": ["ACME_sparkle"]},
    "not glTF 2.0": {"asset": {"version": "1.0"}},
    "a texture: it is SVG or HTML": {"images": [{"uri": data_uri(b"<svg/>")}]},
    "67,108,864 pixels of texture": {"images": [{"uri": data_uri(HUGE)}]},
    "nothing to show": {"nodes": [{}]},
    "no scene": {"scenes": []},
    "501 separate parts": {"nodes": [{"mesh": 0}] * 501},
    "2,001 nodes": {"nodes": [{"mesh": 0}] + [{}] * limits.MAX_NODES},
    "1,000,000 triangles": accessor(2, count=3_000_000),
    "numbers of geometry": {"accessors": [*TREE["accessors"], ZEROS | {"count": 10**9}]},
    "cut short": {"bufferViews": [{"buffer": 0, "byteLength": 10**6}]},
}
DAMAGED = [
    {"nodes": [{"mesh": 0, "children": [0]}]},
    {"nodes": [{"mesh": 0}, {"children": [2]}, {"children": [1]}]},
    {"nodes": [{"mesh": 0, "children": [1, 1]}, {}]},
    {"nodes": [{"mesh": -1}]},
    {"nodes": [{"mesh": 0, "scale": [float("nan")] * 3}]},
    accessor(0, count=6),
]


@pytest.mark.parametrize(
    ("cause", "changes"), [*REFUSED.items(), *(("model is damaged", each) for each in DAMAGED)]
)
def test_an_invalid_model_is_refused_with_its_cause(cause, changes):
    with pytest.raises(ContentError, match=cause):
        import_model(glb(TREE | changes, BUFFER))


@pytest.mark.parametrize(
    ("cause", "data"),
    [
        ("cut short", glb(TREE, BUFFER)[:-9]),
        ("not glTF 2.0", b"glTF\1" + glb(TREE, BUFFER)[5:]),
        ("not a model that browsers take", b"solid teapot"),
        ("over 25 MB", b"glTF" + bytes(25 << 20)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_truncated_outsized_or_foreign_file_is_refused(cause, data):
    with pytest.raises(ContentError, match=cause):
        import_model(data)


def test_a_damaged_model_is_refused_or_sanitised_to_a_valid_one():
    random_source, passed = random.Random(1), 0
    for _ in range(1500):
        for data in (
            glb(mutate_json(TREE, random_source), BUFFER),
            corrupt_bytes(glb(TREE, BUFFER), random_source),
        ):
            plain = None
            with suppress(ContentError):
                plain = import_model(data)
            if plain:
                passed += 1
                assert import_model(plain) == plain
                assert b'"uri"' not in plain
    assert 100 < passed < 2500


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "boat.glb").write_bytes(glb(TREE, BUFFER))
    (tmp_path / "boat.gltf").write_bytes(gltf(TREE, BUFFER))
    return tmp_path


def test_id_and_when_survive_saving_and_a_new_edition(book, folder):
    tapped = {"page": 1, "rect": [1, 2, 30, 40], "when": "tap", "actions": [MODEL]}
    book.set_hotspots([BOAT, tapped], folder=folder)
    book.save(folder / "guide.pack")
    book = Pack.open(folder / "guide.pack")
    printed = book.hotspots()
    options = [{key: e[key] for key in ("id", "when") if key in e} for e in printed["hotspots"]]
    assert options == [{"id": "boat", "when": "found"}, {}]
    book.set_hotspots(printed)
    assert book.hotspots() == printed
    boat = page_json(book.store, 0)["hotspots"][0]
    assert (boat["id"], boat["when"], boat["title"]) == ("boat", "found", "Model")
    model, mime = read_media(book.store, boat["actions"][0]["src"])
    assert (model, mime) == (import_model(glb(TREE, BUFFER)), "model/gltf-binary")

    pdf = write_pdf(folder / "guide.pdf", [second_page, first_page])
    second = index(pdf, output=folder / "guide.pack")
    moved = second.hotspots()["hotspots"][0]
    assert (moved["page"], moved["id"], moved["when"]) == (2, "boat", "found")


@pytest.mark.parametrize(
    ("cause", "changes"),
    [
        ('"when" is "seen"; write "tap" or "found"', {"when": "seen"}),
        ('"when" is true', {"when": True}),
        ("the note action cannot start", {"actions": [MODEL, {"kind": "note", "text": "Hi"}]}),
        ('"id" is 7; write text', {"id": 7}),
        ('"id" has 201 characters', {"id": "x" * 201}),
        ("it is not audio", {"actions": [MODEL | {"kind": "audio"}]}),
    ],
)
def test_an_invalid_id_or_when_is_explained(book, folder, cause, changes):
    with pytest.raises(ParagraphError, match=cause):
        book.set_hotspots([BOAT | changes], folder=folder)


def test_the_studio_converts_a_gltf_file_to_glb(guide, folder):
    pack, file = str(guide / "guide.pack"), str(folder / "boat.gltf")
    typed = {"title": "", "id": " boat ", "when": "found", "actions": [{"kind": "model"}]}
    fields = form.parse_form(pack, 0, typed, [{"name": "boat.gltf", "path": file}])
    assert (fields["id"], fields["when"]) == ("boat", "found")
    name = fields["actions"][0]["src"]
    edits = [{"page": 0, "hotspots": [fields | {"rect": BOAT["rect"]}]}]
    store = hotspots.apply_edits(pack, edits, {name: file})
    assert read_media(store, name)[0] == import_model(glb(TREE, BUFFER))
    assert page_json(store, 0)["hotspots"][0]["when"] == "found"
