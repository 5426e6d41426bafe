"""Points to the pages that they may be from, and to all that those could be mistaken for.

The server has no pixels to take a close-up of, so it never decides. Its duty is that the right
page is among those that the client judges whenever a page like it is.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from paragraph_py.geometry import area_scales
from paragraph_py.indexing.excerpt import MAX_EXCERPT
from paragraph_py.pack.page import Page
from paragraph_py.pack.store import Store
from paragraph_py.recognition.evidence import is_varied
from paragraph_py.recognition.growth import MIN_PAIRS, pair
from paragraph_py.recognition.judge import CLOSE_RIVAL_SUPPORT, MAX_RIVALS, PROMISING
from paragraph_py.recognition.leads import Lead, find_leads
from paragraph_py.recognition.schedule import FEW_BLOBS, FRAGMENT, STEADY, THOROUGH
from paragraph_py.recognition.view import View
from paragraph_py.recognition.votes import Effort
from paragraph_py.service.messages import Points

USUAL = replace(STEADY, centres=500)  # a whole page has hits to spare
CLEAR = 25  # support that chance does not give a page, and that ends the search
SMALL_FAMILY = 32  # pages, which go into an excerpt whole and leave room for other look-alikes
RANKED = 512  # of a larger family, the nearest in the pack: each takes about 0.1 ms


def _effort(points: Points) -> Effort:
    if not points.thorough:
        return USUAL
    return FRAGMENT if len(points.x) <= FEW_BLOBS else THOROUGH


def _grows(lead: Lead) -> bool:
    """Whether a lead is worth a download: any view of print has some by chance."""
    return len(lead.flat) >= PROMISING and is_varied(lead.flat)


def find_candidates(stores: Sequence[Store], views: Iterable[Points]) -> list[Lead]:
    """The best lead of each page that is in the running, best first."""
    found: list[Lead] = []
    for points in views:
        effort = _effort(points)
        leads = find_leads(stores, points.view(), effort)
        if leads and leads[0].seeds.support >= CLEAR:
            needed = CLOSE_RIVAL_SUPPORT * leads[0].seeds.support
            found += [lead for lead in leads if lead.seeds.support >= needed]
            break
        found += filter(_grows, leads[: effort.leads])
    best: dict[Page, Lead] = {}
    for lead in sorted(found, key=lambda lead: -lead.seeds.support):
        best.setdefault(lead.page, lead)
    return list(best.values())[:MAX_RIVALS]


def _family(page: Page) -> Sequence[int]:
    return page.store.families.get(int(page.store.kin["family"][page.index]), ())


def has_large_family(page: Page) -> bool:
    """Whether an excerpt may have no room for some of a page's look-alikes."""
    return len(_family(page)) > SMALL_FAMILY


def likeliest_relatives(lead: Lead) -> list[int]:
    """Of a large family, such as a thousand forms, the pages that explain most of the view."""
    page, fit = lead.page, lead.flat
    if len(fit) < MIN_PAIRS:
        return []
    store, warp = page.store, fit.warp()
    place = lead.seeds.layer - store.layers_of(page.index).start
    nearest = sorted(page.family(), key=lambda relative: abs(relative[0].index - page.index))
    pairs = {}
    for relative, shift in nearest[:RANKED]:
        if layers := store.layers_of(relative.index):
            blobs, moved = store.blobs(layers[min(place, len(layers) - 1)]), warp.shifted(shift)
            areas = blobs.areas * area_scales(moved.page_to_frame, blobs.xy)
            pairs[relative.index] = len(pair(lead.view, moved.to_frame(blobs.xy), areas)[0])
    return sorted(pairs, key=lambda index: -pairs[index])[:SMALL_FAMILY]


def _sharing_print(page: Page) -> list[int]:
    """The pages that a page's own words lead to, such as another edition with a passage moved."""
    layers = page.store.layers_of(page.index)
    if not layers:
        return []
    blobs = page.store.blobs(layers[0])
    leads = find_leads([page.store], View(blobs), replace(STEADY, hits=THOROUGH.hits))
    return [lead.page.index for lead in leads if lead.seeds.support >= CLEAR]


def with_look_alikes(store: Store, indices: Sequence[int]) -> list[int]:
    """Some pages, and then as many of their look-alikes as an excerpt holds.

    The client keeps the excerpt, so it must also know the page when the reader turns to one.
    """
    pages = [Page(store, index) for index in indices[:MAX_RIVALS]]
    alike = [index for page in pages for index in _sharing_print(page)]
    for page in sorted(pages, key=has_large_family):
        family = np.array(_family(page), np.intp)
        alike += family[np.abs(family - page.index).argsort(kind="stable")[:MAX_EXCERPT]].tolist()
    return list(dict.fromkeys([*indices, *alike]))[:MAX_EXCERPT]
