"""The `export` command, and the output options that it shares with `pen`."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.output import pluralise, print_status
from paragraph_py.errors import ParagraphError

if TYPE_CHECKING:
    from paragraph_py.cli.arguments import Commands
    from paragraph_py.marks import Mark

OUTPUT_SUFFIXES = (".svg", ".pdf", ".json")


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
    """Refuse outputs that cannot be made or would overwrite an input. Call it before any work."""
    from paragraph_py.marks.overwrite_checks import check_distinct, check_replaceable

    for output in args.output:
        for source in filter(None, (*inputs, args.pdf)):
            check_distinct(output, source)
        if output.suffix.lower() not in OUTPUT_SUFFIXES:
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
    # A PDF goes last, so that if it is refused the marks are safe in the other files.
    for output in sorted(args.output, key=lambda path: path.suffix.lower() == ".pdf"):
        written, notice = chosen, ""
        if output.suffix.lower() == ".pdf":
            placement = write_pdf(marks, args.pdf, output, args.document, args.password)
            written, notice = placement.placed, placement.notice
        else:
            (save_svg if output.suffix.lower() == ".svg" else save_marks)(chosen, output)
        pages = len({(mark.document, mark.page) for mark in written})
        line = f"{output}: {pluralise(len(written), 'mark')} on {pluralise(pages, 'page')}"
        if left_out := len(marks) - len(written):
            line += f"; left out {pluralise(left_out, 'mark')} made on other documents or editions"
        print_status(f"{line}.")
        if notice:
            print_status(f"paragraph: {args.pdf}: {notice}.")


def _run_export(args: argparse.Namespace) -> int:
    from paragraph_py.marks import read_marks

    check_outputs(args, [args.marks])
    if not (marks := read_marks(args.marks)):
        raise ParagraphError(f"{args.marks}: holds no marks; make some, and export them again.")
    write_outputs(marks, args)
    return 0


def add_commands(commands: Commands) -> None:
    export = commands.add_parser(
        "export", help="draw ink, highlights and notes as SVG, or into a copy of their PDF"
    )
    export.add_argument("marks", type=Path, metavar="MARKS", help="a file from the app or `pen`")
    add_output_options(export, required=True)
    export.set_defaults(run=_run_export)
