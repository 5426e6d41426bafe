import numpy as np
from numpy.testing import assert_allclose

from paragraph_py.features.blobs import Blobs, Ink
from paragraph_py.indexing.building.builder import build_from_pages
from paragraph_py.indexing.pages import IndexedPage
from paragraph_py.pack.points import POSITION_STEPS, Layer, decode_points, encode_points
from support.planes import distances, random_blobs


def test_decoded_points_are_within_half_a_step_of_the_originals(rng):
    blobs = random_blobs(rng).scaled(1.3)
    decoded = decode_points(encode_points(blobs, 800), 800, blobs.sigma, Ink.DARK)
    decoded = decoded.subset(distances(blobs.xy, decoded.xy).argmin(axis=1))
    assert_allclose(decoded.xy, blobs.xy, atol=0.5 * 800 / POSITION_STEPS)
    assert_allclose(decoded.areas, blobs.areas, rtol=0.023)


def test_values_out_of_range_are_clipped_within_their_own_bits():
    blobs = Blobs(np.array([[-5.0, 0], [900, 800]]), np.array([0.1, 1e9]), 1.0)
    assert encode_points(blobs, 800).tolist() == [0, 0xFFFFFFFF]


def test_a_whole_pack_can_be_rebuilt_from_its_stored_points(pack):
    store = pack.store
    pages = [IndexedPage(*size, []) for size in store.pages.tolist()]
    for packed, row in zip(np.split(store.points, store.first_points[1:]), store.layers):
        layer = Layer(packed, float(row["sigma"]), Ink(row["ink"]), int(row["keyed"]))
        pages[row["page"]].layers.append(layer)
    assert build_from_pages(store.documents, pages, store.detail).sections == store.sections
