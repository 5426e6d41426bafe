"""`--originals`: which files a site publishes, in what form, and what the publisher is told."""

import io
import json
import os
import random
import shutil
import zlib

import pymupdf
import pytest
from PIL import ExifTags, Image

from paragraph_py import index
from paragraph_py.browser.layout import MAX_PIECE, ORIGINAL_PIECE, Original, cut_packs
from paragraph_py.cli.main import main
from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.assets import asset
from paragraph_py.hosting.site import build_site
from paragraph_py.pack.sections import Section
from paragraph_py.pack.store import Store
from paragraph_py.site.page_tree import BLOCK, copy_page_tree_blocks


def write_pdf(path, pages, **options):
    """Some of the booklet's pages, counted from 0."""
    with pymupdf.open(asset("sample/booklet.pdf")) as pdf:
        pdf.select(pages)
        pdf.save(path, garbage=3, **options)
    return path


def originals_in(files, packs):
    """Each original's type and files, by its document's name, as a reader puts them together."""

    def read(sha256):
        return bytes(files[f"packs/{sha256[:2]}/{sha256[2:16]}.bin"])

    found = {}
    for pack in packs:
        listing = json.loads(zlib.decompress(read(pack["edition"]["sha256"])))
        stream = b"".join(read(piece[0]) for piece in listing["later"].get("originals", []))
        assert len(stream) == pack.get("originalBytes", 0)
        for run in listing["printed"]:
            if original := listing.get("originals", {}).get(run["sha256"]):
                contents = [stream[start:stop] for start, stop in original["files"]]
                found[run["name"]] = (original["type"], contents)
    return found


def published(site):
    return originals_in(site.files, json.loads(site.files["site.json"])["packs"])


@pytest.fixture(scope="module")
def indexed_folder(tmp_path_factory):
    """A folder with two PDFs that are in its pack, and one that is not."""
    folder = tmp_path_factory.mktemp("indexed_folder")
    indexed = [write_pdf(folder / f"{name}.pdf", [n]) for n, name in enumerate(["a", "b"], 3)]
    write_pdf(folder / "private.pdf", [7])
    index(indexed).save(folder / "books.pack")
    return folder


@pytest.fixture
def folder(indexed_folder, tmp_path):
    return shutil.copytree(indexed_folder, tmp_path / "indexed_folder")


def test_a_folder_gives_only_what_was_indexed_until_a_rebuild_without_it(folder, capsys):
    out, pdf = folder / "public", (folder / "a.pdf").read_bytes()
    command = ["site", str(folder / "books.pack"), "-o", str(out)]

    def contents():
        return [path.read_bytes() for path in out.glob("packs/*/*")]

    (folder / "a.pdf").rename(folder / "renamed.pdf")
    (folder / "b.pdf").unlink()
    (folder / "empty.pdf").touch()
    assert main([*command, "--originals", str(folder)]) == 0
    said = capsys.readouterr().out
    assert "publishes the whole file of a.pdf: anyone" in said
    assert "hidden text, comments, attachments and metadata" in said
    assert "No original was given for b.pdf" in said
    assert [content for content in contents() if content.startswith(b"%PDF")] == [pdf]

    assert main(command) == 0
    assert "The originals were removed" in capsys.readouterr().out
    assert not any(content.startswith(b"%PDF") for content in contents())
    assert main(command) == 0
    assert "original" not in capsys.readouterr().out


def test_a_wrong_path_is_refused_with_its_cause(folder, tmp_path, capsys):
    def refusal(path):
        with pytest.raises(ParagraphError) as caught:
            build_site([folder / "books.pack"], original_paths=[path])
        return str(caught.value).removeprefix(f"{folder}{os.sep}")

    assert refusal(folder / "private.pdf").startswith("private.pdf: no document of the packs")
    assert refusal(folder / "gone.pdf").startswith("gone.pdf: cannot be read")
    (folder / "other").mkdir()
    assert refusal(folder / "other").startswith("other: the folder holds no PDF or image")
    shutil.copy(folder / "private.pdf", folder / "other")
    assert refusal(folder / "other").startswith("other: no document of the packs")
    shutil.copy(folder / "private.pdf", folder / "b.pdf")
    for path in (folder / "b.pdf", folder):
        assert refusal(path).startswith("b.pdf: is not the file that was indexed as b.pdf")
    search = ["serve", str(folder / "books.pack"), "--search", "--originals", str(folder)]
    assert main(search) != 0
    assert main(["site", str(folder / "books.pack"), "-o", str(tmp_path), "--originals="]) != 0
    assert "the name is empty" in capsys.readouterr().err


def test_an_earlier_edition_is_never_published(folder):
    old, pack = shutil.copy(folder / "a.pdf", folder / "old.pdf"), folder / "a.pack"
    command = ["index", str(folder / "a.pdf"), "-o", str(pack), "--keep-earlier"]
    assert main(command) == 0
    new = write_pdf(folder / "a.pdf", [5]).read_bytes()
    assert main(command) == 0
    assert any(document.earlier for document in Store.open(pack).documents)
    site = build_site([pack], original_paths=[folder])
    assert published(site) == {"a.pdf": ("application/pdf", [new])}
    with pytest.raises(ParagraphError, match=r"is an earlier edition of a\.pdf"):
        build_site([pack], original_paths=[old])


@pytest.mark.filterwarnings("ignore:.*needs a password")
def test_a_file_whose_words_were_withheld_must_be_named(folder):
    lock = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": "tide", "owner_pw": "tide"}
    locked = write_pdf(folder / "locked.pdf", [6], **lock)
    index([locked], password="tide").save(folder / "locked.pack")
    index([folder / "private.pdf"], text=False).save(folder / "wordless.pack")
    packs = sorted(folder.glob("*.pack"))
    site = build_site(packs, original_paths=[folder])
    assert published(site).keys() == {"a.pdf", "b.pdf"}
    assert site.notices[-1].startswith("Not published, since the pack keeps back the words")

    site = build_site(packs, original_paths=[folder, locked, folder / "private.pdf"])
    assert published(site)["locked.pdf"][1] == [locked.read_bytes()]
    assert site.notices[1].startswith("The words of locked.pdf, private.pdf were kept out")
    assert site.notices[2].startswith("Readers will be asked for the password of locked.pdf.")


def test_pictures_lose_their_metadata_and_become_what_browsers_show(tmp_path):
    pages = [Image.new("RGB", (300, 200), colour) for colour in ("red", "blue")]
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "Secret Name"
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSMapDatum] = "Secret Place"
    pages[0].save(tmp_path / "photo.jpg", exif=exif)
    pages[0].save(tmp_path / "scan.tif", save_all=True, append_images=pages[1:], artist="Secret")
    assert all(b"Secret" in path.read_bytes() for path in tmp_path.iterdir())
    index([tmp_path]).save(tmp_path / "pictures.pack")
    found = published(build_site([tmp_path / "pictures.pack"], original_paths=[tmp_path]))
    assert {kind for kind, _ in found.values()} == {"image/jpeg"}
    assert not any(b"Secret" in file for _, files in found.values() for file in files)
    photo = Image.open(io.BytesIO(found["photo.jpg"][1][0]))
    assert dict(photo.getexif()) == {ExifTags.Base.Orientation: 6}
    colours = [Image.open(io.BytesIO(file)).getpixel((9, 9)) for file in found["scan.tif"][1]]
    assert [colour.index(max(colour)) for colour in colours] == [0, 2]


def test_a_file_that_changes_is_served_from_a_copy_and_is_never_written(folder):
    pack, pdf = folder / "books.pack", (folder / "a.pdf").read_bytes()
    served = build_site([pack], original_paths=[folder], copy_inputs=True)
    written = build_site([pack], original_paths=[folder])
    shutil.copy(folder / "private.pdf", folder / "a.pdf")
    assert published(served)["a.pdf"][1] == [pdf]
    with pytest.raises(ParagraphError, match="changed while the site was being made"):
        published(written)


@pytest.mark.parametrize("seed", range(5))
def test_the_page_trees_copy_has_every_node_wherever_it_lies(seed):
    draw, data, nodes = random.Random(seed), b"%PDF-1.4\n", []
    for number in range(1, 20):
        # Some lie across the megabytes that are searched at a time.
        gap = (-len(data) - draw.randrange(200)) % 2**20 if number % 4 else draw.randrange(9000)
        data += bytes(gap)
        node = b"%d 0 obj<</A(%b)/Type /Page>>endobj" % (number, bytes(draw.randrange(150)))
        nodes.append(range(len(data), len(data) + len(node)))
        data += node
    data += bytes(2 * BLOCK)
    tree = copy_page_tree_blocks(Section(data))
    records = [tree[at : at + 4 + BLOCK] for at in range(0, len(tree), 4 + BLOCK)]
    blocks = {int.from_bytes(record[:4]): record[4:] for record in records}
    assert all(block == data[n * BLOCK : (n + 1) * BLOCK] for n, block in blocks.items())
    assert {at // BLOCK for node in nodes for at in node} <= blocks.keys()
    assert len(blocks) <= 2 * len(nodes)
    assert copy_page_tree_blocks(Section(b"1 0 obj<</Type/Page>>endobj" * 9999)) == b""


@pytest.mark.parametrize("max_files", [100, 30])
def test_a_large_file_is_cut_within_the_hosts_limits(indexed_folder, max_files):
    store, data = (
        Store.open(indexed_folder / "books.pack"),
        random.Random(1).randbytes(27 << 20),
    )
    originals, files = {store.documents[1].sha256: Original("application/pdf", [Section(data)])}, {}
    packs = cut_packs({"books": store}, files.__setitem__, max_files, originals)
    assert originals_in(files, packs) == {"b.pdf": ("application/pdf", [data])}
    assert len(files) <= max_files
    assert max(map(len, files.values())) <= (ORIGINAL_PIECE if max_files == 100 else MAX_PIECE)
