"""What can be wrong with a file, beyond a plain `SourceError`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from paragraph_py.errors import SourceError

# Causes and remedies that the studio gives too, though it decodes images without Pillow.
NOT_A_DOCUMENT = "not a PDF or an image that can be read; save it as PDF, JPEG or PNG"
NOT_AN_IMAGE = "not an image that can be read; save it as JPEG or PNG"
DAMAGED_IMAGE = "the image is damaged or cut short; save or copy it again"
MAX_LISTED = 5  # pages or fonts in one line


class PasswordError(SourceError):
    """A PDF needs a password, or another one: ask, and open it again."""

    @classmethod
    def of(cls, path: Path, *, tried: bool) -> PasswordError:
        """The error for a PDF, which was or was not given a password."""
        cause = "the password is wrong" if tried else "the PDF needs a password"
        return cls(f"{path}: {cause}; give it with --password (in Python, password=).")


class TextWithheldWarning(UserWarning):
    """A PDF was indexed without its words and links, because it needs a password."""

    @classmethod
    def of(cls, path: Path) -> TextWithheldWarning:
        """The warning for a PDF."""
        return cls(
            f"{path}: the PDF needs a password and a pack has none, so its words and links are "
            "left out; to publish them, index it with --text (in Python, text=True)."
        )


class SkippedFilesWarning(UserWarning):
    """A folder holds documents of kinds that have no fixed pages, which were passed over."""


class FontWarning(UserWarning):
    """A PDF was indexed without some of its text, for want of a font."""

    @classmethod
    def of(cls, name: str | Path, missing: Mapping[int, Sequence[str]]) -> FontWarning:
        """The warning for a document, from the `missing_fonts` of its pages, counted from 1."""
        pages = _listed("page", [str(page) for page in sorted(missing)])
        fonts = _listed("font", sorted({font for fonts in missing.values() for font in fonts}))
        return cls(
            f"{name}: text on {pages} cannot be drawn for want of {fonts}, and will not be "
            "recognised; export the PDF with its fonts embedded, and index it again."
        )


def no_text_message(name: str, pages: Sequence[int]) -> str:
    """What to say of a document's pages, counted from 1, that have no usable text."""
    return (
        f"{name}: there is no usable text on {_listed('page', [*map(str, pages)])}, as in a scan "
        "with no OCR or in fonts that do not name their letters; for readers to copy, hear and "
        "search it, run the PDF through OCRmyPDF (`ocrmypdf --force-ocr`), and index that."
    )


def too_many_pages_error(path: Path, limit: int) -> SourceError:
    """The error for a document past the limit of its kind."""
    return SourceError(f"{path}: the document has over {limit:,} pages; split it into parts.")


def _listed(noun: str, items: Sequence[str]) -> str:
    more = f" and {len(items) - MAX_LISTED:,} more" if len(items) > MAX_LISTED else ""
    return f"{noun}{'s' if len(items) > 1 else ''} {', '.join(items[:MAX_LISTED])}{more}"
