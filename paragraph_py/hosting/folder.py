"""Write a site into a folder that may hold an older site, and the user's own files.

A ledger in the folder has the hashes of what was written. A file is replaced or removed only if
it still matches the ledger, so one that the user added or edited is never lost. Runs take turns,
and each begins by clearing away whatever a killed one left.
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
from paragraph_py.pack.lock import OnWait, file_lock
from paragraph_py.site.files import Content, Site

LEDGER, LOCK, WORK = ".paragraph-site.json", ".paragraph-site.lock", ".paragraph-"
_STAGED = re.compile(r"[0-9]+(\.old)?")  # a file in a work folder


def write_site(site: Site, folder: Path, waiting: OnWait = None) -> None:
    """Make `folder` hold `site`. After a failure it holds what it held before."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with file_lock(folder / LOCK, waiting):
            remove_work_folders(folder)
            update(site, folder)
    except OSError as error:
        raise ParagraphError(
            f"{folder}: cannot write the site ({error.strerror}). Choose a folder that you can "
            "write to, on a disk with room."
        ) from error


def remove_work_folders(folder: Path) -> None:
    """Delete those of runs that were killed. They hold pieces of packs, with their text."""
    for work in folder.glob(f"{WORK}{'?' * 8}"):
        is_folder = work.is_dir() and not work.is_symlink()
        if is_folder and all(_STAGED.fullmatch(path.name) for path in work.iterdir()):
            shutil.rmtree(work)


def update(site: Site, folder: Path) -> None:
    ours = untouched_files(folder)
    ours |= stray_pieces(folder, ours)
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
    # The ledger goes in first, with both hashes of a file that changes. So wherever a run is
    # killed, the next one knows every file that it wrote.
    replaced = {name: ours[name] for name in changed if name in ours}
    listing = json.dumps({"paragraph": ledger, "replaced": replaced}, indent=1).encode()
    swap_in({LEDGER: listing} | changed, folder)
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
        lists = json.loads(path.read_bytes())
        ledger, replaced = dict(lists["paragraph"]), dict(lists.get("replaced", {}))
        inside = (n for n in ledger if (folder / n).resolve().is_relative_to(folder.resolve()))
        found = {name: hash_of(folder / name) for name in inside}
        return {n: h for n, h in found.items() if h and h in (ledger[n], replaced.get(n))}
    except (ValueError, KeyError, TypeError) as error:
        raise ParagraphError(
            f"{path}: this list of the site's files is damaged. Write the site to a new folder."
        ) from error


def stray_pieces(folder: Path, listed: Mapping[str, str]) -> dict[str, str]:
    """Return the hashes of unlisted pieces of packs. A piece is known by the hash in its name."""
    strays = {}
    for path in folder.glob("packs/??/*.bin"):
        name = path.relative_to(folder).as_posix()
        if name not in listed and path.resolve().is_relative_to(folder.resolve()):
            digest = hash_of(path)
            if digest and digest[:NAME_DIGITS] == path.parent.name + path.stem:
                strays[name] = digest
    return strays


def hash_of(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def swap_in(files: Mapping[str, Content], folder: Path) -> None:
    """Put all of `files` in place, or none: write them aside first, then only rename."""
    with tempfile.TemporaryDirectory(prefix=WORK, dir=folder) as aside:
        staged = {name: Path(aside, str(number)) for number, name in enumerate(files)}
        for name, new in staged.items():
            new.write_bytes(bytes(files[name]))
        with ExitStack() as undo:
            for name, new in staged.items():
                target, old = folder / name, new.with_suffix(".old")
                target.parent.mkdir(parents=True, exist_ok=True)
                # Each undo is registered before its step, so that Ctrl-C cannot come between.
                if target.exists():
                    shutil.copy2(target, old)  # not moved: a kill must not leave the name empty
                    undo.callback(old.replace, target)
                else:
                    undo.callback(target.unlink, missing_ok=True)
                new.replace(target)
            undo.pop_all()
