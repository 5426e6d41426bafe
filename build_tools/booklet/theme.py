"""The booklet's colours, fonts and text styles. Type sizes and spaces are in points."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from svglib.fonts import register_font

PALETTE = {
    "ink": "#172c3f",
    "slate": "#51677a",
    "sea": "#23707f",
    "wave": "#6fb3b8",
    "shoal": "#b4dad8",
    "sky": "#e3f1f0",
    "brick": "#b8462e",
    "rose": "#eab09a",
    "ochre": "#eab34f",
    "stone": "#dcc9a3",
    "sand": "#faf1dc",
    "wood": "#8a5f40",
    "moss": "#55805a",
    "leaf": "#bcd19c",
    "white": "#ffffff",
}
COLOURS = {name: HexColor(code) for name, code in PALETTE.items()}

SERIF = "SourceSerifPro-Regular"
SERIF_BOLD = "SourceSerifPro-Bold"
SERIF_ITALIC = "SourceSerifPro-It"
SANS = "SourceSansPro-Regular"
SANS_BOLD = "SourceSansPro-Bold"
SANS_ITALIC = "SourceSansPro-It"
# Family: its package, then its regular, bold and italic faces.
FAMILIES = {
    "Source Serif Pro": ("font_source_serif_pro", SERIF, SERIF_BOLD, SERIF_ITALIC),
    "Source Sans Pro": ("font_source_sans_pro", SANS, SANS_BOLD, SANS_ITALIC),
}


def _style(font: str, size: float, leading: float, colour: str, **more: Any) -> ParagraphStyle:
    return ParagraphStyle(
        font, fontName=font, fontSize=size, leading=leading, textColor=COLOURS[colour], **more
    )


TEXT_STYLES = {
    "title": _style(SERIF_BOLD, 76, 88, "ink"),
    "h1": _style(SERIF_BOLD, 31, 37, "ink", spaceAfter=5),
    "h2": _style(SANS_BOLD, 13, 16, "brick", spaceBefore=10, spaceAfter=3),
    "lead": _style(SERIF_ITALIC, 14, 19, "sea", spaceAfter=10),
    "p": _style(SERIF, 11, 15.5, "ink", spaceAfter=7),
    "caption": _style(SANS_ITALIC, 9.5, 12, "slate", spaceAfter=9),
}
CELL = _style(SANS, 10.5, 13.5, "ink")
HEAD_CELL = _style(SANS_BOLD, 10.5, 13.5, "sea")


def _font_folder(package: str) -> Path:
    return Path(str(files(package))) / "files"


def font_licences() -> dict[str, Path]:
    """Return the licence file of each embedded font family."""
    return {
        family: _font_folder(package) / "LICENSE.txt" for family, (package, *_) in FAMILIES.items()
    }


def register_fonts() -> None:
    """Make the faces available to paragraphs, and by the same names to SVG text."""
    for package, regular, bold, italic in FAMILIES.values():
        for face in (regular, bold, italic):
            register_font(face, str(_font_folder(package) / f"{face}.ttf"), rlgFontName=face)
        pdfmetrics.registerFontFamily(regular, normal=regular, bold=bold, italic=italic)
