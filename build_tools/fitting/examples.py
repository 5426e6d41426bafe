"""Examples for the verifier: every fit that a search scores, labelled from the frame's truth.

The benchmark has few siblings, and its paper is new. So frames are given `wear` before they are
searched, and each true fit is repeated with `edits` to its page.
"""

import math
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Literal, NamedTuple
from unittest.mock import patch

import numpy as np

from accuracy.score import MM, Query, shared_print
from accuracy.workspace import Workspace
from fitting.edits import FEWEST_CHANGED, blanked, quoting, reworded
from fitting.wear import reframed, worn
from paragraph_py import Pack
from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.alignment.warp import local_shifts
from paragraph_py.features.frame import Frame
from paragraph_py.geometry import fit_homography, project
from paragraph_py.options import DETAILS
from paragraph_py.pack.page import Page, PageLayer
from paragraph_py.recognition.search import Search
from paragraph_py.sources.images.source import read_photo
from paragraph_py.verification.measurements import Measurements
from paragraph_py.verification.model import kind_of
from paragraph_py.verification.scoring import ScoredFit, score_best_shape

# "aligned" is any fit that puts the true page in its place, and "true" the last word on that page.
# "chance" and "sibling" are fits of other pages, which lack the paired print or have it.
# "quoted" is a sibling too, in a frame of a page that is not indexed. "added" and "replaced" are
# fits of an edited page, which lacks some of the frame's print or has other print in its place.
Label = Literal["aligned", "true", "chance", "sibling", "quoted", "added", "replaced"]

MISPLACED = 3 * MM  # a fit whose pairs are further out has slipped, say by a table's row
TRUTH_REACH = 15 * MM  # about the distance between a frame's true points
TWIN_SHARE = 0.85  # of the print in view: another page with more is neither right nor plainly wrong
PHRASE = 20  # pairs: so little print in common is no more than chance
NOT_PROSE = ("art", "art-part", "art-far", "art-tilt", "catalogue", "siblings")
PHOTO_TURNS = 8  # times that each real photograph is searched, framed and worn differently


class Example(NamedTuple):
    kind: str
    label: Label
    measurements: Measurements
    source: str
    is_real: bool  # from a photograph, and not from the simulated camera


class Answer(NamedTuple):
    """What a label says in answer to a question."""

    yes: bool
    weight: float  # what one example counts for: siblings are far rarer in use than here
    unsound: float  # the share of such examples in which the measurements cannot show it


def _is_placed(query: Query, fit: Fit) -> bool:
    """Whether a fit is right where it has pairs. Without true points, it is taken to be."""
    if not (len(query.points) and len(fit)):
        return True
    gaps = np.linalg.norm(query.points[:, None, :2] - fit.view.in_frame(fit.in_view), axis=2)
    near = query.points[gaps.min(axis=1).argsort()[:5]]
    return bool(np.median(np.hypot(*(fit.warp.to_page(near[:, :2]) - near[:, 2:]).T)) < MISPLACED)


def _at_pairs(query: Query, fit: Fit) -> Query:
    """The truth about some of the places where a fit has pairs."""
    if not len(query.points):
        return query
    xy = fit.view.in_frame(fit.in_view[:: len(fit) // PHRASE])
    seen, true = query.points[:, :2], query.points[:, 2:]
    flat = fit_homography(seen, true)
    on_page = project(flat, xy)
    on_page += local_shifts(true, true - project(flat, seen), on_page, TRUTH_REACH)
    return replace(query, points=np.hstack([xy, on_page.clip(-1e4, 1e4)]))


def _shared(query: Query, scored: ScoredFit) -> float:
    name = scored.layer.page.name
    return shared_print(query, name.document, name.page, scored.fit.warp.to_page)


def _searched(pack: Pack, image: np.ndarray) -> tuple[Search, list[ScoredFit]]:
    """Search a frame, and keep every fit that was scored."""
    scored_fits, score_fit = [], ScoredFit.of

    def recorded(layer: PageLayer, fit: Fit) -> ScoredFit:
        scored_fits.append(score_fit(layer, fit))
        return scored_fits[-1]

    with patch.object(ScoredFit, "of", recorded), patch.object(Search, "is_mirrored", bool):
        search = Search([pack.store], Frame(image))
        search.finish()
    return search, scored_fits


def _edited(scored: ScoredFit, rng: np.random.Generator) -> Iterator[tuple[Label, ScoredFit]]:
    """Fit the same view to a few edits of its page."""
    layer, fit = scored.layer, scored.fit
    fits: list[tuple[Label, Fit | None]] = [("replaced", reworded(fit, rng))]
    if not layer.is_picture:
        page = Page(layer.store, int(rng.integers(len(layer.store.pages))))
        others = [each.points for each in page.layers if each.points.ink is fit.points.ink][:1]
        fits += [("added", blanked(fit, rng))]
        for other, apart in product(others, (False, False, True, True)):
            fits += [("replaced", quoting(fit, other, apart, rng))]
    for label, again in ((label, score_best_shape(layer, each)) for label, each in fits if each):
        # With whole rows hidden as well, added print looks just as a quotation does.
        if label != "added" or again.evidence.measurements.missing_rows < math.log(FEWEST_CHANGED):
            yield label, again


def labelled_fits(pack: Pack, query: Query, turn: int) -> Iterator[tuple[Label, ScoredFit]]:
    """Search one frame, and label its fits. Each `turn` gives it other wear."""
    rng = np.random.default_rng([zlib.crc32(str(query.image.parts[-2:]).encode()), turn])
    image = read_photo(query.image, colour=False)
    is_indexed = query.document in {each.name for each in pack.store.documents}
    if not len(query.points) and turn:
        image = reframed(image, rng)
    if is_indexed and (len(query.points) or turn % 2):
        image, query = worn(image, query, rng)
    search, scored_fits = _searched(pack, image)
    for scored in scored_fits:
        name, fit = scored.layer.page.name, scored.fit
        if (name.document, name.page) == (query.document, query.page):
            if len(fit) > 2 * MIN_PAIRS and _is_placed(query, fit):
                yield "aligned", scored
        elif query.document and not len(query.points):
            continue  # a real photograph may have another indexed page in it, or behind it
        elif len(fit) < PHRASE or _shared(_at_pairs(query, fit), scored) < 0.5:
            yield "chance", scored
        elif _shared(query, scored) < TWIN_SHARE:
            yield "sibling" if is_indexed else "quoted", scored
    for hypothesis in (*(each.hypothesis for each in search.detections), *search.rejections):
        name = hypothesis.page.name
        is_true = (name.document, name.page) == (query.document, query.page)
        if is_true and _is_placed(query, hypothesis.best.fit):
            for scored in hypothesis.checked:
                yield "true", scored
                yield from _edited(scored, rng) if len(scored.fit) >= PHRASE else ()


def examples(pack: Pack, query: Query, turn: int) -> Iterator[Example]:
    """Measure each of `labelled_fits` at a glance, and with the help of the view's pixels."""
    for label, scored in labelled_fits(pack, query, turn):
        for in_place in (False, True):
            evidence = ScoredFit.from_view(scored.layer, scored.fit, in_place).evidence
            kind, is_real = kind_of(scored.layer, evidence), not len(query.points)
            yield Example(kind, label, evidence.measurements, str(query.image), is_real)


def benchmark_examples(work: Workspace, earlier: Path | None = None) -> list[Example]:
    """Search every frame of the benchmark.

    Args:
        work: the benchmark.
        earlier: a pack of its corpus in format 2, which must go on being recognised.
    """
    jobs = [(work.pack(detail), suites) for detail in DETAILS if (suites := work.queries(detail))]
    if earlier:
        jobs.append((Pack.open(earlier), work.queries("standard", NOT_PROSE)))
    queries = ((pack, query) for pack, suites in jobs for each in suites.values() for query in each)
    found: list[Example] = []
    for pack, query in queries:
        for turn in range(1 if len(query.points) else PHOTO_TURNS):
            found += examples(pack, query, turn)
    return found
