"""The choices that a user makes when indexing."""

from typing import Literal, get_args

Detail = Literal["compact", "standard", "fine"]
DETAILS: tuple[Detail, ...] = get_args(Detail)
