"""Anchoring a reader's marks, and placing them in another edition, for the app and for export.

Marks are JSON values here, as a marks file has them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from paragraph_py.content.words import Rect, bounding_rect, join_words, line_rects
from paragraph_py.editions.anchor import Anchor, Location, Selector
from paragraph_py.editions.anchor_json import MAX_TEXT, Json, anchor_json, read_anchor
from paragraph_py.editions.edition import Edition, EditionPage
from paragraph_py.editions.locating import is_same_document, locate_anchor, make_anchor
from paragraph_py.editions.rects import is_centre_inside
from paragraph_py.editions.text import fold_text

# Strokes this close, in time and as a share of the page's width, are one piece of writing.
WRITING_PAUSE, WRITING_REACH = timedelta(seconds=30), 0.1
MAX_NEW_WORDS = 0.25  # the share of the words under a drawing that may be new, as by a correction


def at_original_place(mark: Json) -> Json:
    """Return a mark at the place where it was made, which its anchor describes."""
    made = mark.get("anchor", {}).get("made")
    return mark | {"sha256": ""} | made if made else mark


def _mark_rects(mark: Json) -> list[Rect]:
    """Return a mark's rectangles; for ink, its bounding box."""
    if mark["kind"] != "ink":
        return [*map(tuple, mark["rects"])]
    points = np.array(mark["points"], np.float64)
    return [(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())]


def _is_on_words(mark: Json) -> bool:
    """Return whether a mark is fitted to words. A drawing or a pinned note keeps its shape."""
    return mark["kind"] != "ink" and (mark["kind"] != "note" or bool(mark.get("quote")))


def _tokens_under(page: EditionPage, rects: Sequence[Rect]) -> list[str]:
    return [page.tokens[index] for index in page.tokens_under(rects)]


def _is_same_writing(before: Json, stroke: Json) -> bool:
    """Return whether a stroke of ink continues the one before it."""
    if not before["kind"] == stroke["kind"] == "ink":
        return False
    [a], [b] = (np.reshape(_mark_rects(each), (1, 2, 2)) for each in (before, stroke))
    gap = np.hypot(*(b.mean(axis=0).clip(*a) - b.mean(axis=0)))
    first, second = (
        datetime.fromisoformat(each["created"]).timestamp() for each in (before, stroke)
    )
    is_soon = abs(second - first) < WRITING_PAUSE.total_seconds()
    return is_soon and bool(gap < WRITING_REACH * stroke["size"][0])


def anchor_marks(edition: Edition, page: int, marks: Sequence[Json]) -> dict[str, Json]:
    """Make anchors for a page's marks that have none, or have one from the first release.

    Strokes of one piece of writing share an anchor, so that moved text cannot pull them apart.

    Args:
        edition: the one in which the marks were made; all of it, or the pages around theirs.
        page: an index into `edition.pages`.
        marks: oldest first.

    Returns:
        The new anchors, by their marks' ids.
    """
    source, anchors = edition.pages[page], {}
    previous: Json | None = None
    for mark in map(at_original_place, marks):
        old = mark.get("anchor", {})
        if "details" not in old:
            rects = _mark_rects(mark)
            if previous and _is_same_writing(previous, mark):
                anchor = read_anchor(previous["anchor"], source.number, source.size)
            else:
                under = source.tokens_under(rects)
                # Only some words of each line are under a drawing, so they are not one quote.
                is_run = _is_on_words(mark) or (under and under[-1] - under[0] < len(under))
                anchor = make_anchor(edition, page, bounding_rect(rects), under if is_run else ())
            covered = " ".join(_tokens_under(source, rects)) if source.packed_words else None
            new = anchor_json(replace(anchor, covered=covered))
            anchors[mark["id"]] = new | ({"made": old["made"]} if "made" in old else {})
        previous = mark | {"anchor": anchors.get(mark["id"], old)}
    return anchors


def anchor_of(mark: Json) -> Anchor | None:
    """Return a mark's anchor. A mark from another program may have only a quote, or nothing."""
    mark = at_original_place(mark)
    size = mark["size"][0], mark["size"][1]
    if "anchor" in mark:
        return read_anchor(mark["anchor"], mark["page"], size)
    words = fold_text(mark.get("quote", "")) if _is_on_words(mark) else ""
    return (
        Anchor(Selector(mark["page"], "", words, "", _mark_rects(mark)[0]), size) if words else None
    )


def belongs_to_document(mark: Json, edition: Edition, *, same_name: bool) -> bool:
    """Return whether a mark seems to have been made on an edition of this document."""
    anchor = anchor_of(mark) if "anchor" in mark else None
    return is_same_document(anchor, edition, same_name=same_name) if anchor else same_name


def _fit_to_words(mark: Json, page: EditionPage, location: Location) -> Json:
    """Return a mark's new `rects`, and as `corrected` its words if they have changed."""
    words = page.words_of(location.tokens)
    rects: Sequence[Rect] = line_rects(page.words[index] for index in words)
    # Another program fits its rectangles to words in its own way, which is kept if it still fits.
    if "anchor" not in mark and page.tokens_under(_mark_rects(mark)) == list(location.tokens):
        rects = _mark_rects(mark)
    shape: Json = {"rects": [*map(list, rects)]}
    if location.corrected:
        shape["corrected"] = " ".join(join_words(page.words, words).split())[: MAX_TEXT // 2]
    return shape


def _move_shape(mark: Json, anchor: Anchor, page: EditionPage, location: Location) -> Json | None:
    """Return a mark's shape, moved as a whole; None if it lands off the page or on other words."""
    key = "points" if mark["kind"] == "ink" else "rects"
    shape: Json = {key: location.move(np.array(mark[key], np.float64)).tolist()}
    if mark["kind"] == "ink":
        shape["width"] = mark["width"] * location.scale
    rects = _mark_rects(mark | shape)
    if not is_centre_inside(bounding_rect(rects), [(0, 0, *page.size)]):
        return None
    # An anchor of the first release knows of just one word under it, which may now be shorter.
    known = anchor.quote.words if anchor.covered is None and location.corrected else anchor.covered
    if known is not None:
        covered, tokens = set(known.split()), page.tokens
        anchor_tokens = location.tokens if covered else ()
        under = page.tokens_under(rects)
        new_words = [
            index for index in under if tokens[index] not in covered and index not in anchor_tokens
        ]
        if len(new_words) > MAX_NEW_WORDS * len(under):
            return None
    return shape


def place_mark(mark: Json, edition: Edition) -> Json | None:
    """Return where a mark from another edition belongs in this one, or None if nowhere.

    Returns:
        Its `page`, `label` and `size`; its `rects`, or `points` and `width`; and as `corrected`
        its words, if they have changed.
    """
    mark = at_original_place(mark)
    if not (anchor := anchor_of(mark)):
        return None
    rects = _mark_rects(mark)
    on_words = _is_on_words(mark) and is_centre_inside(anchor.quote.box, rects)
    if not (location := locate_anchor(anchor, bounding_rect(rects), edition, on_words=on_words)):
        return None
    page = edition.pages[location.page]
    if on_words and location.tokens:
        shape: Json | None = _fit_to_words(mark, page, location)
    else:
        shape = _move_shape(mark, anchor, page, location)
    return shape and {"page": page.number, "label": page.label, "size": list(page.size)} | shape
