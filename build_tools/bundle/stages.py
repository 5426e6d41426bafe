"""Build stages, whose results are cached until their inputs change."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD_TOOLS = HERE.parent
ROOT = BUILD_TOOLS.parent
CACHE = ROOT / ".cache" / "bundle"


def read_tree(path: Path) -> dict[str, bytes]:
    """Read the files below `path` by their relative names, without hidden files and bytecode."""
    names = {file.relative_to(path): file for file in sorted(path.rglob("*")) if file.is_file()}
    return {
        name.as_posix(): file.read_bytes()
        for name, file in names.items()
        if not any(part.startswith((".", "__pycache__")) for part in name.parts)
    }


def cached_stage(name: str, inputs: Iterable[Path], make: Callable[[Path], object]) -> Path:
    """Return a folder that `make` has filled. `make` is called only if an input has changed.

    Args:
        name: the stage's name.
        inputs: files and folders that the result depends on, besides `make`'s own source file.
            Another stage's folder counts by its name, which already is a hash.
        make: writes into the empty folder that it is given.
    """
    digest = hashlib.sha256()
    for path in (Path(make.__code__.co_filename), *inputs):
        if path.parent == CACHE:
            digest.update(path.name.encode())
            continue
        files = read_tree(path) if path.is_dir() else {"": path.read_bytes()}
        for file, content in files.items():
            digest.update(f"{path.name}/{file}".encode() + hashlib.sha256(content).digest())
    result = CACHE / f"{name}.{digest.hexdigest()[:16]}"
    if not result.exists():
        print(f"Building: {name}", file=sys.stderr)
        for outdated in CACHE.glob(f"{name}.*"):
            shutil.rmtree(outdated)
        unfinished = CACHE / f"{name}.unfinished"
        unfinished.mkdir(parents=True)
        make(unfinished)
        unfinished.rename(result)
    return result
