"""An assertion that a simulated photograph is recognised correctly."""

import pytest

FLAT_MM, BENT_MM = 0.3, 0.6  # median error allowed: well under the height of a letter


def assert_found(pack, shot, page, within=FLAT_MM, unit=1.0):
    """Assert that only this page matches, unambiguously and within `within` millimetres."""
    __tracebackhide__ = True
    result = pack.search(shot.image())
    found = [(match.page, [other.page for other in match.alternatives]) for match in result.matches]
    if found != [(page, [])]:
        pytest.fail(f"wanted page {page}; got (page, alternatives) {found}: {result.reason}")
    if not (error := shot.error(result.matches[0], unit)) < within:
        pytest.fail(f"page {page} is misplaced by {error:.2f} mm")
    return result.matches[0]
