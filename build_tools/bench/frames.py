"""The frames that benchmarks read: folders of images, or views from the accuracy benchmark."""

import argparse
import json
from pathlib import Path
from typing import Any

IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png")


def list_images(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix.lower() in IMAGE_SUFFIXES)


def read_truth(folder: Path) -> dict[Path, tuple[str, int]]:
    """Return each image's true document and page, if the folder has a truth.jsonl."""
    file = folder / "truth.jsonl"
    rows: list[Any] = [*map(json.loads, file.read_bytes().splitlines())] if file.exists() else []
    return {folder / row["image"]: (row["document"], row["page"]) for row in rows}


def parse_corpus_arguments(description: str | None) -> argparse.Namespace:
    """Parse the options of a benchmark that photographs the accuracy benchmark's corpus."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("pack")
    parser.add_argument("corpus", type=Path, help="the folder of PDFs that the pack holds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=50, help="of views")
    return parser.parse_args()
