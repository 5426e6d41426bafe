"""Searching a video, where it is better to wait for the next frame than to try harder on this."""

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
    if attempt.preprocessing == "shadowless":
        pixels /= 4 ** (frame.halvings + 1)
    resampling = pixels / 2 if attempt.plane or attempt.preprocessing != "as is" else 0
    pixels *= attempt.plane.share**2 if isinstance(attempt.plane, CentralCrop) else 1
    blurs = 4.0 if attempt.ink is Ink.KEYPOINTS else 0.5
    return keys + blurs * pixels / 4**attempt.scale.level + resampling


class LiveSearch:
    """Spreads a schedule's attempts over frames."""

    def __init__(self, schedule: Callable[[Frame], Sequence[Attempt]]) -> None:
        self._schedule = schedule
        self._last_success: Attempt | None = None
        self._side_searches = 0
        self.restart()

    def restart(self) -> None:
        """Begin the next search with the attempt that last worked, and then from the top."""
        self._frames = self._next = 0

    def _repeated(self, attempts: Sequence[Attempt]) -> list[int]:
        """Return the attempt, if any, that this frame repeats before going on in turn."""
        is_past_head = self._next > LIKELY_ATTEMPTS
        if not self._frames or (is_past_head and self._frames % 2):
            return [attempts.index(self._last_success) if self._last_success in attempts else 0]
        return [self._frames // 2 % min(LIKELY_ATTEMPTS, len(attempts))] if is_past_head else []

    def advance(self, search: Search) -> None:
        """Make this frame's share of the attempts. If that raises, the frame can be given again."""
        attempts = self._schedule(search.frame)
        repeated = self._repeated(attempts)
        in_turn = [(self._next + step) % len(attempts) for step in range(len(attempts))]
        spent, advanced = 0.0, 0
        for index in dict.fromkeys([*repeated, *in_turn]):
            found = search.attempt(attempts[index])
            spent += _cost(attempts[index], search.frame) * attempts[index].suits(search.stores)
            advanced = advanced if [index] == repeated else in_turn.index(index) + 1
            if found:
                self._last_success = attempts[index]
            if found or (spent >= BUDGET and advanced):
                break
        self._frames += 1
        self._next += advanced

    def seek_more_pages(self, search: Search, view: BlobSet) -> None:
        """Search for more pages in a view that tracking made, and in another if there is room."""
        search.find_in(view)
        if search.has_room:
            attempts = self._schedule(search.frame)[:LIKELY_ATTEMPTS]
            search.attempt(attempts[self._side_searches % len(attempts)])
            self._side_searches += 1
