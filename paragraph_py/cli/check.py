"""The `check` command, which verifies a pack and lists the pages that may not scan well."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from typing import TYPE_CHECKING

from paragraph_py.cli.output import describe_page, pluralise, print_line

if TYPE_CHECKING:
    from paragraph_py.cli.arguments import Commands
    from paragraph_py.indexing.checking.report import Finding, Report
    from paragraph_py.pack.store import Store


def _totals(report: Report) -> str:
    checked = f"Checked {pluralise(report.pages, 'page')}"
    if not (report.weak or report.look_alikes):
        return f"{checked}: none is weak, and none looks like another."
    return (
        f"{checked}: {len(report.weak):,} weak, {pluralise(len(report.look_alikes), 'look-alike')}."
    )


def check_summary(store: Store) -> str:
    """Check a pack's pages, and return the outcome as one line."""
    from paragraph_py.indexing.checking.report import check_pages

    report = check_pages(store)
    hint = " `paragraph check` says which, and why." if report.weak or report.look_alikes else ""
    return _totals(report) + hint


def _finding_json(finding: Finding) -> dict[str, object]:
    like = [
        asdict(other.name) | {"share": round(other.share, 3), "identical": other.identical}
        for other in finding.like
    ]
    explanation = {"problem": finding.problem, "reason": finding.reason, "remedy": finding.remedy}
    return asdict(finding.name) | explanation | ({"like": like} if like else {})


def _print_findings(report: Report) -> None:
    from paragraph_py.indexing.checking.report import REMEDIES

    found = report.weak + report.look_alikes + report.no_text
    for problem, remedy in REMEDIES.items():
        findings = [each for each in found if each.problem == problem]
        for finding in findings:
            print_line(f"{describe_page(finding.name)}: {finding.reason}")
            for other in finding.like:
                how = "the same as" if other.identical else f"{other.share:.0%} like"
                print_line(f"    {how} {describe_page(other.name)}")
        if findings:
            print_line(f"What to do: {remedy}")
            print_line("")


def _run_check(args: argparse.Namespace) -> int:
    from paragraph_py.indexing.checking.report import check_pages, verify_pack
    from paragraph_py.pack.store import Store

    verify_pack(store := Store.open(args.pack))
    report = check_pages(store)
    if args.json:
        lists = {"weak": report.weak, "look_alikes": report.look_alikes, "no_text": report.no_text}
        found = {name: [*map(_finding_json, findings)] for name, findings in lists.items()}
        print(json.dumps({"pages": report.pages} | found))
    else:
        _print_findings(report)
        print_line(f"{args.pack}: the file is whole. {_totals(report)}")
    return 0


def add_commands(commands: Commands) -> None:
    check = commands.add_parser("check", help="verify a pack; list weak and look-alike pages")
    check.add_argument("pack", metavar="PACK")
    check.add_argument("--json", action="store_true", help="print one JSON object")
    check.set_defaults(run=_run_check)
