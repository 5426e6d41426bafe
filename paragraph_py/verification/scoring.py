"""Scoring one fit with the model, and choosing the shape of paper that scores best."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.folds import cross_folds
from paragraph_py.alignment.nonrigid import MIN_ANCHORS, fit_nonrigid
from paragraph_py.alignment.pairing import Pairs
from paragraph_py.alignment.shape import fit_shape
from paragraph_py.features.text_lines import in_lines
from paragraph_py.pack.page import PageLayer
from paragraph_py.verification.evidence import Evidence, gather_evidence
from paragraph_py.verification.measurements import Measurements, count_places, measure_pairs
from paragraph_py.verification.model import Odds, kind_of, odds, probability, shared_odds

SURE = 0.99  # the probability at which no more evidence is gathered
PROMISING = 0.02  # the probability of shared print below which a fit is given up
HOPELESS = -10.0  # log-odds of a flat fit, below which a bend or a better view seldom helps
BEYOND_CHANCE = 30  # pairs, which are always worth a full measurement
PAIRS_WEIGHT, INTACT_WEIGHT = 3.0, 0.5  # in `ScoredFit.clarity`
STEEP = math.log(1.6)  # foreshortening at which a view misplaces blobs, unless it is rectified
WELL_PAIRED = 0.45  # of the words in view; in a coarser view, the rest have run together
SURELY_WORDS = 110  # blobs in lines, in an image: about twice what a cover or a painting has
PHRASE_LETTERS = 32  # each counted by the share of the print in view that is found
MOTIF_KEYPOINTS = 11  # distinct pairs, and places; a rule, a box or a row of dots gives fewer
FOLD_ROUNDS = 3  # of `cross_folds`, at most


@dataclass(frozen=True)
class ScoredFit:
    """One layer fitted to one view, with its evidence and the model's odds."""

    layer: PageLayer
    fit: Fit
    evidence: Evidence
    odds: Odds

    @classmethod
    def from_view(cls, layer: PageLayer, fit: Fit, in_place: bool = False) -> ScoredFit:
        """Score a fit, by default without going back to the view's pixels."""
        page, last = layer.page, layer.page.layers[-1]
        pictures = last if last.is_keypoints else None
        evidence = gather_evidence(fit, page.is_picture_file, pictures, in_place)
        if layer.is_picture_blobs:  # whose captions may be another page's too
            evidence = evidence.with_recall_of(~layer.lined)
        return cls(layer, fit, evidence, odds(kind_of(layer, evidence), evidence.measurements))

    @classmethod
    def of(cls, layer: PageLayer, fit: Fit) -> ScoredFit:
        """Score a fit and, if that leaves doubt, score it again with the help of the view's pixels.

        Keypoints always leave doubt: so few of them pair that a replaced picture might not be
        noticed.
        """
        if layer.is_keypoints and len(fit) >= BEYOND_CHANCE:
            return cls.from_view(layer, fit, in_place=True)
        first = cls.from_view(layer, fit)
        settled = (first.is_sure and not layer.is_keypoints) or first.shared < PROMISING
        return first if settled else cls.from_view(layer, fit, in_place=True)

    @property
    def shared(self) -> float:
        """The probability that the view shares print with the layer."""
        return probability(self.odds.shared)

    @property
    def intact(self) -> float:
        """The probability that none of the layer's print in view has been replaced."""
        return probability(self.odds.intact)

    @property
    def must_show(self) -> bool:
        """Whether the layer is surely real print. A picture's few lined blobs may be no words."""
        if self.layer.is_keypoints or self.shared > 0.5 or not self.layer.page.is_picture_file:
            return True
        return int(in_lines(self.layer.points).sum()) >= SURELY_WORDS

    @property
    def clarity(self) -> float:
        """Rate how well the view shows the layer, so that two fits of a page can be ranked."""
        measured = self.evidence.measurements
        intact = min(max(self.odds.intact, -1), 4) * (1 - measured.bent)
        # Bending makes a fit likelier to be chance, but it makes the view no poorer.
        unbent = shared_odds(kind_of(self.layer, self.evidence), measured._replace(bent=0))
        return unbent + PAIRS_WEIGHT * measured.pairs + INTACT_WEIGHT * intact

    @property
    def is_partial(self) -> bool:
        """Whether the view is so steep, or pairs so few words, that rectifying may show more."""
        measured = self.evidence.measurements
        paired = 1 if self.layer.is_keypoints else math.exp(measured.pairs - measured.extent)
        return measured.foreshortened > STEEP or paired < WELL_PAIRED

    @cached_property
    def is_fragment(self) -> bool:
        """Whether it pairs so little that other pages have the same: a phrase, or a plain edge."""
        measured = self.evidence.measurements
        if self.layer.is_keypoints:
            places = count_places(self.fit.points.subset(self.evidence.found))
            return measured.distinct < math.log(MOTIF_KEYPOINTS) or places < MOTIF_KEYPOINTS
        found = len(self.fit) * measured.recall
        return kind_of(self.layer, self.evidence) == "letters" and found < PHRASE_LETTERS

    @property
    def is_sure(self) -> bool:
        """Whether more evidence could hardly change the result."""
        return self.shared * self.intact >= SURE


def is_hopeless(layer: PageLayer, fit: Fit) -> bool:
    """Whether a fit's pairs alone show it to be chance, as most are. This costs little to tell."""
    if not MIN_ANCHORS <= len(fit) < BEYOND_CHANCE:
        return len(fit) < MIN_ANCHORS
    measured = Measurements(**measure_pairs(fit) | {"recall": 0.5})  # which is not yet known
    return shared_odds(kind_of(layer), measured) < HOPELESS


def score_best_shape(layer: PageLayer, fit: Fit, seeds: Pairs | None = None) -> ScoredFit:
    """Score a planar fit and, while that leaves doubt, try bent and creased shapes too.

    Args:
        layer: the layer that was fitted.
        fit: the planar fit.
        seeds: a candidate's pairs, which may lie beyond a bend. With them, no fold is crossed.
    """
    scored = ScoredFit.of(layer, fit)
    for step in range(1 if layer.is_keypoints or seeds else 1 + FOLD_ROUNDS):
        is_placed = scored.fit.nonrigid or not scored.evidence.measurements.bent
        if (scored.is_sure and is_placed) or (step and scored.shared < PROMISING):
            break
        further = cross_folds(scored.fit) if step else fit_nonrigid(fit, seeds)
        if further is not scored.fit:
            bent = ScoredFit.of(layer, further)
            # A few keypoints pair by chance, far from the rest, and can bend those out of place.
            is_worse = layer.is_keypoints and bent.odds.shared < scored.odds.shared
            scored = scored if is_worse else bent
        elif step:
            break
    is_flat = not (scored.fit.nonrigid or scored.evidence.measurements.bent)
    if scored.shared < PROMISING or (scored.is_sure and is_flat):
        return scored
    curled = fit_shape(scored.fit)
    # A curl that pairs no more leaves the rest of the page as much out of place as it was.
    gains = len(curled) > len(scored.fit) or (scored.is_sure and curled is not scored.fit)
    return ScoredFit.of(layer, curled) if gains else scored
