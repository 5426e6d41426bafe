"""A PDF page's words and links, as a pack keeps them."""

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

TITLE_LENGTH = 120  # characters of the words under a link that make its title
TITLE_PIECES = 8  # lines of a link from which that title is taken
COVERED = 0.4  # of a box's width, or of a narrower link's, that a link must cover to be on it
TELLING = 3  # characters of a hidden word that, found in a link's address, tie the two together
STRAY = 0.1  # hidden words that fit a link worse than this are not what it was made for


def _under(boxes: Floats, rects: Floats) -> Mask:
    """(N,) whether each of (N, 4) boxes of text lies under any of a link's (M, 4) rectangles."""
    a, b = boxes[:, None], rects[None]
    common = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    smaller = np.minimum(a[..., 2:] - a[..., :2], b[..., 2:] - b[..., :2])
    return np.any(np.all(common > COVERED * smaller, axis=2), axis=1)


def _fit(boxes: Floats, link: Link) -> float:
    """How well some words match a link's extent, from 0 to 1: the intersection over the union."""
    if not len(boxes):
        return 0
    around = np.array([bounding_rect(each.tolist()) for each in (boxes, link.boxes)])
    rects = np.vstack([around, [*around[:, :2].max(axis=0), *around[:, 2:].min(axis=0)]])
    words, own, both = (rects[:, 2:] - rects[:, :2]).clip(0).prod(axis=1).tolist()
    return float(both and both / (words + own - both))


def _is_on_hidden_words(link: Link, shown: VisibleText) -> bool:
    """Whether a link was made for words that do not show, as one under a blacked-out address is."""
    under = _under(shown.hidden_boxes, link.boxes).nonzero()[0].tolist()
    if not under:
        return False
    visible = _under(shown.words.boxes, link.boxes)
    legible = " ".join(compress(shown.words.texts, visible)).lower()
    texts = {n: strip_punctuation(shown.hidden_texts[n]).lower() for n in under}
    # A hidden copy of words that show, such as their shadow, hides nothing.
    gone = {n: text for n, text in texts.items() if text not in legible}
    address = link.target.lower() if isinstance(link.target, str) else ""
    if any(len(text) >= TELLING and text in address for text in gone.values()):
        return True
    rival = max(_fit(shown.words.boxes[visible], link), STRAY)
    return _fit(shown.hidden_boxes[list(gone)], link) > rival


def _title(links: Sequence[Link], words: Words) -> str:
    """The words under a link, without the punctuation around them."""
    rects = np.concatenate([link.boxes for link in links[:TITLE_PIECES]])
    # Comparing only the words at the link's height saves most of the time on a page of links.
    near = (words.boxes[:, 1] < rects[:, 3].max()) & (words.boxes[:, 3] > rects[:, 1].min())
    places = near.nonzero()[0][_under(words.boxes[near], rects)][:TITLE_LENGTH].tolist()
    text = "".join(words.texts[place] + (words.afters[place] and " ") for place in places)
    return strip_punctuation(strip_unprintable(text)[:TITLE_LENGTH].lstrip(" ([<").rstrip(" >"))


def _runs_on(first: Link, second: Link) -> bool:
    """Whether two links are one, which the PDF gives a line at a time."""
    (left, top, _, bottom), (next_left, next_top, _, _) = first.boxes[-1], second.boxes[0]
    below = (top + bottom) / 2 < next_top < 2 * bottom - top
    return first.target == second.target and bool(below and next_left < left)


def _titled(links: Sequence[Link], words: Words | None) -> Iterator[tuple[Link, str]]:
    pieces: list[Link] = []
    for link, following in zip_longest(links, links[1:]):
        pieces.append(link)
        if not (following and _runs_on(link, following)):
            title = _title(pieces, words) if words else ""
            yield from ((piece, title) for piece in pieces)
            pieces = []


def _action(source: PdfSource, link: Link) -> Action:
    if isinstance(link.target, str):
        return address_action(add_scheme(link.target.strip("\0 \t\r\n")))
    label = ""
    with suppress(UnicodeDecodeError):
        label = source.pdf.get_page_label(link.target)
    return page_action(link.target + 1, label)


def _rects(link: Link, size: Size) -> Iterator[Rect]:
    for box in link.boxes.tolist():
        with suppress(ContentError):  # it is empty, or cropped away
            yield read_rect(box, size)


def _hotspots(
    source: PdfSource, links: Sequence[tuple[Link, str]], size: Size
) -> Iterator[Hotspot]:
    seen = set()
    for link, title in links:
        rects = tuple(_rects(link, size))
        if rects and (rects, link.target) not in seen:
            seen.add((rects, link.target))
            with suppress(ContentError):  # its address is of a kind that is not kept
                yield Hotspot(rects, title, [_action(source, link)])


def _pack_links(links: list[Hotspot]) -> bytes:
    """A page whose links are past all reason keeps the first of them, and is still indexed."""
    try:
        return pack_hotspots(PageHotspots(links, links))
    except ContentError:
        return _pack_links(links[: len(links) // 2])


def pdf_content(source: PdfSource, index: int, keep_text: bool) -> dict[str, bytes]:
    """The packed words and links of a page, counted from 0, by role."""
    drawing = source.rendering(index)
    to_page, size = source.user_to_page(drawing.page), drawing.size
    links = list(islice(page_links(source, drawing.page), MAX_HOTSPOTS))
    with read_visible_text(drawing, to_page) as shown, read_form_text(source, drawing) as answers:
        parts = [shown, answers] if answers else [shown]
        printed = chain.from_iterable(find_printed_addresses(part.text) for part in parts)
        addresses = list(islice(printed, MAX_HOTSPOTS - len(links)))
    for part in (part for part in parts if part.hidden_texts):
        links = [link for link in links if not _is_on_hidden_words(link, part)]
    words = shown.words if keep_text else None
    if words and answers and answers.words.texts:
        words = merge_form_words(words, answers.words, answers.text.directions[0].round())
    # On paper, a link to the page that it is on leads nowhere.
    titled = list(_titled([link for link in links if link.target != index], words))
    web = [link.boxes for link in links if isinstance(link.target, str)]
    taken = np.concatenate([np.zeros((0, 4)), *web])
    titled += [(link, "") for link in addresses if not _under(link.boxes, taken).any()]
    content = {"hotspots": _pack_links(list(_hotspots(source, titled, size)))}
    if words:
        content["text"] = pack_words(words.texts, words.boxes, words.afters, words.lines, max(size))
    return content
