"""The demo's site: the sample booklet's pack, with its PDF and pictures of its pages."""

import io
from pathlib import Path

import pypdfium2

from paragraph_py import index
from paragraph_py.content.hotspot_file import apply_hotspot_file
from paragraph_py.hosting.assets import asset, read_json
from paragraph_py.hosting.originals import Originals
from paragraph_py.hosting.site import Sample, assemble_site
from paragraph_py.site.files import Site

# A page's picture stands in for paper, so its print must stay sharp when a part fills the frame.
PAGE_HEIGHT_PIXELS = 1800
JPEG_QUALITY = 82


def build_demo() -> Site:
    """Index the sample booklet, and return its site."""
    pdf = asset("sample/booklet.pdf")
    # At fine detail, so that the pen can be tried.
    pack = index([pdf], detail="fine")
    store = apply_hotspot_file(pack.store, asset("sample/hotspots.json")).store
    sample, originals = _render_sample(pdf, pack.documents[0].title), Originals([pdf], [store])
    return assemble_site({"sample": store}, sample=sample, originals=originals.prepare())


def _render_sample(pdf: Path, title: str) -> Sample:
    """Render each page as a JPEG, for the simulated camera to look at."""
    pdf_url = f"sample/{pdf.name}"
    files, pages = {pdf_url: pdf.read_bytes()}, []
    with pypdfium2.PdfDocument(pdf) as document:
        for number, page in enumerate(document, start=1):
            image = page.render(scale=PAGE_HEIGHT_PIXELS / page.get_height()).to_pil()
            jpeg, url = io.BytesIO(), f"sample/{number:02}.jpg"
            image.save(jpeg, "JPEG", quality=JPEG_QUALITY)
            files[url] = jpeg.getvalue()
            label = document.get_page_label(number - 1) or str(number)
            pages.append(
                {"image": url, "label": label, "width": image.width, "height": image.height}
            )
    manifest = {"title": title, "pdf": pdf_url, "pages": pages}
    return Sample(files, manifest, read_json("sample/notices.json"))
