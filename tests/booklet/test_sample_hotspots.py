"""The booklet has a hotspot of every kind, with media that every browser plays."""

import io

import av
import pypdfium2 as pdfium
import pytest

from build_tools.booklet import build_booklet, build_hotspots
from paragraph_py import index
from paragraph_py.content import read_media


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    build_booklet(folder / "booklet.pdf")
    pack = index(folder / "booklet.pdf", detail="compact")
    pack.set_hotspots(build_hotspots(folder))
    return pack, folder / "booklet.pdf"


def test_every_kind_is_there_and_the_media_lie_on_their_pictures(sample):
    pack, path = sample
    hotspots = pack.hotspots()["hotspots"]
    kinds = {action["kind"] for each in hotspots for action in each["actions"]}
    assert kinds >= {
        "link",
        "page",
        "note",
        "image",
        "audio",
        "video",
        "model",
        "telephone",
        "email",
    }
    assert [each["title"] for each in hotspots if each["page"] == 13] == ["Regatta day"]
    assert pack.store.sizes()["media"] < 200_000
    codecs = set()
    automatic = [each["actions"][0]["kind"] for each in hotspots if each.get("when") == "found"]
    assert automatic == ["model", "audio"]
    for each in hotspots:
        if each["actions"][0]["kind"] not in ("image", "audio", "video"):
            continue
        with av.open(io.BytesIO(read_media(pack.store, each["actions"][0]["src"])[0])) as file:
            assert list(file.decode(file.streams[0]))
            codecs.add(file.streams[0].codec_context.codec.canonical_name)
        with pdfium.PdfDocument(path) as pdf:
            page = pdf[each["page"] - 1]
            left, top, right, bottom = each["rect"]
            bounds = left, page.get_height() - bottom, right, page.get_height() - top
            assert pytest.approx(bounds, abs=1) in [
                shape.get_bounds() for shape in page.get_objects()
            ]
    assert codecs == {"h264", "mp3", "png"}
