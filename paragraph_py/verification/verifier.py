"""From a candidate to the probability of its page, looking closer only while that is in doubt."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from paragraph_py.alignment.fit import Fit
from paragraph_py.alignment.nonrigid import cross_folds, fit_nonrigid
from paragraph_py.alignment.pairing import Pairs
from paragraph_py.alignment.shape import fit_shape
from paragraph_py.alignment.warp import Warp
from paragraph_py.features.frame import Frame
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.features.text_lines import in_lines
from paragraph_py.geometry import project
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.verification.evidence import MIN_BLUR, Evidence, far_from_pairs, gather_evidence
from paragraph_py.verification.model import Odds, kind_of, odds, probability
from paragraph_py.verification.views import (
    align,
    blur_in_frame,
    points_in_frame,
    rectify_page,
    scale_for,
)

ACCEPTED = 0.9  # the probability at which a page is named
SURE = 0.99  # at which no closer look is taken
PROMISING = 0.02  # that a view shares print with a page, before a close-up is worth taking
BEYOND_CHANCE = 30  # pairs of keypoints, which are always that promising
SIMILAR_RECALL = 0.25  # of a page's print in view; a running head alone makes no other version
PAIRS_WEIGHT, NOISE_SHARE = 3.0, 0.5  # see `ScoredFit.clarity`
MAX_RECTIFICATIONS = 3  # of one candidate
STEEP = math.log(1.6)  # foreshortening at which a view, unless it is redrawn, misplaces blobs
WELL_PAIRED = 0.45  # of the words in view; in a coarser view, the rest have run together
SURELY_WORDS = 110  # blobs in lines, in an image: about twice what a cover or a painting has
PHRASE_LETTERS = 32  # letters, each counted by the share of the print in view that is found
FOLD_ROUNDS = 3
SAME_PLACE = 0.15  # of a page's longer side, between two fits of it
MIN_CHECKED = (16, 8)  # words, and keypoints of pictures, in view: fewer could not show a change


@dataclass(frozen=True)
class ScoredFit:
    """One layer fitted to one view, and weighed."""

    layer: PageLayer
    fit: Fit
    evidence: Evidence
    odds: Odds

    @classmethod
    def from_view(cls, layer: PageLayer, fit: Fit, variants: bool = False) -> ScoredFit:
        """Weigh a fit, by default on its own view alone."""
        page = layer.page
        evidence = gather_evidence(
            fit, page.is_picture_file, page.layers[-1].is_keypoints, variants
        )
        if layer.is_picture_blobs:  # whose captions may be another page's too
            evidence = evidence.with_recall_of(~layer.lined)
        return cls(layer, fit, evidence, odds(kind_of(layer, evidence), evidence.measurements))

    @classmethod
    def of(cls, layer: PageLayer, fit: Fit) -> ScoredFit:
        """Weigh a fit and, if that leaves doubt, consult the view's pixels again.

        Keypoints that pair always leave it: so few do that a replaced picture may not be missed.
        """
        if layer.is_keypoints and len(fit) >= BEYOND_CHANCE:
            return cls.from_view(layer, fit, variants=True)
        first = cls.from_view(layer, fit)
        settled = (first.is_sure and not layer.is_keypoints) or first.shared < PROMISING
        return first if settled else cls.from_view(layer, fit, variants=True)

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
        """Whether its print is known to be real. A picture's few lines of blobs may be no words."""
        if self.layer.is_keypoints or self.shared > 0.5 or not self.layer.page.is_picture_file:
            return True
        return int(in_lines(self.layer.points).sum()) >= SURELY_WORDS

    @property
    def clarity(self) -> float:
        """How well the view shows the layer. Of two that show as much, one may have more noise."""
        measured = self.evidence.measurements
        earned = min(max(self.odds.intact, -1), 4) * (1 - measured.bent)
        # Bending makes a fit likelier to be chance, but it makes the view no poorer.
        unbent = odds(kind_of(self.layer, self.evidence), measured._replace(bent=0))
        return unbent.shared + PAIRS_WEIGHT * measured.pairs + NOISE_SHARE * earned

    @property
    def is_partial(self) -> bool:
        """Whether the view is so steep, or pairs so few words, that a close-up may show more."""
        measured = self.evidence.measurements
        paired = 1 if self.layer.is_keypoints else math.exp(measured.pairs - measured.extent)
        return measured.squeeze > STEEP or paired < WELL_PAIRED

    @property
    def is_phrase(self) -> bool:
        """Whether it has only a few words' letters, or a few more amid much that is missing."""
        found = len(self.fit) * self.evidence.measurements.recall
        return kind_of(self.layer, self.evidence) == "letters" and found < PHRASE_LETTERS

    @property
    def is_sure(self) -> bool:
        """Whether a closer look could hardly add anything."""
        return self.shared * self.intact >= SURE


@dataclass(frozen=True)
class Hypothesis:
    """That a frame shows a page. It holds the clearest look at its blobs, and at its keypoints."""

    page: Page
    findings: tuple[ScoredFit, ...] = ()
    both: bool = False  # words and pictures are in view, and both must be as the page has them
    outvoted: bool = False  # the frame lacks what sets the page apart from its near-duplicates

    def including(self, new: ScoredFit) -> Hypothesis:
        """Take in a finding. A poorer look never overrules what a clearer one has shown."""
        ranked = sorted([new, *self.findings], key=lambda finding: finding.clarity)
        best = {finding.layer.is_keypoints: finding for finding in ranked}
        outvoted = self.outvoted and best[new.layer.is_keypoints] is not new
        return replace(self, findings=tuple(best.values()), outvoted=outvoted)

    def is_at(self, finding: ScoredFit) -> bool:
        """Whether a finding is of this page in this place. Parts of it may fit elsewhere too."""
        if finding.layer.page != self.page:
            return False
        ours, theirs = self.best.fit, finding.fit
        if ours is theirs:
            return True
        apart = min(ours.displacement(theirs.warp), theirs.displacement(ours.warp))
        return apart < SAME_PLACE * max(self.page.size)

    @property
    def main(self) -> ScoredFit:
        """The finding that says most for the page. Words tell best, wherever they are sure."""
        return max(self.findings, key=lambda f: (min(f.shared, SURE), not f.layer.is_keypoints))

    @property
    def telling(self) -> list[ScoredFit]:
        """The findings that are asked whether the page is intact.

        A layer that hardly fits may only be out of place.
        """
        main = self.main
        return [each for each in self.findings if each is main or (self.both and each.must_show)]

    @property
    def best(self) -> ScoredFit:
        """The finding that places the page best."""
        return max(self.findings, key=lambda each: (min(each.shared, SURE), len(each.fit)))

    @property
    def shared(self) -> float:
        """The probability that the frame shows any of the page's print."""
        return 1 - math.prod(1 - finding.shared for finding in self.findings)

    @property
    def intact(self) -> float:
        """The probability that neither its words nor its pictures have been replaced."""
        return 0.0 if self.outvoted else math.prod(finding.intact for finding in self.telling)

    @property
    def confidence(self) -> float:
        """The probability that the frame shows this page."""
        return self.shared * self.intact

    @property
    def is_accepted(self) -> bool:
        """Whether the page is to be named. A phrase is no ground for that: other pages have it."""
        return self.confidence >= ACCEPTED and not all(each.is_phrase for each in self.findings)

    def is_refuted(self, doubt: float = 0.5) -> bool:
        """Whether the page is turned down for other print in its place, and not for a poor view."""
        return self.shared >= ACCEPTED and self.intact < doubt

    @property
    def is_similar(self) -> bool:
        """Whether the frame shows another version of the page: much of it, and other print too."""
        recall = self.best.evidence.measurements.recall
        return self.is_refuted() and self.shared >= SURE and recall > SIMILAR_RECALL


def score_best_shape(layer: PageLayer, fit: Fit, seeds: Pairs | None = None) -> ScoredFit:
    """Weigh a flat fit and, while that leaves doubt, let the paper bend and crease."""
    finding = ScoredFit.of(layer, fit)
    for step in range(1 if layer.is_keypoints or seeds else 1 + FOLD_ROUNDS):
        is_placed = finding.fit.nonrigid or not finding.evidence.measurements.bent
        if (finding.is_sure and is_placed) or (step and finding.shared < PROMISING):
            break
        further = cross_folds(finding.fit) if step else fit_nonrigid(fit, seeds)
        if further is not finding.fit:
            finding = ScoredFit.of(layer, further)
        elif step:
            break
    is_flat = not (finding.fit.nonrigid or finding.evidence.measurements.bent)
    if finding.shared < PROMISING or (finding.is_sure and is_flat):
        return finding
    curled = fit_shape(finding.fit)
    # A curl that pairs no more leaves the rest of the page as much out of place as it was.
    gains = len(curled) > len(finding.fit) or (finding.is_sure and curled is not finding.fit)
    return ScoredFit.of(layer, curled) if gains else finding


def _score_rectified(frame: Frame, layer: PageLayer, warp: Warp) -> ScoredFit | None:
    image = rectify_page(frame, layer, warp)
    if image is None:
        return None
    view = image.view()
    fit = align(layer, view, Warp(warp.page_to_frame))
    if warp.bend is None:
        return score_best_shape(layer, fit)
    bent = align(layer, view, warp)
    return score_best_shape(
        layer, max(fit, fit_nonrigid(fit, (bent.page_rows, bent.view_rows)), key=len)
    )


def score_in_frame(frame: Frame, layer: PageLayer, warp: Warp) -> ScoredFit:
    """Look for a layer in the frame as it is, where a warp puts some of its page in view."""
    ink, blur = layer.points.ink, blur_in_frame(layer, warp, points_in_frame(frame, layer, warp))
    return ScoredFit.of(layer, align(layer, frame.view(scale_for(ink, blur), ink), warp))


def unchecked_layers(frame: Frame, hypothesis: Hypothesis) -> list[PageLayer]:
    """The page's words or its pictures, if they are in view and have not been looked at."""
    layers, warp = hypothesis.page.layers, hypothesis.best.fit.warp
    main = hypothesis.main
    other = layers[0] if main.layer.is_keypoints else layers[-1]
    if hypothesis.both or other.is_keypoints == main.layer.is_keypoints:
        return []
    points = other.points
    xy = points.xy[points.in_picture if isinstance(points, Keypoints) else in_lines(points)]
    xy = xy[frame.contains(project(warp.page_to_frame, xy))]
    if not other.is_keypoints:  # keypoints that pair among words vouch for those too
        xy = xy[far_from_pairs(main.fit, xy)]
    is_enough = len(xy) >= MIN_CHECKED[other.is_keypoints]
    return [other] if is_enough and blur_in_frame(other, warp, xy) >= MIN_BLUR else []


def verify(frame: Frame, hypothesis: Hypothesis, first: ScoredFit) -> Hypothesis:
    """Follow up a finding on a page, given all that is known of the page in this frame."""
    hypothesis, layers = hypothesis.including(first), hypothesis.page.layers
    # The layer that was found comes first, and then the words and the keypoints.
    order = [*dict.fromkeys([first.layer, layers[0], layers[-1], *layers])][:MAX_RECTIFICATIONS]
    for layer in order:
        redraw = layer == first.layer and first.is_partial
        if (hypothesis.confidence >= SURE and not redraw) or hypothesis.shared < PROMISING:
            break
        # Once the words are sure to be shared, other layers only matter if they raise a doubt.
        main = hypothesis.telling[0]
        if main.shared >= SURE and layer.is_keypoints and not main.layer.is_keypoints:
            continue
        if len(points_in_frame(frame, layer, hypothesis.best.fit.warp)) < min(MIN_CHECKED):
            continue
        if finding := _score_rectified(frame, layer, hypothesis.best.fit.warp):
            hypothesis = hypothesis.including(finding)
    return cross_check(frame, hypothesis)


def cross_check(frame: Frame, hypothesis: Hypothesis) -> Hypothesis:
    """The same captions may stand under other pictures, or the same pictures over other words."""
    for layer in unchecked_layers(frame, hypothesis) if hypothesis.is_accepted else ():
        warp = hypothesis.best.fit.warp
        hypothesis = replace(hypothesis, both=True).including(score_in_frame(frame, layer, warp))
        if not hypothesis.is_accepted and (finding := _score_rectified(frame, layer, warp)):
            hypothesis = hypothesis.including(finding)
    return hypothesis


def verify_at(frame: Frame, page: Page, warp: Warp, layer: PageLayer) -> Hypothesis | None:
    """Verify a page from close up, where a warp puts it, beginning with one of its layers."""
    first = _score_rectified(frame, layer, warp)
    return verify(frame, Hypothesis(page), first) if first else None
