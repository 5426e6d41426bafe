"""Web and e-mail addresses that are only printed, even those broken over lines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from paragraph_py.sources.links import Link
from paragraph_py.sources.words import HIDDEN, HYPHEN, PageText

MAX_LINES = 8  # of one address
LONGEST_LINE = 300  # characters searched for a line's end, or for the next word
LINE_STEP = 2.2  # line heights, at most, from a line's top to the next one's: double spacing
FULL_LINE = 1.5  # line heights by which a line that was broken for want of room may fall short

_LETTER = r"[-\w.~:/?#\[\]@!$&'()*+,;=%]"
_LATIN = r"(?![\u2e80-\ud7ff\uf900-\uffff])"  # Chinese and Japanese run on with no space
_RUN = rf"(?:{_LATIN}(?![(\[]https?:){_LETTER})"
# Without a scheme or "www.", only endings that are not those of files, such as .py, .md and .sh.
_ENDING = r"(?:com|org|net|edu|gov|info|(?:co|org|ac|gov|com|edu)\.[a-z]{2}|io)"
_START = re.compile(
    rf"(?<![-A-Za-z0-9_.@/\\])(?:(?P<web>(?i:https?:|www\.){_RUN}*)"
    r"|(?:mailto:)?(?P<email>[-A-Za-z0-9_.+]{1,64}@(?:[-A-Za-z0-9]{1,63}\.){1,8}[A-Za-z]{2,24})"
    rf"|(?:[-a-z0-9]{{1,63}}\.){{1,8}}{_ENDING}(?![-A-Za-z0-9_@(]|\.\w)(?:/{_RUN}*)?)"
)
# Far quicker to look for, and in every line that holds one of those.
_HINT = re.compile(r"[.:@](?:[a-z]{2}|/|(?<=www\.)|(?<=ttp:)|(?<=tps:)|(?<=@))", re.IGNORECASE)
_NEXT_LINE = re.compile(rf"(?:{HYPHEN}|[ ]*\r\n[ ]*)({_RUN}+)")
_WHOLE = re.compile(
    r"(?i:https?://)?(?:[^/?#]*@)?(?:(?:[-\w]+\.)+\w+|localhost)(?::\d+)?(?:[/?#].*)?"
)
_SCHEME = re.compile(r"[(\[]?https?:", re.IGNORECASE)
_UNFINISHED = re.compile(r"https?:/*|(?:https?://[-\w]+|(?:https?://)?www)\.|.*[-_=&#~%+]", re.I)
_NEXT_LETTER, _LAST_LETTER = re.compile(r"\w"), re.compile(r"\w\W*$")
_NOT_PROSE = re.compile(r"[/=_&%#~]|\w[.?]\w\w|[a-z]\d+[a-z]|\w{24}")
_LAST_PIECE = re.compile(r"[a-z0-9][-\w]*(?:[)\]]|[.,;]?\r|[.,;]?\Z)")
_HOST_END = re.compile(r"(?:com|org|net|edu|gov|info|s?html?|php|pdf)\b")


def trimmed(address: str) -> str:
    """Without the punctuation of the sentence around it."""
    spare = {")": address.count(")") - address.count("("), "]": address.count("]")}
    spare["]"] -= address.count("[")
    end = len(address)
    while end and (address[end - 1] in ".,;:!?'*([" or spare.get(address[end - 1], 0) > 0):
        end -= 1
        if address[end] in spare:
            spare[address[end]] -= 1
    return address[:end]


def _runs_on(
    text: PageText, address: str, spans: list[tuple[int, int]], piece: re.Match[str]
) -> bool:
    """Whether the start of the next line is more of an address that ends its own."""
    start, stop = piece.span(1)
    line_end = text.text.find("\r", stop, stop + LONGEST_LINE)
    line = (start, stop if line_end < 0 else line_end)
    above, below, rest = text.boxes([spans[-1], (start, stop), line])[1].tolist()
    height = above[3] - above[1]
    if not (height / 2 < below[1] - above[1] < LINE_STEP * height and below[0] < above[2]):
        return False
    style = text.style(spans[0][0])
    if text.style(start) != style or _SCHEME.match(piece[1]):
        return False
    if _UNFINISHED.fullmatch(address) or (address[-1] == "." and _HOST_END.match(piece[1])):
        return True
    if _START.match(piece[1]) or address[-1] in ",;:)]" or address.endswith("/."):
        return False
    # An address is broken only where its next piece would not have fitted.
    if above[2] + (below[2] - below[0]) + FULL_LINE * height < rest[2]:
        return False
    if _NOT_PROSE.search(piece[1]) and piece[1] not in ("and/or", "I/O"):
        return True
    # In a font of its own, as typesetters put it, an address ends where that font does.
    after = _NEXT_LETTER.search(text.text, stop, stop + LONGEST_LINE)
    before = _LAST_LETTER.search(text.text, max(spans[0][0] - LONGEST_LINE, 0), spans[0][0])
    if all(letter and text.style(letter.start()) != style for letter in (before, after)):
        return True
    return address[-1] in "/." and bool(_LAST_PIECE.match(text.text, start))


def _without_footnote(text: PageText, start: int, stop: int) -> int:
    """Where a run of an address ends, short of a footnote's number in smaller type."""
    size = text.style(start)[1]
    while stop - 1 > start and text.text[stop - 1].isdigit() and text.style(stop - 1)[1] < size:
        stop -= 1
    return stop


def _follow(text: PageText, found: re.Match[str]) -> tuple[str, list[tuple[int, int]]]:
    """An address, and the run of text that it has on each line."""
    address, spans = found[0], [found.span()]
    while len(spans) < MAX_LINES and (piece := _NEXT_LINE.match(text.text, spans[-1][1])):
        hyphen = "-" * piece[0].startswith(HYPHEN)
        if not _runs_on(text, address + hyphen, spans, piece):
            break
        spans[-1] = (spans[-1][0], spans[-1][1] + len(hyphen))
        # A hyphen straight after a slash is the typesetter's, and no part of the address.
        address = re.sub("/-$", "/", address + hyphen) + piece[1]
        spans.append(piece.span(1))
    start, stop = spans.pop()
    footnote = stop - _without_footnote(text, start, stop)
    whole = trimmed(address[: len(address) - footnote])
    stop -= len(address) - len(whole)
    return whole, spans + [(start, stop)] * (stop > start)


def _starts(text: str) -> Iterator[re.Match[str]]:
    done = 0
    while hint := _HINT.search(text, done):
        start = text.rfind("\n", done, hint.start()) + 1 or done
        done = text.find("\n", hint.start()) + 1 or len(text)
        yield from _START.finditer(text, start, done)


def _is_cut(text: str, start: int, stop: int) -> bool:
    """Whether some of an address is hidden, so that what shows would lead somewhere else."""
    return text[start - 1 : start] == HIDDEN or text.startswith((HIDDEN, f".{HIDDEN}"), stop)


def printed_addresses(text: PageText) -> Iterator[Link]:
    """The addresses in a page's text. One that is printed without a scheme is given https."""
    done = 0
    for found in _starts(text.text):
        if found.start() < done or _is_cut(text.text, *found.span()):
            continue
        if found["email"]:
            yield Link(text.boxes([found.span()])[0], f"mailto:{found['email']}")
            continue
        address, spans = _follow(text, found)
        if spans and _WHOLE.fullmatch(address):
            done = spans[-1][1]
            yield Link(text.boxes(spans)[0], with_scheme(address))


def with_scheme(address: str) -> str:
    """Add https:// to an address that starts with its host."""
    bare = _START.match(address) and not re.match(r"\w+:(?!\d)", address)
    if bare and "@" in address.partition("/")[0]:
        return f"mailto:{address}"
    return f"https://{address}" if bare else address
