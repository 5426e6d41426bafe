"""Examples for the verifier: every fit that a search scores, labelled from the frame's truth.

The benchmark has few siblings, and no marks over print. So each true fit is also repeated with a
part of its page replaced, and some frames are written on, or spoilt by glare and a thumb, before
they are searched.
"""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple
from unittest.mock import patch

import cv2
import numpy as np

from accuracy.score import MM, Query, shared_print
from paragraph_py import Pack
from paragraph_py.alignment.fit import MIN_PAIRS, Fit
from paragraph_py.alignment.nonrigid import fit_nonrigid
from paragraph_py.alignment.pairing import Pairing
from paragraph_py.alignment.planar import fit_planar
from paragraph_py.features.frame import Frame
from paragraph_py.features.keypoints import Keypoints
from paragraph_py.geometry import fit_homography, project
from paragraph_py.pack.page import PageLayer
from paragraph_py.recognition.search import Search
from paragraph_py.sources.images.source import read_photo
from paragraph_py.verification.measurements import Measurements
from paragraph_py.verification.model import kind_of
from paragraph_py.verification.scoring import ScoredFit

# "aligned" is any fit that puts the true page in its place, and "true" the last word on that page.
# "chance" and "sibling" are fits of other pages, which lack the paired print or have it.
# "quoted" is a sibling too, in a frame of a page that is not indexed.
Label = Literal["aligned", "true", "chance", "sibling", "quoted", "replaced"]

MISPLACED = 3 * MM  # a fit whose pairs are further out has slipped, say by a table's row
TWIN_SHARE = 0.75  # of the print in view: another page with more is neither right nor plainly wrong
PHRASE = 20  # pairs: so little print in common is no more than chance
FEWEST_REPLACED = 15  # pairs of words, and three times as many of letters
LEAST_REPLACED = (0.05, 0.25)  # of the pairs of words, and of keypoints
SIBLINGS = 3  # that are tried for each true fit
MARKED_SHARE, SPOILT_SHARE = 0.2, 0.2  # of the frames


class Example(NamedTuple):
    kind: str
    label: Label
    measurements: Measurements
    source: str
    is_real: bool  # from a photograph, and not from the simulated camera


def marked(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Add handwriting, underlining and a stamp to a frame, over whatever is there."""
    ink, side = np.full_like(image, 255), min(image.shape)
    thickness = max(side // 300, 1)

    def place() -> tuple[int, int]:
        x, y = rng.uniform(0.1, 0.8, 2) * image.shape[::-1]
        return int(x), int(y)

    for _ in range(rng.integers(1, 5)):
        note = "".join(rng.choice(list("aehlmnorstw  "), rng.integers(6, 24)))
        font, size = cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, side / rng.uniform(350, 800)
        cv2.putText(ink, note, place(), font, size, 90, thickness, cv2.LINE_AA)
        cv2.line(ink, place(), place(), 110, thickness, cv2.LINE_AA)
    (x, y), radius = place(), side // 8
    cv2.circle(ink, (x, y), radius, 120, 2 * thickness, cv2.LINE_AA)
    cv2.putText(ink, "PAID", (x - radius + 9, y), 0, side / 330, 120, 3 * thickness, cv2.LINE_AA)
    return (image * (cv2.GaussianBlur(ink, (0, 0), 0.8) / 255)).astype(np.uint8)


def spoilt(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Add a lamp's reflections, as on glossy paper, and a thumb."""
    side, size = min(image.shape), np.array(image.shape[::-1])
    shine, thumb = np.zeros((2, *image.shape), np.float32)
    for _ in range(rng.integers(1, 4)):
        middle, axes = rng.uniform(0.2, 0.8, 2) * size, rng.uniform((0.1, 0.04), (0.5, 0.2)) * side
        outline = middle.tolist(), axes.tolist(), rng.uniform(0, 180)
        cv2.ellipse(shine, outline, rng.uniform(0.5, 1.3), cv2.FILLED)
    tip = rng.uniform(0.25, 0.75, 2) * size
    wrist = tip + (tip - size / 2) * size.max() / np.hypot(*(tip - size / 2))
    cv2.line(thumb, tip.astype(int).tolist(), wrist.astype(int).tolist(), 1.0, side // 6)
    shine = cv2.blur(cv2.blur(shine, (side // 30 + 1,) * 2), (side // 30 + 1,) * 2).clip(0, 1)
    thumb = cv2.blur(thumb, (5, 5))
    lit = image + (255 - image) * shine
    return (lit + (0.6 * image.mean() - lit) * thumb).astype(np.uint8)


def sibling(fit: Fit, rng: np.random.Generator) -> Fit | None:
    """Fit again, with the points of a band or block of the page moved along their lines."""
    xy, (width, height) = fit.points.xy.copy(), fit.pairing.size
    if len(fit) < FEWEST_REPLACED:
        return None
    centre = fit.on_page[rng.integers(len(fit))]
    reach = np.exp(rng.uniform(np.log([0.15, 0.015]), np.log([1, 0.6]))) * (width, height)
    inside = (np.abs(xy - centre) < reach).all(axis=1)
    least = LEAST_REPLACED[isinstance(fit.points, Keypoints)] * len(fit)
    if inside[fit.page_rows].sum() < max(
        FEWEST_REPLACED * (1 + 2 * fit.points.ink.is_small), least
    ):
        return None
    left, span = xy[inside, 0].min(), np.ptp(xy[inside, 0]) + 1e-6
    xy[inside, 0] = left + (rng.uniform(0.2, 0.8) * span - xy[inside, 0] + left) % span
    pairing = Pairing.of(replace(fit.points, xy=xy), fit.pairing.size, fit.view)
    again = fit_planar(pairing, replace(fit.warp.then(np.linalg.inv(fit.view.to_frame)), bend=None))
    kept = ~inside[fit.page_rows]
    return (
        fit_nonrigid(again, (fit.page_rows[kept], fit.view_rows[kept])) if fit.nonrigid else again
    )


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
    on_page = project(fit_homography(query.points[:, :2], query.points[:, 2:]), xy)
    return replace(query, points=np.hstack([xy, on_page.clip(-1e4, 1e4)]))


def _shared(query: Query, scored: ScoredFit) -> float:
    name = scored.layer.page.name
    return shared_print(query, name.document, name.page, scored.fit.warp.page_to_frame)


def examples(pack: Pack, query: Query) -> Iterator[Example]:
    """Search one frame, and label every fit that was scored."""
    source = f"{query.image.parent.name}/{query.image.name}"
    rng = np.random.default_rng(zlib.crc32(source.encode()))
    image, scored_fits, score_fit = read_photo(query.image, colour=False), [], ScoredFit.of
    if len(query.points) and rng.random() < MARKED_SHARE:
        image, source = marked(image, rng), f"{source}, marked"
    elif rng.random() < SPOILT_SHARE:
        image, source = spoilt(image, rng), f"{source}, spoilt"

    def recorded(layer: PageLayer, fit: Fit) -> ScoredFit:
        scored_fits.append(score_fit(layer, fit))
        return scored_fits[-1]

    with patch.object(ScoredFit, "of", recorded), patch.object(Search, "is_mirrored", bool):
        search = Search([pack.store], Frame(image))
        search.finish()

    def labelled(scored: ScoredFit, label: Label) -> Iterator[Example]:
        layer, name = scored.layer, scored.layer.page.name
        described = f"{source} as {name.document} {name.page}"
        # Tracking has no time to look in place, so the same fit is an example without that too.
        glanced = [ScoredFit.from_view(layer, scored.fit)] if scored.evidence.in_place else []
        for evidence in (each.evidence for each in (scored, *glanced)):
            kind = kind_of(layer, evidence)
            yield Example(kind, label, evidence.measurements, described, not len(query.points))

    indexed = {each.name for each in pack.store.documents}
    for scored in scored_fits:
        name, fit = scored.layer.page.name, scored.fit
        if (name.document, name.page) == (query.document, query.page):
            if len(fit) > 2 * MIN_PAIRS and _is_placed(query, fit):
                yield from labelled(scored, "aligned")
        elif query.document and not len(query.points):
            continue  # a real photograph may have another indexed page in it, or behind it
        elif len(fit) < PHRASE or _shared(_at_pairs(query, fit), scored) < 0.5:
            yield from labelled(scored, "chance")
        elif _shared(query, scored) < TWIN_SHARE:
            yield from labelled(scored, "sibling")
            if query.document not in indexed:
                yield from labelled(scored, "quoted")
    for hypothesis in (*(each.hypothesis for each in search.detections), *search.rejections):
        name = hypothesis.page.name
        is_true = (name.document, name.page) == (query.document, query.page)
        for scored in (
            hypothesis.checked if is_true and _is_placed(query, hypothesis.best.fit) else ()
        ):
            yield from labelled(scored, "true")
            for again in filter(None, (sibling(scored.fit, rng) for _ in range(SIBLINGS))):
                yield from labelled(ScoredFit.of(scored.layer, again), "replaced")
