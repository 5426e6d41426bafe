"""A QR code of a site's address, to print."""

import io
from pathlib import Path
from urllib.parse import urlsplit

import segno

from paragraph_py.errors import ParagraphError

SIDE_MM = 50  # with its blank border; a phone reads it from an arm's length
PNG_DPI = 600
MAX_CHARACTERS = 500  # beyond this, the code's squares are too small at that size
# By format: millimetres, points or pixels.
UNITS_PER_MM = {"svg": 1, "pdf": 72 / 25.4, "png": PNG_DPI / 25.4}


def _is_https_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    is_printable = text.isprintable() and " " not in text and len(text.encode()) <= MAX_CHARACTERS
    return is_printable and parts.scheme == "https" and bool(parts.hostname)


def write_qr(address: str, path: Path) -> None:
    """Write a new SVG, PDF or PNG file, according to the suffix of `path`."""
    if not _is_https_address(address):
        raise ParagraphError(
            f"{address!r:.80}: a phone's camera works only on an https:// address. Give the "
            f"site's whole address, with no spaces, in {MAX_CHARACTERS} characters at most."
        )
    kind = path.suffix.lower().removeprefix(".")
    if kind not in UNITS_PER_MM:
        raise ParagraphError(
            f"{path}: not a kind of file that this writes. Use .svg, .pdf or .png."
        )
    # Level M survives a crease or a smudge.
    code, content = segno.make_qr(address, error="m", encoding="utf-8"), io.BytesIO()
    scale = SIDE_MM * UNITS_PER_MM[kind] / code.symbol_size()[0]
    if kind == "png":
        code.save(content, kind=kind, scale=round(scale), dpi=PNG_DPI)
    elif kind == "svg":
        code.save(content, kind=kind, scale=scale, unit="mm", light="white", title=address)
    else:
        code.save(content, kind=kind, scale=scale)
    try:
        # Never over another file, which could be the document itself.
        with path.open("xb") as file:
            file.write(content.getvalue())
    except OSError as error:
        raise ParagraphError(
            f"{path}: cannot be written ({error.strerror}). Choose another name."
        ) from error
