"""Searching a video, where the next frame is a better use of time than trying harder."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from paragraph_py.features.blob_set import BlobSet
from paragraph_py.features.blobs import Ink
from paragraph_py.features.frame import Frame
from paragraph_py.recognition.planes import CentralCrop
from paragraph_py.recognition.schedule import LIKELY_ATTEMPTS, QUICK, STANDARD, Attempt
from paragraph_py.recognition.search import Search

# A frame's share of the work, in units of one usual attempt on a 720p frame. Work is counted, not
# timed, so that a recording gives the same answers on any machine.
BUDGET = 3.0
USUAL_PIXELS = 640 * 360


def _cost(attempt: Attempt, frame: Frame) -> float:
    pixels = frame.width * frame.height / USUAL_PIXELS
    keys = 0.3 if attempt.options is QUICK else 0.5 if attempt.options is STANDARD else 1.2
    redrawing = pixels / 2 if attempt.plane or attempt.preprocessing != "as is" else 0
    pixels *= attempt.plane.share**2 if isinstance(attempt.plane, CentralCrop) else 1
    blurs = 4.0 if attempt.ink is Ink.KEYPOINTS else 0.5
    return keys + blurs * pixels / 4**attempt.scale.level + redrawing


class LiveSearch:
    """Spreads a schedule's attempts over frames."""

    def __init__(self, plan: Callable[[Frame], Sequence[Attempt]]) -> None:
        self._plan = plan
        self._worked = self._looks = 0
        self.restart()

    def restart(self) -> None:
        """Begin the next search with what last worked, and then from the top."""
        self._frames = self._next = 0

    def _repeated(self, count: int) -> list[int]:
        """The attempt, if any, that this frame makes out of its turn."""
        if not self._frames or (self._next > LIKELY_ATTEMPTS and self._frames % 2):
            return [self._worked % count]
        return (
            [self._frames // 2 % min(LIKELY_ATTEMPTS, count)]
            if self._next > LIKELY_ATTEMPTS
            else []
        )

    def go_on(self, search: Search) -> None:
        """Make this frame's share of the attempts. If that raises, the frame can be given again."""
        attempts = self._plan(search.frame)
        repeated = self._repeated(len(attempts))
        in_turn = [(self._next + step) % len(attempts) for step in range(len(attempts))]
        spent, made = 0.0, 0
        for place in dict.fromkeys([*repeated, *in_turn]):
            found = search.attempt(attempts[place])
            spent += _cost(attempts[place], search.frame) * attempts[place].suits(search.stores)
            made = made if [place] == repeated else in_turn.index(place) + 1
            if found:
                self._worked = place
            if found or (spent >= BUDGET and made):
                break
        self._frames += 1
        self._next += made

    def seek_more_pages(self, search: Search, view: BlobSet) -> None:
        """Look for more pages in a view that tracking took, and in another if there is room."""
        search.find_in(view)
        if search.has_room:
            attempts = self._plan(search.frame)[:LIKELY_ATTEMPTS]
            search.attempt(attempts[self._looks % len(attempts)])
            self._looks += 1
