"""The corpus of prose: manuals and slides from Debian's documentation packages.

manuals.txt has a line for each document: its folder, its package, and its path in the package.
"""

import gzip
import subprocess
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory


def download_manuals(out: Path) -> None:
    """Fetch the documents that a folder lacks. It needs `apt-get`, with its lists up to date."""
    wanted: dict[str, list[tuple[Path, str]]] = defaultdict(list)
    listing = Path(__file__).with_suffix(".txt").read_text()
    for folder, package, path in map(str.split, listing.splitlines()):
        if not (target := out / folder / Path(path).name).exists():
            wanted[package].append((target, path))
    for package, documents in wanted.items():
        with TemporaryDirectory() as scratch:
            subprocess.run(["apt-get", "-qq", "download", package], cwd=scratch, check=True)
            archive = next(Path(scratch).glob("*.deb"))
            subprocess.run(["dpkg-deb", "-x", archive, scratch], check=True)
            for target, path in documents:
                plain, packed = Path(scratch, path), Path(scratch, path + ".gz")
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(
                    plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes())
                )
