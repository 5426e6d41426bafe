"""Web and e-mail addresses that are only printed, even those broken over lines.

A wrong link is worse than none, so an address is given only if it is clear where it starts and
where it ends.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise

from paragraph_py.sources.pdf.links import Link
from paragraph_py.sources.text.scripts import HIDDEN, SOFT_HYPHEN, UNKNOWN
from paragraph_py.sources.text.words import PageText

Span = tuple[int, int]

MAX_LINES = 8  # of one address
LONGEST_LINE = 300  # characters searched for the word before an address, or after it
HYPHENATED_WORDS = 1  # on a page may be a compound; with more, its typesetter hyphenates
CONTEXT = 3000  # characters either way that show how a page is set
FOOTNOTE = 0.9  # of an address's size of type: what is smaller at its end is no part of it

_HYPHENS = f"\u2010\u2011\u2212{SOFT_HYPHEN}"  # that fonts give for "-"
_AS_TYPED = str.maketrans(f"{_HYPHENS}˜∼", "----~~")
_LETTER = rf"[-\w.~:/?#\[\]@!$&'()*+,;=%˜∼{_HYPHENS}]"
_LATIN = r"(?![\u0e00-\u0eff\u2e80-\ud7ff\uf900-\U000323af])"  # Thai and Chinese have no spaces
_RUN = rf"(?:{_LATIN}(?![(\[]https?:){_LETTER})"
_LOCAL = rf"[-\w.+%'’{_HYPHENS}]"
_LABEL = rf"[-a-z0-9{_HYPHENS}]{{1,63}}"
_HOST = rf"(?:{_LATIN}[-\w.{_HYPHENS}]){{0,255}}"
# Without a scheme or "www.", only endings that are not those of files, such as .py, .md and .sh.
_ENDING = r"(?:(?:co|org|ac|gov|com|edu|net)\.[a-z]{2}|com|org|net|edu|gov|info|io)"
_START = re.compile(
    rf"(?<![-A-Za-z0-9À-ɏ_.@/\\{_HYPHENS}])(?:(?P<web>(?i:https?:|www\.){_RUN}*)"
    rf"|(?:mailto:)?(?P<email>{_LATIN}\w(?:{_LATIN}{_LOCAL}){{0,63}}@{_HOST})"
    rf"|(?:{_LABEL}\.){{1,8}}{_ENDING}(?![-A-Za-z0-9_@({_HYPHENS}]|\.\w)(?:/{_RUN}*|\.(?!\S))?)"
)
# Far quicker to look for, and in every line that holds one of those.
_HINT = re.compile(r"[.:@](?:[a-z]{2}|/|(?<=www\.)|(?<=ttp:)|(?<=tps:)|(?<=@))", re.IGNORECASE)
_PIECE, _LAST_PIECE = re.compile(f"{_RUN}+"), re.compile(f"(?<!{_RUN}){_RUN}+$")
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
_KNOWN_HOST = re.compile(rf".*\.{_ENDING}(?:/.*)?", re.IGNORECASE)
_NEXT_LETTER, _LAST_LETTER = re.compile(r"\w"), re.compile(r"\w\W*$")
_NOT_PROSE = re.compile(r"[/=_&%#~]|\w[.?]\w\w|[a-z]\d+[a-z]|\w{24}")
# Dates, prices and shares, and the few words that have a slash.
_PROSE = re.compile(r"[-$\d.,:/%()]+|(?:and/or|I/O|[nN]/[aA]|c/o|km/h|s?he/s?he|his/her)\W*")
_LONE_WORD = re.compile(r"[a-z0-9][-\w]*(?:[)\]]|[.,;]?(?:[\n\t]|\Z))")
_HOST_END = re.compile(rf"(?:{_ENDING}|s?html?|php|pdf)\b")
_COUNTRY = re.compile(r"[a-z]{2}(?![-\w])")
_HYPHENATED = re.compile(r"(?<!\S)[^\W\d_]+-\n[a-z]+[ ,]")


class Next(Enum):
    """What the start of the next line is to an address that ends its own."""

    MORE = "more of it"
    OTHER = "other text"
    DOUBTFUL = "either"


def strip_punctuation(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    spare = {")": address.count(")") - address.count("("), "]": address.count("]")}
    spare["]"] -= address.count("[")
    end = len(address)
    while end and (address[end - 1] in ".,;:!?'*([" or spare.get(address[end - 1], 0) > 0):
        end -= 1
        if address[end] in spare:
            spare[address[end]] -= 1
    return address[:end]


def _typed(text: PageText, spans: list[Span]) -> str:
    """Some pieces as one address. A soft hyphen, or one after a slash, is the typesetter's."""
    pieces = (re.sub(f"{SOFT_HYPHEN}$|(?<=/)-$", "", text.text[a:b]) for a, b in spans[:-1])
    return ("".join(pieces) + text.text[slice(*spans[-1])]).translate(_AS_TYPED)


def _has_own_font(text: PageText, start: int, stop: int) -> bool:
    """Whether the words on both sides are in another font, as typesetters mark an address."""
    after = _NEXT_LETTER.search(text.text, stop, stop + LONGEST_LINE)
    before = _LAST_LETTER.search(text.text, max(start - LONGEST_LINE, 0), start)
    return all(near and text.style(near.start()) != text.style(start) for near in (before, after))


def _may_be_hyphenated(text: PageText, first: Span, second: Span) -> bool:
    """Whether the hyphen between two pieces of an address may be the typesetter's."""
    before = re.search(r"([a-z]{2,})([-\u2010])$", text.text[slice(*first)])
    after = re.match("[a-z]{2,}", text.text[slice(*second)])
    if not (before and after) or _has_own_font(text, first[0], second[1]):
        return False
    start = max(first[0] - CONTEXT, 0)
    around = text.text[start : start + 2 * CONTEXT]
    is_habit = len(_HYPHENATED.findall(around)) > HYPHENATED_WORDS
    return before[2] != "-" or before[1] + after[0] in around.lower() or is_habit


def _is_broken_anywhere(text: PageText, spans: list[Span]) -> bool:
    """Whether an address is broken between two letters, so that any line's end may be such."""
    return any(
        text.text[a[1] - 1].isalnum() and text.text[b[0]].isalnum() for a, b in pairwise(spans)
    )


def _after_host(address: str, piece: str) -> Next:
    """Judge the next line where an address has no path yet, and could be whole."""
    whole = strip_punctuation(address + piece)
    if address[-1] == ".":
        wants_country = re.search(r"\.(?:co|ac|com|org|gov|edu|net)\.$", address)
        if wants_country and _COUNTRY.match(piece):
            return Next.MORE if address.endswith((".co.", ".ac.")) else Next.DOUBTFUL
        if _HOST_END.match(piece):
            return Next.MORE
        is_cut = piece[0].islower() and not _KNOWN_HOST.fullmatch(address[:-1])
        return Next.DOUBTFUL if is_cut else Next.OTHER
    if re.match(r"\.[a-z]" if "@" in address else r"\.[a-z]|/\w", piece):
        return Next.MORE
    is_cut = not _KNOWN_HOST.fullmatch(address) and bool(_KNOWN_HOST.fullmatch(whole))
    return Next.DOUBTFUL if is_cut and "@" not in piece and piece[:4] != "www." else Next.OTHER


def _after_path(text: PageText, spans: list[Span], piece: re.Match[str], has_room: bool) -> Next:
    """Judge the next line where an address has a path, and could be whole."""
    last = text.text[spans[-1][1] - 1]
    if last == "." and _HOST_END.match(piece[0]):
        return Next.MORE
    if _START.match(piece[0]) or text.text.endswith("/.", 0, spans[-1][1]):
        return Next.OTHER
    is_prose = _PROSE.fullmatch(piece[0])
    is_path = _NOT_PROSE.search(piece[0]) and not is_prose
    # An address is broken only where its next piece would not have fitted.
    if has_room:
        return Next.DOUBTFUL if is_path and last in "/?" else Next.OTHER
    if is_path or _has_own_font(text, spans[0][0], piece.end()):
        return Next.MORE
    if _is_broken_anywhere(text, spans) or (
        _LONE_WORD.match(text.text, piece.start()) and not is_prose
    ):
        return Next.DOUBTFUL
    is_open = last in "/.?" and re.match(r"\d|[a-z]+-\w+-", piece[0])
    return Next.DOUBTFUL if is_open else Next.OTHER


def _judged(text: PageText, spans: list[Span], piece: re.Match[str] | None) -> Next:
    """Judge the piece that starts the next line, if there is one."""
    address = _typed(text, spans)
    is_unfinished = _UNFINISHED.fullmatch(address) and not address.endswith("//localhost")
    if not piece or text.style(piece.start())[1] != text.style(spans[-1][0])[1]:
        # After a full line, the rest may be on the next page.
        is_full = address[-1] == "/" and text.blocks.is_justified(text.blocks.at(spans[-1][0]))
        return Next.DOUBTFUL if is_unfinished or is_full else Next.OTHER
    if _SCHEME.match(piece[0]):
        return Next.DOUBTFUL if is_unfinished else Next.OTHER
    style = text.style(spans[-1][0])
    is_alike = text.style(piece.start()) == style
    has_room = text.blocks.has_room(text.blocks.at(spans[-1][0]), *piece.span())
    if is_unfinished:
        is_new = piece[0].istitle() if address[-1] == "." else has_room and address[-1] in "=_+#"
        is_sure = is_alike and not is_new
        is_whole = not _may_be_hyphenated(text, spans[-1], piece.span())
        return Next.MORE if is_sure and is_whole else Next.DOUBTFUL
    is_closed = address.rstrip(".")[-1] in ",;:)]" or text.style(spans[-1][1] - 1) != style
    if not is_alike or is_closed:
        return Next.OTHER
    if not _HAS_PATH.match(address):
        return _after_host(address, piece[0])
    return _after_path(text, spans, piece, has_room)


def _with_rest(text: PageText, spans: list[Span]) -> tuple[list[Span], bool]:
    """Follow an address through later lines. Give its pieces, and whether they are sure."""
    blocks = text.blocks
    while len(spans) <= MAX_LINES:
        segment = blocks.at(spans[-1][0])
        if spans[-1][1] < blocks.spans[segment][1]:
            return spans, True
        start = blocks.spans[after][0] if (after := blocks.following(segment)) >= 0 else None
        piece = None if start is None else _PIECE.match(text.text, start)
        verdict = _judged(text, spans, piece)
        if verdict is Next.OTHER:
            return spans, start is None or text.text[start] != HIDDEN
        spans = spans + ([piece.span()] if piece and not _SCHEME.match(piece[0]) else [])
        if verdict is Next.DOUBTFUL:
            break
    return spans, False


def _with_start(text: PageText, found: re.Match[str]) -> list[Span]:
    """An address's first pieces: it may begin in the line above. Empty, if that is in doubt."""
    blocks, own = text.blocks, [found.span()]
    segment = blocks.at(found.start())
    if found["web"] or found[0].startswith("mailto:") or blocks.spans[segment][0] < found.start():
        return own
    above = int(blocks.above[segment])
    if above < 0 and segment and blocks.following(segment - 1) == segment:
        above = segment - 1
    if above < 0:
        return own
    start, stop = blocks.spans[above]
    if text.text[stop - 1] == HIDDEN:
        return []
    head = _LAST_PIECE.search(text.text, max(start, stop - LONGEST_LINE), stop)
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
    is_other = _START.match(word[0]) or blocks.has_room(above, *own[0])
    return [] if is_open and not is_other else own


def _without_ending(text: PageText, spans: list[Span]) -> list[Span]:
    """Less a footnote's mark, in smaller type, and the punctuation of the sentence."""
    (start, stop), size = spans[-1], text.style(spans[0][0])[1]
    stop = next((n for n in range(start + 1, stop) if text.style(n)[1] < FOOTNOTE * size), stop)
    address = _typed(text, [*spans[:-1], (start, stop)])
    stop -= len(address) - len(strip_punctuation(address))
    return spans[:-1] + [(start, stop)] * (stop > start)


def _starts(text: str) -> Iterator[re.Match[str]]:
    done = 0
    while hint := _HINT.search(text, done):
        start = text.rfind("\n", done, hint.start()) + 1 or done
        done = text.find("\n", hint.start()) + 1 or len(text)
        yield from _START.finditer(text, start, done)


def _is_cut(text: str, start: int, stop: int) -> bool:
    """Whether some of an address is hidden or unread, so that the rest would lead elsewhere."""
    gaps = (HIDDEN, UNKNOWN, "…")
    ends = (*gaps, *(f".{gap}" for gap in gaps))
    is_shortened = text.endswith("...", start, stop) and "/" in text[start:stop]
    return text.endswith(gaps[:2], 0, start) or text.startswith(ends, stop) or is_shortened


def find_printed_addresses(text: PageText) -> Iterator[Link]:
    """The addresses in a page's text. One that is printed without a scheme is given https."""
    taken: set[int] = set()  # the characters of addresses so far
    for found in _starts(text.text):
        if found.start() in taken or not (spans := _with_start(text, found)):
            continue
        spans, is_sure = _with_rest(text, spans)
        taken.update(*(range(*span) for span in spans))
        starts_line = text.blocks.spans[text.blocks.at(spans[0][0])][0] == spans[0][0]
        if starts_line and not found["web"] and _is_broken_anywhere(text, spans):
            continue
        if not is_sure or any(_is_cut(text.text, *span) for span in spans):
            continue
        if spans := _without_ending(text, spans):
            address = re.sub("^mailto:|(?<=/)-$", "", _typed(text, spans))
            is_email = "@" in address.partition("/")[0] and not _SCHEME.match(address)
            if (_EMAIL if is_email else _WEB).fullmatch(address) and address[-1] != "-":
                scheme = "mailto:" if is_email else "" if _SCHEME.match(address) else "https://"
                yield Link(text.boxes(spans), scheme + address)


def add_scheme(address: str) -> str:
    """Give a link's address its scheme, once: it may start with its host, or with two."""
    address = re.sub(r"(?i)^(?:mailto:)+(?=mailto:)|^https?://(?=https?://|mailto:)", "", address)
    # A scheme has no dot, and so is not a host with its port.
    if re.match(r"[A-Za-z][-+\w]*:", address) or not _START.match(address):
        return address
    return f"mailto:{address}" if "@" in address.partition("/")[0] else f"https://{address}"
