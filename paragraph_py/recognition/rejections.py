"""The hypotheses that the search of one frame has rejected, and what follows from them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from paragraph_py.alignment.fit import Fit
from paragraph_py.features.blobs import Ink
from paragraph_py.pack.page import Page
from paragraph_py.verification.disambiguation import Detection
from paragraph_py.verification.hypothesis import ACCEPTED, Hypothesis
from paragraph_py.verification.scoring import SURE, ScoredFit

RETRY_GAIN = 1.25  # times the pairs of a rejected fit, before the same pages are tried again
SAME_PAIRS = 0.4  # of a fit's points; if an earlier fit paired fewer, one of the two was misplaced
FAR_MORE = 1.5  # times the pairs of a page, in another that may be in its place


class Rejections:
    """Keeps a later, poorer view from accepting what a clearer one has ruled out."""

    def __init__(self) -> None:
        self._hypotheses: list[Hypothesis] = []  # one for each page and place
        self._groups: list[tuple[set[Page], Fit]] = []  # competitors, and where none was shown

    def __iter__(self) -> Iterator[Hypothesis]:
        return iter(self._hypotheses)

    def known(self, scored: ScoredFit) -> Hypothesis:
        """Return what earlier views have shown of a fit's page in the same place."""
        return next((each for each in self if each.is_at(scored)), Hypothesis(scored.layer.page))

    def add(self, hypothesis: Hypothesis, replacing: Hypothesis | None = None) -> None:
        """Record a rejected hypothesis, in place of the earlier one that it grew from."""
        self._hypotheses = [*(each for each in self if each is not replacing), hypothesis]

    def add_group(self, pages: set[Page], fit: Fit) -> None:
        """Record that the print under a fit is of these pages' template, but is none of them."""
        self._groups.append((pages, fit))

    def withdraw(self, detection: Detection) -> None:
        """Forget the rejections of a page in the place where it has now been accepted."""
        self._hypotheses = [each for each in self if not each.is_at(detection.hypothesis.best)]

    def is_refuted(self, page: Page) -> bool:
        """Whether the frame surely shows other print in place of a page's."""
        return any(each.page == page and each.is_refuted(1 - ACCEPTED) for each in self)

    def is_in_doubt(self, page: Page) -> bool:
        """Whether a page is likely, and only a poor fit leaves doubt, so any view may settle it.

        Print that seems replaced on flat paper is no such doubt: some view would overlook it.
        """
        likely = (each for each in self if each.page == page and each.confidence > 0.5)
        return any(each.intact >= ACCEPTED or each.best.fit.nonrigid for each in likely)

    def rules_out(self, page: Page, fit: Fit) -> bool:
        """Whether a view as good as a fit's has rejected its page with all its competitors.

        Comparing them again and again would be slow, and would let one through by chance.
        """
        return any(
            page in pages
            and len(fit) < RETRY_GAIN * len(other)
            and fit.overlaps(page.size, other.warp)
            for pages, other in self._groups
        )

    def contradict(self, detection: Detection) -> bool:
        """Whether a detection is ruled out, or another page explains far more of the same print."""
        page, fit = detection.page, detection.fit
        others = (each for each in self if each.page != page)
        return self.rules_out(page, fit) or any(_explains_more(each, fit) for each in others)


def adds_to(fit: Fit, earlier: Iterable[Fit]) -> bool:
    """Whether a fit pairs more of its layer than each earlier one did, or mostly other points."""
    return all(
        len(fit) >= RETRY_GAIN * len(other)
        or np.isin(fit.page_rows, other.page_rows).sum() < SAME_PAIRS * len(fit)
        for other in earlier
    )


def _explains_more(other: Hypothesis, fit: Fit) -> bool:
    """Whether a rejected page accounts for far more of the print under a fit.

    The page must have been likely, or else surely share print with the frame. In that case its
    pairs must be words or of the fit's own kind, since letters and keypoints are more numerous.
    """
    theirs = other.best.fit
    is_comparable = other.shared >= SURE and theirs.points.ink in (Ink.DARK, fit.points.ink)
    return (
        (is_comparable or other.shared * other.intact_alone > 0.5)
        and len(theirs) > FAR_MORE * len(fit)
        and fit.overlaps(other.page.size, theirs.warp)
    )
