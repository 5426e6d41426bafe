"""Searching a video, where the next frame is a better use of time than trying harder."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from paragraph_py.pack.store import Store
from paragraph_py.recognition.attempts import schedule
from paragraph_py.recognition.match import Result
from paragraph_py.recognition.search import Search

FURTHER_ATTEMPTS = 3  # a frame, after the one that last worked


class LiveSearch:
    """Begins with what last worked, and spreads the other attempts over frames."""

    def __init__(self, stores: Sequence[Store]) -> None:
        self._stores = stores
        self._worked = self._next = 0

    def next(self, image: NDArray[np.uint8]) -> Result:
        """Search one frame."""
        search = Search(self._stores, image)
        attempts = schedule(search.frame.width, search.frame.height)
        places = [self._worked, *range(self._next, self._next + FURTHER_ATTEMPTS)]
        self._next += FURTHER_ATTEMPTS
        worked = None
        for place in dict.fromkeys(place % len(attempts) for place in places):
            over = search.attempt(attempts[place])
            if worked is None and search.found:
                worked = self._worked = place
                self._next = 0
            if over:
                break
        return search.result()
