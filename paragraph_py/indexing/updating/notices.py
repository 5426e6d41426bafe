"""What a publisher is told after a pack has been updated."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from paragraph_py.editions.earlier import consecutive_ranges
from paragraph_py.indexing.updating.hotspots import HotspotEntry

MAX_LISTED = 20  # hotspots, ranges of pages or documents in one message


class PackWarning(UserWarning):
    """A pack was changed as asked, and there is something that its publisher should know."""


def _format_list(items: Sequence[str]) -> str:
    more = f" and {len(items) - MAX_LISTED:,} more" if len(items) > MAX_LISTED else ""
    return ", ".join(items[:MAX_LISTED]) + more


def _format_pages(numbers: Iterable[int]) -> str:
    """Return text such as "page 2" or "pages 2, 5-9"."""
    ranges = consecutive_ranges(set(numbers))
    spans = [f"{each[0]}-{each[-1]}" if len(each) > 1 else str(each[0]) for each in ranges]
    return f"{'pages' if sum(map(len, ranges)) > 1 else 'page'} {_format_list(spans)}"


def unplaced_notice(pack: Path, entries: Sequence[HotspotEntry], saved: Path) -> str:
    """Return the notice for hotspots that the new pack has no place for."""
    names = [f"“{e['title']:.60}” ({e['document']}, page {e['page']})" for e in entries]
    return (
        f"{pack}: the new pack has no place for {len(names):,} of its hotspots: "
        f"{_format_list(names)}; they are saved in {saved}, to be placed again."
    )


def damaged_notice(pack: Path, saved: Path) -> str:
    """Return the notice for an old pack that could not be read in full."""
    return (
        f"{pack}: could not all be read, so hotspots or earlier pages may be missing from the new "
        f"pack; the old file is kept as {saved}."
    )


def corrected_notice(document: str, page_numbers: Iterable[int]) -> str:
    """Return the notice for pages on which the words under a hotspot have changed."""
    return (
        f"{document}: the print changed under hotspots on {_format_pages(page_numbers)}; check "
        "them in the studio, or with `paragraph hotspots`."
    )


def outdated_notice(pack: Path, page_numbers: Mapping[str, Iterable[int]], *, kept: bool) -> str:
    """Return the notice for old pages, by document, that the new editions change or drop."""
    pages = _format_list([f"{_format_pages(n)} of {name}" for name, n in page_numbers.items()])
    if kept:
        return f"{pack}: kept {pages}, so that printed copies still scan."
    return (
        f"{pack}: on copies already printed, {pages} may stop scanning; to keep such pages, index "
        "the new version over the earlier pack with --keep-earlier."
    )
