"""A case does one feature's job on a workload, and gives the seconds that the job itself took."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from bench.features.workload import FIRST, Workload

Case = Callable[[Workload], float]


def timed(job: Callable[..., object], *arguments: Any, **options: Any) -> float:
    """Seconds. The arguments, which may take a while to make, are not counted."""
    start = time.perf_counter()
    job(*arguments, **options)
    return time.perf_counter() - start


def require(is_right: object, job: str) -> None:
    """A quick failure must not pass for speed."""
    if not is_right:
        raise RuntimeError(f"{job} gave a wrong answer")


def require_first_page(answers: Sequence[dict[str, Any]]) -> None:
    """Every answer, as `find --json` gives it, names the page that was photographed."""
    for answer in answers:
        best = [(match["document"], match["page"]) for match in answer["matches"][:1]]
        require(best == [(FIRST, 1)], "find")
