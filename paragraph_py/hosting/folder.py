"""Write a site into a folder that may hold an older site, and the user's own files.

A ledger in the folder has the hashes of what was written. A file is replaced or removed only if
it still matches the ledger, so one that the user added or edited is never lost. Runs take turns,
and each begins by deleting whatever a killed one left.
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from paragraph_py.browser.layout import NAME_DIGITS
from paragraph_py.errors import ParagraphError
from paragraph_py.pack.atomic import is_in_use
from paragraph_py.pack.lock import OnWait, file_lock
from paragraph_py.site.files import Content, Site

LEDGER, LOCK, STAGING_PREFIX = ".paragraph-site.json", ".paragraph-site.lock", ".paragraph-"
_STAGED_NAME = re.compile(r"[0-9]+(\.old)?")  # a file in a staging folder


def write_site(site: Site, folder: Path, on_wait: OnWait = None) -> None:
    """Make `folder` hold `site`. After a failure it holds what it held before."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with file_lock(folder / LOCK, on_wait):
            _remove_staging_folders(folder)
            _update_folder(site, folder)
    except OSError as error:
        remedy = (
            f"Close the program that has {error.filename2 or error.filename} open, and try again."
            if is_in_use(error)
            else "Choose a folder that you can write to, on a disk with room."
        )
        raise ParagraphError(
            f"{folder}: cannot write the site ({error.strerror}). {remedy}"
        ) from error


def _remove_staging_folders(folder: Path) -> None:
    """Delete the staging folders of killed runs. They hold pieces of packs, with their text."""
    for staging in folder.glob(f"{STAGING_PREFIX}{'?' * 8}"):
        is_folder = staging.is_dir() and not staging.is_symlink()
        if is_folder and all(_STAGED_NAME.fullmatch(path.name) for path in staging.iterdir()):
            shutil.rmtree(staging)


def _update_folder(site: Site, folder: Path) -> None:
    """Write the files that differ, and then delete those of ours that the site no longer has."""
    own_files = _unchanged_files(folder)
    own_files |= _unlisted_pieces(folder, own_files)
    # Files to be deleted stay listed, so that the next run removes any that this one does not.
    ledger = dict(own_files)
    changed: dict[str, Content] = {}
    for name, content in site.files.items():
        new_hash, old_hash = hashlib.sha256(bytes(content)).hexdigest(), _file_hash(folder / name)
        if old_hash != new_hash:
            if name not in own_files and os.path.lexists(folder / name):
                raise ParagraphError(
                    f"{folder / name}: the site needs this name, but pARagraph did not write this "
                    "file, or it was edited since. Move it away, or choose another folder."
                )
            changed[name] = content
        if name in changed or name in own_files:
            ledger[name] = new_hash
    # The ledger goes in first, with both hashes of a file that changes. So wherever a run is
    # killed, the next one knows every file that it wrote.
    replaced = {name: own_files[name] for name in changed if name in own_files}
    listing = json.dumps({"paragraph": ledger, "replaced": replaced}, indent=1).encode()
    _replace_all({LEDGER: listing} | changed, folder)
    for name in own_files.keys() - site.files.keys():
        (folder / name).unlink()
        with suppress(OSError):  # the folders go only if that left them empty
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()


def _unchanged_files(folder: Path) -> dict[str, str]:
    """Return the hashes, by name, of the files that an earlier run wrote and nobody has changed."""
    path = folder / LEDGER
    if not path.exists():
        return {}
    try:
        lists = json.loads(path.read_bytes())
        ledger, replaced = dict(lists["paragraph"]), dict(lists.get("replaced", {}))
        inside = (n for n in ledger if (folder / n).resolve().is_relative_to(folder.resolve()))
        found = {name: _file_hash(folder / name) for name in inside}
        return {n: h for n, h in found.items() if h and h in (ledger[n], replaced.get(n))}
    except (ValueError, KeyError, TypeError) as error:
        raise ParagraphError(
            f"{path}: this list of the site's files is damaged. Write the site to a new folder."
        ) from error


def _unlisted_pieces(folder: Path, listed: Mapping[str, str]) -> dict[str, str]:
    """Return the hashes of unlisted pieces of packs. A piece is known by the hash in its name."""
    pieces = {}
    for path in folder.glob("packs/??/*.bin"):
        name = path.relative_to(folder).as_posix()
        if name not in listed and path.resolve().is_relative_to(folder.resolve()):
            digest = _file_hash(path)
            if digest and digest[:NAME_DIGITS] == path.parent.name + path.stem:
                pieces[name] = digest
    return pieces


def _file_hash(path: Path) -> str | None:
    """Return a file's SHA-256, or None if the path is a link or is no plain file."""
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _replace_all(files: Mapping[str, Content], folder: Path) -> None:
    """Put all of `files` in place, or none: write them to a staging folder, and then rename."""
    with tempfile.TemporaryDirectory(prefix=STAGING_PREFIX, dir=folder) as staging:
        staged = {name: Path(staging, str(number)) for number, name in enumerate(files)}
        for name, new in staged.items():
            new.write_bytes(bytes(files[name]))
        with ExitStack() as undo:
            for name, new in staged.items():
                target, old = folder / name, new.with_suffix(".old")
                target.parent.mkdir(parents=True, exist_ok=True)
                # Each undo is registered before its step, so that Ctrl-C cannot come between.
                if target.exists():
                    shutil.copy2(target, old)  # not moved: a kill must not leave the name empty
                    undo.callback(_restore, old, new, target)
                else:
                    undo.callback(target.unlink, missing_ok=True)
                new.replace(target)
            undo.pop_all()


def _restore(old: Path, new: Path, target: Path) -> None:
    # If `new` is still there, `target` was never replaced, perhaps because Windows has it locked.
    if not new.exists():
        old.replace(target)
