"""Find web and e-mail addresses that are printed as plain text, even across line breaks.

A wrong link is worse than none, so an address is returned only if both its start and its end are
unambiguous.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise

from paragraph_py.sources.pdf.links import Link
from paragraph_py.sources.text.scripts import HIDDEN, SOFT_HYPHEN, UNKNOWN
from paragraph_py.sources.text.words import PageText

Span = tuple[int, int]

MAX_LINES = 8  # that one address may span
NEIGHBOUR_RANGE = 300  # characters searched for the word before or after an address
MAX_COMPOUND_BREAKS = 1  # line-end hyphens that may be compounds; more means hyphenation is on
CONTEXT_RANGE = 3000  # characters each way that are searched for such hyphens
FOOTNOTE_SIZE = 0.9  # of an address's font size; smaller text at its end is a footnote mark

_HYPHENS = f"\u2010\u2011\u2212{SOFT_HYPHEN}"  # what fonts may give for "-"
_TO_ASCII = str.maketrans(f"{_HYPHENS}˜∼", "----~~")
_URL_CHARACTER = rf"[-\w.~:/?#\[\]@!$&'()*+,;=%˜∼{_HYPHENS}]"
_NOT_UNSPACED_SCRIPT = (
    r"(?![\u0e00-\u0eff\u2e80-\ud7ff\uf900-\U000323af])"  # Thai and Chinese have no spaces
)
_ADDRESS_CHARACTER = rf"(?:{_NOT_UNSPACED_SCRIPT}(?![(\[]https?:){_URL_CHARACTER})"
_MAILBOX_CHARACTER = rf"[-\w.+%'’{_HYPHENS}]"
_DOMAIN_LABEL = rf"[-a-z0-9{_HYPHENS}]{{1,63}}"
_HOST = rf"(?:{_NOT_UNSPACED_SCRIPT}[-\w.{_HYPHENS}]){{0,255}}"
# For addresses without a scheme or "www.". It leaves out file suffixes such as .py, .md and .sh.
_KNOWN_SUFFIX = r"(?:(?:co|org|ac|gov|com|edu|net)\.[a-z]{2}|com|org|net|edu|gov|info|io)"
_ADDRESS_START = re.compile(
    rf"(?<![-A-Za-z0-9À-ɏ_.@/\\{_HYPHENS}])(?:(?P<web>(?i:https?:|www\.){_ADDRESS_CHARACTER}*)"
    rf"|(?:mailto:)?(?P<email>{_NOT_UNSPACED_SCRIPT}\w(?:{_NOT_UNSPACED_SCRIPT}{_MAILBOX_CHARACTER}){{0,63}}@{_HOST})"
    rf"|(?:{_DOMAIN_LABEL}\.){{1,8}}{_KNOWN_SUFFIX}(?![-A-Za-z0-9_@({_HYPHENS}]|\.\w)(?:/{_ADDRESS_CHARACTER}*|\.(?!\S))?)"
)
# Much quicker to search for, and present in every line that `_ADDRESS_START` matches.
_PREFILTER = re.compile(r"[.:@](?:[a-z]{2}|/|(?<=www\.)|(?<=ttp:)|(?<=tps:)|(?<=@))", re.IGNORECASE)
_PIECE, _LAST_PIECE = (
    re.compile(f"{_ADDRESS_CHARACTER}+"),
    re.compile(f"(?<!{_ADDRESS_CHARACTER}){_ADDRESS_CHARACTER}+$"),
)
_WEB = re.compile(
    r"(?i:https?://)?(?:[^/?#]*@)?"
    r"(?:(?!www\.[-\w]+(?![-.\w]))(?:[-\w]+\.)+[^\W\d_]{2,24}|\d+(?:\.\d+){3}|localhost)"
    r"(?::\d+)?(?:[/?#].*)?"
)
_EMAIL = re.compile(r"\w[-\w.+%']*@(?:[-A-Za-z0-9]{1,63}\.){1,8}[A-Za-z]{2,24}", re.ASCII)
_SCHEME = re.compile(r"[(\[]?https?:", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"https?:/*|(?:https?://|[^/]*@|(?:https?://)?www\.)[-\w]*\.?|.*[-_=&#~%+]", re.IGNORECASE
)
_HAS_PATH = re.compile(r"(?:https?://)?+[^/]*/", re.IGNORECASE)
_KNOWN_HOST = re.compile(rf".*\.{_KNOWN_SUFFIX}(?:/.*)?", re.IGNORECASE)
_NEXT_LETTER, _LAST_LETTER = re.compile(r"\w"), re.compile(r"\w\W*$")
_NOT_PROSE = re.compile(r"[/=_&%#~]|\w[.?]\w\w|[a-z]\d+[a-z]|\w{24}")
# Dates, prices, percentages, and the few words that contain a slash.
_PROSE = re.compile(r"[-$\d.,:/%()]+|(?:and/or|I/O|[nN]/[aA]|c/o|km/h|s?he/s?he|his/her)\W*")
_LONE_WORD = re.compile(r"[a-z0-9][-\w]*(?:[)\]]|[.,;]?(?:[\n\t]|\Z))")
_HOST_END = re.compile(rf"(?:{_KNOWN_SUFFIX}|s?html?|php|pdf)\b")
_COUNTRY = re.compile(r"[a-z]{2}(?![-\w])")
_HYPHENATED = re.compile(r"(?<!\S)[^\W\d_]+-\n[a-z]+[ ,]")


class Continuation(Enum):
    """How the start of the next line relates to an address that ends its own line."""

    CONTINUES = auto()
    UNRELATED = auto()
    AMBIGUOUS = auto()


def strip_punctuation(address: str) -> str:
    """Return an address without the sentence's trailing punctuation or unmatched brackets."""
    unmatched = {")": address.count(")") - address.count("("), "]": address.count("]")}
    unmatched["]"] -= address.count("[")
    end = len(address)
    while end and (address[end - 1] in ".,;:!?'*([" or unmatched.get(address[end - 1], 0) > 0):
        end -= 1
        if address[end] in unmatched:
            unmatched[address[end]] -= 1
    return address[:end]


def _join_pieces(text: PageText, spans: list[Span]) -> str:
    """Join an address's pieces, dropping a soft hyphen, or one after a slash, at each break."""
    pieces = (re.sub(f"{SOFT_HYPHEN}$|(?<=/)-$", "", text.text[a:b]) for a, b in spans[:-1])
    return ("".join(pieces) + text.text[slice(*spans[-1])]).translate(_TO_ASCII)


def _has_own_font(text: PageText, start: int, stop: int) -> bool:
    """Return whether the words on both sides use another font, which marks out an address."""
    after = _NEXT_LETTER.search(text.text, stop, stop + NEIGHBOUR_RANGE)
    before = _LAST_LETTER.search(text.text, max(start - NEIGHBOUR_RANGE, 0), start)
    return all(near and text.style(near.start()) != text.style(start) for near in (before, after))


def _may_be_hyphenated(text: PageText, first: Span, second: Span) -> bool:
    """Return whether the typesetter may have added the hyphen between two pieces."""
    before = re.search(r"([a-z]{2,})([-\u2010])$", text.text[slice(*first)])
    after = re.match("[a-z]{2,}", text.text[slice(*second)])
    if not (before and after) or _has_own_font(text, first[0], second[1]):
        return False
    start = max(first[0] - CONTEXT_RANGE, 0)
    around = text.text[start : start + 2 * CONTEXT_RANGE]
    page_hyphenates = len(_HYPHENATED.findall(around)) > MAX_COMPOUND_BREAKS
    return before[2] != "-" or before[1] + after[0] in around.lower() or page_hyphenates


def _breaks_between_letters(text: PageText, spans: list[Span]) -> bool:
    """Return whether an address breaks mid-word, in which case any line end might be a break."""
    return any(
        text.text[a[1] - 1].isalnum() and text.text[b[0]].isalnum() for a, b in pairwise(spans)
    )


def _continuation_after_host(address: str, piece: str) -> Continuation:
    """Classify the next line's first `piece`, for a possibly complete address with no path."""
    whole = strip_punctuation(address + piece)
    if address[-1] == ".":
        wants_country = re.search(r"\.(?:co|ac|com|org|gov|edu|net)\.$", address)
        if wants_country and _COUNTRY.match(piece):
            return (
                Continuation.CONTINUES
                if address.endswith((".co.", ".ac."))
                else Continuation.AMBIGUOUS
            )
        if _HOST_END.match(piece):
            return Continuation.CONTINUES
        is_cut = piece[0].islower() and not _KNOWN_HOST.fullmatch(address[:-1])
        return Continuation.AMBIGUOUS if is_cut else Continuation.UNRELATED
    if re.match(r"\.[a-z]" if "@" in address else r"\.[a-z]|/\w", piece):
        return Continuation.CONTINUES
    is_cut = not _KNOWN_HOST.fullmatch(address) and bool(_KNOWN_HOST.fullmatch(whole))
    return (
        Continuation.AMBIGUOUS
        if is_cut and "@" not in piece and piece[:4] != "www."
        else Continuation.UNRELATED
    )


def _continuation_after_path(
    text: PageText, spans: list[Span], piece: re.Match[str], has_room: bool
) -> Continuation:
    """Classify the next line's first `piece`, for a possibly complete address with a path."""
    last = text.text[spans[-1][1] - 1]
    if last == "." and _HOST_END.match(piece[0]):
        return Continuation.CONTINUES
    if _ADDRESS_START.match(piece[0]) or text.text.endswith("/.", 0, spans[-1][1]):
        return Continuation.UNRELATED
    is_prose = _PROSE.fullmatch(piece[0])
    is_path = _NOT_PROSE.search(piece[0]) and not is_prose
    # An address is broken only where its next piece would not have fitted.
    if has_room:
        return Continuation.AMBIGUOUS if is_path and last in "/?" else Continuation.UNRELATED
    if is_path or _has_own_font(text, spans[0][0], piece.end()):
        return Continuation.CONTINUES
    if _breaks_between_letters(text, spans) or (
        _LONE_WORD.match(text.text, piece.start()) and not is_prose
    ):
        return Continuation.AMBIGUOUS
    is_open = last in "/.?" and re.match(r"\d|[a-z]+-\w+-", piece[0])
    return Continuation.AMBIGUOUS if is_open else Continuation.UNRELATED


def _classify_next_line(
    text: PageText, spans: list[Span], piece: re.Match[str] | None
) -> Continuation:
    """Decide whether `piece`, which starts the next line if there is one, continues an address."""
    address = _join_pieces(text, spans)
    is_unfinished = _UNFINISHED.fullmatch(address) and not address.endswith("//localhost")
    if not piece or text.style(piece.start())[1] != text.style(spans[-1][0])[1]:
        # After a full line, the rest may be on the next page.
        is_full = address[-1] == "/" and text.blocks.is_justified(
            text.blocks.segment_at(spans[-1][0])
        )
        return Continuation.AMBIGUOUS if is_unfinished or is_full else Continuation.UNRELATED
    if _SCHEME.match(piece[0]):
        return Continuation.AMBIGUOUS if is_unfinished else Continuation.UNRELATED
    style = text.style(spans[-1][0])
    has_same_style = text.style(piece.start()) == style
    has_room = text.blocks.has_room(text.blocks.segment_at(spans[-1][0]), *piece.span())
    if is_unfinished:
        is_new = piece[0].istitle() if address[-1] == "." else has_room and address[-1] in "=_+#"
        is_sure = has_same_style and not is_new
        is_whole = not _may_be_hyphenated(text, spans[-1], piece.span())
        return Continuation.CONTINUES if is_sure and is_whole else Continuation.AMBIGUOUS
    is_closed = address.rstrip(".")[-1] in ",;:)]" or text.style(spans[-1][1] - 1) != style
    if not has_same_style or is_closed:
        return Continuation.UNRELATED
    if not _HAS_PATH.match(address):
        return _continuation_after_host(address, piece[0])
    return _continuation_after_path(text, spans, piece, has_room)


def _extend_forwards(text: PageText, spans: list[Span]) -> tuple[list[Span], bool]:
    """Follow an address through later lines. Return its pieces, and whether they are certain."""
    blocks = text.blocks
    while len(spans) <= MAX_LINES:
        segment = blocks.segment_at(spans[-1][0])
        if spans[-1][1] < blocks.spans[segment][1]:
            return spans, True
        start = blocks.spans[after][0] if (after := blocks.next_segment(segment)) >= 0 else None
        piece = None if start is None else _PIECE.match(text.text, start)
        continuation = _classify_next_line(text, spans, piece)
        if continuation is Continuation.UNRELATED:
            return spans, start is None or text.text[start] != HIDDEN
        spans = spans + ([piece.span()] if piece and not _SCHEME.match(piece[0]) else [])
        if continuation is Continuation.AMBIGUOUS:
            break
    return spans, False


def _extend_backwards(text: PageText, found: re.Match[str]) -> list[Span]:
    """Return an address's first pieces, which may start on the line above, or [] if in doubt."""
    blocks, own = text.blocks, [found.span()]
    segment = blocks.segment_at(found.start())
    if found["web"] or found[0].startswith("mailto:") or blocks.spans[segment][0] < found.start():
        return own
    above = int(blocks.above[segment])
    if above < 0 and segment and blocks.next_segment(segment - 1) == segment:
        above = segment - 1
    if above < 0:
        return own
    start, stop = blocks.spans[above]
    if text.text[stop - 1] == HIDDEN:
        return []
    head = _LAST_PIECE.search(text.text, max(start, stop - NEIGHBOUR_RANGE), stop)
    if not (head and (word := re.search(r"\w[^(\[:]*$", head[0]))):
        return own
    first, last = (head.start() + word.start(), stop), word[0][-1]
    if last in f"-_+{_HYPHENS}":
        is_whole = first[0] > start or blocks.above[above] < 0
        is_sure = is_whole or text.text[blocks.spans[blocks.above[above]][1] - 1] not in "-._+"
        is_own = not _may_be_hyphenated(text, first, own[0])
        return [first, *own] if is_sure and is_own else []
    # "ann." may end a sentence, or start "ann.quayle@example.org". A narrow cell breaks anywhere.
    is_open = last == "." or (first[0] == start and word[0].islower() and last.isalnum())
    is_other = _ADDRESS_START.match(word[0]) or blocks.has_room(above, *own[0])
    return [] if is_open and not is_other else own


def _trim_end(text: PageText, spans: list[Span]) -> list[Span]:
    """Return an address's pieces without a trailing footnote mark or punctuation."""
    (start, stop), size = spans[-1], text.style(spans[0][0])[1]
    stop = next(
        (n for n in range(start + 1, stop) if text.style(n)[1] < FOOTNOTE_SIZE * size), stop
    )
    address = _join_pieces(text, [*spans[:-1], (start, stop)])
    stop -= len(address) - len(strip_punctuation(address))
    return spans[:-1] + [(start, stop)] * (stop > start)


def _find_starts(text: str) -> Iterator[re.Match[str]]:
    done = 0
    while hint := _PREFILTER.search(text, done):
        start = text.rfind("\n", done, hint.start()) + 1 or done
        done = text.find("\n", hint.start()) + 1 or len(text)
        yield from _ADDRESS_START.finditer(text, start, done)


def _is_incomplete(text: str, start: int, stop: int) -> bool:
    """Return whether part of an address is hidden, undecoded or elided, so it would mislead."""
    gaps = (HIDDEN, UNKNOWN, "…")
    ends = (*gaps, *(f".{gap}" for gap in gaps))
    is_shortened = text.endswith("...", start, stop) and "/" in text[start:stop]
    return text.endswith(gaps[:2], 0, start) or text.startswith(ends, stop) or is_shortened


def find_printed_addresses(text: PageText) -> Iterator[Link]:
    """Yield the addresses in a page's text as links. One without a scheme gets https."""
    used: set[int] = set()  # the offsets of the addresses found so far
    for found in _find_starts(text.text):
        if found.start() in used or not (spans := _extend_backwards(text, found)):
            continue
        spans, is_sure = _extend_forwards(text, spans)
        used.update(*(range(*span) for span in spans))
        starts_line = text.blocks.spans[text.blocks.segment_at(spans[0][0])][0] == spans[0][0]
        if starts_line and not found["web"] and _breaks_between_letters(text, spans):
            continue
        if not is_sure or any(_is_incomplete(text.text, *span) for span in spans):
            continue
        if spans := _trim_end(text, spans):
            address = re.sub("^mailto:|(?<=/)-$", "", _join_pieces(text, spans))
            is_email = "@" in address.partition("/")[0] and not _SCHEME.match(address)
            if (_EMAIL if is_email else _WEB).fullmatch(address) and address[-1] != "-":
                scheme = "mailto:" if is_email else "" if _SCHEME.match(address) else "https://"
                yield Link(text.boxes(spans), scheme + address)


def add_scheme(address: str) -> str:
    """Return a link's address with exactly one scheme. Some PDFs give none, and some two."""
    address = re.sub(r"(?i)^(?:mailto:)+(?=mailto:)|^https?://(?=https?://|mailto:)", "", address)
    # A scheme has no dot, which tells it from a host followed by a port.
    if re.match(r"[A-Za-z][-+\w]*:", address) or not _ADDRESS_START.match(address):
        return address
    return f"mailto:{address}" if "@" in address.partition("/")[0] else f"https://{address}"
