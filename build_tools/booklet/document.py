"""Lay the pages out on paper, with running heads, labels and bookmarks."""

from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from reportlab.lib.pagesizes import A4
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from .blocks import make_blocks
from .errors import BookletError
from .theme import COLOURS, SANS, SANS_BOLD, register_fonts

TITLE = "Wrenmouth: a visitor’s guide"
SOURCE = Path(__file__).resolve().parents[2] / "static" / "booklet"

# Letter is 18 mm shorter than A4 and printers lose about 5 mm an edge, so ink stays 14 mm in.
LEFT, RIGHT = 18 * mm, A4[0] - 18 * mm
HEAD_BASELINE, FOOT_BASELINE = A4[1] - 18 * mm, 15.5 * mm
TOP, BOTTOM = HEAD_BASELINE - 3 * mm, FOOT_BASELINE + 9 * mm
FOOT_RULE = FOOT_BASELINE + 4.5 * mm
MARGIN_TYPE_SIZE = 9  # points
HEAD_TRACKING = 1.4  # points between capitals
MAX_STRETCH = 3 * mm  # added to a gap so that pages end level; more would look like a hole


def build_booklet(out_pdf: Path, source: Path = SOURCE) -> None:
    """Write the booklet to `out_pdf`, which is untouched if the source has a fault."""
    pages = sorted((source / "pages").glob("*.xml"))
    if not pages:
        raise BookletError(f"{source / 'pages'} holds no pages")
    register_fonts()
    # `invariant` fixes the date and the file's ID, so that builds are identical.
    canvas = Canvas(
        str(out_pdf),
        pagesize=A4,
        invariant=True,
        initialFontName=SANS,  # type: ignore[arg-type]  # the stubs take it for a number
        lang="en-GB",
    )
    canvas.setTitle(TITLE)
    canvas.setAuthor("pARagraph")
    canvas.setCreator("pARagraph")
    canvas.setSubject("A sample booklet about an invented town")
    canvas.addPageLabel(0, prefix="Cover")
    canvas.addPageLabel(1, style="ARABIC", start=1)
    for number, path in enumerate(pages):
        try:
            _draw_page(canvas, path, number, source / "pictures")
        except (BookletError, ElementTree.ParseError) as error:
            raise BookletError(f"{path.name}: {error}") from error
    out_pdf.write_bytes(canvas.getpdfdata())  # type: ignore[no-untyped-call]


def _draw_page(canvas: Canvas, path: Path, number: int, pictures: Path) -> None:
    page = ElementTree.parse(path).getroot()
    section = page.attrib["section"]
    anchor = path.stem.partition("-")[2]
    canvas.bookmarkPage(anchor)
    canvas.addOutlineEntry(section, anchor)
    is_plate = page.tag == "plate"
    if not is_plate:
        _draw_header(canvas, section)
    _draw_stack(canvas, make_blocks(page, RIGHT - LEFT, pictures))
    if number and not is_plate:
        _draw_footer(canvas, number)
    canvas.showPage()


def _draw_stack(canvas: Canvas, stack: list[Flowable]) -> None:
    """Draw blocks from the top down, sharing any spare height between the gaps."""
    heights = [block.wrapOn(canvas, RIGHT - LEFT, TOP - BOTTOM)[1] for block in stack]
    gaps = [max(above.getSpaceAfter(), below.getSpaceBefore()) for above, below in pairwise(stack)]
    spare = TOP - BOTTOM - sum(heights) - sum(gaps)
    if spare < 0:
        raise BookletError(f"the page overflows by {-spare / mm:.1f} mm; shorten it")
    stretch = min(spare / max(len(gaps), 1), MAX_STRETCH)
    y = TOP
    for block, height, gap in zip(stack, heights, [*gaps, 0], strict=True):
        block.drawOn(canvas, LEFT, y - height)
        y -= height + gap + stretch


def _draw_header(canvas: Canvas, section: str) -> None:
    canvas.setFont(SANS_BOLD, MARGIN_TYPE_SIZE)
    canvas.setFillColor(COLOURS["brick"])
    canvas.drawString(LEFT, HEAD_BASELINE, section.upper(), charSpace=HEAD_TRACKING)


def _draw_footer(canvas: Canvas, number: int) -> None:
    canvas.setStrokeColor(COLOURS["stone"])
    canvas.line(LEFT, FOOT_RULE, RIGHT, FOOT_RULE)
    canvas.setFillColor(COLOURS["slate"])
    canvas.setFont(SANS, MARGIN_TYPE_SIZE)
    canvas.drawString(LEFT, FOOT_BASELINE, TITLE)
    canvas.setFont(SANS_BOLD, MARGIN_TYPE_SIZE)
    canvas.drawRightString(RIGHT, FOOT_BASELINE, str(number))
