"""How a reader says that a pack breaks the format."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from paragraph_py.errors import PackError

# What parsing raises when a value has the wrong type, size or depth.
_NONSENSE = (ValueError, LookupError, TypeError, OverflowError, RecursionError, zlib.error)


class DamageError(ValueError):
    """The bytes break the format; the message says how."""


class UnsupportedError(ValueError):
    """The pack may be whole, but a later version made it; the message says how that shows."""


def require(condition: object, fault: str) -> None:
    """Stop reading unless the format's rule holds."""
    if not condition:
        raise DamageError(fault)


def damaged_error(name: str | os.PathLike[str], fault: object) -> PackError:
    """The error that a user sees."""
    return PackError(f"{name}: the pack is damaged ({fault}); copy it afresh or index again.")


@contextmanager
def as_pack_error(name: str | os.PathLike[str]) -> Iterator[None]:
    """Turn whatever parsing a pack raises into a `PackError` that names the pack."""
    try:
        yield
    except UnsupportedError as error:
        raise PackError(f"{name}: {error}; upgrade pARagraph, or index again.") from error
    except DamageError as error:
        raise damaged_error(name, error) from error
    except _NONSENSE as error:
        raise damaged_error(name, "it breaks the format") from error
