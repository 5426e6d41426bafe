import numpy as np
import pytest

from paragraph_py.geometry import project
from paragraph_py.retrieval import delaunay
from paragraph_py.retrieval.triangulation import numpy_triangles
from support.planes import distances, homography, scatter


def test_no_point_lies_within_a_triangles_circle(rng):
    xy = scatter(rng, 40)
    triangles = delaunay.triangulate(xy)
    assert set(triangles.reshape(-1)) == set(range(40))
    for a, *others in xy[triangles]:
        sides = np.array(others) - a
        centre = a + np.linalg.solve(2 * sides, (sides**2).sum(axis=1))
        assert distances(centre[None], xy).min() == pytest.approx(np.linalg.norm(a - centre))


@pytest.mark.parametrize("count", [3, 4, 10, 300])
def test_the_triangles_are_scipys(rng, count):
    spatial = pytest.importorskip("scipy.spatial")
    xy = rng.random((count, 2)) * (600, 80)
    ours, scipys = numpy_triangles(xy), spatial.Delaunay(xy).simplices
    assert {*map(frozenset, ours.tolist())} == {*map(frozenset, scipys.tolist())}


def test_a_grid_with_repeated_points_is_covered_once():
    grid = np.mgrid[:6, :9].reshape(2, -1).T * (30.0, 12.0)
    xy = np.vstack([grid, grid[:7]])
    a, b, c = xy[np.unique(np.sort(numpy_triangles(xy)), axis=0).T]
    (bx, by), (cx, cy) = (b - a).T, (c - a).T
    assert np.abs(bx * cy - by * cx).sum() / 2 == pytest.approx(5 * 30 * 8 * 12)
    assert delaunay.filter_crossings(xy, xy).all()


def test_true_pairs_all_stay(rng):
    xy = scatter(rng, 60)
    seen = project(homography(rng), xy) + rng.normal(0, 0.3, xy.shape)
    assert delaunay.filter_crossings(xy, seen, slack=2).all()


def test_false_pairs_go(rng):
    xy = scatter(rng, 60)
    believed = np.vstack([(xy[:10] + rng.uniform(200, 400, (10, 2))) % 600, xy[10:]])
    kept = delaunay.filter_crossings(xy, project(homography(rng), believed))
    assert kept[:10].sum() <= 1
    assert kept[10:].sum() >= 45


def test_slack_forgives_noise_along_lines_of_text(rng):
    xy = np.column_stack([rng.uniform(0, 600, 80), np.arange(80) % 4 * 14 + rng.normal(0, 0.2, 80)])
    assert delaunay.filter_crossings(xy, xy + rng.uniform(-0.3, 0.3, xy.shape), slack=1.5).all()


@pytest.mark.parametrize("count", [0, 3, 8])
@pytest.mark.parametrize("step", [(0, 0), (1, 2)], ids=["heap", "line"])
def test_points_that_make_no_triangle_stay(count, step):
    xy = np.arange(float(count))[:, None] * step
    assert delaunay.filter_crossings(xy, xy).tolist() == [True] * count


def test_few_pairs_are_filtered_just_as_many_are(rng, monkeypatch):
    cases = []
    for noise in np.geomspace(0.1, 300, 30):
        xy = scatter(rng, 12)
        cases.append((xy, project(homography(rng), xy + rng.normal(0, noise, xy.shape))))
    quick = [delaunay.filter_crossings(*each, slack=2).tolist() for each in cases]
    monkeypatch.setattr(delaunay, "FEW_PAIRS", 0)
    assert quick == [delaunay.filter_crossings(*each, slack=2).tolist() for each in cases]
    assert 0 < sum(map(all, quick)) < len(cases)
