"""A near-duplicate group that is too large for one excerpt."""

from paragraph_py import Pack
from paragraph_py.browser.query import queries
from paragraph_py.indexing.building.excerpt import build_excerpt
from paragraph_py.pack.store import Store
from paragraph_py.service import candidates
from paragraph_py.service.messages import parse_query
from support import layouts
from support.camera import Shot
from support.pdfs import Publication


def test_the_excerpt_takes_the_form_that_is_in_view(tmp_path, monkeypatch):
    monkeypatch.setattr(candidates, "MAX_SMALL_GROUP", 2)
    forms = Publication.of(tmp_path, map(layouts.form, range(10)), detail="compact")
    store = forms.pack.store
    photo = Shot(forms.sheet(9), frame=(1080, 1440), span=240).image()
    proposed = next(
        found
        for query in queries(photo)
        if (found := candidates.find_candidates([store], parse_query(query.encode()).views))
    )
    # As if only the template had votes.
    other = next(each for each in proposed if each.page.index != 8)
    assert candidates.is_in_large_group(other.page)
    best = candidates.best_near_duplicates(other)
    assert (len(best), best[0]) == (2, 8)
    small = Pack(Store.from_bytes(build_excerpt(store, [other.page.index, *best])))
    assert small.find(photo)[0].page == 9
