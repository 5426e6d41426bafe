"""A hypothesis: all the evidence from one frame that it shows a page, and its probability."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from paragraph_py.alignment.fit import Fit
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.verification.model import probability
from paragraph_py.verification.scoring import SURE, ScoredFit

ACCEPTED = 0.9  # the probability at which a page is named
SIMILAR_RECALL = 0.25  # of a page's print in view; a running head alone makes no other version
AS_MANY = 0.9  # of one fit's pairs, in another
SAME_PLACE = 0.15  # of a page's longer side, between two fits of it


def _are_as_good(first: ScoredFit, second: ScoredFit) -> bool:
    """Whether two sure fits of one layer of blobs have one kind of shape, and as many pairs."""
    ours, theirs = first.fit, second.fit
    return (
        first.layer == second.layer
        and not first.layer.is_keypoints
        and ours.nonrigid == theirs.nonrigid
        and min(first.shared, second.shared) >= ACCEPTED
        and min(len(ours), len(theirs)) > AS_MANY * max(len(ours), len(theirs))
    )


def _better(first: ScoredFit, second: ScoredFit) -> ScoredFit:
    """Return the clearer of two fits or, if both show the page to be intact, the surer.

    Of two that are as good, the one that shows a change counts, unless the other is so sure that
    their mean odds would be accepted. Otherwise one of many views would overlook any change.
    """
    doubtful = min(first, second, key=lambda each: each.intact)
    mean = probability((first.odds.intact + second.odds.intact) / 2)
    if doubtful.intact < 0.5 and mean < ACCEPTED and _are_as_good(first, second):
        return doubtful
    if doubtful.intact < ACCEPTED:
        return max(first, second, key=lambda each: each.clarity)
    return max(
        first,
        second,
        key=lambda f: (f.shared >= ACCEPTED and not f.is_fragment, min(f.shared, SURE), f.clarity),
    )


@dataclass(frozen=True)
class Hypothesis:
    """That a frame shows a page. It keeps the clearest fit of blobs, and that of keypoints."""

    page: Page
    fits: tuple[ScoredFit, ...] = ()
    cross_checked: bool = False  # words and pictures are in view, and both must be intact
    outvoted: bool = False  # the frame lacks what sets the page apart from its near-duplicates
    # Each layer that has been checked in a rectified view, with the fit that placed that view.
    rectified: frozenset[tuple[PageLayer, Fit]] = frozenset()

    def including(self, new: ScoredFit) -> Hypothesis:
        """Return a copy with a new fit, if that is better than the one of its kind so far."""
        best, kind = {each.layer.is_keypoints: each for each in self.fits}, new.layer.is_keypoints
        stands = kind in best and self._is_placed_by(best[kind])
        best[kind] = _better(best[kind], new) if stands else new
        outvoted = self.outvoted and best[kind] is not new
        return replace(self, fits=tuple(best.values()), outvoted=outvoted)

    def _is_placed_by(self, scored: ScoredFit) -> bool:
        """Whether a fit puts the page where the best one does.

        A few pairs in one spot can put the rest of the page out of view, and none of it then seems
        to be replaced.
        """
        best = self.best
        return scored is best or (
            best.fit.displacement(scored.fit.warp) < SAME_PLACE * max(self.page.size)
        )

    def is_at(self, scored: ScoredFit) -> bool:
        """Whether a fit is of this page in this place. Parts of a page may fit elsewhere too."""
        if scored.layer.page != self.page:
            return False
        ours, theirs = self.best.fit, scored.fit
        if ours is theirs:
            return True
        apart = min(ours.displacement(theirs.warp), theirs.displacement(ours.warp))
        return apart < SAME_PLACE * max(self.page.size)

    @property
    def main(self) -> ScoredFit:
        """The fit that is the best evidence for the page. Words are preferred, if they are sure."""
        return max(self.fits, key=lambda f: (min(f.shared, SURE), not f.layer.is_keypoints))

    @property
    def checked(self) -> list[ScoredFit]:
        """The fits that must show the page to be intact.

        A fit with few pairs may only be out of place, so it counts only after a cross-check.
        """
        main = self.main
        return [
            each for each in self.fits if each is main or (self.cross_checked and each.must_show)
        ]

    @property
    def best(self) -> ScoredFit:
        """The fit that places the page best."""
        return max(self.fits, key=lambda each: (min(each.shared, SURE), len(each.fit)))

    @property
    def shared(self) -> float:
        """The probability that the frame shows any of the page's print."""
        return 1 - math.prod(1 - scored.shared for scored in self.fits)

    @property
    def intact_alone(self) -> float:
        """`intact` by the page's own fits, before it is compared with any other page."""
        return math.prod(scored.intact for scored in self.checked)

    @property
    def intact(self) -> float:
        """The probability that neither its words nor its pictures have been replaced."""
        return 0.0 if self.outvoted else self.intact_alone

    @property
    def confidence(self) -> float:
        """The probability that the frame shows this page."""
        return self.shared * self.intact

    @property
    def is_accepted(self) -> bool:
        """Whether the page is to be named. A fragment of its print is never enough."""
        is_shown = (each.shared > 0.5 and not each.is_fragment for each in self.fits)
        return self.confidence >= ACCEPTED and any(is_shown)

    def is_refuted(self, doubt: float = 0.5) -> bool:
        """Whether the page is rejected for other print in its place, and not for a poor view."""
        return self.shared >= ACCEPTED and self.intact < doubt

    @property
    def is_similar(self) -> bool:
        """Whether the frame shows another version of the page: much of it, and other print too."""
        recall = self.best.evidence.measurements.recall
        return self.is_refuted() and self.shared >= SURE and recall > SIMILAR_RECALL
