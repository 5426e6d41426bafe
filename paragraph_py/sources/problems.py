"""The errors, warnings and messages about input files that go beyond a plain `SourceError`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from paragraph_py.errors import SourceError

# These are shared with the studio, which decodes images without Pillow.
NOT_A_DOCUMENT = "not a PDF or an image that can be read; save it as PDF, JPEG or PNG"
NOT_AN_IMAGE = "not an image that can be read; save it as JPEG or PNG"
DAMAGED_IMAGE = "the image is damaged or cut short; save or copy it again"
MAX_LISTED = 5  # pages or fonts in one message


class PasswordError(SourceError):
    """A PDF's password is missing or wrong. The caller may ask for it, and try again."""

    @classmethod
    def of(cls, path: Path, *, tried: bool) -> PasswordError:
        """Return the error for a PDF. `tried` is whether a password was given."""
        cause = "the password is wrong" if tried else "the PDF needs a password"
        return cls(f"{path}: {cause}; give it with --password (in Python, password=).")


class TextWithheldWarning(UserWarning):
    """A PDF was indexed without its words and links, because it needs a password."""

    @classmethod
    def of(cls, path: Path) -> TextWithheldWarning:
        """Return the warning for a PDF."""
        return cls(
            f"{path}: the PDF needs a password and a pack has none, so its words and links are "
            "left out; to publish them, index it with --text (in Python, text=True)."
        )


class SkippedFilesWarning(UserWarning):
    """A folder holds documents without fixed pages, such as Word's, which were skipped."""


class FontWarning(UserWarning):
    """A PDF was indexed without some of its text, because a font is missing."""

    @classmethod
    def of(cls, name: str | Path, missing: Mapping[int, Sequence[str]]) -> FontWarning:
        """Return the warning for a document, from its missing fonts by page, counted from 1."""
        pages = _format_list("page", [str(page) for page in sorted(missing)])
        fonts = _format_list("font", sorted({font for fonts in missing.values() for font in fonts}))
        return cls(
            f"{name}: text on {pages} cannot be drawn without {fonts}, and will not be "
            "recognised; export the PDF with its fonts embedded, and index it again."
        )


def no_text_message(name: str, pages: Sequence[int]) -> str:
    """Return the notice for a document's pages, counted from 1, that have no usable text."""
    listed = _format_list("page", [*map(str, pages)])
    return (
        f"{name}: there is no usable text on {listed}, as in a scan "
        "with no OCR or in fonts that do not name their letters; for readers to copy, hear and "
        "search it, run the PDF through OCRmyPDF (`ocrmypdf --force-ocr`), and index that."
    )


def too_many_pages_error(path: Path, limit: int) -> SourceError:
    """Return the error for a document with more than `limit` pages."""
    return SourceError(f"{path}: the document has over {limit:,} pages; split it into parts.")


def _format_list(noun: str, items: Sequence[str]) -> str:
    more = f" and {len(items) - MAX_LISTED:,} more" if len(items) > MAX_LISTED else ""
    return f"{noun}{'s' if len(items) > 1 else ''} {', '.join(items[:MAX_LISTED])}{more}"
