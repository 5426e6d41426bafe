"""The `pen` command, which turns a recording from a camera pen into ink."""

from __future__ import annotations

import argparse
import math
import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from paragraph_py.cli.export import add_output_options, check_outputs, write_outputs
from paragraph_py.cli.output import pluralise, print_status
from paragraph_py.errors import ParagraphError

if TYPE_CHECKING:
    from paragraph_py.api import Pack
    from paragraph_py.cli.arguments import Commands
    from paragraph_py.features.lanes import Grey
    from paragraph_py.ink.pen import Pen

Spans = list[tuple[float, float]]  # each from a start to a stop, in seconds


def _parse_pixel(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
        if math.isfinite(x + y):
            return x, y
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a pixel, such as 320,240")


def _parse_positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")


def _parse_down(text: str) -> Spans | None:
    """Return the spans in which the pen is down, or None if its height decides."""
    if text == "height":
        return None
    try:
        ends = (span.split("-") for span in ("0-" if text == "always" else text).split(","))
        spans = [(float(start), float(stop or "inf")) for start, stop in ends]
        if all(start < stop for start, stop in spans):
            return spans
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(
        f"{text!r} is not always, height, or spans of seconds such as 0.5-2,3-"
    )


def _with_progress(frames: Iterable[tuple[Grey, float]]) -> Iterator[tuple[Grey, float]]:
    from tqdm import tqdm

    yield from tqdm(frames, "Reading", unit=" frames", disable=None, leave=False)


def _calibrate(pen: Pen, pack: Pack, args: argparse.Namespace) -> tuple[int, ...]:
    """Set the pen's tip and contact, and return the (height, width) of the frames they are for."""
    from paragraph_py.ink.calibration import CalibrationError, calibrate
    from paragraph_py.sources.recordings import read_frames

    frames = read_frames(args.calibrate, args.fps)
    first = next(frames)
    images = (image for image, _ in _with_progress(chain([first], frames)))
    try:
        calibration = calibrate(pack, images)
    except CalibrationError as error:
        raise ParagraphError(f"{args.calibrate}: {error}.") from error
    pen.tip, pen.contact = calibration.tip, args.contact or calibration.contact
    x, y = calibration.tip
    options = f"--tip={x:.1f},{y:.1f} --contact={calibration.contact:.5g}"
    print_status(f"{args.calibrate}: {options} (within {calibration.error:.1f} pixels)")
    return first[0].shape[:2]


def _track_pen(
    pen: Pen,
    frames: Iterable[tuple[Grey, float]],
    args: argparse.Namespace,
    size: tuple[int, ...] | None,
) -> None:
    """Give the pen every frame. All must be of one size, which is `size` if that is known."""
    count = found_count = 0
    for frame, time in frames:
        size = size or frame.shape[:2]
        if frame.shape[:2] != size:
            raise ParagraphError(
                f"{args.recording}: frame {count + 1} is {frame.shape[1]}x{frame.shape[0]}, but "
                f"the tip was placed in {size[1]}x{size[0]}; record everything at one size."
            )
        spans = args.down
        down = None if spans is None else any(start <= time <= stop for start, stop in spans)
        found_count += bool(pen.update(frame, time=time, down=down))
        count += 1
    pen.lift()
    print_status(
        f"{args.recording}: a page was found in {found_count:,} of {pluralise(count, 'frame')}."
    )


def _run_pen(args: argparse.Namespace) -> int:
    from paragraph_py.api import Pack
    from paragraph_py.ink.pen import Pen
    from paragraph_py.marks import ink_marks
    from paragraph_py.marks.file import marks_json
    from paragraph_py.marks.strokes import DEFAULT_INK_COLOUR
    from paragraph_py.sources.recordings import read_frames

    check_outputs(args, [args.pack, args.recording, args.calibrate])
    if args.down is None and not (args.contact or args.calibrate):
        raise ParagraphError("--down height needs a known height; add --calibrate or --contact.")
    pack, colour = Pack.open(args.pack), args.colour or DEFAULT_INK_COLOUR
    ink_marks([], colour=colour)  # refuses a wrong colour before the work
    try:
        pen = Pen(pack, tip=args.tip, contact=args.contact)
    except ParagraphError as error:
        raise ParagraphError(f"{args.pack}: {error}") from error
    frames = read_frames(args.recording, args.fps)
    first = next(frames)  # so that a recording that cannot be read is reported before calibration
    size = _calibrate(pen, pack, args) if args.calibrate else None
    _track_pen(pen, _with_progress(chain([first], frames)), args, size)
    marks = ink_marks(pen.strokes, colour=colour)
    if not args.output:
        sys.stdout.buffer.write(marks_json(marks))
    elif marks:
        write_outputs(marks, args)
    else:
        print_status("The pen was never down on a page of the pack, so nothing was written.")
    return 0


def add_commands(commands: Commands) -> None:
    pen = commands.add_parser("pen", help="turn a camera pen’s recording into ink on the pages")
    pen.add_argument("pack", type=Path, metavar="PACK", help="indexed with --detail fine")
    pen.add_argument(
        "recording", type=Path, metavar="RECORDING", help="a video, or a folder of frames"
    )
    tip = pen.add_mutually_exclusive_group()
    tip.add_argument(
        "--tip",
        type=_parse_pixel,
        metavar="X,Y",
        help="its pixel in each frame (default: the centre)",
    )
    tip.add_argument(
        "--calibrate",
        type=Path,
        metavar="RECORDING",
        help="find the tip and --contact from a recording of one spot touched at several angles",
    )
    pen.add_argument(
        "--down",
        type=_parse_down,
        default="always",
        metavar="WHEN",
        help="always (default), height, or spans of seconds such as 0.5-2,3-",
    )
    pen.add_argument(
        "--contact", type=_parse_positive, metavar="HEIGHT", help="as --calibrate reports it"
    )
    pen.add_argument(
        "--fps",
        type=_parse_positive,
        default=30,
        help="for a folder of frames (default: %(default)s)",
    )
    pen.add_argument("--colour", metavar="#RRGGBB", help="of the ink (default: blue)")
    add_output_options(pen, required=False)
    pen.set_defaults(run=_run_pen)
