"""Extracting a PDF page's visible words, and turning its links into hotspots."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, compress, islice, zip_longest

import numpy as np

from paragraph_py.content.actions import Action, address_action, page_action
from paragraph_py.content.hotspots import (
    MAX_HOTSPOTS,
    Hotspot,
    PageHotspots,
    Size,
    pack_hotspots,
    read_rect,
)
from paragraph_py.content.validation import ContentError, strip_unprintable
from paragraph_py.content.words import Rect, bounding_rect, pack_words
from paragraph_py.geometry import Floats, Mask
from paragraph_py.sources.pdf.form_text import read_form_text
from paragraph_py.sources.pdf.links import Link, page_links
from paragraph_py.sources.pdf.printed_addresses import (
    add_scheme,
    find_printed_addresses,
    strip_punctuation,
)
from paragraph_py.sources.pdf.source import PdfSource
from paragraph_py.sources.pdf.visible_text import VisibleText, read_visible_text
from paragraph_py.sources.text.form_merging import merge_form_words
from paragraph_py.sources.text.words import Words

MAX_TITLE_LENGTH = 120  # characters of the words under a link that make its title
MAX_TITLE_LINES = 8  # of a link, from which that title is taken
MIN_COVERED = 0.4  # of a box's width and height, or a smaller link's, for it to be under the link
MIN_MATCHING_LETTERS = 3  # a hidden word this long, found in a link's address, belongs to the link
MIN_HIDDEN_IOU = 0.1  # hidden words that overlap a link less are not what it was made for


def _is_under(boxes: Floats, rects: Floats) -> Mask:
    """Return (N,) whether each of (N, 4) boxes lies under any of a link's (M, 4) rectangles."""
    a, b = boxes[:, None], rects[None]
    common = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    smaller = np.minimum(a[..., 2:] - a[..., :2], b[..., 2:] - b[..., :2])
    return np.any(np.all(common > MIN_COVERED * smaller, axis=2), axis=1)


def _iou(boxes: Floats, link: Link) -> float:
    """Return the intersection over union of a link's bounding box and that of some words."""
    if not len(boxes):
        return 0
    bounds = np.array([bounding_rect(each.tolist()) for each in (boxes, link.boxes)])
    rects = np.vstack([bounds, [*bounds[:, :2].max(axis=0), *bounds[:, 2:].min(axis=0)]])
    areas = (rects[:, 2:] - rects[:, :2]).clip(0).prod(axis=1)
    words_area, link_area, intersection = areas.tolist()
    return float(intersection and intersection / (words_area + link_area - intersection))


def _is_on_hidden_words(link: Link, page_text: VisibleText) -> bool:
    """Return whether a link belongs to hidden words, such as a blacked-out address."""
    under = _is_under(page_text.hidden_boxes, link.boxes).nonzero()[0].tolist()
    if not under:
        return False
    visible = _is_under(page_text.words.boxes, link.boxes)
    legible = " ".join(compress(page_text.words.texts, visible)).lower()
    texts = {n: strip_punctuation(page_text.hidden_texts[n]).lower() for n in under}
    # A hidden copy of words that show, such as their shadow, hides nothing.
    hidden = {n: text for n, text in texts.items() if text not in legible}
    address = link.target.lower() if isinstance(link.target, str) else ""
    if any(len(text) >= MIN_MATCHING_LETTERS and text in address for text in hidden.values()):
        return True
    visible_iou = max(_iou(page_text.words.boxes[visible], link), MIN_HIDDEN_IOU)
    return _iou(page_text.hidden_boxes[list(hidden)], link) > visible_iou


def _link_title(links: Sequence[Link], words: Words) -> str:
    """Return the words under the lines of a link, without the punctuation around them."""
    rects = np.concatenate([link.boxes for link in links[:MAX_TITLE_LINES]])
    # Comparing only the words at the link's height saves most of the time on a page of links.
    near = (words.boxes[:, 1] < rects[:, 3].max()) & (words.boxes[:, 3] > rects[:, 1].min())
    indices = near.nonzero()[0][_is_under(words.boxes[near], rects)][:MAX_TITLE_LENGTH].tolist()
    text = "".join(words.texts[index] + (words.afters[index] and " ") for index in indices)
    return strip_punctuation(strip_unprintable(text)[:MAX_TITLE_LENGTH].lstrip(" ([<").rstrip(" >"))


def _is_continued_by(first: Link, second: Link) -> bool:
    """Return whether two links are really one, which the PDF gives a line at a time."""
    (left, top, _, bottom), (next_left, next_top, _, _) = first.boxes[-1], second.boxes[0]
    below = (top + bottom) / 2 < next_top < 2 * bottom - top
    return first.target == second.target and bool(below and next_left < left)


def _with_titles(links: Sequence[Link], words: Words | None) -> Iterator[tuple[Link, str]]:
    """Yield each link with its title. The lines of one link share a title."""
    lines: list[Link] = []
    for link, following in zip_longest(links, links[1:]):
        lines.append(link)
        if not (following and _is_continued_by(link, following)):
            title = _link_title(lines, words) if words else ""
            yield from ((line, title) for line in lines)
            lines = []


def _link_action(source: PdfSource, link: Link) -> Action:
    if isinstance(link.target, str):
        return address_action(add_scheme(link.target.strip("\0 \t\r\n")))
    label = ""
    with suppress(UnicodeDecodeError):
        label = source.pdf.get_page_label(link.target)
    return page_action(link.target + 1, label)


def _link_rects(link: Link, size: Size) -> Iterator[Rect]:
    for box in link.boxes.tolist():
        with suppress(ContentError):  # it is empty, or cropped away
            yield read_rect(box, size)


def _link_hotspots(
    source: PdfSource, links: Sequence[tuple[Link, str]], size: Size
) -> Iterator[Hotspot]:
    seen = set()
    for link, title in links:
        rects = tuple(_link_rects(link, size))
        if rects and (rects, link.target) not in seen:
            seen.add((rects, link.target))
            with suppress(ContentError):  # its address is of a kind that is not kept
                yield Hotspot(rects, title, [_link_action(source, link)])


def _pack_links(links: list[Hotspot]) -> bytes:
    """Pack a page's links. If there are too many, keep the first, so the page still indexes."""
    try:
        return pack_hotspots(PageHotspots(links, links))
    except ContentError:
        return _pack_links(links[: len(links) // 2])


def pdf_content(source: PdfSource, index: int, keep_text: bool) -> dict[str, bytes]:
    """Return the packed words and links of the page at an index, by role."""
    rendering = source.rendering(index)
    user_to_page, size = source.user_to_page(rendering.page), rendering.size
    links = list(islice(page_links(source, rendering.page), MAX_HOTSPOTS))
    with (
        read_visible_text(rendering, user_to_page) as page_text,
        read_form_text(source, rendering) as form_text,
    ):
        parts = [page_text, form_text] if form_text else [page_text]
        printed = chain.from_iterable(find_printed_addresses(part.text) for part in parts)
        addresses = list(islice(printed, MAX_HOTSPOTS - len(links)))
    for part in (part for part in parts if part.hidden_texts):
        links = [link for link in links if not _is_on_hidden_words(link, part)]
    words = page_text.words if keep_text else None
    if words and form_text and form_text.words.texts:
        words = merge_form_words(words, form_text.words, form_text.text.directions[0].round())
    # On paper, a link to the page that it is on leads nowhere.
    titled = list(_with_titles([link for link in links if link.target != index], words))
    web_boxes = [link.boxes for link in links if isinstance(link.target, str)]
    linked = np.concatenate([np.zeros((0, 4)), *web_boxes])
    titled += [(link, "") for link in addresses if not _is_under(link.boxes, linked).any()]
    content = {"hotspots": _pack_links(list(_link_hotspots(source, titled, size)))}
    if words:
        content["text"] = pack_words(words.texts, words.boxes, words.afters, words.lines, max(size))
    return content
