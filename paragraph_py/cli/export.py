"""The command that exports marks, and the output options that it shares with `pen`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.output import counted, say
from paragraph_py.errors import ParagraphError

if TYPE_CHECKING:
    from paragraph_py.marks import Mark

SUFFIXES = (".svg", ".pdf", ".json")


def add_output_options(parser: argparse.ArgumentParser, *, required: bool) -> None:
    """Add the options that `check_outputs` and `write_outputs` read."""
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        required=required,
        type=Path,
        metavar="FILE",
        help="FILE.svg, FILE.pdf (with --pdf) or FILE.json, which the app imports; may be repeated",
    )
    parser.add_argument(
        "--pdf", type=Path, metavar="ORIGINAL", help="the marked PDF; it is copied, never changed"
    )
    parser.add_argument(
        "--document", metavar="NAME", help="only this document’s marks; insists that --pdf is it"
    )
    parser.add_argument("--password", help="for a PDF that needs one")


def check_outputs(args: argparse.Namespace, inputs: Sequence[Path]) -> None:
    """Refuse, before the work, outputs that cannot be made or that would replace an input."""
    from paragraph_py.marks.overwrite_checks import check_distinct, check_replaceable

    for output in args.output:
        for given in filter(None, (*inputs, args.pdf)):
            check_distinct(output, given)
        if output.suffix.lower() not in SUFFIXES:
            raise ParagraphError(f"{output}: its format is unknown; end it in .svg, .pdf or .json.")
        if output.suffix.lower() == ".pdf" and not args.pdf:
            raise ParagraphError(f"{output}: needs the PDF that was marked; name it with --pdf.")
        check_replaceable(output, output.suffix.lower(), args.password)
    if args.pdf and not any(output.suffix.lower() == ".pdf" for output in args.output):
        raise ParagraphError(f"{args.pdf}: is never changed; name its copy with -o FILE.pdf.")


def write_outputs(marks: list[Mark], args: argparse.Namespace) -> None:
    """Write each output, and say what it holds."""
    from paragraph_py.marks import save_marks, save_svg
    from paragraph_py.marks.export import write_pdf
    from paragraph_py.marks.identity import marks_of_document

    chosen = marks_of_document(marks, args.document) if args.document else marks
    # A PDF last: if it is refused, the work of reading a recording is in the other files.
    for output in sorted(args.output, key=lambda path: path.suffix.lower() == ".pdf"):
        written, notice = chosen, ""
        if output.suffix.lower() == ".pdf":
            own = write_pdf(marks, args.pdf, output, args.document, args.password)
            written, notice = own.placed, own.notice
        else:
            (save_svg if output.suffix.lower() == ".svg" else save_marks)(chosen, output)
        pages = len({(mark.document, mark.page) for mark in written})
        line = f"{output}: {counted(len(written), 'mark')} on {counted(pages, 'page')}"
        if others := len(marks) - len(written):
            line += f"; left out {counted(others, 'mark')} made on other documents or editions"
        say(f"{line}.", sys.stderr)
        if notice:
            say(f"paragraph: {args.pdf}: {notice}.", sys.stderr)


def _export(args: argparse.Namespace) -> int:
    from paragraph_py.marks import read_marks

    check_outputs(args, [args.marks])
    if not (marks := read_marks(args.marks)):
        raise ParagraphError(f"{args.marks}: holds no marks; make some, and export them again.")
    write_outputs(marks, args)
    return 0


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    """Add `export`."""
    export = commands.add_parser(
        "export", help="draw ink, highlights and notes as SVG, or into a copy of their PDF"
    )
    export.add_argument("marks", type=Path, metavar="MARKS", help="a file from the app or `pen`")
    add_output_options(export, required=True)
    export.set_defaults(run=_export)
