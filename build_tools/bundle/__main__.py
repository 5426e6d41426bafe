"""Bring paragraph_py/hosting/bundled/ up to date: `python -m bundle`, in build_tools/."""

import json
import sys
from pathlib import Path

from filelock import FileLock

from bundle import app, downloads, runtime
from bundle.licences import licence_texts
from bundle.stages import BUILD_TOOLS, CACHE, ROOT, cached_stage, read_tree

BUNDLED = ROOT / "paragraph_py" / "hosting" / "bundled"
SELF_TEST_PAGE = 4  # of the booklet, from 1


def build_sample() -> Path:
    """Build the sample booklet, its hotspots and the licences of its fonts."""

    def make(out: Path) -> None:
        from booklet import build_booklet, build_hotspots, font_licences

        build_booklet(out / "booklet.pdf")
        build_hotspots(out)
        fonts = {family: path.read_text("utf-8") for family, path in font_licences().items()}
        (out / "notices.json").write_text(json.dumps(fonts), "utf-8")

    return cached_stage("sample", [BUILD_TOOLS / "booklet", ROOT / "static" / "booklet"], make)


def build_self_test(sample: Path) -> Path:
    """Build a picture of a page and its pack, which every site's self-test must recognise."""

    def make(out: Path) -> None:
        import pypdfium2 as pdfium

        sys.path.insert(0, str(ROOT))
        from paragraph_py import index

        page = pdfium.PdfDocument(sample / "booklet.pdf")[SELF_TEST_PAGE - 1]
        picture = page.render(scale=1.5, grayscale=True).to_pil()
        picture.save(out / "selftest.jpg", quality=35, optimize=True)
        index(out / "selftest.jpg").save(out / "selftest.bin")

    engine = (ROOT / "paragraph_py" / name for name in ("features", "indexing", "pack"))
    return cached_stage("selftest", [sample, *engine], make)


def sync_folder(files: dict[str, bytes], folder: Path) -> None:
    """Make `folder` hold exactly `files`, leaving alone those that are already right."""
    present = read_tree(folder)
    for name in present.keys() - files.keys():
        (folder / name).unlink()
    for name, content in files.items():
        if present.get(name) != content:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def main() -> None:
    node, wheels = downloads.node_packages(), downloads.wasm_wheels()
    sample = build_sample()
    folders = {
        "app": app.build(node) | read_tree(build_self_test(sample)),
        "runtime": runtime.build(node, wheels),
        "distributions": downloads.wheel_metadata(wheels),
        "sample": read_tree(sample),
    }
    files = {f"{top}/{name}": data for top in folders for name, data in folders[top].items()}
    files["notices.json"] = json.dumps(licence_texts(node)).encode()
    sync_folder(files, BUNDLED)


if __name__ == "__main__":
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"):
        main()
