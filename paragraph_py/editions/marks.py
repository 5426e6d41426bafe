"""Anchoring a reader's marks, and placing them in another edition: for the app and for export.

Marks are plain values here, as a marks file has them.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from paragraph_py.content.words import Rect, bounding_rect, join_words, line_rects
from paragraph_py.editions.anchor import Anchor, Location, Selector
from paragraph_py.editions.anchor_json import MAX_TEXT, Json, anchor_json, read_anchor
from paragraph_py.editions.edition import Edition, EditionPage, inside
from paragraph_py.editions.locating import describe, is_related, locate
from paragraph_py.editions.text import fold_text, tokenize

# Strokes this close, in time and as a share of the page's width, are one piece of writing.
WRITING_PAUSE, WRITING_REACH = timedelta(seconds=30), 0.1
STRAY_WORDS = 0.25  # of those under a drawing may be new to it, such as one that was corrected


def at_original_place(mark: Json) -> Json:
    """A mark in the place where it was made, which is the place that its anchor describes."""
    made = mark.get("anchor", {}).get("made")
    return mark | {"sha256": ""} | made if made else mark


def _rects(mark: Json) -> list[Rect]:
    if mark["kind"] != "ink":
        return [*map(tuple, mark["rects"])]
    points = np.array(mark["points"], np.float64)
    return [(*points.min(axis=0).tolist(), *points.max(axis=0).tolist())]


def _is_on_words(mark: Json) -> bool:
    """Whether a mark is fitted to its words. A drawing or a pinned note keeps its shape instead."""
    return mark["kind"] != "ink" and (mark["kind"] != "note" or bool(mark.get("quote")))


def _tokens(page: EditionPage, rects: Sequence[Rect]) -> list[str]:
    tokens = tokenize(page.text.folded)
    return [tokens[at] for at in page.tokens_under(rects)]


def _continues(before: Json, stroke: Json) -> bool:
    if not before["kind"] == stroke["kind"] == "ink":
        return False
    [a], [b] = (np.reshape(_rects(each), (1, 2, 2)) for each in (before, stroke))
    gap = np.hypot(*(b.mean(axis=0).clip(*a) - b.mean(axis=0)))
    first, second = (
        datetime.fromisoformat(each["created"]).timestamp() for each in (before, stroke)
    )
    is_soon = abs(second - first) < WRITING_PAUSE.total_seconds()
    return is_soon and bool(gap < WRITING_REACH * stroke["size"][0])


def anchor_marks(edition: Edition, page: int, marks: Sequence[Json]) -> dict[str, Json]:
    """Anchor those of a page's marks that have no anchor, or one of the first release.

    Strokes of one piece of writing share an anchor, so that moved text cannot pull them apart.

    Args:
        edition: in which the marks were made; all of it, or the pages around theirs.
        page: its place in `edition.pages`.
        marks: oldest first.

    Returns:
        The new anchors, by their marks' ids.
    """
    own, anchors = edition.pages[page], {}
    last: Json | None = None
    for mark in map(at_original_place, marks):
        old = mark.get("anchor", {})
        if "details" not in old:
            rects = _rects(mark)
            if last and _continues(last, mark):
                anchor = read_anchor(last["anchor"], own.number, own.size)
            else:
                under = own.tokens_under(rects)
                # Only some words of each line are under a drawing, so they are not one quote.
                is_run = _is_on_words(mark) or (under and under[-1] - under[0] < len(under))
                anchor = describe(edition, page, bounding_rect(rects), under if is_run else ())
            covered = " ".join(_tokens(own, rects)) if own.packed_words else None
            new = anchor_json(replace(anchor, covered=covered))
            anchors[mark["id"]] = new | ({"made": old["made"]} if "made" in old else {})
        last = mark | {"anchor": anchors.get(mark["id"], old)}
    return anchors


def anchor_of(mark: Json) -> Anchor | None:
    """A mark's anchor. One from another program may have only a quote, or nothing."""
    mark = at_original_place(mark)
    size = mark["size"][0], mark["size"][1]
    if "anchor" in mark:
        return read_anchor(mark["anchor"], mark["page"], size)
    words = fold_text(mark.get("quote", "")) if _is_on_words(mark) else ""
    return Anchor(Selector(mark["page"], "", words, "", _rects(mark)[0]), size) if words else None


def belongs_to_document(mark: Json, edition: Edition, *, same_name: bool) -> bool:
    """Whether a mark seems to have been made on another edition of this document."""
    anchor = anchor_of(mark) if "anchor" in mark else None
    return is_related(anchor, edition, same_name=same_name) if anchor else same_name


def _on_words(mark: Json, page: EditionPage, location: Location) -> Json:
    words = page.words_of(location.tokens)
    rects: Sequence[Rect] = line_rects(page.words[at] for at in words)
    # Another program fits its rectangles to words in its own way, which stands if it still can.
    if "anchor" not in mark and page.tokens_under(_rects(mark)) == list(location.tokens):
        rects = _rects(mark)
    shape: Json = {"rects": [*map(list, rects)]}
    if location.corrected:
        shape["corrected"] = " ".join(join_words(page.words, words).split())[: MAX_TEXT // 2]
    return shape


def _moved(mark: Json, anchor: Anchor, page: EditionPage, location: Location) -> Json | None:
    """A mark's shape, carried along whole; None if it would be off the page or on other words."""
    key = "points" if mark["kind"] == "ink" else "rects"
    shape: Json = {key: location.move(np.array(mark[key], np.float64)).tolist()}
    if mark["kind"] == "ink":
        shape["width"] = mark["width"] * location.scale
    rects = _rects(mark | shape)
    if not inside(
        np.reshape(bounding_rect(rects), (1, 2, 2)).mean(axis=1), [(0, 0, *page.size)]
    ).all():
        return None
    # An anchor of the first release knows of just one word under it, which may now be shorter.
    known = anchor.quote.words if anchor.covered is None and location.corrected else anchor.covered
    if known is not None:
        covered, tokens = set(known.split()), tokenize(page.text.folded)
        own = location.tokens if covered else ()
        under = page.tokens_under(rects)
        stray = [at for at in under if tokens[at] not in covered and at not in own]
        if len(stray) > STRAY_WORDS * len(under):
            return None
    return shape


def place_mark(mark: Json, edition: Edition) -> Json | None:
    """Where a mark of another edition belongs in this one, or None if it has no place.

    Returns:
        Its `page`, `label` and `size`; its `rects`, or `points` and `width`; and as `corrected`
        its words, if they have changed.
    """
    mark = at_original_place(mark)
    if not (anchor := anchor_of(mark)):
        return None
    rects = _rects(mark)
    middle = np.reshape(anchor.quote.box, (1, 2, 2)).mean(axis=1)
    on_words = _is_on_words(mark) and bool(inside(middle, rects)[0])
    if not (location := locate(anchor, bounding_rect(rects), edition, on_words=on_words)):
        return None
    page = edition.pages[location.page]
    if on_words and location.tokens:
        shape: Json | None = _on_words(mark, page, location)
    else:
        shape = _moved(mark, anchor, page, location)
    return shape and {"page": page.number, "label": page.label, "size": list(page.size)} | shape
