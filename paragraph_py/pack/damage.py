"""Errors for a pack that breaks the format."""

from __future__ import annotations

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from paragraph_py.errors import PackError

# What parsing raises when a value has the wrong type, size or depth.
_PARSE_ERRORS = (ValueError, LookupError, TypeError, OverflowError, RecursionError, zlib.error)


class DamageError(ValueError):
    """A pack's bytes break the format. The message says how."""


class UnsupportedError(ValueError):
    """A pack has a format version or a method that this version does not know."""


def require(condition: object, fault: str) -> None:
    """Raise `DamageError(fault)` unless a rule of the format holds."""
    if not condition:
        raise DamageError(fault)


def damaged_error(name: str | os.PathLike[str], fault: object) -> PackError:
    """Return the error that tells a user that the named pack is damaged."""
    return PackError(f"{name}: the pack is damaged ({fault}); copy it afresh or index again.")


@contextmanager
def as_pack_error(name: str | os.PathLike[str]) -> Iterator[None]:
    """Turn any error from parsing a pack into a `PackError` that names the pack."""
    try:
        yield
    except UnsupportedError as error:
        raise PackError(f"{name}: {error}; upgrade pARagraph, or index again.") from error
    except DamageError as error:
        raise damaged_error(name, error) from error
    except _PARSE_ERRORS as error:
        raise damaged_error(name, "it breaks the format") from error
