"""A case runs one feature on a workload, and returns the seconds that the feature itself took."""

import time
from collections.abc import Callable, Iterable
from typing import Any

from bench.features.workload import View, Workload

Case = Callable[[Workload], float]


def time_call(function: Callable[..., object], *arguments: Any, **options: Any) -> float:
    """Return the seconds that a call takes. Making its arguments is not counted."""
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def require(is_right: object, job: str) -> None:
    """Raise if a job's result is wrong, so that a quick failure cannot pass for speed."""
    if not is_right:
        raise RuntimeError(f"{job} gave a wrong answer")


def require_pages(view: View, matches: Iterable[dict[str, Any]]) -> None:
    """Raise unless the matches, in the form of `find --json`, are the pages that the view shows."""
    found = {(match["document"], match["page"]) for match in matches}
    require(found == view.pages, f"find, with {found} for {view.pages},")
