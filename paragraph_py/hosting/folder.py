"""Write a site into a folder that may hold an older site, and the user's own files.

A ledger in the folder has the hashes of what was written. A file is replaced or removed only if
it still matches the ledger, so one that the user added or edited is never lost.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from paragraph_py.errors import ParagraphError
from paragraph_py.hosting.site import Content, Site

LEDGER = ".paragraph-site.json"


def write_site(site: Site, folder: Path) -> None:
    """Make `folder` hold `site`. After a failure it holds what it held before."""
    try:
        update(site, folder)
    except OSError as error:
        raise ParagraphError(
            f"{folder}: cannot write the site ({error.strerror}). Choose a folder that you can "
            "write to, on a disk with room."
        ) from error


def update(site: Site, folder: Path) -> None:
    ours = untouched_files(folder)
    # Files that are to go stay listed, so that the next run removes any that this one does not.
    ledger = dict(ours)
    changed: dict[str, Content] = {}
    for name, content in site.files.items():
        wanted, present = hashlib.sha256(bytes(content)).hexdigest(), hash_of(folder / name)
        if present != wanted:
            if name not in ours and os.path.lexists(folder / name):
                raise ParagraphError(
                    f"{folder / name}: the site needs this name, but pARagraph did not write this "
                    "file, or it was edited since. Move it away, or choose another folder."
                )
            changed[name] = content
        if name in changed or name in ours:
            ledger[name] = wanted
    changed[LEDGER] = json.dumps({"paragraph": ledger}, indent=1).encode()
    swap_in(changed, folder)
    for name in ours.keys() - site.files.keys():
        (folder / name).unlink()
        with suppress(OSError):  # the folders go only if that left them empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def untouched_files(folder: Path) -> dict[str, str]:
    """Return the hashes, by name, of the files that an earlier run wrote and nobody has changed."""
    path = folder / LEDGER
    if not path.exists():
        return {}
    try:
        ledger = dict(json.loads(path.read_bytes())["paragraph"])
        inside = (n for n in ledger if (folder / n).resolve().is_relative_to(folder.resolve()))
        return {n: ledger[n] for n in inside if hash_of(folder / n) == str(ledger[n])}
    except (ValueError, KeyError, TypeError) as error:
        raise ParagraphError(
            f"{path}: this list of the site's files is damaged. Write the site to a new folder."
        ) from error


def hash_of(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def swap_in(files: Mapping[str, Content], folder: Path) -> None:
    """Put all of `files` in place, or none: write them aside first, then only rename."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".paragraph-", dir=folder) as aside:
        staged = {name: Path(aside, str(number)) for number, name in enumerate(files)}
        for name, new in staged.items():
            new.write_bytes(bytes(files[name]))
        with ExitStack() as undo:
            for name, new in staged.items():
                target, old = folder / name, new.with_suffix(".old")
                target.parent.mkdir(parents=True, exist_ok=True)
                # Each undo is registered before its step, so that Ctrl-C cannot come between.
                if target.exists():
                    undo.callback(restore, old, target)
                    target.replace(old)
                else:
                    undo.callback(target.unlink, missing_ok=True)
                new.replace(target)
            undo.pop_all()


def restore(old: Path, target: Path) -> None:
    if old.exists():
        old.replace(target)
