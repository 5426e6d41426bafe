"""The choices that a user makes when indexing."""

from typing import Literal, get_args

Detail = Literal["compact", "standard", "fine"]
DETAILS: tuple[Detail, ...] = get_args(Detail)

# Ours, and then the dissertation's four configurations, each named invariant-n-m.
Method = Literal["rings", "area-7-6", "area-8-7", "cross-8-7", "srif-6-5"]
METHODS: tuple[Method, ...] = get_args(Method)
DEFAULT_METHOD: Method = "rings"
SPREAD_DASH = "\u2013"  # between the two printed pages in the label of a spread
