"""Run the commands of the manual's walk-throughs, and write their output into the pages.

    python -m figures.walkthroughs

In a `console` block, a line that starts with `$ paragraph` is a command, and the lines after it are
its output. A block that follows the words "Save this as `NAME`" is written to that file.
"""

import re
import shlex
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

from paragraph_py.cli.main import main as run_paragraph
from paragraph_py.hosting.assets import asset

DOCS = Path(__file__).parents[2] / "docs"
WALKTHROUGHS = ("publish-a-booklet.md", "talking-picture-book.md", "embed-the-scanner.md")
STEP = re.compile(
    r"Save this as `(?P<name>[^`]+)`.*?^```\w+\n(?P<content>.*?)^```"
    r"|^```console\n(?P<session>.*?)^```",
    re.DOTALL | re.MULTILINE,
)


def run_command(command: str) -> str:
    """Run a `paragraph` command, and return all that it prints."""
    with redirect_stdout(StringIO()) as output, redirect_stderr(output):
        status = run_paragraph(shlex.split(command)[1:])
    if status:
        raise RuntimeError(f"`{command}` failed: {output.getvalue()}")
    return output.getvalue()


def run_step(step: re.Match[str]) -> str:
    """Save a block's file or run its commands, and return the block with their real output."""
    if step["name"]:
        Path(step["name"]).write_text(step["content"], "utf-8")
        return step[0]
    commands = re.findall(r"^\$ (.*)", step["session"], re.MULTILINE)
    session = "".join(f"$ {command}\n{run_command(command)}" for command in commands)
    return f"```console\n{session}```"


def run_walkthrough(page: str, folder: Path) -> str:
    """Follow a walk-through in `folder`, and return its text with the commands' real output."""
    shutil.copytree(asset("sample/booklet.pdf").parent, folder, dirs_exist_ok=True)
    shutil.copy(DOCS / "images/photo.jpg", folder)
    with chdir(folder):
        return STEP.sub(run_step, (DOCS / page).read_text("utf-8"))


def main() -> None:
    for page in WALKTHROUGHS:
        with TemporaryDirectory() as folder:
            (DOCS / page).write_text(run_walkthrough(page, Path(folder)), "utf-8")


if __name__ == "__main__":
    main()
