import json
import subprocess
import sys

import numpy as np
import pytest

from paragraph_py import Pack, ParagraphError, index
from paragraph_py.browser.engine import Engine
from paragraph_py.cli.main import main
from paragraph_py.pack import container
from paragraph_py.recognition import reasons
from paragraph_py.reference.keys import CONFIGURATIONS
from support.camera import Shot
from support.layouts import blank, prose
from support.pdfs import Image, printed, write_pdf
from support.sheets import registry_of
from support.verdicts import assert_found


def whole_page(path, number, **options):
    return Shot(printed(path, number), span=220, frame=(1080, 1520), **options)


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    return write_pdf(tmp_path_factory.mktemp("stranger") / "other.pdf", [prose(77)])


@pytest.mark.parametrize("method", CONFIGURATIONS)
def test_a_saved_pack_finds_its_pages_and_no_other(method, book, stranger, tmp_path):
    index(book, method=method).save(tmp_path / "book.pack")
    pack = Pack.open(tmp_path / "book.pack")
    assert pack.method == method
    assert_found(pack, whole_page(book, 2), 2)
    assert_found(pack, whole_page(book, 4, turn=175, tint=(1, 0.9, 0.8)), 4)
    assert pack.search(whole_page(stranger, 1).image()).reason == reasons.UNKNOWN


def test_places_are_in_the_pixels_of_a_frame_of_any_size(book, srif_pack):
    shot = Shot(printed(book, 4), span=220, frame=(1500, 2000))
    assert_found(Pack.open(srif_pack), shot, 4)


def test_a_page_printed_twice_loses_its_keys(book, srif_pack):
    store = Pack.open(srif_pack).store

    def share_kept(page):
        blobs = store.blobs(store.layers_of(page - 1)[0])
        _, keys = CONFIGURATIONS[store.method].keys(blobs, store.cuts[0])
        return len(store.table.lookup(keys).points) / len(keys)

    assert share_kept(1) < 0.01
    assert share_kept(2) > 0.8


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (480, 640, 4)])
def test_a_bare_image_has_a_reason(srif_pack, shape):
    assert Pack.open(srif_pack).search(np.zeros(shape, np.uint8)).reason == reasons.TOO_DARK


def test_a_pack_of_blank_pages_finds_nothing(book, tmp_path):
    pack = index(write_pdf(tmp_path / "blank.pdf", [blank]), method="area-7-6")
    assert (len(pack), pack.find(whole_page(book, 2).image())) == (1, [])


def test_the_commands_follow_the_packs_method(book, stranger, tmp_path, capsys):
    pack, photo = str(tmp_path / "book.pack"), str(tmp_path / "photo.png")
    Image.fromarray(whole_page(book, 4).image()).save(photo)
    options = ["-o", pack, "--method", "cross-8-7", "--jobs", "2"]
    assert main(["index", str(book), str(stranger), *options]) == 0
    assert main(["info", pack, "--json"]) == main(["find", pack, photo, "--json"]) == 0
    facts, answer = map(json.loads, capsys.readouterr().out.splitlines())
    assert (facts["method"], answer["matches"][0]["page"]) == ("cross-8-7", 4)


def test_the_browsers_engine_searches_packs_of_both_kinds(book, srif_pack, stranger, tmp_path):
    index(stranger).save(tmp_path / "rings.pack")

    def found(engine, path, number):
        engine.frame_buffer(1080, 1520)[:] = whole_page(path, number).image()
        matches = json.loads(engine.find('{"live": false}'))["matches"]
        return [(m["document"], m["page"]) for m in matches]

    both = Engine(registry_of(srif_pack, tmp_path / "rings.pack"))
    assert found(both, stranger, 1) == [("other.pdf", 1)]
    alone = Engine(registry_of(srif_pack))
    assert found(both, book, 2) == found(alone, book, 2) == [("book.pdf", 2)]


def test_choices_that_do_not_exist_are_refused(book, tmp_path, capsys):
    with pytest.raises(ValueError, match="method is one of rings, area-7-6"):
        index(book, method="sift")
    with pytest.raises(ValueError, match="no fine detail"):
        index(book, method="srif-6-5", detail="fine")
    options = ["-o", str(tmp_path / "a.pack"), "--method", "srif-6-5", "--detail", "fine"]
    assert main(["index", str(book), *options]) == 2
    assert "leave out --detail" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("change", "message"),
    [({"method": "later-9-8"}, "method 'later-9-8'.*upgrade"), ({"cuts": []}, "damaged")],
)
def test_keys_that_cannot_be_made_again_are_refused(srif_pack, tmp_path, change, message):
    sections = dict(container.read(srif_pack))
    settings = container.unpack_json(sections["recognition.keys"]) | change
    sections["recognition.keys"] = memoryview(container.pack_json(settings))
    container.write(tmp_path / "odd.pack", sections)
    with pytest.raises(ParagraphError, match=message):
        Pack.open(tmp_path / "odd.pack")


def test_without_scikit_image_only_these_methods_fail(book, srif_pack, tmp_path):
    Image.fromarray(whole_page(book, 2).image()).save(tmp_path / "photo.png")
    code = f"""if True:
        import sys
        sys.modules["skimage"] = None
        import paragraph_py.browser.engine
        from paragraph_py.cli.main import main
        book, srif = {str(book)!r}, {str(srif_pack)!r}
        assert main(["index", book, "-o", "a.pack"]) == main(["find", "a.pack", "photo.png"]) == 0
        assert main(["info", srif]) == 0
        assert "paragraph_py.reference" not in sys.modules
        assert main(["find", srif, "photo.png"]) == 2
        assert main(["index", book, "-o", "b.pack", "--method", "area-7-6"]) == 2
    """
    run = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert all("install the dissertation extra" in line for line in run.stderr.splitlines()[-2:])
