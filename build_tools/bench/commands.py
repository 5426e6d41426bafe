"""Run the `paragraph` command, and other programs that print JSON lines as `find --json` does."""

import json
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PARAGRAPH = [sys.executable, "-m", "paragraph_py"]


def run_paragraph(*arguments: str | Path) -> None:
    """Run a command quietly. If it fails, raise an error that holds its message."""
    result = subprocess.run([*PARAGRAPH, *arguments], capture_output=True, text=True, check=False)
    if result.returncode:
        raise RuntimeError(f"paragraph {arguments[0]} failed: {result.stderr.strip()}")


def read_json_lines(command: Sequence[str | Path]) -> list[dict[str, Any]]:
    """Run a program, and parse each line of its output."""
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]
